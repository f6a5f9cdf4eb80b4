"""One request and its answer, on a connection of their own, so that a daemon may restart at any time between two."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from flickcue.core.limits import MAX_MESSAGE_BYTES
from flickcue.targets.base import TIMEOUT_SECONDS, awaiting_answer

Place = Path | tuple[str, int]
MAX_ANSWER_LINES = 1000


@contextmanager
def exchange(place: Place, request: str) -> Iterator[Iterator[str]]:
    """Send one line, and give the lines that come back."""
    with _opened(place) as stream:
        stream.write(f"{request}\n".encode())
        stream.flush()
        with awaiting_answer():
            yield _lines(stream)


def knock(place: Place) -> None:
    """Raise an OSError unless something listens at `place`."""
    _opened(place).close()


def _opened(place: Place) -> BinaryIO:
    if isinstance(place, tuple):
        with socket.create_connection(place, TIMEOUT_SECONDS) as link:
            return cast(BinaryIO, link.makefile("rwb"))
    if sys.platform == "win32":
        return place.open("r+b", buffering=0)  # a named pipe
    with socket.socket(socket.AF_UNIX) as link:
        link.settimeout(TIMEOUT_SECONDS)
        try:
            link.connect(str(place))
        except OSError as error:
            raise ConnectionError(f"nothing answers at {place} ({error.strerror or error})") from error
        return cast(BinaryIO, link.makefile("rwb"))


def _lines(stream: BinaryIO) -> Iterator[str]:
    for _ in range(MAX_ANSWER_LINES):
        if not (line := stream.readline(MAX_MESSAGE_BYTES)):
            break
        yield line.decode(errors="replace").strip()
    raise ConnectionError("the reply never came")
