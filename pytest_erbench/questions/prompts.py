"""The chat messages that put a question to a model."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pytest_erbench.questions.question import Form, Question

Messages = list[dict[str, Any]]

_ANSWERS: dict[Form, str] = {
    "yes-no": '"Yes" or "No"',
    "option": 'the option that the question asks for, as "Option" and its number',
    "value": "the answer itself",
}
_ANSWER_FIRST = (
    "Start your reply with {answer}. Then explain why, naming the facts that you rely on. "
    'If you do not know, say "Unsure".'
)
_ANSWER_LAST = (
    "Think step by step, naming the facts that you rely on. End with a line that has "
    '"Final answer:" and then {answer}. If you do not know, end with "Final answer: Unsure".'
)
_EXTRACTION = (
    "Extract the fields that are asked for from the document. Reply with one JSON object and "
    "nothing else. Give null for a field that the document does not state."
)


@dataclass(frozen=True)
class Prompting:
    system_prompt: str | None = None  # None: ours; empty: no system prompt
    chain_of_thought: bool = False

    def _instructions(self, question: Question) -> str:
        form = question.form
        if self.system_prompt is not None:
            return self.system_prompt
        if form == "fields":
            return _EXTRACTION
        wording = _ANSWER_LAST if self.chain_of_thought else _ANSWER_FIRST
        # Said of every multiple-choice question, so that it gives none of them away.
        escape = ', or "None" if no option fits' if question.kind == "multiple-choice" else ""
        # Not as a word to reply with: small models would then reply with nothing else.
        denial = " If there is no such thing, say so." if form == "value" else ""
        return wording.format(answer=_ANSWERS[form] + escape) + denial

    def messages(self, question: Question, examples: Sequence[Question] = ()) -> Messages:
        system = self._instructions(question)
        if question.passage and question.form != "fields":
            # Not in the user's message, which is the template as it was written.
            system = f"{system}\n\nThis passage may help:\n{question.passage}".lstrip()
        messages: Messages = [{"role": "system", "content": system}] if system else []
        for example in examples:
            messages += [_asking(example), self.model_answer(example)]
        return [*messages, _asking(question)]

    def model_answer(self, question: Question) -> dict[str, Any]:
        """The reply that a model which knows the row would give."""
        return {"role": "assistant", "content": self._model_text(question)}

    def _model_text(self, question: Question) -> str:
        if question.form == "fields":
            return json.dumps(question.expected, ensure_ascii=False)
        answer = str(question.expected)
        if isinstance(question.expected, int):
            answer = f"Option {answer}"
        elif answer == "none" or question.form == "yes-no":
            answer = answer.capitalize()
        reasons = [
            f"The {keyword.column.replace('_', ' ') or 'value'} is {keyword.value.rstrip('.')}."
            for keyword in question.keywords
        ]
        if self.chain_of_thought:
            return f"{' '.join(reasons)}\nFinal answer: {answer}".lstrip()
        return " ".join([f"{answer.rstrip('.')}.", *reasons])


def _asking(question: Question) -> dict[str, Any]:
    text = question.text
    if question.form == "fields":
        text = f"Document:\n{question.passage}\n\n{text}"
    if not question.images:
        return {"role": "user", "content": text}
    images = [{"type": "image_url", "image_url": {"url": url}} for url in question.images]
    return {"role": "user", "content": [*images, {"type": "text", "text": text}]}
