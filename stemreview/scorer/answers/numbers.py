"""Answers that are one number, perhaps with a unit."""

from itertools import islice

from stemreview.scorer.answers import latex, quantities
from stemreview.scorer.answers.matching import Matching, shown
from stemreview.scorer.answers.quantities import find_all
from stemreview.scorer.judgement import Judgement

__all__ = ["find_all", "judge", "recognise"]


def recognise(reference: str) -> bool:
    quantity = quantities.read(latex.clean(reference)) if len(reference) <= latex.LONGEST else None
    return quantity is not None and quantity.label == quantity.label.lower()


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    wanted = quantities.read(latex.clean(reference))
    given = [quantities.read(latex.clean(answer[span])) for span in islice(find_all(answer), 20)]
    same = bool(given) and all(wanted and one and one.value == wanted.value for one in given)
    return Judgement(same, f"{shown(answer)} {'equals' if same else 'is not'} {shown(reference)}")
