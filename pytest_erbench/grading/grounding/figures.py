"""Numbers, dates, times and codes: any spelling will do, but every digit counts."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from rapidfuzz.distance import OSA

from pytest_erbench.grading.grounding.document import Document, Support
from pytest_erbench.grading.grounding.words import has_content
from pytest_erbench.values.base import Keyword
from pytest_erbench.values.code import Code
from pytest_erbench.values.date import Day
from pytest_erbench.values.number import StatedNumber

CURRENCIES = {
    "USD": r"\$|\busd|\bdollars?\b",
    "EUR": r"€|\beur(?:os?)?(?![a-z])",
    "GBP": r"£|\bgbp|\bpounds?\b",
    "JPY": r"¥|\bjpy|\byen\b",
    "INR": r"₹|\binr|\brupees?\b",
}
CLOCK = re.compile(
    r"(?<![\d:])(?P<hour>[012]?\d)"
    r"(?::(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?|(?= ?[ap]\.?m\b))"
    r"(?: ?(?P<half>[ap])\.?m\b\.?)?(?!\d)",
    re.IGNORECASE,
)

_UNIT = re.compile(r"[ -]?([a-z]+)")
_UNITS = {
    "cm": "centimetre",
    "g": "gram",
    "h": "hour",
    "hr": "hour",
    "kg": "kilogram",
    "km": "kilometre",
    "lb": "pound",
    "mg": "milligram",
    "ml": "millilitre",
    "mm": "millimetre",
    "yr": "year",
}
_PERCENT = re.compile(r" ?(?:%|per ?cent)")
_SHORTEST_REGROUPED = 6  # characters; shorter codes with other separators are other codes


def number(value: Decimal, document: Document, *, whole: bool) -> Support:
    """`whole`: it was given without decimals, so it may be a rounding."""
    found = [
        each for stated in document.numbers if (each := _reading(value, stated, document, whole))
    ]
    if found:
        return min(found, key=lambda support: support.score)
    places = (
        (f"{n.value.normalize():f}", document.source(n.start, n.end)) for n in document.numbers
    )
    return _altered(f"{value.normalize():f}", places, document, "number")


def _reading(
    value: Decimal, stated: StatedNumber, document: Document, whole: bool
) -> Support | None:
    text = document.folded.lower
    if stated.value == value:
        score, reason = 0.1, "the same number"
    elif stated.value == value * 100 and _PERCENT.match(text, stated.end):
        score, reason = 0.2, "the same share, as a percentage"
    elif stated.value == -value:
        bracketed = (
            text[stated.start - 1 : stated.start] + text[stated.end : stated.end + 1] == "()"
        )
        score, reason = (0.2, "an amount in brackets") if bracketed else (0.6, "the sign differs")
    elif whole and abs(value) >= 10 and abs(stated.value - value) <= Decimal("0.5"):
        score, reason = 0.6, "rounded"
    else:
        return None
    return Support(score, reason, document.source(stated.start, stated.end))


def quantity(value: Decimal, unit: str, document: Document) -> Support:
    """A number with its unit, which may be abbreviated on either side."""
    found = []
    for stated in document.numbers:
        if stated.value == value:
            after = _UNIT.match(document.folded.lower, stated.end)
            span = document.source(stated.start, after.end() if after else stated.end)
            if after is None or not has_content(after[1]):
                found.append(Support(0.5, "the document gives no unit", span))
            elif _same_unit(after[1], unit):
                found.append(Support(0.2, "the same quantity", span))
            else:
                found.append(Support(0.8, f"the document has {document.quote(span)} instead", span))
    if found:
        return min(found, key=lambda support: support.score)
    return replace(number(value, document, whole=False), score=0.9)


def _same_unit(one: str, other: str) -> bool:
    short, long = sorted((one.removesuffix("s"), other.removesuffix("s")), key=len)
    return short == long or _UNITS.get(short, short)[:7] == long[:7] or long[:3] == short


def date(days: list[Day], document: Document) -> Support:
    """`days` are the readings of the value: 01/02/2024 has two."""
    for start, end, stated in document.dates:
        if any(day in stated or day in [(y, m, None) for y, m, _ in stated] for day in days):
            if len(set(stated)) > 1:
                return Support(0.3, "one reading of the date", document.source(start, end))
            return Support(0.1, "the same date", document.source(start, end))
    places = (
        (_digits(day), document.source(start, end))
        for start, end, stated in document.dates
        for day in stated
    )
    return _altered(_digits(days[0]), places, document, "date")


def _digits(day: Day) -> str:
    return f"{day[0]:04}{day[1]:02}{day[2] or 0:02}"


def time(value: re.Match[str], document: Document) -> Support:
    for stated in CLOCK.finditer(document.text):
        if _clock(value) in (_clock(stated), (*_clock(stated)[:2], 0)):
            return Support(0.1, "the same time", stated.span())
    return Support(0.9, "no such time is in the document")


def _clock(found: re.Match[str]) -> tuple[int, int, int]:
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"].lower() == "p")
    return hour, int(found["minute"] or 0), int(found["second"] or 0)


def code(value: str, document: Document) -> Support:
    if found := re.search(rf"(?<!\S){re.escape(value)}(?!\S)", document.text):
        return Support(0.0, "copied", found.span())
    for match in Code().find(Keyword(value), document.text):
        return Support(0.1, "the same code", (match.start, match.end))
    bare = re.sub(r"[\W_]", "", value)
    if len(bare) >= _SHORTEST_REGROUPED and re.search(r"\d", bare) and "@" not in value:
        regrouped = r"[-./() ]{0,2}".join(map(re.escape, bare))
        pattern = rf"(?<!\w)(?<!\w[-./]){regrouped}(?![-./]?\w)"
        if found := re.search(pattern, document.text, re.IGNORECASE):
            return Support(0.1, "the same code, grouped otherwise", found.span())
    if "@" not in value and len(bare) > 2 and not value.isalpha():
        parts = r"[-_ ]".join(map(re.escape, re.split(r"[-_ ]", value)))
        # A host is in its URL and 2.1 in v2.1, but INV-1 is not in INV-1-B.
        if found := re.search(rf"(?<![\w.-])v?{parts}(?![-.]?\w)", document.text, re.IGNORECASE):
            return Support(0.2, "the same code, set otherwise", found.span())
    tokens = re.finditer(r"\w(?:\S*\w)?", document.text)
    return _altered(value.lower(), ((t[0].lower(), t.span()) for t in tokens), document, "code")


def currency(name: str, document: Document) -> Support:
    found = re.search(CURRENCIES[name], document.text, re.IGNORECASE)
    if found:
        return Support(0.2, "the same currency", found.span())
    return Support(0.9, f"the document has no amount in {name}")


def _altered(
    value: str, places: Iterable[tuple[str, tuple[int, int]]], document: Document, what: str
) -> Support:
    """The value is not there. If one is that differs by a slip, that is the evidence."""
    for other, span in places:
        if len(value) > 2 and OSA.distance(value, other, score_cutoff=1) == 1:
            return Support(0.9, f"the document has {document.quote(span)} instead", span)
    return Support(1.0, f"no such {what} is in the document")
