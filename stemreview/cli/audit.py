"""`check`, `agreement` and `suggest`: the scoring algorithm tested, and mended, by the verdicts."""

import shlex
import sys
import textwrap
from dataclasses import asdict

import click

from stemreview.analysis import NO_CHANGE, measure_agreement
from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, show_table, warn
from stemreview.cli.pointers import command_line, excerpts, show_rest
from stemreview.export import Json, agreement_parts, check_report, heading, provenance, suggest_report
from stemreview.figures import counted
from stemreview.project import Request
from stemreview.review import Review

_NO_VERDICT = "there is no verdict to check against."


@options.command("check")
@options.count("--max-errors", 0, "Errors to allow.")
@options.count("--limit", 10, "Rows to list.")
def check_command(request: Request, max_errors: int, limit: int, as_json: bool) -> None:
    """Test the scoring algorithm against the verdicts.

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
        _show_check(request, report, limit)
    sys.exit(0 if report["ok"] else 1)


def _show_check(request: Request, report: Json, limit: int) -> None:
    counts = {name: report[name] for name in ("true_pass", "false_pass", "false_fail", "true_fail")}
    errors, total = report["false_pass"] + report["false_fail"], sum(counts.values())
    show_table([name.replace("_", " ") for name in counts], [[f"{n:,}" for n in counts.values()]], left=())
    if report["contradictions"]:
        show()
        columns = ("contestant", "item", "field")
        rows = (
            ["false pass" if row["passed"] else "false fail", *(row[key] for key in columns), *excerpts(row)]
            for row in report["contradictions"]
        )
        show_table(["error", *columns, "reference", "prediction"], rows, left=range(6))
        show_rest(errors, limit)
    allowed = f" ({report['max_errors']:,} allowed)" if errors or report["max_errors"] else ""
    outcome = f"the pipeline contradicts {errors:,} of {counted(total, 'verdict')}{allowed}."
    show()
    show(("Passed: " if report["ok"] else "Failed: ") + (outcome if total else _NO_VERDICT))
    if total and not report["ok"]:
        say(f"To look for a better pipeline: {command_line(request, 'suggest')}")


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


@options.command("suggest")
@click.option(
    "--false-pass-weight",
    "weight",
    type=click.FloatRange(min=0, min_open=True),
    default=2.0,
    metavar="X",
    help="How many false fails one false pass is worth. Default: 2.",
)
@options.count("--limit", 5, "Suggestions.", least=1)
def suggest_command(request: Request, weight: float, limit: int, as_json: bool) -> None:
    """Search for the pipeline that best agrees with the verdicts.

    It changes nothing: it prints the flags with which to try the best one.

    \b
    Example:
      stemreview suggest data/ --false-pass-weight 5
    """
    review = options.open_review(request)
    report = suggest_report(review, weight, limit)
    warn(*report["warnings"][len(review.warnings) :])
    if as_json:
        show_json(report)
    elif report["judged"]:
        show(heading(review.results))
        _show_suggestions(review, report)


def _show_suggestions(review: Review, report: Json) -> None:
    better = [suggestion for suggestion in report["suggestions"] if suggestion["changes"] != NO_CHANGE]
    counts, now = ("false_pass", "false_fail", "newly_passing", "newly_failing"), report["current"]
    rows = [["in force", f"{now['false_pass']:,}", f"{now['false_fail']:,}", "", ""]]
    for place, suggestion in enumerate(better, 1):
        rows.append([f"{place}. {suggestion['changes']}", *(f"{suggestion[name]:,}" for name in counts)])
    flips = ["newly passing", "newly failing"] if better else ["", ""]
    show_table(["pipeline", "false passes", "false fails", *flips], rows)
    show()
    weight = report["false_pass_weight"]
    show(f"From {counted(report['judged'], 'verdict')}, with a false pass weighing {weight:g}.")
    if not better:
        show("No pipeline that was tried agrees with them better than the one in force.")
        return
    _show_cross_validation(report["cross_validated"], now, weight)
    show()
    _show_next_steps(review, better[0])


def _show_cross_validation(found: Json | None, now: Json, weight: float) -> None:
    if found is None:
        show("Cross-validation takes verdicts on two items at least, so this may fit one item only.")
        return
    passes = counted(found["false_pass"], "false pass", "false passes")
    fails = counted(found["false_fail"], "false fail")
    show(f"Cross-validated in {found['folds']} folds, the search makes {passes} and {fails}.")
    if (found["false_pass"] - now["false_pass"]) * weight >= now["false_fail"] - found["false_fail"]:
        show("That is no better than the pipeline in force, so the gain may not carry over to other rows.")


def _show_next_steps(review: Review, best: Json) -> None:
    flags = ("--stages", ",".join(best["stages"]) or "none", "--match", best["match"])
    show(f"To try the first, pass these flags. In the app, `w` then saves it.\n  {shlex.join(flags)}")
    if best["newly_passing"]:
        show(f"To review the {counted(best['newly_passing'], 'unreviewed row')} that would newly pass:")
        show(f"  {command_line(review.request, None, *flags, '--only', 'newly-passing')}")
        if review.origin == "from flags":
            show("That filter compares with the pipeline without flags, so its count may differ.")
