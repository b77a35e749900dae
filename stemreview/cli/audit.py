"""`check` and `suggest`: the scoring algorithm tested, and mended, by the verdicts."""

import shlex
import sys
from dataclasses import asdict

import click

from stemreview.analysis import NO_CHANGE, Advice, Suggestion, contradictions, suggest
from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, show_table
from stemreview.cli.pointers import RowEntry, command_line, excerpts, row_entry, show_rest
from stemreview.export import heading, provenance
from stemreview.figures import counted
from stemreview.files import short
from stemreview.project import Request
from stemreview.review import Confusion, Review


@click.command("check")
@options.with_request()
@click.option(
    "--max-errors", type=click.IntRange(min=0), default=0, metavar="N", help="Errors to allow. Default: 0."
)
@click.option(
    "--limit", type=click.IntRange(min=0), default=10, metavar="N", help="Rows to list. Default: 10."
)
@options.as_json
def check_command(request: Request, max_errors: int, limit: int, as_json: bool) -> None:
    """Test the scoring algorithm against the verdicts.

    Exits 1 when the pipeline contradicts more verdicts than --max-errors, or when no verdict matches the
    data. An output that several contestants gave counts once.

    \b
    Example:
      stemreview check data/ --max-errors 2
    """
    review = options.open_review(request)
    results = review.results.finish()
    found, wrong = results.confusion(), contradictions(results)
    warnings = _say_warnings(review, _gaps(review, found.total))
    entries = [row_entry(results, at) for at in wrong[:limit]]
    ok = found.total > 0 and found.errors <= max_errors
    if as_json:
        verdict = {"max_errors": max_errors, "ok": ok, "contradictions": entries}
        show_json({**asdict(found), **verdict, **provenance(results), "warnings": warnings})
    else:
        show(heading(provenance(results)))
        _show_confusion(found)
        if entries:
            show()
            _show_contradictions(entries)
            show_rest(wrong, limit)
        show()
        show(f"{'Passed' if ok else 'Failed'}: {_outcome(found, max_errors)}")
        if found.total and not ok:
            say(f"To look for a better pipeline: {command_line(request, 'suggest')}")
    sys.exit(0 if ok else 1)


def _gaps(review: Review, judged: int) -> list[str]:
    """Which verdicts the scoring algorithm is not being tested against, and the remedy."""
    gaps = []
    if elsewhere := sum(not review.results.in_view(at) for at, _ in review.marks.judged()):
        gaps.append(f"Verdicts on other fields, not counted here: {elsewhere:,}. Pass --field all for them.")
    elif not judged:
        gaps.append(
            f"No verdict in {short(review.log.folder)} calls a row of this data acceptable or unacceptable."
            " Judge some rows in the app, with `mark` or with `import`, or pass --annotations if they are"
            " elsewhere."
        )
    return gaps


def _say_warnings(review: Review, own: list[str]) -> list[str]:
    """Say the command's own warnings. Returns them after those that opening the data gave."""
    for warning in own:
        say(f"Warning: {warning}")
    return [*review.warnings, *own]


def _show_confusion(found: Confusion) -> None:
    figures = {name.replace("_", " "): f"{count:,}" for name, count in asdict(found).items()}
    show_table(list(figures), [list(figures.values())], left=())


def _show_contradictions(entries: list[RowEntry]) -> None:
    rows = (
        [
            "false pass" if it["passed"] else "false fail",
            it["contestant"],
            it["item"],
            it["field"],
            *excerpts(it),
        ]
        for it in entries
    )
    show_table(["error", "contestant", "item", "field", "reference", "prediction"], rows, left=range(6))


def _outcome(found: Confusion, max_errors: int) -> str:
    if not found.total:
        return "there is no verdict to check against."
    allowed = f" ({max_errors:,} allowed)" if found.errors or max_errors else ""
    return f"the pipeline contradicts {found.errors:,} of {counted(found.total, 'verdict')}{allowed}."


