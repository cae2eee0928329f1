"""`erbench questions`: the questions of a suite as JSON Lines, without asking any model."""

from __future__ import annotations

import contextlib
import json
import sys
from pathlib import Path

import click

from pytest_erbench.cli._options import with_extensions
from pytest_erbench.data.suite import open_suite
from pytest_erbench.grading.records import question_record
from pytest_erbench.questions.generate import Selection, generate
from pytest_erbench.reports.terminal import printable
from pytest_erbench.run.extensions import Extensions


def _sample(_context: click.Context, _parameter: click.Parameter, text: str) -> int | None:
    if text.lower() == "all":
        return None
    if not text.isdecimal() or int(text) < 1:
        raise click.BadParameter(f"{text!r} is neither a number from 1 up nor 'all'.")
    return int(text)


@click.command()
@click.argument("database", type=click.Path(path_type=Path))
@click.option("--kinds", default="", metavar="A,B", help="Default: all that fit each fact.")
@click.option(
    "--sample",
    default="100",
    metavar="N|all",
    callback=_sample,
    show_default=True,
    help="Entities for each fact.",
)
@click.option("--seed", default=0, show_default=True, help="Another seed draws another sample.")
@with_extensions
def command(
    database: Path, kinds: str, sample: int | None, seed: int, extensions: Extensions
) -> None:
    """Print the questions of DATABASE as JSON Lines. No model is asked."""
    names = tuple(kinds.replace(",", " ").split())
    selection = Selection(kinds=names or None, sample=sample, seed=seed)
    with contextlib.closing(open_suite(database, extensions.types)) as suite:
        generated = generate(suite, selection, extensions.kinds, extensions.filters)
    for note in generated.notes:
        click.echo(printable(note), err=True)
    sys.stdout.writelines(f"{json.dumps(question_record(q))}\n" for q in generated.questions)
