import json

import numpy as np
import pytest

from flickcue import FlickcueError, Recording
from flickcue.cli.plot import plot_recording
from flickcue.simulate import Person


@pytest.fixture
def log(tmp_path):
    takes = [Person(seed=0).gesture(name) for name in ("play", "stop")]
    with (tmp_path / "log.csv").open("w") as file:
        print("aX,aY,aZ,gX,gY,gZ", file=file)
        for take in takes:
            np.savetxt(file, np.hstack([take.accel / 9.80665, np.degrees(take.gyro)]), "%.3f", ",")
            print(file=file)
    return takes


def test_inspect_says_how_a_file_was_read_and_plots_it(cli, tmp_path, log):
    shown = cli("inspect", "log.csv", "--plot", "log.png").stdout
    for words in ("aX, aY, aZ, in g", "gX, gY, gZ, in deg/s", "2 recordings", "100 Hz was assumed"):
        assert words in shown
    assert (tmp_path / "log.png").read_bytes().startswith(b"\x89PNG")


def test_inspect_as_json_heeds_the_options(cli, log):
    facts = json.loads(cli("inspect", "log.csv", "--json", "--rate", 50, "--gyro-unit", "rad/s").stdout)
    assert facts["columns"]["gyro"]["unit"] == "rad/s"
    assert [(one["rows"], one["rate"]) for one in facts["recordings"]] == [(len(take), 50) for take in log]


@pytest.mark.parametrize("arguments", [(), ("log.csv", "--source", "-"), ("--source", "-", "--plot", "a.png")])
def test_inspect_needs_a_file_or_a_source(arguments, cli):
    assert "FILE" in cli("inspect", *arguments, code=2).stderr


def test_inspect_listens_to_a_source(cli, log):
    assert cli("inspect", "--source", "replay:log.csv", "--seconds", 0.3).stdout


def test_names_in_a_plot_stay_text(tmp_path):
    names = [r"$\frac{a}{$", "<script>", "右"]
    plot_recording(
        Person().everyday(100), tmp_path / "a.svg", [(name, n, n + 1) for n, name in enumerate(names)], "$^$"
    )
    picture = (tmp_path / "a.svg").read_text("utf-8")
    assert r"$\frac{a}{$" in picture
    assert "<script>" not in picture


def test_a_plot_needs_a_known_ending_but_no_rows(tmp_path):
    with pytest.raises(FlickcueError, match=r"\.png"):
        plot_recording(Recording([]), tmp_path / "a.doc")
    plot_recording(Recording([]), tmp_path / "a.pdf")
    assert (tmp_path / "a.pdf").stat().st_size


def test_a_plot_counts_time_from_the_first_row_as_spot_does(tmp_path):
    take = Person().everyday(4)
    plot_recording(Recording(take.accel, times=take.times + 700), tmp_path / "a.svg")
    picture = (tmp_path / "a.svg").read_text("utf-8")
    assert "<!-- 3.0 -->" in picture
    assert "<!-- 703.0 -->" not in picture
