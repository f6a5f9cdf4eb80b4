"""Keeping compiled code between runs, and saying so when there is none yet."""

import logging
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core import caching, event
from numba.core.runtime.nrt import rtsys


def keep_compiled(dispatcher: Any) -> None:
    """Keep its code beside the source or, if that is read-only, in the user's cache."""
    dispatcher.py_func.__qualname__ += f"_{_engine_version():08x}"  # numba does not notice an edit to another file
    with suppress(RuntimeError):  # nowhere is writable, so it is compiled on every run
        dispatcher._cache = _Cache(dispatcher.py_func)


class _Cache(caching.FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """numba would first import all of its compiler, and SciPy too. Finished code needs only its runtime."""
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


@cache
def _engine_version() -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))))


@cache
def _announce() -> None:
    logging.getLogger(__name__).info("Compiling for this machine. That can take a minute, and the result is kept.")


class _Announcer(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("flickcue"):
            _announce()

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
