"""Serving a folder of static files so that the browser trusts nothing else."""

from pathlib import Path

from aiohttp import web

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
