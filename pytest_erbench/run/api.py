"""The Python API, for notebooks and scripts."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_erbench.errors import ErbenchError, unknown
from pytest_erbench.models.cache import DEFAULT_CACHE
from pytest_erbench.models.pool import PoolSettings
from pytest_erbench.models.spec import function_model
from pytest_erbench.questions.generate import Selection
from pytest_erbench.questions.question import Question
from pytest_erbench.reports import terminal
from pytest_erbench.reports.files import write_atomically
from pytest_erbench.reports.json_report import to_json
from pytest_erbench.run.engine import Engine, digest, versions
from pytest_erbench.run.extensions import Extensions, load_extensions
from pytest_erbench.run.lookahead import LookAhead
from pytest_erbench.run.publish import announce_result, announce_summary, render
from pytest_erbench.run.replies import PooledReplies
from pytest_erbench.run.settings import Settings
from pytest_erbench.scoring.assessment import Assessment, assess
from pytest_erbench.scoring.run import Run

_FORMATS = {".json": "json", ".html": "html", ".md": "markdown"}


def open_suite(path: str | os.PathLike[str], *, plugins: Iterable[object] = ()) -> Suite:
    """The suite of a database. `plugins` are modules, or their names, that define our hooks."""
    suite = Suite(Path(path).absolute(), load_extensions(plugins))
    with closing(suite._engine(Settings())) as engine:
        engine.suite(suite.path)  # so that bad annotations fail here
    return suite


class Suite:
    """A database's questions. Made by `open_suite`; it holds no file open."""

    def __init__(self, path: Path, extensions: Extensions) -> None:
        self.path = path
        self._extensions = extensions

    def __repr__(self) -> str:
        return f"<Suite {self.path}>"

    def questions(
        self, *, kinds: Sequence[str] | None = None, sample: int | None = 100, seed: int = 0
    ) -> list[Question]:
        """The questions about `sample` entities per fact; None takes them all."""
        with closing(self._engine(Settings(selection=_selection(kinds, sample, seed)))) as engine:
            return engine.questions(self.path)

    def run(
        self,
        model: str | Callable[..., Any],
        *,
        kinds: Sequence[str] | None = None,
        sample: int | None = 100,
        seed: int = 0,
        options: Mapping[str, object] | None = None,
        concurrency: int | None = None,
        cache: str | os.PathLike[str] | None = DEFAULT_CACHE,
    ) -> Report:
        """Asks a model: a spec as for `--erbench-model`, or a function from messages to text."""
        if concurrency is not None and concurrency < 1:
            raise ErbenchError(f"concurrency must be 1 or more, not {concurrency}")
        settings = Settings(
            selection=_selection(kinds, sample, seed),
            pool=PoolSettings(concurrency=concurrency, cache=Path(cache) if cache else None),
        )
        texts = [
            f"{key}={value if isinstance(value, str) else json.dumps(value)}"
            for key, value in (options or {}).items()
        ]
        with closing(self._engine(settings)) as engine:
            if isinstance(model, str):
                [spec] = engine.models([model], texts)
            else:
                spec = function_model(getattr(model, "__name__", "app"), model, texts)
            questions = engine.questions(self.path)
            pool = engine.open_pool([spec])
            pool.prepare()
            ahead = LookAhead(engine.examiner, PooledReplies(pool), spec.label, questions)
            results = []
            for question in questions:
                _, result = ahead.examine(question)
                results.append(result)
                announce_result(result, self._extensions.hook)
                if result.reply.error and pool.stopped:
                    break
            run = Run(
                results=results,
                models=pool.infos(),
                planned=len(questions),
                selected=len(questions),
                digest=digest(questions),
                settings=settings.for_report(),
                versions=versions(),
                notes=[*engine.notes, *pool.notes],
            )
            stopped = pool.stopped if results[-1].reply.error else None
        assessment = assess(replace(run, stopped=stopped), settings.gate)
        announce_summary(assessment, self._extensions.hook)
        return Report(assessment)

    def _engine(self, settings: Settings) -> Engine:
        return Engine(settings, self._extensions)


class Report:
    """A finished run. It prints as the terminal's summary."""

    def __init__(self, assessment: Assessment) -> None:
        self._assessment = assessment

    def __repr__(self) -> str:
        lines = terminal.render(self._assessment, width=shutil.get_terminal_size().columns)
        return "\n".join(line.text for line in lines)

    @property
    def summary(self) -> list[dict[str, Any]]:
        """A row of metrics for `all`, then for each kind."""
        return list(self._json["summary"])

    @property
    def results(self) -> list[dict[str, Any]]:
        """A record for each question."""
        return list(self._json["results"])

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the report as .json, .html or .md, by the path's ending."""
        path = Path(path)
        if path.suffix not in _FORMATS:
            raise unknown("report ending", path.suffix, _FORMATS, str(path))
        write_atomically(path, render(_FORMATS[path.suffix], self._assessment, redact=False))

    @cached_property
    def _json(self) -> dict[str, Any]:
        return to_json(self._assessment)


def _selection(kinds: Sequence[str] | None, sample: int | None, seed: int) -> Selection:
    if sample is not None and (not isinstance(sample, int) or sample < 1):
        raise ErbenchError(f"sample must be 1 or more, or None for all, not {sample!r}")
    if isinstance(kinds, str):
        kinds = kinds.split(",")
    return Selection(kinds=tuple(kinds) if kinds else None, sample=sample, seed=seed)
