"""A made-up catalogue of any size, and models that are always right or always wrong about it."""

import re
import sqlite3
from contextlib import closing

ANNOTATIONS = """
[tables.movies]
noun = "movie"

[tables.movies.columns]
number = { type = "code", phrase = "with the catalogue number {}" }
director = { type = "person", phrase = "directed by {}" }
title = { type = "title" }

[facts.title]
fd = "movies: number, director -> title"
kinds = ["binary", "negated"]
"""
_SYLLABLES = ("ka", "lo", "mi", "ne", "pu", "ra", "so", "ti", "va", "zu")


def _word(number):
    return "".join(_SYLLABLES[int(digit)] for digit in f"{number:03}").capitalize()


def _title(number):
    return f"The {_word(number)} Harbour"


def make_catalogue(path, questions):
    rows = ((f"N{n}", f"Ada {_word(n % 997)}", _title(n)) for n in range(questions // 2))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("create table movies (number text, director text, title text)")
        db.executemany("insert into movies values (?, ?, ?)", rows)
    path.with_suffix(".erbench.toml").write_text(ANNOTATIONS)


def right(question):
    number = int(re.search(r"\bN(\d+)", question)[1])
    verdict = "Yes" if question.startswith("Is there") else "No"
    return f'{verdict}. The movie is "{_title(number)}", which has the catalogue number N{number}.'


def wrong(question):
    number = int(re.search(r"\bN(\d+)", question)[1])
    verdict = "No" if question.startswith("Is there") else "Yes"
    return f"{verdict}. That director made no movie that has the catalogue number N{number}."
