import random
from collections import Counter
from contextlib import closing

import pytest

from pytest_erbench.data.suite import open_suite
from pytest_erbench.errors import ErbenchError
from pytest_erbench.questions.generate import check_columns
from pytest_erbench.values import BUILTIN_TYPES
from support.asking import ask, fact, word, write_suite

HEADER = ("name", "colour", "maker")
FACT = fact("things: name -> colour, maker")


def rows(count):
    return [(word(n), word(f"colour {n * n % 7}"), word(f"maker {n % 40}")) for n in range(count)]


def test_the_order_of_rows_changes_nothing(tmp_path):
    table = rows(300)
    table += [(name.upper(), colour, maker) for name, colour, maker in table[:100]]
    before = ask(write_suite(tmp_path, FACT, things=[HEADER, *table]), sample=40)
    random.Random(0).shuffle(table)
    assert ask(write_suite(tmp_path, FACT, things=[HEADER, *table]), sample=40) == before


def test_one_percent_more_rows_keeps_nine_questions_in_ten(tmp_path):
    before, after = (
        {(q.id, q.text, q.expected) for q in ask(path, sample=200)}
        for path in (write_suite(tmp_path, FACT, things=[HEADER, *rows(n)]) for n in (2000, 2020))
    )
    assert len(before & after) >= 0.9 * len(before)


def test_the_kinds_share_one_sample_and_each_fills_it(tmp_path):
    questions = ask(write_suite(tmp_path, FACT, things=[HEADER, *rows(500)]), sample=30)
    assert len({question.id for question in questions}) == len(questions)
    assert len({question.entity for question in questions}) == 30
    assert len({(question.entity, question.kind) for question in questions}) == 30 * 6


@pytest.mark.parametrize(("rare", "claims"), [(0, 0), (1, 2)])
def test_a_kind_that_suits_few_entities_does_not_shrink_the_sample(tmp_path, rare, claims):
    table = [("name", "colour"), *((word(n), "red" if n < rare else "blue") for n in range(200))]
    path = write_suite(tmp_path, fact("things: name -> colour"), things=table)
    questions = ask(path, "binary,claim", sample=30)
    assert len({question.entity for question in questions}) == 30
    assert [question.kind for question in questions] == ["binary"] * 30 + ["claim"] * claims


def test_where_one_kind_runs_out_the_sample_still_serves_the_next(tmp_path):
    table = [
        (word(n), "blue" if n % 20 else "red", "Acme" if n % 21 else "Zenit") for n in range(900)
    ]
    questions = ask(write_suite(tmp_path, FACT, things=[HEADER, *table]), sample=60)
    entities = Counter(kind for kind, _ in {(q.kind, q.entity) for q in questions})
    assert 0 < entities["multiple-choice"] < 60
    assert entities["claim"] == entities["binary"] == len({q.entity for q in questions}) == 60


def test_a_column_to_group_by_need_be_in_one_suite_only(tmp_path):
    (tmp_path / "other").mkdir()
    things = write_suite(tmp_path, FACT, things=[HEADER, *rows(5)])
    movies = write_suite(tmp_path / "other", fact("movies: title -> year"))
    assert all(not question.groups for question in ask(movies, group_by=["colour"]))
    suites = [open_suite(path, BUILTIN_TYPES) for path in (things, movies)]
    with closing(suites[0]), closing(suites[1]):
        check_columns(suites, ["colour", "studio"])
        with pytest.raises(ErbenchError, match="Did you mean 'colour'"):
            check_columns(suites, ["color"])


def test_a_larger_sample_begins_with_the_smaller_and_a_seed_draws_another(tmp_path):
    path = write_suite(tmp_path, FACT, things=[HEADER, *rows(500)])
    small = ask(path, "claim", sample=10)
    assert ask(path, "claim")[: len(small)] == small
    assert ask(path, "claim", sample=10, seed=1) != small


def test_ids_and_samples_are_the_same_on_every_machine(tmp_path):
    [question] = ask(write_suite(tmp_path, fact("movies: title -> year")), "binary", sample=1)
    assert question.id == "suite/f/binary/alien-cb90d0"
    assert question.entity == "movies/alien-26a79704c854"


def test_the_case_of_column_names_changes_no_question(tmp_path):
    lower, upper = (
        [(q.id, q.expected) for q in ask(write_suite(tmp_path, FACT, things=[header, *rows(30)]))]
        for header in (HEADER, tuple(map(str.upper, HEADER)))
    )
    assert lower == upper


def test_ids_differ_where_their_readable_part_does_not(tmp_path):
    keys = ["C", "C++", "!!!", "???", "東京", *(f"{'long ' * 20}{n}" for n in range(50))]
    path = write_suite(tmp_path, fact("t: k -> v"), t=[("k", "v"), *((key, 1) for key in keys)])
    ids = {question.id for question in ask(path, "binary")}
    assert len(ids) == len(keys)
    assert all(each.isascii() and len(each) < 70 for each in ids)


def test_no_seed_or_fact_moves_a_row_across_the_holdout(tmp_path):
    annotations = f"holdout = 0.2\n{FACT}[facts.g]\nfd = 'things: name, maker -> colour'"
    path = write_suite(tmp_path, annotations, things=[HEADER, *rows(500)])
    test, train = (
        {q.row["name"] for seed in (0, 1) for q in ask(path, "binary", side=side, seed=seed)}
        for side in ("test", "train")
    )
    assert not test & train
    assert len(test | train) == 500
    assert 70 <= len(test) <= 130


def test_training_questions_need_a_holdout(tmp_path):
    with pytest.raises(ErbenchError, match=r"Add `holdout = 0\.2`"):
        ask(write_suite(tmp_path, fact("movies: title -> year")), side="train")
