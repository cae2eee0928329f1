"""Every flag, and the ini key that goes with it."""

from __future__ import annotations

import argparse
from typing import Literal, NamedTuple

import pytest


class Option(NamedTuple):
    name: str
    metavar: str  # empty for a switch
    help: str
    # How a repeatable flag meets its ini key. Rules add up, so that a flag cannot drop a gate.
    repeats: Literal["no", "replaces", "adds"] = "no"

    @property
    def flag(self) -> str:
        return f"--erbench-{self.name}".rstrip("-")

    @property
    def key(self) -> str:
        return self.flag[2:].replace("-", "_")


OPTIONS = (
    Option("db", "PATH", "A database. With no test path, its questions run alone", "replaces"),
    Option("", "", "Add the generated questions to an ordinary run"),
    Option("kinds", "A,B", "Kinds of question (default: all that fit, but extraction)"),
    Option("sample", "N|all", "Entities per fact (default: 100)"),
    Option("seed", "N", "Seed of the sample (default: 0)"),
    Option("shard", "I/N", "Run the I-th of N shares of the entities; see `erbench merge`"),
    Option("model", "[LABEL=]SPEC", "NAME, local:ID or python:MODULE:FUNCTION", "replaces"),
    Option("model-option", "[LABEL.]KEY=VALUE", "A setting of one model or of all", "adds"),
    Option("base-url", "URL", "An OpenAI-compatible server (default: $OPENAI_BASE_URL)"),
    Option("concurrency", "N", "Requests in flight"),
    Option("budget", "AMOUNT", "Stop, as inconclusive, once the run has cost this much"),
    Option("cache", "PATH", "The reply cache (default: .erbench_cache/ in the rootdir)"),
    Option("no-cache", "", "Neither read nor write the reply cache"),
    Option("reuse", "", "Let a run that gives a verdict read the cache"),
    Option("resume", "RUN_ID", "Read the replies of that interrupted run from the cache"),
    Option("offline", "", "Replay from the cache; a miss is an error"),
    Option("system-prompt", "FILE|none", "Replace the system prompt"),
    Option("shots", "N", "Show N solved examples before each question"),
    Option("chain-of-thought", "", "Ask for the reasoning first and the answer last"),
    Option("retrieve", "COLUMN|hook", "Show a passage with each question"),
    Option("probe", "", "Also ask whether the model knows each entity"),
    Option("logprobs", "", "Score two-choice questions by the options' logprobs"),
    Option("dimensions", "", "Measure the five dimensions of reliability"),
    Option("weight", "NAME=X", "A dimension's weight in `reliability`", "adds"),
    Option("method", "auto|lexical|semantic", "How claims and similarity are measured"),
    Option("judge", "SPEC", "A model that decides the extracted fields that are in doubt"),
    Option("grounding-threshold", "X", "Above this a field is hallucinated (default: 0.7)"),
    Option("min", "[SCOPE:]METRIC=X", "Gate rule: the metric is at least X", "adds"),
    Option("max", "[SCOPE:]METRIC=X", "Gate rule: the metric is at most X", "adds"),
    Option("on-bound", "", "Judge rules on the 95%% confidence bound, not the estimate"),
    Option("baseline", "REPORT.json", "Fail on a regression against this report"),
    Option("margin", "X", "A drop must exceed this to be a regression (default: 0.01)"),
    Option("detect", "X", "Be inconclusive unless a drop of X is ruled out"),
    Option("strict", "", "Each wrong answer is a failed test"),
    Option("by", "COLUMN", "Break the results down by this column too", "replaces"),
    Option("json", "PATH", "Write the report as JSON"),
    Option("html", "PATH", "Write the report as one HTML page"),
    Option("markdown", "PATH", "Write the report as Markdown"),
    Option("redact", "", "Keep rows and replies out of the terminal, JUnit and Markdown"),
)

# Carries node ids past pytest's own handling of paths: see arguments.py.
SELECT = "--erbench-select"


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("erbench", "hallucination tests from a database")
    for option in OPTIONS:
        ini_help = f"As {option.flag}"
        if not option.metavar:
            group.addoption(option.flag, action="store_true", default=None, help=option.help)
            parser.addini(option.key, ini_help, type="bool", default=None)
        elif option.repeats == "no":
            group.addoption(option.flag, metavar=option.metavar, help=option.help)
            parser.addini(option.key, ini_help, default=None)
        else:
            group.addoption(option.flag, action="append", metavar=option.metavar, help=option.help)
            parser.addini(option.key, ini_help, type="linelist", default=None)
    group.addoption(SELECT, action="append", default=[], help=argparse.SUPPRESS)


def any_flag(config: pytest.Config) -> bool:
    given = (config.getoption(option.key) is not None for option in OPTIONS)
    return any(given) or bool(config.getoption(SELECT))
