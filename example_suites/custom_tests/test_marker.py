"""Question templates as tests: one item per film."""

import pytest


@pytest.mark.erbench(
    fd="movies: director, star, year -> title",
    ask="Which {year} film by {director} stars {star}?",
)
def test_names_the_film(erbench_reply):
    assert erbench_reply.mentions(erbench_reply.row["title"])


@pytest.mark.erbench(
    fd="movies: title, year -> director",
    ask=lambda row: f"Who directed {row['title']} ({row['year']})?",
    where="year < 1980",
    sample=10,
    min_pass=0.8,  # one rule of the gate, in place of ten tests that each must pass
)
def test_knows_the_classics(erbench_reply):
    assert erbench_reply.correct
