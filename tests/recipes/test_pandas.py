import runpy
from pathlib import Path

import pytest

import stemreview
from tests.recipes.page import save
from tests.support import write_records

pytestmark = pytest.mark.slow


def test_the_columns_agree_with_the_file(capsys):
    pairs = [
        ("Paris", "Answer: paris."),
        (["Kyiv", "Kiev"], "2. Kiev"),
        ("Rome", "Rome, Italy"),
        ("Oslo", None),
    ]
    path = write_records(Path("run-a.jsonl"), pairs)
    frame = runpy.run_path(save("pandas", "recipe.py"))["frame"]

    assert frame["passed"].tolist() == [True, True, False, False]
    assert frame["cause"].dropna().to_dict() == {2: "extra-after", 3: "missing"}
    assert capsys.readouterr().out.splitlines()[0] == "0.5 {'extra-after': 1, 'missing': 1}"
    assert [row["passed"] for row in stemreview.load(path).rows()] == frame["passed"].tolist()
    assert list(stemreview.load({"run-a": frame}).rows()) == list(stemreview.load(path).rows())
    assert "Italy" in Path("report.html").read_text(encoding="utf-8")


def test_numbers_keep_their_spelling():
    write_records(Path("run-a.jsonl"), [("007", 7), ("42", 42), ("1", None)])
    assert runpy.run_path(save("pandas", "recipe.py"))["frame"]["passed"].tolist() == [False, True, False]
