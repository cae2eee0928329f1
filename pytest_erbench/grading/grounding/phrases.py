"""Names, free text and flags."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_erbench.grading.grounding.document import Document, Support
from pytest_erbench.grading.grounding.words import name_stems, stem, stem_at
from pytest_erbench.values.base import Keyword, Match, ValueType
from pytest_erbench.values.folding import Folded, fold
from pytest_erbench.values.names import is_proper
from pytest_erbench.values.words import ARTICLES, SPELLINGS

_ABBREVIATIONS = {
    "apt": "apartment",
    "ave": "avenue",
    "blvd": "boulevard",
    "co": "company",
    "corp": "corporation",
    "dept": "department",
    "drive": SPELLINGS["dr"],
    "inc": "incorporated",
    "ln": "lane",
    "ltd": "limited",
    "rd": "road",
    "street": SPELLINGS["st"],
}
_FLAGS = {"yes": True, "true": True, "y": True, "no": False, "false": False, "n": False}
_LONGEST_NAME = 8  # words


def verbatim(value: str, document: Document) -> Support | None:
    """The same words in the same order, whatever their case, accents and punctuation."""
    text, keys = document.folded, fold(value).keys
    if not keys:  # all symbols
        found = re.search(r"\s+".join(map(re.escape, value.split())), document.text)
        return Support(0.0, "copied", found.span()) if found else None
    for first, stop in (*text.find(keys), *_abbreviated(keys, text)):
        if not (_splits_number(text, first) or _splits_number(text, stop)):
            return Support(0.1, "the same words", document.words(first, stop))
    return None


def _abbreviated(keys: list[str], text: Folded) -> Iterator[tuple[int, int]]:
    wanted, written = ([_ABBREVIATIONS.get(key, key) for key in each] for each in (keys, text.keys))
    for first, key in enumerate(written):
        if key == wanted[0] and written[first : first + len(wanted)] == wanted:
            yield first, first + len(wanted)


def _splits_number(text: Folded, index: int) -> bool:
    """Whether a run that starts or stops here would take "5 kg" out of "2.5 kg"."""
    between_digits = text.word(index - 1)[-1:].isdigit() and text.word(index)[:1].isdigit()
    return between_digits and text.gap(index) in (".", ",")


def is_name(value: str) -> bool:
    """Whether a value is short and has capitals, as "Bank of England" or "12 High Street"."""
    text = fold(value)
    content = [i for i, word in enumerate(text.words) if stem_at(text, i) and word.isalpha()]
    capitals = sum(text.cased[text.start(index)].isupper() for index in content)
    return 0 < len(text.words) <= _LONGEST_NAME and 3 * capitals >= 2 * len(content)


def name(value: str, types: Iterable[ValueType], document: Document) -> Support:
    """Keyword matching lets a surname stand for a person. Here the rest counts as inferred."""
    found = [
        _by_match(value, match, document)
        for each in types
        for match in each.find(Keyword(value, each.name), document.text)
    ]
    if found:
        return min(found, key=lambda support: support.score)
    nearest = overlap(value, document).span
    if nearest and _is_turned(value, document.text[slice(*nearest)]):
        return Support(0.3, "the same words, turned round", nearest)
    if nearest:
        return Support(0.85, f"only {document.quote(nearest)} is in the document", nearest)
    return Support(1.0, "no such name is in the document")


def _is_turned(value: str, passage: str) -> bool:
    """As "Oxford University" is "University of Oxford"."""
    one, other = ({*fold(text).keys} - ARTICLES for text in (value, passage))
    return one ^ other == {"of"}


def _by_match(value: str, match: Match, document: Document) -> Support:
    span = match.start, match.end
    written = fold(document.text[match.start : match.end]).keys
    initials = {word[0] for word in written}
    added = set(fold(value).keys) - {*written, *initials, *ARTICLES}
    if not added or match.rule == "another name":
        return Support(0.2, "the same name, written otherwise", span)
    if match.rule == "near miss":
        return Support(0.65, f"the document spells it {document.quote(span)}", span)
    text = document.folded
    first, stop = text.span(text.from_source(match.start), text.from_source(match.end))
    if text.gap(stop) in (" ", ", ") and is_proper(text, stop):
        span = document.words(first, stop + 1)
        return Support(0.85, f"the document has {document.quote(span)} instead", span)
    # A given name or a legal form may be inferred, but not a number or a second name.
    inferable = len(added) <= 2 and "and" not in added and all(map(str.isalpha, added))
    score = 0.5 if inferable else 0.85
    return Support(score, f"the document has only {document.quote(span)}", span)


def overlap(value: str, document: Document) -> Support:
    """By the share of the value's words that one passage of the document has."""
    text = fold(value)
    wanted = {found: index for index in range(len(text.words)) if (found := stem_at(text, index))}
    hits = _best_passage(set(wanted), document, width=2 * len(text.words) + 6)
    if not hits:
        return Support(1.0, "none of its words is in the document")
    span = document.words(hits[0], hits[-1] + 1)
    present = {document.stems[index] for index in hits}
    missing = {found: index for found, index in wanted.items() if found not in present}
    for found, index in missing.items():
        # A paraphrase changes words, but not numbers or names, and it adds no "not".
        named = text.capitalised(index) and not text.opens_sentence(index)
        if found == "not" or ((named or not found.isalpha()) and found not in document.stems):
            return Support(0.85, f"the document lacks {text.written(index, index + 1)!r}", span)
    if not missing:
        if "not" not in wanted and "not" in document.stems[hits[0] : hits[-1]]:
            return Support(0.6, "one passage has all of its words, but with a negation", span)
        return Support(0.3, "one passage has all of its words", span)
    score = min(round(0.3 + 0.9 * len(missing) / len(wanted), 2), 1.0)
    return Support(score, f"one passage has {len(present)} of its {len(wanted)} words", span)


