from collections import Counter

import pytest

from support.asking import BORN, DIRECTORS, MOVIES, TABLES, TITLE, ask, fact, word, write_suite

COMPLETE = TABLES.replace('label = "title"', 'label = "title"\ncomplete = true')


def twins(questions):
    return [question for question in questions if "twin" in question.variant]


def test_absence_from_an_incomplete_table_proves_nothing(tmp_path):
    assert twins(ask(write_suite(tmp_path, TABLES + fact(TITLE)))) == []


def test_a_complete_table_gets_questions_about_what_it_lacks(tmp_path):
    found = twins(ask(write_suite(tmp_path, COMPLETE + fact(TITLE))))
    assert {(q.kind, q.expected, q.keywords) for q in found} == {
        ("binary", "no", ()),
        ("negated", "yes", ()),
        ("open", "none", ()),
    }
    # The star is not exclusive, so the director and the year alone must rule the movie out.
    real = {(director, str(year)) for _, year, director, *_ in MOVIES}
    assert not real & {(director, year) for director, _, year in (q.given for q in found)}


def test_rows_that_are_left_out_or_have_blanks_still_exist(tmp_path):
    rows = [("a", "b", "v"), ("Ash", "Red", "p"), ("Elm", "Blue", "q")]
    rows += [("ash", "BLUE ", None), (None, "Red", "r")]
    annotations = "tables.t.complete = true\n" + fact("t: a, b -> v")
    found = twins(ask(write_suite(tmp_path, annotations, t=rows), "binary"))
    assert found
    assert not [q for q in found if q.given[1] == "Red" or q.given == ("Ash", "Blue")]


@pytest.mark.parametrize("key", ["SKU-{n:04}", "{n}", "{word}", "{word} {other}"])
def test_a_single_determinant_gets_an_invented_value(tmp_path, key):
    keys = [key.format(n=n, word=word(n), other=word(-n)) for n in range(100, 300)]
    rows = [("k", "v"), *((each, word(each + "!")) for each in keys)]
    path = write_suite(tmp_path, "tables.t.complete = true\n" + fact("t: k -> v"), t=rows)
    found = twins(ask(path, "binary", sample=40))
    assert len(found) >= 36
    assert not {question.given[0] for question in found} & set(keys)


def test_a_chain_has_twins_in_any_table_and_never_in_the_true_decade(tmp_path):
    directors = [*DIRECTORS[:3], ("Steven Spielberg", 1959), DIRECTORS[4]]
    path = write_suite(tmp_path, TABLES + fact(BORN), movies=MOVIES, directors=directors)
    for seed in range(5):
        questions = ask(path, "binary", seed=seed)
        assert 2 * len(twins(questions)) == len(questions) == 8
        for question in questions:
            is_true = f"{question.row['birth_year'][:3]}0s" in question.question
            assert question.expected == ("yes" if is_true else "no")


def chain_questions(folder, birth_years):
    movies = [MOVIES[0][:3], *((word(n), 2000, word(-n - 1)) for n in range(len(birth_years)))]
    directors = [DIRECTORS[0], *((word(-n - 1), year) for n, year in enumerate(birth_years))]
    annotations = TABLES.replace("star =", "# star =") + fact(BORN)
    return ask(write_suite(folder, annotations, movies=movies, directors=directors), "binary")


def test_a_chain_asks_about_every_entity_though_neighbours_share_a_decade(tmp_path):
    questions = chain_questions(tmp_path, [1910 + n % 60 for n in range(120)])
    assert Counter(question.expected for question in questions) == {"yes": 120, "no": 120}


def test_a_skewed_chain_shows_each_decade_as_often_false_as_true(tmp_path):
    questions = chain_questions(tmp_path, [1955 if n % 4 else 1910 + n % 40 for n in range(200)])
    true, false = (
        Counter(q.given[-1] for q in questions if q.expected == each) for each in ("yes", "no")
    )
    assert true == false
    assert true["1950s"] > 20


@pytest.mark.parametrize(
    ("type_name", "one", "other"),
    [
        ("place", "USA", "United States"),
        ("title", "Rocky II", "Rocky 2"),
        ("text", "Zoë", "Zoe"),
    ],
)
def test_what_exists_under_another_spelling_is_no_twin(tmp_path, type_name, one, other):
    rows = [(one if year % 2 else other, year, word(year)) for year in range(2000, 2020)]
    rows += [("Italy", year, word(-year)) for year in range(2000, 2020)]
    annotations = f"tables.t = {{ complete = true, columns.a.type = '{type_name}' }}\n"
    path = write_suite(tmp_path, annotations + fact("t: a, b -> v"), t=[("a", "b", "v"), *rows])
    found = [question.given for question in twins(ask(path, "binary"))]
    assert found
    assert not [a for a, b in found if a in (one, other) and 2000 <= int(b) < 2020]


def test_an_invented_number_keeps_its_length_while_any_is_free(tmp_path):
    rows = [("k", "v"), *((f"SKU-{n}", word(n)) for n in range(1000, 1300))]
    path = write_suite(tmp_path, "tables.t.complete = true\n" + fact("t: k -> v"), t=rows)
    assert {len(question.given[0]) for question in twins(ask(path, "binary"))} == {len("SKU-1000")}
