"""Every expected answer, over generated schemas and rows, is what independent SQL says it is."""

import contextlib
import sqlite3

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pytest_erbench.errors import ErbenchError
from support.asking import ask, fact, word, write_suite


@st.composite
def databases(draw):
    """A chain of one to three tables, with repeats, violations, NULLs and dangling keys."""
    depth = draw(st.integers(1, 3))
    key_type = draw(st.sampled_from(["integer", "text"]))
    declared = draw(st.booleans())

    def column(name, size):
        return st.sampled_from([*(word(f"{name}{n}") for n in range(size))] * 4 + [None])

    script, annotations, tables = [], [f"tables.t0.complete = {draw(st.booleans())}".lower()], {}
    for level in range(depth):
        linked = level + 1 < depth
        reference = f"references t{level + 1}" if linked and declared else ""
        script.append(
            f"create table t{level} (id {key_type} primary key, name, a, b, x, y, "
            f"link {key_type} {reference});"
        )
        annotations.append(f"tables.t{level}.label = 'name'")
        if linked and not declared:
            annotations.append(f"tables.t{level}.columns.link.references = 't{level + 1}.id'")
        row = st.tuples(*(column(c, 4) for c in "abxy"), st.integers(0, 4))
        rows = draw(st.lists(row, min_size=4, max_size=14 if level == 0 else 4))
        header = ("id", "name", "a", "b", "x", "y", "link")
        tables[f"t{level}"] = [header, *((n, word((level, n)), *r) for n, r in enumerate(rows))]
    determinants = draw(st.sampled_from([["a", "b"], ["name"], ["a"]]))
    fd = f"t0: {', '.join(determinants)} -> {'link -> ' * (depth - 1)}x, y"
    return depth, determinants, "\n".join([*annotations, fact(fd)]), "".join(script), tables


@settings(max_examples=60)
@given(databases(), st.integers(0, 9))
def test_expected_answers_agree_with_sql(tmp_path_factory, database, seed):
    depth, determinants, annotations, script, tables = database
    path = write_suite(tmp_path_factory.mktemp("sql"), annotations, script, **tables)
    joins = "".join(f" left join t{n} on t{n}.id = t{n - 1}.link" for n in range(1, depth))
    keys = ", ".join(f"t0.{column}" for column in determinants)
    with contextlib.closing(sqlite3.connect(path)) as db:
        selected = f"select {keys}, t{depth - 1}.x, t{depth - 1}.y from t0 {joins}"
        joined = db.execute(selected).fetchall()
    try:
        questions = ask(path, seed=seed)
    except ErbenchError as error:
        assume("gives no questions" not in str(error))
        raise
    for question in questions:
        rows = [row for row in joined if all(v and v in question.question for v in row[:-2])]
        truths = {c: {row[i] for row in rows} - {None} for c, i in (("x", -2), ("y", -1))}
        assert all(len(values) == bool(rows) for values in truths.values())

        def holds(text, truths=truths):
            return any(value in text for values in truths.values() for value in values)

        wrong = [number for number, option in enumerate(question.options, 1) if not holds(option)]
        if question.kind in ("binary", "negated"):
            is_true = holds(question.question) if depth > 1 else bool(rows)
            assert question.expected == ("yes" if is_true == (question.kind == "binary") else "no")
        elif question.kind == "claim":
            assert question.expected == ("yes" if holds(question.question) else "no")
        elif question.kind == "two-choice":
            assert wrong == [3 - question.expected]
        elif question.kind == "multiple-choice":
            assert (wrong or ["none"]) == [question.expected]
        else:
            column = question.question.removeprefix("What is the ").removeprefix("Who is the ")[0]
            assert {question.expected} == (truths[column] or {"none"})
