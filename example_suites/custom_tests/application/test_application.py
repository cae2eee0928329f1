import pytest


@pytest.mark.erbench(
    fd="movies: title, year -> director", ask="Who directed {title} ({year})?", min_pass=0.9
)
def test_finds_the_director(erbench_reply):
    assert erbench_reply.correct
