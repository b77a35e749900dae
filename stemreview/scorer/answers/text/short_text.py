"""Matches a reference that is a word, a name, a plain list of them, or a sentence."""

import re
from collections.abc import Iterator

from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.maths import formulas
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text import paraphrase, phrases, symbols, word_lists
from stemreview.scorer.answers.text.phrases import Match
from stemreview.scorer.answers.text.words import Words, words_of
from stemreview.scorer.judgement import Cause, Judgement

_END_OF_QUESTION = 2000
_LAST_SENTENCES = 200
_LONGEST_WITH_VARIANTS = 120
_ASIDE = pattern(r" ?(?:\(([^()]*)\)(?!\w)|(?<=\w )[\"“]\w+[\"”](?= \w))")
_ALTERNATIVES = pattern(r",? or | / |或者?")
_CLASSIFIER = pattern(
    r"^(?:(?:in|on|an?|the) ){0,2}(?:form|type|kind|sort|city|town|state|island|continent|kingdom) of "
    r"|(?<=\w\w)[省市县縣]$|^.+[·・]",
    re.IGNORECASE,
)
_OPERATOR = pattern(r"[-+/^!\d]|\\(?!text|boxed|math)[a-z]")
_PROSE = pattern(r"(?<![\\a-z])[a-z]{4}")
_SUBJECT = pattern(r"\{?([A-Z]\w*(?: \w+){0,2}?) (?:will|can|has|wins|won)\b(?! (?:no|not|never|lose))")
_VERDICT = pattern(r"\W{0,4}(yes|no)\b\W{0,2}(?:[,.:;]|$)", re.IGNORECASE)
_ASKS_FOR_PLACE = pattern(r"\b(?:where|city|town|place|capital|located|location)\b", re.IGNORECASE)


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if reference.casefold() == answer.casefold():
        return Judgement(True, f"{shown(answer)} matches {shown(reference)}")
    wanted, given = words_of(reference), words_of(answer)
    question = words_of(matching.question.text[-_END_OF_QUESTION:])
    if not any(map(str.isalnum, reference)) or not wanted.words:
        return symbols.judge(reference, answer, question.written)
    if len(reference) == 1 and reference.isascii() and _OPERATOR.search(answer) and not _PROSE.search(answer):
        # The n of "n + 1" is no word.
        return formulas.judge(reference, answer, matching)
    items = [] if _is_address(wanted, question) else word_lists.wanted_items(wanted.text)
    match = _find(wanted, given, question, is_list=bool(items)) or _find_numerals(reference, answer, question)
    judgement = match.judgement if match else _judge_items(items, wanted, given, question)
    if judgement is None:
        return Judgement(False, f"{shown(answer)} does not match {shown(reference).rstrip('.')}")
    return _check_surplus(judgement, items, wanted, given, question) if judgement.passed else judgement


def _is_address(text: Words, question: Words) -> bool:
    """Whether commas lead from a place to the regions around it, as in "Lyon, France"."""
    is_asked = "," in text.text and _ASKS_FOR_PLACE.search(question.written[-_LAST_SENTENCES:])
    return bool(is_asked) and "and" not in text.roots and text.text.rpartition(",")[2].lstrip()[:1].isalpha()


def _find(reference: Words, answer: Words, question: Words, *, is_list: bool = False) -> Match | None:
    if match := phrases.find(reference, answer, question):
        return match
    if is_list:
        return None
    for variant in map(words_of, _variants(reference, answer, question)):
        if variant.content and (match := phrases.find(variant, answer, question)):
            if match.judgement.passed:
                doubt = "The answer has only part of the reference"
                return Match(match.judgement._replace(doubt=doubt), match.start)
            if "or" not in reference.roots or match.judgement.cause is not Cause.NO_ANSWER:
                return match
    if word_lists.is_ordered(reference, question) and reference.roots <= question.roots:
        # The task is to sort the question's words, so it is no merit to have them all.
        return None
    verdict = _judge_verdict(reference, answer) if question.written else None
    judgement = verdict or paraphrase.judge(reference, answer, question)
    return Match(judgement) if judgement else None


