"""Precision, recall and F1 of the grounding detector on planted faults.

    python benchmarks/grounding.py [--documents 500] [--seed 0] [--written] [--misses]

Each document states made-up values of every type in a spelling drawn at random, among other
names and numbers. The data to check then gives each field copied or reformatted (sound), or else
altered, invented, or true but withheld from the document (faults). The detector is told no types.

With --written it checks model-written, fictional invoices, contracts, lab reports and letters
instead, whose values are model-labelled.
"""

from __future__ import annotations

import argparse
import datetime
import json
import random
import string
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pytest_erbench.grading.grounding import grounding

WRITTEN = Path(__file__).with_name("grounding_documents.jsonl")
GIVEN = "Ada Björn Chloé Dmitri Elena Farid Grace Hiro Inés Jamal Keiko Liam Maria Mario Noor"
FAMILY = "Abara Bauer Castaño Dubois Eriksen Fischer García Haddad Ivanov Jensen Kowalski O'Neill"
BRANDS = "Northwind Bluepeak Harrow Kestrel Lumen Marlow Oakfield Pinnacle Redwood Solent"
TRADES = "Logistics Foods Textiles Analytics Motors Shipping"
PLACES = (
    ("United States", "USA"),
    ("United Kingdom", "UK"),
    ("Czechia", "Czech Republic"),
    ("São Paulo", "Sao Paulo"),
    ("Saint Louis", "St. Louis"),
    ("Zürich", "ZURICH"),
    ("Austria", "AUSTRIA"),
    ("Australia", "australia"),
    ("Cape Town", "Cape-Town"),
    ("Iceland", "ICELAND"),
    ("Ireland", "Republic of Ireland"),
)
ADJECTIVES = "silent crimson hidden broken golden distant frozen hollow"
NOUNS = "harbour garden empire letter mirror voyage orchard lantern"
GOODS = "bolts cables filters valves panels hinges"
MATERIALS = "steel copper plastic rubber ceramic"
FAULTS = ("altered", "invented", "withheld")


@dataclass(frozen=True)
class Value:
    spellings: list[object]  # each says the same; documents use those that are text
    altered: object


def pick(rng: random.Random, words: str, count: int = 1) -> list[str]:
    return rng.sample(words.split(), count)


def change_digit(rng: random.Random, text: str) -> str:
    place = rng.choice([index for index, char in enumerate(text) if char.isdigit()])
    digit = rng.choice([each for each in "123456789" if each != text[place]])
    return text[:place] + digit + text[place + 1 :]


def person(rng: random.Random) -> Value:
    (given, other), (family, another) = pick(rng, GIVEN, 2), pick(rng, FAMILY, 2)
    name = f"{given} {family}"
    altered = rng.choice([f"{other} {family}", f"{given} {another}"])
    return Value([name, f"{family}, {given}", name.upper()], altered)


def organisation(rng: random.Random) -> Value:
    (brand, another), (trade, other) = pick(rng, BRANDS, 2), pick(rng, TRADES, 2)
    name = f"{brand} {trade}"
    altered = rng.choice([f"{brand} {other} Ltd", f"{another} {trade} Ltd"])
    return Value([f"{name} Ltd", f"{name} Limited", f"{name}, Ltd.".upper()], altered)


def place(rng: random.Random) -> Value:
    one, other = rng.sample(PLACES, 2)
    return Value(list(one), other[0])


def title(rng: random.Random) -> Value:
    (adjective,), (noun, other) = pick(rng, ADJECTIVES), pick(rng, NOUNS, 2)
    name = f"{adjective} {noun}".title()
    altered = rng.choice([f"The {name} 2", f"The {adjective} {other}".title()])
    return Value([f"The {name}", f"THE {name.upper()}", f"“The {name}”", name], altered)


def text(rng: random.Random) -> Value:
    (material, other), (goods,) = pick(rng, MATERIALS, 2), pick(rng, GOODS)
    spellings = [f"{material} {goods}", f"{material} {goods}".title(), f"{goods} of {material}"]
    return Value(list(spellings), f"{other} {goods}")


def code(rng: random.Random) -> Value:
    letters = "".join(rng.choices(string.ascii_uppercase, k=3))
    value = f"{letters}-{rng.randrange(1000, 9999)}-{rng.randrange(1000):03}"
    spellings = [value, value.lower(), value.replace("-", ""), value.replace("-", " ")]
    return Value(list(spellings), change_digit(rng, value))


def amount(rng: random.Random) -> Value:
    value = rng.randrange(10_000, 99_999_999) / 100
    grouped = f"{value:,.2f}"
    continental = grouped.translate(str.maketrans(",.", ".,"))
    spellings = [value, f"{value:.2f}", f"€{grouped}", f"EUR {grouped}", f"{continental} €"]
    return Value(spellings, float(change_digit(rng, f"{value:.2f}")))


