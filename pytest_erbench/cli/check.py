"""`erbench check`: validate a suite's annotations, and show the rows that are left out."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

import click

from pytest_erbench.cli._options import with_extensions
from pytest_erbench.data.check import CheckedFact
from pytest_erbench.data.suite import open_suite
from pytest_erbench.questions.generate import Generated, Selection, generate, left_out_notes
from pytest_erbench.reports.terminal import printable
from pytest_erbench.run.extensions import Extensions


@click.command()
@click.argument("database", type=click.Path(path_type=Path))
@click.option("--strict", is_flag=True, help="Exit with 1 if any row breaks a dependency.")
@with_extensions
def command(database: Path, strict: bool, extensions: Extensions) -> None:
    """Validate the annotations of DATABASE, and check each fact against every row."""
    with contextlib.closing(open_suite(database, extensions.types)) as suite:
        generated = generate(suite, Selection(), extensions.kinds, extensions.filters)
        facts = [suite.checked(fact) for fact in suite.facts.values()]
    lines = [f"{suite.annotations.source}: valid"]
    for checked in facts:
        lines += ["", *_describe(checked, generated)]
    described = {
        f"{suite.name}/{checked.fact.name}: {note}"
        for checked in facts
        for note in (checked.fact.fd, *left_out_notes(checked))
    }
    if others := [note for note in generated.notes if note not in described]:
        lines += ["", *others]
    for line in lines:
        click.echo(printable(line))
    if strict and any(checked.violations.rows for checked in facts):
        raise SystemExit(1)


def _describe(checked: CheckedFact, generated: Generated) -> Iterator[str]:
    fact = checked.fact
    kinds = dict.fromkeys(each.kind for each in generated.questions if each.fact == fact.name)
    yield f"{fact.name} ({fact.fd})"
    yield f"  {checked.askable_rows:,} of {checked.rows:,} rows can be asked about"
    yield f"  kinds: {', '.join(kinds) or 'none'}"
    for each in checked.left_out:
        yield f"  left out {each.rows:,} of the rows, which {each.cause}:"
        yield from (f"    {example}" for example in each.examples)
