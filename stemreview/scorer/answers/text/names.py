"""Finds a name that an answer writes more fully, more briefly or by its initials."""

from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein

from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS, QUALIFIERS, TITLES
from stemreview.scorer.answers.text.words import Word, Words

_LONGEST_NAME = 6
_PARTICLES = frozenset(("de", "da", "di", "du", "del", "der", "la", "le", "van", "von", "bin", "al"))
_SUFFIXES = frozenset(("jr", "sr"))


def find_name(reference: Words, answer: Words, *, is_person: bool) -> Iterator[range]:
    """The reference's last name after given names that agree with its own, or for a person after none."""
    name = [word for word in reference.words if word.plain not in _PARTICLES]
    suffix = name.pop().plain if name and name[-1].plain in _SUFFIXES else ""
    if not 2 <= len(name) <= _LONGEST_NAME or not all(word.is_capitalised for word in name):
        return
    if name[0].plain in QUALIFIERS or len(name[-1].plain) < 2 or ("," in reference.text and not suffix):
        return
    given, surname = [word for word in name[:-1] if word.plain not in TITLES], name[-1]
    for index, word in enumerate(answer.words):
        if word.plain != surname.plain and not (is_person and _is_respelled(word, surname)):
            continue
        if suffix and answer.plain(index + 1) in _SUFFIXES - {suffix}:
            continue
        start = _start_of_name(answer, index)
        others = [other for other in answer.words[start:index] if other.plain not in TITLES | _PARTICLES]
        if others and given:
            agrees = _given_names_agree(given, others, is_person=is_person)
        elif not given and start < index:
            agrees = _titles_agree(name[0].plain, answer.plain(start)) or (
                is_person and bool(others) and answer.plain(start) not in TITLES
            )
        else:
            is_enough = is_person or not given
            agrees = is_enough and word.plain == surname.plain and _is_whole_name(answer, index)
        if agrees:
            yield range(start, index + 1)


def find_initials(reference: Words, answer: Words) -> Iterator[range]:
    """An abbreviation on one side whose letters begin the words of the other."""
    if len(reference.words) == 1 and _is_abbreviation(reference.words[0]):
        letters = reference.words[0].plain
        places = [index for index, word in enumerate(answer.words) if word.is_content]
        initials = "".join(answer.words[index].plain[0] for index in places)
        if (at := initials.find(letters)) >= 0:
            run = range(places[at], places[at + len(letters) - 1] + 1)
            is_whole = len(places) == len(letters)
            if is_whole or all(
                word.is_capitalised for word in answer.words[run.start : run.stop] if word.is_content
            ):
                yield run
    elif len(reference.content) > 1:
        spellings = {
            "".join(word.plain[0] for word in words) for words in (reference.words, reference.content)
        }
        for index, word in enumerate(answer.words):
            if word.plain in spellings and _is_abbreviation(word):
                yield range(index, index + 1)


def _is_abbreviation(word: Word) -> bool:
    return len(word.plain) > 1 and word.written.isalpha() and word.written.isupper()


def _start_of_name(answer: Words, surname: int) -> int:
    start = surname
    while start and surname - start < _LONGEST_NAME:
        word, gap = answer.words[start - 1], answer.gap(start)
        is_initial = len(word.plain) == 1
        if not (word.plain in _PARTICLES or word.is_capitalised) or (
            word.plain in FUNCTION_WORDS and not is_initial
        ):
            break
        if "\n" in gap or gap.strip(" \"“”'-." if is_initial else " \"“”'-"):
            break
        start -= 1
    return start


def _titles_agree(one: str, other: str) -> bool:
    """A title may be cut short, as in "Prof", or contracted, as in "Dr" and "St"."""
    short, full = sorted((one, other), key=len)
    return short == full[0] + full[-1] or (len(short) > 2 and full.startswith(short))


def _is_whole_name(answer: Words, index: int) -> bool:
    """Whether a word is a name, and not only the start of a longer one."""
    after = index + 1
    if after < len(answer.words) and answer.words[after].is_capitalised and answer.gap(after) == " ":
        return False
    return answer.words[index].is_capitalised or len(answer.words) == 1


def _given_names_agree(given: Sequence[Word], others: Sequence[Word], *, is_person: bool) -> bool:
    """Either side may leave names out, but two different middle names are two people."""
    if not is_person and not _is_same_name(given[0], others[0]):
        return False
    if len(others) > len(given) > 1:
        # George H. W. Bush is not George W. Bush.
        return False
    shorter, longer = sorted((given, others), key=len)
    remaining = iter(longer)
    return all(any(_is_same_name(word, other) for other in remaining) for word in shorter)


def _is_same_name(one: Word, other: Word) -> bool:
    shorter, longer = sorted((one.plain, other.plain), key=len)
    return longer.startswith(shorter) or _is_respelled(one, other)


def _is_respelled(one: Word, other: Word) -> bool:
    return (
        len(one.plain) > 4
        and one.plain[0] == other.plain[0]
        and Levenshtein.distance(one.plain, other.plain, score_cutoff=1) <= 1
    )
