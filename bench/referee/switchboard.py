"""The agents' unix socket: lines in, lines out, on one thread that no client can block or swamp."""

import selectors
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

MAX_CONNECTIONS = 64
READ_BYTES = 1 << 16
LONGEST_WAIT_S = 3600.0
EVICTED = b'{"error":"more than %d connections are open; this one was idle longest"}\n' % MAX_CONNECTIONS


class _Client:
    def __init__(self, connection: socket.socket, max_line_bytes: int) -> None:
        self.connection = connection
        self.replies = bytearray()
        self.hung_up = False
        self._max_line_bytes = max_line_bytes
        self._requests = bytearray()
        self._skipping = False

    @property
    def has_line(self) -> bool:
        return b"\n" in self._requests

    def receive(self) -> None:
        try:
            data = self.connection.recv(READ_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        self.hung_up = not data
        if self._skipping:
            _, newline, data = data.partition(b"\n")
            self._skipping = not newline
        self._requests += data
        if self._requests and not self.has_line:
            # A line past the limit is handed over at once, to be refused, and the rest of it is dropped.
            self._skipping = len(self._requests) > self._max_line_bytes
            if self._skipping or self.hung_up:
                self._requests += b"\n"

    def take_line(self) -> bytes:
        end = self._requests.index(b"\n")
        line = bytes(self._requests[:end])
        del self._requests[: end + 1]
        return line

    def flush(self) -> None:
        try:
            del self.replies[: self.connection.send(self.replies)]
        except BlockingIOError:
            pass
        except OSError:
            # What it asked before it left still counts, though nobody hears the answer.
            self.replies.clear()


class Switchboard:
    def __init__(self, path: Path, answer: Callable[[bytes], bytes], max_line_bytes: int) -> None:
        self._answer = answer
        self._max_line_bytes = max_line_bytes
        self._clients: dict[_Client, None] = {}
        """In order of last activity."""
        self._selector = selectors.DefaultSelector()
        self._listener = socket.socket(socket.AF_UNIX)
        self._listener.bind(str(path))
        path.chmod(0o600)
        self._listener.listen(socket.SOMAXCONN)
        self._listener.setblocking(False)
        self.watch(self._listener.fileno(), self._accept)

    def watch(self, fd: int, on_readable: Callable[[], None]) -> None:
        self._selector.register(fd, selectors.EVENT_READ, on_readable)

    def watch_writable(self, fd: int, on_writable: Callable[[], None]) -> None:
        self._selector.register(fd, selectors.EVENT_WRITE, on_writable)

    def unwatch(self, fd: int) -> None:
        with suppress(KeyError):
            self._selector.unregister(fd)

    def turn(self, wait_s: float) -> bool:
        """Serves whatever is ready, waiting at most this long for it. False if nothing was."""
        ready = self._selector.select(min(wait_s, LONGEST_WAIT_S))
        for key, _ in ready:
            if self._selector.get_map().get(key.fd) is key:
                key.data()
        return bool(ready)

    def close(self) -> None:
        for client in list(self._clients):
            self._drop(client)
        self._listener.close()
        self._selector.close()

    def _accept(self) -> None:
        try:
            connection, _ = self._listener.accept()
        except (BlockingIOError, ConnectionError):
            return
        connection.setblocking(False)
        if len(self._clients) >= MAX_CONNECTIONS:
            # The oldest goes rather than the newest, so an agent that forgets to close can still play.
            idlest = next(iter(self._clients))
            idlest.replies += EVICTED
            idlest.flush()
            self._drop(idlest)
        client = _Client(connection, self._max_line_bytes)
        self._clients[client] = None
        self._selector.register(connection, selectors.EVENT_READ, partial(self._serve, client))
        self._serve(client)

    def _serve(self, client: _Client) -> None:
        self._clients[client] = self._clients.pop(client)
        if not client.hung_up and not client.has_line:
            client.receive()
        # A client that does not read its replies is not answered again until it does.
        if client.has_line and not client.replies:
            client.replies += self._answer(client.take_line()) + b"\n"
        if client.replies:
            client.flush()
        self._listen_for(client)

    def _listen_for(self, client: _Client) -> None:
        """Chooses what to wait for on a client's socket.

        One request a turn keeps everyone served. A client with more is called back when writable.
        """
        events = selectors.EVENT_WRITE if client.replies or client.has_line else 0
        if not client.hung_up and not client.has_line:
            events |= selectors.EVENT_READ
        key = self._selector.get_key(client.connection)
        if not events:
            self._drop(client)
        elif events != key.events:
            self._selector.modify(client.connection, events, key.data)

    def _drop(self, client: _Client) -> None:
        del self._clients[client]
        self._selector.unregister(client.connection)
        client.connection.close()
