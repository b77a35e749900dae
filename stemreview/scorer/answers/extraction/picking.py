"""The one value that a sentence commits to, among all the values that it mentions.

Each mention is weighed by the wording around it, and never by the reference.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.prose import content_words, prose_words
from stemreview.scorer.answers.matching import shown
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import NoAnswer

_ROUGHLY = r"(?:(?:about|approx(?:imately|\.)|around|roughly|nearly|exactly|only|just|also|still|now|约)[ ]?)"
_DRESS = r"""(?:[\s*_`"'“$({\[]|\\[(\[]|\\(?:text|math)\w*)*"""
_LEADS = pattern(rf"(?i){_DRESS}{_ROUGHLY}?(?:(?:the|an?|option|choice|either) |[a-z] ?= ?)?{_DRESS}")
_STATES = pattern(
    rf"""(?xi) (?: \b(?:is|are|was|were|be|equals?|equal[ ]to|gets?|gives?|makes?|leaves|leaving|ha(?:s|ve|d)
      |total[ ]of|(?:comes?|up|amounts?)[ ]to|it['’]s) | [=≈:：为是為得有] | 等于 | \\approx )
    [ *]* {_ROUGHLY}* {_DRESS} $"""
)
_CORRECTS = pattern(rf"(?i)\bbut (?:actually |in fact )?it(?: is|['’]s) (?:actually |really )?{_DRESS}$")
_QUALIFIES = pattern(
    r"(?i)\b(?:than|below|above|under|over|least|most|per|nearest|out of|by|each|every|all|the|these|those"
    r"|step|figure|table|rule|case|equation)[ *$]*$"
)
_SUBORDINATE = pattern(
    r"(?i)\b(?:because|since|as|which|when|after|while|whereas|although|though|if|with|compared)\b|因为|由于"
)
_MAIN_CLAUSE = pattern(r"(?i)\b(?:so|therefore|thus|hence|but)\b|所以|因此|故")
_DATES_AN_EVENT = pattern(r"(?i)(?:\b(?:in|of|since|until)|[a-z] \d\d?,) (?:1\d|20)\d\d$")
_LEFT_SIDE = pattern(r"[ *$]*(?:[=≈]|\\approx)")
ENDS_SENTENCE = pattern(r"(?:[\W_]|\\[)\]])*$")
_PAUSES = pattern(r"""[*$"')]*(?:[,.;:!，。：]| [-–—(]| because| since| it\b| \b[A-Z]|$)""")
_JOINER = pattern(
    r"""(?xi) (?:[\s*$"'()]|\\[()])*+ (?P<comma>[,，、;])? [ ]*+
    (?: (?P<either> (?:or|and/or|/(?![ ]?[a-z]{3})|或者?|还是|maybe|possibly|perhaps)
          (?:,?[ ](?:maybe|possibly|perhaps))?
          (?:[ ](?:it[ ]is|it['’]s|(?:it[ ])?(?:could|might|may)[ ](?:also[ ])?be))?
        | (?:but|though|although|and)[ ]it[ ](?:could|might|may)[ ](?:also[ ])?be )
      | (?P<both>and|&|和|与|及) )? (?:[\s*$"'(]|\\\(|about|option|choice|选项)*+"""
)
_MOST_MENTIONS = 40


class Sought(NamedTuple):
    """A kind of value: how to find its mentions in one sentence, and whether two say the same."""

    noun: str
    mentions: Callable[[str], Iterable[slice]]
    same: Callable[[str, str], bool]
    question: str = ""
    may_be_several: bool = False


class Pick(NamedTuple):
    """What one sentence commits to. `found` is a slice of that sentence."""

    found: slice | NoAnswer
    weight: float = 0
    leads: bool = False
    """The sentence opens with it."""
    is_emphatic: bool = False
    """It is in bold, is called correct, or is all that the sentence says."""
    stands_apart: bool = False
    """It leads, and is not the subject of the sentence: "No, it sank" but not "20 ships sailed"."""


def pick(sentence: str, sought: Sought, announced: bool = False) -> Pick | None:
    """After a phrase that announces the answer, the first value counts for much more than the rest."""
    mentions = list(islice(sought.mentions(sentence), _MOST_MENTIONS))
    leading = mentions[0] if mentions and _LEADS.fullmatch(sentence, 0, mentions[0].start) else None
    if leading and sentence[leading][0].isdigit() and sentence[: leading.start].lower().endswith("the "):
        leading = None
    mentions = _outside_refusal(sentence, mentions)
    results = [span for span in mentions if not _LEFT_SIDE.match(sentence, span.stop)]
    standing = _not_ruled_out(sentence, results, sought.question)
    if not standing:
        if results:
            return Pick(stance.only_rules_out(sentence[results[-1]]), -6)
        return None
    weight, _, best = max(
        (
            _weight(sentence, span, sought.question) + (8 if announced else 2) * (span == leading),
            span.start,
            span,
        )
        for span in standing
    )
    group, either = _group(sentence, standing, best, sought)
    whole = slice(group[0].start, group[-1].stop)
    found: slice | NoAnswer = whole
    if all(span == best or sought.same(sentence[best], sentence[span]) for span in group):
        found = best
    elif either:
        found = hedge([sentence[span] for span in group])
    # In "2 + 3 = 5" the sentence opens with its value too.
    leads = leading is not None and (leading in group or leading not in results or weight > 9)
    is_alone = leads and bool(ENDS_SENTENCE.match(sentence, whole.stop))
    emphatic = is_alone or _is_bold(sentence, best) or bool(stance.AFFIRMS.match(sentence, whole.stop))
    return Pick(found, weight, leads, emphatic, leads and bool(_PAUSES.match(sentence, whole.stop)))


def hedge(values: list[str]) -> NoAnswer:
    return NoAnswer(f"The response hedges between {shown(values[0])} and {shown(values[-1])}")


def _outside_refusal(sentence: str, mentions: list[slice]) -> list[slice]:
    """A refusal often repeats the question's values. One that is itself an option is an answer."""
    refusal = stance.REFUSAL.search(sentence) if mentions else None
    if refusal is None:
        return mentions
    contrast = stance.CONTRASTS.search(sentence, refusal.end())
    return [
        span
        for span in mentions
        if (span.start < refusal.end() and span.stop > refusal.start())
        or (contrast and span.start > contrast.start())
    ]


def _not_ruled_out(sentence: str, mentions: list[slice], question: str) -> list[slice]:
    standing: list[slice] = []
    negated_to = None
    for span in mentions:
        # "Not" reaches over a list, as in "not 3 or 4", and stops at a comma, as in "not 3, 4".
        joiner = None if negated_to is None else _JOINER.fullmatch(sentence, negated_to, span.start)
        before = sentence[max(0, span.start - 40) : span.start]
        if stance.NEGATES.search(before) or (joiner and joiner["either"]):
            negated_to = span.stop
        elif not stance.REJECTS.match(sentence, span.stop) or stance.ASKS_FOR_FAULT.search(question[-1000:]):
            standing.append(span)
        else:
            # "A, C and D are wrong" rejects three, and "B, A is wrong" only one.
            in_list = False
            while standing and (joiner := _JOINER.fullmatch(sentence, standing[-1].stop, span.start)):
                in_list = in_list or bool(joiner["both"]) or joiner["comma"] == "、"
                if not in_list:
                    break
                span = standing.pop()
    return standing


def _weight(sentence: str, span: slice, question: str) -> float:
    before = sentence[: span.start]
    near = before[-40:]
    subordinate = max((found.end() for found in _SUBORDINATE.finditer(before, 3)), default=0)
    words = content_words(sentence[span])
    return (
        3 * _is_bold(sentence, span)
        + 4 * bool(stance.AFFIRMS.match(sentence, span.stop))
        + 9 * bool(_CORRECTS.search(near))
        + 2 * bool(_STATES.search(near))
        + 1 * bool(ENDS_SENTENCE.match(sentence, span.stop))
        + 1 * bool(_MAIN_CLAUSE.search(before))
        - 1.5 * bool(_QUALIFIES.search(near))
        - 2 * bool(subordinate and not _MAIN_CLAUSE.search(before, subordinate))
        - 2.5 * (before.count("(") > before.count(")"))
        - 2 * bool(words and words <= _given_words(question))
        - 1.5 * (sentence[span].lower() == "one")
        - 2 * bool(question and _DATES_AN_EVENT.search(sentence[max(0, span.stop - 20) : span.stop]))
    )


@lru_cache(maxsize=64)
def _given_words(question: str) -> frozenset[str]:
    return content_words(question[-3000:])


def _is_bold(sentence: str, span: slice) -> bool:
    if sentence.count("**", 0, span.start) % 2 == 0:
        return False
    bold = sentence[sentence.rfind("**", 0, span.start) : sentence.find("**", span.stop)]
    return len(bold) < span.stop - span.start + 25 and not bold.endswith(":")


def _group(sentence: str, mentions: list[slice], best: slice, sought: Sought) -> tuple[list[slice], bool]:
    """The mentions that are listed with the best one, and whether "or" joins any of them."""
    group, words = [mentions[0]], set[str]()
    for span in mentions[1:]:
        joiner = _JOINER.fullmatch(sentence, group[-1].stop, span.start)
        if joiner and (joiner.lastgroup or sought.may_be_several):
            group.append(span)
            words.add(joiner.lastgroup or "comma")
        elif best in group:
            break
        else:
            group, words = [span], set()
    # One comma makes no list, as in "in 2019, 40 ships sailed".
    if words == {"comma"} and len(group) == 2 and not sought.may_be_several and prose_words(sentence) > 1:
        return [best], False
    return group, "either" in words
