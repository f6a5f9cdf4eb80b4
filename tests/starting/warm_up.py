"""Use each part that numba compiles, so that its cache is full before the tests start."""

import compileall
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import flickcue
from flickcue import Recognizer
from flickcue.classic import METHODS, untaught
from flickcue.simulate import DVD_COMMANDS, Person


def lesson():
    person = Person()
    return person, [person.gesture(name) for name in [*DVD_COMMANDS] * 3]


def spot():
    person, takes = lesson()
    model = Recognizer().fit(takes, everyday=[person.everyday(10)], poses=[person.pose("tilt up")])
    spotter = model.spotter(adapt=True, explain=True)
    spotter.push(person.stream(["play", "stop"])[0])
    spotter.closeness()


def recognize():
    person, takes = lesson()
    classic = [untaught(name).fit(takes) for name in METHODS]
    for model in [*classic, Recognizer(any_grip=True).fit(takes[:2])]:
        model.predict(takes)
        model.recognize(takes[0])
    for model in classic:
        if hasattr(model, "spot"):
            model.spot(person.stream(["play", "stop"])[0])


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as processes:
        jobs = [processes.submit(job) for job in (spot, recognize)]
        compileall.compile_dir(Path(flickcue.__file__).parent, quiet=1)
    for job in jobs:
        job.result()
