"""Whether a table has any row with given values: the ground of "there is no such thing"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import product

from pytest_erbench.data.entities import split_aliases
from pytest_erbench.data.fact import Field
from pytest_erbench.data.folding import ColumnFolder, fold
from pytest_erbench.data.query import FIRST_CELL, Reader

_NOT_LETTERS = re.compile(r"[\W_]+")


class Presence:
    """Covers every row, also those that are left out, and errs towards "it may be there"."""

    def __init__(self, reader: Reader, fields: Sequence[Field]) -> None:
        self._hashes: set[int] = set()
        folders = [ColumnFolder(each.type) for each in fields]
        aliased = [(index, each.aliases) for index, each in enumerate(fields) if each.aliases]
        cells = [each.cell for each in fields] + [cell for _, cell in aliased]
        for chunk in reader.chunks(cells):
            columns = list(zip(*chunk, strict=True))[FIRST_CELL:]
            spellings = [
                [[_letters(value)] for value in folder(column)]
                for folder, column in zip(folders, columns, strict=False)
            ]
            for (index, _), column in zip(aliased, columns[len(fields) :], strict=True):
                for known, raw in zip(spellings[index], column, strict=True):
                    known += (_letters(fold(alias)) for alias in split_aliases(raw))
            for row in zip(*spellings, strict=True):
                self._hashes.update(map(hash, product(*row)))

    def may_have(self, values: Sequence[str]) -> bool:
        # A blank cell could stand for anything.
        patterns = product(*((_letters(fold(value)), "") for value in values))
        return any(hash(pattern) in self._hashes for pattern in patterns if any(pattern))


def _letters(folded: str) -> str:
    return _NOT_LETTERS.sub("", folded)
