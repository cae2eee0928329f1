"""The entities of a fact, in a seeded order that owes nothing to the order of the rows."""

from __future__ import annotations

import contextlib
import json
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_erbench.data.check import CheckedFact
from pytest_erbench.data.fact import Cell, Field
from pytest_erbench.data.folding import DIGESTS, digest, fold, render
from pytest_erbench.data.query import FIRST_CELL, Row

_MAX_IDENTIFYING_COLUMNS = 200


@dataclass(frozen=True, slots=True)
class Entity:
    """The rows that share one set of determinants, represented by one of them."""

    key: int  # a hash of the determinants
    identity: int  # a hash of the row, the same in every fact
    label: str
    raw: Mapping[str, Any]  # by field name, as stored
    aliases: Mapping[str, tuple[str, ...]]
    condition: bool | None  # whether the fact's `yes_if` holds

    def is_held_out(self, share: float) -> bool:
        # By label where there is one: correcting another cell must not move a row across.
        return digest("holdout", fold(self.label) or self.identity) < share * DIGESTS


def entities(
    checked: CheckedFact, fields: Sequence[Field], seed: int, expected: int | None
) -> Iterator[Entity]:
    """Reads about `expected` of them at first (None: all), and more only if they are wanted."""
    layout = _Layout(checked, fields)
    # Multiplying by an odd number permutes the keys, differently for each seed.
    factor = digest("order", seed) | 1
    mask, total = DIGESTS - 1, max(checked.askable_rows, 1)
    ranks = array("Q", (key * factor & mask for key in checked.askable_keys()))
    low, step = 0, DIGESTS if expected is None else DIGESTS * expected // total
    while low < DIGESTS:
        high = low + step
        pairs = zip(checked.askable_keys(), ranks, strict=True)
        band = {key: rank for key, rank in pairs if low <= rank < high}
        rows = _representatives(checked, band, layout.extra_cells) if band else {}
        for key in sorted(rows, key=band.__getitem__):
            yield layout.entity(key, rows.pop(key))
        low, step = high, step * 3


def _representatives(
    checked: CheckedFact, keys: Mapping[int, int], more: Sequence[Cell]
) -> dict[int, Row]:
    def preference(row: Row) -> tuple[int, str]:
        texts = (value for value in row if isinstance(value, str))
        return sum(text.isupper() or text.islower() for text in texts), repr(row[FIRST_CELL:])

    chosen: dict[int, Row] = {}
    for key, row in checked.read(keys, more):
        if checked.is_askable(row):
            chosen[key] = min(chosen[key], row, key=preference) if key in chosen else row
    return chosen


class _Layout:
    """Which cells make an entity, and where in a row each of them is."""

    def __init__(self, checked: CheckedFact, fields: Sequence[Field]) -> None:
        fact, table = checked.fact, checked.reader.table
        self.extra_cells: list[Cell] = []
        self._checked_cells = checked.cells
        identifying = table.primary_key or [
            column for column in table.columns if "BLOB" not in table.declared_types[column]
        ]
        self._identity = [
            self._index(Cell((), column)) for column in identifying[:_MAX_IDENTIFYING_COLUMNS]
        ]
        self._label = self._index(Cell((), fact.table.label)) if fact.table.label else None
        self._condition = self._index(fact.yes_if) if fact.yes_if else None
        self._values = {each.name: self._index(each.cell) for each in fields}
        self._aliases = {each.name: self._index(each.aliases) for each in fields if each.aliases}

    def _index(self, cell: Cell) -> int:
        if cell not in self._checked_cells and cell not in self.extra_cells:
            self.extra_cells.append(cell)
        return FIRST_CELL + [*self._checked_cells, *self.extra_cells].index(cell)

    def entity(self, key: int, row: Row) -> Entity:
        return Entity(
            key=key,
            identity=digest(*(fold(render(row[index])) for index in self._identity)),
            label="" if self._label is None else render(row[self._label]),
            raw={name: row[index] for name, index in self._values.items()},
            aliases={name: split_aliases(row[index]) for name, index in self._aliases.items()},
            condition=None if self._condition is None else bool(row[self._condition]),
        )


def split_aliases(raw: object) -> tuple[str, ...]:
    """A JSON list, or spellings between semicolons, bars or line breaks."""
    if not render(raw):
        return ()
    listed: Sequence[object] = re.split(r"[;|\n]", raw) if isinstance(raw, str) else [raw]
    if isinstance(raw, str) and raw.lstrip().startswith("["):
        with contextlib.suppress(ValueError, RecursionError):
            listed = json.loads(raw)
    return tuple(filter(None, map(render, listed)))