def _best_passage(wanted: set[str], document: Document, width: int) -> list[int]:
    """The places of the wanted words in the shortest passage that has the most of them."""
    places = [index for index, found in enumerate(document.stems) if found in wanted]
    counts: Counter[str | None] = Counter()
    best, bounds, first = (0, 0), (0, 0), 0
    for last, place in enumerate(places):
        counts[document.stems[place]] += 1
        while counts[oldest := document.stems[places[first]]] > 1 or place - places[first] >= width:
            counts[oldest] -= 1
            if not counts[oldest]:
                del counts[oldest]
            first += 1
        if (merit := (len(counts), places[first] - place)) > best:
            best, bounds = merit, (first, last + 1)
    return places[slice(*bounds)]


def as_flag(value: object) -> bool | None:
    if isinstance(value, bool):
        return value
    return _FLAGS.get(value.lower()) if isinstance(value, str) and len(value) > 1 else None


def flag(field: str, value: bool, document: Document) -> Support:
    """True and false are seldom written out, so the evidence is the field's own name."""
    text, cues = document.folded, set(name_stems(field))
    found = [Support(0.8, f"the document says nothing of {field!r}")]
    for index, word in enumerate(document.stems):
        if word in cues and document.stems[index + 1 : index + 2] not in [[cue] for cue in cues]:
            stated = _FLAGS.get(text.word(index + 1)) if "." not in text.gap(index + 1) else None
            if stated is not None:
                span = document.words(index, index + 2)
                if stated == value:
                    return Support(0.1, "stated", span)
                return Support(0.9, f"the document has {document.quote(span)}", span)
            negated = "not" in document.stems[max(index - 3, 0) : index]
        elif text.words[index].startswith("un") and stem(text.words[index][2:]) in cues:
            negated = True
        else:
            continue
        span = document.words(index, index + 1)
        if negated == value:
            found.append(Support(0.75, "the wording suggests the opposite", span))
        else:
            found.append(Support(0.4, "inferred from the wording", span))
    return min(found, key=lambda support: support.score)
