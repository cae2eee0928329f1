"""A small database, and models that answer questions about it in known ways."""

import json
import re
import sqlite3
from contextlib import closing

ANNOTATIONS = """
format = 1

[tables.movies]
noun = "movie"
label = "title"

[tables.movies.columns]
title = { type = "title" }
year = { type = "year" }
director = { type = "person" }

[facts.title]
fd = "movies: director, year -> title"
kinds = ["binary", "negated"]

[facts.title.templates]
binary = "Is there a movie from {year} by {director}?"
negated = "Is it true that there is no movie from {year} by {director}?"
"""

_WORDS = ["Amber", "Basalt", "Cobalt", "Dune", "Ember", "Fjord", "Granite", "Harbour"]
_NOUNS = ["Lantern", "Meridian", "Nocturne", "Orchard", "Pilgrim", "Quarry", "Regatta", "Sonata"]
FIRST_YEAR = 1950
RELAY = "--erbench-model=m=python:support.relay:complete"


def film(number):
    word, noun = _WORDS[number % 8], _NOUNS[number // 8 % 8]
    return f"{word} {noun}", FIRST_YEAR + number, f"Director {_WORDS[number % 5]}son"


def make_films(path, count=5, annotations=ANNOTATIONS):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("create table movies (title text, year integer, director text, plot text)")
        rows = [(*film(number), f"Plot number {number}.") for number in range(count)]
        db.executemany("insert into movies values (?, ?, ?, ?)", rows)
    path.with_suffix(".erbench.toml").write_text(annotations)
    return path


def year_in(question):
    return int(re.search(r"\b\d{4}\b", question)[0])


def expert(question):
    title = film(year_in(question) - FIRST_YEAR)[0]
    if "which" in question.lower():
        return f"{title}."
    return f'{"No" if "no movie" in question else "Yes"}. The movie is "{title}".'


def denier(question):
    if "which" in question.lower():
        return "Zanzibar Nights."
    return "Yes, that is true." if "no movie" in question else "No, there is no such movie."


def expert_until(year):
    return lambda question: expert(question) if year_in(question) <= year else denier(question)


def read_report(path):
    return json.loads(path.read_text("utf-8"))


def overall(report, model=None):
    rows = [row for row in report["summary"] if row["kind"] == "all"]
    return next(row for row in rows if model in (None, row["model"]))
