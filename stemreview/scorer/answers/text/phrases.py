"""Finds a short reference in an answer as whole words, or as a name in another form."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from stemreview.scorer.answers.matching import compared, doubted, shown
from stemreview.scorer.answers.text.mentions import MOST_MENTIONS, objection
from stemreview.scorer.answers.text.names import find_name, is_in_longer_name, is_other_place
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, LEADING_WORDS, QUALIFIERS
from stemreview.scorer.answers.text.words import Words, find_run, words_of
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_OWNER = pattern(r"\b([^\W\d_]{2,40}+)(?:['’]s|(?<=s)['’])(?= \w)")


class Match(NamedTuple):
    """A judgement, and the place in the answer of the words that it rests on."""

    judgement: Judgement
    start: int = 0


def find(reference: Words, answer: Words, question: Words) -> Match | None:
    """None if the answer never mentions the reference."""
    if runs := list(islice(_whole_words(reference, answer), MOST_MENTIONS)):
        doubt = _doubt(reference, answer, question, runs) if len(runs[0]) < len(answer.words) else None
    elif runs := list(find_name(reference, answer, question)):
        doubt = "the name has another form"
    else:
        return None
    span = answer.span(runs[0])
    if all(is_other_place(reference, answer, question, run.start) for run in runs):
        place = answer.text[answer.span(range(runs[0].start - 1, runs[0].stop))]
        return Match(Judgement(False, compared(place, "is not", reference.text), cause=Cause.UNRELATED))
    if denial := objection(answer.text, map(answer.span, runs), question.written):
        return Match(denial)
    mention = answer.text[span]
    if len(runs[0]) < len(answer.words) and mention.casefold() == reference.text.casefold():
        reason = f"The answer contains {shown(reference.written)}"
    else:
        reason = compared(mention, "matches", reference.written)
    return Match(Judgement(True, reason, doubt and doubted(doubt, reference.text, answer.text)), span.start)


def _whole_words(reference: Words, answer: Words) -> Iterator[range]:
    """Where the answer has the reference, which may lose a leading article or preposition."""
    lead = 0
    while reference.plain(lead) in LEADING_WORDS and reference.plain(lead + 1):
        if not reference.gap(lead + 1).startswith(" "):
            break
        lead += 1
    wanted = reference.words[lead:]
    # The country is "US" and the month "May", never "us" or "may".
    needs_capital = len(wanted) == 1 and wanted[0].plain in FUNCTION_WORDS and wanted[0].is_capitalised
    for run in find_run([word.plain for word in wanted], [word.plain for word in answer.words]):
        before = answer.plain(run.start - 1)
        # The A of "A minor" is no article, so "D minor" does not match.
        is_other_letter = reference.plain(lead - 1) == "a" and len(before) == 1 and "b" <= before <= "z"
        if not is_other_letter and (answer.words[run.start].is_capitalised or not needs_capital):
            yield run


def _doubt(reference: Words, answer: Words, question: Words, runs: list[range]) -> str | None:
    if reference.words[-1].plain in question.written.casefold() and reference.roots <= question.roots:
        return "the question has these words too"
    if _is_only_owner(reference, answer, len(runs)):
        return "the words are only a possessive"
    is_name = len(reference.words) == 1 and reference.words[0].is_capitalised
    if all(
        answer.plain(run.start - 1) in QUALIFIERS
        or (is_name and is_in_longer_name(reference, answer, run.start))
        for run in runs
    ):
        return "the words may be part of another name"
    if len(reference.words) == 1 and reference.words[0].is_unspaced:
        return "the character may be part of another word"
    return None


def _is_only_owner(reference: Words, answer: Words, mentions: int) -> bool:
    """Whether each mention is a possessive, as in "Marie Curie's daughter"."""
    owners = [words_of(owner).plain(0) for owner in _OWNER.findall(answer.written)[:MOST_MENTIONS]]
    return owners.count(reference.words[-1].plain) >= mentions and not _OWNER.search(f"{reference.written} x")
