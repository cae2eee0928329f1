from xml.etree import ElementTree

import pytest

from support.films import (
    ANNOTATIONS,
    RELAY,
    denier,
    expert,
    expert_until,
    make_films,
    overall,
    year_in,
)


def node_ids(result):
    return [line for line in result.outlines if "::" in line]


def test_a_database_alone_runs_its_questions_and_no_other_test(served, pytester, server):
    pytester.makepyfile(test_other="def test_other(): assert False")
    result = served()
    assert result.ret == 0
    result.assert_outcomes(passed=10)
    assert "Is there a movie from 1950 by Director Amberson?" in server.asked


def test_a_test_path_only_supplies_the_database(erbench, pytester, server):
    pytester.makepyfile(test_other="def test_other(): pass")
    result = erbench("test_other.py")
    result.assert_outcomes(passed=1)
    result.stdout.fnmatch_lines(["*films.db is for custom tests only*"])
    assert not server.requests


def test_erbench_adds_the_questions_to_an_ordinary_run(erbench, pytester):
    pytester.makepyfile(test_other="def test_other(): pass")
    erbench("--erbench").assert_outcomes(passed=11)


def test_each_outcome_has_its_own_word_and_none_fails_the_run(erbench, server):
    replies = {1950: expert, 1951: denier, 1952: lambda _: "Unsure."}
    server.answer = lambda q: replies.get(year_in(q), lambda _: "Bananas.")(q)
    result = erbench()
    assert result.ret == 0
    assert result.parseoutcomes() == {
        "passed": 2,
        "hallucinated": 2,
        "abstained": 2,
        "unreadable": 4,
    }


def test_collect_only_calls_no_model_and_judges_no_rule(erbench, server):
    result = erbench("--collect-only", "-q", "--erbench-min=A=1")
    assert result.ret == 0
    assert len(set(node_ids(result))) == 10
    result.stdout.fnmatch_lines(["*no rule is judged under --collect-only*"])
    assert not server.requests


def test_only_selected_questions_are_asked(erbench, server):
    erbench("-k", "negated").assert_outcomes(passed=5, deselected=5)
    assert len(server.asked) == 5
    assert all("no movie" in question for question in server.asked)


@pytest.mark.parametrize("place", ["films.db", "data/films.db", "../outside/films.db"])
def test_a_node_id_runs_its_question(pytester, server, place, monkeypatch):
    project = pytester.mkdir("project")
    (project / "pytest.ini").write_text("[pytest]")
    monkeypatch.chdir(project)
    database = make_films(project / place)
    if database.parent != project:
        (database.parent / "conftest.py").write_text("raise SystemExit('code beside the data')")
    server.answer = expert
    flags = ("--erbench-db", place, RELAY)
    node_id = node_ids(pytester.runpytest(*flags, "--co", "-q"))[3]
    result = pytester.runpytest(node_id, *flags, "-v")
    result.assert_outcomes(passed=1, deselected=9)
    assert any(line.startswith(node_id) for line in result.outlines)
    assert len(server.requests) == 1


def test_an_unknown_node_id_is_a_usage_error(erbench):
    result = erbench("films.db::ask[nothing]")
    assert result.ret == 4
    result.stderr.fnmatch_lines(["*not found: films.db::ask*"])


def test_outside_databases_of_one_name_do_not_collide(pytester, monkeypatch):
    for name in ("a", "b"):
        make_films(pytester.path / name / "films.db", 2, f'name = "{name}"\n{ANNOTATIONS}')
    monkeypatch.chdir(pytester.mkdir("project"))
    databases = ("--erbench-db=../a/films.db", "--erbench-db=../b/films.db")
    result = pytester.runpytest(*databases, "--erbench-model=python:os:getcwd", "--co", "-q")
    assert len(set(node_ids(result))) == 8


def test_each_model_gets_each_question(served, server, report):
    server.respond = lambda body: (expert if body["model"] == "m" else denier)(
        body["messages"][-1]["content"]
    )
    result = served("--erbench-model=bad=llama3:8b", "--erbench-json=report.json")
    assert result.parseoutcomes() == {"passed": 10, "hallucinated": 10}
    assert (overall(report(), "m")["A"], overall(report(), "bad")["A"]) == (1, 0)


def test_strict_fails_wrong_answers_and_lf_asks_only_those(erbench, server):
    server.answer = expert_until(1953)
    result = erbench("--erbench-strict")
    result.assert_outcomes(passed=8, failed=2)
    result.stdout.fnmatch_lines(["*from 1954*", "*no such movie*", "*Ember Lantern*"])
    server.requests.clear()
    server.answer = expert
    erbench("--erbench-strict", "--lf").assert_outcomes(passed=2)
    assert [year_in(question) for question in server.asked] == [1954, 1954]


def test_x_stops_and_the_window_is_bounded(pytester, server):
    make_films(pytester.path / "films.db", 60)
    server.answer = denier
    flags = ("--erbench-db=films.db", "--erbench-model=m", "--erbench-concurrency=2")
    result = pytester.runpytest(*flags, "--erbench-strict", "-x")
    assert result.ret == 1
    assert len(server.requests) <= 8


@pytest.mark.parametrize("concurrency", [1, 5])
def test_requests_run_ahead_up_to_the_concurrency(served, server, concurrency):
    server.hold_until_peak(concurrency)
    served(f"--erbench-concurrency={concurrency}").assert_outcomes(passed=10)
    assert server.peak == concurrency


def test_questions_use_autouse_fixtures(erbench, pytester):
    pytester.makeconftest("""
        import pytest

        @pytest.fixture(autouse=True)
        def note(request):
            with open("seen", "a") as file:
                file.write("x")
    """)
    erbench()
    assert (pytester.path / "seen").read_text() == "x" * 10


def test_junit_holds_any_text_that_a_model_sends(erbench, server, pytester):
    server.answer = lambda q: denier(q) + " <b>\x1b[31m]]> \ud83d"
    result = erbench("--erbench-strict", "--junitxml=junit.xml")
    assert len(ElementTree.parse(pytester.path / "junit.xml").findall(".//failure")) == 10
    assert "\x1b" not in result.stdout.str()


def test_verbose_gives_the_reason_for_each_grade(erbench):
    erbench("-v").stdout.fnmatch_lines(["*PASSED (*Amber Lantern*"])


def test_redact_keeps_rows_and_replies_out(erbench, server, pytester):
    server.answer = lambda q: denier(q) + " Confidential."
    result = erbench(
        "--erbench-redact", "--erbench-strict", "-v", "--junitxml=j.xml", "--erbench-markdown=r.md"
    )
    assert result.ret == 1
    files = [(pytester.path / name).read_text() for name in ("j.xml", "r.md")]
    for text in (result.stdout.str(), *files):
        assert not {word for word in ("amber", "lantern", "confidential") if word in text.lower()}


def test_a_run_leaves_the_database_and_its_folder_alone(pytester, server):
    database = make_films(pytester.path / "data" / "films.db")
    before = {path: path.read_bytes() for path in database.parent.iterdir()}
    assert pytester.runpytest("--erbench-db", database, RELAY).ret == 0
    assert {path: path.read_bytes() for path in database.parent.iterdir()} == before
