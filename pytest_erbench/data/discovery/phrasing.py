"""How a column is spoken of: its noun, and the phrase that attaches its value to a row."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pytest_erbench.data.discovery.columns import Column, Role, lies_within, place_size
from pytest_erbench.data.discovery.entities import Entity
from pytest_erbench.data.discovery.words import Name, section, terms
from pytest_erbench.data.fd import quote_name

_TIME_WORDS = ("year", "yr", "date", "on", "in", "of", "first")


def noun_of(column: Column, entity: Entity) -> str:
    if column.role is Role.LABEL:
        if len(entity.label) == 1:
            return "title" if column.type == "title" else "name"
        return "first name" if column == entity.label[0] else "last name"
    if event := _event(column, entity):
        return f"{_aspect(column)} of {section('events')[event][0]}"
    words = column.words
    # In a table of tracks, TrackGenre is just the genre; but "country code" stays whole.
    if column.role in (Role.TRAIT, Role.TIME, Role.MEASURE):
        words = words.without(entity.noun.words) or words
    if column.role is Role.TIME and not {"year", "yr", "date"} & set(words.words):
        return f"{words} {column.type}"
    if column.role is Role.CODE and not (
        words.mentions("codes") or words.mentions("standard_codes")
    ):
        return f"{words} code"
    return str(words if column.tolerance is not None else words.singular())


def phrase_of(column: Column, entity: Entity) -> str:
    noun = noun_of(column, entity)
    if column.role is Role.LABEL and len(entity.label) == 1:
        return 'titled "{}"' if column.type == "title" else "named {}"
    preposition = "on" if column.type == "date" else "in"
    if event := _event(column, entity):
        return f"{event} {preposition} {{}}"
    if column.role is Role.TIME and noun in ("year", "date"):
        return f"{preposition} {{}}"
    if column.role is Role.CODE:
        return f"with the {noun} {{}}"
    phrase: str | None = section("phrases").get(Name.of(noun).term)
    if phrase is None or lies_within(column.words, entity.noun):
        return f"whose {noun} is {{}}"
    comes_from = entity.noun.is_a("people") or entity.noun.is_a("works")
    return "from {}" if phrase == "in {}" and comes_from else phrase


def _event(column: Column, entity: Entity) -> str | None:
    """What happened at the time or place that the column holds: born, for BirthDate."""
    if column.role is not Role.TIME and not column.is_place:
        return None
    rest = column.words.without((*_TIME_WORDS, *terms("places") - {"birthplace"})).term
    if not rest and column.role is Role.TIME and entity.noun.is_a("works"):
        return "published" if entity.noun.is_a("books") else "released"
    events: dict[str, list[str]] = section("events")
    return next((event for event, nouns in events.items() if rest in (event, *nouns)), None)


def _aspect(column: Column) -> str:
    if column.role is Role.TIME:
        return column.type
    return "place" if column.words.head == "birthplace" else column.words.head


def describe(
    entity: Entity,
    determinants: Sequence[Column],
    dependent: Column,
    onward: tuple[Entity, Column] | None,
) -> str:
    """Template text to follow the noun: titled "{Name}" on an album by {ArtistId}."""
    columns = [*determinants] if onward else [*determinants, dependent]
    columns.sort(key=lambda each: (each not in entity.label, place_size(each.words)))
    phrases = [_filled(phrase_of(each, entity), each.name) for each in columns]
    if onward:
        phrases.append(_through(entity, dependent, *onward))
    if entity.label[1:]:
        phrases[:2] = ["named " + " ".join(_filled("{}", each.name) for each in entity.label)]
    clauses = [each for each in phrases if each.startswith(("whose ", "that "))]
    plain = [each for each in phrases if each not in clauses]
    # "in Austin, Texas", not "in Austin in Texas"
    text = re.sub(r"(\bin \{[^{}]+\}) in (?=\{)", r"\1, ", " ".join(plain))
    return f"{text} {' and '.join(clauses)}".strip()


def indefinite(noun: str) -> str:
    return f"{'an' if re.match('[aeio]|u(?![nst][aeiou])', noun.lower()) else 'a'} {noun}"


def _through(entity: Entity, link: Column, target: Entity, end: Column) -> str:
    """The link's phrase, with its value described and not named."""
    noun = noun_of(link, entity)
    is_shadowed = entity.table.find(end.name) is not None
    value = _filled(phrase_of(end, target), f"{link.name}.{end.name}" if is_shadowed else end.name)
    phrase = phrase_of(link, entity).replace(f"the {noun} ", "")
    return ("with {}" if phrase.startswith("whose ") else phrase).replace(
        "{}", f"{indefinite(noun)} {value}"
    )


def _filled(phrase: str, field: str) -> str:
    return phrase.replace("{}", f"{{{quote_name(field)}}}")
