"""Time warping against many takes at once. Takes lie side by side in memory, so each loop vectorises across them."""

import numpy as np

from flickcue.core.compiled import kernel
from flickcue.core.matrices import multiply
from flickcue.core.recording import Singles

LANES = 16
BAND = 0.3  # of the frames: how far one take may run ahead of the other
DIAGONAL = 1.5  # the weight of a step in both takes at once; at 1 warping would cost too much, at 2 too little
FAR = 1e9
CACHE_LINE = 64


@kernel
def side_by_side(view: Singles) -> Singles:
    """One view of the takes, (takes, dims, frames), as (groups, dims + 1, frames * LANES).

    The rows hold the values times -2 and then the squared lengths, as a squared distance needs them.
    """
    takes, dims, frames = view.shape
    groups = (takes + LANES - 1) // LANES
    lanes = _aligned(groups * (dims + 1) * frames * LANES).reshape(groups, dims + 1, frames * LANES)
    for group in range(groups):
        lanes[group, dims] = 1e-4
        for dim in range(dims):
            row, squares = lanes[group, dim], lanes[group, dims]
            for lane in range(LANES):
                values = view[min(group * LANES + lane, takes - 1), dim]
                for frame in range(np.uint64(frames)):
                    row[frame * np.uint64(LANES) + np.uint64(lane)] = -2 * values[frame]
            for at in range(len(row)):
                squares[at] += row[at] ** 2 / np.float32(4)
    return lanes


@kernel
def _aligned(size: int) -> Singles:
    """A vector of lanes that straddles two cache lines costs two reads."""
    roomy = np.empty(size + CACHE_LINE // 4, np.float32)
    start = (CACHE_LINE - np.int64(roomy.ctypes.data) % CACHE_LINE) // 4
    return roomy[start : start + size]


@kernel
def workspace(frames: int) -> tuple[Singles, Singles]:
    """The `products` and `table` of `warp_table`."""
    width = (frames + 1) * LANES
    return _aligned(frames * frames * LANES).reshape(frames, -1), _aligned((frames + 1) * width).reshape(-1, width)


@kernel
def warp_table(query: Singles, lanes: Singles, products: Singles, table: Singles) -> None:
    """Fill the band of `table` with the cheapest way to each pair of frames, for one group of takes.

    table[i + 1, (j + 1) * LANES + lane] is for frame i of the (dims, frames) query and frame j of that lane's take.
    """
    dims, frames = query.shape
    band, step = int(BAND * frames + 0.25), np.uint64(LANES)  # unsigned: no test for negative indices in the loop
    multiply(query.T, lanes[:dims], products)
    for at in range((band + 2) * LANES):
        table[0, at] = 0 if at < LANES else FAR
    for frame in range(frames):
        square = np.float32(0)
        for dim in range(dims):
            square += query[dim, frame] ** 2
        low, high = np.uint64(max(frame - band, 0) * LANES), np.uint64(min(frame + band + 1, frames) * LANES)
        beyond = min(high + step, np.uint64(frames * LANES))
        for lane in range(step):
            table[frame + 1, low + lane] = table[frame + 1, beyond + lane] = FAR
        for at in range(low, high):
            cost = np.sqrt(abs(square + lanes[dims, at] + products[frame, at]))
            straight = min(table[frame, at + step], table[frame + 1, at]) + cost
            table[frame + 1, at + step] = min(straight, table[frame, at] + np.float32(DIAGONAL) * cost)


@kernel
def add_distances(query: Singles, lanes: Singles, weight: float, out: Singles) -> None:
    """Add `weight` times the log distance to each take. Adding logs lets whichever view is repeatable decide."""
    frames = query.shape[1]
    products, table = workspace(frames)
    for first in range(0, len(out), LANES):
        warp_table(query, lanes[first // LANES], products, table)
        for lane in range(min(LANES, len(out) - first)):
            out[first + lane] += weight * np.log(table[frames, frames * LANES + lane] / np.float32(frames))
