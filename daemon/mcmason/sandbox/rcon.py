"""The RCON listener, with the game's limits on requests and its way of cutting replies."""

import contextlib
import socket
import struct
import threading
from collections.abc import Callable, Iterator

_ONE_READ = 1460
_FRAGMENT_CHARS = 4096
_REPLY, _COMMAND, _LOGIN = 0, 2, 3
_HEADER = struct.Struct("<iii")
_LOOPBACK = "127.0.0.1"

Handler = Callable[[str], str | None]
"""Runs a command and gives its reply, or None to hang up."""


class RconListener:
    def __init__(self, preferred_port: int) -> None:
        try:
            self._socket = socket.create_server((_LOOPBACK, preferred_port))
        except (OSError, OverflowError):
            self._socket = socket.create_server((_LOOPBACK, 0))
        self.port: int = self._socket.getsockname()[1]
        self._clients: set[socket.socket] = set()
        self._guard = threading.Lock()
        self._closed = False
        self._accepting: threading.Thread | None = None

    def serve(self, password: str, handle: Handler) -> None:
        self._accepting = threading.Thread(
            target=self._accept, args=(password, handle), name="RCON Listener", daemon=True
        )
        self._accepting.start()

    def close(self) -> None:
        with self._guard:
            self._closed = True
            for each in (self._socket, *self._clients):
                with contextlib.suppress(OSError):
                    each.shutdown(socket.SHUT_RDWR)  # closing alone would not wake a blocked thread
        self._socket.close()
        if self._accepting:
            self._accepting.join(timeout=1)  # the port is free again only once it has left accept()

    def _accept(self, password: str, handle: Handler) -> None:
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._socket.accept()
                with self._guard:
                    if self._closed:
                        client.close()
                        return
                    self._clients.add(client)
                arguments = (client, password, handle)
                threading.Thread(target=self._attend, args=arguments, name="RCON Client", daemon=True).start()

    def _attend(self, client: socket.socket, password: str, handle: Handler) -> None:
        try:
            with contextlib.suppress(ConnectionError):
                _converse(client, password, handle)
        finally:
            with self._guard:
                self._clients.discard(client)
                client.close()


def _converse(client: socket.socket, password: str, handle: Handler) -> None:
    logged_in = False
    while len(packet := client.recv(_ONE_READ)) >= _HEADER.size:
        length, request, kind = _HEADER.unpack_from(packet)
        if length != len(packet) - 4:
            return
        body = packet[_HEADER.size :].partition(b"\0")[0].decode(errors="replace")
        if kind == _LOGIN:
            logged_in = bool(body) and body == password
            _send(client, request if logged_in else -1, _COMMAND, "")
        elif kind != _COMMAND:
            _send(client, request, _REPLY, f"Unknown request {kind & 0xFFFFFFFF:x}")
        elif not logged_in:
            _send(client, -1, _COMMAND, "")
        elif (reply := handle(body)) is None:
            return
        else:
            for fragment in _fragments(reply):
                _send(client, request, _REPLY, fragment)


def _fragments(reply: str) -> Iterator[str]:
    """Cut by Java chars, even through an emoji, whose halves then go out as question marks."""
    units, size = reply.encode("utf-16-le", "surrogatepass"), 2 * _FRAGMENT_CHARS
    for start in range(0, len(units) or 1, size):
        yield units[start : start + size].decode("utf-16-le", "surrogatepass")


def _send(client: socket.socket, request: int, kind: int, text: str) -> None:
    body = text.encode(errors="replace")
    client.sendall(_HEADER.pack(len(body) + 10, request, kind) + body + b"\0\0")
