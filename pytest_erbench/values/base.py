"""What every value type can do."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Keyword:
    """A true value that a sound explanation names."""

    value: str
    type: str = "text"
    hop: int = 1
    column: str = ""
    aliases: tuple[str, ...] = ()
    tolerance: float | None = None  # absolute, in the value's own unit


@dataclass(frozen=True, slots=True)
class Match:
    """Where a text names a value, and by which rule."""

    start: int
    end: int
    rule: str


class ValueType:
    """How one type of value is recognised in a column, written out, and found in a text."""

    name = "text"

    def infer(self, column: str, samples: Sequence[object]) -> float:
        """How well this type fits a column, from 0 (not at all) to 1."""
        return 0.0

    def render(self, raw: object) -> str:
        """The value as a person would write it."""
        if isinstance(raw, float) and raw.is_integer():
            raw = int(raw)
        return " ".join(str(raw).split())

    def find(self, keyword: Keyword, text: str) -> Iterator[Match]:
        """Each place where `text` names the keyword."""
        for spelling in (keyword.value, *keyword.aliases):
            for found in re.finditer(rf"(?<!\w){re.escape(spelling)}(?!\w)", text, re.IGNORECASE):
                yield Match(found.start(), found.end(), "exact")

    def same(self, keyword: Keyword, other: str) -> bool:
        """Whether `other` could be the keyword's value. A false option must fail this test."""
        return other.casefold() in {s.casefold() for s in (keyword.value, *keyword.aliases)}


Types = Mapping[str, ValueType]
