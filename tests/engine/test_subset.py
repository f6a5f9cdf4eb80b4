"""The kernels keep to their subset of Python."""

import pkgutil
from importlib import import_module

import numpy as np
import pytest
from numba.core import compiler_machinery, errors, typed_passes

from flickcue import engine
from flickcue.engine.compiling import KERNELS, KernelCompiler, translated


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=True)
class GiveTypes(compiler_machinery.FunctionPass):
    _name = "give_types"

    def __init__(self):
        super().__init__()

    def run_pass(self, state):
        state.cr = state.typemap
        return False


class TypesOnly(KernelCompiler):
    """Making the machine code too would take four times as long."""

    def define_pipelines(self):
        [passes] = super().define_pipelines()
        del passes.passes[[each for each, _ in passes.passes].index(typed_passes.NopythonTypeInference) + 1 :]
        passes.add_pass(GiveTypes)
        passes.finalize()
        return [passes]


def doubles_in(kernel):
    return [name for name, kind in translated(kernel, TypesOnly).items() if str(kind) == "float64"]


def test_no_kernel_allocates_or_computes_in_double_precision():
    for module in pkgutil.walk_packages(engine.__path__, "flickcue.engine."):
        import_module(module.name)
    assert len(KERNELS) > 100
    assert [f"{each.__module__}.{each.__name__}: {name}" for each in KERNELS for name in doubles_in(each)] == []


def test_a_double_is_noticed():
    def halved(count: int) -> float:
        return 0.5 * count

    assert doubles_in(halved)


def test_an_allocation_is_noticed():
    def allocating(count: int) -> int:
        return len(np.zeros(count))

    with pytest.raises(errors.TypingError, match="zeros"):
        doubles_in(allocating)
