"""A question, a model's reply to it, and the grade."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pytest_erbench.grading.grade import Grade
from pytest_erbench.models.reply import Reply
from pytest_erbench.questions.question import Question


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    question: Question
    model: str  # its label
    reply: Reply
    grade: Grade
    repeat: int = 0
    known: bool | None = None  # the knowledge probe's finding, if it ran
    passed: bool | None = None  # whether a custom test's assertions held
    dimensions: Mapping[str, Any] | None = None  # under --erbench-dimensions
