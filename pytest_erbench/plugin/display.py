"""What the plugin prints: the header, the progress of downloads, and the summary."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pytest

from pytest_erbench.plugin.scope import Scope
from pytest_erbench.reports.terminal import printable, render
from pytest_erbench.run.settings import Settings
from pytest_erbench.scoring.assessment import Assessment


def header(
    settings: Settings, scope: Scope, counts: Mapping[Path, int], model: str, here: Path
) -> Iterator[str]:
    for path in settings.databases:
        name = _short(path, here)
        if path in counts:
            sample, seed = settings.selection.sample or "all", settings.selection.seed
            yield f"erbench: {name}, {counts[path]} questions (sample {sample}, seed {seed})"
        else:
            yield f"erbench: {name} is for custom tests only; --erbench adds its questions"
    if settings.shard:
        yield "erbench shard: {} of {}".format(*settings.shard)
    if model:
        yield f"erbench model: {model}"
    if settings.gate:
        rules = [str(rule) for rule in settings.gate.rules]
        rules += ["no regression against the baseline"] if settings.gate.baseline else []
        if scope.unjudged:
            caveat = f" (not judged under {scope.unjudged})"
        else:
            caveat = "" if scope.flagged else " (idle unless a custom test runs)"
        yield f"erbench gate: {', '.join(rules)}{caveat}"
    if (cache := settings.pool.cache) and scope.flagged:
        yield f"erbench cache: {_short(cache, here)}"
        if settings.gives_verdict and not settings.reuse:
            yield "  a verdict reads it only under --erbench-reuse or a model's revision;"
            yield f"  to finish this run after a crash, add --erbench-resume={settings.pool.run_id}"


def _short(path: Path, here: Path) -> str:
    return os.fspath(path.relative_to(here) if path.is_relative_to(here) else path)


class Display:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self.header: Sequence[str] = ()
        self.notes: Sequence[str] = ()  # told before any question leaves the machine
        self._seen: set[str] = set()
        self.assessment: Assessment | None = None
        self.redact = False
        self.resume_id: str | None = None

    def say(self, text: str) -> None:
        reporter = self._config.pluginmanager.get_plugin("terminalreporter")
        if reporter is not None:
            reporter.write_line(printable(text))
            reporter.flush()

    def pytest_report_header(self) -> list[str]:
        self._seen.update(self.notes)
        return [printable(line) for line in (*self.header, *(f"erbench: {n}" for n in self.notes))]

    def unseen(self, notes: Sequence[str]) -> list[str]:
        return [note for note in dict.fromkeys(notes) if note not in self._seen]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        stats = terminalreporter.stats
        if self.assessment and self._config.getoption("durations", None) is None:
            # For each failure pytest searches these for teardown output: quadratic in strict runs.
            stats[""] = [report for report in stats.get("", ()) if report.sections]
        yield
        # After pytest's own lists, which can be long, so that the verdict is what stays on screen.
        if self.assessment is None:
            return
        terminalreporter.write_sep("=", "erbench")
        if self.resume_id:
            terminalreporter.write_line(
                f"To go on with this run's own replies, add --erbench-resume={self.resume_id}"
            )
        width = self._config.get_terminal_writer().fullwidth
        verbose = self._config.get_verbosity()
        run = replace(self.assessment.run, notes=self.unseen(self.assessment.run.notes))
        shown = replace(self.assessment, run=run)
        for text, style in render(shown, width=width, verbose=verbose, redact=self.redact):
            if style == "heading":
                terminalreporter.write_sep("-", text)
            else:
                terminalreporter.write_line(text, **({style: True} if style else {}))
