"""Loading saved reports, graded as today's grader would grade them."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from pytest_erbench.errors import ErbenchError
from pytest_erbench.grading.grade import GRADER_VERSION
from pytest_erbench.grading.result import Result
from pytest_erbench.reports.json_reader import read_report, read_run
from pytest_erbench.scoring.assessment import Assessment, assess
from pytest_erbench.scoring.gate import Gate
from pytest_erbench.scoring.metrics import answered
from pytest_erbench.scoring.run import Run
from pytest_erbench.values.base import Types


def load_baseline(path: Path, types: Types) -> Run:
    run = regraded(read_run(path), types, str(path))
    if not any(each.question.test is None for each in answered(run.results)):
        raise ErbenchError(
            f"{path}: the baseline holds no answer to a generated question. "
            "Record it again with --erbench-json."
        )
    return run


def load_report(path: Path, types: Types) -> tuple[Run, Gate]:
    """A saved run, and the gate that was saved with it."""
    run, gate = read_report(path)
    baseline = gate.baseline and regraded(gate.baseline, types, str(path))
    return regraded(run, types, str(path)), replace(gate, baseline=baseline)


def load_assessment(path: Path, types: Types, *, reuse: bool = False) -> Assessment:
    """The verdict is worked out again from the results: a stored one is never trusted."""
    run, gate = load_report(path, types)
    return assess(run, replace(gate, reuse=reuse or gate.reuse))


def regraded(run: Run, types: Types, place: str) -> Run:
    """Only the model may differ between two runs, so another grader's grades are made anew."""
    if run.grader == GRADER_VERSION:
        return run
    used = {keyword.type for each in run.results for keyword in each.question.keywords}
    if missing := sorted(used - types.keys()):
        raise ErbenchError(
            f"{place}: it must be regraded, and uses the value type {missing[0]!r}. "
            "Load the plugin that adds it."
        )
    by_logprobs = bool(run.settings.get("logprobs"))
    return replace(
        run,
        results=[_regraded(each, types, by_logprobs) for each in run.results],
        grader=GRADER_VERSION,
        notes=[*run.notes, f"{place} was regraded from its stored replies"],
    )


def _regraded(result: Result, types: Types, by_logprobs: bool) -> Result:
    from pytest_erbench.grading.grader import grade

    fields = result.grade.fields or {}
    # A semantic comparison took an embedder, which is not at hand.
    if result.reply.error or any(each.get("method") == "semantic" for each in fields.values()):
        return result
    new = grade(result.question, result.reply, types, by_logprobs=by_logprobs)
    # Nor is the judge that may have scored the fields, but the outcome needs none.
    return replace(result, grade=replace(new, fields=fields or new.fields))
