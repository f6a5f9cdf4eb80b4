"""What the library does with a gesture set, on a small and a large one."""

from collections.abc import Iterator
from pathlib import Path

from sizes import show_both
from timing import Row, seconds

import flickcue
from flickcue import GestureSet, Recognizer
from flickcue.core.coach import review
from flickcue.embed.library import library_of


def measure(folder: Path) -> Iterator[Row]:
    gestures = GestureSet(folder / "gestures.db")
    contents, [take], [stream] = gestures.load(), *(flickcue.read(folder / name) for name in ("take.csv", "stream.csv"))
    takes, postures = (
        contents.recordings("gesture"),
        {f"{kind}s": contents.recordings(kind) for kind in ("pose", "dial")},
    )
    model, turning = contents.recognizer(), Recognizer().fit([], **postures)
    any_grip = Recognizer(any_grip=True).fit(takes)
    jobs = {
        "`GestureSet.load`": gestures.load,
        "`fit`, and a first `recognize`": lambda: Recognizer().fit(takes, **postures).recognize(take),
        "Calibrating": lambda: contents.recognizer().calibration,
        "`recognize`": lambda: model.recognize(take),
        "`recognize` with `any_grip`": lambda: any_grip.recognize(take),
        "`spot`": lambda: model.spot(stream),
        "`spot` with only the pose and the dial": lambda: turning.spot(stream),
        "The coach's `review`": lambda: review(model),
        "The C library, once the engine is translated": lambda: library_of(model),
    }
    for name, job in jobs.items():
        yield Row(name, seconds(job, repeats=20 if name.startswith("`recognize`") else 1))


if __name__ == "__main__":
    show_both(measure)
