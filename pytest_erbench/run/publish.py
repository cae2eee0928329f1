"""Hands results to the hooks, and a finished run to the report files too."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import pluggy

from pytest_erbench.errors import ErbenchError
from pytest_erbench.grading.records import result_record
from pytest_erbench.grading.result import Result
from pytest_erbench.reports import json_report
from pytest_erbench.reports.files import write_atomically
from pytest_erbench.scoring.assessment import Assessment


def announce_result(result: Result, hook: pluggy.HookRelay) -> None:
    if hook.pytest_erbench_result.get_hookimpls():
        hook.pytest_erbench_result(record=result_record(result))


def publish(
    assessment: Assessment, reports: Mapping[str, Path], hook: pluggy.HookRelay, *, redact: bool
) -> dict[str, str]:
    """Writes each report that can be written, and returns why each other one cannot."""
    problems = {}
    for form, path in reports.items():
        try:
            write_atomically(path, render(form, assessment, redact=redact))
        except (ErbenchError, OSError) as error:
            problems[form] = str(error)
    if hook.pytest_erbench_summary.get_hookimpls():
        hook.pytest_erbench_summary(report=json_report.to_json(assessment))
    return problems


def render(form: str, assessment: Assessment, *, redact: bool) -> str:
    if form == "html":
        from pytest_erbench.reports import html

        return html.render(assessment)
    if form == "markdown":
        from pytest_erbench.reports import markdown

        return markdown.render(assessment, redact=redact)
    return json_report.render(assessment)
