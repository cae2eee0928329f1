"""How an attempt can fail. Any other exception is the error of its request alone."""

from __future__ import annotations


class Fatal(Exception):
    """No request can succeed, so the run stops."""


class Transient(Exception):
    """Another attempt may succeed."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after  # seconds that the server asked for


class Throttled(Transient):
    """The server wants fewer requests."""


class Unreachable(Transient):
    """No connection could be made."""
