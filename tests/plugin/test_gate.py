import json
from xml.etree import ElementTree

import pytest

from support.films import RELAY, denier, expert, expert_until, make_films, overall, year_in

SERVER_ERROR = (500, {"error": {"message": "overloaded"}})
NO_RETRIES = "--erbench-model-option=retries=0"
GATED_PROJECT = '[tool.pytest.ini_options]\nerbench_min = ["AR=0.9"]\n'


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ("--erbench-min=A=0.6", 0),
        ("--erbench-min=A=0.61", 1),
        ("--erbench-max=H=0.4", 0),
        ("--erbench-max=kind.negated:H=0.39", 1),
    ],
)
def test_the_rule_decides_the_status(served, server, report, rule, status):
    server.answer = expert_until(1952)
    result = served(rule, "--erbench-json=report.json")
    assert result.ret == status
    assert report()["gate"]["status"] == ("failed" if status else "passed")
    assert result.parseoutcomes().get("failed", 0) == status


def test_rules_are_cases_in_junit_but_not_in_lastfailed(erbench, server, pytester):
    server.answer = denier
    erbench("--erbench-min=A=0.5", "--erbench-max=M=0.5", "--junitxml=junit.xml")
    cases = ElementTree.parse(pytester.path / "junit.xml").findall(
        ".//*[@classname='erbench-gate']"
    )
    assert len(cases) >= 2
    assert sum(case.find("failure") is not None for case in cases) == 1
    last_failed = pytester.path / ".pytest_cache/v/cache/lastfailed"
    assert not last_failed.exists() or json.loads(last_failed.read_text()) == {}


@pytest.mark.parametrize("rules", [[], ["--erbench-max=H=1"]])
def test_a_run_of_failed_requests_is_not_green(served, server, report, rules):
    server.answer = lambda _: SERVER_ERROR
    result = served(NO_RETRIES, "--erbench-json=report.json", *rules)
    assert result.ret == 1
    assert report()["gate"]["status"] == "inconclusive"
    assert (overall(report())["n"], overall(report())["A"]) == (0, None)


@pytest.mark.parametrize(("rules", "status"), [(["A=0.8"], 0), (["A=0.9"], 1)])
def test_permitted_errors_count_as_wrong(erbench, server, rules, status):
    server.answer = lambda q: SERVER_ERROR if year_in(q) == 1950 else expert(q)
    result = erbench(NO_RETRIES, "--erbench-max=errors=2", f"--erbench-min={rules[0]}")
    assert result.ret == status
    assert result.parseoutcomes()["unanswered"] == 2


def test_a_rejected_key_stops_the_run_at_once(served, server):
    server.answer = lambda _: (401, {"error": {"message": "bad key"}})
    result = served("--erbench-concurrency=1")
    assert result.ret == 1
    assert len(server.requests) == 1


def test_a_rule_with_nothing_selected_is_inconclusive(served):
    assert served("--erbench-min=A=0", "-k", "nothing_has_this_name").ret == 1


def test_nothing_selected_and_no_rule_is_pytests_own_status(served):
    assert served("-k", "nothing_has_this_name").ret == 5


def test_a_run_stopped_by_another_test_is_inconclusive(erbench, pytester, report):
    pytester.makepyfile(test_first="def test_first(): assert False")
    assert erbench("--erbench", "-x", "--erbench-min=A=0", "--erbench-json=report.json").ret == 1
    assert report()["gate"]["status"] == "inconclusive"


def test_an_exit_with_status_0_does_not_pass_the_gate(erbench, pytester):
    pytester.makepyfile(test_first="import pytest\ndef test_first(): pytest.exit('bye', 0)")
    assert erbench("--erbench", "--erbench-min=A=0").ret == 1


def test_a_passed_gate_does_not_hide_a_failed_test(erbench, pytester):
    pytester.makepyfile(test_first="def test_first(): assert False")
    assert erbench("--erbench", "--erbench-min=A=1").ret == 1


def test_a_collection_error_keeps_its_status(served, pytester):
    pytester.makepyfile(test_first="import nothing_of_this_name")
    assert served("--erbench", "--erbench-min=A=1").ret == 2


