"""The one way a loop is compiled."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# Everything in fastmath but the promise that no value is NaN or infinite: sensors break it.
_FAST = {"nsz", "arcp", "contract", "afn", "reassoc"}


def kernel(function: Function) -> Function:
    """Compile on first use and keep the result: beside the source or, if that is read-only, in the user's cache."""
    compiled = numba.njit(nogil=True, fastmath=_FAST, error_model="numpy")(function)
    with suppress(RuntimeError):  # nowhere is writable, so it is compiled on every run
        compiled.enable_caching()
    return cast(Function, compiled)


@cache
def _announce() -> None:
    logging.getLogger(__name__).info("Compiling for this machine. That takes up to half a minute, this time only.")


class _Announcer(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("flickcue"):
            _announce()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
