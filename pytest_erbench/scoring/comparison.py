"""Is the candidate worse than the baseline, or only noisy?"""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pytest_erbench import stats
from pytest_erbench.grading.result import Result
from pytest_erbench.scoring.check import Check, count
from pytest_erbench.scoring.metrics import entity_of, mark_of, mean
from pytest_erbench.scoring.pairing import Pair, pair
from pytest_erbench.scoring.rules import DECIMALS, show_beside
from pytest_erbench.scoring.run import Run
from pytest_erbench.stats import Estimate

_WORSE = {"A": -1, "AR": -1, "H": +1}  # the direction in which each metric regresses
_LEAST_OVERLAP = 0.5  # of the candidate's questions


@dataclass(frozen=True)
class Change:
    """One metric on the paired questions of one kind, or of "all"."""

    kind: str
    metric: str
    before: float
    after: float
    difference: Estimate  # after - before
    p: float  # one-sided, and corrected for the number of tests
    detectable: float  # the drop that this sample finds four times in five
    regressed: bool

    @property
    def name(self) -> str:
        return self.metric if self.kind == "all" else f"{self.kind}:{self.metric}"

    @property
    def drop(self) -> float:
        return _WORSE[self.metric] * self.difference.value

    @property
    def largest_drop(self) -> float:
        """Any larger one is ruled out."""
        return self.difference.high if _WORSE[self.metric] > 0 else -self.difference.low


@dataclass(frozen=True)
class Flip:
    before: Result
    after: Result
    worse: bool


@dataclass(frozen=True, kw_only=True)
class Comparison:
    model: str
    baseline_model: str
    paired: int
    entities: int
    kinds: Sequence[str]  # of the paired questions
    changed: int
    unpaired: int
    dropped: int
    tests: int
    changes: Sequence[Change]
    flips: Sequence[Flip]  # the worse first
    differences: Sequence[str]  # in prompts and settings


def compare(baseline: Run, old_label: str, run: Run, label: str, margin: float) -> Comparison:
    """Errors of the candidate count as wrong answers."""
    pairing = pair(baseline.by_model()[old_label], run.by_model()[label])
    changes, tests = _changes(pairing.pairs, margin)
    old, new = baseline.info(old_label), run.info(label)
    return Comparison(
        model=label,
        baseline_model=old_label,
        paired=len(pairing.pairs),
        entities=len({entity_of(after.question) for _, after in pairing.pairs}),
        kinds=sorted({after.question.kind for _, after in pairing.pairs}),
        changed=pairing.changed,
        unpaired=pairing.unpaired,
        dropped=pairing.dropped,
        tests=tests,
        changes=changes,
        flips=sorted(_flips(pairing.pairs), key=lambda f: (not f.worse, f.after.question.id)),
        differences=[
            *differing(baseline.conditions, run.conditions),
            *differing({"revision": old.revision}, {"revision": new.revision}),
            *differing(old.settings, new.settings),
        ],
    )


def check_comparison(comparison: Comparison, margin: float, detect: float | None) -> Check:
    paired, changes = comparison.paired, comparison.changes
    asked = paired + comparison.changed + comparison.unpaired
    if worse := [change for change in changes if change.regressed]:
        found = "; ".join(
            f"{each.name} by {show_beside(each.drop, margin)} ({show_p(each.p)})" for each in worse
        )
        return Check("baseline", "failed", f"worse beyond noise and the margin {margin:g}: {found}")
    if not paired or paired < _LEAST_OVERLAP * asked:
        return Check(
            "baseline",
            "inconclusive",
            f"too little overlap: {paired:,} of {count(asked, 'question')} pair with the baseline, "
            "and half must. Use its database, kinds, seed and sample, or record a new one",
        )
    if 0.5**comparison.entities * comparison.tests > stats.ALPHA:
        return Check(
            "baseline",
            "inconclusive",
            f"too little overlap: with {count(comparison.entities, 'entity', 'entities')} "
            "in common, not even a total loss could be told from noise. Raise the sample",
        )
    found = f"no regression on {count(paired, 'paired question')}"
    if detect is None:
        smallest = max(each.detectable for each in changes if each.kind == "all")
        return Check("baseline", "passed", f"{found}; could detect a drop of {smallest:.3f}")
    loosest = max(changes, key=lambda change: change.largest_drop)
    bound = show_beside(loosest.largest_drop, detect)
    if round(loosest.largest_drop, DECIMALS) < detect:
        ruled_out = f"a drop of {detect:g} is ruled out (at most {bound}, in {loosest.name})"
        return Check("baseline", "passed", f"{found}, and {ruled_out}")
    return Check(
        "baseline",
        "inconclusive",
        f"a drop of {detect:g} is not ruled out: {loosest.name} may be worse by {bound}. "
        "Raise the sample, here and in the baseline",
    )


def show_p(p: float) -> str:
    return "p<0.001" if p < 0.001 else f"p={show_beside(p, stats.ALPHA)}"


def differences(pairs: Iterable[Pair], metric: str) -> stats.Clusters:
    """After minus before, by entity."""
    return stats.cluster(
        (entity_of(new.question), after - before)
        for old, new in pairs
        if (before := mark_of(old).values.get(metric)) is not None
        and (after := mark_of(new).values.get(metric)) is not None
    )


def differing(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    """A line for each setting that differs. They are compared as a report would store them."""
    for key in sorted({*before, *after}):
        old, new = (
            json.dumps(each.get(key), sort_keys=True, ensure_ascii=False, default=str)
            for each in (before, after)
        )
        if old != new:
            yield f"{key}: {old} -> {new}"


def _changes(pairs: Sequence[Pair], margin: float) -> tuple[list[Change], int]:
    by_kind = defaultdict(list)
    for each in pairs:
        by_kind[each[1].question.kind].append(each)
    # A lone kind is "all" over again, and a test more would cost power.
    scopes = [("all", pairs), *(sorted(by_kind.items()) if len(by_kind) > 1 else ())]
    tests = []
    for kind, members in scopes:
        old, new = (Counter(mark_of(each[side]) for each in members) for side in (0, 1))
        for metric in _WORSE:
            clusters = differences(members, metric)
            if found := stats.estimate_difference(clusters):
                tests.append((kind, metric, mean(old, metric), mean(new, metric), found, clusters))
    p_values = stats.holm(
        [
            stats.sign_flip_p(clusters if _WORSE[metric] > 0 else stats.negated(clusters))
            for _, metric, *_, clusters in tests
        ]
    )
    changes = [
        Change(
            kind,
            metric,
            before or 0.0,
            after or 0.0,
            found,
            p,
            max(stats.detectable(clusters, len(tests)), margin),
            regressed=p <= stats.ALPHA and round(_WORSE[metric] * found.value, DECIMALS) > margin,
        )
        for (kind, metric, before, after, found, clusters), p in zip(tests, p_values, strict=True)
    ]
    return changes, len(tests)


def _flips(pairs: Iterable[Pair]) -> Iterator[Flip]:
    for old, new in pairs:
        before, after = mark_of(old), mark_of(new)
        if before is after:
            continue
        drops = (
            worse * (after.values.get(metric, 0) - before.values.get(metric, 0))
            for metric, worse in _WORSE.items()
        )
        if drop := next(filter(None, drops), None):
            yield Flip(old, new, drop > 0)
