"""`suggest`: the scoring algorithm mended by the verdicts."""

import shlex

import click

from stemreview.analysis import NO_CHANGE
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table, warn
from stemreview.cli.pointers import command_line
from stemreview.export import Json, heading, suggest_report
from stemreview.figures import counted
from stemreview.project import Request
from stemreview.review import Review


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
