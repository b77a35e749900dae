"""Whether an answer asserts what it mentions, or denies it, or offers it as one candidate of several."""

import re
from collections.abc import Iterable
from itertools import islice

from stemreview.scorer.answers.matching import shown
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS
from stemreview.scorer.judgement import Cause, Judgement

_REACH = 80
_MOST_MENTIONS = 50
_DRESS = r"""[ *_"'“”‘’`$《》「」]*+"""
_FUNCTION_WORD = "|".join(
    sorted(word for word in FUNCTION_WORDS - {"but", "and", "so", "because"} if word.isascii())
)
_FILLER = rf"(?:(?:{_FUNCTION_WORD})\b{_DRESS})*+"
_ARTICLE = rf"(?:(?:the|an?|in|on|at|by|from)\b{_DRESS})*+"
_DENIAL_BEFORE = pattern(
    rf"(?:(?:\bnot|n['’]t|\bnever|\bcannot|\bno longer)(?![a-z]| only| just| until| surprisingly)"
    rf"(?: \w+ly| quite)?{_DRESS}{_FILLER}"
    rf"(?:\w+ (?=(?:by|in|of|at|on|as|from|that|it|the)\b){_FILLER})?"
    rf"|\b(?:no|non-?|neither|nor|rather than|instead of|other than|unlike|except){_DRESS}{_ARTICLE}"
    rf"|(?:不是|并非|並非|而非|不在|不叫|不选|不属于|不可能是|不会是|不应该?是|没有|不|(?<![南北东西中除])非){_DRESS})\Z",
    re.IGNORECASE,
)
_DENIAL_AFTER = pattern(
    rf"{_DRESS}(?:(?:is|was|are|were)(?:(?: not|n['’]t) (?:the|it|correct|right)| wrong| incorrect)\b"
    r"|\? No\b|并?不是|是错|不对|不正确)",
    re.IGNORECASE,
)
_HEDGE_BEFORE = pattern(
    rf"(?:\b(?:(?:could|might|may) (?:also |well )?be|maybe|perhaps|possibly|either|or){_DRESS}{_ARTICLE}"
    rf"|(?:可能是|也许是?|或许是?|或者?是?|还是){_DRESS})\Z",
    re.IGNORECASE,
)
_HEDGE_AFTER = pattern(
    rf"{_DRESS}(?:(?:,{_DRESS}[\w-]++(?: [\w-]++)?{_DRESS})*"
    rf",?{_DRESS}\bor\b(?! (?:simply|just|more|so|rather)\b)"
    r"|(?:、\w{1,8})*,?(?:或|还是|也可能))",
    re.IGNORECASE,
)
# In `it means "calm" or "still"`, both words are asserted.
_GLOSS = pattern(r"(?:\b(?:mean(?:s|ing) ['\"“]|also known as)|又称|也叫)[^.;。]{0,40}\Z")
_NEXT_WORDS = pattern(rf"{_DRESS}{_ARTICLE}(\w+)")
# These plain searches spare most mentions the patterns above.
_CUE = pattern(r"n[oe'’]|than|instead|unlike|except|\bor\b|be\b|perhaps|possibly|either|[不非没或是许]")


def objection(text: str, mentions: Iterable[slice]) -> Judgement | None:
    """Why a text does not assert what it mentions at these places, or None if it does.

    One plain mention is enough, unless the text ends by denying it.
    """
    objections = [_objection(text, span) for span in islice(mentions, _MOST_MENTIONS)]
    last = objections[-1] if objections else None
    return last if last and (last.cause is Cause.UNRELATED or all(objections)) else None


def _objection(text: str, span: slice) -> Judgement | None:
    before, mention = text[max(0, span.start - _REACH) : span.start], text[span]
    after = text[span.stop : span.stop + _REACH]
    has_cue = _CUE.search(before.lower())
    if has_cue and _DENIAL_BEFORE.search(before):
        return Judgement(False, f"The answer denies {shown(mention)}", cause=Cause.UNRELATED)
    if _DENIAL_AFTER.match(after):
        return Judgement(False, f"The answer rules out {shown(mention)}", cause=Cause.NO_ANSWER)
    hedge = _HEDGE_AFTER.match(after)
    if _GLOSS.search(before) or (hedge and _is_abbreviated(mention, after[hedge.end() :])):
        return None
    if hedge or (has_cue and _HEDGE_BEFORE.search(before) and not before.endswith("(or ")):
        return Judgement(
            False, f"The answer gives {shown(mention)} only as a possibility", cause=Cause.NO_ANSWER
        )
    return None


def _is_abbreviated(mention: str, rest: str) -> bool:
    """Whether "or" brings in another name of the same thing, as in "United Nations, or UN"."""
    word = _NEXT_WORDS.match(rest)
    return bool(word and word[1].isupper() and " " in mention and word[1][0] == mention[0].upper())
