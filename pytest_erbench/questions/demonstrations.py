"""Solved examples for few-shot prompts."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from pytest_erbench.errors import ErbenchError
from pytest_erbench.questions.generate import Selection
from pytest_erbench.questions.question import Form, Question

# Spare entities per example, so that every answer turns up among them.
_SPARES_PER_SHOT = 8


@dataclass(frozen=True)
class Demonstrations:
    _examples: Mapping[tuple[str, Form], Sequence[Question]]  # by fact and form of answer

    @classmethod
    def draw(
        cls,
        shots: int,
        asked: Sequence[Question],
        generate: Callable[[Selection], Sequence[Question]],
        selection: Selection,
    ) -> Demonstrations:
        """Examples about entities that no question in `asked` is about."""
        if selection.sample is None:
            raise ErbenchError(
                "--erbench-shots takes its examples from outside the sample, and "
                "`--erbench-sample all` leaves none. Give a number."
            )
        taken = {question.entity for question in asked}
        wider = replace(selection, sample=len(taken) + shots * _SPARES_PER_SHOT, passage=None)
        if wider.kinds and {"binary", "negated"} & set(wider.kinds):
            # Either alone may always have the same answer.
            wider = replace(wider, kinds=tuple(dict.fromkeys((*wider.kinds, "binary", "negated"))))
        spares = defaultdict(list)
        for question in generate(wider):
            if question.entity not in taken:
                spares[question.fact, question.form].append(question)

        examples = {}
        for fact, form in dict.fromkeys((question.fact, question.form) for question in asked):
            examples[fact, form] = _balanced(spares[fact, form], shots, selection.seed)
            if len(examples[fact, form]) < shots:
                raise ErbenchError(
                    f"fact {fact!r} has too few entities outside the sample for {shots} balanced "
                    "examples. Lower --erbench-shots or --erbench-sample."
                )
        return cls(examples)

    def before(self, question: Question) -> Sequence[Question]:
        return () if question.test else self._examples.get((question.fact, question.form), ())


def _balanced(spares: Sequence[Question], shots: int, seed: int) -> list[Question]:
    """Each answer in turn, from a new entity each time, in an order that gives nothing away."""
    by_answer = defaultdict(list)
    for question in spares:
        closed = question.form in ("yes-no", "option")
        by_answer[str(question.expected) if closed else ""].append(question)
    answers = sorted(by_answer)
    draw = random.Random(seed).random  # the one method whose sequence Python keeps stable
    chosen: dict[str, Question] = {}
    for turn in range(shots if answers else 0):
        unused = [q for q in by_answer[answers[turn % len(answers)]] if q.entity not in chosen]
        if unused:
            example = unused[int(draw() * len(unused))]
            chosen[example.entity] = example
    return sorted(chosen.values(), key=lambda _: draw())
