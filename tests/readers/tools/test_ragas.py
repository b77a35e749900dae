import csv
from pathlib import Path

import pytest

from tests.readers.tools import runs as r
from tests.readers.tools import support as s


def save(name, rows):
    if name == "columns.json":
        rows = {key: {str(index): row[key] for index, row in enumerate(rows)} for key in rows[0]}
    if not name.endswith(".csv"):
        return s.write(Path(name), rows)
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    return Path(name)


@pytest.mark.parametrize("rows", [r.RAGAS_ROWS, r.OLD_RAGAS_ROWS])
@pytest.mark.parametrize("name", ["run.csv", "run.json", "run.jsonl", "columns.json"])
def test_graded_scores_are_a_headline_and_no_outcomes(name, rows):
    dataset = s.read(save(name, rows))
    (found,) = dataset.contestants
    assert s.pairs(found) == [(("4",), "It is 4"), (("6",), "It is 5")]
    assert (found.run.tool, found.question(0).text, found.recorded, dataset.warnings) == (
        "Ragas",
        "Question 0?",
        (),
        (),
    )
    headline = found.run.headline
    assert (headline.metric, headline.value, headline.is_graded) == ("answer_correctness", 0.5, True)
    assert "answer_correctness" not in found.extras


def test_other_scores_are_noted_and_never_taken_for_a_contestant():
    rows = [row | {"response_groundedness": 0.5, "my_tone": 4, "exact_match": 0.0} for row in r.RAGAS_ROWS]
    rows[0] |= {"answer_correctness": "", "exact_match": 1.0}
    dataset = s.read(save("run.csv", rows), extra_keys=("faithfulness",))
    (found,) = dataset.contestants
    assert "faithfulness 0.500, response_groundedness 0.500, my_tone 4.000" in dataset.notes[-1]
    assert (found.run.headline.value, "1 of 2 rows lack" in found.run.headline.basis) == (0.25, True)
    assert (s.outcomes(found), list(found.extras["faithfulness"])) == (
        {"exact_match": [True, False]},
        ["1.0", "0.0"],
    )


@pytest.mark.parametrize("rows", [r.RAGAS_ROWS, r.OLD_RAGAS_ROWS])
def test_a_run_with_no_references_opens_and_says_so(rows):
    rows = [{key: row[key] for key in row if key not in ("reference", "ground_truth")} for row in rows]
    dataset = s.read(save("run.csv", rows))
    assert s.pairs(dataset.contestants[0]) == [((), "It is 4"), ((), "It is 5")]
    assert dataset.contestants[0].run.headline.value == 0.5
    assert "no reference" in dataset.warnings[0]


@pytest.mark.parametrize(
    "row",
    [
        {"user_input": "?", "response": "4", "reference": "4"},
        {"question": "?", "answer": "4", "ground_truth": "4", "exact_match": 1},
        {"question": "?", "answer": "4", "prediction": "4", "faithfulness": 0.5},
        {"question": "?", "answer": "4", "ground_truth": "4", "faithful": 1},
        {"user_input": "?", "response": "4", "reference": "4", "similarity": 0.5},
        {
            "user_input": "?",
            "retrieved_contexts": "c",
            "response": "4",
            "gold": "4",
            "latency_ms": 9,
            "notes": "",
        },
    ],
)
def test_a_table_without_its_scores_is_a_plain_table(row):
    assert s.only(save("run.csv", [row])).run.tool is None


def test_a_row_with_no_outcome_is_left_out():
    rows = [row | {"exact_match": score} for row, score in zip(r.RAGAS_ROWS, ("", 1.0), strict=True)]
    dataset = s.read(save("run.csv", rows))
    assert dataset.contestants[0].left_out == {0}
    assert "left out 1 row with no exact_match" in dataset.warnings[0]


def test_a_table_that_went_through_a_spreadsheet():
    text = "User Input;Response;Reference;Answer Correctness\nWhich?;4;4;0,75\nAnd?;5;6;0,25\nOr?;7;7;error\n"
    headline = s.only(s.write(Path("run.csv"), text)).run.headline
    assert (headline.metric, headline.value) == ("Answer Correctness", 0.5)
