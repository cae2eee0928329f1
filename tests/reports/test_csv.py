import io
from csv import DictReader

import pytest

from pytest_erbench.models.reply import Reply
from pytest_erbench.reports import csv
from pytest_erbench.scoring.assessment import assess
from support.runs import result, run


def read(*members):
    text = csv.render(assess(run(members))).encode().decode("utf-8-sig")
    return list(DictReader(io.StringIO(text, newline="")))


def test_each_result_is_a_row():
    reply = 'Yes, "Amélie";\nI think.'
    right, failed = read(
        result("+", 1, named=(1, 0), reply=Reply(text=reply), groups={"category": "drama"}),
        result("!", 2, dimensions={"method": "lexical", "factual": 0.5}),
    )
    assert (right["model"], right["outcome"], right["response"]) == ("m", "correct", reply)
    assert (right["mentioned"], right["supported"]) == ("0.5", "false")
    assert (right["column category"], failed["column category"]) == ("drama", "")
    assert (failed["error"], failed["factual"]) == ("HTTP 500: the server broke", "0.5")


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-1+1", "@SUM(1)", " \t=1+1", "\n=1", "＝1"])
def test_no_cell_is_a_formula(text):
    [row] = read(result("-", 1, reply=Reply(text=text), question=text, model=text))
    assert row["response"] == row["question"] == row["model"] == f"'{text}"


def test_control_characters_are_spelt_out():
    [row] = read(result("-", 1, reply=Reply(text="\x1b[31mNo\0")))
    assert row["response"] == r"\x1b[31mNo\x00"
