"""The one primitive that is not plain Python: a dense layer on LANES columns at once.

The network and the DTW spend most of their time here. numba does not vectorise a loop that keeps several sums in
registers, so for numba this loop is spelt out in LLVM. `dense` itself is its plain twin, which is used for C.
"""

from typing import Any, NamedTuple

from llvmlite import ir
from numba.core import cgutils

from flickcue.engine.compiling import kernel, primitive
from flickcue.engine.constants import LANES
from flickcue.engine.structs import Singles


def _in_llvm(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    weights, inputs, biases, out = (
        context.make_array(kind)(context, builder, value) for kind, value in zip(signature.args, arguments, strict=True)
    )
    number, lanes = biases.nitems.type, ir.VectorType(ir.FloatType(), LANES)
    inner, last = builder.udiv(inputs.nitems, number(LANES)), builder.sub(biases.nitems, number(1))

    # As many rows are summed at once as the registers hold.
    tile = 8 if "+avx512f" in context.codegen().magic_tuple()[-1] else 4

    def in_every_lane(array: Any, index: Any) -> Any:
        first = builder.insert_element(lanes(None), builder.load(builder.gep(array.data, [index])), number(0))
        return builder.shuffle_vector(first, lanes(None), ir.VectorType(ir.IntType(32), LANES)(None))

    def row_of(array: Any, row: Any) -> Any:
        return builder.gep(builder.bitcast(array.data, lanes.as_pointer()), [row])

    def fill_rows(rows: list[Any]) -> None:
        sums = [cgutils.alloca_once_value(builder, in_every_lane(biases, row)) for row in rows]
        with cgutils.for_range(builder, inner) as loop:
            values = builder.load(row_of(inputs, loop.index), align=4)
            for row, total in zip(rows, sums, strict=True):
                weight = in_every_lane(weights, builder.add(builder.mul(row, inner), loop.index))
                builder.store(builder.fadd(builder.load(total), builder.fmul(weight, values)), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), row_of(out, row), align=4)

    in_whole_tiles = builder.and_(biases.nitems, number(-tile))
    with cgutils.for_range_slice(builder, number(0), in_whole_tiles, number(tile)) as (first, _):
        fill_rows([builder.add(first, number(offset)) for offset in range(tile)])
    with cgutils.for_range_slice(builder, in_whole_tiles, biases.nitems, number(tile // 2)) as (first, _):
        rows = [builder.add(first, number(offset)) for offset in range(tile // 2)]
        fill_rows([builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows])  # the last repeats
    return context.get_dummy_value()


class Quad(NamedTuple):
    """A quarter of the LANES."""

    w: float
    x: float
    y: float
    z: float


@primitive(_in_llvm)
def dense(weights: Singles, inputs: Singles, biases: Singles, out: Singles) -> None:
    """out = weights @ inputs + biases, each flat, row after row.

    weights: (rows, inner).  inputs: (inner, LANES).  biases: (rows,).  out: at least (rows, LANES).
    """
    inner = len(inputs) // LANES
    for row in range(len(biases)):
        bias, row_weights = biases[row], weights[row * inner :]
        a = b = c = d = Quad(bias, bias, bias, bias)  # the LANES sums stay in a microcontroller's registers
        for at in range(inner):
            weight, first = row_weights[at], at * LANES
            a = _added(a, weight, inputs, first)
            b = _added(b, weight, inputs, first + 4)
            c = _added(c, weight, inputs, first + 8)
            d = _added(d, weight, inputs, first + 12)
        _store(a, out, row * LANES)
        _store(b, out, row * LANES + 4)
        _store(c, out, row * LANES + 8)
        _store(d, out, row * LANES + 12)


@kernel
def _added(sums: Quad, weight: float, inputs: Singles, at: int) -> Quad:
    w, x, y, z = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
    return Quad(sums.w + weight * w, sums.x + weight * x, sums.y + weight * y, sums.z + weight * z)


@kernel
def _store(sums: Quad, out: Singles, at: int) -> None:
    out[at], out[at + 1], out[at + 2], out[at + 3] = sums
