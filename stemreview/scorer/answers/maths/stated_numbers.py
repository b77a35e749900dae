"""The numbers that an answer in words puts forward."""

import re
from itertools import islice

from stemreview.scorer.answers.maths import latex, quantities
from stemreview.scorer.patterns import pattern

DENIAL = pattern(
    r"\b(?:not|never|neither|nor|cannot|except|than|least|most|over|under|above|below|before|after)\b|n['’]t\b"
    r"|不|[大小]于|至[少多]",
    re.IGNORECASE,
)
_MOST_NUMBERS = 50
# What makes a number a part of an expression, such as the 3 of \sqrt{3} or of 3x.
_BEFORE_PART = pattern(
    r"(?:(?:\\sqrt|\\frac|[\^_}])[{(]?|\b(?:sqrt|sin|cos|tan|log|ln|root of|twice|half of) ?\(?|[a-z]\("
    r"|\w ?[+*/]|[<>]|\\(?:[lgn]e|pm|times|cdot)) ?$"
)
_AFTER_PART = pattern(
    r"[a-zA-Z]\b|[\^_]|!(?=\S)| ?(?:[+*/] ?\w|\\(?!text|\$|approx)[a-zA-Z]|(?:pi|squared|cubed|factorial)\b)"
)
_DENIAL_AFTER = pattern(r" (?:or (?:more|less|fewer|higher|lower)|is (?:not|wrong|incorrect))\b|以[上下]")


def stated(answer: str) -> list[str]:
    """The numbers that stand on their own and are not denied."""
    text = latex.unwrap_text(latex.clean(answer))
    numbers = []
    for span in islice(quantities.find_all(text), _MOST_NUMBERS):
        before = text[max(0, span.start - 20) : span.start]
        is_part = _BEFORE_PART.search(before) or _AFTER_PART.match(text, span.stop)
        is_denied = DENIAL.search(" ".join(re.split("[,;.:]", before)[-1].split()[-2:]))
        is_denied = is_denied or _DENIAL_AFTER.match(text, span.stop)
        if not is_part and not is_denied and quantities.read(text[span]):
            numbers.append(text[span])
    # "One" and "first" are seldom meant as numbers beside a number in digits.
    return [number for number in numbers if any(map(str.isdigit, number))] or numbers
