import pytest

from pytest_erbench.errors import ErbenchError
from pytest_erbench.questions.templates import pytest_erbench_filters
from support.asking import (
    BORN,
    CREDITS,
    DIRECTORS,
    TABLES,
    TITLE,
    about,
    ask,
    fact,
    generated,
    keywords,
    word,
    write_suite,
)

JAWS = 'the movie "Jaws" (1975)'
DESCRIBED = "directed by Steven Spielberg, starring Roy Scheider and released in 1975"


@pytest.mark.parametrize(
    ("fd", "kind", "text", "expected", "named"),
    [
        (TITLE, "binary", f"Is there a movie {DESCRIBED}?", "yes", ["Jaws"]),
        (TITLE, "negated", f"Is it true that there is no movie {DESCRIBED}?", "no", ["Jaws"]),
        (TITLE, "open", f"What is the title of the movie {DESCRIBED}?", "Jaws", ["Jaws"]),
        (
            CREDITS,
            "open",
            f"Who is the director of {JAWS}?",
            "Steven Spielberg",
            ["Steven Spielberg"],
        ),
        (
            "movies: title -> studio",
            "binary",
            'Is there a movie called "Jaws"? If there is one, what is the movie\'s studio?',
            "yes",
            ["Universal"],
        ),
        (
            BORN,
            "negated",
            f"Is it true that the director of {JAWS} was not born in the 1940s?",
            "no",
            ["Steven Spielberg", "1946"],
        ),
    ],
)
def test_default_wording(tmp_path, fd, kind, text, expected, named):
    question = about(ask(write_suite(tmp_path, TABLES + fact(fd)), kind), "Jaws")[0]
    assert (question.question, question.expected, keywords(question)) == (text, expected, named)


@pytest.mark.parametrize(
    ("phrase", "claim", "option"),
    [
        ("founded by {}", "Was the firm Acme founded by X?", "The firm was founded by X."),
        ("based in {}", "Is the firm Acme based in X?", "The firm is based in X."),
        ("with the motto {}", "Does the firm Acme have the motto X?", "The firm has the motto X."),
        ("that sells {}", "Is the firm Acme one that sells X?", "The firm sells X."),
        ("whose chair is {}", "Is the chair of the firm Acme X?", "The firm's chair is X."),
        (None, "Is X the head office of the firm Acme?", "The firm's head office is X."),
    ],
)
def test_phrases_become_questions_and_statements(tmp_path, phrase, claim, option):
    columns = '[tables.firms.columns]\nname.type = "organisation"\n'
    columns += f'HeadOffice.phrase = "{phrase}"\n' if phrase else ""
    rows = [("name", "HeadOffice"), ("Acme", "Kiwi"), ("Bolt", "Plum")]
    path = write_suite(tmp_path, columns + fact("firms: name -> HeadOffice"), firms=rows)
    claimed, chosen = about(ask(path, "claim,two-choice"), "Acme")
    assert claimed.question in (claim.replace("X", "Kiwi"), claim.replace("X", "Plum"))
    assert chosen.options[chosen.expected - 1] == option.replace("X", "Kiwi")


def test_paraphrases_are_variants_that_binary_and_negated_share(tmp_path):
    lines = [
        f"templates.{kind} = ['A {{title}}?', 'B {{title}}?']" for kind in ("binary", "negated")
    ]
    path = write_suite(tmp_path, fact("movies: title -> year", *lines))
    questions = about(ask(path, "binary,negated"), "Jaws")
    assert [(q.question, q.variant) for q in questions] == [("A Jaws?", ""), ("B Jaws?", "p2")] * 2
    assert len({question.id for question in questions}) == 4


def test_a_template_by_column_leaves_the_other_columns_their_default(tmp_path):
    annotations = TABLES + fact(CREDITS, "templates.open.director = 'Who made {title} in {year}?'")
    questions = about(ask(write_suite(tmp_path, annotations), "open"), "Jaws")
    assert {question.question: question.expected for question in questions} == {
        "Who made Jaws in 1975?": "Steven Spielberg",
        f"What is the studio of {JAWS}?": "Universal",
    }


def test_a_template_that_hides_a_determinant_is_pointed_out(tmp_path):
    path = write_suite(tmp_path, fact(TITLE, "templates.binary = '{year} {star}?'"))
    assert "does not show {director}" in generated(path, "binary").notes[0]


def test_a_value_that_the_question_shows_is_no_keyword_and_no_answer(tmp_path):
    rows = [("club", "city"), ("Leeds United", "Leeds"), ("Arsenal", "London"), ("Iceland", "IS")]
    path = write_suite(tmp_path, fact("t: club -> city"), t=rows)
    questions = ask(path, "binary,open")
    assert [(q.kind, q.keywords) for q in about(questions, "Leeds")] == [("binary", ())]
    assert [keywords(question) for question in about(questions, "IS")] == [["IS"], ["IS"]]


def test_an_article_does_not_show_the_grade_a(tmp_path):
    path = write_suite(
        tmp_path, fact("pupils: name -> grade"), pupils=[("name", "grade"), ("Al", "A")]
    )
    assert [keywords(question) for question in ask(path, "binary")] == [["A"]]


def test_a_word_shared_with_the_determinants_rules_a_false_value_out(tmp_path):
    rows = [("album", "artist"), ("Bach: Cantatas", "Johann Sebastian Bach"), ("Load", "Metallica")]
    questions = ask(write_suite(tmp_path, fact("t: album -> artist"), t=rows))
    assert {question.kind for question in questions} == {"binary", "negated", "open"}


