"""The scoreboard: as many columns as fit, the most important first."""

from collections.abc import Iterator
from functools import partial

from stemreview.analysis import wilson
from stemreview.diff import fit, width
from stemreview.figures import (
    count_range,
    error_percent,
    percent,
    percent_after_review,
    percent_range,
    reported_figure,
    word_percent,
)
from stemreview.review import Tally
from stemreview.tui.counts import open_fails, reopened
from stemreview.tui.lines import Line, Piece, bar, cells, joined, pad
from stemreview.tui.session import Session
from stemreview.tui.views.names import shared_part, short_name, widest_name

_GAP = 2
_BAR = ""
_NARROWEST_NAME, _NARROWEST_LABEL = 14, 24
_WIDEST_FIELD = 12
_NARROWEST_BAR, _WIDEST_BAR = 6, 48


def board(session: Session, room: int, rows: int) -> Iterator[Line]:
    """The headings, and a window of `rows` contestants that holds the current one."""
    order, current = session.order, session.worklist.contestant
    first = max(0, min(order.index(current) - rows // 2, len(order) - rows))
    table = {number: _row(session, number) for number in order[first : first + rows]}
    columns = {heading: cell[0] for row in table.values() for heading, cell in row.items()}
    texts = {
        number: {heading: row[heading][1] if heading in row else [] for heading in columns}
        for number, row in table.items()
    }
    widths = {
        heading: max(width(heading), *(cells(row[heading]) for row in texts.values()))
        for heading in columns
        if any(row[heading] for row in texts.values())
    }
    widths[_BAR] = _NARROWEST_BAR
    name_heading = shared_part(session) or "contestant"
    narrowest = _NARROWEST_NAME if session.results.shown_names == session.results.names else _NARROWEST_LABEL
    name_cells = max(len("contestant"), min(width(name_heading), narrowest), widest_name(session, narrowest))

    def spare() -> int:
        return room - 2 - name_cells - sum(widths.values()) - _GAP * len(widths)

    while spare() < 0 and len(widths) > 1:
        del widths[max(widths, key=columns.__getitem__)]
    name_cells = max(
        name_cells, widest_name(session, name_cells + spare()), min(width(name_heading), name_cells + spare())
    )
    if _BAR in widths:
        widths[_BAR] = min(_WIDEST_BAR, _NARROWEST_BAR + max(0, spare()))

    def line(name: Piece, parts: Iterator[Line]) -> Line:
        return joined([[name], *map(partial(pad, right=True), parts, widths.values())])

    place = f"{order.index(current) + 1} of {len(order)} {shared_part(session)}".rstrip()
    title = name_heading if len(table) == len(order) else place
    yield [("  ", ""), *line((fit(title, name_cells), "faint"), ([(heading, "faint")] for heading in widths))]
    for number, row in texts.items():
        parts = (
            _bar(session, number, widths[_BAR]) if heading == _BAR else row[heading] for heading in widths
        )
        pointer, weight = ("▸ ", "bold") if number == current else ("  ", "")
        pieces = [(pointer, "accent"), *line((short_name(session, number, name_cells), ""), parts)]
        yield [(text, f"{weight} {roles} @contestant:{number}") for text, roles in pieces]


def _bar(session: Session, number: int, room: int) -> Line:
    tally = session.results.tally_so_far(number)
    after = tally.adjudicated_rate
    return bar(min(tally.rate, after), room, "pass", max(0, after - tally.rate))


def _row(session: Session, number: int) -> dict[str, tuple[int, Line]]:
    """Each column's rank and cell. Where room is short, the columns with the highest rank are dropped."""
    results, scoring, rule = session.results, session.scoring, session.results.pipeline.rule
    tally = results.tally_so_far(number)
    roles = "" if results.progress == 1 else "faint"
    rate = results.error_rate(number) if results.is_explained else None
    error_rate = "" if rule.judge or rule.is_recorded else "–" if rate is None else error_percent(rate)
    # Under the rule `recorded`, that score is in the column `passed` already.
    recorded = (
        next(iter(scoring.recorded[number]), None) if scoring.recorded and not rule.is_recorded else None
    )
    item_set = next(place for place, members in enumerate(results.item_sets, 1) if number in members)
    judged = session.counts.judged[number] - len(reopened(results, number))
    waiting = open_fails(results, number)
    progress = [(f"{judged:,}/{judged + waiting:,}", "muted" if waiting else "pass")]

    def notable(count: int) -> Line:
        return [(f"{count:,}", "warn")] if count else []

    interval = scoring.intervals.get(number, wilson(tally.passed, tally.total))
    return {
        "item set": (2, [(str(item_set), "warn")] if len(results.item_sets) > 1 else []),
        **_scores(tally, roles, is_reviewed=any(session.counts.judged)),
        "95% interval": (11, [(percent_range(*interval), "muted")] if interval and tally.total else []),
        **_word_errors(session, number),
        "CER": (10, [(error_rate, "muted")] if error_rate else []),
        "recorded": (4, [(f"{recorded.passed:,}/{recorded.total:,}", "")] if recorded else []),
        "differs": (6, notable(recorded.differs if recorded else 0)),
        "reported": (6 if recorded else 4, _reported(session, number)),
        "judged": (5, progress if judged + waiting else []),
        "disagrees": (6, notable(scoring.disagreements.rows[number])),
        "risky": (9, notable(results.risky_count(number) if results.is_explained else 0)),
        "unparsed": (6, notable(len(results.dataset.contestants[number].unparsed))),
        "stale": (9, notable(tally.stale)),
        "conflicts": (9, notable(tally.conflicts)),
        **_breakdown(session, number),
    }


def _scores(tally: Tally, roles: str, *, is_reviewed: bool) -> dict[str, tuple[int, Line]]:
    """The headline is the score after review once there are verdicts, and the raw score until then."""
    raw = percent(tally.rate) if tally.total else "–"
    if not is_reviewed:
        passed = [(f"{tally.passed:,}", roles), (f"/{tally.total:,}", "muted")]
        return {"passed": (1, passed), _BAR: (8, [("", "")]), "score": (3, [(raw, f"bold {roles}")])}
    correct = [(count_range(tally.correct, tally.correct + tally.open), roles)]
    if tally.adjudicated_total != tally.total:
        correct.append((f" of {tally.adjudicated_total:,}", "muted"))
    after = percent_after_review(tally.correct, tally.adjudicated_total, tally.open) or "–"
    return {
        "after review": (1, [(after, f"bold {roles}")]),
        _BAR: (8, [("", "")]),
        "correct": (6, correct),
        "raw score": (3, [(f"{tally.passed:,}/{tally.total:,} {raw:>6}", roles or "muted")]),
    }


def _word_errors(session: Session, number: int) -> dict[str, tuple[int, Line]]:
    results, is_reviewed = session.results, any(session.counts.judged)
    cell: Line = [("–", "faint")] if results.has_sentences(number) else []
    if cell and results.is_explained:
        raw, after = (
            word_percent(results.word_edits(number, adjudicated=adjudicated).rate) or "–"
            for adjudicated in (False, True)
        )
        cell = [(f"{raw} → ", "muted"), (after, "bold")] if is_reviewed else [(raw, "bold")]
    return {"WER → reviewed" if is_reviewed else "WER": (2, cell)}


def _reported(session: Session, number: int) -> Line:
    """The tool's own figure. A graded one is on another scale than the score, so it has its name."""
    scoring = session.scoring
    reported = scoring.reported[number] if scoring.reported else None
    if reported is None:
        return []
    figure = reported_figure(reported.value, reported.graded)
    name = f"{fit(reported.metric, _WIDEST_FIELD).rstrip()} " if reported.graded else ""
    return [(name, "muted"), (figure, "warn" if reported.difference else "muted")]


def _breakdown(session: Session, number: int) -> dict[str, tuple[int, Line]]:
    """The columns that only some data has: for repeated samples, and for several fields."""
    scoring, columns = session.scoring, {}
    if (repeats := scoring.repeats.get(number)) and repeats.majority:
        columns[f"pass@{repeats.samples}"] = 7, [(percent(repeats.pass_at[-1].rate), "")]
        columns["vote"] = 7, [(percent(repeats.majority.rate), "")]
    if (all_fields := scoring.every_field) and len(all_fields.fields_of(number)) > 1:
        passed = f"{all_fields.tally_so_far(number).passed:,}" if all_fields.progress == 1 else "–"
        columns["all fields"] = 7, [(passed, "muted")]
    for place, (field, (passed_rows, _)) in enumerate(scoring.fields.get(number, {}).items()):
        columns[f"✓{fit(field, _WIDEST_FIELD).rstrip()}"] = 12 + place, [(f"{passed_rows:,}", "muted")]
    return columns
