"""Whether an answer says what the reference says in other words, going by the content words they share."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import Indel

from stemreview.scorer.answers.matching import shown
from stemreview.scorer.answers.text.mentions import objection
from stemreview.scorer.answers.text.vocabulary import EMPTY_NOUNS, NEGATIONS, OPPOSITES, QUALIFIERS
from stemreview.scorer.answers.text.words import Word, Words
from stemreview.scorer.judgement import Cause, Judgement

# Longer texts share words by chance.
_LONGEST_REFERENCE = 80
_LONGEST_ANSWER = 300
_MOST_WORDS_BETWEEN = 4
_LONGEST_NUMBERED_NAME = 3
_NEAR_COPY = 0.7
_FEWEST_SHARED = 2
_SHARE_OF_SENTENCE = 1 / 3
_SHARE_OF_ENUMERATION = 0.75


class _Overlap(NamedTuple):
    """The key words of a reference are its content words that the question does not give away."""

    reference: Words
    answer: Words
    question: Words
    shared: list[Word]
    missing: list[Word]


def judge(reference: Words, answer: Words, question: Words) -> Judgement | None:
    """None if the two texts have too little in common to say more than that they differ."""
    if len(reference.words) > _LONGEST_REFERENCE or len(answer.words) > _LONGEST_ANSWER:
        return None
    if not any(word.root in answer.roots for word in reference.content):
        return None
    keys = _key_words(reference, answer, question)
    # A question, or a sentence that answers none, may be a transcription, in which every word counts.
    if "?" in reference.text or not (reference.is_phrase or (question.written and keys)):
        return None
    keys = keys or _distinct(reference.content)
    shared = [word for word in keys if word.root in answer.roots]
    overlap = _Overlap(reference, answer, question, shared, [word for word in keys if word not in shared])
    if not shared or not (_has_phrase if reference.is_phrase else _has_sentence)(overlap):
        return None
    if difference := _contradiction(overlap):
        return Judgement(False, difference, cause=Cause.EDITED)
    return _objection(overlap) or _pass(overlap)


def _key_words(reference: Words, answer: Words, question: Words) -> list[Word]:
    # The B of "plan B" may not be left out, though the question has it.
    keys = [
        word
        for word in reference.content
        if word.root not in question.roots or (_is_letter(word) and word.root not in answer.roots)
    ]
    if "of" in reference.roots:
        keys = [word for word in keys if word.plain not in EMPTY_NOUNS] or keys
    return _distinct(keys)


def _has_phrase(overlap: _Overlap) -> bool:
    reference, answer, _, shared, missing = overlap
    if missing and not _is_distinctive_part(overlap):
        return False
    # Scattered words make no phrase: "York is a new city" does not name New York.
    roots = {word.root for word in shared}
    is_name = all(word.is_capitalised for word in shared)
    width = len(reference.content) + (0 if is_name else _MOST_WORDS_BETWEEN)
    given = [word.root for word in answer.content]
    if not any(roots.issubset(given[at : at + width]) for at, root in enumerate(given) if root in roots):
        return False
    return not is_name or any(_is_whole_name(overlap, at) for at in _places(answer, shared[0]))


def _has_sentence(overlap: _Overlap) -> bool:
    reference, _, _, shared, missing = overlap
    # A sentence that enumerates needs its items, where one that explains has many wordings.
    share = _SHARE_OF_ENUMERATION if reference.text.count(",") > 2 else _SHARE_OF_SENTENCE
    if len(shared) >= max(min(_FEWEST_SHARED, len(missing) + 1), share * (len(shared) + len(missing))):
        return True
    return _is_only_part(overlap) and _has_the_names(overlap)


def _is_distinctive_part(overlap: _Overlap) -> bool:
    """The name in "the poet Sappho", or both ends of "common carotid artery" with nothing in their place."""
    reference, _, question, shared, missing = overlap
    if not question.written or any(word.plain in QUALIFIERS for word in missing):
        return False
    if _has_the_names(overlap) and (shared != reference.words[:1] or _is_only_part(overlap)):
        return True
    return _is_only_part(overlap) and len(shared) > len(missing)


def _has_the_names(overlap: _Overlap) -> bool:
    return any(word.is_capitalised for word in overlap.shared) and not any(
        word.is_capitalised for word in overlap.missing
    )


def _is_only_part(overlap: _Overlap) -> bool:
    """Whether the answer brings no content word of its own."""
    known = overlap.reference.roots | overlap.question.roots
    return all(word.root in known for word in overlap.answer.content)


def _is_whole_name(overlap: _Overlap, at: int) -> bool:
    """Whether a word of the answer is no common word of a sentence, and no part of some other name."""
    answer = overlap.answer
    is_common = not answer.words[at].is_capitalised and overlap.shared[0] != overlap.reference.words[0]
    return (answer.is_phrase or not is_common) and not any(
        0 <= index < len(answer.words)
        and answer.gap(max(at, index)) == " "
        and answer.words[index].is_capitalised
        and answer.words[index].is_content
        and answer.words[index].root not in overlap.reference.roots
        for index in (at - 1, at + 1)
    )


def _contradiction(overlap: _Overlap) -> str | None:
    reference, answer, question, _, missing = overlap
    numbers = [word for word in missing if word.is_number]
    known = reference.roots | question.roots
    has_other_number = any(word.is_number and word.root not in known for word in answer.words)
    if numbers and (has_other_number or len(reference.words) <= _LONGEST_NUMBERED_NAME):
        return f"The answer lacks the number {shown(numbers[0].written)}"
    if _is_negative(reference) and not _is_negative(answer):
        return "Only the reference has a negation"
    if opposite := _opposite(reference, answer):
        return f"The answer has {shown(opposite.written)}, and the reference its opposite"
    if _has_swapped_words(reference, answer):
        return "The answer has the reference's words the other way round"
    wanted, given = ([word.root for word in text.words] for text in (reference, answer))
    if Indel.normalized_similarity(wanted, given) < _NEAR_COPY:
        return None
    if _is_negative(answer) and not _is_negative(reference):
        return "Only the answer has a negation"
    wanted, given = ([word.root for word in text.content] for text in (reference, answer))
    is_changed = {edit.tag for edit in Indel.editops(wanted, given)} == {"insert", "delete"}
    return (
        "The answer is the reference with words changed" if is_changed and not reference.is_phrase else None
    )


def _is_negative(text: Words) -> bool:
    return any(word.plain in NEGATIONS for word in text.words)


def _opposite(reference: Words, answer: Words) -> Word | None:
    wanted, given = ({word.stem for word in text.words} for text in (reference, answer))
    for pair in OPPOSITES:
        for said, opposite in (pair, pair[::-1]):
            if wanted & said and not given & said and (stems := given & opposite - wanted):
                return next(word for word in answer.words if word.stem in stems)
    return None


def _has_swapped_words(reference: Words, answer: Words) -> bool:
    """As in "water to ice" and "ice to water", or "2 wins 3 draws" and "3 wins 2 draws"."""
    wanted, given = ([word.root for word in text.words] for text in (reference, answer))
    labels = [word for word in reference.content if word.is_number or _is_letter(word)]
    remaining = iter(given)
    if not all(word.root in remaining for word in _distinct(labels) if word.root in answer.roots):
        return True
    ours, theirs = (set(zip(roots, roots[1:], roots[2:], strict=False)) for roots in (wanted, given))
    return any(words[::-1] in theirs and words[1] not in ("and", "or") for words in ours - theirs)


def _is_letter(word: Word) -> bool:
    return len(word.plain) == 1 and not word.is_unspaced


def _objection(overlap: _Overlap) -> Judgement | None:
    reference, answer = overlap.reference, overlap.answer
    if "or" in reference.roots or _is_negative(reference) or not (reference.is_phrase or answer.is_phrase):
        return None
    for word in overlap.shared:
        if denial := objection(answer.text, [answer.span(range(at, at + 1)) for at in _places(answer, word)]):
            return denial
    return None


def _pass(overlap: _Overlap) -> Judgement:
    reference, answer, _, shared, missing = overlap
    if missing:
        reason = f"The answer has {len(shared)} of the reference's {len(shared) + len(missing)} key words"
        return Judgement(True, reason, f"The answer lacks {_listed(missing)}")
    if all(word.root in answer.roots or word.plain in EMPTY_NOUNS for word in reference.content):
        return Judgement(True, "The answer has every key word of the reference", "The wording differs")
    reason = f"The answer has {_listed(shared)}, and the question has the rest of the reference"
    return Judgement(True, reason, "The answer has only part of the reference")


def _places(answer: Words, word: Word) -> list[int]:
    # A pair of Chinese characters is found by its first.
    root = word.root[0] if word.is_unspaced else word.root
    return [index for index, other in enumerate(answer.words) if other.root == root]


def _distinct(words: Iterable[Word]) -> list[Word]:
    return list({word.root: word for word in words}.values())


def _listed(words: Iterable[Word]) -> str:
    return shown(", ".join(word.written for word in words))
