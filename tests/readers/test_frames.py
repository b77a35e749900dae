"""One data frame gives one result, however it is saved."""

import warnings
from pathlib import Path
from random import Random

import pytest

from stemreview.readers.syntax import Source
from tests.readers.support import outcomes, read, record, refusal, rows, write

FLAGS = {"reference_key": "said", "prediction_keys": ("heard",)}


def layouts(columns, labels):
    """The frame in each of pandas' layouts for JSON that keeps the columns' names."""
    data = [list(row) for row in zip(*columns.values(), strict=True)]
    records = [dict(zip(columns, row, strict=True)) for row in data]
    return [
        records,
        columns,
        {name: dict(zip(labels, column, strict=True)) for name, column in columns.items()},
        dict(zip(labels, records, strict=True)),
        {"columns": list(columns), "index": labels, "data": data},
        {"schema": {"fields": [{"name": name} for name in columns]}, "data": records},
        [list(columns), *data],
    ]


@pytest.mark.parametrize("labels", [["0", "1", "2"], ["q1", "q2", "q3"], ["cat", "answer", "output"]])
@pytest.mark.parametrize(("keys", "options"), [(("reference", "prediction"), {}), (("said", "heard"), FLAGS)])
def test_every_layout_has_the_same_rows(labels, keys, options):
    for layout in layouts(dict(zip(keys, (["a", ["b", "c"], "d"], ["a", "c", None]), strict=True)), labels):
        dataset = read(write("r.json", layout), **options)
        assert [row[1:] for row in rows(dataset)] == [("a", "a"), (("b", "c"), "c"), ("d", None)], layout
        assert dataset.warnings == ()


def test_two_levels_of_columns_give_a_contestant_for_each_model():
    columns = {"('gold', '')": ["a", "b"], "('output', 'm')": ["a", "b"], "('output', 'n')": ["a", "x"]}
    for layout in layouts(columns, ["q1", "q2"])[:-1]:
        found = {one.name: outcomes(one) for one in read(write("r.json", layout)).contestants}
        assert found == {"r:m": [True, True], "r:n": [True, False]}, layout


@pytest.mark.parametrize("label", ["('{model}', {item})", "('q{item}', '{model}')"])
def test_a_level_of_the_index_may_be_the_model(label):
    labels = [label.format(model=model, item=item) for model in "mn" for item in (1, 2)]
    _, _, columns, index, split, *_ = layouts({"gold": [*"abab"], "output": [*"abax"]}, labels)
    for layout in (columns, index, split):
        found = {one.name: outcomes(one) for one in read(write("r.json", layout)).contestants}
        assert found == {"r:m": [True, True], "r:n": [True, False]}, layout
    _, _, topics, *_ = layouts({"gold": [*"abcd"], "output": [*"abcx"]}, labels)
    assert list(map(outcomes, read(write("r.json", topics)).contestants)) == [[True, True, True, False]]


def test_a_frame_may_be_misnamed_as_jsonl():
    frame = {"question": {"a": "?", "b": "!"}, "gold": {"a": "x", "b": "y"}, "output": {"a": "x", "b": "z"}}
    assert rows(read(write("r.jsonl", [frame]))) == [("a", "x", "x"), ("b", "y", "z")]


def test_one_item_with_fields_is_no_frame():
    item = {"reference": {"city": "Oslo", "land": "NO"}, "prediction": {"city": "Oslo", "land": "SE"}}
    assert (
        read(write("r.jsonl", [item])).fields
        == read(write("r.json", {"id": "1", **item})).fields
        == ("city", "land")
    )
    assert "name the file .jsonl" in read(write("r.json", item)).notes[0]


@pytest.mark.parametrize("values", [[["q", "a", "a"], ["r", "b", None]], [[7, 1, 1], [8, [2, 3], 4]]])
def test_rows_with_no_names_take_numbered_keys(values):
    path = write("r.json", values)
    assert "column 1" in refusal(path)
    [contestant] = read(path, reference_key="column 2", prediction_keys=("column 3",)).contestants
    assert outcomes(contestant) == [True, False]


@pytest.mark.parametrize(
    ("references", "predictions", "passes"),
    [
        ([4, 5, 6], [4.0, 7.0, None], [True, False, False]),
        ([4.0, None], ["4", "5"], [True, False]),
        ([4.0, 2.5], [4.0, None], [True, False]),
        ([4, 5], ["4.0", None], [False, False]),
        ([4, 5], [4.0, 5.0], [False, False]),
        (["2024-03-05T00:00:00.000", None], ["2024-03-05", "x"], [True, False]),
        ([1709596800000, 1709631000000], ["2024-03-05", "2024-03-05 09:30:00"], [True, True]),
        ([3000, 4000], ["3000", "1970-01-01 00:00:04"], [True, False]),
    ],
)
def test_what_pandas_does_to_numbers_and_dates_is_undone(references, predictions, passes):
    records = [record(str(n), *pair) for n, pair in enumerate(zip(references, predictions, strict=True))]
    assert outcomes(read(write("r.json", records)).contestants[0]) == passes


def test_a_missing_value_far_down_a_csv_still_explains_the_floats():
    dataset = read(write("r.csv", "gold,output\n" + "".join(f"{n},{n}.0\n" for n in range(400)) + "7,\n"))
    assert sum(outcomes(dataset.contestants[0])) == 400
    assert any("4.0 is read as 4" in note for note in dataset.notes)


