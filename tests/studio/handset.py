"""A phone: Chromium with emulated sensors, so that the page gets real devicemotion events."""

import os
import time
from pathlib import Path

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from flickcue.simulate import Person

SIZE = {"width": 390, "height": 760}
REFUSE_WEBSOCKETS = "WebSocket = class extends WebSocket { constructor(url) { super(new URL('/refused', url)) } }"
SENSORS = ("accelerometer", "linear-acceleration", "gyroscope")


class Handset:
    def __init__(self, new_page, *, sensors=True, sign=1, script="", **options):
        self.page, self.sign, self.person = new_page(viewport=SIZE, **options), sign, Person(seed=1, rate=60)
        self.page.add_init_script(script)
        self._devtools = self.page.context.new_cdp_session(self.page)
        for sensor in SENSORS if sensors else ():
            self._devtools.send("Emulation.setSensorOverrideEnabled", {"enabled": True, "type": sensor})
            self._set(sensor, [0, 0, 0])
        if sensors:
            self.hold(self.person.rest(0.1).accel[0], [0, 0, 0])

    def _set(self, sensor, values):
        reading = {"xyz": dict(zip("xyz", map(float, values), strict=True))}
        self._devtools.send("Emulation.setSensorOverrideReadings", {"type": sensor, "reading": reading})

    def hold(self, accel, gyro):
        self._set("accelerometer", self.sign * np.array(accel))
        self._set("gyroscope", gyro)

    def pair(self, link):
        self.page.goto(link)
        self.page.get_by_role("button", name="Start").click()
        expect(self.page.locator("#link")).to_have_text("Connected")
        return self

    def mode(self, name):
        self.page.get_by_label(name).check()

    def move(self, name):
        """By the clock: on a busy machine samples are skipped, but the gesture keeps its pace."""
        stream, _ = self.person.stream([name], pause=0.25)
        start = time.monotonic()
        while (row := int((time.monotonic() - start) * 60)) < len(stream):
            self.hold(stream.accel[row], stream.gyro[row])
            time.sleep(max(start + (row + 1) / 60 - time.monotonic(), 0))
        self.hold(stream.accel[-1], stream.gyro[-1])

    def press_and_move(self, name):
        self.page.locator("#pad").hover()
        self.page.mouse.down()
        self.move(name)
        self.page.mouse.up()


def review(page, name):
    """Hold the page to axe-core, in light and dark. With SCREENSHOTS naming a folder, save it there too."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        violations = Axe().run(page).response["violations"]
        serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
        assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in serious] == []
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}-{scheme}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} scrolls sideways."
