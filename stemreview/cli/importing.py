"""`import`: verdicts from an edited export, or from someone else's table."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from stemreview.cli import options
from stemreview.cli.output import say, show, show_json, warn
from stemreview.cli.pointers import say_saved
from stemreview.figures import counted, listed
from stemreview.importers import ImportPlan, ImportRequest, plan_import, save_import
from stemreview.project import Request
from stemreview.review import Mark, Review
from stemreview.store import Event, Ledger

_MOST_REASONS = 20
_MOST_PLACES = 10


@options.command("import")
@click.argument("file", type=options.PATH)
@click.option("--verdict-key", metavar="COLUMN", help="Column of verdicts in FILE. Default: the obvious one.")
@click.option("--note-key", metavar="COLUMN", help="Column of notes in FILE. Default: note or comment.")
@click.option("--contestant", metavar="NAME", help="Whose outputs were judged, where FILE does not show.")
@click.option("--resolve", is_flag=True, help="Replace other reviewers' verdicts too, to settle conflicts.")
@click.option("--force", is_flag=True, help="Record cells that were imported before, over newer verdicts.")
@click.option("--dry-run", is_flag=True, help="Show what would be imported, and save nothing.")
def import_command(
    request: Request,
    *,
    file: Path,
    verdict_key: str | None,
    note_key: str | None,
    contestant: str | None,
    resolve: bool,
    force: bool,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Take in verdicts from an edited export or another table.

    Rows of FILE are joined by id, or by question and answer. Where FILE shows the prediction, it must be
    the data's. Blank and unchanged cells write nothing, and the whole import is one action for `undo`.
    A cell that was imported before never reverts a newer verdict.

    \b
    Examples:
      stemreview import edited.csv data/
      stemreview import judgements.tsv results.jsonl --verdict-key correct --reviewer second
    """
    review = options.open_review(request)
    asked = ImportRequest(file, verdict_key, note_key, contestant, force)
    plan = plan_import(review, asked)
    warnings = [*plan.warnings, *_skip_warnings(file, plan), *_kept_warnings(file, plan)]
    for note in plan.notes:
        say(f"Note: {note}")
    warn(*warnings)
    event = review.compose(plan.rulings, "import", resolve=resolve, only_changes=True)
    if not dry_run:
        save_import(review, plan, event)
    changes = _changes(event)
    if as_json:
        show_json(
            {
                "id": event.id if event and not dry_run else None,
                **{name: getattr(plan, name) for name in ("rows", "joined", "blank", "unchanged")},
                "skipped": [skip._asdict() for skip in plan.skipped],
                "kept": [row._asdict() for row in plan.kept],
                "changes": changes,
                "notes": [*review.notes, *plan.notes],
                "warnings": [*review.warnings, *warnings],
            }
        )
    else:
        show(_rows_line(plan))
        if event:
            recorded = ", ".join(f"{count:,} {name}" for name, count in changes.items())
            show(f"{'Would record' if dry_run else event.id + '  import'}  {recorded}")
    _say_result(review, plan, event, dry_run=dry_run)


def _places_by_reason(rows: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for place, reason in rows:
        places.setdefault(reason, []).append(place)
    return places


def _skip_warnings(file: Path, plan: ImportPlan) -> Iterator[str]:
    places = _places_by_reason(plan.skipped)
    for reason, where in list(places.items())[:_MOST_REASONS]:
        yield f"{file}, {listed(where, _MOST_PLACES)}: {reason}. Not imported."
    if len(places) > _MOST_REASONS or any(len(where) > _MOST_PLACES for where in places.values()):
        yield f"{file}: {len(plan.skipped):,} rows were not imported. With --json, `skipped` lists them all."


def _kept_warnings(file: Path, plan: ImportPlan) -> Iterator[str]:
    for reason, places in _places_by_reason(plan.kept).items():
        where = listed(places, _MOST_PLACES)
        yield f"{file}, {where}: {reason}. The change is kept. To record the table's instead, pass --force."


def _changes(event: Event | None) -> dict[str, int]:
    """How many keys get each verdict, a note on its own, or a clear."""
    ledger = Ledger([event] if event else [])
    statements = (statement for key in ledger.keys for statement in ledger.history(key))
    counts = Counter(str(new.verdict or ("note" if new.note else "clear")) for new in statements)
    return dict(sorted(counts.items()))


def _rows_line(plan: ImportPlan) -> str:
    counts = {"blank": plan.blank, "not imported": len(plan.skipped)}
    others = "".join(f", {count:,} {name}" for name, count in counts.items() if count)
    unchanged = f" ({plan.unchanged:,} unchanged)" if plan.unchanged else ""
    return f"{counted(plan.rows, 'row')}: {plan.joined:,} joined{unchanged}{others}"


def _say_result(review: Review, plan: ImportPlan, event: Event | None, *, dry_run: bool) -> None:
    if event is None or dry_run:
        nothing = "No verdict has changed" if plan.has_new_cells and not dry_run else "Nothing was saved"
        say(f"{nothing}: {'this is a dry run' if event else 'the table has nothing new'}.")
        return
    say_saved(review)
    if conflicts := sum(review.marks.mark(ruling.at) is Mark.CONFLICT for ruling in plan.rulings):
        say(
            f"Rows where another reviewer's verdict stands against yours: {conflicts:,}. The filter "
            "`conflict` lists them. To overrule them all, import again with --resolve."
        )