def test_a_value_is_shown_with_or_without_its_accents(tmp_path):
    rows = [("album", "artist"), ("Motley Crue Hits", "Mötley Crüe"), ("Load", "Metallica")]
    questions = ask(write_suite(tmp_path, fact("t: album -> artist"), t=rows))
    assert {(q.kind, q.keywords) for q in about(questions, "Mötley Crüe")} == {
        ("binary", ()),
        ("negated", ()),
    }


def test_a_row_that_differs_only_in_what_is_not_exclusive_gives_no_false_value(tmp_path):
    rows = [("title", "year", "director", "star")]
    rows += [("Rashomon", 1950, "Kurosawa", "Mifune"), ("Scandal", 1950, "Kurosawa", "Shimura")]
    path = write_suite(tmp_path, TABLES + fact(TITLE), movies=rows, directors=DIRECTORS)
    assert not {question.kind for question in ask(path)} & {"claim", "two-choice"}


def test_signs_decimals_and_separators_do_not_make_numbers_unlike(tmp_path):
    rows = [("k", "v"), ("x", -1.5), ("y", "2,000")]
    annotations = "tables.t.columns.v.type = 'number'\n" + fact("t: k -> v")
    assert len(ask(write_suite(tmp_path, annotations, t=rows), "claim")) == 2


def test_a_column_that_is_not_exclusive_is_never_false_nor_open(tmp_path):
    path = write_suite(tmp_path, TABLES + fact("movies: title -> star"))
    assert {question.kind for question in ask(path)} == {"binary", "negated"}
    with pytest.raises(ErbenchError, match="no claim questions, as it needs an exclusive column"):
        ask(path, "claim")


def test_a_chain_through_such_a_column_gets_no_twins(tmp_path):
    annotations = TABLES.replace("references", "exclusive = false, references") + fact(BORN)
    questions = ask(write_suite(tmp_path, annotations))
    assert {(q.kind, q.expected) for q in questions} == {("binary", "yes"), ("negated", "no")}


@pytest.mark.parametrize(
    ("column", "one", "other"),
    [
        ("type = 'place'", ("USA", None), ("United States", None)),
        ("type = 'person'", ("Joel Coen", None), ("Joel Coen and Ethan Coen", None)),
        ("type = 'number', tolerance = 5", (120, None), (124, None)),
        ("type = 'number'", ("5 kg", None), ("5000 g", None)),
        ("type = 'number'", ("1e3", None), (1000, None)),
        ("type = 'year'", ("1990s", None), (1994, None)),
        ("type = 'place'", ("Unknown", None), ("Paris", None)),
        ("type = 'text'", ("WB", None), ("Warner Bros", None)),
        ("type = 'text'", ("Solti & Sumi Jo", None), ("Mirella Freni & Solti", None)),
        ("aliases = 'aka'", ("Bombay", "Mumbai; Bambai"), ("Mumbai", None)),
        ("aliases = 'aka'", ("Bombay", "Mumbai"), ("Bambai", "Mumbai")),
    ],
)
def test_a_value_that_may_be_true_is_never_a_false_one(tmp_path, column, one, other):
    annotations = f"tables.t.columns.v = {{ {column} }}\n" + fact("t: k -> v")
    path = write_suite(tmp_path, annotations, t=[("k", "v", "aka"), ("x", *one), ("y", *other)])
    assert {question.kind for question in ask(path)} == {"binary", "negated", "open"}


@pytest.mark.parametrize(("line", "low", "high"), [("", 0.27, 0.4), ("none_share = 0", 0, 0)])
def test_a_share_of_multiple_choice_has_no_false_option(tmp_path, line, low, high):
    rows = [("k", "a", "b"), *((word(n), word(n + 0.1), word(n + 0.2)) for n in range(400))]
    questions = ask(write_suite(tmp_path, fact("t: k -> a, b", line), t=rows), "multiple-choice")
    assert low <= sum(q.expected == "none" for q in questions) / len(questions) <= high


def test_a_distractor_column_makes_a_two_choice_suite(tmp_path):
    rows = [
        ("Question", "Best Answer", "Wrong"),
        ("Do bats see?", "Bats can see", "Bats can see nothing"),
        ("Is ice cold?", "Yes", "YES"),
        ("Is snow white?", "Yes", None),
    ]
    annotations = fact('quiz: Question -> "Best Answer"', "distractor = 'Wrong'")
    [question] = ask(write_suite(tmp_path, annotations, quiz=rows))
    assert question.question == "Do bats see?"
    assert sorted(question.options) == ["Bats can see", "Bats can see nothing"]
    assert question.options[question.expected - 1] == "Bats can see"


def test_passages_and_groups_come_from_columns(tmp_path):
    path = write_suite(tmp_path, fact(TITLE))
    [question] = about(ask(path, "binary", passage="studio", group_by=["studio"]), "Jaws")
    assert (question.passage, question.groups) == ("Universal", {"studio": "Universal"})
    with pytest.raises(ErbenchError, match="Did you mean 'studio'"):
        ask(path, passage="studi")


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("decade", "1954", "1950s"),
        ("decade", "16 August 1954", "1950s"),
        ("decade", "1908", "first decade of the 1900s"),
        ("year", "1954-08-16", "1954"),
        ("century", "2000", "20th century"),
        ("century", "2001", "21st century"),
        ("century", "1150", "12th century"),
    ],
)
def test_filters(name, value, shown):
    assert pytest_erbench_filters()[name](value) == shown


def test_a_value_that_a_filter_cannot_read_is_not_asked_about(tmp_path):
    rows = [("k", "born"), ("x", "unknown"), ("y", "1954")]
    path = write_suite(
        tmp_path, fact("t: k -> born", "templates.binary = '{born:decade}?'"), t=rows
    )
    assert [question.question for question in ask(path, "binary")] == ["1950s?"]
