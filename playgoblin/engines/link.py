"""Our end of the link: lines of JSON over loopback."""

import io
import secrets
import select
import socket
import sys
from collections.abc import Callable
from typing import Any, Self

import msgspec

from playgoblin.errors import GoblinError
from playgoblin.protocol.messages import Hello, LinkClosedError, Reply, Request, State

MAX_MESSAGE_BYTES = 16 << 20
POLL_S = 0.1
HELLO_S = 5.0


class _Reader(io.RawIOBase):
    """Reads a socket. Windows holds Ctrl-C back until a wait ends, so there it waits in short turns."""

    def __init__(self, peer: socket.socket) -> None:
        self._peer = peer

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if sys.platform == "win32" and self._peer.gettimeout() is None:
            while not select.select([self._peer], [], [], POLL_S)[0]:
                pass
        return self._peer.recv_into(buffer)


class Listener:
    """Listens on a free loopback port for the one writer that knows its token."""

    def __init__(self, port: int = 0) -> None:
        self.token = secrets.token_hex(16)
        self.supports: frozenset[str] = frozenset()
        self.project = ""
        try:
            self._server = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise GoblinError(f"cannot listen on port {port}: {error.strerror}") from None
        self._server.settimeout(POLL_S)
        self.port: int = self._server.getsockname()[1]
        self.awaited: int | None = 0
        """The number of the request that the game has yet to meet. None while it waits for the next."""
        self.has_started = False
        self._requests = 0
        self._takes_requests = False
        self._first_state = State(0, 0.0)
        self._peer: socket.socket | None = None

    def listen_in_namespace(self, channel: socket.socket) -> None:
        """Takes over the socket that an isolated game's starter opens for it, if that gets so far."""
        if sys.platform == "linux":
            for descriptor in socket.recv_fds(channel, 1, 1)[1]:
                self._server.close()
                self._server = socket.socket(fileno=descriptor)
                self._server.set_inheritable(False)
                self._server.settimeout(POLL_S)

    def accept(self, keep_waiting: Callable[[], bool]) -> None:
        """Waits until the writer has connected, and has played whatever comes before the first request."""
        while keep_waiting():
            try:
                self._peer, _ = self._server.accept()
            except TimeoutError:
                continue
            self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._peer.settimeout(HELLO_S)
            self._lines = io.BufferedReader(_Reader(self._peer))
            if self._greet():
                self._peer.settimeout(None)
                self._server.close()
                self._first_state = msgspec.json.decode(self._receive(), type=State)
                self.awaited = None
                self.has_started = self._takes_requests = True
                return
            self.hang_up()
        raise LinkClosedError

    def first_state(self) -> State:
        return self._first_state

    def ask(self, request: Request[Reply]) -> Reply:
        if self._peer is None or not self._takes_requests:
            raise LinkClosedError
        self._requests += 1
        self.awaited = self._requests
        # A request that has no answer is the last. So is one that is cut short, whose answer would come late.
        self._takes_requests = False
        try:
            self._peer.sendall(msgspec.json.encode(request) + b"\n")
        except OSError:
            raise LinkClosedError from None
        if not request.is_answered:
            return request.answer_from(b"null")
        answer = self._receive()
        self.awaited, self._takes_requests = None, True
        return request.answer_from(answer)

    def _receive(self) -> bytes:
        try:
            line = self._lines.readline(MAX_MESSAGE_BYTES)
        except OSError:
            raise LinkClosedError from None
        if not line.endswith(b"\n"):
            raise LinkClosedError
        return line

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.hang_up()
        self._server.close()

    def _greet(self) -> bool:
        try:
            hello = msgspec.json.decode(self._receive(), type=Hello)
        except (LinkClosedError, ValueError, msgspec.DecodeError):
            return False
        self.supports, self.project = hello.supports, hello.project
        return secrets.compare_digest(hello.token.encode(), self.token.encode())

    def hang_up(self) -> None:
        if self._peer:
            self._lines.close()
            self._peer.close()
            self._peer = None
