"""Agreement as tables and sentences, for the command and the app alike."""

from collections.abc import Iterator
from dataclasses import astuple

from stemreview.analysis import SHARED_ROWS_NOTE, Agreement, OpinionCheck, ScorerCheck
from stemreview.export.scoreboard import Table
from stemreview.figures import counted, percent


def agreement_parts(found: Agreement) -> Iterator[Table | str]:
    yield from _reviewers(found)
    if found.scorers[0].confusion.total:
        yield _scorers(found.scorers)
    if found.opinion:
        yield from _opinion(found.opinion)


def _reviewers(found: Agreement) -> Iterator[Table | str]:
    if not found.pairs:
        who = f"Only {found.reviewers[0]} has" if found.reviewers else "Nobody has"
        yield f"{who} judged these rows, so there are no reviewers to compare."
        return
    rows = [
        [
            *(f"{pair.first} and {pair.second}", f"{pair.shared:,}", f"{pair.conflicts:,}"),
            "-" if pair.raw is None else percent(pair.raw),
            "-" if pair.kappa is None else f"{pair.kappa:.4f}",
            f"{pair.set_aside:,}",
        ]
        for pair in found.pairs
    ]
    yield Table(["reviewers", "shared rows", "conflicts", "agreement", "kappa", "set aside"], rows)
    yield SHARED_ROWS_NOTE


def _scorers(scorers: tuple[ScorerCheck, ...]) -> Table:
    lines = []
    for scorer in scorers:
        lines.append((scorer.name, scorer.confusion))
        if scorer.confusion.total and scorer.ours != scorers[0].confusion:
            lines.append(("  ours on the same", scorer.ours))
    rows = [
        [
            *(name, *(f"{count:,}" for count in astuple(counts))),
            percent(1 - counts.errors / counts.total) if counts.total else "-",
        ]
        for name, counts in lines
    ]
    return Table(["against verdicts", "true pass", "false pass", "false fail", "true fail", "right"], rows)


def _opinion(opinion: OpinionCheck) -> Iterator[Table | str]:
    counts, best = astuple(opinion.overlap), opinion.best
    if not sum(counts):
        remedy = f" Pass --field {opinion.field}." if opinion.field else ""
        yield f"{opinion.name} has no opinion on the rows in view.{remedy}"
        return
    name = opinion.name if opinion.threshold is None else f"{opinion.name} ≥ {opinion.threshold:.12g}"
    yield Table(
        ["against our outcome", "both pass", "both fail", "only ours", "only the opinion"],
        [[name, *(f"{count:,}" for count in counts)]],
    )
    if best:
        target = "the verdicts" if best.against == "verdicts" else "our outcome, for want of verdicts,"
        yield (
            f"The threshold that agrees best with {target} is {best.value:.15g}: "
            f"it differs on {best.errors:,} of {counted(best.total, opinion.unit)}."
        )
