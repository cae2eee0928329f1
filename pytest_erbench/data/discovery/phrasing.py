"""How a column is spoken of: its noun, and the phrase that attaches its value to a row."""

from __future__ import annotations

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
    if column.role is Role.CODE and not (words.mentions("codes") or words.mentions("standard_codes")):
        return f"{words} code"
    return str(words if column.tolerance is not None else words.singular())


def phrase_of(column: Column, entity: Entity) -> str:
    noun = noun_of(column, entity)
    if column.role is Role.LABEL and len(entity.label) == 1:
        return "titled “{}”" if column.type == "title" else "named {}"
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


def describe(entity: Entity, columns: Sequence[Column]) -> str:
    """Template text that follows the noun: titled “{Name}” on the album {AlbumId}."""
    phrases = [
        phrase_of(column, entity).replace("{}", f"{{{quote_name(column.name)}}}")
        for column in sorted(columns, key=lambda each: (each not in entity.label, place_size(each.words)))
    ]
    clauses = [each for each in phrases if each.startswith(("whose ", "that "))]
    plain = [each for each in phrases if each not in clauses]
    return " ".join([*plain, " and ".join(clauses)]).strip()
