"""What a question says: the values that it shows, and whether it puts them in the negative."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

from pytest_erbench.grading import phrases
from pytest_erbench.grading.prose import pattern
from pytest_erbench.questions.question import Question
from pytest_erbench.values import words
from pytest_erbench.values.folding import fold
from pytest_erbench.values.place import country_named

_SHOWN_VALUE = re.compile(r"(?<=[ (\"])(?:[A-Z][\w'.-]*(?: [A-Z][\w'.-]*)*|\d+(?:\.\d+)?)")
_NEGATION = re.compile(r"\b(?:no|not|never|none|neither|nobody|nothing)\b|n't\b")
_UNTELLING = words.FUNCTION_WORDS | words.ORGANISATION_FORMS


@dataclass(frozen=True, slots=True)
class Given:
    """A value that the question shows."""

    value: str
    words: frozenset[str]  # any one of them refers to it


def givens(question: Question) -> list[Given]:
    """The values shown; where the question does not list them, its names and numbers."""
    values = question.given or _SHOWN_VALUE.findall(fold(question.question).cased)
    return [given for given in map(_given, values) if given.words]


def is_negated(question: Question) -> bool:
    """Whether "yes" denies the fact, as it does after "Is it true that there is no …?"."""
    if question.kind == "negated":
        return True
    stem = fold(question.question)
    if not pattern(phrases.NEGATED_QUESTION).search(stem.lower):
        return False
    text = stem.cased
    for value in question.given:  # a title may hold a "no" of its own
        if " " in value:
            text = text.replace(fold(value).cased, "")
    return _NEGATION.search(text) is not None


@lru_cache(maxsize=256)
def _given(value: str) -> Given:
    found = fold(value).words
    telling = {word for word in found if word not in _UNTELLING and len(word) > 2}
    if country := country_named(value):
        names = (*country.names, *country.adjectives)
        telling |= {name.lower() for name in names if name.lower() not in _UNTELLING}
    return Given(value, frozenset(telling or found))