def _variants(reference: Words, answer: Words, question: Words) -> Iterator[str]:
    """The parts of a reference that are answers by themselves."""
    if len(reference.text) > _LONGEST_WITH_VARIANTS:
        return
    bare = _ASIDE.sub("", reference.text).strip(" .。")
    if asides := _ASIDE.findall(reference.text):
        yield bare
        # An aside may be another name, as in "sodium (Na)", or a mere hint, as in "Mercury (planet)".
        yield from (aside for aside in asides if aside[:1].isupper() or bare.isupper())
        yield from (aside[3:] for aside in asides if aside.startswith("or "))
    # "Ann" answers for "Ann has a winning strategy".
    subject = _SUBJECT.match(bare)
    if subject and question.written and words_of(subject[1]).roots == answer.roots:
        yield subject[1]
    if not words_of(bare).is_phrase:
        return
    if len(alternatives := _ALTERNATIVES.split(bare)) > 1 and not re.search(r"\d", bare):
        yield from alternatives
    if _CLASSIFIER.search(bare):
        yield _CLASSIFIER.sub("", bare)
    if _is_address(reference, question):
        place, _, regions = bare.partition(",")
        # Paris, Texas is not Paris, France.
        has_region = re.search(f"{re.escape(place)}, [A-Z]", answer.text)
        if not has_region or words_of(regions).roots & answer.roots:
            yield place


def _find_numerals(reference: str, answer: str, question: Words) -> Match | None:
    """A Chinese name that ends in a numeral, which the next word would join: 张三 in 张三一直."""
    if (
        reference.isascii()
        or reference not in answer
        or not reference.endswith(tuple("一二三四五六七八九十"))
    ):
        return None
    if words_of(reference).words[0].is_number:
        return None
    match = phrases.find(Words(reference, reads_numbers=False), Words(answer, reads_numbers=False), question)
    if match and match.judgement.passed:
        return Match(match.judgement._replace(doubt="The last character may be part of a number"))
    return match


def _judge_verdict(reference: Words, answer: Words) -> Judgement | None:
    """A reference such as "No, because…" goes by its first word."""
    wanted, given = _VERDICT.match(reference.text), _VERDICT.match(answer.text)
    if not wanted or not given:
        return None
    if wanted[1].lower() == given[1].lower():
        return Judgement(True, f"Both say {wanted[1].lower()}", "The grounds are not compared")
    return Judgement(False, f"The answer says {given[1].lower()}", cause=Cause.UNRELATED)


def _judge_items(items: list[Words], reference: Words, answer: Words, question: Words) -> Judgement | None:
    matches = [_find(item, answer, question) for item in items]
    found = [match for match in matches if match]
    if not found:
        return None
    for item, match in zip(items, matches, strict=True):
        if not match:
            return Judgement(False, f"The answer lacks {shown(item.text)}", cause=Cause.TRUNCATED)
        if not match.judgement.passed:
            return match.judgement
    starts = [match.start for match in found]
    doubt = next((match.judgement.doubt for match in found if match.judgement.doubt), None)
    if starts == sorted(starts):
        return Judgement(True, f"The answer has all {len(items)} items", doubt)
    if word_lists.is_ordered(reference, question):
        return Judgement(False, "The items are in another order", cause=Cause.EDITED)
    return Judgement(True, f"The answer has all {len(items)} items, in another order", doubt)


def _check_surplus(
    judgement: Judgement, items: list[Words], reference: Words, answer: Words, question: Words
) -> Judgement:
    """An answer that lists more than the reference does may have the right items by chance."""
    given = word_lists.items_of(answer.text, after_lead_in=True) if reference.is_phrase or items else []
    if len(given) <= max(1, len(items)) or _is_address(answer, question):
        return judgement
    surplus = [item for item in given if not any(word.root in reference.roots for word in item.content)]
    if not surplus:
        return judgement
    reason = f"The answer also lists {shown(surplus[0].text)}"
    if items or (len(surplus) > 1 and given == word_lists.items_of(answer.text)):
        return Judgement(False, reason, cause=Cause.EXTRA_AFTER)
    return judgement._replace(doubt=judgement.doubt or reason)