@click.command("suggest")
@options.with_request()
@click.option(
    "--false-pass-weight",
    "weight",
    type=click.FloatRange(min=0, min_open=True),
    default=2.0,
    metavar="X",
    help="How many false fails one false pass is worth. Default: 2.",
)
@click.option("--limit", type=click.IntRange(min=1), default=5, metavar="N", help="Suggestions. Default: 5.")
@options.as_json
def suggest_command(request: Request, weight: float, limit: int, as_json: bool) -> None:
    """Search for the pipeline that best agrees with the verdicts.

    It changes nothing: it prints the flags with which to try the best one.

    \b
    Example:
      stemreview suggest data/ --false-pass-weight 5
    """
    review = options.open_review(request)
    advice = suggest(review.results, false_pass_weight=weight, limit=limit)
    warnings = _say_warnings(review, [*_gaps(review, advice.judged), *_one_sided(advice)])
    if as_json:
        held_out = advice.cross_validated and {**asdict(advice.cross_validated), "folds": advice.folds}
        show_json(
            {
                "suggestions": list(map(_entry, advice.suggestions)),
                "judged": advice.judged,
                "false_pass_weight": weight,
                "current": asdict(advice.current),
                "cross_validated": held_out,
                **provenance(review.results),
                "warnings": warnings,
            }
        )
    elif advice.judged:
        show(heading(provenance(review.results)))
        _show_advice(review, advice, weight)


def _one_sided(advice: Advice) -> list[str]:
    if advice.judged and not advice.current.false_pass + advice.current.true_fail:
        return [
            "Every verdict says acceptable, so nothing holds a loose pipeline back. Reject some rows too."
        ]
    return []


def _entry(suggestion: Suggestion) -> dict[str, object]:
    return {
        "stages": list(suggestion.pipeline.stages),
        "match": suggestion.pipeline.match,
        "false_pass": suggestion.false_pass,
        "false_fail": suggestion.false_fail,
        "newly_passing": suggestion.newly_passing,
        "newly_failing": suggestion.newly_failing,
        "changes": suggestion.changes,
    }


def _show_advice(review: Review, advice: Advice, weight: float) -> None:
    better = [each for each in advice.suggestions if each.changes != NO_CHANGE]
    rows = [["in force", f"{advice.current.false_pass:,}", f"{advice.current.false_fail:,}", "", ""]]
    for place, it in enumerate(better, 1):
        counts = (it.false_pass, it.false_fail, it.newly_passing, it.newly_failing)
        rows.append([f"{place}. {it.changes}", *(f"{count:,}" for count in counts)])
    flips = ["newly passing", "newly failing"] if better else ["", ""]
    show_table(["pipeline", "false passes", "false fails", *flips], rows)
    show()
    show(f"From {counted(advice.judged, 'verdict')}, with a false pass weighing {weight:g}.")
    if not better:
        show("No pipeline that was tried agrees with them better than the one in force.")
        return
    show(_held_out(advice, weight))
    show()
    _show_next_steps(review, better[0])


def _held_out(advice: Advice, weight: float) -> str:
    found, now = advice.cross_validated, advice.current
    if found is None:
        return "Cross-validation takes verdicts on two items at least, so this may fit one item only."
    passes = counted(found.false_pass, "false pass", "false passes")
    fails = counted(found.false_fail, "false fail")
    sentence = f"Cross-validated in {advice.folds} folds, the search makes {passes} and {fails}."
    if (found.false_pass - now.false_pass) * weight >= now.false_fail - found.false_fail:
        sentence += (
            "\nThat is no better than the pipeline in force, so the gain may not carry over to other rows."
        )
    return sentence


def _show_next_steps(review: Review, best: Suggestion) -> None:
    flags = ("--stages", ",".join(best.pipeline.stages) or "none", "--match", best.pipeline.match)
    show(f"To try the first, pass these flags. In the app, `w` then saves it.\n  {shlex.join(flags)}")
    if best.newly_passing:
        show(f"To review the {counted(best.newly_passing, 'unreviewed row')} that would newly pass:")
        show(f"  {command_line(review.request, None, *flags, '--only', 'newly-passing')}")
        if review.origin == "from flags":
            show("That filter compares with the pipeline without flags, so its count may differ.")
