"""What kind of run the command line asks for."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from pytest_erbench.errors import ErbenchError
from pytest_erbench.plugin import options
from pytest_erbench.plugin.reading import Given


@dataclass(frozen=True)
class Scope:
    databases: tuple[Path, ...]
    node_ids: dict[Path, list[str]]  # the part after "::" of each, by database
    flagged: bool  # we were asked for, so the ini's rules are in force
    generates: bool
    alone: bool  # no ordinary test is collected
    dry: bool  # no test is called
    unjudged: str | None  # why no rule is judged

    @classmethod
    def of(cls, config: pytest.Config, given: Given) -> Scope:
        databases = list(dict.fromkeys(given.paths("db")))
        node_ids: dict[Path, list[str]] = {}
        for node_id in config.getoption(options.SELECT):
            name, _, rest = node_id.partition("::")
            path = _database(name, databases, config.invocation_params.dir)
            databases += [] if path in databases else [path]
            node_ids.setdefault(path, []).append(rest)

        added = given.switch("")
        if added and not databases:
            raise ErbenchError(
                f"{given.place('')} needs a database: pass --erbench-db PATH "
                "or set the ini key erbench_db"
            )
        no_paths = config.args_source != pytest.Config.ArgsSource.ARGS
        alone = no_paths and (bool(node_ids) or (given.by_flag("db") and not added))
        dry = _first_set(config, collectonly="--collect-only", setuponly="--setup-only")
        partial = _first_set(config, lf="--lf")
        return cls(
            databases=tuple(databases),
            node_ids=node_ids,
            flagged=added or options.any_flag(config),
            generates=added or alone or bool(node_ids),
            alone=alone,
            dry=dry is not None,
            unjudged=dry or partial or ("a shard" if given.texts("shard") else None),
        )


def _database(name: str, databases: list[Path], here: Path) -> Path:
    path, parts = Path(os.path.normpath(here / name)), Path(name).parts
    if path in databases:
        return path
    # A database outside the project has just the end of its path in node ids.
    return next((known for known in databases if known.parts[-len(parts) :] == parts), path)


def _first_set(config: pytest.Config, **flags: str) -> str | None:
    return next((flag for dest, flag in flags.items() if config.getoption(dest, False)), None)
