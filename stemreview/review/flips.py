"""The rows whose outcome differs between two pipelines."""

from collections.abc import Container
from typing import NamedTuple

from stemreview.review.masks import mask
from stemreview.review.outcomes import PASS
from stemreview.review.results import Results


class Flips(NamedTuple):
    now_pass: int
    now_fail: int


def count_flips(
    before: Results, after: Results, contestant: int, marks: Container[int] | None = None
) -> Flips:
    """Both must be final. With `marks`, only the rows that have one of them count."""
    now_pass = now_fail = 0
    for name in after.fields_of(contestant):
        rows = -1 if marks is None else mask(after.marks.columns[contestant][name], marks)
        old, new = (mask(each.sheets[name].outcomes[contestant], (PASS,)) & rows for each in (before, after))
        now_pass += (new & ~old).bit_count()
        now_fail += (old & ~new).bit_count()
    return Flips(now_pass, now_fail)
