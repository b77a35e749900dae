"""The match rules, which decide whether a normalized prediction matches a normalized reference."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from stemreview.errors import StemreviewError

Matcher: TypeAlias = Callable[[str, str], bool]
"""Takes the reference, then the prediction. Equal texts match under every rule."""

MATCH_RULES: Mapping[str, str] = {
    "exact": "The prediction equals the reference",
    "contains": "The reference is inside the prediction",
    "contains-words": "The reference is inside it as whole words",
    "prefix": "The prediction starts with the reference",
    "suffix": "The prediction ends with the reference",
    "f1:0.5": "The words overlap with an F1 of 0.5 or more",
}

# Han, kana and bopomofo are written without spaces, so each such character counts as a word.
_UNSPACED = r"\u3005-\u3007\u3040-\u312f\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = rf"[^\s{_UNSPACED}]+|\S"
_F1 = re.compile(r"f1:([0-9]{0,9}\.?[0-9]{1,18})")


def words(text: str) -> list[str]:
    return text.split() if text.isascii() else re.findall(_WORD, text)


def matcher(rule: str) -> Matcher:
    if rule in _MATCHERS:
        return _MATCHERS[rule]
    if rule.partition(":")[0] != "f1":
        known = ", ".join([*_MATCHERS, "f1:THRESHOLD"])
        raise StemreviewError(f"There is no match rule {rule!r}. Use one of: {known}.")
    found = _F1.fullmatch(rule)
    if found is None or not 0 < Fraction(found[1]) <= 1:
        raise StemreviewError(f"The match rule {rule!r} needs a threshold above 0 and up to 1, as in f1:0.5.")
    return partial(_overlaps, Fraction(found[1]))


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
    return f" {' '.join(words(reference))} " in f" {' '.join(words(prediction))} "


def _overlaps(threshold: Fraction, reference: str, prediction: str) -> bool:
    if reference == prediction:
        return True
    wanted, given = Counter(words(reference)), Counter(words(prediction))
    both = wanted.keys() & given.keys()
    shared = sum(map(min, map(wanted.__getitem__, both), map(given.__getitem__, both)))
    # Whole numbers keep an F1 that lies exactly on the threshold from rounding to either side.
    return 2 * shared * threshold.denominator >= (wanted.total() + given.total()) * threshold.numerator


_MATCHERS: Mapping[str, Matcher] = {
    "exact": operator.eq,
    "contains": _contains,
    "contains-words": _contains_words,
    "prefix": _prefix,
    "suffix": _suffix,
}
