"""Dynamic time warping of one movement against LANES templates at once, within a band (Sakoe and Chiba, 1978).

The cost of a pair of frames is their Euclidean distance. Its square is |a|² - 2a·b + |b|², so that all the costs
for one frame of the templates are one dense layer.
"""

import math
from typing import Annotated

from flickcue.engine.compiling import kernel
from flickcue.engine.constants import BAND, COST_FLOOR, DIAGONAL, FAR, FRAMES, LANES, TEMPLATE_SCALE
from flickcue.engine.matching.dense import dense
from flickcue.engine.matching.network import OUT_DIMS
from flickcue.engine.matching.views import EMBEDDING, Group, View, Views, place_of, stored_value
from flickcue.engine.signals.filters import fill
from flickcue.engine.structs import Array, Shorts, Singles, Struct

WIDEST_BAND = 2 * int(BAND * FRAMES + 0.25) + 1  # frames
MOST_QUERY = EMBEDDING.frames * (EMBEDDING.dims + 1)  # numbers in the largest view, with a 1 after each frame


class Warping(Struct):
    """Scratch memory. Only two columns of the warping table are kept."""

    columns: Annotated[Singles, 2, (FRAMES + 1) * LANES]  # [parity, (1 + the movement's frame) * LANES + lane]
    costs: Annotated[Singles, WIDEST_BAND * LANES]
    templates: Annotated[Singles, (OUT_DIMS + 1) * LANES]  # one frame of each: its dims, then its squared length
    query: Annotated[Singles, MOST_QUERY]  # the movement's frames: -2 times the dims, then a 1
    squares: Annotated[Singles, FRAMES]  # their squared lengths


@kernel
def band_of(frames: int) -> int:
    """How many frames one sequence may run ahead of the other."""
    return int(BAND * float(frames) + 0.25)


@kernel
def set_query(values: Singles, frames: int, dims: int, scratch: Warping) -> None:
    """Prepare `values`, (frames, dims), for comparing."""
    for frame in range(frames):
        given, prepared = values[frame * dims : (frame + 1) * dims], scratch.query[frame * (dims + 1) :]
        square = COST_FLOOR
        for dim in range(dims):
            prepared[dim] = -2.0 * given[dim]
            square += given[dim] ** 2
        prepared[dims] = 1.0
        scratch.squares[frame] = square


@kernel
def add_distances(
    views: Views, view: View, weight: float, groups: Array[Group], chosen: Shorts, scratch: Warping, out: Singles
) -> None:
    """Add `weight` times the log DTW distance in one view to `out`, for each template.

    With up to LANES templates `chosen` by their numbers, `out` is for those. With none chosen, it is for all, in order.
    Adding logs lets whichever view is repeatable decide.
    """
    set_query(views.values[view.first :], view.frames, view.dims, scratch)
    for first in range(0, len(out), LANES):
        fill(scratch.columns[0, : (band_of(view.frames) + 2) * LANES], FAR)
        fill(scratch.columns[0, :LANES], 0.0)
        for frame in range(view.frames):
            if len(chosen) > 0:
                _gather_frame(groups, chosen, view, frame, scratch.templates)
            else:
                _load_frame(groups[first // LANES], view, frame, scratch.templates)
            _next_column(view, frame, scratch)
        totals = scratch.columns[view.frames % 2, view.frames * LANES :]
        for lane in range(min(LANES, len(out) - first)):
            out[first + lane] += weight * math.log(totals[lane] / float(view.frames))


@kernel
def _load_frame(group: Group, view: View, frame: int, out: Singles) -> None:
    first, count = place_of(view, frame) * LANES, view.dims * LANES
    for at in range(count):
        out[at] = float(group.values[first + at]) * (1.0 / TEMPLATE_SCALE)
    for lane in range(LANES):
        out[count + lane] = group.squares[(view.first_frame + frame) * LANES + lane]


@kernel
def _gather_frame(groups: Array[Group], chosen: Shorts, view: View, frame: int, out: Singles) -> None:
    first = place_of(view, frame)
    for lane in range(len(chosen)):  # any further lanes keep stray numbers, and their results are not read
        group, own_lane = groups[chosen[lane] // LANES], chosen[lane] % LANES
        for dim in range(view.dims):
            out[dim * LANES + lane] = stored_value(group, own_lane, first + dim)
        out[view.dims * LANES + lane] = group.squares[(view.first_frame + frame) * LANES + own_lane]


@kernel
def _next_column(view: View, frame: int, scratch: Warping) -> None:
    """The cheapest way to each pair of this frame of the templates and a frame of the movement in the band."""
    band, width = band_of(view.frames), view.dims + 1
    low, high = max(frame - band, 0), min(frame + band + 1, view.frames)
    costs = scratch.costs[: (high - low) * LANES]
    dense(scratch.query[low * width :], scratch.templates[: width * LANES], scratch.squares[low:high], costs)
    before, column, first = scratch.columns[frame % 2], scratch.columns[(frame + 1) % 2], low * LANES
    beyond = min(high + 1, view.frames) * LANES
    for lane in range(LANES):  # the cells on either side of the band. One loop for both would not vectorise
        column[first + lane] = FAR
    for lane in range(LANES):
        column[beyond + lane] = FAR
    for at in range(first, first + len(costs)):
        cost = math.sqrt(abs(costs[at - first]))
        across = min(before[at + LANES] + cost, before[at] + DIAGONAL * cost)
        column[at + LANES] = min(across, column[at] + cost)
