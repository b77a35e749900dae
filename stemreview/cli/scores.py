"""`score` and `stages`: what the scorer makes of the data."""

import operator
from collections.abc import Sequence

import click

from stemreview.analysis import climb, if_toggled
from stemreview.cli import options
from stemreview.cli.output import count_cells, show, show_json, show_table
from stemreview.cli.pointers import show_offer
from stemreview.export import (
    REPEATS_NOTE,
    assumption,
    build_scoreboard,
    fields_note,
    groups_table,
    heading,
    headline_notes,
    identity,
    provenance,
    repeats_table,
    rounded,
    score_table,
    scoreboard_markdown,
)
from stemreview.figures import word_percent
from stemreview.project import Request, Workspace
from stemreview.review import Review
from stemreview.scorer import MATCH_RULES, PRESET_RULES, PRESETS, Pipeline


@options.command("score")
@click.option(
    "--sort",
    type=click.Choice(["name", "score", "wer"]),
    default="name",
    help="Order of the contestants: by name, most passes first, or fewest word errors first.",
)
@options.by
@options.printed_format
def score_command(request: Request, sort: str, printed: str, as_json: bool) -> None:
    """Print the scoreboard.

    WER is the word error rate, shown where the references are sentences. CER is the character error rate.

    \b
    Examples:
      stemreview score data/ --field all --sort score
      stemreview score runs/ --by subject --format markdown
    """
    print_scores(request, options.one_format(printed, as_json), sort=sort)


def print_scores(request: Request, printed: str, *, sort: str = "name") -> None:
    review = options.open_review(request)
    board = build_scoreboard(review, sort=sort, breakdown=review.dataset.breakdown, to_show=printed != "json")
    if printed == "json":
        show_json(rounded(board))
    elif printed == "markdown":
        click.echo(scoreboard_markdown(review, board).encode(), nl=False)
    else:
        show(heading(review.results))
        show_table(*score_table(board))
        for note in filter(None, (assumption(review, board), fields_note(board), *headline_notes(board))):
            show(note)
        if groups := groups_table(board):
            show()
            show_table(*groups, left=(0, 1))
        if repeats := repeats_table(board):
            show()
            show_table(*repeats)
            show(REPEATS_NOTE)
    show_offer(review)


@options.command("stages", needs_paths=False)
def stages_command(request: Request, as_json: bool) -> None:
    """List the stages, or show what each does to the scores.

    With data, it prints the passes after each stage in turn, and the change if each stage were toggled.
    Where the references are sentences, it prints the word error rate too.

    \b
    Example:
      stemreview stages data/
    """
    if request.paths:
        _show_climb(options.open_review(request), as_json)
    else:
        _show_catalogue(Workspace.find(request).pipeline(request)[0], as_json)


def _show_catalogue(pipeline: Pipeline, as_json: bool) -> None:
    stages = [(name, name in pipeline.stages, pipeline.summary(name)) for name in pipeline.available]
    if as_json:
        catalogue = [{"name": name, "on": on, "summary": summary} for name, on, summary in stages]
        show_json({"catalogue": catalogue, "presets": dict(PRESETS), "match_rules": dict(MATCH_RULES)})
        return
    show_table(["stage", "", "does"], ([name, "on" * on, does] for name, on, does in stages), left=(0, 1, 2))
    show()
    presets = (
        [name, ",".join(names) or "none", PRESET_RULES.get(name, "")] for name, names in PRESETS.items()
    )
    show_table(["preset", "stages", "match rule"], presets, left=(0, 1, 2))
    show()
    show_table(["match rule", "passes when"], MATCH_RULES.items(), left=(0, 1))


def _show_climb(review: Review, as_json: bool) -> None:
    results, pipeline = review.results, review.pipeline
    names = results.shown_names
    climbed = climb(results, wer=True)
    toggles = if_toggled(results)
    totals = [results.tally(number).total for number in results.numbers]
    if as_json:
        contestants = [
            {
                **identity(results, number),
                "total": totals[number],
                "climb": [_step_entry(step.stage, step.passed[number], step.wer[number]) for step in climbed],
                "if_toggled": {toggle.stage: toggle.passed[number] for toggle in toggles},
                "wer_if_toggled": {toggle.stage: toggle.wer[number] for toggle in toggles},
            }
            for number in results.numbers
        ]
        show_json({**provenance(results), "contestants": contestants, "warnings": review.warnings})
        return
    show(heading(results))
    titles: dict[str | None, str] = {None: "raw text", **{name: f"+ {name}" for name in pipeline.stages}}
    with_wer = list(filter(results.has_sentences, results.numbers))
    headings = [*names, *("WER" if len(names) == 1 else f"WER {names[number]}" for number in with_wer)]

    def rates(wer: Sequence[float | None]) -> list[str]:
        return [word_percent(wer[number]) for number in with_wer]

    steps = [
        [titles.get(step.stage, f"as {step.stage}"), *count_cells(step.passed), *rates(step.wer)]
        for step in climbed
    ]
    show_table(["passes after", *headings], [*steps, ["out of", *count_cells(totals), *[""] * len(with_wer)]])
    show()
    rows = []
    for toggle in toggles:
        gains = map(operator.sub, toggle.passed, climbed[-1].passed)
        name = f"{toggle.stage} {'off' if toggle.stage in pipeline.stages else 'on'}"
        rows.append([name, *(f"{gain:+,}" if gain else "·" for gain in gains), *rates(toggle.wer)])
    show_table(["if toggled", *headings], rows)


def _step_entry(stage: str | None, passed: int, wer: float | None) -> dict[str, object]:
    return {"stage": stage, "passed": passed, **({} if wer is None else {"wer": wer})}
