"""The studio as a person uses it, in Chromium."""

import tomllib
from urllib.parse import urlsplit

import pytest
import segno
from playwright.sync_api import expect

from flickcue.store import GestureSet

from ..live.rig import FIRST_START, eventually, teach
from .handset import REFUSE_WEBSOCKETS, SIZE, Handset, review

DESKTOP = {"width": 1280, "height": 860}
MARKUP = '<img src=x onerror="throw 1">&amp;'


@pytest.fixture
def page(new_page):
    return new_page(viewport=DESKTOP)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go(page, step):
    page.get_by_role("navigation").get_by_role("link", name=step).click()


def simulate(page, name):
    page.get_by_role("button", name=f"Simulate {name}:").click()


def begin_teaching(page, name):
    page.locator("#name").fill(name)
    page.locator("#name").press("Enter")


def until_recognised(page, name, attempt):
    """An emulated sensor stutters on a busy machine. Like a person, try again."""
    hits = page.locator("#history .entry:not(.miss)", has_text=name)
    before = hits.count()
    eventually(lambda: attempt() or page.wait_for_timeout(1000) or hits.count() > before)


@pytest.mark.parametrize("script", ["", REFUSE_WEBSOCKETS], ids=["WebSocket", "POST"])
def test_pair_teach_try_and_bind_with_a_phone(rig, start_studio, page, new_page, script):
    studio, listener, posts = start_studio(), rig.listener(), []
    page.goto(studio.url)
    code = segno.make(studio.phone_link, error="m").svg_data_uri(border=3, light="#fff", omitsize=True)
    expect(page.get_by_alt_text("QR code")).to_have_attribute("src", code)
    phone = Handset(new_page, script=script)
    phone.page.on("request", lambda request: request.method == "POST" and posts.append(request))
    phone.pair(studio.phone_link)
    expect(page.locator("#hint")).to_contain_text("teach it a first gesture", timeout=1000 * FIRST_START)

    go(page, "Teach")
    begin_teaching(page, "triangle")
    expect(phone.page.locator("#prompt")).to_contain_text("Teaching “triangle”")
    phone.press_and_move("play")
    page.reload()
    expect(page.locator("#lesson-count")).to_have_text("Take 2 of 2")
    phone.press_and_move("play")
    expect(page.locator(".takes li")).to_have_count(2)
    phone.mode("Hands-free")
    begin_teaching(page, "flick")
    for takes in (3, 4):
        expect(phone.page.locator("#prompt")).to_contain_text("then hold still")
        page.wait_for_timeout(500)
        phone.move("next")
        expect(page.locator(".takes li")).to_have_count(takes)

    go(page, "Try")
    for mode, make in (("Hands-free", phone.move), ("Hold", phone.press_and_move)):
        phone.mode(mode)
        for name, movement in (("triangle", "play"), ("flick", "next")):
            until_recognised(page, name, lambda make=make, movement=movement: make(movement))
    expect(phone.page.locator("#result-text")).to_have_text("flick")
    phone.mode("Hands-free")
    until_recognised(page, "triangle", lambda: phone.move_the_sensors("play"))
    phone.mode("Hold")

    go(page, "Bind")
    click(page, "Add a target")
    page.get_by_label("Kind").select_option("tcp")
    page.get_by_label("Port").fill(str(listener.port))
    click(page, "Save")
    expect(page.locator("#bind-target")).to_have_value("tcp")
    page.locator("#bind-gesture").select_option("flick")
    page.locator("#bind-send").fill("lights on")
    click(page, "Test")
    listener.gets("lights on")
    click(page, "Bind")
    expect(page.locator("#bindings")).to_contain_text("lights on")
    until_recognised(page, "flick", lambda: phone.press_and_move("next"))
    eventually(lambda: listener.lines[:2] == ["lights on"] * 2)
    assert bool(posts) == bool(script)


def test_a_newcomer_with_no_hardware_controls_the_player(start_studio, page, tmp_path):
    page.goto(start_studio().url)
    click(page, "Use the simulated sensor")
    expect(page.locator("#sensor-name")).to_have_text("Simulated sensor")
    page.locator("#hint").get_by_role("link", name="Teach").click(timeout=1000 * FIRST_START)
    click(page, "Teach play")
    click(page, "Simulate it")
    expect(page.locator("article")).to_contain_text("One more take")
    review(page, "teaching")
    click(page, "Simulate it")
    expect(page.locator("#toast")).to_contain_text("Kept 2 simulated takes of “play”")
    expect(page.locator(".takes li", has_text="Simulated")).to_have_count(2)
    page.locator("#hint").get_by_role("link", name="Try it").click()
    simulate(page, "play")
    eventually(lambda: page.locator("#meters .fires").count())
    expect(page.locator("#display")).to_have_text("Playing")

    go(page, "Bind")
    page.locator("#bind-send").fill("increase")
    click(page, "Bind")
    expect(page.locator("#bindings")).to_contain_text("increase")
    simulate(page, "play")
    expect(page.locator("#volume")).to_have_text("Volume 60")
    page.reload()
    expect(page.locator("#history .hit")).to_have_count(2)
    expect(page.locator("#volume")).to_have_text("Volume 60")
    assert tomllib.loads((tmp_path / "flickcue.toml").read_text())["source"] == "phone"

    go(page, "Connect")
    click(page, "Use my phone")
    expect(page.locator("#bindings")).to_contain_text("only simulated takes")
    expect(page.locator("#history .entry")).to_have_count(0)
    go(page, "Teach")
    expect(page.locator("article")).to_have_count(0)
    review(page, "simulated-kept-apart")
    click(page, "Delete the simulated data")
    expect(page.locator("#simulated")).to_be_empty()


