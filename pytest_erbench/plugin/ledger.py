"""Gathers the results from pytest's reports, which reach xdist's controller too."""

from __future__ import annotations

from dataclasses import dataclass, field

import pluggy
import pytest

from pytest_erbench.grading.result import Result
from pytest_erbench.run.publish import announce_result


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What collection found. Under xdist the workers find it, and tell the controller."""

    planned: int = 0
    selected: int = 0
    digest: str = ""
    labels: tuple[str, ...] = ()
    custom_tests: bool = False

    @property
    def asks(self) -> bool:
        return bool(self.selected or self.custom_tests)


@dataclass
class Ledger:
    hook: pluggy.HookRelay
    plan: Plan = field(default_factory=Plan)
    results: dict[str, Result] = field(default_factory=dict)  # by node id
    skipped: set[str] = field(default_factory=set)
    min_pass: dict[str, float] = field(default_factory=dict)

    def add(self, report: pytest.TestReport) -> None:
        entry = report.erbench
        # Also from a skipped item: a fixture that skips them all must not make the rule vanish.
        if entry.get("min_pass") is not None:
            self.min_pass[entry["test"]] = entry["min_pass"]
        if entry.get("skipped"):
            self.skipped.add(report.nodeid)
            return
        # Taken off the report, which other plugins may want to write as JSON.
        result, earlier = entry.pop("result", None), self.results.get(report.nodeid)
        # The first answer counts: rerunning failures until they pass would raise every score.
        if result and (earlier is None or earlier.grade.outcome == "error"):
            self.results[report.nodeid] = result
            announce_result(result, self.hook)
