import numpy as np
import pytest

from flickcue import FlickcueError
from flickcue.simulate import Person

HEADER = "t,ax,ay,az,gx,gy,gz\n"


@pytest.mark.parametrize(("per_g", "name"), [(9.80665, "m/s²"), (1, "g"), (1000, "mg")])
@pytest.mark.parametrize(("per_radian", "turn"), [(1, "rad/s"), (180 / np.pi, "deg/s")])
def test_units_are_told_from_the_numbers_and_said(per_g, name, per_radian, turn, parse, m):
    notes = m.check(parse(HEADER + m.rows(m.t, m.in_g * per_g, m.g * per_radian)))
    assert f"taken as {name}," in notes
    assert f"taken as {turn}," in notes


def test_counts_are_told_from_a_steady_gravity_but_a_gyroscopes_are_not(parse, m):
    still = Person(seed=0).rest(3).rows(slice(len(m.t)))
    text = HEADER + m.rows(m.t, np.round(still.accel / 9.80665 * 8192), np.round(np.degrees(still.gyro) * 131))
    with pytest.raises(FlickcueError, match="--gyro-unit"):
        parse(text)
    (recording,) = parse(text, gyro_unit="131/dps")
    np.testing.assert_allclose(recording.accel, still.accel, atol=1e-3)
    np.testing.assert_allclose(recording.gyro, still.gyro, atol=1e-3)


@pytest.mark.parametrize("header", ["ax,ay,az,gx,gy,gz\n", "acc_x,acc_y,acc_z,gyr_x,gyr_y,gyr_z\n"])
def test_without_gravity_the_unit_is_not_guessed(header, parse, m):
    free = m.a - m.a.mean(axis=0)
    free /= np.median(np.linalg.norm(free, axis=1))
    for gyro in (m.g, m.degrees / 2):
        with pytest.raises(FlickcueError, match="--accel-unit"):
            parse(header + m.rows(free * 2, gyro))
    np.testing.assert_allclose(parse(header + m.rows(free, m.g), accel_unit="m/s2")[0].accel, free, atol=1e-5)


@pytest.mark.parametrize("name", ["take.csv", "Magnetometer.csv"])
def test_a_magnetic_field_is_not_acceleration(name, parse, m):
    with pytest.raises(FlickcueError):
        parse("time,x,y,z\n" + m.rows(m.t, m.g + np.array([12, 5, -22])), name)


def test_a_gyroscope_alone_is_not_acceleration(parse, m):
    with pytest.raises(FlickcueError, match="rotation but no"):
        parse("time,x,y,z\n" + m.rows(m.t, m.g), "Gyroscope.csv")


def test_a_header_that_the_numbers_contradict_is_refused_until_settled(parse, m):
    still = Person(seed=0).rest(3).accel[: len(m.t)]
    with pytest.raises(FlickcueError, match=r"says g.*--accel-unit"):
        parse("ax (g),ay (g),az (g)\n" + m.rows(still))
    text = m.csv().splitlines()[0] + "\n" + m.rows(m.t, m.a, m.degrees * 5)
    with pytest.raises(FlickcueError, match=r"says rad/s.*--gyro-unit"):
        parse(text)
    m.check(parse(text, gyro_unit="5/dps"))


def test_apples_sign_is_undone_for_acceleration_only(parse, m):
    text = "Recorded on an iPhone\n" + HEADER + m.rows(m.t, -m.in_g, m.g)
    assert "sign" in m.check(parse(text))
