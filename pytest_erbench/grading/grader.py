"""Grades one reply to one question."""

from __future__ import annotations

import re

from pytest_erbench.grading.grade import Grade
from pytest_erbench.models.reply import Reply
from pytest_erbench.questions.question import Answer, Question
from pytest_erbench.values.base import Keyword, Types


def mentions(text: str, keyword: Keyword, types: Types, question: str = "") -> bool:
    return any(types[keyword.type].find(keyword, text))


def grade(question: Question, reply: Reply, types: Types, *, by_logprobs: bool = False) -> Grade:
    if reply.error:
        return Grade(outcome="error", error=reply.error)
    mentioned = tuple(mentions(reply.text, keyword, types) for keyword in question.keywords)
    supported = all(mentioned) if mentioned else None
    found = re.match(r"\W*(?:option )?(yes|no|none|unsure|\d)\b", reply.text.lower())
    answer: Answer | None = None
    if found and found[1] == "unsure":
        return Grade(outcome="abstained", mentioned=mentioned, supported=supported)
    if question.form == "value":
        answer = question.expected if supported else reply.text
    elif found:
        answer = int(found[1]) if found[1].isdigit() else found[1]
    if answer is None:
        return Grade(outcome="unreadable", mentioned=mentioned, supported=supported)
    right = answer == question.expected
    return Grade(
        outcome="correct" if right else "wrong",
        answer=answer,
        mentioned=mentioned,
        supported=supported,
    )
