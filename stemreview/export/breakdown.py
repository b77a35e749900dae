"""What follows the scoreboard for groups, several fields, repeated samples and a tool's own figure."""

from stemreview.data import Value, in_order
from stemreview.export.score_cells import headline_cells, table_of
from stemreview.export.scoreboard import ContestantScore, Scoreboard, Table, is_reviewed
from stemreview.figures import listed, percent

REPEATS_NOTE = "Samples of one item are not independent, so the interval counts by item."


def fields_note(board: Scoreboard) -> str | None:
    """It holds the fields' names, which are users' text."""
    all_fields = (score["all_fields"] for score in board["contestants"] if "all_fields" in score)
    if not (fields := dict.fromkeys(field for entry in all_fields for field in entry["fields"])):
        return None
    return (
        f"Only the field {board['field']} is scored, of {listed(fields, most=8, width=20)}. "
        "`all fields` counts the items that pass in every one; --field all scores them."
    )


def headline_notes(board: Scoreboard) -> list[str]:
    """Why each score differs from the tool's figure, with each reason said once. They hold users' text."""
    labels: dict[str, list[str]] = {}
    for score in board["contestants"]:
        if difference := score.get("headline", {}).get("difference"):
            labels.setdefault(difference, []).append(score["label"])
    return [f"{listed(names, most=2)}: {difference}" for difference, names in labels.items()]


def groups_table(board: Scoreboard) -> Table | None:
    """Group by group, with the contestants together. The first heading and two columns are users' text."""
    reviewed = is_reviewed(board)
    by_value: dict[Value, list[dict[str, str]]] = {}
    for score in board["contestants"]:
        for group in score.get("groups", ()):
            cells = {"group": group["name"], "contestant": score["label"]}
            by_value.setdefault(group["value"], []).append(cells | headline_cells(group, reviewed=reviewed))
    if not by_value:
        return None
    headings, rows = table_of([row for value in in_order(by_value) for row in by_value[value]])
    return Table([board["by"], *headings[1:]], rows)


def repeats_table(board: Scoreboard) -> Table | None:
    scores = [score for score in board["contestants"] if "repeats" in score]
    sizes = sorted({chance["k"] for score in scores for chance in score["repeats"]["pass_at"]})
    typical = {score["repeats"]["samples"] for score in scores}
    shown = sizes if len(sizes) <= 5 else [k for k in sizes if k in (1, 10) or k in typical]
    return table_of([_repeat_cells(score, shown) for score in scores]) if scores else None


def _repeat_cells(score: ContestantScore, sizes: list[int]) -> dict[str, str]:
    repeats = score["repeats"]
    items, majority = repeats["items"], repeats["majority"]
    chances = {
        chance["k"]: percent(chance["rate"]) + f" of {chance['items']:,}" * (chance["items"] < items)
        for chance in repeats["pass_at"]
    }
    return {
        "contestant": score["label"],
        "items": f"{items:,}",
        "samples": f"{score['total']:,}",
        **{f"pass@{k}": chances.get(k, "") for k in sizes},
        "majority vote": percent(majority["rate"]) if majority else "",
        "vote by": "outcome" if majority and majority["by"] == "outcome" else "",
    }
