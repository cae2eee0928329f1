"""The end of a pytest run: its verdict, its reports and the gate's test cases."""

from __future__ import annotations

from dataclasses import replace

import pytest

from pytest_erbench.models.info import ModelInfo
from pytest_erbench.plugin.cases import report_cases
from pytest_erbench.plugin.ledger import Ledger
from pytest_erbench.plugin.models import Models
from pytest_erbench.run.engine import Engine, versions
from pytest_erbench.run.publish import publish
from pytest_erbench.scoring.assessment import Assessment, assess
from pytest_erbench.scoring.rules import Rule
from pytest_erbench.scoring.run import Run


def gather_run(
    engine: Engine,
    models: Models,
    ledger: Ledger,
    unjudged: str | None,
    interruption: BaseException | None,
) -> Run:
    plan, pool = ledger.plan, engine.pool
    infos = {info.label: info for info in (pool.infos() if pool else ())} | models.app_infos
    selected = plan.selected - len(ledger.skipped)
    stopped = engine.stopped
    if not stopped and len(ledger.results) < selected:
        stopped = (str(interruption) or "interrupted") if interruption else "a test had an error"
    return Run(
        # Sorted, so that neither xdist nor a shuffling plugin changes a report.
        results=sorted(ledger.results.values(), key=lambda r: (r.question.id, r.model, r.repeat)),
        models=[infos.get(name, ModelInfo(label=name)) for name in plan.labels or models.labels],
        planned=plan.planned,
        selected=selected,
        stopped=stopped,
        unjudged=unjudged,
        shard=engine.settings.shard,
        digest=plan.digest,
        settings=engine.settings.for_report(),
        versions={**versions(), "pytest": pytest.__version__},
        notes=list(dict.fromkeys([*engine.notes, *(pool.notes if pool else ())])),
    )


def conclude(session: pytest.Session, engine: Engine, ledger: Ledger, run: Run) -> Assessment:
    settings = engine.settings
    rules = [
        Rule(bound="min", metric="pass", threshold=share, scope=(f"test.{test}",))
        for test, share in sorted(ledger.min_pass.items())
    ]
    assessment = assess(run, replace(settings.gate, rules=(*settings.gate.rules, *rules)))
    unwritten = publish(assessment, settings.reports, session.config.hook, redact=settings.redact)
    failures = {
        check.name: None if check.status == "passed" else f"{check.status}: {check.message}"
        for check in assessment.verdict.checks
    }
    report_cases(session, failures | {f"{form} report": why for form, why in unwritten.items()})
    return assessment
