"""A first start in small: the program finds no code for two of its functions, and really compiles them.

With no code at all, it would take half a minute. warm_up.py and .ci/first_use.py start from nothing.
"""

import os

from .forking import from_scratch

STARTING = """
import os, threading, time
from numba.core import caching, event

load = caching.Cache._load_overload
FORGOTTEN = "_varies", "summarise"  # the first that a lesson needs, and the first that a model needs
caching.Cache._load_overload = lambda self, *key: None if self._py_func.__name__ in FORGOTTEN else load(self, *key)
caching.Cache.save_overload = lambda *_: None


class Hold(event.Listener):
    def on_start(self, _):
        while threading.current_thread() is not threading.main_thread() and os.path.exists("held"):
            time.sleep(0.05)

    def on_end(self, _):
        pass


event.register("numba:compile", Hold())
"""


def as_first_start(rig, monkeypatch):
    """For the programs that `rig` starts. While its folder has a file named held, they cannot compile in a thread."""
    (rig.folder / "sitecustomize.py").write_text(STARTING)
    monkeypatch.setenv("PYTHONPATH", str(rig.folder), prepend=os.pathsep)
    rig.launch = from_scratch
