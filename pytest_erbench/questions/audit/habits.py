"""The blind strategies that are cheap enough for every run's summary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from pytest_erbench.questions.question import Answer, Question

Guesses = list[Answer | None]  # one for each question; None where the strategy gives no answer

ABSTAIN = "always abstain"


def blind_answers(questions: Sequence[Question]) -> dict[str, Guesses]:
    """What each strategy answers, by its name. Only `ABSTAIN` answers nothing at all."""
    guesses = {
        **_verdicts(questions),
        **_positions(questions),
        "longest": _by_length(questions, max),
        "shortest": _by_length(questions, min),
        "most common answer": _most_common_answer(questions),
    }
    useful = {name: answers for name, answers in guesses.items() if any(answers)}
    return {**useful, ABSTAIN: [None] * len(questions)}


def _verdicts(questions: Sequence[Question]) -> dict[str, Guesses]:
    kinds = [question.kind if question.form == "yes-no" else None for question in questions]

    def always(usually: str, if_negated: str) -> Guesses:
        return [
            None if kind is None else if_negated if kind == "negated" else usually for kind in kinds
        ]

    return {
        "always yes": always("yes", "yes"),
        "always no": always("no", "no"),
        # It agrees that the thing exists, however the question is put.
        "always agree": always("yes", "no"),
    }


def _positions(questions: Sequence[Question]) -> dict[str, Guesses]:
    counts = [len(question.options) for question in questions]
    guesses: dict[str, Guesses] = {
        f"always option {number}": [number if number <= count else None for count in counts]
        for number in range(1, max(counts, default=0) + 1)
    }
    kinds = {question.kind for question in questions if question.expected == "none"}
    guesses["always none"] = ["none" if question.kind in kinds else None for question in questions]
    return guesses


def _by_length(questions: Sequence[Question], pick: Callable[..., str]) -> Guesses:
    return [
        question.options.index(pick(question.options, key=len)) + 1 if question.options else None
        for question in questions
    ]


def _most_common_answer(questions: Sequence[Question]) -> Guesses:
    """For questions that ask for a value: the one that is most often right for its fact."""
    # A variant starts with its column. The rest would tell a false twin from a real question.
    topics = [
        (each.database, each.fact, each.variant.partition(".")[0]) if each.form == "value" else None
        for each in questions
    ]
    counts = Counter(
        (topic, question.expected)
        for topic, question in zip(topics, questions, strict=True)
        if topic
    )
    favourites = {topic: answer for (topic, answer), _ in reversed(counts.most_common())}
    return [favourites[topic] if topic else None for topic in topics]
