"""Lines of text that fit a terminal and cannot command it."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

from pytest_erbench.stats import Estimate

Style = Literal["heading", "bold", "red", "green", "yellow"] | None
T = TypeVar("T")

# Control characters but tab and newline, overrides of the writing direction, and what is no text.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    # A CI runner obeys these in a log.
    r"|^[ \t]*:(?=:\w)|#(?=#(?:vso)?\[)",
    re.MULTILINE,
)


class Line(NamedTuple):
    text: str
    style: Style = None


def printable(text: str) -> str:
    """The text, with whatever a terminal or a CI runner would obey spelt out as an escape."""
    return _UNSAFE.sub(_spelt_out, text.replace("\r\n", "\n"))


def _spelt_out(found: re.Match[str]) -> str:
    code = ord(found[0][-1])
    return found[0][:-1] + (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


@dataclass(frozen=True)
class Page:
    width: int
    verbose: int = 0
    redact: bool = False

    def prose(self, text: str, lead: str = "", style: Style = None) -> Iterator[Line]:
        """`text`, wrapped, with its later lines hanging under the first."""
        room = max(self.width - len(lead), 20)
        for paragraph in filter(str.strip, printable(text).splitlines()):
            for line in textwrap.wrap(paragraph, room, break_on_hyphens=False):
                yield Line(printable(lead + line), style)  # a break may bring "::" to the front
                lead = " " * len(lead)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[Line]:
        """Names on the left, figures on the right. A name too long gets a line of its own."""
        names = [" ".join(printable(row[0]).split()) for row in (header, *rows)]
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)][1:]
        longest = max(map(_columns, names))
        gap = 2 if min(longest, 20) + sum(widths) + 2 * len(widths) <= self.width else 1
        room = max(min(longest, self.width - sum(widths) - gap * len(widths)), 0)
        for number, (name, row) in enumerate(zip(names, (header, *rows), strict=True)):
            style: Style = None if number else "bold"
            if _columns(name) > room:
                yield from self.prose(name, style=style)
                name = ""
            cells = (cell.rjust(width + gap) for cell, width in zip(row[1:], widths, strict=True))
            yield Line(name + " " * (room - _columns(name)) + "".join(cells), style)

    def first(self, items: Sequence[T], limit: int) -> Sequence[T]:
        return items if self.verbose > 0 else items[:limit]

    def rest(self, items: Sequence[object], limit: int, lead: str = "") -> Iterator[Line]:
        if self.verbose <= 0 and len(items) > limit:
            yield from self.prose(f"... and {len(items) - limit:,} more (-v shows all)", lead)

    def cause(self, message: str) -> str:
        """Under redaction, only the head of a message: its detail may quote a row or a reply."""
        if not self.redact:
            return message
        head = re.split(r""":\s|[(\n]|(?<!\w)["'“‘]""", message, maxsplit=1)[0].rstrip()
        return head if head == message else f"{head} [redacted]"


def rate(value: Estimate | float | None) -> str:
    """Two decimals, but never 0.00 for some or 1.00 for nearly all."""
    if isinstance(value, Estimate):
        value = value.value
    if value is None:
        return "-"
    text = f"{value:.2f}"
    if text == "0.00" and value > 0:
        return "<.01"
    return ">.99" if text == "1.00" and value < 1 else text


def interval(found: Estimate | None) -> str:
    return "-" if found is None else f"{found.low:.2f}-{found.high:.2f}"


def _columns(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in ("W", "F") else 1 for each in text)
