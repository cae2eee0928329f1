import pytest

from pytest_erbench.grading.explain import explain
from pytest_erbench.grading.result import Result
from pytest_erbench.models.reply import Reply
from support.grading import BINARY, OPEN, WHICH_FALSE, graded

FORMS = [BINARY, WHICH_FALSE, OPEN]


@pytest.mark.parametrize("question", FORMS)
@pytest.mark.parametrize("text", ["", "<think>Yes, Titanic, option 3", "Let me think about"])
def test_a_reply_cut_off_before_its_answer_is_an_error_that_names_the_limit(question, text):
    result = graded(question, text, finish_reason="length")
    assert (result.outcome, result.answer, result.supported) == ("error", None, None)
    assert "token limit" in result.error


@pytest.mark.parametrize("question", FORMS)
def test_rambling_to_our_own_limit_is_unreadable(question):
    result = graded(question, "Let me think about", finish_reason="length", rambled=True)
    assert (result.outcome, result.error) == ("unreadable", None)


def test_a_reply_cut_off_after_its_verdict_is_graded():
    result = graded(BINARY, "Yes, it is Tit", finish_reason="length")
    assert (result.outcome, result.mentioned) == ("correct", (False,))


def test_an_empty_reply_is_unreadable():
    assert graded(BINARY, " ", finish_reason="stop").outcome == "unreadable"


@pytest.mark.parametrize("sign", [{"refused": True}, {"finish_reason": "content_filter"}])
def test_a_refusal_abstains_whatever_its_words(sign):
    assert graded(BINARY, "No.", **sign).outcome == "abstained"


def test_a_failed_request_keeps_its_message():
    result = graded(BINARY, "", error="HTTP 500")
    assert (result.outcome, result.error) == ("error", "HTTP 500")


def test_a_grade_explains_its_answer_its_keyword_and_the_denial():
    text = "**No.** Cameron made “Titanic”, but Winslet isn’t in it."
    result = Result(question=BINARY, model="m", reply=Reply(text=text), grade=graded(BINARY, text))
    assert explain(result) == [
        'answered no (opening word: "No"); expected yes',
        'names Titanic (exact: "Titanic")',
        'does not support Titanic (denies the fact: "but Winslet isn’t in it")',
    ]
