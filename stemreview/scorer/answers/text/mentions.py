"""Whether an answer asserts what it mentions, or denies it, or offers it as one candidate of several."""

import re
from collections.abc import Iterable
from itertools import islice

from stemreview.scorer.answers.matching import shown
from stemreview.scorer.answers.text.vocabulary import FUNCTION_WORDS
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

_REACH = 80
MOST_MENTIONS = 50
_MARKS = r"""[ *_"'“”‘’`$《》「」]*+"""
_FUNCTION_WORD = "|".join(
    sorted(word for word in FUNCTION_WORDS - {"but", "and", "so", "because"} if word.isascii())
)
_FILLER = rf"(?:(?:{_FUNCTION_WORD})\b{_MARKS})*+"
_ARTICLE = rf"(?:(?:the|an?|in|on|at|by|from)\b{_MARKS})*+"
_DENIAL_BEFORE = pattern(
    rf"(?:(?:\bnot|n['’]t|\bnever|\bcannot|\bno longer)(?![a-z]| only| just| until| surprisingly)"
    rf"(?: \w+ly| quite)?{_MARKS}{_FILLER}"
    rf"(?:\w+ (?=(?:by|in|of|at|on|as|from|that|it|the)\b){_FILLER})?"
    rf"|\b(?:no|non-?|neither|nor|rather than|instead of|other than|unlike|except){_MARKS}{_ARTICLE}"
    rf"|(?:不是|并非|並非|而非|不在|不叫|不选|不属于|不可能是|不会是|不应该?是|没有|不|(?<![南北东西中除])非){_MARKS})\Z",
    re.IGNORECASE,
)
_DENIAL_AFTER = pattern(
    rf"{_MARKS}(?:(?:is|was|are|were)(?:(?: not|n['’]t) (?:the|it|correct|right)| wrong| incorrect)\b"
    r"|\? No\b|并?不是|是错|不对|不正确)",
    re.IGNORECASE,
)
_NEGATED_VERB = pattern(
    rf"{_MARKS}(?:(?:did|does|do|has|had|was|is)(?: not|n['’]t) (?!only|just|[^.;]*\bbut\b)|never |并?没有)",
    re.IGNORECASE,
)
_NEGATIVE_QUESTION = pattern(r"\b(?:not|no|never|cannot|except)\b|n['’]t\b|[不没未]", re.IGNORECASE)
_HEDGE_BEFORE = pattern(
    rf"(?:\b(?:(?:could|might|may) (?:also |well )?be|maybe|perhaps|possibly|either|or){_MARKS}{_ARTICLE}"
    rf"|(?:可能是|也许是?|或许是?|或者?是?|还是){_MARKS}|\A\w++ ?/ ?)\Z",
    re.IGNORECASE,
)
_HEDGE_AFTER = pattern(
    rf"{_MARKS}(?:(?:,{_MARKS}[\w-]++(?: [\w-]++)?{_MARKS})*"
    rf",?{_MARKS}\bor\b(?! (?:simply|just|more|so|rather)\b)"
    r"|(?:、\w{1,8})*,?(?:或|还是|也可能)|/ ?[\w ]++\W*\Z)",
    re.IGNORECASE,
)
# In `it means "calm" or "still"`, both words are asserted.
_GLOSS = pattern(r"(?:\b(?:mean(?:s|ing) ['\"“]|also known as)|又称|也叫)[^.;。]{0,40}\Z")
_ABBREVIATION = pattern(r" (?:the )?([A-Z])[A-Z]+\b")
# This plain search spares most mentions the slow patterns above.
_CUE = pattern(r"n[oe'’]|than|instead|unlike|except|\bor\b|be\b|perhaps|possibly|either|[不非没或是许/]")


def objection(text: str, mentions: Iterable[slice], question: str) -> Judgement | None:
    """Why a text does not assert what it mentions at these places, or None if it does.

    One plain mention is enough, unless the text ends by denying it.
    """
    objections = [_objection(text, span, question) for span in islice(mentions, MOST_MENTIONS)]
    last = objections[-1] if objections else None
    return last if last and (last.cause is Cause.UNRELATED or all(objections)) else None


def _objection(text: str, span: slice, question: str) -> Judgement | None:
    before, mention = text[max(0, span.start - _REACH) : span.start], shown(text[span])
    after = text[span.stop : span.stop + _REACH]
    has_cue = _CUE.search(before.lower())
    if has_cue and _DENIAL_BEFORE.search(before):
        return Judgement(False, f"The answer denies {mention}", cause=Cause.UNRELATED)
    # "Ann did not sign" answers "Who did not sign?", and no other question.
    if _DENIAL_AFTER.match(after) or (_NEGATED_VERB.match(after) and not _NEGATIVE_QUESTION.search(question)):
        return Judgement(False, f"The answer rules out {mention}", cause=Cause.NO_ANSWER)
    hedge = _HEDGE_AFTER.match(after)
    # "United Nations, or UN" gives two names of one thing.
    abbreviation = hedge and " " in mention and _ABBREVIATION.match(after, hedge.end())
    if _GLOSS.search(before) or (abbreviation and abbreviation[1] == mention[0].upper()):
        return None
    if hedge or (has_cue and _HEDGE_BEFORE.search(before) and not before.endswith("(or ")):
        return Judgement(False, f"The answer gives {mention} only as a possibility", cause=Cause.NO_ANSWER)
    return None
