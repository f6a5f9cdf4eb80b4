import numpy as np
import pytest

from flickcue import Recognizer
from flickcue.simulate import DVD_COMMANDS, Person
from flickcue.simulate.hand import sampled
from flickcue.simulate.strokes import STEP


@pytest.fixture
def person():
    return Person(seed=1)


@pytest.fixture
def takes(person):
    return [person.gesture(name) for name in DVD_COMMANDS for _ in range(2)]


@pytest.fixture
def model(takes):
    return Recognizer().fit(takes)


@pytest.fixture
def perform(person):
    """Record any movements, with numbers between them standing for seconds of rest."""

    def recorded(*parts):
        poses = np.zeros((1, 6))
        for part in parts:
            rest = isinstance(part, int | float)
            more = np.zeros((round(part / STEP), 6)) if rest else part.varied(person.rng, 0.5).poses()
            poses = np.concatenate([poses, poses[-1] + more])
        return sampled(*person.hand.sensed(poses, person.rng), person.rate, person.rng)

    return recorded
