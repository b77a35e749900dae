from pathlib import Path

from markdown_it import MarkdownIt

from stemreview.data.options import ReadOptions
from tests.export.reviews import exported, opened
from tests.support import write_records


def test_names_stay_text_in_their_own_cells():
    names = ["*a*|b", "<img src=x>", "[c](d) @e #1", "`f``", "g\nh", "i\\|j", "k\\"]
    record = {"id": "1", "reference": "x", **dict.fromkeys(names, "y")}
    review = opened(
        write_records(Path("wide.jsonl"), [record]), reading=ReadOptions(prediction_keys=tuple(names))
    )
    tokens = MarkdownIt().enable("table").parse(exported(review, "markdown").read_text(encoding="utf-8"))
    cells = [tokens[at + 2].children for at, token in enumerate(tokens) if token.type == "tr_open"][1:]
    assert sorted((part.type, part.content) for [part] in cells) == sorted(
        ("code_inline", "wide:" + name.replace("\n", "↵")) for name in names
    )


def test_different_item_sets_are_told_apart():
    write_records(Path("data/a.jsonl"), [("x", "x")])
    write_records(Path("data/b.jsonl"), [("y", "y"), ("z", "z")])
    text = exported(opened("data"), "markdown").read_text(encoding="utf-8")
    assert "| contestant | item set |" in text
    assert "not one ranking" in text
