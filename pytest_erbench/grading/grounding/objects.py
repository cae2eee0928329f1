"""Finds the JSON object in a reply, though it be fenced, wrapped in prose or broken."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

_OPENING = re.compile(r"\{\s*[\"'}\w]")
_MOST_TRIES = 200  # keeps a reply of nothing but braces cheap
_DEEPEST = 32


def read_object(text: str, wanted: Collection[str]) -> dict[str, Any] | None:
    """The `wanted` members of the last object that has any; None if there is no such object.

    Names match whatever their case and separators: "Birth Year" gives `birth_year`.
    """
    names = {_plain(name): name for name in wanted}
    objects = [each for each in _objects(text) if _is_shallow(each)]
    for found in reversed(objects):
        for candidate in _unwrapped(found):
            known = {
                key if key in wanted else names[_plain(key)]: value
                for key, value in candidate.items()
                if _plain(key) in names
            }
            if known:
                return known
    return {} if objects == [{}] else None


def _objects(text: str) -> Iterator[object]:
    # NaN is no JSON, and would make the report none either.
    decoder = json.JSONDecoder(strict=False, parse_constant=lambda _: None, parse_float=_finite)
    position = 0
    for _ in range(_MOST_TRIES):
        opening = _OPENING.search(text, position)
        if not opening:
            return
        try:
            found, position = decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError):
            position = _end_of_object(text, opening.start())
            found = _repaired(text[opening.start() : position], decoder)
        yield found


def _end_of_object(text: str, start: int) -> int:
    depth = 0
    for mark in re.compile(r'"(?:[^"\\\n]|\\.)*"|```|[{}]').finditer(text, start):
        depth += {"{": 1, "}": -1}.get(mark[0], 0)
        if mark[0] == "```":
            return mark.start()
        if not depth:
            return mark.end()
    return len(text)


def _repaired(text: str, decoder: json.JSONDecoder) -> object:
    from json_repair import repair_json

    try:
        return decoder.decode(str(repair_json(text)))
    except (ValueError, RecursionError):
        return None


def _finite(literal: str) -> float | str:
    number = float(literal)
    return number if abs(number) != float("inf") else literal


def _is_shallow(value: object, depth: int = _DEEPEST) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list):
        return True
    return depth > 0 and all(_is_shallow(item, depth - 1) for item in value)


def _unwrapped(value: object) -> Iterator[dict[str, Any]]:
    """The object, then those inside it, for replies such as {"invoice": {...}}."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _unwrapped(item)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()
