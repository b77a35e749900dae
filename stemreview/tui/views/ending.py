"""What the review has changed, once no fail of a contestant, or of any, waits for a verdict."""

from collections.abc import Iterator, Mapping, Sequence

from stemreview.diff import one_line
from stemreview.figures import counted, joined_with_and, percent, percent_after_review
from stemreview.review import Tally
from stemreview.tui.lines import Line, clip, first_fitting, joined
from stemreview.tui.session import Session
from stemreview.tui.views.names import own_parts
from stemreview.tui.views.words import key_tip, scorer_errors

_MOST_NAMED = 4


def contestant_done(session: Session) -> list[Line]:
    """Wordings, longest first, for a contestant that is done while others still have open fails."""
    number, remaining = session.worklist.contestant, session.scoring.guide.remaining
    tally, waiting = session.results.tally_so_far(number), sum(fails.waiting for fails in remaining)
    if not waiting or remaining[number].waiting or not (tally.fails or session.counts.judged[number]):
        return []
    lead = [(" ✓ ", "bold pass"), (f"{_name(session, number)} is done", "bold")]
    score = (f": {_change(tally) or f'still {percent(tally.rate)}'}.", "muted")
    return [
        [*lead, score, *key_tip("Space", f"goes on to {counted(waiting, 'open fail')}.")],
        [lead[0], ("Done", "bold"), score, *key_tip("Space", "goes on")],
    ]


def review_done(session: Session, room: int, repair: list[Line]) -> list[Line]:
    """Two lines: what has changed, and what to do next. `repair` holds the wordings of a suggestion."""
    unsure = sum(fails.unsure for fails in session.scoring.guide.remaining)
    lead = [
        (" ✓ ", "bold pass"),
        (f"Done but for {unsure:,} unsure. " if unsure else "Review done. ", "bold"),
    ]
    summaries = [[*lead, (text, "muted")] for text in _summaries(session)]
    counts = session.results.confusion_so_far()
    audit = [(" ", ""), *scorer_errors(counts)] if counts.total else []
    if not repair:
        repair = [[*audit, (".", "muted"), *key_tip("N", "writes a stage")]] * bool(counts.errors) + [audit]
    exports = key_tip("e", "exports the labels or a report."), key_tip("e", "exports.")
    steps = [joined([export, wording], " ") for wording in repair for export in exports]
    return [first_fitting(lines, room) or clip(lines[-1], room) for lines in (summaries, steps)]


def _name(session: Session, number: int) -> str:
    return one_line(own_parts(session)[number])


def _change(tally: Tally) -> str:
    before = percent(tally.rate)
    after = percent_after_review(tally.correct, tally.adjudicated_total, tally.open)
    return f"{before} → {after}" if after and after != before else ""


def _summaries(session: Session) -> Iterator[str]:
    """Wordings of how the scores changed, longest first. The largest changes are named first."""
    results = session.results
    tallies = {number: results.tally_so_far(number) for number in results.numbers}
    moved = [number for number, tally in tallies.items() if _change(tally)]
    if not moved:
        yield "No score has changed." if len(tallies) > 1 else f"The score stays {percent(tallies[0].rate)}."
        return
    if len(tallies) == 1:
        yield f"The score went {_change(tallies[0])}."
        return
    moved.sort(key=lambda number: -abs(tallies[number].adjudicated_rate - tallies[number].rate))
    rankings = _ranking_wordings(session, tallies)
    for count in range(min(len(moved), _MOST_NAMED), 0, -1):
        changes = ", ".join(
            f"{_name(session, number)} {_change(tallies[number])}" for number in moved[:count]
        )
        more = f" and {len(moved) - count:,} more" if moved[count:] else ""
        yield f"{changes}{more}. {rankings[0]}"
    yield f"{changes}{more}. {rankings[-1]}"
    yield f"{counted(len(moved), 'score')} changed. {rankings[-1]}"


def _ranking_wordings(session: Session, tallies: Mapping[int, Tally]) -> list[str]:
    """A long and a short wording. Only contestants that answered the same items are ranked."""
    is_changed = False
    for members in session.results.item_sets:
        before = _places([tallies[number].rate for number in members])
        after = _places([tallies[number].adjudicated_rate for number in members])
        is_changed |= before != after
        if [place == 0 for place in before] != [place == 0 for place in after]:
            names = [
                _name(session, number) for number, place in zip(members, after, strict=True) if not place
            ]
            leads = "now share the lead" if names[1:] else "now leads"
            return [f"{joined_with_and(names)} {leads}.", "The lead changed."]
    return (
        ["The ranking changed.", "New ranking."] if is_changed else ["The ranking stands.", "Same ranking."]
    )


def _places(rates: Sequence[float]) -> list[int]:
    """For each rate, the number of higher rates."""
    return list(map(sorted(rates, reverse=True).index, rates))
