import json

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from flickcue import Recording
from flickcue.studio.live_signal import MOST_POINTS, SECONDS, LiveSignal

from ..live.rig import eventually
from .test_interrupted import with_a_board

INKED_SHARE = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const inked = new Set();
    for (let pixel = 0; pixel < data.length / 4; pixel++) if (data[4 * pixel + 3]) inked.add(pixel % canvas.width);
    return inked.size / canvas.width;
}"""


@given(st.sampled_from([9, 50, 1000]), st.lists(st.sampled_from(["look", "clear"]) | st.integers(1, 600), max_size=12))
def test_a_page_that_is_sent_only_new_points_has_what_a_new_page_gets(rate, steps):
    signal, rows, seen, points = LiveSignal(), 0, 0, []
    for step in [*steps, "look"]:
        if step == "look":
            view = signal.view(seen)
            points, seen = points + view["points"], view["count"]
            points = points[len(points) - view["keeps"] :]
            assert points == signal.view(0)["points"]
            assert signal.view(seen)["points"] == []
        elif step == "clear":
            signal.clear()
        else:
            times = np.arange(rows, rows := rows + step) / rate
            signal.add(Recording(np.outer(times, [1, 2, np.nan]), times=times))
    assert len(points) <= MOST_POINTS
    json.dumps(points, allow_nan=False)


def test_a_fast_sensor_still_fills_all_the_seconds():
    signal = LiveSignal()
    signal.add(Recording(np.ones((10_000, 3)), np.ones((10_000, 3)), rate=1000))
    first, *_, last = signal.view(0)["points"]
    assert last[0] - first[0] > 0.99 * SECONDS
    assert last[1:] == [1] * 6


def test_the_signal_grows_across_the_page_and_survives_a_reload(start_studio, new_page):
    page = new_page()
    page.goto(start_studio("--source", "simulator:rest").url)
    expect(page.locator("#no-signal")).to_be_hidden()
    eventually(lambda: page.wait_for_timeout(500) or page.locator("#signal").evaluate(INKED_SHARE) > 0.6)
    page.reload()
    expect(page.locator("#sensor-state")).to_have_text("Live")
    expect(page.locator("#no-signal")).to_be_hidden()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.locator("#signal").evaluate(INKED_SHARE) > 0.6


def test_a_dropout_is_not_drawn_as_rest(rig, start_studio, new_page):
    page, (studio, board) = new_page(), with_a_board(rig, start_studio)
    board.rest(2)
    board.unplug()
    board.rest(3)
    board.unplugged = False
    board.rest(1)
    board.unplug()
    page.goto(studio.url)
    expect(page.locator("#no-signal")).to_be_hidden()
    page.evaluate("new Promise(requestAnimationFrame)")
    assert 0.2 < page.locator("#signal").evaluate(INKED_SHARE) < 0.7
