"""Whether a reply that names the keywords also stands by the fact.

"Mendes directed Spectre, but Waltz is not in it" names the right film and denies the fact.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from pytest_erbench.grading import phrases
from pytest_erbench.grading.grade import Evidence
from pytest_erbench.grading.keywords import Mention
from pytest_erbench.grading.premise import Given, givens, is_negated
from pytest_erbench.grading.prose import Prose, quote
from pytest_erbench.grading.rivals import find_rivals
from pytest_erbench.grading.sentences import sentence_spans
from pytest_erbench.questions.question import Answer, Question
from pytest_erbench.values.folding import Folded, Span, fold
from pytest_erbench.values.names import is_proper
from pytest_erbench.values.place import country_named
from pytest_erbench.values.words import FUNCTION_WORDS

_MOST_MENTIONS = 12  # of one keyword that are looked at
_REACH = 2000  # characters around a mention in which a denial is sought
_LONGEST_CLAUSE = 40  # words
_NEGATION_REACH = 6  # words between a negation and the keyword that it governs
_STEM = 4  # letters: "director" and "directed" tell of one relation

_Objection = tuple[str, Span]


def find_objection(
    prose: Prose, question: Question, answer: Answer | None, mentions: Sequence[Sequence[Mention]]
) -> Evidence | None:
    """Why a reply that mentions every keyword does not support the fact, if it does not."""
    text = prose.folded
    for index in range(len(mentions)):
        case = _Case(text, question, answer, index, mentions)
        if case.mentions and (objection := case.objection()):
            rule, (first, stop) = objection
            span = text.to_source(text.start(first)), text.to_source(text.end(stop - 1))
            return Evidence("denial", rule, *quote(prose.text, *span), keyword=index)
    return None


def negation_of(text: Folded, mention: Mention) -> Span | None:
    """The clause in which a negation governs the mention: "not by Cameron", "instead of 1997"."""
    first, _ = clause = _clause(text, mention.first)
    before = text.words[max(first, mention.first - _NEGATION_REACH) : mention.first]
    if before[-2:] in (["rather", "than"], ["instead", "of"]):
        return clause
    start = mention.first - len(before)
    negations = [index for index in range(start, mention.first) if _negates(text, index)]
    limited = not phrases.LIMITERS.isdisjoint(text.words[first : mention.first])
    return clause if len(negations) == 1 and not limited and "and" not in before else None


class _Case:
    """The case against one keyword."""

    def __init__(
        self,
        text: Folded,
        question: Question,
        answer: Answer | None,
        index: int,
        mentions: Sequence[Sequence[Mention]],
    ) -> None:
        self.text = text
        self.question = question
        self.answer = answer
        self.keyword = question.keywords[index]
        self.mentions = [
            each for each in mentions[index][:_MOST_MENTIONS] if each.first < each.stop
        ]
        self.chained = len(mentions) > 1 or self.keyword.hop > 1
        self.keyword_words = {
            place for own in mentions for each in own for place in range(each.first, each.stop)
        }

    @cached_property
    def givens(self) -> list[Given]:
        return givens(self.question)

    @cached_property
    def given_words(self) -> frozenset[str]:
        return frozenset().union(*(given.words for given in self.givens))

    @cached_property
    def sentences(self) -> list[Span]:
        """The sentences around the first mention. A full stop within a keyword ends none."""
        middle = self.text.start(self.mentions[0].first)
        origin = max(middle - _REACH, 0)
        sentences: list[Span] = []
        for start, end in sentence_spans(self.text.cased[origin : middle + _REACH]):
            first, stop = self.text.span(origin + start, origin + end)
            if sentences and {first - 1, first} <= self.keyword_words:
                first = sentences.pop()[0]
            if first < stop:
                sentences.append((first, stop))
        return sentences

    def objection(self) -> _Objection | None:
        denials = [self._denial_of(mention) for mention in self.mentions]
        if all(denials) and denials[0]:
            return "denies the keyword", denials[0]
        if rivals := self._rivals():
            return "lists rival candidates", rivals
        question = self.question
        right = self.answer == question.expected
        if question.form == "option":
            return None
        if question.form == "value":
            return self._denial(affirmed=True) if right else ("gives another answer", self._own[0])
        if (question.expected == "yes") == is_negated(question):  # the question's values are false
            accepts = self.answer is not None and not right
            return ("accepts the false value", self.sentences[0]) if accepts else None
        if right:
            return self._denial(affirmed=True) or self._other_value()
        if self.chained:  # the links may be right, and only the sum wrong
            return None
        return self._denial(affirmed=False) or self._other_value() or self._loose_end()

    def _denial_of(self, mention: Mention) -> Span | None:
        text, after = self.text, mention.stop
        is_subject = text.joined(after) and text.word(after) in phrases.AUXILIARIES
        if is_subject and not self.chained and _negates(text, after + 1):
            first, stop = _clause(text, after)
            if (phrases.LIMITERS | phrases.DEGREES).isdisjoint(text.words[after:stop]):
                return first, stop
        return negation_of(text, mention)

    def _rivals(self) -> Span | None:
        innocent = self.given_words | {self.text.words[index] for index in self.keyword_words}
        places = []
        for mention in self.mentions:
            place = find_rivals(self.text, mention, self.keyword.type, innocent)
            if place is None:
                return None
            places.append(place)
        return self.text.span(*places[0])

    @cached_property
    def _own(self) -> list[Span]:
        """The sentences that name the keyword."""
        return [
            (first, stop)
            for first, stop in self.sentences
            if any(first <= mention.first < stop for mention in self.mentions)
        ]

    def _about_keyword(self) -> Iterator[Span]:
        """The sentences that name the keyword, and those after them that refer back."""
        for first, stop in self.sentences:
            refers = not phrases.BACK_REFERENCES.isdisjoint(self.text.words[first:stop])
            if (first, stop) in self._own or (refers and first > self.mentions[0].first):
                yield first, stop

    def _denial(self, *, affirmed: bool) -> _Objection | None:
        """A clause that parts the keyword from the question's values."""
        text = self.text
        if phrases.NEGATIONS.isdisjoint(text.words[1:]):
            return None
        for sentence in self._about_keyword():
            for index in range(*sentence):
                if not _negates(text, index) or index in self.keyword_words:
                    continue
                first, stop = _clause(text, index)
                said = text.words[first:stop]
                if not phrases.LIMITERS.isdisjoint(said):
                    continue
                if self._parts(first, index, stop) if affirmed else "there" not in said:
                    return "denies the fact", (first, stop)
        return None

    def _parts(self, first: int, negation: int, stop: int) -> bool:
        """Whether a negation is about the fact, in a reply whose verdict affirms it."""
        before, after = self.text.words[first:negation], self.text.words[negation + 1 : stop]
        if not phrases.DEGREES.isdisjoint(after):
            return False
        if not self.given_words.isdisjoint(after):
            return True
        asked = {word[:_STEM] for word in fold(self.question.question).words} - FUNCTION_WORDS
        relates = any(word in phrases.INVOLVEMENT or word[:_STEM] in asked for word in after[:2])
        return relates and not self.given_words.isdisjoint(before)

    def _other_value(self) -> _Objection | None:
        """Another value for one of the question's: "released in 2011", where it says 2010."""
        said = {word for span in self._about_keyword() for word in self.text.words[slice(*span)]}
        asked = fold(self.question.question)
        for given in self.givens:
            if not given.words.isdisjoint(said):
                continue
            cues = _cues(asked, given)
            for first, stop in self._own:
                for index in range(first, stop):
                    if self._stands_for(index, given, cues):
                        return f"gives another value for {given.value}", (
                            max(index - 3, first),
                            stop,
                        )
        return None

    def _stands_for(self, index: int, given: Given, cues: set[str]) -> bool:
        text = self.text
        word, before = text.words[index], text.word(index - 1)
        if word in self.given_words or index in self.keyword_words:
            return False
        cue = text.word(index - 2) if before in phrases.PREPOSITIONS else before
        if given.value.isdigit():
            if not word.isdigit() or (len(word) == 4) != (len(given.value) == 4):
                return False
            dates_keyword = len(word) == 4 and index - 1 in self.keyword_words
            return cue[:_STEM] in cues or (dates_keyword and "(" in text.gap(index))
        if country_named(given.value):
            return before == "from" and country_named(word) is not None
        return before == "by" and cue[:_STEM] in cues and is_proper(text, index)

    def _loose_end(self) -> _Objection | None:
        """Against its own verdict, a reply counts only if it ties the keyword to every value."""
        said = {word for span in self._own for word in self.text.words[slice(*span)]}
        for given in self.givens:
            if given.words.isdisjoint(said):
                return f"does not tie the keyword to {given.value}", self._own[0]
        return None


