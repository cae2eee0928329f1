"""Keeps our arguments from being taken for test paths.

pytest picks its rootdir before it knows our flags, so in `--erbench-db ../x/movies.db` it sees a
test path: the project's ini file, its gate and its conftest.py would vanish without a word. And a
database in a node id would make pytest run whichever conftest.py lies beside it. Both are cured
by respelling the arguments and starting pytest again.
"""

from __future__ import annotations

import itertools
import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import pytest

from pytest_erbench.plugin.internals import ini_values
from pytest_erbench.plugin.options import OPTIONS, SELECT

_VALUED = {option.flag for option in OPTIONS if option.metavar}


class Respelling(NamedTuple):
    arguments: list[str]
    addopts: list[str]

    def run(self, config: pytest.Config) -> int | pytest.ExitCode:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTEST_ADDOPTS", shlex.join(self.addopts))
            return pytest.main(self.arguments, config.invocation_params.plugins)


def respell(config: pytest.Config) -> Respelling | None:
    """The arguments to start again with, or None if pytest cannot have been misled."""
    seen = config.known_args_namespace
    if not any(value for key, value in vars(seen).items() if key.startswith("erbench")):
        return None
    arguments = list(_expand_files(config.invocation_params.args))
    addopts = shlex.split(os.environ.get("PYTEST_ADDOPTS", ""))
    here = config.invocation_params.dir

    words = addopts + arguments
    values = [value for flag, value in itertools.pairwise(words) if flag in _VALUED]
    folders = {_folder(here / value.partition("::")[0]) for value in values} - {None}
    # With no test path, pytest starts from the current folder anyway; a --tx worker has another.
    elsewhere = seen.file_or_dir or getattr(seen, "tx", None)
    misled = bool(folders if elsewhere else folders - {here})

    names = {PurePath(path).name for path in _databases(config)}
    node_ids = {word for word in seen.file_or_dir if word in words and _is_ours(word, names)}
    if not misled and not node_ids:
        return None
    return Respelling(list(_join(arguments, node_ids)), list(_join(addopts, node_ids)))


def _expand_files(arguments: Sequence[str]) -> Iterator[str]:
    for argument in arguments:
        if argument.startswith("@"):
            yield from _expand_files(Path(argument[1:]).read_text("utf-8").splitlines())
        else:
            yield argument


def _join(arguments: Sequence[str], node_ids: set[str]) -> Iterator[str]:
    words = iter(arguments)
    for word in words:
        if word in _VALUED:
            yield f"{word}={next(words, '')}"
        elif word in node_ids:
            yield f"{SELECT}={word}"
        elif word != "--" or not node_ids:
            yield word


def _folder(path: Path) -> Path | None:
    try:
        return path if path.is_dir() else path.parent if path.exists() else None
    except (OSError, ValueError):  # too long for a path, for one
        return None


def _databases(config: pytest.Config) -> list[str]:
    in_ini = ini_values(config).get("erbench_db", [])
    in_ini = in_ini.splitlines() if isinstance(in_ini, str) else in_ini
    return [*(config.known_args_namespace.erbench_db or ()), *(str(p).strip() for p in in_ini)]


def _is_ours(argument: str, database_names: set[str]) -> bool:
    path = Path(argument.partition("::")[0])
    try:
        with path.open("rb") as file:
            return path.name in database_names or file.read(15) == b"SQLite format 3"
    except OSError:
        return path.name in database_names and not path.is_dir()
