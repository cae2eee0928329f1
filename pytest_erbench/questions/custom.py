"""The questions of a custom test: one for each entity."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from pytest_erbench.data.annotations import FactAnnotation
from pytest_erbench.data.chain import build_fact
from pytest_erbench.data.fact import Fact, Field
from pytest_erbench.data.folding import render
from pytest_erbench.data.query import check_condition
from pytest_erbench.data.suite import Suite
from pytest_erbench.errors import ErbenchError, unknown
from pytest_erbench.questions.generate import Generated, left_out_notes, nothing_to_ask
from pytest_erbench.questions.kind import Kind
from pytest_erbench.questions.plan import plan_kind
from pytest_erbench.questions.question import Answer, Question
from pytest_erbench.questions.sampling import Sampler, Selection
from pytest_erbench.questions.subject import Subject, is_shown
from pytest_erbench.questions.templates import Filter, Template, Unaskable, parse_template
from pytest_erbench.values.base import Keyword

RowFunction = Callable[[dict[str, Any]], Any]


def custom_questions(
    suite: Suite,
    selection: Selection,
    kinds: Mapping[str, Kind],
    filters: Mapping[str, Filter],
    *,
    fd: str | None = None,
    fact: str | None = None,
    ask: str | RowFunction | None = None,
    kind: str = "open",
    expected: object = None,
    where: str | None = None,
) -> Generated:
    if kind not in kinds:
        raise unknown("kind", kind, kinds)
    chosen = _choose_fact(suite, fd, fact, where)
    sampler = Sampler(suite, chosen, selection, chosen.other_fields(True))
    if ask is None or (expected is None and kind not in ("open", "binary", "negated")):
        asker: Callable[[Subject], Sequence[Question]]
        asker = _by_kind(sampler, chosen, kinds[kind], filters, ask, expected)
    else:
        asker = _Written(sampler, chosen, kind, filters, ask, expected)
    questions = list(sampler.draw(asker))
    notes = list(left_out_notes(sampler.checked))
    if not questions:
        raise nothing_to_ask(suite, notes or [f"no row has what a {kind} question needs"])
    return Generated(questions, notes)


def _choose_fact(suite: Suite, fd: str | None, name: str | None, where: str | None) -> Fact:
    if fd is not None:
        fact = build_fact("custom", FactAnnotation(fd=fd), suite.catalogue, "erbench")
    elif name in suite.facts:
        fact = suite.facts[name]
    else:
        raise unknown("fact", str(name), suite.facts, suite.annotations.source)
    if where is None:
        return fact
    check_condition(suite.db, suite.catalogue.schema.tables[fact.table.name], where, "where=")
    return replace(fact, where=f"({fact.where}\n) and ({where}\n)" if fact.where else where)


def _by_kind(
    sampler: Sampler,
    fact: Fact,
    kind: Kind,
    filters: Mapping[str, Filter],
    ask: str | RowFunction | None,
    expected: object,
) -> Callable[[Subject], Sequence[Question]]:
    """The kind's own questions, of which one is kept."""
    if why := kind.unfit(fact):
        raise ErbenchError(f"kind={kind.name!r} does not fit, as {why}. Pass ask= and expected=.")
    if expected is not None:
        raise ErbenchError("expected= needs the question that it answers. Pass ask= too.")
    if callable(ask) and kind.name == "claim":
        raise ErbenchError(
            "a claim needs ask= as a template, to put a false value in; or expected=."
        )
    written = ask if isinstance(ask, str) else fact.templates.get(kind.name, {})
    plan = plan_kind(fact, kind, written, filters, "ask=")

    def ask_one(subject: Subject) -> Sequence[Question]:
        questions = [
            each
            for each in sampler.ask(plan, subject)
            if "twin" not in each.variant.split(".")  # a test's asserts are about its row
        ]
        if not questions:
            return []
        question = questions[subject.pick(len(questions), "custom")]
        if callable(ask):
            question = replace(question, question=_text(_call(ask, "ask", subject)))
        return [question]

    return ask_one


