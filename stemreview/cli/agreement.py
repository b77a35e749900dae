"""`agreement`: reviewers against each other, and scorers against the verdicts."""

import textwrap
from dataclasses import asdict

import click

from stemreview.analysis.agreement import TREATMENT, Agreement, OpinionCheck, ScorerCheck, agreement
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table
from stemreview.export.scoreboard import heading, provenance
from stemreview.text.figures import counted, percent
from stemreview.workspace import Request


@click.command("agreement")
@options.with_request(opinion=True)
@options.as_json
def agreement_command(request: Request, as_json: bool) -> None:
    """Compare reviewers with each other, and scorers with the verdicts.

    Each pair of reviewers gets its raw agreement and Cohen's kappa. With --opinion, another scorer such as
    an LLM judge is tested beside the scoring algorithm.

    \b
    Examples:
      stemreview agreement data/
      stemreview agreement results.jsonl --opinion judge_score --opinion-threshold 4
    """
    review = options.open_review(request)
    found = agreement(review.results, review.opinion)
    source = provenance(review.results)
    if as_json:
        show_json({**source, **asdict(found), "notes": review.notes, "warnings": review.warnings})
        return
    show(heading(source))
    _show_reviewers(found)
    _show_scorers(found.scorers)
    if found.opinion:
        _show_opinion(found.opinion)


def _show_reviewers(found: Agreement) -> None:
    show()
    if not found.pairs:
        who = f"Only {found.reviewers[0]} has" if found.reviewers else "Nobody has"
        show(f"{who} judged these rows, so there are no reviewers to compare.")
        return
    rows = (
        [
            *(f"{pair.first} and {pair.second}", f"{pair.shared:,}", f"{pair.conflicts:,}"),
            "-" if pair.raw is None else percent(pair.raw),
            "-" if pair.kappa is None else f"{pair.kappa:.4f}",
            f"{pair.set_aside:,}",
        ]
        for pair in found.pairs
    )
    show_table(["reviewers", "shared rows", "conflicts", "agreement", "kappa", "set aside"], rows)
    show(textwrap.fill(TREATMENT, 79))


def _show_scorers(scorers: tuple[ScorerCheck, ...]) -> None:
    ours = scorers[0].confusion
    if not ours.total:
        return
    lines = []
    for each in scorers:
        lines.append((each.name, each.confusion))
        if each.confusion.total and each.ours != ours:
            lines.append(("  ours on the same", each.ours))
    rows = (
        [
            *(name, *(f"{count:,}" for count in asdict(counts).values())),
            percent(1 - counts.errors / counts.total) if counts.total else "-",
        ]
        for name, counts in lines
    )
    show()
    show_table(["against the verdicts", "true pass", "false pass", "false fail", "true fail", "right"], rows)


def _show_opinion(opinion: OpinionCheck) -> None:
    overlap, best = opinion.overlap, opinion.best
    counts = asdict(overlap).values()
    show()
    if not sum(counts):
        remedy = f" Pass --field {opinion.field}." if opinion.field else ""
        show(f"{opinion.name} has no opinion on the rows in view.{remedy}")
        return
    name = opinion.name if opinion.threshold is None else f"{opinion.name} ≥ {opinion.threshold:.12g}"
    show_table(
        ["against our outcome", "both pass", "both fail", "only ours", "only the opinion"],
        [[name, *(f"{count:,}" for count in counts)]],
    )
    if best:
        target = "the verdicts" if best.against == "verdicts" else "our outcome, for want of verdicts,"
        show(
            f"The threshold that agrees best with {target} is {best.value:.15g}: "
            f"it differs on {best.errors:,} of {counted(best.total, opinion.unit)}."
        )
