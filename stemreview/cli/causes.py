"""`causes`: how the failures divide by cause, or by their edits."""

from collections import Counter

import click

from stemreview.cli import options
from stemreview.cli.output import count_cells, show, show_json, show_table
from stemreview.diff import fit
from stemreview.export import heading, identity, provenance
from stemreview.project import Request
from stemreview.review import edit_counts, extra_text_counts
from stemreview.scorer import Cause

_EDIT_GROUPS_SHOWN = 12
_CONFUSIONS_SHOWN = 20
_WIDEST_EDIT = 48


@options.command("causes")
@click.option(
    "--edits",
    is_flag=True,
    help="Count the word confusions of sentences, or else each set of edits. They show a missing stage.",
)
def causes_command(request: Request, edits: bool, as_json: bool) -> None:
    """Count the failures of each cause.

    \b
    Examples:
      stemreview causes data/
      stemreview causes data/ --stages none --edits
    """
    review = options.open_review(request)
    results = review.results
    names = results.shown_names
    causes = [results.cause_counts(number) for number in results.numbers]
    extras = [extra_text_counts(results, number) for number in results.numbers]
    by_edits = [edit_counts(results, number) for number in results.numbers] if edits else []
    if as_json:
        contestants = [
            {
                **identity(results, number),
                "causes": {cause.value: count for cause, count in causes[number].items()},
                "extra_text": {cause.value: dict(named) for cause, named in extras[number].items()},
                **({"edits": dict(by_edits[number].most_common())} if edits else {}),
            }
            for number in results.numbers
        ]
        show_json({**provenance(results), "contestants": contestants, "warnings": review.warnings})
        return
    show(heading(results))
    if edits:
        _show_edits(names, by_edits, by_word=any(map(results.has_sentences, results.numbers)))
        return
    rows = []
    pipeline = review.pipeline
    is_possible = {Cause.NO_ANSWER: pipeline.has_answer_parts, Cause.RECORDED: pipeline.rule.is_recorded}
    for cause in (cause for cause in Cause if is_possible.get(cause, True)):
        rows.append([cause.value, *count_cells(counts.get(cause, 0) for counts in causes)])
        named = [by_cause.get(cause, Counter()) for by_cause in extras]
        for name in dict.fromkeys(name for counts in named for name in counts):
            rows.append([f"  {name}", *count_cells(counts[name] for counts in named)])
    show_table(
        ["cause", *names], [*rows, ["all fails", *count_cells(sum(counts.values()) for counts in causes)]]
    )


def _show_edits(names: list[str], by_edits: list[Counter[str]], *, by_word: bool) -> None:
    groups = sum(by_edits, Counter[str]())
    commonest = [
        group for group, _ in groups.most_common(_CONFUSIONS_SHOWN if by_word else _EDIT_GROUPS_SHOWN)
    ]
    rows = (
        [fit(group, _WIDEST_EDIT).rstrip(), *count_cells(counts[group] for counts in by_edits)]
        for group in commonest
    )
    show_table(["reference→prediction" if by_word else "edits", *names], rows)
    if rest := len(groups) - len(commonest):
        show(f"and {rest:,} rarer {'confusions, which --json lists' if by_word else 'sets of edits'}")
    if by_word and groups:
        show("-word is missing, +word is extra. In the app, M forgives a confusion.")
