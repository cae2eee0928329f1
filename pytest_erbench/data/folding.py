"""Values as they are compared: as rendered, without regard to case or stray spaces."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2s
from typing import Any

from pytest_erbench.data.database import UNREADABLE
from pytest_erbench.values.base import ValueType

PLAIN = ValueType()
DIGESTS = 1 << 64  # how many there are

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_BETWEEN = "\0"


def render(raw: object, value_type: ValueType = PLAIN) -> str:
    """The value as a person would write it; empty for what cannot be put in a question."""
    if raw is None or isinstance(raw, bytes):
        return ""
    if isinstance(raw, str) and (UNREADABLE in raw or not raw.strip()):
        return ""
    return value_type.render(raw)


def fold(text: str) -> str:
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(text.casefold().split())


def words(text: str) -> str:
    """The words of a text, each between spaces, so that `in` finds whole words."""
    return " " + " ".join(re.findall(r"[^\W_]+[+#]*", fold(text))) + " "


def digest(*parts: object) -> int:
    """A 64-bit hash that is the same on every machine."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(blake2s(text.encode(errors="replace")).digest()[:8], "big")


class ColumnFolder:
    """Folds a stretch of one column at a time, which is many times quicker than value by value."""

    def __init__(self, value_type: ValueType = PLAIN) -> None:
        self._renders_plainly = type(value_type).render is ValueType.render
        self._render = functools.lru_cache(1 << 14)(lambda raw: render(raw, value_type))

    def __call__(self, values: Sequence[Any]) -> list[str]:
        types = set(map(type, values))
        if not (self._renders_plainly and types <= {str, int}):
            values = list(map(self._render, values))
        elif int in types:
            values = list(map(str, values))
        joined = _BETWEEN.join(values)
        if UNREADABLE in joined or joined.count(_BETWEEN) >= len(values):
            return ["" if UNREADABLE in value else fold(value) for value in values]
        folded = fold(joined).replace(f" {_BETWEEN}", _BETWEEN).replace(f"{_BETWEEN} ", _BETWEEN)
        return folded.split(_BETWEEN)
