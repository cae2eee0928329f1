"""No rule that ignores the entity may beat chance, even if it knows how common each value is."""

import random
from collections import Counter
from statistics import fmean

import pytest

from support.asking import ask, fact, word, write_suite

QUESTIONS = 1000


def skewed_table(share, count):
    """The common value is also the shortest, so that length would give it away too."""
    rng = random.Random(0)
    rare = [word(n)[: 5 + n % 5] for n in range(12)]

    def value(common, share):
        return common if rng.random() < share else rng.choice(rare)

    rows = [
        (f"Item {n}", value("Usa", share), value("Big", 0.75), value("Old", 0.3))
        for n in range(count)
    ]
    counts = Counter(value for row in rows for value in row[1:])
    return [("name", "origin", "size", "style"), *rows], counts


def scores(questions, counts):
    """Each strategy's share of right answers, less that of guessing among the options."""

    def shown(question):
        if not question.options:
            return [question.given[0]]
        return [option.split()[-1].rstrip(".") for option in question.options]

    def by(measure, pick):
        def answer(question):
            values = shown(question)
            if question.options:
                return 1 + values.index(pick(values, key=measure))
            high = measure(values[0]) > middle
            return "yes" if high == (pick is max) else "no"

        middle = fmean(measure(shown(question)[0]) for question in questions)
        return answer

    strategies = {
        f"always {each}": lambda _, each=each: each for each in ("yes", "no", "none", 1, 2, 3)
    }
    for name, measure in (("frequency", counts.__getitem__), ("length", len)):
        strategies |= {f"{pick.__name__} {name}": by(measure, pick) for pick in (min, max)}
    with_none = questions[0].kind == "multiple-choice"
    chance = fmean(1 / (len(q.options) + with_none or 2) for q in questions)
    return {
        name: fmean(answer(question) == question.expected for question in questions) - chance
        for name, answer in strategies.items()
    }


@pytest.mark.parametrize("share", [0.75, 0.97])
@pytest.mark.parametrize(
    ("kind", "columns"),
    [("claim", "origin"), ("two-choice", "origin"), ("multiple-choice", "origin, size, style")],
)
def test_skew_gives_a_blind_strategy_no_edge(tmp_path, share, kind, columns):
    rows, counts = skewed_table(share, 20_000 if share > 0.9 else 4000)
    path = write_suite(tmp_path, fact(f"items: name -> {columns}"), items=rows)
    questions = ask(path, kind, sample=QUESTIONS)
    assert len(questions) == QUESTIONS
    edges = scores(questions, counts)
    assert max(edges.values()) < 0.05, edges


def test_these_strategies_do_beat_false_values_that_are_drawn_naively(tmp_path):
    (header, *rows), counts = skewed_table(0.75, 500)
    rows = [
        (*header, "wrong"),
        *((*row, "Usa" if row[1] != "Usa" else word(0)[:5]) for row in rows),
    ]
    path = write_suite(tmp_path, fact("items: name -> origin", "distractor = 'wrong'"), items=rows)
    assert scores(ask(path), counts)["max frequency"] > 0.2
