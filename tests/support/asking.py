"""Questions from small databases, in process, with the built-in kinds, types and filters."""

import contextlib
import hashlib

from pytest_erbench.data.suite import open_suite
from pytest_erbench.questions.custom import custom_questions
from pytest_erbench.questions.generate import Selection, generate
from pytest_erbench.questions.kinds import pytest_erbench_kinds
from pytest_erbench.questions.templates import pytest_erbench_filters
from pytest_erbench.values import BUILTIN_TYPES
from support.sql import make_database

KINDS = {kind.name: kind for kind in pytest_erbench_kinds()}

MOVIES = [
    ("title", "year", "director", "star", "studio"),
    ("Titanic", 1997, "James Cameron", "Kate Winslet", "Paramount"),
    ("Alien", 1979, "Ridley Scott", "Sigourney Weaver", "Fox"),
    ("Jaws", 1975, "Steven Spielberg", "Roy Scheider", "Universal"),
    ("Inception", 2010, "Christopher Nolan", "Elliot Page", "Warner"),
]
DIRECTORS = [
    ("name", "birth_year"),
    ("James Cameron", 1954),
    ("Ridley Scott", 1937),
    ("Steven Spielberg", 1946),
    ("Christopher Nolan", 1970),
]
TABLES = """
[tables.movies]
label = "title"

[tables.movies.columns]
title = { type = "title" }
year = { type = "year", phrase = "released in {}" }
director = { type = "person", phrase = "directed by {}", references = "directors.name" }
star = { type = "person", phrase = "starring {}", exclusive = false }

[tables.directors.columns]
birth_year = { type = "year", phrase = "born in {}" }
"""
TITLE = "movies: director, star, year -> title"
CREDITS = "movies: title, year -> director, studio"
BORN = "movies: title, year -> director -> birth_year"


def fact(fd, *lines):
    return "\n".join(["[facts.f]", f"fd = '{fd}'", *lines, ""])


def write_suite(folder, annotations, script="", **tables):
    """Without a script or tables, the four movies and their directors."""
    path = folder / "suite.db"
    path.unlink(missing_ok=True)
    if not script and not tables:
        tables = {"movies": MOVIES, "directors": DIRECTORS}
    path.with_suffix(".erbench.toml").write_text(annotations, "utf-8")
    return make_database(path, f"pragma synchronous = off; {script}", **tables)


def generated(path, kinds=None, sample=None, **selection):
    chosen = Selection(kinds=kinds and kinds.split(","), sample=sample, **selection)
    with contextlib.closing(open_suite(path, BUILTIN_TYPES)) as suite:
        return generate(suite, chosen, KINDS, pytest_erbench_filters())


def ask(path, kinds=None, **selection):
    return generated(path, kinds, **selection).questions


def ask_custom(path, **marker):
    with contextlib.closing(open_suite(path, BUILTIN_TYPES)) as suite:
        found = custom_questions(suite, Selection(), KINDS, pytest_erbench_filters(), **marker)
    return found.questions


def about(questions, value):
    return [question for question in questions if value in question.row.values()]


def keywords(question):
    return [keyword.value for keyword in question.keywords]


def word(number):
    """A made-up word that is unlike that of any other number."""
    digest = hashlib.sha256(str(number).encode()).digest()
    return "".join("bcdfghklmnprstvz"[byte % 16] + "aeiou"[byte % 5] for byte in digest[:5]).title()
