"""Hands results to the hooks, and renders a finished run."""

from __future__ import annotations

import pluggy

from pytest_erbench.grading.records import result_record
from pytest_erbench.grading.result import Result
from pytest_erbench.reports import json_report
from pytest_erbench.scoring.assessment import Assessment


def announce_result(result: Result, hook: pluggy.HookRelay) -> None:
    if hook.pytest_erbench_result.get_hookimpls():
        hook.pytest_erbench_result(record=result_record(result))


def announce_summary(assessment: Assessment, hook: pluggy.HookRelay) -> None:
    if hook.pytest_erbench_summary.get_hookimpls():
        hook.pytest_erbench_summary(report=json_report.to_json(assessment))


def render(form: str, assessment: Assessment, *, redact: bool) -> str:
    if form == "html":
        from pytest_erbench.reports import html

        return html.render(assessment)
    if form == "markdown":
        from pytest_erbench.reports import markdown

        return markdown.render(assessment, redact=redact)
    return json_report.render(assessment)
