"""OSC over UDP, from the common phone apps or from any address."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from pythonosc.osc_packet import OscPacket

from flickcue.ingest.units import METRES, RADIANS, G, Unit
from flickcue.sources.base import Chunks, host_and_port
from flickcue.sources.decoding.readings import SentSample
from flickcue.sources.decoding.translator import RawSource, Translator
from flickcue.sources.udp import Datagrams, Sender, SenderLock

STALE_SECONDS = 1.0
MAX_VALUE = 1e9
APPLE_G = Unit("accel", "g with Apple's sign", -G.factor)


class Meaning(NamedTuple):
    role: str  # accel (with gravity), linear (without), gravity, gyro, button, or "" for one to pass over
    unit: Unit | None = None  # None: learned from the values


ZIG_SIM = {"accel": Meaning("linear", APPLE_G), "gravity": Meaning("gravity"), "gyro": Meaning("gyro", RADIANS)}
ZIG_SIM_DEVICES = ("/ZIGSIM/*", "/" + "[!/]" * 16 + "*")  # older versions send only the device's long id

# The first pattern that fits an address counts.
APPS = {
    "/accelerometer": Meaning("accel", METRES),  # Sensors2OSC
    "/linearacceleration": Meaning("linear", METRES),
    "/gravity": Meaning("gravity"),
    "/gyroscope": Meaning("gyro", RADIANS),
    "/gyrosc/accel": Meaning("linear", APPLE_G),  # GyrOSC
    "/gyrosc/grav": Meaning("gravity"),
    "/gyrosc/rrate": Meaning("gyro", RADIANS),
    "/gyrosc/*": Meaning(""),  # its /gyro holds angles, not their rate
    **{f"{device}/{sensor}": meaning for device in ZIG_SIM_DEVICES for sensor, meaning in ZIG_SIM.items()},
    "/?*/accel": Meaning("accel"),  # a home-made sender, whose units are learned from its values
    "/?*/gyro": Meaning("gyro"),
    "/accxyz": Meaning("accel"),  # TouchOSC
    "/wek/inputs": Meaning("accel"),  # senders made for Wekinator
}


@dataclass
class OscSource(RawSource):
    _: KW_ONLY
    accel: str | None = None  # an address with three numbers, or six if rotation follows
    gyro: str | None = None
    button: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.datagrams = Datagrams(*host_and_port(self.place, 9000), self.health)
        own = {"accel": self.accel, "gyro": self.gyro, "button": self.button}
        self._meanings = [(address, Meaning(role)) for role, address in own.items() if address]
        self._meanings += [] if self.accel else APPS.items()
        self._meaning = lru_cache(maxsize=256)(self._look_up)

    def session(self) -> Chunks:
        sensors = Sensors(has_button=self.button is not None)
        translator, known = Translator(self, {}), (sensors.units, sensors.turn)
        for arrival in self.datagrams:
            now = time.monotonic()
            readings = list(self._hear(*arrival, sensors, now)) if arrival else []
            if (sensors.units, sensors.turn) != known:
                translator, known = Translator(self, sensors.units), (sensors.units, sensors.turn)
            if readings:
                self.health.advise("addresses", None)
            yield translator.push(readings, now)

    def _look_up(self, address: str) -> Meaning | None:
        return next((meaning for pattern, meaning in self._meanings if fnmatchcase(address, pattern)), None)

    def _hear(self, datagram: bytes, sender: Sender, sensors: "Sensors", now: float) -> Iterator[SentSample]:
        try:
            messages = [timed.message for timed in OscPacket(datagram).messages]
        except Exception:  # python-osc lets several kinds of error out on garbage
            self.health.ignored += 1
            return
        for message in messages:
            numbers = [float(value) for value in message.params if isinstance(value, int | float)]
            meaning = self._meaning(message.address[:200])
            if meaning and not sensors.admits(meaning, sender, now):
                self.health.ignored += 1
                continue
            if meaning and meaning.role in sensors.fresh and (reading := sensors.reading(now)):
                yield reading  # a bundle of several samples
            if not (meaning and sensors.take(meaning, numbers, now)):
                self.health.ignored += 1
                if len(numbers) >= 3 and not sensors.units and self.health.ignored >= 20:
                    advice = (
                        f"Messages arrive at {message.address[:60]!r}. If that is acceleration, name it as ?accel=."
                    )
                    self.health.advise("addresses", advice)
        if reading := sensors.reading(now):
            yield reading


class Sensors:
    """The newest values of sensors that send separately. Each new acceleration makes a sample of them."""

    def __init__(self, has_button: bool) -> None:
        self.fresh: set[str] = set()
        self.units: dict[str, Unit] = {}
        self._button = 0.0 if has_button else None
        self._newest: dict[str, tuple[float, Sequence[float], Unit | None]] = {}
        self._last_reading = -STALE_SECONDS
        self._device = SenderLock()
        # By role, because an app may send each sensor from its own port.
        self._turns: dict[str, SenderLock] = defaultdict(SenderLock)

    @property
    def turn(self) -> int:
        """Changes when another sender takes over."""
        return self._device.number + self._turns["accel"].number + self._turns["linear"].number

    def admits(self, meaning: Meaning, sender: Sender, now: float) -> bool:
        turn = self._turns[meaning.role]
        if not (self._device.admits(Sender(sender.host, 0), now) and turn.admits(sender, now)):
            return False
        turn.keep(now)
        return True

    def take(self, meaning: Meaning, numbers: list[float], now: float) -> bool:
        if meaning.role == "button" and numbers:
            self._button = numbers[-1]
        elif meaning.role:
            if len(numbers) < 3 or not all(abs(number) < MAX_VALUE for number in numbers):
                return False
            self._newest[meaning.role] = now, numbers[:3], meaning.unit
            self.fresh.add(meaning.role)
            if meaning == Meaning("accel") and len(numbers) >= 6:
                self._newest["gyro"] = now, numbers[3:6], None
        return True

    def reading(self, now: float) -> SentSample | None:
        values = {role: numbers for role, (then, numbers, _) in self._newest.items() if now - then < STALE_SECONDS}
        lead = "accel" if "accel" in values else "linear"
        fresh, self.fresh = self.fresh, set()
        if lead not in fresh:
            return None
        paused, self._last_reading = now - self._last_reading >= STALE_SECONDS, now
        self._device.keep(now)
        if paused:  # the other sensors have not spoken yet
            return None
        accel = values[lead]
        if lead == "linear" and "gravity" in values:
            accel = [part + pull for part, pull in zip(accel, values["gravity"], strict=True)]
        named = {"accel": self._newest[lead][2], "gyro": self._newest["gyro"][2] if "gyro" in self._newest else None}
        self.units = {quantity: unit for quantity, unit in named.items() if unit}
        return SentSample(now, accel, values.get("gyro"), button=self._button)
