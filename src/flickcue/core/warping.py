"""Time warping against many takes at once. Takes lie side by side in memory, so each loop vectorises across them."""

import numpy as np

from flickcue.core.compiled import kernel
from flickcue.core.network import VIEW_EDGES
from flickcue.core.signals import FRAMES, Singles

LANES = 16
BAND = 9
DIAGONAL = 1.5  # the weight of a step in both takes at once; at 1 warping would cost too much, at 2 too little
FAR = 1e9


def side_by_side(views: Singles) -> Singles:
    """(takes, dims, FRAMES) as (groups, dims, FRAMES * LANES), with zeros in the spare lanes."""
    padded = np.pad(views, ((0, -len(views) % LANES), (0, 0), (0, 0)))
    groups = padded.reshape(-1, LANES, *views.shape[1:]).transpose(0, 2, 3, 1)
    return np.ascontiguousarray(groups).reshape(len(groups), views.shape[1], -1)


@kernel
def warp_table(query: Singles, lanes: Singles, table: Singles, costs: Singles) -> None:
    """Fill the band of `table` with the cheapest way to each pair of frames, for one view and one group of takes.

    query: (dims, FRAMES); lanes: (dims, FRAMES * LANES), dims being a multiple of 3.
    table: (FRAMES + 1, (FRAMES + 1) * LANES); costs: (FRAMES, (2 * BAND + 1) * LANES).
    """
    table[0] = FAR
    table[0, :LANES] = 0
    for frame in range(FRAMES):
        low, high = max(frame - BAND, 0) * LANES, min(frame + BAND + 1, FRAMES) * LANES
        cost = costs[frame]
        cost[:] = 1e-4
        for dim in range(0, len(query), 3):
            xs, ys, zs = lanes[dim, low:], lanes[dim + 1, low:], lanes[dim + 2, low:]
            x, y, z = query[dim, frame], query[dim + 1, frame], query[dim + 2, frame]
            for at in range(high - low):
                cost[at] += (xs[at] - x) ** 2 + (ys[at] - y) ** 2 + (zs[at] - z) ** 2
        above, row = table[frame, low:], table[frame + 1, low:]
        row[:LANES] = FAR
        row[high - low + LANES : high - low + 2 * LANES] = FAR
        for at in range(high - low):
            cost[at] = np.sqrt(cost[at])
            row[at + LANES] = min(above[at + LANES] + cost[at], above[at] + np.float32(DIAGONAL) * cost[at])
        for at in range(high - low):
            row[at + LANES] = min(row[at + LANES], row[at] + cost[at])


@kernel
def distances(query: Singles, lanes: Singles, view_weights: Singles, count: int) -> Singles:
    """The weighted sum, over the views, of the log distance to each of the first `count` takes.

    Adding logs lets whichever view is repeatable for a gesture decide.
    """
    table = np.empty((FRAMES + 1, (FRAMES + 1) * LANES), np.float32)
    costs = np.empty((FRAMES, (2 * BAND + 1) * LANES), np.float32)
    out = np.zeros(count, np.float32)
    for group in range(-(-count // LANES)):
        for view in range(len(view_weights)):
            if view_weights[view]:
                first, last = VIEW_EDGES[view], VIEW_EDGES[view + 1]
                warp_table(query[first:last], lanes[group, first:last], table, costs)
                for lane in range(min(LANES, count - group * LANES)):
                    distance = table[FRAMES, FRAMES * LANES + lane] / np.float32(FRAMES)
                    out[group * LANES + lane] += view_weights[view] * np.log(distance)
    return out
