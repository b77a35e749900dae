"""The one value that a sentence commits to, among all the values that it mentions.

Each mention is weighed by the wording around it, and never by the reference.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice, zip_longest
from typing import NamedTuple

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.prose import content_words, prose_words
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

_ROUGHLY = r"(?:(?:about|approx(?:imately|\.)|around|roughly|nearly|exactly|only|just|also|still|now|约) ?)"
_FORMATTING = r"""(?:[\s*_`"'“$({\[]|\\[(\[]|\\(?:text|math)\w*)*"""
_OPENS = pattern(
    rf"(?i){_FORMATTING}{_ROUGHLY}?(?:(?:the|an?|in|option|choice|either) |[a-z] ?= ?)?{_FORMATTING}"
)
_THE_NUMBER = pattern(r"\W*[Tt]he \d")
_VERB = r"is|are|was|were|be|equals?|equal to|gets?|gives?|makes?|leaves|leaving|has|have|had|it['’]s"
_STATES = pattern(
    rf"(?i)(?:\b(?:{_VERB}|total of|(?:comes?|up|amounts?) to)|[=≈:：为是為得有]|等于|\\approx)"
    rf"[ *]*{_ROUGHLY}*{_FORMATTING}$"
)
_CORRECTS = pattern(rf"(?i)\bbut (?:actually |in fact )?it(?: is|['’]s) (?:actually |really )?{_FORMATTING}$")
_QUALIFIES = pattern(
    r"(?i)\b(?:than|below|above|under|over|least|most|per|nearest|out of|by|each|every|all|the|these|those"
    r"|in|for|across|after|before|step|figure|table|rule|case|equation)[ *$]*$"
)
_SUBORDINATE = pattern(
    r"(?i)\b(?:because|since|as|which|when|after|while|whereas|(?:al)?though|if|with|compared|including)\b"
    r"|因为|由于|其中"
)
_MAIN_CLAUSE = pattern(r"(?i)\b(?:so|therefore|thus|hence|but)\b|所以|因此|故")
_YEAR_OF_EVENT = pattern(r"(?i)(?:\b(?:in|of|since|until|after|before)|[a-z] \d\d?,) (?:1\d|20)\d\d$")
_BOUND = pattern(r"(?i)\b(?:at least|at most|(?:more|less|greater|fewer) than) $")
_EQUALS = pattern(r"[ *$]*(?:[=≈]|\\approx)")
_ENDS_SENTENCE = pattern(r"(?:[\W_]|\\[)\]])*$")
_ASKS_FOR_FAULT = pattern(
    r"\bNOT\b|(?i:\b(?:incorrect|false|wrong|invalid|except|is not)\b)|错误|不正确|不符合"
)

_MAYBE = r"maybe|possibly|perhaps|partly|(?:it )?(?:could|might|may) (?:also )?be"
_OR = rf"(?:or|and/or)(?:,? (?:{_MAYBE}|it is|it['’]s))?|(?:(?:but|(?:al)?though|and) )?(?:{_MAYBE})"
# What is counted, or an option's text, may stand before "or", as in "5 cats or 6" and "B. Tin or C. Lead".
_WORDS_BEFORE_OR = r"(?:[.:]? ?[^\W\d]+(?: [\w.]+){0,2}? (?=or )|if [^,]{1,60}(?=, or )|[一-鿿](?=[，或]))?"
_JOINER = pattern(
    rf"""(?i)(?:[\s*$"'()]|\\[()])*+{_WORDS_BEFORE_OR}(?P<comma>[,，、;])? *+"""
    rf"(?:(?P<either>{_OR}|/(?! ?[a-z]{{3}})|或者?是?|还是|也(?:可能|许)是?)|(?P<both>and|&|和|与|及))?"
    r"""(?:[\s*$"'(]|\\\(|about|option|choice|选项)*+"""
)
_MOST_MENTIONS = 40


class Sought(NamedTuple):
    """A kind of value: how to find its mentions in one sentence, and whether two say the same."""

    noun: str
    mentions: Callable[[str], Iterable[slice]]
    same: Callable[[str, str], bool]
    question: str = ""
    is_choice: bool = False
    has_unit: bool = False


class Pick(NamedTuple):
    """What one sentence commits to. `found` is a slice of that sentence."""

    found: slice | NoAnswer
    weight: float
    leads: bool = False
    """The sentence opens with it, or with the calculation that gives it."""
    is_emphatic: bool = False
    """It is in bold, is called correct, or is all that the sentence says."""


def pick(sentence: str, sought: Sought, announced: bool = False) -> Pick | None:
    """After a phrase that announces the answer, the first value counts for much more than the rest."""
    mentions = list(islice(sought.mentions(sentence), _MOST_MENTIONS))
    results = [
        span
        for span in _outside_refusal(sentence, mentions, sought)
        if not _EQUALS.match(sentence, span.stop)
    ]
    if not results:
        return None
    candidates = _not_ruled_out(sentence, results, sought.question)
    if not candidates:
        return Pick(stance.only_rules_out(sentence[results[-1]]), weight=-6)
    is_opened = _OPENS.fullmatch(sentence, 0, mentions[0].start) and not _THE_NUMBER.match(sentence)
    opening = mentions[0] if is_opened else None
    weight, best = max(
        (_weight(sentence, span, sought.question) + (8 if announced else 2) * (span == opening), span)
        for span in candidates
    )
    group, either = _listed_with(best, sentence, candidates, sought)
    found: slice | NoAnswer = slice(group[0].start, group[-1].stop)
    if all(span == best or sought.same(sentence[best], sentence[span]) for span in group):
        bound = _BOUND.search(sentence, max(0, best.start - 20), best.start)
        found = slice(bound.start(), best.stop) if bound else best
    elif either:
        found = stance.hedge(sentence[group[0]], sentence[group[-1]])
    leads = opening is not None and (opening in group or opening not in results or weight > 9)
    is_alone = leads and _ENDS_SENTENCE.match(sentence, group[-1].stop)
    is_emphatic = is_alone or _is_bold(sentence, best) or stance.AFFIRMS.match(sentence, group[-1].stop)
    return Pick(found, weight, leads, bool(is_emphatic))


def _outside_refusal(sentence: str, mentions: list[slice], sought: Sought) -> list[slice]:
    """A refusal repeats the question's values. A later guess counts, and so does an option that refuses."""
    refusal = stance.REFUSAL.search(sentence) if mentions else None
    if refusal is None:
        return mentions
    contrast = stance.CONTRASTS.search(sentence, refusal.end())
    guess = contrast.start() if contrast else len(sentence)
    return [
        span
        for span in mentions
        if span.start > guess
        or (sought.is_choice and span.start < refusal.end() and span.stop > refusal.start())
    ]


def _not_ruled_out(sentence: str, mentions: list[slice], question: str) -> list[slice]:
    kept: list[slice] = []
    negated: slice | None = None
    for span, following in zip_longest(mentions, mentions[1:]):
        # "Not" reaches over a list, as in "not 2, 3 or 4", and stops at a lone comma, as in "not 3, 4".
        joiner = _joiner(sentence, negated, span) if negated else None
        is_also_negated = joiner and (joiner != "comma" or (following and _joiner(sentence, span, following)))
        if is_also_negated or stance.NEGATES.search(sentence, max(0, span.start - 40), span.start):
            negated = span
        elif not stance.REJECTS.match(sentence, span.stop) or _ASKS_FOR_FAULT.search(question[-1000:]):
            kept.append(span)
        # "A, C and D are wrong" rejects three, and "B, A is wrong" only one.
        elif kept and (_joiner(sentence, kept[-1], span) == "both" or sentence[span.start - 1] == "、"):
            while kept and _joiner(sentence, kept[-1], span):
                span = kept.pop()
    return kept


def _joiner(sentence: str, first: slice, second: slice) -> str | None:
    """What lists two mentions together: "comma", "both", "either", "space" or nothing."""
    found = _JOINER.fullmatch(sentence, first.stop, second.start)
    return (found.lastgroup or "space") if found else None


def _listed_with(
    best: slice, sentence: str, mentions: list[slice], sought: Sought
) -> tuple[list[slice], bool]:
    """The mentions that are listed with the best one, and whether "or" joins any of them."""
    group, joiners = [mentions[0]], list[str]()
    for span in mentions[1:]:
        joiner = _joiner(sentence, group[-1], span)
        if joiner and (joiner != "space" or sought.is_choice):
            group.append(span)
            joiners.append(joiner)
        elif best in group:
            break
        else:
            group, joiners = [span], []
    # One comma makes no list, as in "in 2019, 40 ships sailed".
    if joiners == ["comma"] and not sought.is_choice and prose_words(sentence) > 1:
        return [best], False
    return group, "either" in joiners


def _weight(sentence: str, span: slice, question: str) -> float:
    before, words = sentence[: span.start], content_words(sentence[span])
    near = before[-40:]
    subordinate = max((found.end() for found in _SUBORDINATE.finditer(before, 3)), default=0)
    cues = (
        (9, _CORRECTS.search(near)),
        (4, stance.AFFIRMS.match(sentence, span.stop)),
        (3, _is_bold(sentence, span)),
        (2, _STATES.search(near)),
        (1, _ENDS_SENTENCE.match(sentence, span.stop)),
        (1, _MAIN_CLAUSE.search(before)),
        (-1.5, _QUALIFIES.search(near)),
        (-1.5, sentence[span].lower() in ("one", "一")),
        (-2, subordinate and not _MAIN_CLAUSE.search(before, subordinate)),
        (-2, words and words <= _given_words(question)),
        (-2, question and _YEAR_OF_EVENT.search(near + sentence[span])),
        (-2.5, before.count("(") > before.count(")")),
    )
    return sum(weight for weight, applies in cues if applies)


@lru_cache(maxsize=64)
def _given_words(question: str) -> frozenset[str]:
    return content_words(question[-3000:])


def _is_bold(sentence: str, span: slice) -> bool:
    """Whether it is in bold with at most a few other words, and is no heading."""
    if sentence.count("**", 0, span.start) % 2 == 0:
        return False
    bold = sentence[sentence.rfind("**", 0, span.start) : sentence.find("**", span.stop)]
    return len(bold) < span.stop - span.start + 25 and not bold.endswith(":")
