"""Datagrams, and lines in them."""

import math
import socket
import time
from collections.abc import Iterator
from dataclasses import dataclass

from flickcue.core.limits import MAX_RATE_HZ
from flickcue.sources.base import TICK_SECONDS, Chunks, host_and_port, listening
from flickcue.sources.decoding.lines import LineSource
from flickcue.sources.health import Health

BYTES_A_SECOND = 200 * MAX_RATE_HZ  # more is a flood
LEAST_BYTES = 100  # what the smallest datagram counts as
TURN_SECONDS = 1.0


class Datagrams:
    """A UDP port that hears one device at a time: two sensors mixed together would be neither."""

    def __init__(self, host: str, port: int, health: Health) -> None:
        self.host, self.port, self._health = host, port, health
        self._sender = ""
        self._turn_ends = -math.inf
        self._allowance, self._counted = BYTES_A_SECOND, time.monotonic()

    def __iter__(self) -> Iterator[bytes]:
        """Each datagram, and an empty one at least every TICK_SECONDS."""
        with socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET, socket.SOCK_DGRAM) as port:
            port.bind((self.host, self.port))
            port.settimeout(TICK_SECONDS)
            self.port = port.getsockname()[1]
            self._health.open(listening(self.host, self.port))
            while True:
                try:
                    datagram, sender = port.recvfrom(65536)
                except TimeoutError:
                    yield b""
                else:
                    yield datagram if self._admits(sender[0], len(datagram)) else b""

    def keep_sender(self) -> None:
        """The last datagram made sense, so its sender keeps the port for a while."""
        self._turn_ends = self._counted + TURN_SECONDS

    def _admits(self, sender: str, size: int) -> bool:
        now, cost = time.monotonic(), max(size, LEAST_BYTES)
        self._allowance = min(self._allowance + (now - self._counted) * BYTES_A_SECOND, BYTES_A_SECOND)
        self._counted = now
        if cost > self._allowance or (sender != self._sender and now < self._turn_ends):
            self._health.ignored += 1
            return False
        self._allowance, self._sender = self._allowance - cost, sender
        return True


@dataclass
class Udp(LineSource):
    def __post_init__(self) -> None:
        super().__post_init__()
        self.datagrams = Datagrams(*host_and_port(self.place), self.health)

    def session(self) -> Chunks:
        for chunk in self.read(datagram + b"\n" for datagram in self.datagrams):
            if chunk:
                self.datagrams.keep_sender()
            yield chunk
