"""Answers of one kind: maths."""

from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.judgement import Judgement


def recognise(reference: str) -> bool:
    return False


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    same = reference.strip().casefold() == answer.strip().casefold()
    return Judgement(same, f"{shown(answer)} {'equals' if same else 'is not'} {shown(reference)}")
