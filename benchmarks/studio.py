"""The studio, with a page open and a board at 100 Hz, on a small and a large set. The page only receives."""

import asyncio
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, cycle
from pathlib import Path
from typing import Any

import aiohttp
import numpy as np
import psutil
from live import RATE, cpu_share, line_of
from sizes import show_both
from timing import Row

from flickcue import Recording
from flickcue.simulate import Person

WATCHED_SECONDS = 10


class Board:
    """Rests, unless it is given a stream to play."""

    def __init__(self, port: int) -> None:
        self.person, self.port = Person(seed=0, rate=RATE), port
        self._script: list[np.ndarray] = []
        self._over = threading.Event()
        threading.Thread(target=self._send).start()

    def play(self, stream: Recording) -> None:
        self._script += list(np.hstack([stream.accel, stream.gyro]))

    def close(self) -> None:
        self._over.set()

    def _send(self) -> None:
        rest, began = self.person.rest(2), time.perf_counter()
        with socket.socket(type=socket.SOCK_DGRAM) as link:
            for row, resting in zip(count(), cycle(np.hstack([rest.accel, rest.gyro]))):
                if self._over.wait(began + row / RATE - time.perf_counter()):
                    return
                values = self._script.pop(0) if self._script else resting
                link.sendto(line_of(round(1000 * row / RATE), values), ("127.0.0.1", self.port))


class Page:
    def __init__(self, web: aiohttp.ClientSession, events: aiohttp.ClientWebSocketResponse, token: str) -> None:
        self._web, self._events, self._token = web, events, token
        self.shown: dict[str, Any] = {}
        self.received = 0  # bytes

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            message = await self._events.receive(timeout=120)
            self.received += len(message.data)
            self.shown |= message.json()

    async def post(self, action: str, **arguments: object) -> None:
        async with self._web.post(f"/api/{action}?token={self._token}", json=arguments) as answer:
            if not answer.ok:
                raise SystemExit(await answer.text())

    async def change(self, part: str, action: str, **arguments: object) -> float:
        """Seconds until a `part` of the page shows the change."""
        before, start = self.shown[part], time.perf_counter()
        await asyncio.gather(self.post(action, **arguments), self.until(lambda: self.shown[part] != before))
        return time.perf_counter() - start


def measure(folder: Path) -> Iterator[Row]:
    start = time.perf_counter()
    with _started(folder) as (program, link, port):
        board = Board(port)
        try:
            yield from asyncio.run(_use(psutil.Process(program.pid), link, board, start))
        finally:
            board.close()


@contextmanager
def _started(folder: Path) -> Iterator[tuple[subprocess.Popen[str], str, int]]:
    command = [sys.executable, "-m", "flickcue", "studio", "--no-open", "--port", "0", "--source", "udp://127.0.0.1:0"]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as program:
        try:
            log = ""
            while not ((link := re.search(r"http://\S+", log)) and (port := re.search(r"on 127.0.0.1:(\d+)", log))):
                log += next(program.stderr)
            yield program, link[0], int(port[1])
        finally:
            program.terminate()


async def _use(process: psutil.Process, link: str, board: Board, start: float) -> list[Row]:
    origin, token = link.split("/?token=")
    async with (
        aiohttp.ClientSession(origin, headers={"Origin": origin}) as web,
        web.ws_connect(f"/events?token={token}", max_msg_size=0) as events,
    ):
        page = Page(web, events, token)
        await page.until(lambda: page.shown.get("warm"))
        rows = [Row("From the start until the page shows the set", time.perf_counter() - start)]
        rows += await _watch(page, process, board)
        for job, part, action, arguments in (
            ("Changing the sensitivity", "set", "sensitivity", {"value": 0.6}),
            ("Renaming a gesture", "set", "rename", {"old": "stop", "new": "halt"}),
            ("Undoing that", "set", "undo", {}),
            ("Adding a target", "wiring", "save_target", {"name": "out", "kind": "screen", "settings": {}}),
            ("Binding a gesture", "wiring", "bind", {"binding": {"gesture": "play", "target": "out", "send": "play"}}),
        ):
            rows.append(Row(job, await page.change(part, action, **arguments)))
        board.play(board.person.stream(["next"], pause=2)[0])
        history = page.shown["history"]
        await page.until(lambda: page.shown["history"] != history)
        entry = page.shown["history"][0]["id"]
        rows.append(Row("A new take is live", await page.change("set", "correct", entry=entry, gesture="next")))
        start = time.perf_counter()
        await page.post("download")
        return [*rows, Row("Downloading the C library", time.perf_counter() - start)]


async def _watch(page: Page, process: psutil.Process, board: Board) -> list[Row]:
    await page.until(lambda: page.shown["source"]["state"] == "receiving")
    board.play(board.person.everyday(WATCHED_SECONDS))
    received, end = page.received, time.perf_counter() + WATCHED_SECONDS
    with cpu_share(process) as share:
        await page.until(lambda: time.perf_counter() > end)
    return [
        Row("Following everyday movement", share[0], "% of a core"),
        Row("Sent to the page meanwhile", (page.received - received) / WATCHED_SECONDS / 1e3, "kB/s"),
    ]


if __name__ == "__main__":
    show_both(measure)
