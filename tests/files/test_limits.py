"""Large input is read in proportion, and input past the limits is refused before it is read."""

import contextlib
import io
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flickcue import FlickcueError, read
from flickcue.files.places import entries


def peak_bytes(job):
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def refused_within(path, cause, megabytes):
    def job():
        with pytest.raises(FlickcueError, match=cause):
            read(path)

    return peak_bytes(job) < megabytes * 2**20


def test_a_file_past_the_limit(tmp_path, monkeypatch, save, m):
    monkeypatch.setattr(entries, "MAX_FILE_BYTES", 2**20)
    assert refused_within(save(m.csv() * 1000), "the limit is 2 GiB", 1)


@pytest.mark.parametrize("nested", [False, True])
def test_a_zip_that_unpacks_past_the_limit(nested, tmp_path):
    with zipfile.ZipFile(tmp_path / "big.zip", "w") as archive:
        for name in ("a.csv", "b.csv"):
            archive.writestr(name, "x")
            archive.getinfo(name).file_size = 1_500_000_000
    with zipfile.ZipFile(tmp_path / "outer.zip", "w") as archive:
        archive.write(tmp_path / "big.zip", "big.zip")
    assert refused_within(tmp_path / ("outer.zip" if nested else "big.zip"), "once unpacked.*2 GiB", 2)


@pytest.mark.parametrize("length", [2**20 + 1, 40 * 2**20])
def test_a_line_past_the_limit(length, save, m):
    assert refused_within(save(m.csv() + "7" * length + "\n" + m.csv()), "1 MiB", 15)


@settings(max_examples=150)
@given(damage=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_zip_raises_only_our_errors(damage, save):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("é/take.csv", "ax,ay,az\n" + "0.1,0.2,9.8\n" * 9)
    data = bytearray(file.getvalue())
    for place, value in damage:
        data[place % len(data)] = value
    with contextlib.suppress(FlickcueError):
        assert len(read(save(bytes(data), "damaged.zip"))[0]) == 9


@pytest.mark.parametrize(("line_end", "encoding"), [("\r\n", "utf-8-sig"), ("\r", "utf-8"), ("\r\n", "utf-16")])
def test_blocks_part_no_line_and_add_none(line_end, encoding, save):
    rows = 130_001
    text = "ax (g),ay (g),az (g)\n" + "0.125,−0.25,1.0\n" * rows
    (recording,) = read(save(text.replace("\n", line_end), encoding=encoding))
    assert len(recording) == rows
    assert not np.ptp(recording.accel, axis=0).any()


@pytest.mark.parametrize("zone", ["", "Z", "+02:00"])
@pytest.mark.parametrize("blemish", ["", "Battery low\n", ",0,0,1\n"])
def test_iso_dates_give_the_time_of_day_as_written(save, zone, blemish):
    lines = [f"2024-05-01T10:00:{n / 100:06.3f}{zone},{n % 7},0,1\n" for n in range(1000)]
    lines.insert(700, blemish)
    (recording,) = read(save("time,ax (g),ay (g),az (g)\n" + "".join(lines)))
    np.testing.assert_allclose(recording.times, 36_000 + np.arange(1000) / 100, rtol=1e-12)


def test_a_long_file_with_blemishes_is_read_whole_and_in_proportion(save):
    rows = 150_000
    lines = [
        f"10:{n // 6000:02}:{n % 6000 / 100:06.3f},{n % 7}.125,-0.250,9.750,{'up' * (n % 1000 < 50)}"
        for n in range(rows)
    ]
    lines[70_000:70_000] = ["Battery low", "", "10:00,3"]
    path = save("time,ax (m/s2),ay (m/s2),az (m/s2),label\n" + "\n".join(lines) + "\n10:25:00.000,1,2")
    (recording,) = read(path)
    np.testing.assert_allclose(recording.times, 36_000 + np.arange(rows) / 100)
    np.testing.assert_array_equal(recording.accel[:, 0], np.arange(rows) % 7 + 0.125)
    assert "line 150005" in recording.notes[0]
    assert peak_bytes(lambda: read(path)) < 5 * path.stat().st_size


def test_a_small_file_loads_no_heavy_library(save, m):
    code = "import sys, flickcue; flickcue.read(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, save(m.csv())], text=True).split()
    assert {"numba", "openpyxl", "pandas", "scipy"}.isdisjoint(loaded)


def test_json_lines_are_read_in_proportion(save):
    path = save("".join(f'{{"t":{20 * n},"ax":0.{n % 9},"ay":0.25,"az":9.75,"label":"up"}}\n' for n in range(40_000)))
    assert peak_bytes(lambda: read(path)) < 4 * path.stat().st_size


def test_a_zip_in_a_zip_is_not_unpacked_again_for_each_file(tmp_path, monkeypatch, m):
    with zipfile.ZipFile(inner := io.BytesIO(), "w") as archive:
        for number in reversed(range(40)):
            archive.writestr(f"up_{number}.csv", m.csv())
    with zipfile.ZipFile(tmp_path / "outer.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner.zip", inner.getvalue())
    unpacked, plain = [], zipfile.ZipExtFile.read
    monkeypatch.setattr(zipfile.ZipExtFile, "read", lambda *call: unpacked.append(plain(*call)) or unpacked[-1])
    assert len(read(tmp_path / "outer.zip")) == 40
    assert sum(map(len, unpacked)) < 4 * len(inner.getvalue())


def test_a_long_header_or_title_names_its_limit(save, m):
    with pytest.raises(FlickcueError, match=r"limit for a header or a row is 20,000"):
        read(save("a long name," * 2000 + "ax,ay,az\n" + m.rows("," * 1999, m.a)))
    with pytest.raises(FlickcueError, match="first 1,000 lines"):
        read(save("A title\n" * 1000 + m.csv()))


@pytest.mark.parametrize("name", ["take.json", "takes.zip"])
def test_running_out_of_memory_is_a_message(name, save, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    path = save('{"x": [1], "y": [2], "z": [3]}', name)
    monkeypatch.setattr("json.JSONDecoder.raw_decode", exhausted)
    monkeypatch.setattr("zipfile.ZipFile", exhausted)
    with pytest.raises(FlickcueError, match=f"not enough memory to read .*{name}"):
        read(path)
