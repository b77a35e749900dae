"""Finds a short reference in an answer as whole words, or as a name in another form."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from stemreview.scorer.answers.matching import shown
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text.mentions import objection
from stemreview.scorer.answers.text.names import find_initials, find_name
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, LEADING_WORDS, QUALIFIERS
from stemreview.scorer.answers.text.words import Words, find_run
from stemreview.scorer.judgement import Judgement

_LAST_SENTENCES = 200
_ASKS_FOR_PERSON = pattern(r"\bwho(?:m|se)?\b", re.IGNORECASE)


class Match(NamedTuple):
    """A judgement, and the place in the answer of the words that it rests on."""

    judgement: Judgement
    start: int = 0


def find(reference: Words, answer: Words, question: Words) -> Match | None:
    """None if the answer never mentions the reference."""
    for runs, doubt in _searches(reference, answer, question):
        if not (found := list(runs)):
            continue
        span = answer.span(found[0])
        if denial := objection(answer.text, map(answer.span, found)):
            return Match(denial, span.start)
        mention, wanted = shown(answer.text[span]), shown(reference.text).rstrip(".")
        is_inside = len(found[0]) < len(answer.words)
        if is_inside and mention.casefold() == wanted.casefold():
            reason = f"The answer contains {wanted}"
        else:
            reason = f"{mention} matches {wanted}"
        if is_inside and not doubt:
            doubt = _doubt(reference, answer, question, found)
        return Match(Judgement(True, reason, doubt), span.start)
    return None


def _searches(
    reference: Words, answer: Words, question: Words
) -> Iterator[tuple[Iterable[range], str | None]]:
    """The ways to find the reference, strictest first, each with its doubt."""
    lead = 0
    while reference.plain(lead) in LEADING_WORDS and reference.plain(lead + 1):
        if not reference.gap(lead + 1).startswith(" "):
            break
        lead += 1
    wanted = reference.words[lead:]
    is_same_sense = partial(_is_same_sense, reference, lead, answer)
    runs = find_run([word.plain for word in wanted], [word.plain for word in answer.words])
    yield filter(is_same_sense, runs), None
    if not reference.is_phrase or not reference.content:
        return
    runs = find_run([word.stem for word in wanted], [word.stem for word in answer.words])
    runs = (run for run in runs if len(run) == len(wanted))
    yield filter(is_same_sense, runs), "A word has another ending or spelling"
    is_person = bool(_ASKS_FOR_PERSON.search(question.written[-_LAST_SENTENCES:]))
    yield find_name(reference, answer, is_person=is_person), "The name is written in another form"
    yield find_initials(reference, answer), "Only the initials agree"


def _is_same_sense(reference: Words, lead: int, answer: Words, run: range) -> bool:
    before = answer.plain(run.start - 1)
    if lead and reference.plain(lead - 1) == "a" and len(before) == 1 and "b" <= before <= "z":
        # "A minor" starts with no article, and is not "D minor".
        return False
    first = reference.words[lead]
    if len(reference.words) == 1 < len(answer.words) and first.plain in FUNCTION_WORDS:
        # The country is "US" and the month "May", never "us" or "may".
        return answer.words[run.start].is_capitalised or not first.is_capitalised
    return True


def _doubt(reference: Words, answer: Words, question: Words, runs: list[range]) -> str | None:
    if reference.words[-1].plain in question.written.casefold() and reference.roots <= question.roots:
        return "The question has these words too"
    if all(answer.plain(run.start - 1) in QUALIFIERS for run in runs):
        return "The words may be part of another name"
    if all(answer.text.startswith("/", answer.span(run).stop) for run in runs):
        return "A slash joins the words to others"
    if len(reference.words) == 1 and reference.words[0].is_unspaced:
        return "The character may be part of another word"
    return None
