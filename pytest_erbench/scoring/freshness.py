"""A verdict is about today's model, not about one that had its name."""

from __future__ import annotations

from collections import Counter

from pytest_erbench.scoring.run import Run


def stale_models(run: Run) -> dict[str, int]:
    """For each model with no revision, how many cached replies nobody has vouched for."""
    if run.settings.get("reuse") is True:
        return {}
    cached = Counter(result.model for result in run.results if result.reply.cached)
    return {label: n for label, n in cached.items() if not run.info(label).revision}
