from csv import DictReader
from pathlib import Path

import pytest
from click.testing import CliRunner

from pytest_erbench.cli import main
from support.runs import cached, results, run, save


@pytest.fixture
def report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "good.json", run(results("+" * 20, model="good")), "min A=0.5")
    save(tmp_path / "poor.json", run(results("-" * 20, model="poor")), "min A=0.5")
    return lambda line: CliRunner().invoke(main, ["report", *line.split()])


@pytest.mark.parametrize(("name", "word", "status"), [("good", "passed", 0), ("poor", "failed", 1)])
def test_the_status_is_the_verdict_and_files_are_written_either_way(report, name, word, status):
    done = report(f"{name}.json --html out/r.html --markdown r.md --csv r.csv")
    assert done.exit_code == status
    assert f"gate {word}" in done.output
    assert f"Gate {word}" in Path("out/r.html").read_text("utf-8")
    assert f"Gate {word}" in Path("r.md").read_text("utf-8")
    assert len(Path("r.csv").read_text("utf-8").splitlines()) == 21


def test_a_dash_sends_one_format_alone_to_standard_output(report):
    done = report("good.json --markdown -")
    assert done.stdout.startswith("## ✅ Gate passed")
    assert "erbench gate" not in done.stdout


def test_cached_replies_get_no_verdict_unless_reuse_is_given(report):
    save(Path("old.json"), run(cached(results("+" * 20))), "min A=0.5")
    refused = report("old.json")
    assert refused.exit_code == 1
    assert "gate inconclusive" in refused.output
    assert "--reuse" in refused.output
    assert report("old.json --reuse").exit_code == 0


def test_redaction_covers_the_terminal_and_says_what_it_does_not_cover(report):
    assert "film number" in report("poor.json").output
    done = report("poor.json --redact --csv r.csv")
    assert "film number" not in done.output
    assert "not redacted" in done.stderr


def test_several_reports_make_a_leaderboard(report):
    done = report("poor.json good.json --csv board.csv")
    assert done.exit_code == 0
    assert "good is ahead of poor" in done.output
    rows = DictReader(Path("board.csv").read_text("utf-8-sig").splitlines())
    assert [(row["rank"], row["model"], row["ahead_of"]) for row in rows] == [
        ("1", "good", "poor"),
        ("2", "poor", ""),
    ]


def test_the_models_of_one_report_can_be_ranked(report):
    save(Path("both.json"), run("+-", results("++", model="other")))
    assert "no difference is shown to be real" in report("both.json --leaderboard").output
    assert "domain general, by SR" in report("both.json --metric sr").output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("nowhere.json", "nowhere.json"),
        ("good.json --html good.json", "named twice"),
        ("good.json --html - --csv -", "named twice"),
        ("good.json --html .", "it is a folder"),
        ("good.json --metric fame", "'fame' is not one of"),
    ],
)
def test_bad_input_exits_with_4(report, line, message):
    done = report(line)
    assert done.exit_code == 4
    assert message in done.stderr
