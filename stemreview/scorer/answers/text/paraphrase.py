"""Whether an answer says what the reference says in other words, going by the key words they share.

The key words of a reference are its content words that the question does not have.
"""

from itertools import pairwise

from rapidfuzz.distance import Indel

from stemreview.scorer.answers.matching import doubted, shown
from stemreview.scorer.answers.text.mentions import objection
from stemreview.scorer.answers.text.names import is_in_longer_name
from stemreview.scorer.answers.text.vocabulary import EMPTY_NOUNS, OPPOSITES, QUALIFIERS
from stemreview.scorer.answers.text.words import Word, Words
from stemreview.scorer.judgement import Cause, Judgement

# Longer texts share words by chance.
_LONGEST_REFERENCE = 80
_LONGEST_ANSWER = 300
_MOST_WORDS_BETWEEN = 4
_LONGEST_NUMBERED_NAME = 3
_NEAR_COPY = 0.7
_SHARE_OF_SENTENCE = 1 / 3
_SHARE_OF_ENUMERATION = 0.75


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
    keys = keys or reference.content
    shared = [word for word in keys if word.root in answer.roots]
    missing = [word for word in keys if word.root not in answer.roots]
    if not shared:
        return None
    if not reference.is_phrase:
        is_enough = _has_enough_of_sentence(reference, shared, missing)
    else:
        is_enough = not missing or _has_enough_of_phrase(reference, answer, question, shared, missing)
        is_enough = is_enough and _stand_together(reference, answer, shared)
    if not is_enough:
        return None
    if difference := _contradiction(reference, answer, question, missing):
        return Judgement(False, difference, cause=Cause.EDITED)
    if denial := _denial(reference, answer, question, shared):
        return denial
    reason = f"The answer has {len(shared)} of the reference's {len(keys)} key words"
    if not missing:
        reason = "The answer has every key word of the reference"
    return Judgement(True, reason, doubted("the wording differs", reference.text, answer.text))


def _key_words(reference: Words, answer: Words, question: Words) -> list[Word]:
    # The B of "plan B" may not be left out, though the question has it.
    labels = {word.root for word in reference.content if word.is_label} - answer.roots
    keys = [word for word in reference.content if word.root not in question.roots - labels]
    if "of" in reference.roots:
        keys = [word for word in keys if word.plain not in EMPTY_NOUNS] or keys
    return list({word.root: word for word in keys}.values())


def _has_enough_of_sentence(reference: Words, shared: list[Word], missing: list[Word]) -> bool:
    # A sentence that enumerates needs its items, while one that explains has many wordings.
    share = _SHARE_OF_ENUMERATION if reference.text.count(",") > 2 else _SHARE_OF_SENTENCE
    return not missing or len(shared) >= max(2, share * (len(shared) + len(missing)))


def _has_enough_of_phrase(
    reference: Words, answer: Words, question: Words, shared: list[Word], missing: list[Word]
) -> bool:
    """The name in "the poet Sappho", or most of "common carotid artery" with nothing in place of the rest."""
    if not question.written or any(word.plain in QUALIFIERS or word.is_label for word in missing):
        return False
    adds_nothing = all(word.root in reference.roots or word.root in question.roots for word in answer.content)
    if any(word.is_capitalised for word in shared) and not any(word.is_capitalised for word in missing):
        # The first word may have its capital only because it is first.
        return adds_nothing or shared != reference.words[:1]
    return adds_nothing and len(shared) > len(missing)


def _stand_together(reference: Words, answer: Words, shared: list[Word]) -> bool:
    """Scattered words make no phrase: "York is a new city" does not name New York."""
    roots, given = {word.root for word in shared}, [word.root for word in answer.content]
    is_name = all(word.is_capitalised for word in shared)
    if is_name and len(shared) > 1 and all(word.plain != shared[0].plain for word in answer.words):
        # A given name has no other endings: Paula is not Paul.
        return False
    width = len(reference.content) + (0 if is_name else _MOST_WORDS_BETWEEN)
    if not any(roots.issubset(given[at : at + width]) for at in range(len(given))):
        return False
    return not is_name or not all(is_in_longer_name(reference, answer, at) for at in answer.places(shared[0]))


def _contradiction(reference: Words, answer: Words, question: Words, missing: list[Word]) -> str | None:
    numbers = [word for word in missing if word.is_number]
    known = reference.roots | question.roots
    has_other_number = any(word.is_number and word.root not in known for word in answer.words)
    if numbers and (has_other_number or len(reference.words) <= _LONGEST_NUMBERED_NAME):
        return f"The answer lacks the number {shown(numbers[0].written)}"
    if reference.is_negative and not answer.is_negative:
        return "Only the reference has a negation"
    if _has_opposite(reference, answer):
        return "The answer has the opposite of a word of the reference"
    if _has_swapped_words(reference, answer):
        return "The answer has the reference's words the other way round"
    if Indel.normalized_similarity(_roots(reference.words), _roots(answer.words)) < _NEAR_COPY:
        return None
    if answer.is_negative and not reference.is_negative:
        return "Only the answer has a negation"
    edits = {edit.tag for edit in Indel.editops(_roots(reference.content), _roots(answer.content))}
    if edits == {"insert", "delete"} and not reference.is_phrase:
        return "The answer is the reference with words changed"
    return None


def _has_opposite(reference: Words, answer: Words) -> bool:
    """An opposite in place of a word, or after the same subject, as in "prices rise" and "prices fall"."""
    wanted, given = (set(pairwise(_roots(text.content))) for text in (reference, answer))
    for said, opposite in OPPOSITES:
        if reference.roots & said and not answer.roots & said and answer.roots & opposite - reference.roots:
            return True
        subjects = {subject for subject, word in wanted - given if word in said}
        if any(subject in subjects and word in opposite for subject, word in given - wanted):
            return True
    return False


def _has_swapped_words(reference: Words, answer: Words) -> bool:
    """As in "2 wins 3 draws" and "3 wins 2 draws", or "water to ice" and "ice to water"."""
    wanted, given = _roots(reference.words), _roots(answer.words)
    labels = dict.fromkeys(word.root for word in reference.content if word.is_number or word.is_label)
    remaining = iter(given)
    if not all(label in remaining for label in labels if label in answer.roots):
        return True
    old, new = (set(zip(roots, roots[1:], roots[2:], strict=False)) for roots in (wanted, given))
    return any(triple[::-1] in new and triple[1] not in ("and", "or") for triple in old - new)


def _denial(reference: Words, answer: Words, question: Words, shared: list[Word]) -> Judgement | None:
    if "or" in reference.roots or reference.is_negative or not (reference.is_phrase or answer.is_phrase):
        return None
    for word in shared:
        mentions = [answer.span(range(at, at + 1)) for at in answer.places(word)]
        if denial := objection(answer.text, mentions, question.written):
            return denial
    return None


def _roots(words: list[Word]) -> list[str]:
    return [word.root for word in words]
