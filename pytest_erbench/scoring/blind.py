"""What a model would score that knows nothing."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pytest_erbench.questions.question import Question
from pytest_erbench.scoring.metrics import DIMENSIONS, Mark, bare_mark, mean
from pytest_erbench.scoring.rules import Rule
from pytest_erbench.scoring.scopes import Scope

_ABSTAIN = "always abstain"
_BEST = "the best for each kind"


@dataclass(frozen=True)
class Blind:
    strategy: str
    score: float


class BlindPlay:
    """The blind strategies, played on some generated questions."""

    def __init__(self, questions: Sequence[Question]) -> None:
        from pytest_erbench.questions.audit import blind_answers

        self._questions = questions
        expected = [question.expected for question in questions]
        # For each strategy, the indexes of the questions that it gets right.
        self._right = {
            name: {i for i, answer in enumerate(answers) if answer == expected[i]}
            for name, answers in blind_answers(questions).items()
            if name != _ABSTAIN
        }
        kinds = defaultdict(set)
        for index, question in enumerate(questions):
            kinds[question.kind].add(index)
        self.best: dict[str, Blind] = {}  # by kind, and for "all"
        mixed: set[int] = set()
        for kind, members in kinds.items():
            if blind := self._best_on(members):
                self.best[kind] = blind
                mixed |= self._right[blind.strategy] & members
        # The form of a question gives its kind away, so a blind player can mix strategies.
        self._right[_BEST] = mixed
        if blind := self._best_on(set(range(len(questions)))):
            self.best["all"] = blind

    def satisfying(self, rules: Sequence[tuple[Rule, Scope]]) -> str | None:
        """A strategy that meets every rule, if there is one."""
        if not rules or any(rule.metric in DIMENSIONS for rule, _ in rules):
            return None
        scoped = [(rule, self._by_keywords(scope)) for rule, scope in rules]
        # Of the strategies that answer, the best is named; a mixture only if none does alone.
        singly = sorted(self._right, key=lambda name: (name == _BEST, -len(self._right[name])))
        for strategy in (*singly[:-1], _ABSTAIN, _BEST):
            if all(self._meets(strategy, rule, groups.values()) for rule, groups in scoped):
                return strategy
        return None

    def _best_on(self, members: set[int]) -> Blind | None:
        hits = {name: len(right & members) for name, right in self._right.items()}
        strategy = max(hits, key=hits.__getitem__, default="")
        return Blind(strategy, hits[strategy] / len(members)) if hits.get(strategy) else None

    def _by_keywords(self, scope: Scope) -> Mapping[int, set[int]]:
        groups = defaultdict(set)
        for index, question in enumerate(self._questions):
            if scope.measures(question):
                groups[len(question.keywords)].add(index)
        return groups

    def _meets(self, strategy: str, rule: Rule, groups: Iterable[set[int]]) -> bool:
        marks: Counter[Mark] = Counter()
        for members in groups:
            typical = self._questions[next(iter(members))]
            if strategy == _ABSTAIN:
                marks[bare_mark("abstained", typical)] += len(members)
            else:
                right = len(self._right[strategy] & members)
                marks[bare_mark("correct", typical)] += right
                marks[bare_mark("wrong", typical)] += len(members) - right
        value = mean(marks, rule.metric)
        return value is not None and rule.holds(value)
