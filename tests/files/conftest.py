import numpy as np
import pytest

from flickcue.simulate import Person


class Motion:
    """A simulated gesture, and ways to write it down."""

    def __init__(self, name="play", seed=1):
        recording = Person(seed=seed, rate=50.0).gesture(name)
        self.t, self.a, self.g = np.arange(len(recording)) / 50, recording.accel, recording.gyro
        self.in_g, self.degrees = self.a / 9.80665, np.degrees(self.g)

    def cells(self, *parts):
        """Rows of text from arrays, lists of text and constants."""
        columns = []
        for part in parts:
            if isinstance(part, np.ndarray):
                columns += [[f"{value:.6f}" for value in column] for column in part.reshape(len(part), -1).T]
            else:
                columns.append(part if isinstance(part, list) else [part] * len(self.t))
        return list(zip(*columns, strict=True))

    def rows(self, *parts, separator=","):
        return "".join(separator.join(row) + "\n" for row in self.cells(*parts))

    def printed(self, template, *parts):
        return "".join(template.format(*row) + "\n" for row in self.cells(*parts))

    def csv(self):
        return "t (s),ax (m/s2),ay (m/s2),az (m/s2),gx (rad/s),gy (rad/s),gz (rad/s)\n" + self.rows(
            self.t, self.a, self.g
        )

    def check(self, recordings, gyro=True, clock=True, within=1e-3):
        (recording,) = recordings
        np.testing.assert_allclose(recording.accel, self.a, atol=within)
        assert (recording.gyro is not None) == gyro
        assert recording.rate_assumed != clock
        if gyro:
            np.testing.assert_allclose(recording.gyro, self.g, atol=within)
        if clock:
            np.testing.assert_allclose(recording.times - recording.times[0], self.t, atol=1e-4)
        return " ".join(recording.notes)


@pytest.fixture(scope="session")
def m():
    return Motion()


@pytest.fixture(scope="session")
def other():
    return Motion("stop", seed=2)


@pytest.fixture
def save(tmp_path):
    def write(text, name="take.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
        return path

    return write


@pytest.fixture
def parse(save):
    """Read `text` as a file."""
    from flickcue import read

    return lambda text, name="take.csv", **options: read(save(text, name), **options)
