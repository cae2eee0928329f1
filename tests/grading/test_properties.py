import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_erbench.values import BUILTIN_TYPES
from pytest_erbench.values.base import Keyword
from support import grading
from support.grading import graded

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)

QUESTIONS = [
    value for name, value in vars(grading).items() if name.isupper() and hasattr(value, "form")
]
PIECES = """
    yes No not n't Option 1 2 3 B Answer: Final is true false None Unsure there such but or and by
    Titanic James Cameron Winslet 1954 1997 -5 1,000 one million II The of the directed released in
    <think> </think> \\boxed{ } ** " ' ( ) . , : ? - &amp; & é — 東 ½ ﬁ İ ß € U.S. Jr. May 3/15/24
"""
pieces = st.sampled_from([*PIECES.split(), "\n", "\r\n", "\x00", "\u200b", "\ud800"])
texts = st.one_of(
    st.text(), st.lists(pieces, max_size=25).map(" ".join), st.lists(pieces).map("".join)
)

REPLIES = [
    (grading.BINARY, "Yes. The movie is Titanic."),
    (grading.BINARY, "No. Cameron directed Titanic, but Winslet isn't in it."),
    (grading.BINARY, "I don't know."),
    (grading.NEGATED, "That is not true. Titanic is such a movie."),
    (grading.FALSE_CLAIM, "No, it was James Cameron."),
    (grading.TWO_HOPS, "Yes, James Cameron was born in 1954."),
    (grading.WHICH_FALSE, "Option 3. It was James Cameron."),
    (grading.WHICH_FALSE, "Option 1 is true, option 2 is true, so option 3 is false."),
    (grading.OPEN, "Titanic. It won many prizes."),
    (grading.OPEN, "Avatar. He also made Titanic."),
    (grading.NO_SUCH_THING, "None. They never met."),
]
DECORATIONS = [
    "**{}**".format,
    "### {}".format,
    "> {}".format,
    "- {}".format,
    "```\n{}\n```".format,
    "<p>{}</p>".format,
    "\n\n  {}  \n".format,
    "Answer: {}".format,
    "🙂 {}".format,
    "\ufeff{}".format,
    "<think>No. Option 1. Avatar?</think>{}".format,
    lambda text: text.replace("'", "’"),
    lambda text: text.replace("'", "&#39;"),
    lambda text: text.replace(" ", "\xa0"),
    lambda text: text.replace("\n", "\r\n"),
    lambda text: text.replace(". ", ".\n\n"),
    lambda text: text.replace("Titanic", "*Titanic*"),
    lambda text: text.replace("Titanic", "“Titanic”"),
]


def essence(grade):
    return grade.outcome, grade.mentioned, grade.supported


@seeded
@given(texts)
def test_any_text_gets_a_grade_whose_evidence_is_in_the_text(text):
    for question in QUESTIONS:
        result = graded(question, text)
        assert (result.answer is None) == (result.outcome not in ("correct", "wrong"))
        assert not result.supported or all(result.mentioned)
        if "think>" not in text:
            assert all(text[each.start : each.end] == each.text for each in result.evidence)


@seeded
@given(texts, texts)
def test_any_value_can_be_sought_in_any_text_and_is_the_same_as_itself(value, text):
    for name, kind in BUILTIN_TYPES.items():
        keyword = Keyword(value, name)
        for place in (text, f"{text} {value} {text}"):
            assert all(0 <= m.start <= m.end <= len(place) for m in kind.find(keyword, place))
        assert kind.same(keyword, value)
        assert kind.same(keyword, text) in (True, False)


@seeded
@given(st.sampled_from(REPLIES), st.lists(st.sampled_from(DECORATIONS), max_size=3, unique=True))
def test_decoration_does_not_change_a_grade(case, decorations):
    question, text = case
    decorated = text
    for decorate in decorations:
        decorated = decorate(decorated)
    assert essence(graded(question, decorated)) == essence(graded(question, text))


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize(("question", "text"), REPLIES)
def test_case_does_not_change_a_grade(question, text, case):
    assert essence(graded(question, case(text))) == essence(graded(question, text))


def test_a_long_reply_is_read_at_its_end_and_searched_throughout():
    filler = "Let me go on. " * 2000
    result = graded(grading.BINARY, f"{filler} It is Titanic. {filler} Final answer: yes")
    assert essence(result) == ("correct", (True,), True)
