"""Gives its streams, folder, environment and arguments to fork_server.py, and exits as the program does."""

import marshal
import os
import signal
import socket
import sys

for ending in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:  # these are meant for the program
    signal.signal(ending, signal.SIG_IGN)
server = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
server.connect(sys.argv[1])
message = os.getpgrp(), os.getcwd(), dict(os.environ), sys.argv[2:]  # noqa: PTH109  # pathlib is slow to load
socket.send_fds(server, [marshal.dumps(message)], [0, 1, 2])
os.closerange(0, 3)
os._exit(int(server.recv(16)))
