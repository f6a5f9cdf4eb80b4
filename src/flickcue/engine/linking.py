"""A compiled function and all the kernels under it are linked once, and optimised as one program.

By default numba links and optimises a function again for every caller on the way up, which takes minutes in all.
"""

from graphlib import TopologicalSorter
from typing import Any

from llvmlite.binding import Linkage
from numba.core import codegen, compiler

_OURS = "_ZN8flickcue"  # how numba's name for each function of this package starts


class KernelLibrary(codegen.JITCodeLibrary):
    """The LLVM code of one kernel, without those that it calls."""

    def finalize(self) -> None:
        self._finalized = True


class ProgramCompiler(compiler.Compiler):
    """numba's usual pipeline, into a ProgramLibrary."""

    def compile_extra(self, func: Any) -> Any:
        self.state.library = ProgramLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)


class ProgramLibrary(codegen.JITCodeLibrary):
    """The LLVM code of a compiled function, with every kernel under it."""

    def finalize(self) -> None:
        callees = _callees_of(self, {})
        self._linking_libraries = [*TopologicalSorter(callees).static_order()][-2::-1]  # LLVM needs each caller first
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Once nothing else can call a kernel, LLVM may drop the many fields of a Model that it does not read."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr and function.name.startswith(_OURS):
                function.linkage = Linkage.internal
        super()._optimize_final_module()


def _callees_of(library: Any, found: dict[Any, list[Any]]) -> dict[Any, list[Any]]:
    """Add `library` and every kernel under it to `found`, each with what it calls."""
    found[library] = library._linking_libraries
    for callee in found[library]:
        if isinstance(callee, KernelLibrary) and callee not in found:
            _callees_of(callee, found)
    return found
