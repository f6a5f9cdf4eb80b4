"""Products of small matrices, for kernels.

On many processors BLAS repacks both matrices first, which at these sizes takes longer than the product.
numba vectorises no loop that keeps several sums in registers, so that one loop is spelt out for LLVM.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from flickcue.core.compiled import kernel
from flickcue.core.recording import Singles

ROWS, COLUMNS = 4, 16  # of a tile, whose sums fit the registers of AVX2 and of NEON


@kernel
def multiply(left: Singles, right: Singles, out: Singles) -> None:
    """Fill `out` with left @ right. `right` and `out` are contiguous, with a multiple of COLUMNS columns."""
    if out.shape != (len(left), right.shape[1]) or left.shape[1] != len(right) or out.shape[1] % COLUMNS:
        raise ValueError("These shapes cannot be multiplied.")
    last = len(out) - 1
    for column in range(0, out.shape[1], COLUMNS):
        for row in range(0, len(out), ROWS):
            rows = row, min(row + 1, last), min(row + 2, last), min(row + 3, last)
            _tile(left, right, out, rows, column)  # type: ignore[call-arg]  # numba passes the first argument


@intrinsic
def _tile(_typing: Any, left: Any, right: Any, out: Any, rows: Any, column: Any) -> Any:
    """out[rows, column : column + COLUMNS] = left[rows] @ right[:, column : column + COLUMNS]"""
    if not (left.dtype == right.dtype == out.dtype == types.float32 and right.layout == out.layout == "C"):
        return None
    return types.void(left, right, out, rows, column), _emit_tile


def _emit_tile(context: Any, builder: Any, signature: Any, values: Any) -> None:
    left, right, out = (
        (kind, context.make_array(kind)(context, builder, value))
        for kind, value in zip(signature.args[:3], values[:3], strict=True)
    )
    rows, column = cgutils.unpack_tuple(builder, values[3]), values[4]
    vector = ir.VectorType(ir.FloatType(), COLUMNS)
    zeros, first_everywhere = vector(None), ir.VectorType(ir.IntType(32), COLUMNS)(None)

    def cell(array: Any, *index: Any) -> Any:
        kind, data = array
        return cgutils.get_item_pointer(context, builder, kind, data, index)

    def cells(array: Any, row: Any) -> Any:
        return builder.bitcast(cell(array, row, column), vector.as_pointer())

    sums = [cgutils.alloca_once_value(builder, zeros) for _ in rows]
    with cgutils.for_range(builder, builder.extract_value(left[1].shape, 1)) as loop:
        along = builder.load(cells(right, loop.index), align=4)
        for row, total in zip(rows, sums, strict=True):
            factor = builder.insert_element(zeros, builder.load(cell(left, row, loop.index)), ir.IntType(32)(0))
            term = builder.fmul(builder.shuffle_vector(factor, zeros, first_everywhere), along)
            builder.store(builder.fadd(builder.load(total), term), total)
    for row, total in zip(rows, sums, strict=True):
        builder.store(builder.load(total), cells(out, row), align=4)
