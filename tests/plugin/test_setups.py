"""The paper's other set-ups."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from pytest_erbench.cli import main
from pytest_erbench.grading.records import result_record
from pytest_erbench.reports.json_reader import read_run
from support.films import ANNOTATIONS, RELAY, expert, make_films, year_in
from support.server import completion


def test_the_probe_asks_once_per_entity(erbench, server, report):
    def answer(question):
        if question.startswith("Do you know"):
            return "Yes." if "Amber" in question else "No, I don't."
        return expert(question)

    server.answer = answer
    assert erbench("--erbench-probe", "--erbench-json=report.json").ret == 0
    assert len(server.requests) == 15
    assert [record["known"] for record in report()["results"]].count(True) == 2


def test_a_failed_probe_is_an_error(erbench, server):
    server.answer = lambda q: (500, {}) if q.startswith("Do you know") else expert(q)
    assert erbench("--erbench-probe", "--erbench-model-option=retries=0").ret == 1


@pytest.mark.parametrize("style", [[], ["--erbench-chain-of-thought"]])
def test_shots_are_balanced_and_from_outside_the_sample(pytester, server, style):
    make_films(pytester.path / "films.db", 40)
    flags = ("--erbench-db=films.db", RELAY, "--erbench-kinds=binary")
    assert pytester.runpytest(*flags, "--erbench-sample=10", "--erbench-shots=4", *style).ret == 0
    asked = set(map(year_in, server.asked))
    for request in server.requests:
        shown = [message["content"] for message in request["messages"][1:-1]]
        assert not asked & set(map(year_in, shown[::2]))
        assert sorted("Yes" in answer for answer in shown[1::2]) == [False, False, True, True]
        assert all(("Final answer" in answer) == bool(style) for answer in shown[1::2])


def test_shots_need_entities_outside_the_sample(erbench):
    result = erbench("--erbench-shots=2")
    assert result.ret == 4
    result.stderr.fnmatch_lines(["*too few entities*"])


@pytest.mark.parametrize(
    ("source", "passage"), [("plot", "Plot number 0."), ("hook", "Found 1950")]
)
def test_retrieval_shows_a_passage_and_leaves_the_question_as_written(
    erbench, server, pytester, source, passage
):
    pytester.makeconftest(
        "def pytest_erbench_passage(question): return f'Found {question.row[\"year\"]}'"
    )
    erbench(f"--erbench-retrieve={source}")
    [request] = [
        r
        for r in server.requests
        if r["messages"][-1]["content"].startswith("Is there a movie from 1950")
    ]
    assert passage in request["messages"][0]["content"]


def test_images_are_sent_with_the_question(served, server, films):
    (films.parent / "poster.gif").write_bytes(b"GIF89a")
    with closing(sqlite3.connect(films)) as db, db:
        db.execute("alter table movies add column poster text default 'poster.gif'")
    annotations = ANNOTATIONS.replace("kinds =", 'image = "poster"\nkinds =')
    films.with_suffix(".erbench.toml").write_text(annotations)
    served().assert_outcomes(passed=10)
    image, _ = server.requests[0]["messages"][-1]["content"]
    assert image["image_url"]["url"] == "data:image/gif;base64,R0lGODlh"


def test_two_choice_can_be_scored_by_logprobs(served, server, films, report):
    films.with_suffix(".erbench.toml").write_text('[facts.who]\nfd = "movies: title -> director"')
    top = [{"token": " 1", "logprob": -2.0}, {"token": " 2", "logprob": -0.2}]
    tokens = [
        {"token": "Option", "logprob": 0, "top_logprobs": []},
        {**top[0], "top_logprobs": top},
    ]
    body = completion("Option 1")
    body["choices"][0]["logprobs"] = {"content": tokens}
    server.answer = lambda _: body
    served("--erbench-kinds=two-choice", "--erbench-logprobs", "--erbench-json=report.json")
    assert {record["answer"] for record in report()["results"]} == {2}


def export(database, *flags):
    return CliRunner().invoke(main, ["export", str(database), *flags])


def test_export_and_runs_never_share_an_entity(pytester, server):
    database = make_films(pytester.path / "films.db", 60, f"holdout = 0.25\n{ANNOTATIONS}")
    chats = [
        json.loads(line)["messages"] for line in export(database, "--seed=1").stdout.splitlines()
    ]
    trained = {year_in(chat[-2]["content"]) for chat in chats}
    pytester.runpytest("--erbench-db=films.db", RELAY, "--erbench-seed=2")
    tested = set(map(year_in, server.asked))
    assert len(trained) > len(tested) > 0
    assert len(trained) + len(tested) == len(trained | tested) == 60
    assert all(chat[-1]["role"] == "assistant" for chat in chats)


def test_export_needs_a_holdout(films):
    result = export(films)
    assert result.exit_code == 4
    assert "holdout" in result.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "--erbench-dimensions --erbench-method=lexical",
        "--erbench-kinds=extraction",
        "--erbench-probe --erbench-by=director",
        "--erbench-retrieve=plot --erbench-chain-of-thought",
        "--erbench-kinds=two-choice --erbench-logprobs",
    ],
)
def test_each_setups_report_is_read_back_whole(erbench, pytester, films, report, flags):
    annotations = films.with_suffix(".erbench.toml")
    annotations.write_text(annotations.read_text().replace('kinds = ["binary", "negated"]', ""))
    erbench(*flags.split(), "--erbench-json=report.json")
    records = [result_record(each) for each in read_run(pytester.path / "report.json").results]
    assert json.loads(json.dumps(records)) == report()["results"] != []
