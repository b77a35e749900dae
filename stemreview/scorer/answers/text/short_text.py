"""Matches a reference that is a word, a name, a plain list of them, or a sentence."""

import re
from collections.abc import Iterator

from stemreview.scorer.answers.matching import Matching, compared, doubted, shown
from stemreview.scorer.answers.maths import formulas
from stemreview.scorer.answers.text import paraphrase, phrases, times, word_lists
from stemreview.scorer.answers.text.phrases import Match
from stemreview.scorer.answers.text.words import Words, words_of
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_END_OF_QUESTION = 2000
_LONGEST_WITH_SHORT_FORMS = 120
_ASIDE = pattern(r" ?\(([^()]*)\)(?!\w)")
_ALTERNATIVES = pattern(r",? or | / |或者?")
# The 市 of 杭州市, and the given name of 艾萨克·牛顿.
_OPTIONAL_IN_CHINESE = pattern(r"(?<=\w\w)[省市县縣]$|^.+[·・]")
_SUBJECT = pattern(r"\W*([A-Z]\w*) (?:will|can|has|wins|won)\b(?! (?:not?|never|lose)\b)")
_VERDICT = pattern(r"\W*(yes|no)\W{0,2}(?:[,.:;]|$)", re.IGNORECASE)
_CODE = pattern(r"\b(?:\d++-?[A-Z]|[A-Z]-?\d++)\b")
_MARKS_AROUND_SYMBOLS = " \t\r\n`*$\"'.:,"


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    if reference.casefold() == answer.casefold():
        return Judgement(True, compared(answer, "matches", reference))
    if times.recognise(reference):
        return times.judge(reference, answer, matching)
    if (respelled := _with_code_as_in(reference, answer)) != answer:
        judged = judge(reference, respelled, matching)
        doubt = doubted("the hyphen may be a minus sign", reference, answer)
        return judged._replace(doubt=doubt) if judged.passed else judged
    mismatch = Judgement(False, compared(answer, "does not match", reference))
    if formulas.may_be_formula(reference):
        if formulas.is_operation(answer):
            return formulas.judge(reference, answer, matching)
        answer = formulas.without_other_formulas(answer, reference)
    wanted, given = words_of(reference), words_of(answer)
    question = words_of(matching.question.text[-_END_OF_QUESTION:])
    if not any(map(str.isalnum, reference)) or not wanted.words:
        return _judge_symbols(reference, answer, question.written) or mismatch
    items = word_lists.wanted_items(wanted, question)
    match = phrases.find(wanted, given, question) if items else _find(wanted, given, question)
    judgement = match.judgement if match else _judge_items(items, wanted, given, question)
    if judgement is None:
        return mismatch
    return _check_surplus(judgement, items, wanted, given, question) if judgement.passed else judgement


def _with_code_as_in(reference: str, answer: str) -> str:
    """A code such as 3D or B-52 is written with or without its hyphen."""
    if not _CODE.fullmatch(reference) or reference in answer:
        return answer
    joined = reference.replace("-", "")
    return _CODE.sub(lambda code: reference if code[0].replace("-", "") == joined else code[0], answer)


def _judge_symbols(reference: str, answer: str, question: str) -> Judgement | None:
    """Closing brackets, an arrow or an emoji must end the answer, which may first repeat the question's."""
    wanted = "".join(reference.split())
    ignored = {ord(mark): None for mark in _MARKS_AROUND_SYMBOLS if mark not in wanted}
    runs = (run.translate(ignored) for run in reversed(re.split(r"[^\W_]+", answer)))
    given = next(filter(None, runs), "")
    if given.endswith(wanted) and "".join(question.split()).endswith(given.removesuffix(wanted)):
        return Judgement(True, f"The answer ends with {shown(reference)}")
    return None


def _find(reference: Words, answer: Words, question: Words) -> Match | None:
    """Looks for the reference itself, then for a short form of it, then for a paraphrase."""
    if match := phrases.find(reference, answer, question):
        return match
    for form in map(words_of, _short_forms(reference, answer, question)):
        if form.content and (match := phrases.find(form, answer, question)) and match.judgement.passed:
            doubt = doubted("only part of the reference is given", reference.text, form.text)
            return Match(match.judgement._replace(doubt=doubt), match.start)
    if word_lists.is_ordered(reference, question) and reference.roots <= question.roots:
        # The task is to sort the question's words, so having them all proves nothing.
        return None
    judgement = paraphrase.judge(reference, answer, question)
    return Match(judgement) if judgement else None


def _short_forms(reference: Words, answer: Words, question: Words) -> Iterator[str]:
    """The parts of a reference that are answers by themselves."""
    # "Ann" answers for "Ann will win", and "No" for "No, because it had lapsed".
    subject, verdict = _SUBJECT.match(reference.text), _VERDICT.match(reference.text)
    if subject and question.written and words_of(subject[1]).roots == answer.roots:
        yield subject[1]
    if verdict and question.written and answer.plain(0) == verdict[1].lower() and _VERDICT.match(answer.text):
        yield verdict[1]
    if len(reference.text) > _LONGEST_WITH_SHORT_FORMS:
        return
    bare = _ASIDE.sub("", reference.text).strip(" .。")
    yield bare
    # An aside may be another name, as in "sodium (Na)", or only a hint, as in "Mercury (planet)".
    yield from (aside for aside in _ASIDE.findall(reference.text) if aside[:1].isupper() or bare.isupper())
    if not words_of(bare).is_phrase:
        return
    yield _OPTIONAL_IN_CHINESE.sub("", bare)
    if not re.search(r"\d", bare):
        yield from _ALTERNATIVES.split(bare)
    place = bare.partition(",")[0]
    # "Paris" answers for "Paris, France", but "Paris, Texas" does not.
    if word_lists.is_address(reference, question) and f"{place}," not in answer.text:
        yield place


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
    if starts != sorted(starts) and word_lists.is_ordered(reference, question):
        return Judgement(False, "The items are in another order", cause=Cause.EDITED)
    doubt = next((match.judgement.doubt for match in found if match.judgement.doubt), None)
    return Judgement(True, f"The answer has all {len(items)} items", doubt)


def _check_surplus(
    judgement: Judgement, items: list[Words], reference: Words, answer: Words, question: Words
) -> Judgement:
    """An answer that lists more than the reference does may have the right items by chance."""
    given = word_lists.given_items(answer) if reference.is_phrase or items else []
    surplus = [item for item in given if not any(word.root in reference.roots for word in item.content)]
    if not surplus or len(given) <= len(items) or word_lists.is_address(answer, question):
        return judgement
    if items or (len(surplus) > 1 and given == word_lists.items_of(answer.text)):
        return Judgement(False, f"The answer also lists {shown(surplus[0].text)}", cause=Cause.EXTRA_AFTER)
    doubt = doubted("the answer lists more", reference.text, answer.text)
    return judgement._replace(doubt=judgement.doubt or doubt)
