import contextlib
import json
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flickcue import FlickcueError, Recording, read
from flickcue.files import read_collection, write_csv
from flickcue.files.formats.layout import SEPARATORS
from flickcue.files.formats.parser import STAMPS, WORDS
from flickcue.files.formats.parser import parse as parse_lines

ACCEL_UNITS = {"m/s^2": 1, "m/s²": 1, "g": 9.80665, "mg": 0.00980665, "ft/s2": 0.3048}
GYRO_UNITS = {"rad/s": 1, "deg/s": np.pi / 180, "°/s": np.pi / 180, "dps": np.pi / 180, "rpm": np.pi / 30}
TIME_UNITS = {"s": 1, "ms": 1e-3, "µs": 1e-6, "us": 1e-6, "ns": 1e-9}
NAMES = [("a{}", "g{}"), ("Acc_{}", "Gyr_{}"), ("{}Accel", "{}Rate"), ("Acceleration {}", "Angular velocity {}")]


@st.composite
def recordings(draw):
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, rate = draw(st.integers(5, 60)), draw(st.floats(8, 4000))
    times = draw(st.sampled_from([0, 12.5, 1.7e9])) + np.cumsum(random.uniform(0.5, 1.5, rows)) / rate
    accel = random.normal(size=(rows, 3)) * draw(st.floats(0.01, 50)) + draw(st.sampled_from([0, 5.66]))
    return Recording(accel, random.normal(size=(rows, 3)) * 5 if draw(st.booleans()) else None, times)


@st.composite
def written(draw, recording):
    def pick(choices):
        return draw(st.sampled_from(list(choices)))

    brackets, (accel_name, gyro_name) = pick(["{} ({})", "{}[{}]"]), pick(NAMES)
    unit = pick(TIME_UNITS)
    columns = {brackets.format("time", unit): recording.times / TIME_UNITS[unit], "Mag X": recording.times}
    for name, values, units in ((accel_name, recording.accel, ACCEL_UNITS), (gyro_name, recording.gyro, GYRO_UNITS)):
        unit = pick(units)
        for axis, column in zip("xyz", () if values is None else values.T, strict=False):
            columns[brackets.format(name.format(axis), unit)] = column / units[unit]
    order, separator = draw(st.permutations(list(columns))), pick([",", ";", "\t", "|", ", ", "   "])
    point, case = "." if "," in separator else pick(".,"), pick([str, str.lower, str.upper])
    rows = zip(*(columns[name].tolist() for name in order), strict=True)
    lines = [case(separator.join(order)), *(separator.join(map(repr, row)).replace(".", point) for row in rows)]
    return pick(["\n", "\r\n", "\r"]).join([*pick([[], ["My wand, take 2", ""]]), *lines])


@settings(max_examples=150)
@given(data=st.data())
def test_any_recording_in_any_layout_reads_back_the_same(data, parse):
    recording = data.draw(recordings())
    (back,) = parse(data.draw(written(recording)))
    np.testing.assert_allclose(back.accel, recording.accel, rtol=1e-12)
    np.testing.assert_allclose(back.times, recording.times, rtol=1e-14)
    assert (back.gyro is None) == (recording.gyro is None)
    if back.gyro is not None:
        np.testing.assert_allclose(back.gyro, recording.gyro, rtol=1e-12)


@given(recording=recordings(), clock=st.booleans())
def test_our_own_files_read_back_bit_for_bit(recording, clock, tmp_path):
    recording = recording if clock else Recording(recording.accel, recording.gyro)
    write_csv(tmp_path / "take.csv", recording)
    (back,) = read(tmp_path / "take.csv")
    assert back.rate_assumed == recording.rate_assumed
    for name in ("accel", "gyro", "times"):
        np.testing.assert_array_equal(getattr(back, name), getattr(recording, name))


SPLINTERS = [
    *',;\t |"\n\r:=.-+#@[]{}()e\0\f\xa0',
    "\n\n",
    "nan",
    "inf",
    "1e308",
    "9" * 400,
    "12:30",
    " -> ",
    "ax",
    "z",
    "null",
    "é",
]
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(["", *SPLINTERS])), max_size=6)


def edited(text, edits):
    for place, length, splinter in edits:
        at = int(place * len(text))
        text = text[:at] + splinter + text[at + length :]
    return text


