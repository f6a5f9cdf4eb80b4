"""The desktop page and its API. They answer on loopback only, and only to the page with this run's token."""

import asyncio
import inspect
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from aiohttp import web
from pydantic import ValidationError

from flickcue.core.errors import FlickcueError
from flickcue.core.limits import MAX_MESSAGE_BYTES
from flickcue.sources.base import LOOPBACK
from flickcue.sources.phone.server import STATIC as PHONE_STATIC
from flickcue.sources.serving.web import add_page, web_server
from flickcue.studio.actions import ACTIONS, carry_out
from flickcue.studio.download import library_download
from flickcue.studio.session import FRAME_SECONDS, Session

STATIC = Path(__file__).parent / "static"
SESSION = web.AppKey("session", Session)
TOKEN = web.AppKey("token", str)
TOKEN_BYTES = 16

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


async def serve(session: Session, port: int, ready: Callable[[str], object]) -> None:
    """Until the session's live loop is stopped. `ready` is given the page's link, with its token."""
    app = web.Application(middlewares=[_own_page_only, _owner_only], client_max_size=MAX_MESSAGE_BYTES)
    app[SESSION] = session
    # New for each run: while the studio is stopped, an open page offers its token to whoever takes the port.
    app[TOKEN] = secrets.token_hex(TOKEN_BYTES)
    add_page(app, *STATIC.iterdir(), PHONE_STATIC / "theme.css", PHONE_STATIC / "icon.svg")
    app.add_routes([web.get("/events", _events), web.post("/token", _token_is_right)])
    app.add_routes([web.post("/api/download", _download), web.post("/api/{action}", _act)])
    async with web_server(app, [LOOPBACK], port) as port:
        Thread(target=session.warm_up, daemon=True).start()
        link = f"http://{LOOPBACK}:{port}/?token={app[TOKEN]}"
        Thread(target=ready, args=[link], daemon=True).start()  # a browser may block
        with ThreadPoolExecutor(1) as thread:
            await asyncio.wrap_future(thread.submit(session.live.run))
        session.end_lesson()


@web.middleware
async def _own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Host stops a site that points its own name at this computer; Origin stops one that calls from another tab."""
    host = request.headers.get("Host", "")
    if host.lower().rsplit(":", 1)[0] not in (LOOPBACK, "localhost"):
        raise web.HTTPForbidden(text=f"The studio answers only at {LOOPBACK} and localhost.")
    if request.headers.get("Origin", f"http://{host}" if _is_page(request) else "") != f"http://{host}":
        raise web.HTTPForbidden(text="The studio answers only to its own page.")
    return await handler(request)


@web.middleware
async def _owner_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """The token stops other users of this computer, whose programs can send any Host and Origin."""
    given = request.query.get("token", "")
    if _is_page(request) or (given.isascii() and secrets.compare_digest(given, request.app[TOKEN])):
        return await handler(request)
    return web.json_response({"error": "Open the link that flickcue studio printed when it started."}, status=403)


def _is_page(request: web.Request) -> bool:
    """The page's own files, which are the same for everybody."""
    return request.method in ("GET", "HEAD") and request.path != "/events"


async def _token_is_right(request: web.Request) -> web.Response:
    """A browser does not tell the page why a WebSocket failed, so the page asks here."""
    return web.Response(status=204)


async def _events(request: web.Request) -> web.WebSocketResponse:
    link = web.WebSocketResponse(compress=False, max_msg_size=1000)
    await link.prepare(request)
    session = request.app[SESSION]
    session.open_pages += 1
    try:
        await _send_frames(session, link)
    finally:
        session.open_pages -= 1
    return link


async def _send_frames(session: Session, link: web.WebSocketResponse) -> None:
    """Only the parts that have changed."""
    shown: dict[str, Any] = {}
    with suppress(ConnectionError):
        while not link.closed:
            frame = await asyncio.to_thread(session.frame, shown["signal"]["count"] if shown else 0)
            if changes := {part: view for part, view in frame.items() if part not in shown or shown[part] != view}:
                await link.send_json(changes)
            shown = frame
            with suppress(TimeoutError):
                await link.receive(FRAME_SECONDS)  # the page sends nothing but its goodbye


async def _download(request: web.Request) -> web.Response:
    try:
        set_path = request.app[SESSION].live.setup.config.gestures
        return web.json_response(await asyncio.to_thread(library_download, set_path))
    except (FlickcueError, OSError) as error:
        return web.json_response({"error": str(error)}, status=400)


async def _act(request: web.Request) -> web.Response:
    if (action := ACTIONS.get(request.match_info["action"])) is None:
        raise web.HTTPNotFound
    session = request.app[SESSION]
    try:
        arguments = await request.json()
        inspect.signature(action).bind(session, **arguments)
    except (ValueError, TypeError) as error:
        return web.json_response({"error": f"The request makes no sense: {error}."}, status=400)
    try:
        return web.json_response(await asyncio.to_thread(carry_out, session, action, arguments))
    except ValidationError as error:
        return web.json_response({"error": error.errors()[0]["msg"].removeprefix("Value error, ")}, status=400)
    except (FlickcueError, OSError) as error:
        return web.json_response({"error": str(error)}, status=400)
