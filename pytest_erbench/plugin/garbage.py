"""Spares a run of generated questions the garbage collector's searches.

Modules, questions and results all last until the end, so the searches find nothing, and they
take a tenth of a cached run.
"""

from __future__ import annotations

import gc

import pytest


class FewerCollections:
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
