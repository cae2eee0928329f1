"""The examples in example_suites/custom_tests do what their README says."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from support.films import RELAY

EXAMPLES = Path(__file__).parents[2] / "example_suites"
DATABASE = EXAMPLES / "movies" / "movies.db"


@pytest.fixture(autouse=True)
def _examples(pytester, server):
    shutil.copytree(EXAMPLES / "custom_tests", pytester.path, dirs_exist_ok=True)
    with closing(sqlite3.connect(f"{DATABASE.as_uri()}?mode=ro", uri=True)) as db:
        films = db.execute("select title, year, director, star from movies").fetchall()

    def answer(question):
        for title, year, director, star in films:
            if f"{title} ({year})" in " ".join(question.split()):
                return f"{director}."
            if f"{year} film by {director} stars {star}" in question:
                return f'"{title}".'
        return "James Cameron."

    server.answer = answer


@pytest.mark.parametrize(
    ("arguments", "passed"),
    [
        (["test_marker.py", RELAY], 16),
        (["test_fixtures.py", RELAY], 1),
        (["test_properties.py", RELAY], 1),
        (["application"], 6),
        (["extensions", "--erbench-model=parrot:Unsure"], 5),
    ],
)
def test_example(pytester, arguments, passed):
    result = pytester.runpytest(*arguments, f"--erbench-db={DATABASE}", "--erbench-sample=5")
    result.assert_outcomes(passed=passed)


def test_notebook(pytester):
    result = pytester.run(sys.executable, "notebook.py", DATABASE, "m")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["negated *", "AR: *"])
