"""A phone: Chromium with emulated sensors, so that the page gets real devicemotion events."""

import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path
from select import select

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from flickcue.simulate import Person

SIZE = {"width": 390, "height": 760}
REFUSE_WEBSOCKETS = "WebSocket = class extends WebSocket { constructor(url) { super(new URL('/refused', url)) } }"
STOPPABLE_SENSOR = "addEventListener('devicemotion', e => window.sensorStopped && e.stopImmediatePropagation())"
# While `movement` lasts, its rows take the place of the values in the sensor's events.
MOVABLE_SENSOR = """addEventListener("devicemotion", (event) => {
    const row = window.movement?.rows[Math.floor((event.timeStamp - movement.start) * 60 / 1000)];
    if (!row) return;
    const [x, y, z, alpha, beta, gamma] = row;
    Object.defineProperty(event, "accelerationIncludingGravity", { value: { x, y, z } });
    Object.defineProperty(event, "rotationRate", { value: { alpha, beta, gamma } });
})"""
MOVE = """(rows) => {
    window.movement = { rows, start: performance.now() };
    return new Promise((done) => setTimeout(done, rows.length * 1000 / 60));
}"""
SENSORS = ("accelerometer", "linear-acceleration", "gyroscope")


class Handset:
    def __init__(
        self, new_page, *, sensors=True, sign=1, script="", permissions=("accelerometer", "gyroscope"), **options
    ):
        self.page = new_page(viewport=SIZE, permissions=permissions, **options)
        self.sign, self.person = sign, Person(seed=1, rate=60)
        self.page.add_init_script(STOPPABLE_SENSOR)
        self.page.add_init_script(MOVABLE_SENSOR)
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

    def stop_sensor(self):
        self.page.evaluate("window.sensorStopped = true")

    def resume_sensor(self):
        self.page.evaluate("window.sensorStopped = false")

    def pair(self, link):
        self.page.goto(link)
        self.page.get_by_role("button", name="Start").click()
        expect(self.page.locator("#link")).to_have_text("Connected")
        return self

    def mode(self, name):
        self.page.get_by_label(name).check()

    def move(self, name):
        """The page plays the movement by itself, so a busy machine does not make it stutter."""
        stream, _ = self.person.stream([name], pause=0.25)
        self.page.evaluate(MOVE, np.hstack([self.sign * stream.accel, np.degrees(stream.gyro)]).tolist())
        self.hold(stream.accel[-1], stream.gyro[-1])

    def move_the_sensors(self, name):
        """All the way through the browser. On a busy machine samples are skipped, but the gesture keeps its pace."""
        stream, _ = self.person.stream([name], pause=0.25)
        start = time.monotonic()
        while (row := int((time.monotonic() - start) * 60)) < len(stream):
            self.hold(stream.accel[row], stream.gyro[row])
            time.sleep(max(start + (row + 1) / 60 - time.monotonic(), 0))
        self.hold(stream.accel[-1], stream.gyro[-1])

    def touch(self, kind, *fingers):
        """touchStart, touchEnd or touchCancel, with these fingers on the button."""
        box = self.page.locator("#pad").bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        points = [{"id": finger, "x": x + 30 * finger, "y": y} for finger in fingers]
        self._devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def lift_all(self):
        self._devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def press(self):
        self.page.locator("#pad").hover()
        self.page.mouse.down()

    def press_and_move(self, name):
        self.press()
        self.move(name)
        self.page.mouse.up()


class Relay:
    """Carries a browser's connections to `port`, and can be cut or stalled like a Wi-Fi signal."""

    def __init__(self, port):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port, self.cut, self._open = self.server.getsockname()[1], False, True
        self.stalled = False
        self._thread = threading.Thread(target=self._carry, args=[port])
        self._thread.start()

    def _carry(self, port):
        other = {}
        while self._open or other:
            for end in select([self.server, *other], [], [], 0.02)[0]:
                if self.stalled:
                    time.sleep(0.01)
                elif end is self.server:
                    near = end.accept()[0]
                    try:
                        far = socket.create_connection(("127.0.0.1", port))
                        other |= {near: far, far: near}
                    except ConnectionError:
                        near.close()
                elif end in other and not self.cut and not self._pass_on(end, other[end]):
                    for each in (end, other[end]):
                        other.pop(each).close()
            while other and (self.cut or not self._open):
                other.popitem()[0].close()

    @staticmethod
    def _pass_on(source, sink):
        with suppress(OSError):
            sink.sendall(data := source.recv(65536))
            return data

    def close(self):
        self._open = False
        self._thread.join()
        self.server.close()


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
