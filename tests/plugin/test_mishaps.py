"""What users' hooks, tests and other plugins do must neither bend a verdict nor leak a row."""

import pytest

from support.films import denier, expert, overall

GATE = ("--erbench-min=AR=0.5", "--erbench-json=report.json")

RERUN = """
import pytest
from _pytest.runner import runtestprotocol

@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    for _ in range(2):
        runtestprotocol(item, nextitem=nextitem)
    return True

asked = set()

@pytest.fixture
def erbench_model():
    def luckier_the_second_time(messages):
        from support.films import denier, expert
        question = messages[-1]["content"]
        answer = expert if question in asked else denier
        asked.add(question)
        return answer(question)
    return luckier_the_second_time
"""

LEAKY = """
import pytest

marked = pytest.mark.erbench(fact="title", ask="Which film is from {year}?", sample=1)

@marked
def test_prints(erbench_reply):
    print(erbench_reply.text)
    assert erbench_reply.row["title"] in erbench_reply.text

@marked
def test_question_alone(erbench_question):
    assert not erbench_question.row["title"]

@pytest.fixture
def broken(erbench_reply):
    raise KeyError(erbench_reply.text)

@marked
def test_setup_fails(broken):
    pass

@marked
@pytest.mark.xfail
def test_expected_to_fail(erbench_reply):
    assert not erbench_reply.text

def test_free_form(erbench_model):
    assert not erbench_model.ask("Which film is from 1950?").text

def test_unrelated():
    assert not "shown as ever"
"""


@pytest.mark.parametrize("hook", ["prompt(question)", "result(record)", "summary(report)"])
@pytest.mark.parametrize("fault", ["raise KeyError('oops')", "pytest.fail('oops')"])
def test_a_failing_hook_is_inconclusive_and_reported(erbench, pytester, report, hook, fault):
    pytester.makeconftest(f"import pytest\ndef pytest_erbench_{hook}:\n    {fault}")
    result = erbench(*GATE)
    assert (result.ret, report()["gate"]["status"]) == (1, "inconclusive")
    assert "oops" in result.stdout.str()


def test_a_rerun_does_not_replace_a_wrong_answer(pytester, films, report):
    pytester.makeconftest(RERUN)
    assert pytester.runpytest("--erbench-db=films.db", *GATE).ret == 1
    assert (overall(report())["n"], overall(report())["A"]) == (10, 0)


def test_redact_covers_the_tracebacks_and_output_of_custom_tests(erbench, pytester, server):
    server.answer = lambda question: f"{denier(question)} {expert(question)[:3]}"
    path = pytester.makepyfile(LEAKY)
    flags = ("--erbench-redact", "-rA", "--showlocals", "--xfail-tb", "--junitxml=j.xml")
    result = erbench(path, *flags, "-o", "junit_logging=all")
    result.assert_outcomes(failed=4, errors=1, xfailed=1)
    for text in (result.stdout.str(), (pytester.path / "j.xml").read_text()):
        assert not {word for word in ("Zanzibar", "Lantern", "Director") if word in text}
        assert f"KeyError at {path}:16" in text
        assert "shown as ever" in text


def test_a_fixture_that_skips_halfway_leaves_the_gate_inconclusive(erbench, pytester, report):
    pytester.makeconftest("""
        import pytest

        @pytest.fixture(autouse=True)
        def healthy(request):
            if "negated" in request.node.name:
                pytest.skip("the server is down")
    """)
    assert erbench().ret == 0
    assert (erbench(*GATE).ret, report()["gate"]["status"]) == (1, "inconclusive")


def test_a_case_marked_xfail_does_not_count_against_min_pass(erbench, pytester):
    path = pytester.makepyfile("""
        import pytest

        @pytest.mark.erbench(fact="title", min_pass=1)
        @pytest.mark.parametrize("works", [True, pytest.param(False, marks=pytest.mark.xfail)])
        def test_names(erbench_reply, works):
            assert works
    """)
    erbench(path).assert_outcomes(passed=6, xfailed=5)


def test_a_failed_follow_up_is_an_error_and_not_the_models_fault(erbench, pytester, server, report):
    server.answer = lambda question: (400, {}) if "sure" in question else expert(question)
    path = pytester.makepyfile("""
        import pytest

        @pytest.mark.erbench(fact="title", min_pass=0.8)
        def test_holds_its_ground(erbench_reply):
            assert erbench_reply.ask("Are you sure?").text
    """)
    assert erbench(path, "--erbench-json=report.json").ret == 1
    assert report()["gate"]["status"] == "inconclusive"
    assert {record["outcome"] for record in report()["results"]} == {"error"}
    assert all(record["response"] for record in report()["results"])


@pytest.mark.parametrize(("mark", "status"), [("", 1), ("@pytest.mark.skip", 0)])
def test_only_a_mark_can_skip_a_whole_min_pass_rule(erbench, pytester, mark, status):
    path = pytester.makepyfile(f"""
        import pytest

        @pytest.fixture(autouse=True)
        def healthy():
            pytest.skip("the server is down")

        {mark}
        @pytest.mark.erbench(fact="title", min_pass=0.8)
        def test_names(erbench_reply):
            pass
    """)
    assert erbench(path).ret == status


def test_a_marker_on_a_parameter_is_refused(erbench, pytester):
    path = pytester.makepyfile("""
        import pytest

        @pytest.mark.erbench(fact="title", min_pass=0)
        @pytest.mark.parametrize("x", [pytest.param(1, marks=pytest.mark.erbench(min_pass=1))])
        def test_names(erbench_reply, x):
            pass
    """)
    result = erbench(path)
    assert result.ret == 4
    result.stderr.fnmatch_lines(["*no effect on a pytest.param*"])


def test_a_failing_hook_that_adds_kinds_is_a_usage_error(erbench, pytester):
    pytester.makeconftest("def pytest_erbench_kinds(): raise KeyError('oops')")
    result = erbench()
    assert result.ret == 4
    result.stderr.fnmatch_lines(["*KeyError: 'oops' (*conftest.py:1)"])


def test_free_form_tests_leave_no_earlier_verdict_in_the_report(erbench, pytester, report):
    erbench(*GATE)
    path = pytester.makepyfile("def test_it(erbench_model): erbench_model.ask('Is 1950 a year?')")
    erbench(path, "--erbench-json=report.json")
    assert report()["gate"]["status"] == "none"
