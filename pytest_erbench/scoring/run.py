"""All that a run found out, before any of it is summed up or judged."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_erbench.grading.grade import GRADER_VERSION
from pytest_erbench.grading.result import Result
from pytest_erbench.models.info import ModelInfo


@dataclass(frozen=True, kw_only=True)
class Run:
    results: Sequence[Result]
    models: Sequence[ModelInfo]
    planned: int  # questions times models, before -k, node ids and the like
    selected: int  # how many of those were to run; each of them owes a result
    stopped: str | None = None  # why the run ended early
    unjudged: str | None = None  # why no rule is judged: "--lf", "a shard"
    shard: tuple[int, int] | None = None  # (i, n), counted from 1
    digest: str = ""  # of the planned questions, the same in every shard
    settings: Mapping[str, Any] = field(default_factory=dict)  # seed, sample, prompts and so on
    versions: Mapping[str, str] = field(default_factory=dict)
    grader: int = GRADER_VERSION
    notes: Sequence[str] = ()  # rows left out, request settings dropped, cache trouble
