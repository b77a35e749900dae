"""The scoring algorithm tested against the verdicts."""

from stemreview.data import Position
from stemreview.review import Results


def judged_rows(results: Results) -> list[tuple[Position, bool]]:
    """A row for each judged key in view, and whether it is acceptable, by contestant, item and field."""
    order = {name: place for place, name in enumerate(results.dataset.fields)}
    found = [(at, acceptable) for at, acceptable in results.marks.judged() if results.in_view(at)]
    return sorted(found, key=lambda pair: (pair[0].contestant, pair[0].item, order[pair[0].field]))


def contradictions(results: Results) -> list[Position]:
    """A row for each judged key whose outcome goes against its verdict: false passes, then false fails."""
    wrong = [at for at, acceptable in judged_rows(results) if results.passes(at) != acceptable]
    return sorted(wrong, key=lambda at: not results.passes(at))
