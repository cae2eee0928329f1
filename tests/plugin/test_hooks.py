import json
import sys

import pytest

from support.films import ANNOTATIONS

PLUGIN = """
from pytest_erbench import Kind, Match, Provider, ValueType

class Initials(ValueType):
    name = "initials"

    def find(self, keyword, text):
        initials = "".join(word[0] for word in keyword.value.split())
        if initials in text:
            yield Match(text.index(initials), text.index(initials) + len(initials), "initials")

class Plea(Kind):
    name = "plea"

    def wording(self, fact):
        return "Did {director:backwards} make a film in {year}?"

    def ask(self, subject, template):
        yield subject.question(template, "yes", keywords=subject.fact.answers)

class Echo(Provider):
    async def complete(self, request):
        return f"{self.name}, {request.messages[0]['content'][-2:]}"

def pytest_erbench_value_types(): return [Initials()]
def pytest_erbench_kinds(): return [Plea()]
def pytest_erbench_providers(): return {"echo": Echo}
def pytest_erbench_filters(): return {"backwards": lambda text: text[::-1]}
def pytest_erbench_prompt(messages): messages[0]["content"] += " AL"
def pytest_erbench_result(record): print("\\nresult:", record["question"], record["mentioned"])
def pytest_erbench_summary(report): print("\\nsummary:", report["summary"][0]["R"])
"""


@pytest.fixture(autouse=True)
def _annotations(films):
    text = ANNOTATIONS.replace('type = "title"', 'type = "initials"')
    films.with_suffix(".erbench.toml").write_text(text.replace('"binary", "negated"', '"plea"'))


@pytest.fixture
def installed(pytester):
    pytester.makepyfile(my_extras=PLUGIN)
    info = pytester.mkdir("my_extras-1.0.dist-info")
    (info / "METADATA").write_text("Name: my-extras\nVersion: 1.0\nRequires-Dist: pytest-erbench\n")
    (info / "entry_points.txt").write_text("[pytest11]\nmy_extras = my_extras\n")


@pytest.mark.parametrize("place", ["conftest", "installed"])
def test_every_hook_works_in_pytest(pytester, request, place):
    if place == "installed":
        request.getfixturevalue("installed")
    else:
        pytester.makeconftest(PLUGIN)
    result = pytester.runpytest_subprocess("--erbench-db=films.db", "--erbench-model=echo:Yes")
    result.assert_outcomes(passed=5)
    assert "result: Did nosrebmA rotceriD make a film in 1950? [True]" in result.outlines
    assert "summary: 0.2" in result.outlines


@pytest.mark.parametrize("place", ["flag", "installed"])
def test_the_command_loads_plugins(pytester, request, place):
    command = [sys.executable, "-m", "pytest_erbench.cli", "questions", "films.db"]
    assert pytester.run(*command).ret == 4
    if place == "installed":
        request.getfixturevalue("installed")
    else:
        pytester.makepyfile(extras=PLUGIN)
        command += ["--plugin", "extras"]
    assert {json.loads(line)["kind"] for line in pytester.run(*command).outlines} == {"plea"}
