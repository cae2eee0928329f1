"""A loopback server that fails a share of its requests, in each way that real ones do."""

import random
import socket
import struct
import threading
from collections import Counter

from support.server import Handler, Server, last_user_text

_RESET, _HANG = object(), object()
FAULTS = {
    "429": (429, {"error": {"message": "Slow down"}}, {"Retry-After": "0"}),
    "500": (500, {"error": {"message": "Oops"}}),
    "reset": (0, _RESET),
    "hang": (0, _HANG),
    "html": (200, b"<html><h1>Gateway</h1></html>", {"Content-Type": "text/html"}),
    "error in a 200": (200, {"error": {"message": "The upstream failed"}}),
    "broken JSON": (200, b'{"choices": [{"mess'),
}


class _FaultyHandler(Handler):
    def send(self, status, payload, headers=None):
        if payload is _HANG:
            self.server.closing.wait()
        elif payload is _RESET:
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        else:
            return super().send(status, payload, headers)
        self.close_connection = True
        return None


class FaultyServer(Server):
    """Which attempt at which question fails is seeded. Clients need a short `timeout` option."""

    def __init__(self, share=0.2):
        super().__init__()
        self.RequestHandlerClass = _FaultyHandler
        self.share = share
        self.injected = Counter()
        self.closing = threading.Event()
        self._attempts = Counter()

    def respond(self, body):
        question = last_user_text(body)
        with self.lock:
            self._attempts[question] += 1
            if random.Random(f"{question} {self._attempts[question]}").random() < self.share:
                name = list(FAULTS)[self.injected.total() % len(FAULTS)]
                self.injected[name] += 1
                return FAULTS[name]
        return super().respond(body)

    def __exit__(self, *exc):
        self.closing.set()
        super().__exit__(*exc)