def _negates(text: Folded, index: int) -> bool:
    word = text.word(index)
    if word not in phrases.NEGATIONS:
        return False
    if word == "t":
        return text.gap(index) == "'"
    if word == "no" and (not text.joined(index + 1) or text.word(index + 1) in FUNCTION_WORDS):
        return False  # a verdict
    in_a_title = text.capitalised(index) and not text.written(index, index + 1).isupper()
    return not in_a_title or text.opens_sentence(index)


def _clause(text: Folded, index: int) -> Span:
    def starts_clause(place: int) -> bool:
        gap = text.gap(place)
        after_initial = gap == ". " and len(text.words[place - 1]) == 1
        parted = gap != "." and not after_initial and any(mark in gap for mark in ",;:.!?(\n")
        return parted or " - " in gap or text.words[place] in phrases.CLAUSE_OPENERS

    first, stop = index, index + 1
    while first > max(index - _LONGEST_CLAUSE, 0) and not starts_clause(first):
        first -= 1
    while stop < min(index + _LONGEST_CLAUSE, len(text.words)) and not starts_clause(stop):
        stop += 1
    return first, stop


def _cues(asked: Folded, given: Given) -> set[str]:
    """The stems with which the question brings in a value: "released in", "is the director"."""
    cues = set()
    for first, stop in asked.find(fold(given.value).keys):
        near = asked.words[max(first - 2, 0) : first]
        if asked.word(stop) in phrases.AUXILIARIES:
            near = asked.words[stop : stop + 3]
        cues |= {word[:_STEM] for word in near if word not in FUNCTION_WORDS and word.isalpha()}
    return cues
