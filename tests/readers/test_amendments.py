"""Lists that a data frame wrote into cells as text, and rows of totals."""

import pytest

from tests.cli.running import write_csv
from tests.readers.support import read, record, rows, write


def cells(*pairs, **options):
    path = write_csv(
        "r.csv", ["id", "reference", "prediction"], *([n, *pair] for n, pair in enumerate(pairs))
    )
    return [row[1:] for row in rows(read(path, **options))]


@pytest.mark.parametrize("plain_rows", [0, 300])
@pytest.mark.parametrize(
    "text",
    [
        "['a', 'b']",
        "('a', 'b')",
        " ('a', 'b') ",
        "{'a', 'b'}",
        "['a', None, 'b']",
        "[np.str_('a'), np.str_('b')]",
        "(np.str_('a'), 'b')",
        "array(['a', 'b'], dtype='<U1')",
    ],
)
def test_a_list_of_references_is_read_in_any_spelling_and_any_row(text, plain_rows):
    assert cells(*[("x", "x")] * plain_rows, (text, "b"))[-1] == (("a", "b"), "b")


@pytest.mark.parametrize("plain_rows", [0, 300])
@pytest.mark.parametrize("text", ["[1, 2.50]", "[1 2.50]", "(1, 2.50)", "[np.int64(1), np.float64(2.50)]"])
def test_a_column_of_lists_of_numbers_holds_several_references(text, plain_rows):
    assert cells(*[("7", "7")] * plain_rows, *[(text, "1")] * 5)[-1] == (("1", "2.50"), "1")


@pytest.mark.parametrize(
    "pairs",
    [
        [("[-2, 7]", "7"), ("12", "12"), ("x+1", "x")],
        [("12", "12"), ("[-2, 7]", "7")],
        [("(1, 2)", "The point is (1, 2).")],
        [("[1, 2, 3]", "1, 2, 3"), ("[4]", "4")],
        [("[1, 2]", "[1, 3]")],
        [("(3, 4)", "x=3 y=4"), ("(1, 2)", "I cannot tell.")],
        [("[1, 2, 3, 4]", "A cat.")] * 11 + [("[5, 6, 7, 8]", "8")],
        [("('a', 'b')", "('a', 'c')")],
        [("('a')", "a"), ("(A)", "A"), ("[[1, 2], [3]]", "1"), ("{1, 2}", "1")],
        [("a", "['a', 'b']"), ("b", "b"), ("c", "c")],
        [("a, b", "['a', 'b']")],
        [("1", "(1)")],
    ],
)
def test_a_list_that_is_the_answer_stays_whole(pairs):
    assert cells(*pairs) == pairs


def test_json_has_real_lists_so_its_texts_of_numbers_and_its_predictions_stay():
    pairs = [("[1, 2]", "1"), ("a", "['a', 'b']")]
    path = write("r.jsonl", [record(n, *pair) for n, pair in enumerate(pairs)])
    assert [row[1:] for row in rows(read(path))] == pairs


@pytest.mark.parametrize("plain_rows", [0, 300])
@pytest.mark.parametrize(
    "text",
    ["['a', 'b']", "('a',)", "['a' 'b']", "[np.str_('a')]", "[{'role': 'assistant', 'content': 'a'}]"],
)
def test_of_a_column_of_predicted_lists_the_first_members_count(text, plain_rows):
    found = cells(*[("x", "x")] * plain_rows, *[("a", text)] * 5, ("a", "[]"))
    assert found[-2:] == [("a", "a"), ("a", None)]


@pytest.mark.parametrize("text", ["['a', 'b", "(\u2018a\u2019, \u2018b\u2019)"])
def test_a_damaged_list_among_lists_is_named(text):
    path = write_csv("r.csv", ["id", "reference", "prediction"], [1, "['a']", "a"], [2, text, "a"])
    (warning,) = read(path).warnings
    assert "compared whole (item 2)" in warning


def test_the_flag_turns_off_every_list_in_text():
    for pair in [("('a', 'b')", "a"), ("a", "['a', 'b']")]:
        assert cells(pair, split_references="") == [pair]


def test_lists_in_a_reference_file_are_read_too():
    write("gold.csv", "id,answers\n1,\"('a', 'b')\"\n")
    assert rows(read(write("r.csv", "id,prediction\n1,b\n"))) == [("1", ("a", "b"), "b")]


@pytest.mark.parametrize(
    "line",
    [
        ",,,0.5",
        "Mean EM,,,0.5",
        "Average:,,50%,0.5",
        ",Average,,0.5",
        ",,mean,0.5",
        "Total,-,-,1",
        "平均,,,1",
        ",正確率,50%,",
    ],
)
def test_a_row_of_totals_is_left_out(line):
    dataset = read(write("r.csv", f"id,reference,prediction,em\n1,a,a,1\n{line}\n2,b,c,0\n"))
    assert rows(dataset) == [("1", "a", "a"), ("2", "b", "c")]
    assert "line 3: left out" in dataset.warnings[0]


@pytest.mark.parametrize("line", ["TOTAL,2,2", "Average,N/A,N/A", "Overall accuracy:,0.5,"])
def test_a_label_below_numbered_items_is_left_out_whatever_its_cells_hold(line):
    dataset = read(write("r.csv", f"id,reference,prediction\n1,a,a\n{line}\n"))
    assert rows(dataset) == [("1", "a", "a")]
    assert "line 3: left out" in dataset.warnings[0]


@pytest.mark.parametrize(("given", "warnings"), [("['b', 'x']", 1), ("['a', 'b']", 0), ("['x', 'y']", 0)])
def test_lists_on_both_sides_get_a_warning_if_only_their_first_members_match(given, warnings):
    path = write_csv("r.csv", ["id", "reference", "prediction"], [1, "['a', 'b']", given])
    assert ["save the table as JSON" in warning for warning in read(path).warnings] == [True] * warnings


def test_an_answer_in_brackets_gets_no_message():
    dataset = read(write("r.csv", 'id,reference,prediction\n1,"(1, 2)","(1, 2)"\n2,[3],[3]\n3,("x"),x\n'))
    assert (dataset.warnings, dataset.notes) == ((), ())


def test_a_labelled_record_of_totals_is_left_out():
    assert rows(read(write("r.jsonl", [record(), {"id": "average", "em": 1}]))) == [("1", "a", "a")]


@pytest.mark.parametrize(
    "text",
    [
        "id,reference,prediction\n1,mean,mean\n2,-,-\n,sum,x\n",
        "id,reference,prediction\nNet,10,10\nTax,1,2\nTotal,11,11\n",
        "id,reference,prediction\n1,a,a\n2,b,b\nTotal,c,c\n",
        "reference,prediction\nmean,\n-,-\n,total\n",
        "prompt,reference,prediction\nSay a.,a,a\nSay nothing.,,\nSay b.,b,\n",
    ],
)
def test_an_item_is_not_taken_for_totals(text):
    assert len(rows(read(write("r.csv", text)))) == 3
