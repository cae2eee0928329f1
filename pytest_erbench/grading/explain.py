"""A grade's reasons, in words."""

from __future__ import annotations

from pytest_erbench.grading.result import Result


def explain(result: Result) -> list[str]:
    return [f"{each.about}: {each.rule}: {each.text!r}" for each in result.grade.evidence]
