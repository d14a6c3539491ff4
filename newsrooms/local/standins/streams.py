"""Open streams, and a stand-in that speaks WebSockets as well as HTTP."""

import threading
from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from http import HTTPStatus
from queue import Empty, SimpleQueue
from typing import Self

from websockets import ConnectionClosed, Headers, Request, Response
from websockets.sync.server import ServerConnection, serve

from newsrooms.local.standins.server import Call, StandIn

IDLE_SECONDS = 0.2  # far shorter than a real keep-alive, so a departed client is soon noticed


class Streams:
    def __init__(self, closing: threading.Event) -> None:
        self.closing = closing
        self.queues: list[SimpleQueue[bytes | None]] = []

    def __bool__(self) -> bool:
        return bool(self.queues)

    def open(self, replay: Iterable[bytes] = ()) -> Generator[bytes]:
        """Gives b"" whenever there has been nothing to send for a while."""
        queue: SimpleQueue[bytes | None] = SimpleQueue()
        self.queues.append(queue)
        return self._messages(queue, replay)

    def send(self, message: bytes | None) -> None:
        for queue in self.queues.copy():
            queue.put(message)

    def hang_up(self) -> None:
        self.send(None)

    def _messages(
        self, queue: SimpleQueue[bytes | None], replay: Iterable[bytes]
    ) -> Generator[bytes]:
        try:
            yield from replay
            while not self.closing.is_set():
                try:
                    if (message := queue.get(timeout=IDLE_SECONDS)) is None:
                        return
                    yield message
                except Empty:
                    yield b""
        finally:
            self.queues.remove(queue)


class SocketStandIn(StandIn):
    """An answer that is a stream goes over a WebSocket, a message for each chunk."""

    def __enter__(self) -> Self:
        self._streams_to_send: dict[ServerConnection, Generator[bytes]] = {}
        self._socket_server = serve(
            self._stream, "127.0.0.1", 0, process_request=self._respond, compression=None
        )
        self.url = f"http://127.0.0.1:{self._socket_server.socket.getsockname()[1]}"
        threading.Thread(target=self._socket_server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.closing.set()
        self._socket_server.shutdown()

    def _respond(self, connection: ServerConnection, request: Request) -> Response | None:
        call = Call.of("GET", request.path, request.headers.raw_items(), b"")
        self.calls.append(call)
        answer = self.answer(call)
        if not isinstance(answer.body, bytes):
            self._streams_to_send[connection] = answer.body
            return None
        headers = Headers({**answer.headers, "Content-Length": str(len(answer.body))})
        return Response(answer.status, HTTPStatus(answer.status).phrase, headers, answer.body)

    def _stream(self, connection: ServerConnection) -> None:
        with closing(self._streams_to_send.pop(connection)) as stream, suppress(ConnectionClosed):
            for message in stream:
                connection.send(message, text=True) if message else connection.pong()
