"""Splits a reply into claims."""

from __future__ import annotations

import re

from pytest_erbench.grading.sentences import sentence_spans

_CLAUSE_END = re.compile(
    r";|,? \b(?:but|whereas|although|because)\b |, (?=not\b)|(?= rather than )"
    # A negation holds for its own clause only.
    r"|(?:,? and|, who|, which) (?=(?:\w+ ){0,2}(?:not|never|\w+n['’]t)\b)"
)
# The verdict is checked as a whole, so it is no part of any other claim.
_VERDICT = re.compile(
    r"^\W*(?:(?:the )?(?:final |correct )?answer(?: is|:)\W*)?"
    r"(?:(?:definitely|certainly|absolutely|probably|maybe|perhaps),? )?"
    r"(?:(?:yes|no|none|unsure|\d)(?=[,:!]|\.(?!\d)| [-–—]|$)"
    r"|option \d+(?: is (?:the )?(?:false|true|wrong|(?:in)?correct)(?: one| option)?)?)\W*",
    re.IGNORECASE,
)
# Remarks on what the model knows say nothing about the world.
_ABOUT_ITSELF = re.compile(
    r"\bI (?:do not|don['’]t|cannot|can['’]t) "
    r"|\bI(?: am|['’]m) (?:not |un)|\bI(?: am|['’]m) (?:\S+ )?(?:sure|certain|confident)\W*$",
    re.IGNORECASE,
)


def sentences(text: str) -> list[str]:
    return [text[start:end].strip() for start, end in sentence_spans(text)]


def claims(text: str) -> list[str]:
    clauses = (
        clause.strip()
        for sentence in sentences(re.sub(r"\*\*|[`#]", "", text))
        for clause in _CLAUSE_END.split(_VERDICT.sub("", sentence))
    )
    # A model that loops makes its claim once.
    return list(
        dict.fromkeys(c for c in clauses if re.search(r"\w", c) and not _ABOUT_ITSELF.search(c))
    )
