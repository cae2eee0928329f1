"""Savings for a run of generated questions, in which items and reports all last until the end."""

from __future__ import annotations

import gc
from collections.abc import Mapping
from typing import Literal

import pytest


class FewerCollections:
    """The garbage collector's searches find nothing, and they take a tenth of a cached run."""

    def __init__(self, config: pytest.Config) -> None:
        self._thresholds = gc.get_threshold()
        gc.set_threshold(100_000, *self._thresholds[1:])
        config.add_cleanup(self._restore)

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_finish(self) -> None:
        gc.freeze()

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self) -> None:
        gc.freeze()

    def _restore(self) -> None:
        gc.unfreeze()
        gc.set_threshold(*self._thresholds)


class SharedKeywords:
    """pytest keeps three reports of each item, each with its own copy of the item's keywords."""

    def __init__(self) -> None:
        self._latest: Mapping[str, Literal[1]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.keywords == self._latest:
            report.keywords = self._latest
        self._latest = report.keywords
