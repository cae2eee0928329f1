"""Hypothesis hunts for a question that the model gets wrong, and shrinks it."""

from hypothesis import given
from hypothesis import strategies as st

from pytest_erbench.strategies import model_settings, questions


@model_settings
@given(data=st.data())
def test_wording_does_not_matter(erbench_db, erbench_model, data):
    question = data.draw(
        questions(
            erbench_db, fd="movies: title, year -> director", ask="Who directed {title} ({year})?"
        )
    )
    assert erbench_model.ask(question).outcome in ("correct", "abstained")