def test_no_rule_is_judged_under_lf(erbench, server):
    server.answer = denier
    result = erbench("--lf", "--erbench-min=A=1")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*not judged under --lf*"])


def test_a_rule_needs_a_named_model(pytester, films):
    result = pytester.runpytest("--erbench-db", films, "--erbench-min=A=0.5")
    assert result.ret == 4
    result.stderr.fnmatch_lines(["*needs a named model*"])


def test_the_header_names_the_default_model(pytester, films):
    result = pytester.runpytest("--erbench-db", films, "-k", "nothing_has_this_name")
    result.stdout.fnmatch_lines(["*SmolLM2-360M-Instruct (the embedded default*"])


@pytest.mark.parametrize(("model", "status"), [(expert, 0), (denier, 1)])
@pytest.mark.parametrize("spelling", ["space", "equals", "environment", "file", "report"])
def test_the_projects_gate_holds_for_an_outside_database(
    pytester, server, monkeypatch, spelling, model, status
):
    database = make_films(pytester.path / "films.db")
    pytester.makeconftest("raise SystemExit('code beside the data')")
    project = pytester.mkdir("project")
    (project / "pyproject.toml").write_text(GATED_PROJECT)
    (project / "conftest.py").write_text("def pytest_addoption(parser): parser.addoption('--mine')")
    (project / "args").write_text(f"--erbench-db\n{database}")
    (pytester.path / "old.json").write_text("{}")
    monkeypatch.chdir(project)
    if spelling == "environment":
        monkeypatch.setenv("PYTEST_ADDOPTS", "--erbench-db ../films.db")
    arguments = {
        "space": ["--erbench-db", "../films.db"],
        "equals": ["--erbench-db=../films.db"],
        "environment": [],
        "file": ["@args"],
        "report": ["--erbench-db=../films.db", "--erbench-json", "../old.json"],
    }[spelling]
    server.answer = model
    model_flags = ["--erbench-model", "m"] if spelling == "space" else [RELAY]
    result = pytester.runpytest(*arguments, *model_flags, "--mine=1")
    assert result.ret == status
    result.stdout.fnmatch_lines([f"rootdir: {project}", "erbench gate: *AR*0.9*"])


def test_a_flag_adds_to_the_rules_in_the_ini(erbench, pytester, server):
    pytester.makepyprojecttoml(GATED_PROJECT)
    server.answer = denier
    assert erbench("--erbench-min=R=0").ret == 1


def test_rules_in_the_ini_are_idle_in_an_ordinary_run(pytester, films):
    pytester.makepyprojecttoml(GATED_PROJECT + 'erbench_db = "films.db"\nerbench_json = "r.json"')
    pytester.makepyfile("def test_other(): pass")
    result = pytester.runpytest()
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*custom tests only*", "*idle*"])
    assert not (pytester.path / "r.json").exists()


def test_any_flag_wakes_the_rules_in_the_ini(pytester, films, server):
    pytester.makepyprojecttoml(GATED_PROJECT + 'erbench_db = "films.db"')
    pytester.makepyfile("def test_other(): pass")
    assert pytester.runpytest("--erbench-model=m").ret == 1


def test_a_regression_against_the_baseline_fails(pytester, server):
    make_films(pytester.path / "films.db", 40)
    flags = ("--erbench-db=films.db", RELAY)
    server.answer = expert
    pytester.runpytest(*flags, "--erbench-json=old.json")
    assert pytester.runpytest(*flags, "--erbench-baseline", "old.json").ret == 0
    server.answer = expert_until(1970)
    assert pytester.runpytest(*flags, "--erbench-baseline", "old.json").ret == 1


def test_stepwise_does_not_lose_the_gate(erbench, server):
    server.answer = lambda question: "Unsure."
    assert erbench("--erbench-min=AR=0.5", "--stepwise").ret == 1


def test_a_path_in_an_unknown_users_home_is_a_usage_error(erbench):
    assert erbench("--erbench-baseline=~nobody-of-this-name/old.json").ret == 4
