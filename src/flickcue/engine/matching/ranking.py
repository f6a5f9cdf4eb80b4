"""Which gesture is nearest to the movement at hand, and by how much: nearest-neighbour search over the templates."""

import math
from typing import NamedTuple

from flickcue.engine.compiling import kernel
from flickcue.engine.constants import (
    CROWDED,
    DRIFTED,
    FAR,
    FEW,
    GRAVITY,
    GYRO_FLOOR,
    GYRO_IN_SIZE,
    LANES,
    LEAST_SIZE_GAP,
    LISTED_PER_GESTURE,
    MISCOUNTED,
    MOST_POSTURE_GAP,
    NO_GESTURE,
    PLAINLY_GRAVITY,
    SIZE_WEIGHT,
    WEIGHTS_WITH_GYRO,
    WEIGHTS_WITHOUT_GYRO,
)
from flickcue.engine.matching.dtw import add_distances
from flickcue.engine.matching.movements import embed_movement
from flickcue.engine.matching.residual import log_residual
from flickcue.engine.matching.views import COARSE, FULL_VIEWS, load_views, make_coarse_view
from flickcue.engine.model import Gesture, Model, Settings, Traits
from flickcue.engine.signals.filters import copy, fill
from flickcue.engine.signals.geometry import UNTURNED, clamped, length, minus, shortest_turn, squared_length, vector
from flickcue.engine.structs import Shorts, Singles
from flickcue.engine.workspace import Workspace


class Ranking(NamedTuple):
    gesture: int  # the nearest
    template: int  # its nearest
    runner_up: int  # NO_GESTURE when only one is taught
    distance: float
    margin: float  # the runner-up's distance, less this one


@kernel
def coarse_match(model: Model, work: Workspace) -> Ranking:
    """A quick ranking by the COARSE view. Its distances are on a scale of their own."""
    matching, distances = work.matching, work.distances[: len(model.templates)]
    movement = matching.movement
    make_coarse_view(movement.frames, movement.views)
    fill(distances, DRIFTED if movement.drifted else 0.0)
    add_distances(
        movement.views, COARSE, 1.0, model.groups, matching.shortlist[:0], matching.scratch.warping, distances
    )
    if model.settings.posture_weight > 0.0:
        for template in range(len(distances)):
            distances[template] += _posture_distance(model, movement.traits, template)
    _add_miscounts(model, work)
    return _rank(model, work, distances)


@kernel
def full_match(model: Model, work: Workspace) -> Ranking:
    """The ranking by all views and traits. With more than FEW templates, it must follow a `coarse_match`."""
    movement, distances = work.matching.movement, work.distances[: len(model.templates)]
    if len(distances) > FEW:
        _draw_up_shortlist(model, work)
    embed_movement(model, work)
    find_distances(model, work, movement.traits, work.matching.shortlist, distances)
    _add_miscounts(model, work)
    _blend(model, distances, work.blended)
    ranking = _rank(model, work, work.blended)
    if not _size_decides(model, work, ranking):
        return ranking
    nearest, runner_up = model.gestures[ranking.gesture], model.gestures[ranking.runner_up]
    towards_runner_up = (size_of(movement.traits) - nearest.mean_size) / (runner_up.mean_size - nearest.mean_size)
    share = clamped(2.0 * towards_runner_up - 0.5, 0.0, 1.0)
    for template in range(len(distances)):
        if model.templates[template].gesture == ranking.gesture:
            work.blended[template] += SIZE_WEIGHT * share
        elif model.templates[template].gesture == ranking.runner_up:
            work.blended[template] += SIZE_WEIGHT * (1.0 - share)
    return _rank(model, work, work.blended)


@kernel
def find_distances(model: Model, work: Workspace, traits: Traits, shortlist: Shorts, out: Singles) -> None:
    """From the movement's full views and `traits` to each template; with more than FEW, to the `shortlist` alone."""
    matching, settings = work.matching, model.settings
    chosen = shortlist[: LANES if len(out) > FEW else 0]
    found = out[:]
    if len(chosen) > 0:
        found = matching.listed[: len(chosen)]
        fill(out, FAR)
    fill(found, 0.0)
    for view in range(len(FULL_VIEWS)):
        weight = view_weight(settings, view)
        if weight > 0.0:
            add_distances(
                matching.movement.views, FULL_VIEWS[view], weight, model.groups, chosen, matching.scratch.warping, found
            )
    for at in range(len(found)):
        template = int(chosen[at]) if len(chosen) > 0 else at
        # A template that everything resembles a little is held further off.
        out[template] = (
            found[at] + model.templates[template].traits.imitated + _posture_distance(model, traits, template)
        )


