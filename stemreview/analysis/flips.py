"""The rows whose outcome differs between two pipelines."""

from typing import NamedTuple

from stemreview.analysis.results import Results


class Flips(NamedTuple):
    now_pass: int
    now_fail: int


def flips(before: Results, after: Results, contestant: int) -> Flips:
    """Both must be final. As integers, two columns then differ only in the bit that is set for a pass."""
    now_pass = now_fail = 0
    for name in after.fields_of(contestant):
        old, new = (int.from_bytes(each.sheets[name].outcomes[contestant]) for each in (before, after))
        changed = old ^ new
        now_pass += (changed & new).bit_count()
        now_fail += (changed & old).bit_count()
    return Flips(now_pass, now_fail)
