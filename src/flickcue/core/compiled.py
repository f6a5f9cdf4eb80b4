"""The one way a loop is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything in fastmath but the promise that no value is NaN or infinite: sensors break it.
_FAST = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result: beside the source or, if that is read-only, in the user's cache."""
    return cast(Function, numba.njit(cache=True, nogil=True, fastmath=_FAST, error_model="numpy")(function))
