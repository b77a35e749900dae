"""The risk check of the loose match rules, which find the reference inside a longer prediction."""

from collections.abc import Iterator

from stemreview.scorer.patterns import pattern
from stemreview.scorer.risks.marks import HAN_NUMERALS
from stemreview.scorer.risks.notation import differs, names
from stemreview.scorer.risks.spelling import canonicalize
from stemreview.scorer.stage import Doubt

_NEGATED = pattern(
    r"(?:\b(?:not|no|never|non|neither|nor|without|cannot)|n't)[ -](?:(?:a|an|the|in|be) )?\Z"
    r"|(?:[不沒没未無无非別别]|不是|沒有|没有)\Z"
)
_NEGATION = pattern(r"\b(?:not|never|no(?!\.)|without|cannot)\b|n't\b|[不沒没未無无非]")
_LATIN_END = pattern(r"[a-zà-öø-ɏα-ωа-я]{1,20}\Z")
_LATIN_START = pattern(r"[a-zà-öø-ɏα-ωа-я]{0,20}")
_ENDINGS = frozenset(("", "s", "es", "d", "ed", "ing", "ly", "n", "an", "ian", "ern", "al"))
_MOST_PLACES = 50


def loose_match(reference: str, prediction: str, normal_reference: str) -> Doubt | None:
    """The reference stands in the prediction only inside another word or numeral, or after a negation."""
    reference, prediction = canonicalize(reference).lower(), canonicalize(prediction).lower()
    doubts = [_doubt_at(prediction, start, end) for start, end in _places(normal_reference, prediction)]
    if doubts:
        return doubts[0] if all(doubts) and not names(reference) else None
    wanted, given = _NEGATION.search(reference), _NEGATION.search(prediction)
    if bool(wanted) != bool(given):
        return differs("a negation", wanted[0] if wanted else "", given[0] if given else "")
    return None


def _places(needle: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the needle's letters and digits stand in the text, whatever lies between them."""
    needle = "".join(filter(str.isalnum, needle.lower()))
    offsets = [offset for offset, character in enumerate(text) if character.isalnum()]
    squashed = "".join(map(text.__getitem__, offsets))
    at = -1
    for _ in range(_MOST_PLACES if needle else 0):
        if (at := squashed.find(needle, at + 1)) < 0:
            return
        yield offsets[at], offsets[at + len(needle) - 1] + 1


def _doubt_at(text: str, start: int, end: int) -> Doubt | None:
    before, match, after = text[max(0, start - 30) : start], text[start:end], text[end : end + 30]
    if negation := _NEGATED.search(before):
        return Doubt("the match is negated", negation[0] + match)
    head = tail = ""
    if _LATIN_END.fullmatch(match[0]) and (found := _LATIN_END.search(before)):
        head = found[0]
    if _LATIN_END.fullmatch(match[-1]) and (found := _LATIN_START.match(after)):
        tail = "" if len(match) > 2 and found[0] in _ENDINGS else found[0]
        tail = tail or "".join(names(match[-12:] + after[:2])[:1])[len(match[-12:]) :]
    if match[0] in HAN_NUMERALS:
        head = before[len(before.rstrip(HAN_NUMERALS)) :]
    if match[-1] in HAN_NUMERALS:
        tail = after[: len(after) - len(after.lstrip(HAN_NUMERALS))]
    return Doubt("the match is part of a word", f"{match} in {head}{match}{tail}") if head or tail else None