def seed_files():
    rows = [(n * 20, n % 3 / 2, -0.25, 9.75) for n in range(12)]

    def lines(template):
        return "".join(template.format(*row) + "\n" for row in rows)

    return [
        "Title\nt,ax,ay,az,gx,gy,gz,label,take\n" + lines("{0},{1},{2},{3},{1},{2},{1},up,1") * 2,
        "time;sensor;x;y;z\n" + lines("10:00:01.{0:03};acc;{1};{2};{3}\n10:00:01.{0:03};gyro;{1};{2};{1}"),
        "ax ay az\n" + lines("{1} {2}  {3}") + "\n" + lines("{1} {2} {3}"),
        lines("10:00:01.{0:03} -> t={0} Accel X: {1}, Y: {2}, Z: {3} m/s^2"),
        lines("{0},{1},{2},{3}"),
        "t,accel\n" + lines('{0} ms,"({1}, {2}, {3})"'),
        "t,ax,ay,az\n" + lines("{0},{1},,\n{0},,{2},\n{0},,,{3}"),
        lines("I ({0}) imu: ax={1} ay={2} az={3}"),
        lines('{{"sensor":"accel","t":{0},"x":{1},"y":{2},"z":{3}}}'),
        json.dumps([{"name": "up", "recordings": [{"data": {axis: [0.5, 0.6] * 4 for axis in "xyz"}}]}]),
        json.dumps(
            {"interval_ms": 16, "sensors": [{"name": f"acc{axis}"} for axis in "XYZ"], "values": [r[1:] for r in rows]}
        ),
        "GRT_\n***TIME_SERIES***\nClassID: 1\nTimeSeriesLength: 12\nTimeSeriesData:\n" + lines("{1} {2} {3}"),
        "@problemName a\n@classLabel true a\n@data\n0,1,0,1,0:1,1,1,1,?:9,9,9,9,9:a\n",
    ]


@settings(max_examples=600)
@given(text=st.sampled_from(seed_files()), edits=EDITS, columns=st.sampled_from([None, None, "t,ax,ay,az"]))
def test_damaged_files_raise_only_our_errors(text, edits, columns, save):
    path = save(edited(text, edits))
    with contextlib.suppress(FlickcueError):
        assert all(len(take) and np.isfinite(take.accel).all() for take in read(path, columns=columns))
        read_collection(path, columns=columns, cut=None, teachable=True)


@settings(max_examples=200)
@given(text=st.sampled_from(seed_files()[:3]), edits=EDITS)
def test_a_block_with_a_blemish_is_read_like_a_clean_one(text, edits, parse):
    def outcome(footer):
        try:
            takes = parse(edited(text, edits) + "\n" * (not edited(text, edits).endswith("\n")) + footer)
        except FlickcueError:
            return None
        return [(take.label, take.accel.tolist(), take.times.tolist()) for take in takes]

    with_footer, without = outcome("Goodbye\n"), outcome("")
    assert with_footer == without or None in (with_footer, without)


@given(text=st.text('1a,;\t "\n\x00\x1e\x1f\ufeff', min_size=1), separator=st.sampled_from(SEPARATORS))
def test_the_parser_gives_a_row_for_each_line(text, separator):
    columns, _ = parse_lines(text + "\n", separator, 3, {0: WORDS, 1: STAMPS}, ".")
    assert list(map(len, columns)) == [text.count("\n") + 1] * 3


KEYS = st.sampled_from(
    ["x", "y", "z", "t", "accel", "gyro", "name", "recordings", "sensors", "values", "columns", "label"]
)
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | KEYS,
    lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner),
    max_leaves=25,
)


@settings(max_examples=150)
@given(document=JSON, columns=st.sampled_from([None, "ax,ay,az"]))
def test_any_json_raises_only_our_errors(document, columns, parse):
    with contextlib.suppress(FlickcueError):
        assert parse(json.dumps(document), columns=columns)


@settings(max_examples=300)
@given(recording=recordings(), separator=st.sampled_from(SEPARATORS), edits=EDITS)
def test_a_short_file_is_read_as_a_long_one_would_be(recording, separator, edits, parse):
    rows = np.column_stack([recording.times, recording.accel]).tolist()
    body = "".join(separator.join(map(repr, row)) + "\n" for row in rows)
    text = separator.join(["t(s)", "ax(m/s2)", "ay(m/s2)", "az(m/s2)"]) + "\n" + edited(body, edits[:2])

    def outcome():
        try:
            return [(each.times.tobytes(), each.accel.tobytes(), each.notes) for each in parse(text)]
        except FlickcueError as error:
            return str(error)

    as_short = outcome()
    with patch("flickcue.files.formats.parser.SHORT_CHARACTERS", 0):
        assert outcome() == as_short


@pytest.mark.parametrize("space", ["\xa0", "\f", "\t"])
@pytest.mark.parametrize("short", [0, 10_000])
def test_any_white_space_divides_cells_that_spaces_divide(space, short, parse):
    rows = "".join(f"{20 * row} 0.{row}{space * (row == 9) or ' '}0.2 9.8\n" for row in range(12))
    with patch("flickcue.files.formats.parser.SHORT_CHARACTERS", short):
        assert len(parse("t ax ay az\n" + rows)[0]) == 12
