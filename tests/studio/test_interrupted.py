"""The studio while its sensor is interrupted or late. The phone is Chromium with emulated sensors."""

from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from flickcue.store import GestureSet

from ..live.board import Board, Udp
from ..live.rig import FIRST_START, eventually, teach
from ..starting.first_start import as_first_start
from .handset import Handset, Relay, review

HIDE = "document.dispatchEvent(new Event('visibilitychange'))"  # headless Chromium hides no page


@pytest.fixture
def scene(rig, start_studio, new_page):
    """A studio that knows two gestures, its page, and a phone behind a link that can be cut."""
    teach(rig.folder / "gestures.db", ["play", "next"])
    studio, page = start_studio(), new_page(viewport={"width": 1280, "height": 860})
    page.goto(studio.url + "#teach")
    link = urlsplit(studio.phone_link)
    relay = rig.keep(Relay(link.port))
    phone = Handset(new_page, has_touch=True).pair(f"https://127.0.0.1:{relay.port}/#{link.fragment}")

    def begin(name):
        assert studio.act("teach", name=name) is None
        expect(phone.page.locator("#prompt")).to_contain_text(f"“{name}”. Make the gesture")

    def offline(cut):
        relay.cut = cut
        expect(phone.page.locator("#link")).to_have_text("Reconnecting…" if cut else "Connected")

    def taught():
        gestures = GestureSet(rig.folder / "gestures.db").load().gestures
        return {name: count for name, count in gestures.items() if name not in ("play", "next")}

    return SimpleNamespace(
        studio=studio, page=page, phone=phone, relay=relay, begin=begin, offline=offline, taught=taught, new=new_page
    )


def change_mode(scene):
    scene.phone.mode("Hold")


def go_hands_free(scene):
    scene.phone.mode("Hands-free")


def reload(scene):
    scene.phone.page.reload()


def hide(scene):
    scene.phone.page.evaluate(HIDE)


def take_over(scene):
    Handset(scene.new).pair(scene.studio.phone_link)


def cut_for_long(scene):
    scene.offline(True)
    # Half a minute of rows at once, which pushes the oldest out of the page's outbox.
    scene.phone.page.evaluate(
        """for (let row = 0; row < 1900; row++) dispatchEvent(new DeviceMotionEvent("devicemotion", {
            accelerationIncludingGravity: { x: 0, y: 0, z: 9.8 }, rotationRate: { alpha: 0, beta: 0, gamma: 0 } }))"""
    )
    scene.phone.page.locator("#pad").click()
    scene.offline(False)


@pytest.mark.parametrize("interrupt", [change_mode, go_hands_free, reload, hide, take_over, cut_for_long])
def test_an_open_tap_that_is_interrupted_is_no_take(scene, interrupt):
    scene.phone.mode("Tap twice")
    scene.begin("new")
    scene.phone.page.locator("#pad").click()
    scene.phone.move("stop")
    interrupt(scene)
    expect(scene.page.locator("#lesson-problem")).to_contain_text("was dropped")
    expect(scene.page.locator("#lesson-count")).to_have_text("Take 1 of 2")
    assert scene.taught() == {}
    if interrupt is go_hands_free:
        expect(scene.page.locator("#lesson-say")).to_contain_text("hold it still")
        review(scene.page, "take-dropped")
    elif interrupt is not take_over:
        expect(scene.phone.page.locator("#result-text")).to_have_text("Try again")


@pytest.mark.parametrize("interrupt", [hide, lambda scene: scene.phone.touch("touchCancel")], ids=["hidden", "touch"])
def test_a_hold_that_is_interrupted_is_no_command(scene, interrupt):
    scene.phone.touch("touchStart", 0)
    scene.phone.move("play")
    interrupt(scene)
    expect(scene.phone.page.locator("#result-text")).to_have_text("Cancelled")
    expect(scene.page.locator("#health")).to_contain_text("the press was cancelled")
    review(scene.phone.page, "phone-cancelled")
    review(scene.page, "press-cancelled")
    assert scene.studio.frame()["history"] == []


def test_a_second_finger_does_not_end_a_hold(scene):
    scene.phone.touch("touchStart", 0)
    scene.phone.touch("touchStart", 0, 1)
    scene.phone.touch("touchEnd", 1)
    scene.phone.move("play")
    expect(scene.phone.page.locator("#pad")).to_have_text("Let go when done")
    scene.phone.touch("touchEnd", 0)
    expect(scene.phone.page.locator("#pad")).to_have_text("Hold and gesture")


