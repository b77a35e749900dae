"""The risk checks that matter most in transcripts: words that were joined, and text that was left out."""

import operator
import re
import string
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

from stemreview.scorer.patterns import pattern
from stemreview.scorer.risks.notation import against, differs
from stemreview.scorer.sentences import is_spaced
from stemreview.scorer.stage import Doubt, Effect, RiskCheck, Step

_LETTERS = pattern(r"([^\W\d_]+)")
_NOT_IN_WORDS = pattern(r"[^\w\s]+")
_LOWER = bytes(range(256)).lower()
_ASCII_NOT_IN_WORDS = (string.punctuation + string.digits).encode()


def may_join_words(reference: str, prediction: str) -> bool:
    """A quick test of the raw texts. Where it is false, `joined_words` finds nothing."""
    if reference.isascii() and prediction.isascii():
        wanted = reference.encode().translate(_LOWER, _ASCII_NOT_IN_WORDS)
        given = prediction.encode().translate(_LOWER, _ASCII_NOT_IN_WORDS)
        return wanted != given and wanted.split() != given.split()
    return (
        _NOT_IN_WORDS.sub("", reference.lower()).split() != _NOT_IN_WORDS.sub("", prediction.lower()).split()
    )


def joined_words(steps: Sequence[Step]) -> Doubt | None:
    """`steps` runs from the raw texts to those that the joining stage is given.

    Only an early step still has the hyphen of "well-known", and only the last shows what is left to join.
    """
    if not is_spaced(steps[0].reference) or not (left := _joins(steps[-1])):
        return None
    written = next((found for found in map(_joins, steps[:-1]) if found is not None), left)
    # A run grows when a mark beside it is dropped, as in "the rapist's".
    runs = " ".join(left)
    pair = next((pair for letters, pair in written.items() if letters in runs), None)
    return pair and Doubt("different words were joined", against(*pair))


def _joins(step: Step) -> dict[str, tuple[str, str]] | None:
    """Each run of letters that the two texts cut into other words. None if the prediction lacks some."""
    reference, prediction = (_LETTERS.split(_folded(text)) for text in step[1:])
    if " ".join(reference[1::2]) in " ".join(prediction[1::2]):
        return {}
    letters = "".join(reference[1::2])
    # Under a loose rule, the match is only a part of the prediction.
    if (offset := "".join(prediction[1::2]).find(letters)) < 0:
        return None
    gaps = _gaps(reference, 0, len(letters)), _gaps(prediction, offset, len(letters))
    found: dict[str, tuple[str, str]] = {}
    shared = [0, *sorted(gaps[0].keys() & gaps[1].keys()), len(letters)]
    for place in sorted({bisect(shared, gap) for gap in gaps[0].keys() ^ gaps[1].keys()}):
        start, end = shared[place - 1 : place + 1]
        wanted, given = (_spelled(letters, side, start, end) for side in gaps)
        if _PHRASE.search(wanted) or _PHRASE.search(given):
            found.setdefault(letters[start:end], (wanted, given))
    return found


def _gaps(parts: list[str], start: int, length: int) -> dict[int, str]:
    """What stands between the words of a stretch of letters, by the number of its letters up to there."""
    places = zip(accumulate(map(len, parts[1::2])), parts[2::2], strict=True)
    return {place - start: gap for place, gap in places if start < place < start + length}


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    parts = (unicodedata.normalize("NFKD", character) for character in text)
    kept = (character for character in "".join(parts) if unicodedata.category(character)[0] != "M")
    return unicodedata.normalize("NFC", "".join(kept)).casefold()


def _spelled(letters: str, gaps: dict[int, str], start: int, end: int) -> str:
    return "".join(letters[at - 1] + gaps.get(at, "") for at in range(start + 1, end)) + letters[end - 1]


# Initials, as in "u s a", are one word however they are spaced.
_PHRASE = pattern(r"[^\W\d_]{2}\s++[^\W\d_]|[^\W\d_]\s++[^\W\d_]{2}")

# Whisper's normalizer also takes the unit mm for a hum, and 007 for 7.
_LEFT_OUT = pattern(r"[<\[][^<>\[\]]*+[>\]]|\([^()]++\)|(?<=\d )mm\b|(?<![\d.,:])0++(?=\d)")


def _left_out(effect: Effect) -> Doubt | None:
    """Text in brackets, and the vowel signs and voicing marks of other scripts, which are no accents."""
    texts = effect.before[1:]
    wanted, given = (" ".join(_LEFT_OUT.findall(_folded(text))) for text in texts)
    if re.findall(r"\w+", wanted) != re.findall(r"\w+", given):
        return differs("dropped text", wanted, given)
    wanted, given = map(_signs, texts)
    return differs("a dropped sign", wanted, given) if wanted != given else None


def _signs(text: str) -> str:
    parts = "" if text.isascii() else "".join(unicodedata.normalize("NFD", character) for character in text)
    return "".join(
        f"◌{sign}" for sign in parts if "\u0370" < sign < "\ufe00" and unicodedata.category(sign)[0] == "M"
    )


LEFT_OUT = RiskCheck(_left_out, operator.ne)