@kernel
def residual_to(model: Model, work: Workspace, template: int) -> float:
    """The movement's log residual. Gravity is aligned first, so a slightly different grip is not held against it."""
    movement, theirs = work.matching.movement, model.templates[template].traits
    turn = UNTURNED
    if both_show_gravity(model.settings, movement.traits, theirs):
        turn = shortest_turn(vector(movement.traits.posture), vector(theirs.posture))
    group, total = model.groups[template // LANES], 0.0
    for view in range(len(FULL_VIEWS)):
        weight = view_weight(model.settings, view)
        if weight > 0.0:
            total += weight * log_residual(
                movement.views, turn, FULL_VIEWS[view], group, template % LANES, work.matching.scratch.alignment
            )
    return total


@kernel
def view_weight(settings: Settings, view: int) -> float:
    return WEIGHTS_WITH_GYRO[view] if settings.gyro else WEIGHTS_WITHOUT_GYRO[view]


@kernel
def both_show_gravity(settings: Settings, one: Traits, other: Traits) -> bool:
    return settings.gravity and min(length(vector(one.posture)), length(vector(other.posture))) > PLAINLY_GRAVITY


@kernel
def size_of(traits: Traits) -> float:
    """How large a movement is, on a log scale."""
    return math.log(traits.force + GYRO_IN_SIZE * traits.turning + GYRO_FLOOR)


@kernel
def differ_in_size(one: Gesture, other: Gesture) -> bool:
    """People vary their size a lot, so it only tells two gestures apart if their takes keep clearly apart in it."""
    gap = max(one.least_size - other.most_size, other.least_size - one.most_size)
    ranges = one.most_size - one.least_size + other.most_size - other.least_size
    return min(one.takes, other.takes) > 1 and gap > max(LEAST_SIZE_GAP, ranges)


@kernel
def is_miscounted(model: Model, work: Workspace, gesture: int) -> bool:
    """Warping stretches one tap's ringing over two, so shape alone cannot tell how many taps there are."""
    taps = model.gestures[gesture].taps if gesture != NO_GESTURE else 0
    return taps > 0 and taps != work.matching.movement.taps


@kernel
def blended_distance(near: float, far: float, apart: float) -> float:
    """The distance to the nearest blend of two templates, from those to each and that between them.

    A new try is seldom like either take, and often between them. The three sides of a triangle give its height.
    """
    near_square, far_square = math.exp(2.0 * near), math.exp(2.0 * far)
    base_square = min(math.exp(2.0 * apart), 2.0 * near_square)  # nothing lies between two different styles
    foot_square = max(base_square + near_square - far_square, 0.0) ** 2 / (4.0 * base_square)
    return 0.5 * math.log(near_square - foot_square)


@kernel
def _blend(model: Model, distances: Singles, out: Singles) -> None:
    """Let the nearer of two partners stand for the nearest blend of both."""
    copy(distances, out[: len(distances)])
    for template in range(len(distances)):
        partner = model.templates[template].partner
        far = max(distances[template], distances[partner])
        if partner != template and far < FAR:
            nearer = template if distances[template] < distances[partner] else partner
            out[nearer] = min(out[nearer], blended_distance(distances[nearer], far, model.templates[template].apart))


@kernel
def _rank(model: Model, work: Workspace, distances: Singles) -> Ranking:
    """Also fills `work.nearest`."""
    nearest = work.nearest
    for gesture in range(len(nearest)):
        nearest[gesture].distance = 2.0 * FAR
    for template in range(len(model.templates)):
        gesture = model.templates[template].gesture
        if gesture != NO_GESTURE and not distances[template] >= nearest[gesture].distance:
            nearest[gesture].distance = distances[template]
            nearest[gesture].template = template
    best, runner_up = 0, NO_GESTURE
    for gesture in range(1, len(nearest)):
        if nearest[gesture].distance < nearest[best].distance:
            best, runner_up = gesture, best
        elif runner_up == NO_GESTURE or nearest[gesture].distance < nearest[runner_up].distance:
            runner_up = gesture
    margin = FAR if runner_up == NO_GESTURE else nearest[runner_up].distance - nearest[best].distance
    return Ranking(best, nearest[best].template, runner_up, nearest[best].distance, margin)


@kernel
def _draw_up_shortlist(model: Model, work: Workspace) -> None:
    """The nearest templates of the coarse match, but only a few of each gesture: the verification needs its rivals."""
    distances, shortlist = work.distances[: len(model.templates)], work.matching.shortlist
    for lane in range(LANES):
        nearest, least = 0, FAR
        for template in range(len(distances)):
            if distances[template] < least:
                nearest, least = template, distances[template]
        shortlist[lane] = nearest
        distances[nearest] = FAR
        gesture, listed = model.templates[nearest].gesture, 0
        for earlier in range(lane + 1):
            listed += int(model.templates[shortlist[earlier]].gesture == gesture)
        if listed == LISTED_PER_GESTURE:
            for template in range(len(distances)):
                if model.templates[template].gesture == gesture:
                    distances[template] += CROWDED


@kernel
def find_template_distances(model: Model, work: Workspace, template: int) -> None:
    """Fill `work.template_distances`. A table for a large set would grow with its square, so there is none."""
    count, movement = len(model.templates), work.matching.movement
    if len(model.between) > 0:
        copy(model.between[template * count :], work.template_distances[:count])
        return
    load_views(model.groups[template // LANES], template % LANES, movement.views)
    traits = model.templates[template].traits
    find_distances(model, work, traits, work.matching.shortlist, work.template_distances[:count])
    make_coarse_view(movement.frames, movement.views)
    embed_movement(model, work)  # the template's views took the place of its own


@kernel
def _size_decides(model: Model, work: Workspace, ranking: Ranking) -> bool:
    """Whether the takes of the two nearest gestures have the same shape, and differ in size."""
    if ranking.margin >= SIZE_WEIGHT or not model.settings.paired:
        return False
    if not differ_in_size(model.gestures[ranking.gesture], model.gestures[ranking.runner_up]):
        return False
    find_template_distances(model, work, ranking.template)
    apart = FAR
    for template in range(len(model.templates)):
        if model.templates[template].gesture == ranking.runner_up:
            apart = min(apart, work.template_distances[template])
    return apart < model.settings.same_shape


@kernel
def _posture_distance(model: Model, traits: Traits, template: int) -> float:
    gap = squared_length(minus(vector(traits.posture), vector(model.templates[template].traits.posture)))
    return model.settings.posture_weight * min(gap / GRAVITY**2, MOST_POSTURE_GAP)


@kernel
def _add_miscounts(model: Model, work: Workspace) -> None:
    if model.settings.counts_taps:
        for template in range(len(model.templates)):
            if is_miscounted(model, work, model.templates[template].gesture):
                work.distances[template] += MISCOUNTED
