import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import aiohttp
import pytest
from playwright.sync_api import expect, sync_playwright

from ..live.rig import PATIENCE, chromium, rig  # noqa: F401

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


class Studio:
    """The real program, with both of its ports on loopback."""

    def __init__(self, rig, *options, port=0, phone_port=0):  # noqa: F811
        arguments = "--no-open", "--port", port, "--phone-host", f"127.0.0.1:{phone_port}"
        self.program = rig.flickcue("studio", *arguments, *options, until="The studio is at")
        link = re.search(r"(http://127.0.0.1:(\d+))/\?token=(\w+)", self.program.log)
        self.url, self.origin, port, self.token = link.group(0, 1, 2, 3)
        self.port = int(port)

    @property
    def phone_link(self):
        self.program.logs("Scan this")
        return re.search(r"https://\S+", self.program.log)[0]

    def request(self, method, path, body=None, **headers):
        link = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        try:
            link.request(method, path, body, headers)
            answer = link.getresponse()
            return answer.status, answer.read().decode()
        finally:
            link.close()

    def answer(self, action, **arguments):
        _, text = self.request("POST", f"/api/{action}?token={self.token}", json.dumps(arguments), Origin=self.origin)
        return json.loads(text)

    def act(self, action, **arguments):
        """The error, or None."""
        return self.answer(action, **arguments).get("error")

    def frame(self):
        """All that a page would be shown just now."""

        async def first():
            events = f"{self.origin}/events?token={self.token}"
            async with aiohttp.ClientSession() as web, web.ws_connect(events, origin=self.origin) as link:
                return await link.receive_json()

        with ThreadPoolExecutor(1) as thread:  # Playwright may be running an event loop in this one
            return thread.submit(asyncio.run, first()).result()


@pytest.fixture
def start_studio(rig):  # noqa: F811
    return lambda *options, **ports: Studio(rig, *options, **ports)


@pytest.fixture(scope="module")
def browser():
    program = chromium()
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET.split(), "--disable-sync"])


@pytest.fixture
def new_page(browser):
    """A page in a browser of its own. A script error, or a request to anywhere but loopback, fails the test."""
    pages, faults = [], []

    def make(**options):
        page = browser.new_context(ignore_https_errors=True, reduced_motion="reduce", **options).new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        pages.append(page)
        return page

    yield make
    for page in pages:
        page.context.close()
    assert faults == []
