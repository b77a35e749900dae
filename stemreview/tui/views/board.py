"""The scoreboard: as many columns as fit, the most telling first."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from stemreview.analysis import wilson
from stemreview.diff import fit
from stemreview.figures import count_range, percent, percent_range
from stemreview.review import Confusion
from stemreview.tui.lines import Line, Piece, bar, cells, joined, pad
from stemreview.tui.session import Session
from stemreview.tui.views.names import short_name, widest_name

_GAP = 2
_BAR = ""
_NARROWEST_NAME = 14
_MATRIX, _WIDTH_FOR_MATRIX = 33, 135
_NARROWEST_BAR, _WIDEST_BAR = 6, 48


class _Column(NamedTuple):
    """Where room is short, the columns with the highest rank go first."""

    heading: str
    rank: int
    cells: list[Line]


def board(session: Session, room: int, rows: int) -> Iterator[Line]:
    """The scores and, where there is room beside them, the scorer against the verdicts."""
    if not has_matrix(room):
        return _scores(session, room, rows)
    left = room - _MATRIX
    pairs = zip_longest(_scores(session, left - 4, rows), _matrix(session.results.confusion_so_far()))
    return ([*pad(scores or [], left), *(matrix or [])] for scores, matrix in pairs)


def has_matrix(room: int) -> bool:
    return room >= _WIDTH_FOR_MATRIX


def _matrix(counts: Confusion) -> Iterator[Line]:
    def line(name: str, true: Piece, false: Piece) -> Line:
        return [(f"{name:18}", "faint @A"), *pad([true], 7, right=True), *pad([false], 8, right=True)]

    yield line("scorer vs verdicts", ("true", "faint"), ("false", "faint"))
    for name, true, false in (
        ("passes", counts.true_pass, counts.false_pass),
        ("fails", counts.true_fail, counts.false_fail),
    ):
        yield line(name, (f"{true:,}", "muted"), (f"{false:,}", "bold algorithm" if false else "muted"))


def _scores(session: Session, room: int, rows: int) -> Iterator[Line]:
    """The heading, and a window of `rows` contestants that holds the current one."""
    order = session.order
    first = max(0, min(order.index(session.worklist.contestant) - rows // 2, len(order) - rows))
    shown = order[first : first + rows]
    numbered = f"{order.index(session.worklist.contestant) + 1} of {len(order)}"
    columns = [each for each in _columns(session, shown) if any(each.cells)]
    widths = {each.heading: max(len(each.heading), *map(cells, each.cells)) for each in columns}
    widths[_BAR] = _NARROWEST_BAR
    name = max(len("contestant"), widest_name(session, _NARROWEST_NAME))

    def spare() -> int:
        return room - 2 - name - sum(widths[each.heading] + _GAP for each in columns)

    while spare() < 0 and columns[1:]:
        columns.remove(max(columns, key=lambda each: each.rank))
    name = max(name, widest_name(session, name + spare()))
    widths[_BAR] = min(_WIDEST_BAR, _NARROWEST_BAR + max(0, spare()))

    def line(first: Piece, parts: Iterator[Line]) -> Line:
        pairs = zip(columns, parts, strict=True)
        return joined([[first], *(pad(part, widths[each.heading], right=True) for each, part in pairs)])

    heading = fit("contestant" if shown == order else numbered, name)
    yield [("  ", ""), *line((heading, "faint"), ([(each.heading, "faint")] for each in columns))]
    for place, number in enumerate(shown):
        parts = (
            _bar(session, number, widths[_BAR]) if c.heading == _BAR else c.cells[place] for c in columns
        )
        current = number == session.worklist.contestant
        pieces = [
            ("▸ " if current else "  ", "accent"),
            *line((short_name(session, number, name), ""), parts),
        ]
        yield [(text, f"{'bold' * current} {roles} @contestant:{number}") for text, roles in pieces]


def _bar(session: Session, number: int, room: int) -> Line:
    tally = session.results.tally_so_far(number)
    after = tally.correct / tally.adjudicated_total if tally.adjudicated_total else 0
    return bar(tally.rate, room, "pass", max(0, after - tally.rate))


def _columns(session: Session, shown: list[int]) -> list[_Column]:
    rows = [_row(session, number) for number in shown]
    return [
        _Column(heading, rank, [row[heading][1] for row in rows]) for heading, (rank, _) in rows[0].items()
    ]


def _row(session: Session, number: int) -> dict[str, tuple[int, Line]]:
    review, results = session.review, session.results
    tally, cohorts = results.tally_so_far(number), review.results.item_sets
    final = "" if results.progress == 1 else "faint"
    error_rate = results.error_rate(number) if results.is_explained else None
    recorded = next(iter(session.recorded[number]), None) if session.recorded else None
    item_set = next(place for place, cohort in enumerate(cohorts, 1) if number in cohort)
    settled = tally.judged_fails == tally.fails

    def notable(count: int) -> Line:
        return [(f"{count:,}", "warn")] if count else []

    after = [(count_range(tally.correct, tally.correct + tally.open), final)]
    if tally.adjudicated_total != tally.total:
        after.append((f" of {tally.adjudicated_total:,}", "muted"))
    return {
        "set": (2, [(str(item_set), "warn")] if len(cohorts) > 1 else []),
        "passed": (1, [(f"{tally.passed:,}", final), (f"/{tally.total:,}", "muted")]),
        _BAR: (8, [("", "")]),
        "score": (3, [(percent(tally.rate) if tally.total else "–", final)]),
        "95% CI": (11, [(percent_range(*wilson(tally.passed, tally.total)), "muted")] if tally.total else []),
        "CER": (10, [("–" if error_rate is None else percent(error_rate), "muted")]),
        "recorded": (4, [(f"{recorded.passed:,}/{recorded.total:,}", "")] if recorded else []),
        "differs": (6, notable(recorded.differs if recorded else 0)),
        "judged": (7, [(f"{tally.judged_fails:,}/{tally.fails:,}", "pass" if settled else "muted")]),
        "after review": (5, after),
        "disagrees": (6, notable(session.disagreements.get(number, 0))),
        "risky": (9, notable(results.risky_count(number) if results.is_explained else 0) or [("·", "faint")]),
        "unparsed": (6, notable(len(review.dataset.contestants[number].unparsed))),
        "stale": (9, notable(tally.stale)),
        "conflicts": (9, notable(tally.conflicts)),
    }
