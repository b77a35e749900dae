"""What follows the scoreboard where items have several fields or samples, or a tool's figure differs."""

from stemreview.export.scoreboard import ContestantScore, Scoreboard, Table, table_of
from stemreview.figures import listed, percent

REPEATS_NOTE = "Samples of one item are not independent, so the interval counts by item."


def fields_note(board: Scoreboard) -> str | None:
    """It holds the fields' names, which are users' text."""
    wholes = (score["all_fields"] for score in board["contestants"] if "all_fields" in score)
    if not (fields := dict.fromkeys(field for whole in wholes for field in whole["fields"])):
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
