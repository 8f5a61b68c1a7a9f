"""Runs a program in a Linux network namespace that has nothing but its own loopback.

    python namespace.py CHANNEL PORT PROGRAM [ARGUMENT...]

With a PORT other than 0, it first listens there and sends that socket through the descriptor CHANNEL, which
is how the pilot gets in. It starts with each launch, so it imports nothing of ours, and only the C halves of
`signal` and `socket`: their Python halves would take a third of its time.
"""

import _signal as signal  # type: ignore[import-not-found]
import _socket as socket
import ctypes
import os
import struct
import sys

CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1


def _write(name: str, text: str) -> None:
    with open(f"/proc/self/{name}", "w") as file:  # noqa: PTH123
        file.write(text)


if sys.platform == "linux" and __name__ == "__main__":
    import fcntl

    channel, port, *command = sys.argv[1:]
    unshare, user, group = ctypes.CDLL(None, use_errno=True).unshare, os.geteuid(), os.getegid()
    if unshare(CLONE_NEWNET):  # Only root may. Others need a namespace of users first.
        if unshare(CLONE_NEWUSER | CLONE_NEWNET):
            sys.exit(os.strerror(ctypes.get_errno()))
        _write("setgroups", "deny")
        _write("uid_map", f"{user} {user} 1")
        _write("gid_map", f"{group} {group} 1")
    server = socket.socket()  # The program does not inherit it.
    fcntl.ioctl(server, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    if int(port):
        server.bind(("127.0.0.1", int(port)))
        server.listen()
        out = socket.socket(fileno=int(channel))
        out.sendmsg([b"."], [(socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("i", server.fileno()))])
        out.close()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        sys.exit(f"cannot start {command[0]}: {error.strerror}")
