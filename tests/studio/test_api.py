import sys
import tomllib

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flickcue.core.errors import SettingError
from flickcue.core.names import gesture_name
from flickcue.live.config import Binding, parse
from flickcue.live.following import follow_renames
from flickcue.live.setup import Loader
from flickcue.studio import wiring

from ..live.rig import eventually
from ..starting.forking import from_scratch

COMMENTED = """# My remote
source = "simulator"  # for now

# The living room
[targets.tv]
type = "tcp"
port = 4212  # VLC

# The first binding
[[bindings]]
gesture = "play"
target = "tv"

# The second binding
[[bindings]]
gesture = "stop"  # the square
target = "tv"
# The end
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "flickcue.toml").write_text(COMMENTED)
    return tmp_path / "flickcue.toml"


def test_only_its_own_page_on_loopback_is_answered(rig, start_studio):
    rig.launch = from_scratch  # for the program's own process
    studio = start_studio("--source", "simulator:rest")
    finish, events = f"/api/finish?token={studio.token}", f"/events?token={studio.token}"
    sockets = psutil.Process(studio.program.child.pid).net_connections()
    assert {each.laddr for each in sockets if each.status == "LISTEN"} == {("127.0.0.1", studio.port)}

    assert studio.request("GET", "/")[0] == studio.request("GET", "/", Host=f"localhost:{studio.port}")[0] == 200
    for host in ("site.invalid", f"127.0.0.1.site.invalid:{studio.port}"):
        assert studio.request("GET", "/", Host=host)[0] == 403
        assert studio.request("POST", finish, "{}", Host=host, Origin=f"http://{host}")[0] == 403
    for origin in ({}, {"Origin": "null"}, {"Origin": "http://site.invalid"}, {"Origin": "http://127.0.0.1:1"}):
        assert studio.request("POST", finish, "{}", **origin)[0] == 403
        assert studio.request("GET", events, **origin)[0] == 403
    assert studio.request("POST", finish, "{}", Origin=studio.origin)[0] == 200


def test_bad_requests_get_a_reason(start_studio, cli):
    studio = start_studio("--source", "simulator:rest")
    assert "needs a name" in studio.act("teach", name="  ")
    assert "line break" in studio.act("teach", name="a\nb")
    assert "makes no sense" in studio.act("teach", nmae="a")
    assert "nothing to undo" in studio.act("undo")
    assert "no longer in the history" in studio.act("correct", entry=1)
    assert "Did you mean 'serial'" in studio.act("use_source", address="seriel:x")
    assert "port: it is missing" in studio.act("save_target", name="x", kind="tcp", settings={})
    assert "Port" in cli("studio", "--no-open", "--source", "simulator", "--port", studio.port, code=1).stderr


def test_programs_are_set_only_in_the_file_and_the_page_sees_no_password(rig, start_studio, tmp_path):
    text = f"""
        [targets.script]
        type = "program"
        command = ['{sys.executable}', "-c", "open('ran', 'w')"]
        [targets.mpv]
        type = "mpv"
        socket = "mpv.sock"
        [targets.hook]
        type = "http"
        url = "http://127.0.0.1:{rig.listener(started=False).port}/"
        password = "hunter2"
        headers = {{ X-Key = "hunter2" }}
    """
    (tmp_path / "flickcue.toml").write_text(text)
    studio = start_studio("--source", "simulator:rest")
    refusals = [
        studio.act("save_target", name="new", kind="program", settings={}),
        studio.act("save_target", name="script", kind="tcp", settings={"command": "x"}, new=False),
        studio.act("remove_target", name="script"),
    ]
    for target, send in (
        ("script", "more"),
        ("mpv", "run true"),
        ("mpv", "set input-commands x"),
        ("mpv", "{gesture}"),
    ):
        binding = {"gesture": "run", "target": target, "send": send}
        refusals += [studio.act("bind", binding=binding), studio.act("test", binding=binding)]
    assert all("only by editing" in refusal for refusal in refusals)
    assert (tmp_path / "flickcue.toml").read_text() == text
    assert not (tmp_path / "ran").exists()

    assert studio.act("bind", binding={"gesture": "go", "target": "script"}) is None
    assert studio.act("test", binding={"gesture": "go", "target": "script"}) is None
    eventually((tmp_path / "ran").exists)

    frame = str(studio.frame())
    assert ("hook" in frame, "hunter2" in frame) == (True, False)


def test_the_phone_host_holds_however_the_source_is_spelt(tmp_path):
    loader = Loader(tmp_path / "none.toml", {"source": " Phone"}, False, False, True, "phone://127.0.0.1:0")
    assert loader.first().source.place == "127.0.0.1:0"


def test_a_fault_in_a_form_is_not_given_a_place_in_the_file(path):
    with pytest.raises(SettingError, match=r"^port: it should be"):
        wiring.save_target(path, "synth", "osc", {"port": "99999"}, new=True)
    wiring.save_target(path, "synth", "osc", {"port": "9000"}, new=True)
    with pytest.raises(SettingError, match=r"^An OSC message"):
        wiring.add_binding(path, Binding(gesture="play", target="synth", send="kick"))
    path.write_text(COMMENTED.replace("4212", "0"))
    with pytest.raises(SettingError, match=r"^targets\.tv\.port"):
        wiring.add_binding(path, Binding(gesture="next", target="tv"))


def test_every_edit_keeps_the_comments(path):
    wiring.save_target(path, "my lamp", "osc", {"host": "", "port": "9000"}, new=True)
    wiring.save_target(path, "tv", "tcp", {"port": "4213"}, new=False)
    wiring.add_binding(path, Binding(gesture="next", target="my lamp", send="/on"))
    wiring.remove_binding(path, Binding(gesture="play", target="tv"))
    follow_renames(path, {"stop": "halt"})
    wiring.set_keys(path, wake="next", cooldown=None)
    wiring.use_source(path, "serial:")
    assert tomllib.loads(path.read_text()) == {
        "source": "serial:",
        "wake": "next",
        "targets": {"tv": {"type": "tcp", "port": 4213}, "my lamp": {"type": "osc", "port": 9000}},
        "bindings": [{"gesture": "halt", "target": "tv"}, {"gesture": "next", "target": "my lamp", "send": "/on"}],
    }
    assert all(line[line.index("#") :] in path.read_text() for line in COMMENTED.splitlines() if "#" in line)

    wiring.remove_target(path, "tv")
    config = parse(path.read_text())
    assert (list(config.targets), len(config.bindings)) == (["my lamp"], 1)
    assert all(line in path.read_text() for line in COMMENTED.splitlines() if line.startswith("#"))


@pytest.mark.parametrize(
    "text",
    [
        'targets = { tv = { type = "tcp", port = 1 } }\nbindings = [{ gesture = "a", target = "tv" }]\n',
        '[targets]\ntv = { type = "tcp", port = 1 }\n[[bindings]]\ngesture = "a"\ntarget = "tv"',
        'targets.tv.type = "tcp"\ntargets.tv.port = 1\n[[bindings]]\ngesture = "a"\ntarget = "tv"',
        '[targets.x]\ntype="screen"\n[[bindings]]\ngesture = "a"\ntarget = "tv"\n[targets.tv]\ntype = "tcp"\nport = 1',
    ],
    ids=["inline", "inline target", "dotted", "out of order"],
)
def test_other_ways_of_writing_toml_can_be_edited(path, text):
    path.write_text(text)
    wiring.save_target(path, "lamp", "tcp", {"port": "2"}, new=True)
    wiring.add_binding(path, lamp := Binding(gesture="b", target="lamp"))
    wiring.remove_target(path, "tv")
    config = parse(path.read_text())
    assert (config.targets.keys() - {"x"}, config.bindings) == ({"lamp"}, (lamp,))


@given(st.text(min_size=1, max_size=20), st.text(max_size=20))
def test_whatever_is_typed_stays_text_in_the_file(path, name, send):
    path.write_text(COMMENTED)
    try:
        binding = Binding(gesture=gesture_name(f"x{name}"), target="tv", send=f'{send}"\n[targets.x]\n')
    except SettingError:
        return
    wiring.add_binding(path, binding)
    config = parse(path.read_text())
    assert (list(config.targets), config.bindings[-1]) == (["tv"], binding)


def test_a_new_configuration_keeps_the_source_and_the_set_that_were_given(start_studio, tmp_path):
    studio = start_studio("--source", "udp://:0", "--set", "wand.db")
    assert studio.act("save_target", name="screen", kind="screen", settings={}) is None
    written = tomllib.loads((tmp_path / "flickcue.toml").read_text())
    assert (written["source"], written["gestures"]) == ("udp://:0", str(tmp_path / "wand.db"))
