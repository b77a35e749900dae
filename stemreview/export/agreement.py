"""Agreement as tables and sentences, for the command and the app alike."""

import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple

from stemreview.analysis import SHARED_ROWS_NOTE, Agreement, OpinionCheck, ScorerCheck
from stemreview.export.scoreboard import Table
from stemreview.figures import counted, joined_with_and, percent
from stemreview.review import Confusion, Opinion

_NAME_WIDTH = 25
"""What the figures of a table leave of 80 columns."""


def agreement_parts(agreement: Agreement) -> Iterator[Table | str]:
    yield from _reviewers(agreement)
    if agreement.scorers[0].confusion.total:
        yield _scorers(agreement.scorers)
    yield from opinion_sentences(agreement)
    yield from _overlaps(agreement.opinions)
    if agreement.opinion and (best := agreement.opinion.best):
        target = "the verdicts" if best.against == "verdicts" else "our outcome, for want of verdicts,"
        whose = f" for {agreement.opinion.name}" if len(agreement.opinions) > 1 else ""
        yield (
            f"The threshold{whose} that agrees best with {target} is {best.value:.15g}: "
            f"it differs on {best.errors:,} of {counted(best.total, agreement.opinion.unit)}."
        )


def opinion_sentences(agreement: Agreement, quote: Callable[[str], str] = str) -> Iterator[str]:
    """A sentence for each opinion. Most judges see only fails, so the scorer is counted on the same rows."""
    for scorer in (scorer for scorer in agreement.scorers if scorer.kind == "opinion"):
        name = f"The {'opinion' if scorer.model is None else 'LLM judge'} {quote(scorer.name)}"
        if total := scorer.confusion.total:
            yield (
                f"{name} agrees with {total - scorer.confusion.errors:,} of {counted(total, 'verdict')} "
                f"({_accuracy(scorer.confusion)}), and on the same rows the scorer agrees with "
                f"{total - scorer.ours.errors:,} ({_accuracy(scorer.ours)})."
            )
        else:
            yield f"{name} is untested: give verdicts on some of the rows that it decided, to measure it."


def opinions_note(opinions: Iterable[Opinion], quote: Callable[[str], str] = str) -> str:
    """Who gave the opinions, for any export that has a place to say so."""
    sources = dict.fromkeys(
        f"the model {quote(opinion.model)}" if opinion.model else f"the model or scorer {quote(opinion.name)}"
        for opinion in opinions
    )
    return (
        f"The opinions were given by {joined_with_and(list(sources))}, not by people. "
        "They are not verdicts, and change no score or label."
    )


def _accuracy(counts: Confusion) -> str:
    return percent(1 - counts.errors / counts.total) if counts.total else "-"


def _wrapped(name: str, cells: Sequence[str]) -> list[list[str]]:
    """A long name takes several lines, since judges' names may differ in any part."""
    *first, last = textwrap.wrap(name, _NAME_WIDTH) or [name]
    return [*([line, *[""] * len(cells)] for line in first), [last, *cells]]


def _reviewers(agreement: Agreement) -> Iterator[Table | str]:
    if not agreement.pairs:
        who = f"Only {agreement.reviewers[0]} has" if agreement.reviewers else "Nobody has"
        yield f"{who} judged these rows, so there are no reviewers to compare."
        return
    rows = [
        [
            f"{pair.first} and {pair.second}",
            f"{pair.shared:,}",
            f"{pair.conflicts:,}",
            "-" if pair.raw is None else percent(pair.raw),
            "-" if pair.kappa is None else f"{pair.kappa:.4f}",
            f"{pair.set_aside:,}",
        ]
        for pair in agreement.pairs
    ]
    yield Table(["reviewers", "shared rows", "conflicts", "agreement", "kappa", "set aside"], rows)
    yield SHARED_ROWS_NOTE


def _scorers(scorers: tuple[ScorerCheck, ...]) -> Table:
    def cells(counts: Confusion) -> list[str]:
        return [*(f"{count:,}" for count in astuple(counts)), _accuracy(counts)]

    rows = []
    for scorer in scorers:
        name, figures = "the scorer" if scorer.kind == "ours" else scorer.name, cells(scorer.confusion)
        rows += _wrapped(name, figures) if scorer.kind == "opinion" else [[name, *figures]]
        if scorer.confusion.total and scorer.ours != scorers[0].confusion:
            rows.append(["  ours on the same", *cells(scorer.ours)])
    return Table(["against verdicts", "true pass", "false pass", "false fail", "true fail", "right"], rows)


def _overlaps(opinions: Sequence[OpinionCheck]) -> Iterator[Table | str]:
    rows = []
    for opinion in opinions:
        if opinion.overlap.total:
            threshold = "" if opinion.threshold is None else f" ≥ {opinion.threshold:.12g}"
            rows += _wrapped(opinion.name + threshold, [f"{count:,}" for count in astuple(opinion.overlap)])
        else:
            remedy = f" Pass --field {opinion.field}." if opinion.field else ""
            yield f"{opinion.name} has no opinion on the rows in view.{remedy}"
    if rows:
        yield Table(["against our outcome", "both pass", "both fail", "only ours", "only the opinion"], rows)
