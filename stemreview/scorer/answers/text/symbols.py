"""Matches a reference that has no letter or digit, such as closing brackets, an arrow or an emoji."""

import re

from stemreview.scorer.answers.matching import shown
from stemreview.scorer.judgement import Judgement

_DRESS = " \t\r\n`*$\"'.:,"


def judge(reference: str, answer: str, question: str) -> Judgement:
    """The last symbols of the answer count. They may first repeat the sequence that ends the question."""
    wanted = "".join(reference.split())
    dress = "".join(mark for mark in _DRESS if mark not in wanted)
    runs = (run.translate(str.maketrans("", "", dress)) for run in reversed(re.split(r"[^\W_]+", answer)))
    given = next(filter(None, runs), "")
    if given.endswith(wanted) and "".join(question.split()).endswith(given.removesuffix(wanted)):
        return Judgement(True, f"The answer ends with {shown(reference)}")
    return Judgement(False, f"{shown(answer)} does not match {shown(reference)}")