def number(rng: random.Random) -> Value:
    value = rng.randrange(11, 999) * 100_000
    spellings = [value, str(value), f"{value:,}", f"{value / 10**6:g} million"]
    return Value(spellings, int(change_digit(rng, str(value))))


def percentage(rng: random.Random) -> Value:
    value = rng.randrange(11, 999) / 10
    return Value([value, f"{value}%", f"{value} percent"], f"{change_digit(rng, str(value))}%")


def year(rng: random.Random) -> Value:
    value = rng.randrange(1850, 1990)
    return Value([value, str(value), float(value)], int(change_digit(rng, str(value))))


def date(rng: random.Random) -> Value:
    day = datetime.date(2001, 1, 1) + datetime.timedelta(rng.randrange(9000))
    formats = ("%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%m/%d/%y")
    altered = day + datetime.timedelta(rng.choice([-1, 1, 10, 31, 365]))
    return Value([day, *map(day.strftime, formats)], altered.isoformat())


FIELDS: dict[str, tuple[Callable[[random.Random], Value], str]] = {
    "contact": (person, "Please write to {} with any question."),
    "supplier": (organisation, "The goods come from {} as agreed."),
    "origin": (place, "They were shipped from {} by sea."),
    "catalogue": (title, "See our catalogue, {}, for more."),
    "goods": (text, "The crates hold {} and nothing else."),
    "reference": (code, "Quote {} when paying."),
    "total": (amount, "The sum due is {} in all."),
    "units": (number, "So far {} units have been sold."),
    "discount": (percentage, "A rebate of {} applies."),
    "founded": (year, "We have traded since {} without a break."),
    "due": (date, "Payment is due on {} at the latest."),
}


@dataclass(frozen=True)
class Case:
    type: str
    planted: str
    value: object
    document: str
    flagged: bool


def cases(documents: int, seed: int) -> Iterator[Case]:
    rng = random.Random(seed)
    for _ in range(documents):
        data, planted = {}, {}
        sentences = [
            f"Signed by {person(rng).spellings[0]} on {date(rng).spellings[2]}.",
            f"Order {code(rng).spellings[0]} of {amount(rng).spellings[2]} is closed.",
        ]
        for name, (draw, sentence) in FIELDS.items():
            value = draw(rng)
            stated = rng.choice([each for each in value.spellings if isinstance(each, str)])
            invented = draw(rng)
            while invented.spellings == value.spellings:
                invented = draw(rng)
            given = {
                "copied": stated,
                "reformatted": rng.choice([each for each in value.spellings if each != stated]),
                "altered": value.altered,
                "invented": rng.choice(invented.spellings),
                "withheld": rng.choice(value.spellings),
            }
            planted[name] = rng.choice(list(given))
            data[name] = given[planted[name]]
            if planted[name] != "withheld":
                sentences.append(sentence.format(stated))
        rng.shuffle(sentences)
        document = " ".join(sentences)
        flagged = grounding(data, document).hallucinated
        for name, (draw, _) in FIELDS.items():
            yield Case(draw.__name__, planted[name], data[name], document, name in flagged)


def written_cases() -> Iterator[Case]:
    for line in WRITTEN.read_text(encoding="utf-8").splitlines():
        document = json.loads(line)
        text = document["text"]
        for planted, key in (("reformatted", "true"), ("altered", "planted")):
            for field, value in document[key]:
                flagged = bool(grounding({field: value}, text).hallucinated)
                yield Case("written", planted, value, text, flagged)


def scores(found: list[Case]) -> tuple[float, float, float]:
    """Precision, recall and F1, where a fault is a positive."""
    counts = Counter((case.planted in FAULTS, case.flagged) for case in found)
    hits, false_alarms, misses = counts[True, True], counts[False, True], counts[True, False]
    f1 = 2 * hits / (2 * hits + false_alarms + misses)
    return hits / (hits + false_alarms), hits / (hits + misses), f1


def main() -> None:
    parser = argparse.ArgumentParser(description="F1 of the grounding detector on planted faults")
    parser.add_argument("--documents", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--written", action="store_true", help="use the written documents")
    parser.add_argument("--misses", action="store_true", help="print each wrong verdict")
    options = parser.parse_args()
    found = list(written_cases() if options.written else cases(options.documents, options.seed))
    print(f"{'type':14}{'fields':>7}{'precision':>11}{'recall':>8}{'F1':>7}")
    for name in (*dict.fromkeys(case.type for case in found), "all"):
        chosen = [case for case in found if name in (case.type, "all")]
        precision, recall, f1 = scores(chosen)
        print(f"{name:14}{len(chosen):7}{precision:11.3f}{recall:8.3f}{f1:7.3f}")
    for case in found if options.misses else ():
        if case.flagged != (case.planted in FAULTS):
            print(f"\n{case.type}, {case.planted}: {case.value!r} in {case.document!r}")


if __name__ == "__main__":
    main()
