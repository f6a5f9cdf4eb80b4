"""Teaching and calibrating. While one goes on it gets the samples, and no gesture fires."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from flickcue.core.errors import FlickcueError
from flickcue.core.recording import Recording, joined
from flickcue.core.settings import LEAST_EVERYDAY_SECONDS
from flickcue.live.takes import TakeCutter
from flickcue.sources import Chunk, Source
from flickcue.sources.simulator import Simulator

LEAD_IN_SECONDS = 3.0  # to pick the sensor up, which with no button would pass for a gesture


class Lesson(ABC):
    def __init__(self, source: Source, keep: Callable[[Recording], None]) -> None:
        self.source, self._keep = source, keep
        self.done = False
        self._start, self._elapsed = math.nan, 0.0

    @abstractmethod
    def push(self, chunk: Chunk) -> None: ...

    @abstractmethod
    def view(self) -> dict[str, Any]: ...

    def finish(self) -> None:  # noqa: B027
        """Keep what is still in hand."""

    def _keep_time(self, chunk: Chunk) -> None:
        self._start = chunk.samples.times[0] if math.isnan(self._start) else self._start
        self._elapsed = float(chunk.samples.times[-1] - self._start)


class Teaching(Lesson):
    def __init__(self, source: Source, keep: Callable[[Recording], None], name: str, wanted: int, mode: str) -> None:
        super().__init__(source, keep)
        self._name, self._wanted, self._made = name, wanted, 0
        self._use_button, self._by_button = mode != "continuous", False
        self._cutter = TakeCutter(self._use_button)
        self._problem = ""

    def push(self, chunk: Chunk) -> None:
        self._keep_time(chunk)
        self._by_button = self._use_button and chunk.pressed is not None
        for take in [] if self._countdown() else self._cutter.push(chunk):
            if not self.done:
                self._learn(take)
        self.source.prompt(f"Teaching “{self._name}”. {self._instruction()}")

    def view(self) -> dict[str, Any]:
        counts = {"made": self._made, "wanted": self._wanted}
        problem = self._problem or ("" if self.source.simulated else self._cutter.advice)
        return {"kind": "teach", "name": self._name, "say": self._instruction(), "problem": problem} | counts

    def _learn(self, take: Recording) -> None:
        try:
            self._keep(take)
        except FlickcueError as error:
            self._problem = str(error)
            self.source.show("Try again", self._problem, good=False)
        else:
            self._made, self._problem = self._made + 1, ""
            self.done = self._made == self._wanted
            self.source.show(f"Learned {self._name}" if self.done else "Got it", "", good=True)

    def _countdown(self) -> int:
        return 0 if self._by_button or self.source.simulated else max(math.ceil(LEAD_IN_SECONDS - self._elapsed), 0)

    def _instruction(self) -> str:
        again = " once more" if self._made else ""
        if math.isnan(self._start):
            return "Waiting for the sensor."
        if self.source.simulated:
            return f"Choose a movement for the simulated hand to make{again}."
        if seconds := self._countdown():
            return f"Pick up the sensor and hold it still… {seconds}"
        if self._by_button:
            return f"Make the gesture{again}, using the button to mark its start and end."
        return f"Make the gesture{again}, then hold still. Take your time."


class Calibrating(Lesson):
    def __init__(self, source: Source, keep: Callable[[Recording], None], seconds: float) -> None:
        super().__init__(source, keep)
        self._seconds = seconds
        self._chunks: list[Recording] = []

    def push(self, chunk: Chunk) -> None:
        self._keep_time(chunk)
        self._chunks.append(chunk.samples)
        self.done = self._elapsed >= self._seconds
        self.source.prompt("Calibrating. Move as you usually do, and make none of your gestures.")
        if isinstance(self.source, Simulator) and self.source.idle:
            self.source.perform("everyday")

    def finish(self) -> None:
        if isinstance(self.source, Simulator):
            self.source.perform("rest")
        if self._enough():
            self._keep(joined(self._chunks))

    def view(self) -> dict[str, Any]:
        return {"kind": "calibrate", "made": int(self._elapsed), "wanted": self._seconds, "enough": self._enough()}

    def _enough(self) -> bool:
        return self._elapsed >= LEAST_EVERYDAY_SECONDS
