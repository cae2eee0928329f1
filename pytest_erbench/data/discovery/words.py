"""Reading the names of tables and columns as English words, by the lists in the TOML files."""

from __future__ import annotations

import functools
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r"\(.*?\)|\[.*?\]")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{3,4}")
_LONGEST_TERM = 3  # in words
_LONGEST_NAME = 200  # in characters; the rest says nothing more


@functools.cache
def section(name: str) -> dict[str, Any]:
    found: dict[str, Any] = _vocabulary()[name]
    return found


@functools.cache
def terms(name: str) -> frozenset[str]:
    return frozenset(section("lists")[name].split())


@functools.cache
def _vocabulary() -> dict[str, Any]:
    files = (Path(__file__).with_name(name) for name in ("words.toml", "phrases.toml"))
    return tomllib.loads("\n".join(each.read_text(encoding="utf-8") for each in files))


def singular(word: str) -> str:
    if word in section("singulars"):
        return str(section("singulars")[word])
    if len(word) <= 3 or word.endswith(("ss", "us", "is", "ics")) or not word.endswith("s"):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "tuses")) else word[:-1]


@dataclass(frozen=True, slots=True)
class Name:
    """A name cut into lower-case words: BirthDate, birth_date and "Birth date" are the same."""

    words: tuple[str, ...]

    @classmethod
    def of(cls, text: str) -> Name:
        spaced = _CASE_CHANGE.sub(" ", text[:_LONGEST_NAME])
        return cls(tuple(part for word in _WORD.findall(spaced.lower()) for part in _parts(word)))

    @classmethod
    def without_unit(cls, text: str) -> Name:
        """ "Area (km2)" is about an area."""
        return cls.of(_ASIDE.sub(" ", text[:_LONGEST_NAME])) or cls.of(text)

    def __bool__(self) -> bool:
        return bool(self.words)

    @property
    def term(self) -> str:
        """The whole name, as the lists would have it."""
        return "".join(self.singular().words)

    @property
    def head(self) -> str:
        """The word that says what the thing is: country, in birth_country or country_of_birth."""
        words = self.words[: self.words.index("of")] if "of" in self.words[1:] else self.words
        words = tuple(word for word in words if not word.isdigit())
        return singular(words[-1]) if words else ""

    def is_a(self, kind: str) -> bool:
        return self.term in terms(kind) or self.head in terms(kind)

    def mentions(self, kind: str) -> bool:
        words = self.words
        runs = (
            "".join(words[start : start + length])
            for start in range(len(words))
            for length in range(1, _LONGEST_TERM + 1)
        )
        listed = terms(kind)
        return any(run in listed or singular(run.rstrip("0123456789")) in listed for run in runs)

    def without(self, unwanted: Iterable[str]) -> Name:
        dropped = frozenset(unwanted)
        return Name(tuple(word for word in self.words if word not in dropped))

    def singular(self) -> Name:
        if not self.words:
            return self
        at = self.words.index("of", 1) - 1 if "of" in self.words[1:] else len(self.words) - 1
        return Name((*self.words[:at], singular(self.words[at]), *self.words[at + 1 :]))

    def __str__(self) -> str:
        spelled = list(map(_spelled, self.words))
        if len(spelled) == 2 and spelled[0] == "number" and singular(spelled[1]) != spelled[1]:
            spelled.insert(1, "of")  # num_pages
        return str(section("nouns").get(self.term) or " ".join(spelled))


def _parts(word: str) -> tuple[str, ...]:
    """A countrycode is a country code; a surname and a zipcode stay whole."""
    stem, ending = word[:-4], word[-4:]
    return (stem, ending) if ending in ("code", "name") and stem in terms("places") else (word,)


def _spelled(word: str) -> str:
    is_acronym = _CONSONANTS.fullmatch(word) and word not in terms("units")
    return str(section("spellings").get(word, word.upper() if is_acronym else word))