@pytest.mark.parametrize("fault", ["cut", "stalled"])
def test_the_player_obeys_nothing_that_was_held_up(scene, fault):
    scene.phone.press()
    scene.phone.move("play")
    setattr(scene.relay, fault, True)
    scene.phone.page.mouse.up()
    scene.page.wait_for_timeout(2500)  # for it to go stale
    setattr(scene.relay, fault, False)
    expect(scene.page.locator("#history")).to_contain_text("dropped as stale")
    expect(scene.page.locator("#display")).to_have_text("Stopped")


def test_the_player_obeys_nothing_that_its_page_was_too_slow_to_get(scene):
    scene.page.evaluate("{ const now = Date.now; Date.now = () => now() + 10_000 }")  # as after a freeze
    scene.phone.press_and_move("play")
    expect(scene.page.locator("#history .entry")).to_have_count(1)
    expect(scene.page.locator("#display")).to_have_text("Stopped")


def test_a_take_made_offline_is_kept_with_the_mode_that_it_was_made_in(scene):
    scene.begin("new")
    scene.offline(True)
    scene.phone.press_and_move("stop")
    scene.page.wait_for_timeout(200)  # for a row with the button up
    scene.phone.mode("Hands-free")
    scene.offline(False)
    eventually(lambda: scene.taught() == {"new": 1})


def test_commands_made_offline_are_no_takes_of_a_later_lesson(scene):
    scene.offline(True)
    scene.phone.press_and_move("play")
    scene.phone.press_and_move("play")
    scene.studio.act("teach", name="new")
    scene.offline(False)
    expect(scene.phone.page.locator("#prompt")).to_contain_text("Make the gesture")
    scene.studio.program.logs("dropped as stale")
    assert scene.taught() == {}


@pytest.mark.parametrize("after", ["teach", "finish"])
def test_a_take_for_a_lesson_that_is_over_goes_nowhere(scene, after):
    scene.begin("old")
    scene.offline(True)
    scene.studio.act(after, **{"name": "new"} if after == "teach" else {})
    scene.phone.press_and_move("play")
    scene.offline(False)
    expect(scene.phone.page.locator("#result-text")).to_have_text("Not used")
    assert (scene.taught(), scene.studio.frame()["history"]) == ({}, [])


def test_a_take_made_during_a_restart_is_no_command(scene, start_studio, tmp_path):
    (tmp_path / "flickcue.toml").write_text("stale_seconds = 60")
    scene.begin("new")
    port = urlsplit(scene.studio.phone_link).port
    scene.offline(True)
    scene.studio.program.close()
    again = start_studio(phone_port=port)
    again.program.logs("Scan this")
    scene.phone.press_and_move("play")
    scene.offline(False)
    again.program.logs("dropped as stale")
    assert again.frame()["history"] == []


def with_a_board(rig, start_studio, **options):
    wire = Udp(rig)
    studio = start_studio("--source", wire.address)
    studio.program.logs(wire.ready)
    wire.plug()
    return studio, rig.keep(Board(wire.send, **options))


def test_calibration_counts_no_silence(rig, start_studio):
    studio, board = with_a_board(rig, start_studio)
    studio.act("calibrate", minutes=1)
    eventually(lambda: studio.frame()["lesson"]["made"])
    board.unplug()
    board.rest(1.5)
    before = studio.frame()["lesson"]["made"]
    board.rest(4)
    board.unplugged = False
    board.rest(0.5)
    board.unplug()
    assert studio.frame()["lesson"]["made"] <= before + 2


def test_a_lesson_goes_on_while_the_first_start_compiles(rig, start_studio, monkeypatch, tmp_path):
    as_first_start(rig, monkeypatch)
    (held := tmp_path / "held").touch()
    studio, board = with_a_board(rig, start_studio, button=True)
    try:
        studio.act("teach", name="play")
        eventually(lambda: "Make the gesture" in studio.frame()["lesson"]["say"])
        board.make("play")
        board.make("play")
        eventually(lambda: studio.frame()["lesson"] is None)
        assert not studio.frame()["warm"]
    finally:
        held.unlink()
    eventually(lambda: [each["count"] for each in studio.frame()["set"]["gestures"]] == [2], seconds=FIRST_START)
