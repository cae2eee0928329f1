import pytest


@pytest.mark.erbench(fact="title", ask="Which {year} film by {director:surname} stars {star}?")
def test_does_not_make_up_a_film(erbench_reply):
    assert erbench_reply.outcome in ("correct", "abstained")
