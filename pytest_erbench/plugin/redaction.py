"""Under `--erbench-redact`, keeps what pytest itself would show of a test out of its reports.

A traceback quotes a test's arguments and the values in its assertions, which are rows and replies.
"""

from __future__ import annotations

from collections.abc import Generator

import pytest

from pytest_erbench.plugin import fixtures


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if fixtures.NAMES.isdisjoint(getattr(item, "fixturenames", ())):
        return report
    report.sections = []  # captured output
    is_skip = isinstance(report.longrepr, tuple)
    if call.excinfo and report.longrepr and not is_skip:
        frames = call.excinfo.traceback
        last = (frames.filter(lambda frame: frame.path == item.path) or frames)[-1]
        report.longrepr = f"{call.excinfo.typename} at {last.path}:{last.lineno + 1} [redacted]"
    return report
