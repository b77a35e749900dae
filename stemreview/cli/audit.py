"""`check` and `agreement`: the scorer tested by the verdicts."""

import sys
import textwrap
from dataclasses import asdict

from stemreview.analysis import measure_agreement
from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, show_table, warn
from stemreview.cli.pointers import command_line, excerpts, show_answer, show_rest
from stemreview.export import Json, agreement_parts, check_report, heading, provenance
from stemreview.figures import counted
from stemreview.project import Request
from stemreview.review import Review

_ERRORS = {True: "false pass", False: "false fail"}
_NO_VERDICT = "there is no verdict to check against."


@options.command("check")
@options.count("--max-errors", 0, "Errors to allow.")
@options.count("--limit", 10, "Rows to list.")
def check_command(request: Request, max_errors: int, limit: int, as_json: bool) -> None:
    """Test the scorer against the verdicts.

    Exits 1 when the pipeline contradicts more verdicts than --max-errors, or when no verdict matches the
    data. An output that several contestants gave counts once.

    \b
    Example:
      stemreview check data/ --max-errors 2
    """
    review = options.open_review(request)
    report = check_report(review, max_errors, limit)
    warn(*report["warnings"][len(review.warnings) :])
    if as_json:
        show_json(report)
    else:
        show(heading(review.results))
        _show_check(review, report, limit)
    sys.exit(0 if report["ok"] else 1)


def _show_check(review: Review, report: Json, limit: int) -> None:
    counts = {name: report[name] for name in ("true_pass", "false_pass", "false_fail", "true_fail")}
    errors, total = report["false_pass"] + report["false_fail"], sum(counts.values())
    show_table([name.replace("_", " ") for name in counts], [[f"{n:,}" for n in counts.values()]], left=())
    if report["contradictions"]:
        show()
        _show_contradictions(review, report["contradictions"])
        show_rest(errors, limit)
    allowed = f" ({report['max_errors']:,} allowed)" if errors or report["max_errors"] else ""
    outcome = f"the pipeline contradicts {errors:,} of {counted(total, 'verdict')}{allowed}."
    show()
    show(("Passed: " if report["ok"] else "Failed: ") + (outcome if total else _NO_VERDICT))
    if total and not report["ok"]:
        say(f"To look for a better pipeline: {command_line(review.request, 'suggest')}")


def _show_contradictions(review: Review, entries: list[Json]) -> None:
    entries = [
        {
            **entry,
            "contestant": review.results.shown_name(entry["contestant"]),
            "references": entry["corrected_references"] or entry["references"],
        }
        for entry in entries
    ]
    if review.pipeline.compares_answers:
        for entry in entries:
            show_answer(f"{_ERRORS[entry['passed']]}, {entry['contestant']} ", entry)
        return
    columns = ("contestant", "item", "field")
    rows = (
        [_ERRORS[row["passed"]], *(row[key] for key in columns), *excerpts(row, review.pipeline)]
        for row in entries
    )
    show_table(["error", *columns, "reference", "prediction"], rows, left=range(6))


@options.command("agreement", opinion=True)
def agreement_command(request: Request, as_json: bool) -> None:
    """Compare reviewers, and test scorers against the verdicts.

    Each pair of reviewers gets its raw agreement and Cohen's kappa. Each judge that `judge` has stored, and
    any --opinion, is tested beside the scorer on the same rows.

    \b
    Examples:
      stemreview agreement data/
      stemreview agreement results.jsonl --opinion judge_score --opinion-threshold 4
    """
    review = options.open_review(request)
    agreement = measure_agreement(review.results, review.opinions)
    if as_json:
        messages = {"notes": review.notes, "warnings": review.warnings}
        show_json({**provenance(review.results), **asdict(agreement), **messages})
        return
    show(heading(review.results))
    for part in agreement_parts(agreement):
        show()
        if isinstance(part, str):
            show(textwrap.fill(part, 79, break_on_hyphens=False))
        else:
            show_table(*part)