def test_looking_after_gestures_whose_names_are_markup(start_studio, page, tmp_path):
    teach(tmp_path / "gestures.db", ["play", "next"])
    gestures, config = GestureSet(tmp_path / "gestures.db", simulated=True), tmp_path / "flickcue.toml"
    config.write_text('[targets.tv]\ntype = "screen"\n[[bindings]]\ngesture = "next"\ntarget = "tv"\nsend = "next"\n')
    page.goto(start_studio("--source", "simulator:rest?seed=1").url + "#teach")

    click(page, "Rename next")
    page.get_by_label("New name").fill("play")
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("already a gesture called 'play'")
    page.get_by_label("New name").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(page.locator("#bindings")).to_contain_text(MARKUP)
    simulate(page, "next")
    expect(page.locator("#history .hit")).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0
    click(page, "Undo")
    eventually(lambda: 'gesture = "next"' in config.read_text())

    click(page, "Delete take 1 of play")
    expect(page.locator(".takes li")).to_have_count(5)
    assert page.evaluate("document.activeElement !== document.body")
    click(page, "Delete next")
    click(page, "Delete")
    expect(page.locator("#bindings")).to_contain_text("No bindings yet")
    click(page, "Undo that")
    eventually(lambda: gestures.load().gestures == {"play": 2, "next": 3})

    go(page, "Try")
    click(page, "That was nothing")
    expect(page.locator("#history")).to_contain_text("Learned as nothing")
    assert len(gestures.load().nothing) == 1
    click(page, "Undo")
    page.locator("#history .hit").get_by_role("button", name="That was…").click()
    page.locator("dialog").get_by_role("button", name="next").click()
    expect(page.locator("dialog")).to_be_hidden()
    assert gestures.load().gestures["next"] == 4

    page.locator("#tuned").select_option("play")
    page.locator("#sensitivity").press("ArrowRight")
    eventually(lambda: gestures.load().gesture_sensitivity == {"play": 0.55})
    click(page, "Calibrate")
    click(page, "Finish early")  # which waits until there is enough to keep
    expect(page.locator("#calibrated")).to_contain_text("It knows 0:")
    expect(page.locator("#toast")).to_contain_text("s of simulated movement")
    expect(page.locator("#calibrated")).to_contain_text("can only show that false triggers are under")


def test_the_page_and_the_phone_carry_on_after_the_studio_restarts(start_studio, page, new_page, tmp_path):
    first = start_studio()
    page.goto(first.url)
    phone = Handset(new_page).pair(first.phone_link)
    (tmp_path / "flickcue.toml").write_text("cooldwon = 1")
    expect(page.locator("#trouble")).to_contain_text("Did you mean 'cooldown'")
    (tmp_path / "flickcue.toml").unlink()
    first.program.close()
    assert first.program.child.returncode == 0
    expect(page.locator("#trouble")).to_contain_text("The studio has stopped")
    expect(phone.page.locator("#link")).to_have_text("Reconnecting…")
    review(page, "stopped")
    second = start_studio(port=first.port, phone_port=urlsplit(first.phone_link).port)
    expect(page.locator("#trouble")).to_contain_text("Open the link")
    page.context.new_page().goto(second.url)
    expect(page.locator("#trouble")).to_be_empty()
    expect(phone.page.locator("#link")).to_have_text("Connected")


def test_axe_finds_no_serious_fault(rig, start_studio, page, new_page, tmp_path):
    studio, phone = start_studio(), Handset(new_page)
    page.goto(studio.url)
    page.get_by_text("The page does not open").click()
    for step in ("Connect", "Teach", "Try", "Bind"):
        go(page, step)
        review(page, f"empty-{step}")

    phone.page.goto(studio.phone_link)
    review(phone.page, "phone-start")
    phone.pair(studio.phone_link)
    teach(tmp_path / "gestures.db", ["play", "next", "increase"], takes=2)
    GestureSet(tmp_path / "gestures.db").teach("W" * 100, [phone.person.gesture("next")])
    expect(page.locator("article")).to_have_count(4, timeout=1000 * FIRST_START)
    studio.act("save_target", name="lamp", kind="tcp", settings={"port": str(rig.listener(started=False).port)})
    studio.act("bind", binding={"gesture": "play", "target": "lamp", "send": "toggle"})
    phone.press_and_move("fast rewind")
    until_recognised(page, "play", lambda: phone.press_and_move("play"))
    review(phone.page, "phone-result")
    phone.mode("Hands-free")
    studio.act("teach", name="circle")
    expect(phone.page.locator("#prompt")).to_contain_text("circle")
    review(phone.page, "phone-teaching")
    studio.act("finish")
    for size in (DESKTOP, SIZE):
        page.set_viewport_size(size)
        for step in ("Connect", "Teach", "Try", "Bind"):
            go(page, step)
            review(page, f"{size['width']}-{step}")
    click(page, "Add a target")
    page.get_by_label("Kind").select_option("mqtt")
    review(page, "dialog")
