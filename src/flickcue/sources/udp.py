"""Datagrams, and lines in them."""

import math
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from select import select

from flickcue.core.limits import MAX_RATE_HZ
from flickcue.sources.base import TICK_SECONDS, Chunks, host_and_port, listening
from flickcue.sources.health import Health
from flickcue.sources.lines import LineSource

BYTES_A_SECOND = 200 * MAX_RATE_HZ  # more is a flood
LEAST_BYTES = 100  # what the smallest datagram counts as
AT_ONCE = 256
TURN_SECONDS = 1.0


class Datagrams:
    """A UDP port that hears one device at a time: two sensors mixed together would be neither."""

    def __init__(self, host: str, port: int, health: Health) -> None:
        self.host, self.port, self._health = host, port, health
        self._sender = self._latest = ""
        self._turn_ends = -math.inf
        self._allowance, self._counted = BYTES_A_SECOND, time.monotonic()

    def batches(self) -> Iterator[list[bytes]]:
        """Whatever has arrived, at least every TICK_SECONDS."""
        with socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET, socket.SOCK_DGRAM) as port:
            port.bind((self.host, self.port))
            port.setblocking(False)
            self.port = port.getsockname()[1]
            self._health.open(listening(self.host, self.port))
            while True:
                yield self._waiting(port) if select([port], [], [], TICK_SECONDS)[0] else []

    def keep_sender(self) -> None:
        """The last datagram made sense, so its sender keeps the port for a while."""
        self._sender, self._turn_ends = self._latest, time.monotonic() + TURN_SECONDS

    def _waiting(self, port: socket.socket) -> list[bytes]:
        now, batch = time.monotonic(), []
        self._allowance = min(self._allowance + (now - self._counted) * BYTES_A_SECOND, BYTES_A_SECOND)
        self._counted = now
        with suppress(BlockingIOError):
            for _ in range(AT_ONCE):
                datagram, (sender, *_rest) = port.recvfrom(65536)
                cost = max(len(datagram), LEAST_BYTES)
                if cost > self._allowance or (sender != self._sender and now < self._turn_ends):
                    self._health.ignored += 1
                else:
                    self._allowance -= cost
                    self._latest = sender
                    batch.append(datagram)
        return batch


@dataclass
class Udp(LineSource):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.datagrams = Datagrams(*host_and_port(self.place), self.health)

    def session(self) -> Chunks:
        for chunk in self.read(b"\n".join([*batch, b""]) for batch in self.datagrams.batches()):
            if chunk:
                self.datagrams.keep_sender()
            yield chunk
