"""`suggest`: the scorer mended by the verdicts."""

import shlex

import click

from stemreview.analysis import NO_CHANGE
from stemreview.cli import options
from stemreview.cli.output import show, show_json, show_table, warn
from stemreview.cli.pointers import command_line
from stemreview.export import Json, heading, suggest_report
from stemreview.figures import counted, percent
from stemreview.files import short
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

    It changes nothing: it prints the flags with which to try the best one, and the TOML of any stage
    that it has learned from the verdicts.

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
    listed = [suggestion for suggestion in report["suggestions"] if suggestion["changes"] != NO_CHANGE]
    current, weight = report["current"], report["false_pass_weight"]
    chance = percent(report["current_chance_pass"])
    rows = [["in force", f"{current['false_pass']:,}", f"{current['false_fail']:,}", chance, "", ""]]
    rows += [_table_row(f"{place}. ", suggestion) for place, suggestion in enumerate(listed, 1)]
    rows += [_table_row("new: ", entry) for entry in report["new_stages"]]
    flips = ["would pass", "would fail"] if rows[1:] else ["", ""]
    show_table(["pipeline", "false passes", "false fails", "by chance", *flips], rows)
    show()
    show(f"From {counted(report['judged'], 'verdict')}, with a false pass weighing {weight:g}.")
    show("By chance: the pass rate against other items' references.")
    if rows[1:]:
        show("Would pass, would fail: the rows whose outcome would change, judged or not.")
    if any(suggestion["high_chance"] for suggestion in listed):
        show("(!) It often passes one answer against two different references, so do not trust it.")
    if listed and not listed[0]["high_chance"]:
        _show_cross_validation(report["cross_validated"], current, weight)
        show()
        _show_next_steps(review, listed[0])
    else:
        which = "sound pipeline" if listed else "pipeline"
        stages = " of the existing stages" if report["new_stages"] else ""
        show(f"No {which}{stages} that was tried agrees with them better than the one in force.")
    for entry in report["new_stages"]:
        show()
        _show_new_stage(review, entry)


def _table_row(lead: str, suggestion: Json) -> list[str]:
    return [
        lead + suggestion["changes"] + " (!)" * suggestion["high_chance"],
        *(f"{suggestion[name]:,}" for name in ("false_pass", "false_fail")),
        percent(suggestion["chance_pass"]),
        *(f"{suggestion[name]:,}" for name in ("now_passing", "now_failing")),
    ]


def _errors(counts: Json) -> str:
    passes = counted(counts["false_pass"], "false pass", "false passes")
    return f"{passes} and {counted(counts['false_fail'], 'false fail')}"


def _show_new_stage(review: Review, entry: Json) -> None:
    import tomlkit

    name = entry["name"]
    show(f"The new stage {name} makes edits that recur among the acceptable rows.")
    show(f"Learned again in each fold, it makes {_errors(entry['cross_validated'])}.")
    show(f"Choose it under `S` in the app, or paste this into {short(review.workspace.config_path)}.")
    show("The first two keys go at the top, in place of any `preset`, `stages` and `match`.")
    show()
    config = {"stages": entry["stages"], "match": entry["match"], "stage": {name: entry["definition"]}}
    for line in tomlkit.dumps(config).splitlines():
        show(line)


def _show_cross_validation(held_out: Json | None, current: Json, weight: float) -> None:
    if held_out is None:
        show("Cross-validation takes verdicts on two items at least, so this may fit one item only.")
        return
    show(f"Cross-validated in {held_out['folds']} folds, the search makes {_errors(held_out)}.")
    added_false_passes = held_out["false_pass"] - current["false_pass"]
    if added_false_passes * weight >= current["false_fail"] - held_out["false_fail"]:
        show("That is no better than the pipeline in force, so the gain may not carry over to other rows.")


def _show_next_steps(review: Review, best: Json) -> None:
    flags = ("--stages", ",".join(best["stages"]) or "none", "--match", best["match"])
    show(f"To try the first, pass these flags. In the app, `w` then saves it.\n  {shlex.join(flags)}")
    if best["newly_passing"]:
        show(f"To review the {counted(best['newly_passing'], 'unreviewed row')} that would newly pass:")
        show(f"  {command_line(review.request, None, *flags, '--only', 'newly-passing')}")
        if review.origin == "from flags":
            show("That filter compares with the pipeline without flags, so its count may differ.")
