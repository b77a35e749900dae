"""The match rules, which decide whether a normalized prediction matches a normalized reference."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Literal

from stemreview.errors import StemreviewError
from stemreview.scorer.judgement import Judgement
from stemreview.scorer.row import NO_QUESTION, Question

# Han, kana and bopomofo are written without spaces, so each such character counts as a word.
_UNSPACED = r"\u3005-\u3007\u3040-\u312f\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = rf"[^\s{_UNSPACED}]+|\S"
_F1 = re.compile(r"f1:([0-9]{0,9}\.?[0-9]{1,18})")


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """`matches` takes the reference, then the prediction. Equal texts match under every rule."""

    name: str
    summary: str
    matches: Callable[[str, str], bool]
    looseness: float = 0
    """Orders the rules from the strictest. Above 0, a prediction may say more or less than the reference."""
    anchor: Literal["start", "end"] | None = None
    """Where in the prediction the rule finds the reference."""
    reason: str | None = None
    """What a `Score` says of a pass, where the summary does not stand on its own."""
    judge: Callable[[str, str, Question], Judgement] | None = None
    """For a rule that reads the question and gives its own reasons and doubts. It replaces `matches`."""
    quick: "Rule | None" = None
    """For a rule that may take seconds on a pair, a form of it that fails such pairs at once."""
    is_recorded: bool = False
    """Whether a row's recorded outcome decides, where it has one."""
    fallback: "Rule | None" = None
    """The rule whose `judge` decides a row with no recorded outcome."""

    @property
    def is_slow(self) -> bool:
        return self.quick is not None

    @property
    def quickest(self) -> "Rule":
        return self.quick or self

    @property
    def is_loose(self) -> bool:
        return self.looseness > 0


def split_words(text: str) -> list[str]:
    return text.split() if text.isascii() else re.findall(_WORD, text)


def _contains(reference: str, prediction: str) -> bool:
    return reference in prediction if reference else not prediction


def _prefix(reference: str, prediction: str) -> bool:
    return prediction.startswith(reference) if reference else not prediction


def _suffix(reference: str, prediction: str) -> bool:
    return prediction.endswith(reference) if reference else not prediction


def _contains_words(reference: str, prediction: str) -> bool:
    if reference == prediction:
        return True
    # With no words the needle is two spaces, which only a prediction with no words holds.
    return f" {' '.join(split_words(reference))} " in f" {' '.join(split_words(prediction))} "


def _overlaps(threshold: Fraction, reference: str, prediction: str) -> bool:
    if reference == prediction:
        return True
    wanted, given = Counter(split_words(reference)), Counter(split_words(prediction))
    both = wanted.keys() & given.keys()
    shared = sum(map(min, map(wanted.__getitem__, both), map(given.__getitem__, both)))
    # Whole numbers keep an F1 that lies exactly on the threshold from rounding to either side.
    return 2 * shared * threshold.denominator >= (wanted.total() + given.total()) * threshold.numerator


def _f1_rule(name: str) -> Rule:
    found = _F1.fullmatch(name)
    if found is None or not 0 < (threshold := Fraction(found[1])) <= 1:
        raise StemreviewError(f"The match rule {name!r} needs a threshold above 0 and up to 1, as in f1:0.5.")
    summary = f"The words overlap with an F1 of {found[1]} or more"
    return Rule(name, summary, partial(_overlaps, threshold), looseness=6 - float(threshold))


def _judge_answer(
    tolerance: float | None, quick: bool, reference: str, answer: str, question: Question
) -> Judgement:
    # Imported here because it is slow to import, and most runs do not need it.
    from stemreview.scorer.answers.kinds import judge
    from stemreview.scorer.answers.matching import Matching

    return judge(reference, answer, Matching(question, tolerance, quick))


def _answer_rule(tolerance: float | None = None, *, quick: bool = False) -> Rule:
    judge = partial(_judge_answer, tolerance, quick)
    return Rule(
        ANSWER_RULE,
        "The answer has the same value, by the reference's kind",
        lambda reference, answer: judge(reference, answer, NO_QUESTION).passed,
        looseness=0.5,
        judge=judge,
        quick=None if quick else _answer_rule(tolerance, quick=True),
    )


ANSWER_RULE = "answer"
RECORDED_RULE = "recorded"

_RULES = (
    Rule("exact", "The prediction equals the reference", operator.eq),
    Rule("contains", "The reference is inside the prediction", _contains, looseness=4),
    Rule(
        "contains-words",
        "The reference is inside it as whole words",
        _contains_words,
        looseness=3,
        reason="The prediction holds the reference as whole words",
    ),
    Rule("prefix", "The prediction starts with the reference", _prefix, looseness=1, anchor="start"),
    Rule("suffix", "The prediction ends with the reference", _suffix, looseness=2, anchor="end"),
    _answer_rule(),
    Rule(RECORDED_RULE, "The file's own tool recorded a pass", operator.eq, is_recorded=True),
)

DEFAULT_RULE = _RULES[0].name


@lru_cache(maxsize=64)
def rule_named(name: str, tolerance: float | None = None) -> Rule:
    """Only the rule `answer` has a tolerance."""
    if name == ANSWER_RULE and tolerance is not None:
        return _answer_rule(tolerance)
    for rule in _RULES:
        if rule.name == name:
            return rule
    if name.partition(":")[0] == "f1":
        return _f1_rule(name)
    known = ", ".join([*(rule.name for rule in _RULES), "f1:THRESHOLD"])
    raise StemreviewError(f"There is no match rule {name!r}. Use one of: {known}.")


@lru_cache(maxsize=64)
def recorded_or(fallback: Rule) -> Rule:
    quick = fallback.quick and recorded_or(fallback.quick)
    return replace(rule_named(RECORDED_RULE), fallback=fallback, quick=quick)


MATCH_RULES: Mapping[str, str] = {rule.name: rule.summary for rule in (*_RULES, _f1_rule("f1:0.5"))}
"""The rules that users are offered, with their summaries."""

TEXT_RULES = tuple(name for name in MATCH_RULES if name != RECORDED_RULE)
"""The offered rules that need no tool's log."""

RULES_TO_TRY = tuple(sorted((*TEXT_RULES, "f1:0.8", "f1:0.3"), key=lambda name: rule_named(name).looseness))
"""The rules that a search for a better pipeline tries, from the strictest to the loosest."""
