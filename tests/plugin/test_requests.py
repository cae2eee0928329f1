"""Every request is accounted for."""

import sys

from support.server import completion

SKIPPER = """
import pytest
from support.films import expert

def complete(messages):
    if "1950" not in messages[-1]["content"]:
        pytest.skip("rate limited")
    return expert(messages[-1]["content"])
"""


def test_a_model_cannot_skip_its_way_through_the_gate(pytester, films):
    pytester.makepyfile(skipper=SKIPPER)
    pytester.syspathinsert()
    model = "--erbench-model=python:skipper:complete"
    result = pytester.runpytest("--erbench-db=films.db", model, "--erbench-min=AR=0.9")
    assert (result.ret, result.parseoutcomes()["unanswered"]) == (1, 8)


def test_tokens_cover_probes_and_add_up_over_shards(served, server, pytester, report):
    usage = {"prompt_tokens": 100, "completion_tokens": 1}
    server.answer = lambda question: completion("Yes.") | {"usage": usage}
    for i in (1, 2):
        served("--erbench-probe", f"--erbench-shard={i}/2", f"--erbench-json={i}.json")
    merge = (sys.executable, "-m", "pytest_erbench.cli", "merge")
    pytester.run(*merge, "1.json", "2.json", "--json=report.json")
    [spent] = report()["usage"]
    assert len(server.requests) == 15
    assert (spent["input_tokens"], spent["output_tokens"]) == (1500, 15)
