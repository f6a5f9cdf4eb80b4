"""Accuracy on real recordings: python benchmarks/accuracy.py SETS [SECTION...]

SETS is a folder of data sets, as scenes.py describes it. Only the sections `peers` and `speed` need the extra `bench`.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scenes
from headlines import by_set, confidence, headlines, refusing
from scipy.spatial.transform import Rotation
from study import Drawn, Study, Table, judged, per_hour, shares, stretches
from timing import race

from flickcue import Recognizer, Recording, Spotter
from flickcue.core.coach import review
from flickcue.core.recording import joined
from flickcue.simulate import Person

FEW_LESSONS = 2  # of each set, for the tables that only give a mean over all sets


def each_lesson(study: Study, takes: int = 2) -> Iterator[Drawn]:
    for name in study.cut:
        yield from study.lessons(name, takes, count=FEW_LESSONS)


def peers(study: Study) -> Table:
    """Errors of predict, % of takes"""
    from peers import MiniRocket, NearestNeighbour, standardised

    methods = Recognizer, NearestNeighbour, lambda: NearestNeighbour(standardised), MiniRocket
    yield "Set", "Takes", "flickcue", "dtaidistance, centred", "dtaidistance, standardised", "MiniRocket", "Ratio"
    for takes in (1, 2):
        errors = {}
        for name in study.cut:
            each = [
                [np.mean(make().fit(one.taught).predict(one.tests) != [t.label for t in one.tests]) for make in methods]
                for one, _ in study.lessons(name, takes, gestures=30)
            ]
            errors[name] = 100 * np.mean(each, axis=0)
        errors["Mean"] = np.mean(list(errors.values()), axis=0)
        for name, (ours, *theirs) in errors.items():
            yield name, takes, ours, *theirs, f"{ours / min(theirs):.2f}" if min(theirs) else "-"


def speed(study: Study) -> Table:
    """Speed on real takes: dtaidistance's time over flickcue's, on one core"""
    from peers import NearestNeighbour

    def timings(lesson: scenes.Lesson, stream: Recording) -> np.ndarray:
        """Ours and theirs, for each of the three jobs."""
        ours, theirs, tests = Recognizer().fit(lesson.taught), NearestNeighbour().fit(lesson.taught), lesson.tests
        singly = race(lambda: [*map(ours.recognize, tests)], lambda: [theirs.predict([take]) for take in tests])
        batch = race(lambda: ours.predict(tests), lambda: theirs.predict(tests))
        spotting = race(lambda: ours.spot(stream), lambda: theirs.align(lesson.taught, stream), repeats=2)
        return np.array([singly, batch, spotting]) / [[len(tests)], [len(tests)], [stream.duration]]

    yield "Set", "`recognize`, µs", "Ratio", "`predict` in a batch, µs", "Ratio", "`spot`, µs a second", "Ratio"
    everyday = list(study.everyday.values())[-1]
    for name in study.cut:
        drawn = study.lessons(name, count=2 * FEW_LESSONS)
        means = np.mean([timings(one, scenes.spliced(one.tests, everyday, rng)[0]) for one, rng in drawn], axis=0)
        yield name, *(cell for ours, theirs in means for cell in (1e6 * ours, theirs / ours))


def robustness(study: Study) -> Table:
    """Spotting when the stream is unlike the takes, in the first scene"""
    answers, everyday = defaultdict(list), next(iter(study.everyday.values()))
    for lesson, rng in each_lesson(study):
        model = Recognizer().fit(lesson.taught)
        stream, events = scenes.spliced(lesson.tests, everyday, rng)
        cases = {"As taught": (stream, events)}
        for name, rate in (("Half the sample rate", stream.rate / 2), ("Twice the sample rate", stream.rate * 2)):
            rows = scenes.rows_at(stream, np.arange(0, stream.duration, 1 / rate))
            cases[name] = scenes.from_rows(rows, rate), events
        for name, slower in (("Half the speed", 2), ("Twice the speed", 0.5)):
            cases[name] = scenes.spliced([scenes.retimed(take, slower) for take in lesson.tests], everyday, rng)
        for name, (changed, made) in cases.items():
            answers[name] += judged(lesson, model.spot(changed), changed, made)
    yield "Stream", "% right", "% wrong"
    yield from ((name, *shares(own)[:2]) for name, own in answers.items())


def calibration(study: Study) -> Table:
    """Five minutes of calibration, judged on other recordings of the same scene"""
    yield "Scene", "Calibrated", "% right", "% wrong", "False an hour"
    for scene, everyday in study.everyday.items():
        answers, rates = defaultdict(list), defaultdict(list)
        for lesson, rng in each_lesson(study):
            heard = [scenes.ordinary(everyday[::2], take, 20, rng) for take in rng.choice(lesson.taught, 15)]
            stream, events = scenes.spliced(lesson.tests, everyday[1::2], rng)
            unheard = stretches(everyday[1::2], (lesson, rng), 8)
            for name, given in (("no", []), ("yes", heard)):
                model = Recognizer().fit(lesson.taught, everyday=given)
                answers[name] += judged(lesson, model.spot(stream), stream, events)
                rates[name].append(per_hour(model.spot, unheard))
        yield from ((scene, name, *shares(own)[:2], f"{np.mean(rates[name]):.2f}") for name, own in answers.items())


def adaptation(study: Study) -> Table:
    """Adapting, in the first scene; the half hour of everyday motion is from the last"""
    answers, rates, scenery = defaultdict(list), defaultdict(list), list(study.everyday.values())
    for lesson, rng in each_lesson(study):
        model, axis = Recognizer().fit(lesson.taught), rng.normal(size=3)
        grips = [Rotation.from_rotvec(axis / np.linalg.norm(axis) * angle, degrees=True) for angle in (15, 30, 45)]
        steady, events = scenes.spliced(lesson.tests, scenery[0], rng)
        busy = joined(stretches(scenery[-1], (lesson, rng), 12))
        for adapt in (False, True):
            spotter = model.spotter(adapt=adapt)
            answers[adapt, "steady"] += judged(lesson, _heard(spotter, steady), steady, events)
            rates[adapt].append(3600 * len(_heard(spotter, busy)) / busy.covered)
            answers[adapt, "after"] += judged(lesson, _heard(spotter, steady), steady, events)
            drifting = [_heard(spotter, scenes.turned(steady, grip)) for grip in grips]
            answers[adapt, "drifted"] += judged(lesson, drifting[-1], steady, events)
    yield "Adapting", "% right", "Then false an hour", "% right after it", "% right once the grip has turned 45°"
    for adapt, own in rates.items():
        first, *later = (shares(answers[adapt, stage]).right for stage in ("steady", "after", "drifted"))
        yield "yes" if adapt else "no", first, f"{np.mean(own):.2f}", *later


def _heard(spotter: Spotter, stream: Recording) -> list:
    return spotter.push(stream) + spotter.flush()


def coach(study: Study) -> Table:
    """What happens to gestures, by the coach's advice, with one to three takes"""
    outcomes, busiest = defaultdict(list), list(study.everyday.values())[-1]
    for takes in (1, 2, 3):
        for lesson, rng in each_lesson(study, takes):
            model = Recognizer().fit(lesson.taught)
            heard = stretches(busiest, (lesson, rng), 4)
            hours = sum(each.duration for each in heard) / 3600
            # At the default sensitivity, false triggers are too rare to count gesture by gesture.
            eager = Recognizer(sensitivity=0.8).fit(lesson.taught)
            fired = Counter(found.label for each in heard for found in eager.spot(each))
            answers = [(take.label, model.recognize(take)) for take in lesson.tests]
            for advice in review(model):
                own = [match for label, match in answers if label == advice.gesture]
                missed = np.mean([match.label != advice.gesture for match in own])
                mistaken = np.mean([match.nearest != advice.gesture for match in own])
                outcomes[advice.kind].append((100 * missed, 100 * mistaken, fired[advice.gesture] / hours))
    yield "Advice", "Gestures", "% of later takes not taken", "% nearer another gesture", "False an hour at 0.8"
    for kind, rows in sorted(outcomes.items()):
        yield kind, len(rows), *np.mean(rows, axis=0)


