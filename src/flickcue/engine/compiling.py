"""How numba compiles the engine.

A `@kernel` is written in a plain subset of Python, which `flickcue.embed` writes out as C:
  - Its arguments and its result are annotated with the types of `structs`, and are passed by position.
  - It has assignments, `if`, `while`, `for` over a `range`, and calls to other kernels, `math`, `min`, `max` and `abs`.
  - It allocates nothing, raises nothing, and uses no negative index.
  - Its floats have 32 bits. An integer goes through `float()` before it meets one, or numba would use 64.
Python does not call compiled kernels directly: called from Python, a kernel is an ordinary, slow function.

A `@compiled` function is what Python calls for speed. It may use all of numba, and any kernel.
"""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import cgutils, compiler, compiler_machinery, imputils, ir, typed_passes, untyped_passes
from numba.core.registry import cpu_target
from numba.core.typing import templates
from numba.extending import intrinsic, lower_builtin, lower_cast

from flickcue.engine.caching import keep_compiled
from flickcue.engine.linking import KernelLibrary, ProgramCompiler
from flickcue.engine.structs import Item, Packed, dtype_of, fields_of, is_named_tuple, item_of

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything in fastmath but the promise that no value is NaN or infinite: sensors break it.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}

KERNELS: list[Callable[..., Any]] = []  # all that have been imported


def kernel(function: Function) -> Function:
    """Let compiled code call `function`. It is compiled once, for the types in its annotations."""

    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = translated(function)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    return primitive(call)(function)


def primitive(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """A kernel whose body numba does not read. In its place, `emit` writes the LLVM code for each call."""

    def register(function: Function) -> Function:
        class Typing(templates.AbstractTemplate):
            key = function

            def generic(self, args: Any, kws: Any) -> Any:
                return _signature(function)

        templates.infer_global(function, types.Function(Typing))
        lower_builtin(function, types.VarArg(types.Any))(emit)
        KERNELS.append(function)
        return function

    return register


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result."""
    compiling = numba.njit(nogil=True, fastmath=_FAST_MATH, error_model="numpy", pipeline_class=ProgramCompiler)
    dispatcher = compiling(function)
    keep_compiled(dispatcher)
    return cast(Function, dispatcher)


@intrinsic
def _unpacked(_typing: Any, kind: Any, arrays: Any) -> Any:
    declared = numba_type(kind.instance_class)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole = _as_declared(context, builder, declared, arrays, arguments[1])
        return imputils.impl_ret_borrowed(context, builder, declared, whole)

    return declared(kind, arrays), lower


def _as_declared(context: Any, builder: Any, declared: Any, given: Any, value: Any) -> Any:
    if isinstance(declared, types.NamedTuple):
        members = zip(declared.types, given.types, cgutils.unpack_tuple(builder, value), strict=True)
        return context.make_tuple(builder, declared, [_as_declared(context, builder, *each) for each in members])
    if isinstance(declared, types.Record) and given.dtype == declared:
        return context.make_array(given)(context, builder, value).data
    return context.cast(builder, value, given, declared)


# In a compiled function, `unpacked(Model, arrays)` gives the Model that Python passed in its Packed form.
unpacked = cast(Callable[[type[Item], Packed], Item], _unpacked)


@cache
def translated(function: Callable[..., Any], pipeline: type | None = None) -> Any:
    """numba's result for a kernel: its LLVM code, and the type of each variable."""
    flags: Any = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # without numba's runtime, a kernel that allocates does not compile
    flags.error_model, flags.fastmath = "numpy", _FAST_MATH
    signature, target = _signature(function), cpu_target.target_context
    library = KernelLibrary(target.codegen(), function.__name__)
    contexts = cpu_target.typing_context, target
    return compiler.compile_extra(
        *contexts, function, signature.args, signature.return_type, flags, {}, library, pipeline or KernelCompiler
    )


def numba_type(annotation: Any) -> Any:
    if annotation is type(None):
        return types.void
    if (item := item_of(annotation)) is not None:
        return numba.from_dtype(item)[::1]
    if is_named_tuple(annotation):
        return types.BaseTuple.from_types([numba_type(field) for field in fields_of(annotation).values()], annotation)
    return numba.from_dtype(dtype_of(annotation))


@cache
def _signature(function: Callable[..., Any]) -> Any:
    *arguments, result = map(numba_type, get_type_hints(function).values())
    return result(*arguments)


@lower_cast(types.NestedArray, types.Array)
def _field_as_argument(context: Any, builder: Any, field_type: Any, argument_type: Any, array: Any) -> Any:
    """An array in a Struct can be passed like any other. numba holds both alike, but lacks the conversion."""
    return array


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _SinglePrecision(compiler_machinery.FunctionPass):
    """Makes `float` and float constants mean float32, and an enum's member a plain integer, as they are in C."""

    _name = "flickcue_single_precision"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        enums = {}
        for block in state.func_ir.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                value = assignment.value
                if isinstance(value, ir.Const | ir.Global):
                    value.value = _in_single_precision(value.value)
                    if isinstance(value.value, type) and issubclass(value.value, IntEnum):
                        enums[assignment.target.name] = value.value
                elif isinstance(value, ir.Expr) and value.op == "getattr" and value.value.name in enums:
                    assignment.value = ir.Const(int(enums[value.value.name][value.attr]), value.loc)
        return True


def _in_single_precision(value: Any) -> Any:
    if value is float:
        return np.float32
    if isinstance(value, IntEnum):
        return int(value)
    if isinstance(value, tuple):
        return getattr(type(value), "_make", tuple)(map(_in_single_precision, value))
    return np.float32(value) if isinstance(value, float) else value


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.FunctionPass):
    """Spares each array access the test for a negative index, which also keeps many loops from being vectorised."""

    _name = "flickcue_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            is_access = isinstance(node, ir.SetItem) or (isinstance(node, ir.Expr) and node.op == "getitem")
            if is_access and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[node]
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(each) for each in cast(Any, index)])
    return types.uintp if isinstance(index, types.Integer) else index


class KernelCompiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_SinglePrecision, untyped_passes.IRProcessing)
        passes.add_pass_after(_UnsignedIndices, typed_passes.NopythonRewrites)
        passes.finalize()
        return [passes]
