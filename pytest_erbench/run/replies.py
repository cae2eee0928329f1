"""Where replies come from: a pool in this process, or one in another."""

from __future__ import annotations

import hashlib
import threading
from concurrent.futures import Future
from typing import Protocol

from pytest_erbench.models.pool import Pool
from pytest_erbench.models.reply import Reply, Request


class Replies(Protocol):
    @property
    def stopped(self) -> str | None:
        """Why no more replies will come."""

    def concurrency(self, label: str) -> int: ...

    def prefetch(self, label: str, request: Request) -> None:
        """Starts a request whose reply `get` will want."""

    def get(self, label: str, request: Request) -> Reply:
        """Waits for the reply. Equal requests are sent once, and share it."""

    def ask(self, label: str, request: Request) -> Reply:
        """Sends a request of its own, and waits for the reply."""


class PooledReplies:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.concurrency = pool.concurrency
        self.ask = pool.ask
        self._lock = threading.Lock()
        self._known: dict[bytes, Future[Reply] | Reply] = {}

    @property
    def stopped(self) -> str | None:
        return self.pool.stopped

    def recall(self, label: str, request: Request) -> bool:
        """Takes the reply from the cache, if it is there."""
        if reply := self.pool.recall(label, request):
            self._known[_key(label, request)] = reply
        return reply is not None

    def prefetch(self, label: str, request: Request) -> None:
        key = _key(label, request)
        with self._lock:
            if key not in self._known:
                self._known[key] = self.pool.submit(label, request)

    def get(self, label: str, request: Request) -> Reply:
        key = _key(label, request)
        with self._lock:
            known = self._known.get(key)
            if known is None:
                mine = self._known[key] = Future()
        if known is None:
            # Asked on this thread, which is what a model that is not thread-safe needs.
            try:
                mine.set_result(self.pool.ask(label, request))
            except BaseException as interruption:
                mine.set_exception(interruption)
            known = mine
        if isinstance(known, Future):
            known = self._known[key] = known.result()  # a reply is far smaller than its future
        return known


def _key(label: str, request: Request) -> bytes:
    whole = (label, request.messages, request.repeat, request.temperature, request.logprobs)
    return hashlib.blake2b(ascii(whole).encode(), digest_size=16).digest()
