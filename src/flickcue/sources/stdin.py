"""Lines on standard input, so that any program can be a sensor."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, Queue
from threading import Thread

from flickcue.sources.base import TICK_SECONDS, Chunks
from flickcue.sources.decoding.lines import LineSource


@dataclass
class StandardInput(LineSource):
    def session(self) -> Chunks:
        self.health.open("Reading standard input.")
        yield from self.read(_blocks())


def _blocks() -> Iterator[bytes]:
    """Through a thread, because Windows cannot wait on a pipe with a time limit."""
    blocks: Queue[bytes | None] = Queue(maxsize=16)

    def fill() -> None:
        with suppress(OSError):
            while block := os.read(0, 65536):
                blocks.put(block)
        blocks.put(None)

    Thread(target=fill, daemon=True).start()
    while True:
        try:
            block = blocks.get(timeout=TICK_SECONDS)
        except Empty:
            block = b""
        if block is None:
            return
        yield block
