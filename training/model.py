"""The network of flickcue.core.network in PyTorch, and time warping with a gradient."""

import numpy as np
import torch
from torch import nn

from flickcue.core.compiled import kernel
from flickcue.core.network import CHANNELS, DILATIONS, OUT_SCALARS, OUT_VECTORS, STEPS
from flickcue.core.signals import UP
from flickcue.core.warping import DIAGONAL, LANES, side_by_side, warp_table, workspace


class Block(nn.Module):
    """Filters shared by x, y and z, gated by lengths and angles: turning both takes alike changes no distance."""

    def __init__(self, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.filters = nn.Linear(4 * CHANNELS, CHANNELS, bias=False)
        self.sense = nn.Linear(5 * CHANNELS, CHANNELS)
        self.gate = nn.Linear(CHANNELS, CHANNELS)
        nn.init.normal_(self.filters.weight, std=(3 * CHANNELS) ** -0.5)

    def forward(self, vectors: torch.Tensor, scalars: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """vectors: (takes, 3, frames, channels); scalars: (takes, frames, channels)."""
        half, reach = CHANNELS // 2, self.dilation
        padded = nn.functional.pad(vectors, (0, 0, reach, reach))
        vectors = with_mean(
            self.filters, torch.cat([padded[:, :, : -2 * reach], vectors, padded[:, :, 2 * reach :]], -1), vectors
        )
        lengths = torch.sqrt((vectors * vectors).sum(1) + 0.25)
        vectors = vectors / lengths[:, None]
        seen = torch.cat([lengths - 1, (vectors[..., :half] * vectors[..., half:]).sum(1), scalars], -1)
        scalars = torch.relu(with_mean(self.sense, seen, seen))
        return vectors * (1 + nn.functional.softsign(self.gate(scalars)))[:, None], scalars


def with_mean(layer: nn.Linear, local: torch.Tensor, pooled: torch.Tensor) -> torch.Tensor:
    """`layer` on `local` joined by the mean of `pooled` over the frames, without spelling that mean out."""
    near, far = layer.weight.split([local.shape[-1], pooled.shape[-1]], 1)
    return local @ near.T + nn.functional.linear(pooled.mean(-2, keepdim=True), far, layer.bias)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.blocks = nn.ModuleList(map(Block, DILATIONS))
        self.out_vectors = nn.Linear(2 * CHANNELS, OUT_VECTORS, bias=False)
        self.out_scalars = nn.Linear(CHANNELS, OUT_SCALARS, bias=False)
        self.traits = nn.Linear(CHANNELS, 2, bias=False)

    def forward(self, vectors: torch.Tensor, scalars: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """From a batch of `signals.frames` to the learnt view (takes, frames, dims) and two traits a take."""
        raw = vectors.transpose(2, 3)
        even, odd = (raw / torch.sqrt((raw * raw).sum(1, keepdim=True) + 0.25)).unflatten(2, (-1, 2)).unbind(3)
        vectors = first = torch.cat([even + odd, odd - even], -1)
        upward = ((even + odd) * raw[:, :, :1, UP, None]).sum(1) / 2
        scalars = torch.cat([scalars.unflatten(2, (-1, 2)).mean(3).transpose(1, 2), upward], -1)
        for block in self.blocks:
            vectors, scalars = block(vectors, scalars)
        mean = scalars.mean(1, keepdim=True)
        pointing = self.out_vectors(torch.cat([vectors, first], -1)).transpose(1, 2).flatten(2)
        view = torch.cat([pointing, self.out_scalars(scalars - mean)], -1)
        return view / torch.sqrt((view * view).sum(2, keepdim=True).mean(1, keepdim=True) + 1e-4), self.traits(
            mean[:, 0]
        )

    def arrays(self) -> dict[str, np.ndarray]:
        """The weights as flickcue.core.network loads them; a bias is a last column."""

        def matrix(layer: nn.Linear) -> np.ndarray:
            columns = [layer.weight] if layer.bias is None else [layer.weight, layer.bias[:, None]]
            return torch.cat(columns, 1).detach().numpy()

        stacked = {
            name: np.stack([matrix(getattr(b, name)) for b in self.blocks]) for name in ("filters", "sense", "gate")
        }
        return stacked | {name: matrix(getattr(self, name)) for name in ("out_vectors", "out_scalars", "traits")}


class Warp(torch.autograd.Function):
    """Distances (lessons, queries, LANES) between queries and takes, each (lessons, n, frames, dims)."""

    @staticmethod
    def forward(context, queries: torch.Tensor, takes: torch.Tensor) -> torch.Tensor:
        lanes = side_by_side(takes.flatten(0, 1).transpose(1, 2).contiguous().numpy())
        columns = queries.transpose(2, 3).contiguous().numpy()
        paths = np.full((*queries.shape[:2], LANES, 2 * STEPS, 3), -1, np.float32)
        distances = np.empty(paths.shape[:3], np.float32)
        _align(columns, lanes, distances, paths)
        context.saved = queries.contiguous().numpy(), takes.contiguous().numpy(), paths
        return torch.from_numpy(distances)

    @staticmethod
    def backward(context, slopes: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return tuple(map(torch.from_numpy, _gradients(*context.saved, slopes.contiguous().numpy())))


@kernel
def _align(queries: np.ndarray, lanes: np.ndarray, distances: np.ndarray, paths: np.ndarray) -> None:
    """Fill each path with rows of query frame, take frame and weight."""
    products, table = workspace(STEPS)
    for lesson, query in np.ndindex(queries.shape[:2]):
        warp_table(queries[lesson, query], lanes[lesson], products, table)
        squares = np.square(queries[lesson, query]).sum(axis=0)
        for lane in range(LANES):
            distances[lesson, query, lane] = table[STEPS, STEPS * LANES + lane] / STEPS
            path, i, j, step = paths[lesson, query, lane], STEPS - 1, STEPS - 1, 0
            while i >= 0 and j >= 0:
                down, across = table[i, (j + 1) * LANES + lane], table[i + 1, j * LANES + lane]
                cost = np.sqrt(abs(squares[i] + lanes[lesson, -1, j * LANES + lane] + products[i, j * LANES + lane]))
                diagonal = table[i, j * LANES + lane] + (DIAGONAL - 1) * cost <= min(down, across)
                path[step, 0], path[step, 1], path[step, 2] = i, j, DIAGONAL if diagonal else 1
                i, j, step = i - (diagonal or down <= across), j - (diagonal or down > across), step + 1


@kernel
def _gradients(queries: np.ndarray, takes: np.ndarray, paths: np.ndarray, slopes: np.ndarray) -> tuple:
    to_queries, to_takes, negligible = np.zeros_like(queries), np.zeros_like(takes), 0.05 * np.abs(slopes).mean()
    for lesson, query, lane in np.ndindex(slopes.shape):
        path, slope = paths[lesson, query, lane], slopes[lesson, query, lane]
        for step in range(len(path)):
            i, j, length = int(path[step, 0]), int(path[step, 1]), np.float32(1e-4)
            if i < 0 or abs(slope) < negligible:
                break
            for dim in range(queries.shape[3]):
                length += (queries[lesson, query, i, dim] - takes[lesson, lane, j, dim]) ** 2
            pull = np.float32(slope * path[step, 2] / STEPS / np.sqrt(length))
            for dim in range(queries.shape[3]):
                change = pull * (queries[lesson, query, i, dim] - takes[lesson, lane, j, dim])
                to_queries[lesson, query, i, dim] += change
                to_takes[lesson, lane, j, dim] -= change
    return to_queries, to_takes