def stillness(study: Study) -> Table:
    """Half an hour of a simulated hand at rest, for each set"""
    yield "Gestures taught", "Hours", "False triggers"
    for gestures in (1, 20):
        fired = 0
        for name in study.cut:
            [(lesson, _)] = study.lessons(name, gestures=gestures, count=1)
            hand = Person(rate=lesson.taught[0].rate, gyro=lesson.taught[0].gyro is not None)
            fired += len(Recognizer().fit(lesson.taught).spot(hand.rest(1800)))
        yield f"up to {gestures}", len(study.cut) / 2, fired


SECTIONS = {
    each.__name__: each
    for each in (
        headlines,
        by_set,
        confidence,
        refusing,
        peers,
        speed,
        robustness,
        calibration,
        adaptation,
        coach,
        stillness,
    )
}


def main(folder: str, *chosen: str) -> None:
    for unknown in set(chosen) - set(SECTIONS):
        raise SystemExit(f"There is no section {unknown}. Choose from: {' '.join(SECTIONS)}")
    study = Study.read(Path(folder))
    for name in chosen or SECTIONS:
        print(f"\n### {SECTIONS[name].__doc__}\n")
        header, *rows = SECTIONS[name](study)
        for row in (header, ["---"] * len(header), *rows):
            print("|", " | ".join(map(_cell, row)), "|", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "-" if np.isnan(value) else f"{value:.1f}"
    return str(value)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
