"""Finds a name that an answer writes more fully or more briefly than the reference does."""

from collections.abc import Iterator
from itertools import islice

from rapidfuzz.distance import Levenshtein

from stemreview.scorer.answers.text.mentions import MOST_MENTIONS
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, QUALIFIERS, TITLES
from stemreview.scorer.answers.text.words import Word, Words
from stemreview.scorer.patterns import pattern

_LONGEST_NAME = 6
_LAST_SENTENCES = 200
_PARTICLES = frozenset(("de", "da", "di", "du", "del", "der", "la", "le", "van", "von", "bin", "al"))
_SUFFIXES = frozenset(("jr", "sr"))
_STARTS_OF_PLACES = frozenset(("North", "South", "East", "West", "New"))
_COMMA = pattern(r",(?! ?[JS]r\b)")
_ASKS_FOR_PERSON = pattern(r"\b[Ww]ho(?:m|se)?\b")


def find_name(reference: Words, answer: Words, question: Words) -> Iterator[range]:
    """The surname after given names that agree with the reference's, or alone if a person is asked for."""
    name = [word for word in reference.words if word.plain not in _PARTICLES | _SUFFIXES]
    if not 2 <= len(name) <= _LONGEST_NAME or not all(word.is_capitalised for word in name):
        return
    if name[0].plain in QUALIFIERS or len(name[-1].plain) < 2 or _COMMA.search(reference.text):
        return
    is_person = bool(_ASKS_FOR_PERSON.search(question.written[-_LAST_SENTENCES:]))
    surnames = (
        (index, word)
        for index, word in enumerate(answer.words)
        if word.plain == name[-1].plain or (is_person and _is_respelled(word, name[-1]))
    )
    for index, word in islice(surnames, MOST_MENTIONS):
        if {reference.words[-1].plain, answer.plain(index + 1)} == _SUFFIXES:
            continue
        start = _start_of_name(answer, index)
        before = [other for other in answer.words[start:index] if other.plain not in _PARTICLES]
        if before:
            agrees = _first_names_agree(name[:-1], before, is_person=is_person)
        else:
            is_enough = is_person or name[-2].plain in TITLES
            agrees = is_enough and word.plain == name[-1].plain and _ends_name(answer, index)
        if agrees:
            yield range(start, index + 1)


def is_other_place(reference: Words, answer: Words, question: Words, index: int) -> bool:
    """Whether the word before a mention makes it another name, as in "West Virginia" for "Virginia"."""
    if not index or answer.words[index - 1].written not in _STARTS_OF_PLACES or answer.gap(index) != " ":
        return False
    is_name = answer.words[index].is_capitalised and len(reference.words) == 1
    return is_name and answer.words[index - 1].root not in question.roots


def is_in_longer_name(reference: Words, answer: Words, at: int) -> bool:
    """Whether a word of the answer has a capitalised neighbour that the reference lacks."""
    indexes = [index for index in (at - 1, at + 1) if answer.plain(index)]
    neighbours = [answer.words[index] for index in indexes if answer.gap(max(at, index)) in (" ", "-")]
    return any(
        word.is_capitalised and word.is_content and word.root not in reference.roots for word in neighbours
    )


def _start_of_name(answer: Words, surname: int) -> int:
    start = surname
    while start and surname - start < _LONGEST_NAME:
        word = answer.words[start - 1]
        is_short_form = len(word.plain) == 1 or word.plain in TITLES
        is_name = word.is_capitalised and (is_short_form or word.plain not in FUNCTION_WORDS)
        gap = answer.gap(start).strip(" \"“”'-." if is_short_form else " \"“”'-")
        if gap or not (is_name or word.plain in _PARTICLES):
            break
        start -= 1
    return start


def _ends_name(answer: Words, index: int) -> bool:
    after = index + 1
    if after < len(answer.words) and answer.words[after].is_capitalised and answer.gap(after) == " ":
        return False
    return answer.words[index].is_capitalised or len(answer.words) == 1


def _first_names_agree(wanted: list[Word], given: list[Word], *, is_person: bool) -> bool:
    """Either side may leave out its titles or all its middle names, but not just one middle name."""
    names = [[word for word in words if word.plain not in TITLES] for words in (wanted, given)]
    shorter, longer = sorted(names, key=len)
    if not longer:
        return _is_same_name(wanted[0], given[0]) or _is_contraction(wanted[0], given[0])
    if not shorter:
        return is_person
    if len(shorter) == 1 and is_person:
        return any(_is_same_name(shorter[0], word) for word in longer)
    return len(shorter) in (1, len(longer)) and all(map(_is_same_name, shorter, longer))


def _is_same_name(one: Word, other: Word) -> bool:
    """One more vowel at the end makes another name: Paul is not Paula."""
    shorter, longer = sorted((one.plain, other.plain), key=len)
    if longer.startswith(shorter):
        return len(shorter) == 1 or longer[len(shorter) :] not in ("a", "e")
    return _is_respelled(one, other)


def _is_contraction(one: Word, other: Word) -> bool:
    """As "Mt" is of "Mount"."""
    shorter, longer = sorted((one.plain, other.plain), key=len)
    return shorter == longer[0] + longer[-1]


def _is_respelled(one: Word, other: Word) -> bool:
    """Whether two long names differ by one letter, which is neither the first nor the last."""
    has_same_ends = (one.plain[0], one.plain[-1]) == (other.plain[0], other.plain[-1])
    return (
        len(one.plain) > 4
        and has_same_ends
        and Levenshtein.distance(one.plain, other.plain, score_cutoff=1) <= 1
    )
