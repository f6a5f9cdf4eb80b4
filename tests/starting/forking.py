"""Starting the real program without the second that it takes to load its libraries. The tests do it 300 times."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent


def from_scratch(arguments, **options):
    """As a user starts it. Only then do the variables count that Python or numba reads as it loads."""
    return subprocess.Popen([sys.executable, "-m", "flickcue", *arguments], **options)


class Forked(subprocess.Popen):
    """The process of the stand-in. The program joins its group, so that a signal reaches both."""

    def __init__(self, address, arguments, **options):
        super().__init__([sys.executable, "-IS", HERE / "stand_in.py", address, *arguments], process_group=0, **options)

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, number)


@contextmanager
def forking():
    """Gives what to call in place of `from_scratch`. On Linux only: macOS is not safe to fork, and Windows cannot."""
    if sys.platform != "linux":
        yield from_scratch
        return
    with TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind(address := f"{folder}/server")
        listener.listen()
        command = [sys.executable, HERE / "fork_server.py"]
        with subprocess.Popen(command, stdin=listener, stdout=subprocess.PIPE) as server:  # a pipe, as its children get
            listener.close()  # so that callers are refused if the server dies
            try:
                yield partial(Forked, address)
            finally:
                server.kill()
