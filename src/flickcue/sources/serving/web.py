"""A web server, and static pages served so that the browser trusts nothing else."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from ssl import SSLContext

from aiohttp import web
from aiohttp.http import HttpProcessingError

# Named here because Windows takes them from its registry, where .js is often plain text.
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def add_page(app: web.Application, *files: Path) -> None:
    """Serve these files by their names and no others, and index.html as /."""
    by_path = {"/" + file.name.removesuffix("index.html"): file for file in files if file.suffix in TYPES}

    async def send(request: web.Request) -> web.Response:
        file = by_path[request.path]
        return web.Response(body=file.read_bytes(), content_type=TYPES[file.suffix], charset="utf-8", headers=HEADERS)

    app.add_routes(web.get(path, send) for path in by_path)


@asynccontextmanager
async def web_server(
    app: web.Application, hosts: Sequence[str], port: int, tls: SSLContext | None = None
) -> AsyncIterator[int]:
    """Serve `app` on the same port of every host, and give that port: asking for 0 takes a free one."""
    logging.getLogger("aiohttp.server").addFilter(_is_our_fault)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        for host in hosts:
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
            port = runner.addresses[-1][1]
        yield port
    finally:
        links = [each.transport for each in runner.server.connections] if runner.server else []
        await runner.cleanup()
        for link in filter(None, links):  # TLS would wait for a goodbye, and outlive the event loop
            link.abort()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """An open port gets garbage and broken connections, and aiohttp would log a traceback for each."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