class _Written:
    """A question in the test's own words, whose answer the test states or the kind implies."""

    def __init__(
        self,
        sampler: Sampler,
        fact: Fact,
        kind: str,
        filters: Mapping[str, Filter],
        ask: str | RowFunction,
        expected: object,
    ) -> None:
        if kind in ("multiple-choice", "two-choice"):
            raise ErbenchError(f"kind={kind!r} shuffles its options itself. Take expected= out.")
        self._sampler, self._fact, self._kind = sampler, fact, kind
        self._ask = parse_template(ask, fact, filters, "ask=") if isinstance(ask, str) else ask
        if isinstance(expected, str):
            expected = parse_template(expected, fact, filters, "expected=")
        self._expected = expected

    def __call__(self, subject: Subject) -> Sequence[Question]:
        try:
            question = self._question(subject)
        except Unaskable:
            return []
        return [self._sampler.finish(question, subject, self._kind, "")]

    def _question(self, subject: Subject) -> Question:
        fact, row = self._fact, subject.row
        if isinstance(self._ask, Template):
            text, given = self._ask.fill(row), self._ask.given(row)
        else:
            text = _text(_call(self._ask, "ask", subject))
            given = tuple(v for f in fact.determinants if is_shown(v := row[f.name], text))
        expected, keywords = self._answer(subject)
        return Question(question=text, given=given, expected=expected, keywords=tuple(keywords))

    def _answer(self, subject: Subject) -> tuple[Answer, list[Keyword]]:
        fact, stated = self._fact, self._expected

        def keywords(fields: Sequence[Field]) -> list[Keyword]:
            return [
                subject.keyword(f) for f in fields if f.name in subject.row and not f.is_surrogate
            ]

        if isinstance(stated, Template):
            stated = stated.fill(subject.row)
        elif callable(stated) and (stated := _call(stated, "expected", subject)) is None:
            raise Unaskable
        if stated is None and self._kind != "open":
            stated = (self._kind == "binary") == (subject.entity.condition is not False)
        if stated is None:
            field = self._only_answer(subject)
            return subject.row[field.name], keywords([*fact.links, field])
        if isinstance(stated, bool):
            stated = "yes" if stated else "no"
        value = render(stated)
        if self._kind != "open":
            if value.lower() not in ("yes", "no"):
                raise ErbenchError(
                    f'expected= must give "yes" or "no" for this kind, not {value!r}.'
                )
            return value.lower(), keywords(fact.dependents)
        if not value:
            raise Unaskable
        # A value of the row is matched by its column's type, with its aliases and tolerance.
        for field in (*reversed(fact.dependents), *self._sampler.fields):
            if value in (subject.row.get(field.name), render(subject.raw[field.name])):
                links = fact.links if field in fact.answers else ()
                return subject.row[field.name], keywords([*links, field])
        if value.lower() in ("yes", "no", "none"):
            return value.lower(), []
        return value, [Keyword(value, "number" if isinstance(stated, int | float) else "text")]

    def _only_answer(self, subject: Subject) -> Field:
        answers = self._fact.answers
        if len(answers) > 1 and isinstance(self._ask, Template):
            answers = tuple(field for field in answers if field not in self._ask.fields)
        if len(answers) != 1:
            example = self._fact.answers[0].name
            raise ErbenchError(
                f'the fd has several dependents. Say which is asked for: expected="{{{example}}}".'
            )
        if answers[0].name not in subject.row:
            raise Unaskable
        return answers[0]


def _call(function: RowFunction, argument: str, subject: Subject) -> Any:
    """The function gets numbers as numbers, text as it is rendered, and None for a blank."""
    row: dict[str, Any] = {}
    for field in subject.ring.rendered:
        raw = subject.raw[field.name]
        if isinstance(raw, float) and raw.is_integer():
            raw = int(raw)
        row[field.name] = subject.row.get(field.name) if isinstance(raw, str) else raw
    try:
        return function(row)
    except Exception as error:
        if isinstance(error, KeyError) and error.args and error.args[0] not in row:
            raise unknown("column", str(error.args[0]), row, f"{argument}=") from error
        raise ErbenchError(f"{argument}= raised {error!r} on the row {row!r:.300}.") from error


def _text(question: object) -> str:
    if not isinstance(question, str) or not question.strip():
        raise ErbenchError(f"ask= must return the text of a question, not {question!r:.80}.")
    return question
