"""`mark`, `log` and `undo`: verdicts without a terminal."""

import click

from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, show_table
from stemreview.cli.pointers import say_saved
from stemreview.diff import one_line
from stemreview.errors import StemreviewError
from stemreview.figures import counted, listed
from stemreview.files import short
from stemreview.project import Request
from stemreview.review import (
    VERDICT_NAMES,
    Forecast,
    Mark,
    Review,
    Ruling,
    chosen_rulings,
    describe_action,
    describe_rows,
    is_on_other_data,
    log_entries,
    verdict_named,
)
from stemreview.scorer import Cause
from stemreview.store import Verdict


def _verdict(_context: click.Context, _option: click.Parameter, name: str) -> Verdict | None:
    try:
        return verdict_named(name)
    except StemreviewError as error:
        raise click.BadParameter(str(error)) from None


@options.command("mark", opinion=True)
@options.repeatable("--contestant", "names", "NAME", "Repeatable. `all` means every one.")
@click.option("--item", metavar="ID", help="One item.")
@click.option("--cause", type=click.Choice([*map(str, Cause)]), help="Every open row with this cause.")
@click.option(
    "--verdict",
    required=True,
    metavar="VERDICT",
    callback=_verdict,
    shell_complete=options.completing(VERDICT_NAMES),
    help=f"{', '.join(VERDICT_NAMES)}.",
)
@options.repeatable("--reference", "texts", "TEXT", "With bad_reference, a right reference. Repeatable.")
@click.option("--note", metavar="TEXT", help="A note to keep with the verdict.")
@click.option("--resolve", is_flag=True, help="Replace other reviewers' verdicts too, to settle a conflict.")
@click.option(
    "--dry-run", is_flag=True, help="Show what the verdict would do to the scores, and save nothing."
)
def mark_command(
    request: Request,
    *,
    names: tuple[str, ...],
    item: str | None,
    cause: str | None,
    verdict: Verdict | None,
    texts: tuple[str, ...],
    note: str | None,
    resolve: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Record a verdict on one item, or on a whole cause.

    `algorithm-error` is another name for `acceptable`, and `model-error` for `unacceptable`. With
    --reference, the texts given replace all the item's references in the adjudicated scores of every
    contestant. The action's id is printed once it is on disk.

    \b
    Examples:
      stemreview mark data/ --contestant 2_numbered --item 3 --verdict acceptable
      stemreview mark data/ --contestant all --cause missing --verdict model-error
      stemreview mark data/ --item 3 --verdict bad_reference --reference "the right text"
    """
    if (item is None) == (cause is None):
        raise click.UsageError("Say which rows are meant: pass either --item or --cause.")
    review = options.open_review(request)
    results = review.results
    rulings = chosen_rulings(results, names, Cause(cause) if cause else item or "", verdict, note, texts)
    effects = []
    if verdict and (cause or dry_run or texts):
        corrected = next((ruling.corrected for ruling in rulings if ruling.verdict), None)
        forecast = Forecast(results, review.reviewer, verdict, corrected, resolve=resolve)
        forecast.add(ruling.at for ruling in rulings if ruling.verdict)
        effects = forecast.sentences()
    corrected_rows = [ruling.at for ruling in rulings if results.corrected_references(ruling.at)]
    event = None if dry_run else review.judge(rulings, "bulk" if cause else "single", resolve=resolve)
    if as_json:
        show_json(
            {"id": event and event.id, "rows": len(rulings), "effects": effects, "warnings": review.warnings}
        )
    elif event:
        show(f"{event.id}  {describe_action(event)}  {one_line(describe_rows(event))}")
    for effect in effects:
        say(effect)
    if event:
        _report_saved(review, rulings)
        if not all(map(review.results.corrected_references, corrected_rows)) and not texts:
            say(f"The correction is withdrawn. `stemreview undo {event.id[:8]}` brings it back.")
        elif corrected_rows and verdict is None:
            say("The correction stays. Clear again to withdraw it, if it is yours.")
    elif dry_run:
        say(f"Nothing was saved: {counted(len(rulings), 'row')} would be marked.")
    elif others := _other_reviewers(review, rulings):
        say(f"Nothing was saved: what stands is by {listed(others)}. To overrule it, add --resolve.")
    else:
        why = "those are the item's references already" if texts else "no such row is left to mark"
        say(f"Nothing was saved: {why}.")


def _other_reviewers(review: Review, rulings: list[Ruling]) -> list[str]:
    names = {name for ruling in rulings for name in review.results.standing(ruling.at).reviewers}
    return sorted(names - {review.reviewer})


def _report_saved(review: Review, rulings: list[Ruling]) -> None:
    say_saved(review)
    results, verdict = review.results, rulings[0].verdict
    marks = {results.mark(ruling.at) for ruling in rulings}
    if any(results.standing(ruling.at).has_rival_corrections for ruling in rulings):
        say("Reviewers have corrected this differently. To settle it, give --reference with --resolve.")
    elif Mark.CONFLICT in marks or (Mark.BAD_REFERENCE in marks and verdict is not Verdict.BAD_REFERENCE):
        say("Another reviewer's verdict stands against yours. To overrule it, mark again with --resolve.")


@options.command("log")
def log_command(request: Request, as_json: bool) -> None:
    """List every reviewer's actions, oldest first.

    \b
    Example:
      stemreview log data/
    """
    review = options.open_review(request)
    ledger = review.marks.ledger
    if as_json:
        show_json({"events": list(log_entries(review.marks)), "warnings": review.warnings})
    elif ledger.events:
        rows = (
            [
                event.id,
                event.at,
                event.reviewer,
                describe_action(event) + " (undone)" * (event.id in ledger.undone),
                describe_rows(event) + " (other data)" * is_on_other_data(review.marks, event),
                event.note or "",
            ]
            for event in ledger.actions()
        )
        show_table(["id", "at", "reviewer", "action", "on", "note"], rows, left=range(6))
    else:
        say(f"There are no verdicts in {short(review.log.folder)} yet.")


@options.command("undo")
@click.argument("event_id", metavar="ID")
def undo_command(request: Request, event_id: str, as_json: bool) -> None:
    """Undo one of your actions, by its id from `log`.

    The start of an id is enough. What the action replaced stands again.

    \b
    Example:
      stemreview undo 9f2c41d0 data/
    """
    review = options.open_review(request)
    undo = review.undo(event_id)
    undone = review.marks.ledger.events[undo.undoes or ""]
    if as_json:
        show_json({"id": undo.id, "undoes": undone.id, "warnings": review.warnings})
    else:
        show(f"Undid {undone.id}  {describe_action(undone)}  {one_line(describe_rows(undone))}")
