"""Five dimensions of one reply's reliability, each from 0 to 1."""

from pytest_erbench.grading.dimensions.measures import measure, with_outcome

__all__ = ["measure", "with_outcome"]
