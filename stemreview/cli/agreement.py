"""`agreement`: reviewers against each other, and scorers against the verdicts."""

import textwrap
from dataclasses import asdict

from stemreview.analysis import measure_agreement
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table
from stemreview.export import agreement_parts, heading, provenance
from stemreview.project import Request


@options.command("agreement", opinion=True)
def agreement_command(request: Request, as_json: bool) -> None:
    """Compare reviewers, and test scorers against the verdicts.

    Each pair of reviewers gets its raw agreement and Cohen's kappa. With --opinion, another scorer such as
    an LLM judge is tested beside the scoring algorithm.

    \b
    Examples:
      stemreview agreement data/
      stemreview agreement results.jsonl --opinion judge_score --opinion-threshold 4
    """
    review = options.open_review(request)
    found = measure_agreement(review.results, review.opinion)
    if as_json:
        messages = {"notes": review.notes, "warnings": review.warnings}
        show_json({**provenance(review.results), **asdict(found), **messages})
        return
    show(heading(review.results))
    for part in agreement_parts(found):
        show()
        if isinstance(part, str):
            show(textwrap.fill(part, 79))
        else:
            show_table(*part)
