"""Loops so short that a command which only checks takes is done with them before numba would have loaded."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

PLAIN_ROWS = 20_000  # plain Python does so many in a fraction of the half second that numba takes


def deferred_kernel(function: Function) -> Function:
    """A `kernel` that runs as plain Python until numba is loaded anyway, or its first arguments add up to many rows.

    No other kernel can call it.
    """
    compiled, rows = None, 0

    @wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal compiled, rows
        if compiled is None:
            rows += len(arguments[0])
            if rows < PLAIN_ROWS and "numba" not in sys.modules:
                return function(*arguments)
            from flickcue.core.compiled import kernel

            compiled = kernel(function)
        return compiled(*arguments)

    return cast(Function, run)
