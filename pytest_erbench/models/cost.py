"""What replies cost, at the prices that the user gives."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_erbench.models.options import Options
from pytest_erbench.models.reply import Reply, Request

# Rules of thumb, for where no server has counted.
_CHARACTERS_PER_TOKEN = 4
_TOKENS_PER_MESSAGE = 4
_TOKENS_PER_IMAGE = 800
_TOKENS_PER_REPLY = 100


def is_priced(options: Options) -> bool:
    return options.input_price is not None or options.output_price is not None


def cost_of(request: Request, reply: Reply, options: Options) -> float:
    read, written = reply.input_tokens, reply.output_tokens
    if read is None:
        read = 0 if reply.error else _prompt_tokens(request)
    if written is None:
        written = len(reply.text) // _CHARACTERS_PER_TOKEN
    return _price(read, written, options)


def estimate(requests: Sequence[Request], options: Options) -> str:
    read = sum(map(_prompt_tokens, requests))
    each = min(options.max_tokens or _TOKENS_PER_REPLY, _TOKENS_PER_REPLY)
    written = each * len(requests)
    text = f"about {read:,} tokens in and {written:,} out (at {each} a reply)"
    if is_priced(options):
        return f"{text}, estimated cost {amount(_price(read, written, options))}"
    return f"{text}; the model options input_price and output_price add an estimated cost"


def amount(money: float) -> str:
    return f"{money:,.2f}" if money >= 1 else f"{money:.6f}".rstrip("0").rstrip(".")


class Budget:
    """Holds requests back so that those in flight, at the mean cost so far, stay in the limit."""

    def __init__(self, limit: float) -> None:
        self.limit = limit
        self.spent = 0.0
        self._replies = 0

    @property
    def used_up(self) -> bool:
        return self.spent >= self.limit

    def has_room(self, in_flight: int) -> bool:
        if not self._replies:
            return not in_flight  # the first reply tells what one costs
        return self.spent + in_flight * self.spent / self._replies < self.limit

    def charge(self, cost: float) -> None:
        self.spent += cost
        self._replies += bool(cost)


def _price(read: int, written: int, options: Options) -> float:
    return (read * (options.input_price or 0) + written * (options.output_price or 0)) / 1e6


def _prompt_tokens(request: Request) -> int:
    tokens = 0
    for message in request.messages:
        content = message.get("content") or ""
        parts = [{"text": content}] if isinstance(content, str) else content
        tokens += _TOKENS_PER_MESSAGE + sum(
            len(part["text"]) // _CHARACTERS_PER_TOKEN if "text" in part else _TOKENS_PER_IMAGE
            for part in parts
        )
    return tokens
