"""The gate's checks as test cases, so that they reach the last line, JUnit and the exit status."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

import pytest

from pytest_erbench.plugin import internals
from pytest_erbench.reports.terminal import printable

_FILE = "erbench-gate"
_PHASES: tuple[Literal["setup", "call", "teardown"], ...] = ("setup", "call", "teardown")


class _ExitGuard:
    """Registered when a case has failed, for a run that `pytest.exit` would end with status 0."""

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED


def report_cases(session: pytest.Session, failures: Mapping[str, str | None]) -> None:
    """Reports a case for each name: failed with its message, or passed if it has none."""
    hook = session.config.hook
    session.testscollected += len(failures)
    for name, message in failures.items():
        name = printable(name).replace("::", ".")
        nodeid, location = f"{_FILE}::{name}", (_FILE, None, f"gate: {name}")
        hook.pytest_runtest_logstart(nodeid=nodeid, location=location)
        for when in _PHASES:
            failure = printable(message) if message and when == "call" else None
            outcome: Literal["passed", "failed"] = "failed" if failure else "passed"
            report = pytest.TestReport(nodeid, location, {}, outcome, failure, when)
            hook.pytest_runtest_logreport(report=report)
        hook.pytest_runtest_logfinish(nodeid=nodeid, location=location)
    if any(failures.values()):
        session.config.pluginmanager.register(_ExitGuard())
    internals.forget_failures(session.config, f"{_FILE}::")