def test_silence_is_an_answer_only_where_it_can_be_told_from_a_missing_value():
    assert outcomes(read(write("r.json", [record("1", "", "")])).contestants[0]) == [True]
    dataset = read(write("r.csv", "id,reference,prediction\n1,a,a\n2,,\n"))
    assert outcomes(dataset.contestants[0]) == [True, False]
    assert "no reference for item 2" in dataset.warnings[0]


def random_frame(pd, random, kind):
    """A frame, and which of its rows pass."""
    size = random.choice([4, 9, 300])
    numbers = [random.randrange(10, 99) for _ in range(size)]
    passes = [True, False, *(random.random() < 0.6 for _ in range(size - 2))]
    answers = [number + (not passed) for number, passed in zip(numbers, passes, strict=True)]
    day = pd.Timestamp("2024-01-01")
    as_reference, as_prediction = {
        "text": ("città {}".format, "Città {}.".format),
        "integer": (int, int),
        "integer and text": (int, str),
        "float": (lambda n: n / 4, lambda n: n / 4),
        "boolean": (lambda n: n % 2 == 0, lambda n: n % 2 == 0),
        "date": (lambda n: day + pd.Timedelta(days=n), lambda n: str((day + pd.Timedelta(days=n)).date())),
        "list": (lambda n: [f"a{n}", f"b{n}"], "b{}".format),
    }[kind]
    columns = {"reference": list(map(as_reference, numbers)), "prediction": list(map(as_prediction, answers))}
    for missing in random.choice([[], ["prediction"], ["reference"], ["reference", "prediction"]]):
        columns[missing][-1], passes[-1] = None, False
    frame = pd.DataFrame({"question": [f"{n}?" for n in range(size)], **columns})
    labels = [f"q{n}" for n in range(size)]
    frame.index = random.choice(
        [
            frame.index,
            pd.Index(labels),
            pd.Index(labels, name="id"),
            pd.RangeIndex(5, size + 5, name="id"),
            pd.MultiIndex.from_arrays([[n // 3 for n in range(size)], labels], names=["topic", "id"]),
        ]
    )
    return frame, passes


def saved(frame, layouts=("records", "columns", "index", "split", "table")):
    """The frame in each kind of file."""
    with warnings.catch_warnings(action="ignore"):
        for layout in layouts:
            frame.to_json(f"{layout}.json", orient=layout)
            frame.to_json(f"{layout}-iso.json.xz", orient=layout, date_format="iso")
        frame.to_json("lines.jsonl", orient="records", lines=True)
        frame.to_csv("r.csv")
        frame.to_csv("r.csv.zip", index=False)
        frame.to_excel("r.xlsx")
        frame.to_parquet("r.parquet")
        frame.to_feather("r.feather")
    return sorted(Path().glob("[!.]*.*"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("kind", ["text", "integer", "integer and text", "float", "boolean", "date", "list"])
def test_a_frame_scores_alike_in_every_kind_of_file(kind, seed):
    frame, passes = random_frame(pytest.importorskip("pandas"), Random(f"{kind} {seed}"), kind)
    paths = saved(frame)
    assert len(paths) == 16
    for path in paths:
        assert list(map(outcomes, read(path).contestants)) == [passes], path


@pytest.mark.slow
@pytest.mark.parametrize("side", ["reference", "prediction"])
def test_either_side_of_a_join_may_be_any_kind_of_file(side):
    pd = pytest.importorskip("pandas")
    sides = {"reference": {"q1": 4, "q2": 5, "q3": 6}, "prediction": {"q3": 6, "q2": None, "q1": 7}}
    own = sides.pop(side)
    [(key, values)] = sides.items()
    other = write("other/side.jsonl", [{"id": item, key: value} for item, value in values.items()])
    for path in saved(pd.DataFrame({"id": list(own), side: list(own.values())})):
        outputs, gold = (other, path) if side == "reference" else (path, other)
        assert list(map(outcomes, read(outputs, references=gold).contestants)) == [[False, False, True]], path


@pytest.mark.slow
@pytest.mark.parametrize("is_swapped", [False, True])
def test_a_pivot_scores_alike_in_every_kind_of_file(is_swapped):
    pd = pytest.importorskip("pandas")
    records = [
        record(f"q{n}", f"a{n}", f"a{n // step}", model=f"m{step}") for n in range(4) for step in (1, 2)
    ]
    frame = pd.DataFrame(records).pivot(index="id", columns="model")
    frame = frame.swaplevel(axis=1).sort_index(axis=1) if is_swapped else frame
    for path in saved(frame, ("records", "columns", "index", "split")):
        found = {one.name.partition(":")[2]: sum(outcomes(one)) for one in read(path).contestants}
        assert found == {"m1": 4, "m2": 1}, path


def test_an_object_keyed_by_id_is_parsed_once(monkeypatch):
    parse, calls = Source._values, []
    monkeypatch.setattr(Source, "_values", lambda source: calls.append(source) or parse(source))
    read(write("r.json", {item: {"reference": "a", "prediction": "a"} for item in "xyz"}))
    assert len(calls) == 1
