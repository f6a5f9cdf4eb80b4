"""Sources whose libraries need an event loop, which runs in a thread of its own."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from queue import Empty, Full, Queue
from ssl import SSLContext
from threading import Event
from typing import TYPE_CHECKING

from flickcue.sources.base import TICK_SECONDS, Chunk, Chunks, Source

if TYPE_CHECKING:
    from aiohttp import web

MAX_WAITING_CHUNKS = 256


@dataclass
class BackgroundSource(Source):
    @abstractmethod
    async def serve(self) -> None:
        """Call `deliver` until cancelled. An OSError asks for another connection."""

    def deliver(self, chunk: Chunk | None) -> None:
        try:
            if chunk:
                self._waiting.put_nowait(chunk)
        except Full:
            self.health.ignored += 1

    def session(self) -> Chunks:
        self._waiting: Queue[Chunk] = Queue(MAX_WAITING_CHUNKS)
        over = Event()
        with ThreadPoolExecutor(1) as thread:
            serving = thread.submit(asyncio.run, self._serve_until(over))
            try:
                while not (serving.done() and self._waiting.empty()):
                    try:
                        yield self._waiting.get(timeout=TICK_SECONDS)
                    except Empty:
                        yield None
                serving.result()
            finally:
                over.set()

    async def _serve_until(self, over: Event) -> None:
        serving = asyncio.create_task(self.serve())
        while not (over.is_set() or serving.done()):
            await asyncio.wait([serving], timeout=TICK_SECONDS)
        serving.cancel()
        await serving


@asynccontextmanager
async def web_server(
    app: "web.Application", hosts: Sequence[str], port: int, tls: SSLContext | None = None
) -> AsyncIterator[int]:
    """Serve `app` on the same port of every host, and give that port: asking for 0 takes a free one."""
    from aiohttp import web

    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        for host in hosts:
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
            port = runner.addresses[-1][1]
        yield port
    finally:
        await runner.cleanup()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """An open port gets garbage and broken connections, and aiohttp would log a traceback for each."""
    from aiohttp.http import HttpProcessingError

    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
