"""Loads flickcue's libraries once, and then becomes the program, in a new process, for each caller.

Its standard input is a listening socket. A caller is stand_in.py.
"""

import atexit
import gc
import marshal
import os
import runpy
import socket
import sys
from importlib import import_module

exit_code = 1  # as after an exception


@atexit.register  # before any library does, so that it runs last
def leave():
    """Taking the modules apart would make this process copy all the memory that it shares."""
    sys.stdout.flush()
    os._exit(exit_code)


def load():
    for name in "matplotlib.figure", "pandas", "flickcue.cli.app", "flickcue.evaluation", "flickcue.studio.server":
        import_module(name)
    import_module("flickcue.live.models").warm_up()
    gc.freeze()  # the collector too would touch all of it


def next_caller(listener):
    """Returns only in a new process."""
    while True:
        caller, _ = listener.accept()
        if not os.fork():
            listener.detach()
            return caller
        caller.close()


def take_the_place_of(caller):
    """Returns in a further process. This one waits for that, and tells the caller how it ended."""
    message, streams, *_ = socket.recv_fds(caller, 2**20, 3)
    if child := os.fork():
        os.closerange(min(streams), max(streams) + 1)
        caller.send(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])).encode())
        os._exit(0)
    caller.close()
    group, folder, environment, sys.argv[1:] = marshal.loads(message)
    os.setpgid(0, group)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)


if __name__ == "__main__":
    load()
    take_the_place_of(next_caller(socket.socket(fileno=0)))
    try:
        runpy.run_module("flickcue", run_name="__main__")
    except SystemExit as ending:
        exit_code = ending.code or 0
