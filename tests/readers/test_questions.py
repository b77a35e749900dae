"""The question and the choices of a table's rows reach the scorer, and change no key."""

import json
from pathlib import Path

import openpyxl
import pytest

import stemreview
from stemreview.data import Position, output_key
from stemreview.readers import load_tables
from tests.cli.running import run, run_json, write_csv
from tests.readers.support import contents, read, record, refusal, write
from tests.readers.test_memory import LIBRARIES

ASKED = "Which river runs through Budapest?"
RIVERS = ("Rhine", "Danube", "Loire", "Elbe")
CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": ASKED}]


def rows(dataset, contestant=0):
    count = len(dataset.contestants[contestant].items)
    return [dataset.row(Position(contestant, item, dataset.fields[0])) for item in range(count)]


def texts(dataset, contestant=0):
    return [row.question.text for row in rows(dataset, contestant)]


def choices(dataset, contestant=0):
    return [row.question.choices for row in rows(dataset, contestant)]


def columns(names, values=RIVERS):
    return dict(zip(names.split(","), values, strict=False))


def passes(*paths, **options):
    return [row["passed"] for row in stemreview.load(*paths, preset="answer", **options).rows()]


@pytest.mark.parametrize(
    ("more", "context_keys"),
    [
        *(
            ({name: ASKED}, ())
            for name in ("question", "Problem", "prompt", "input", "題目", "origin_prompt")
        ),
        ({"instruction": ASKED, "input": ""}, ()),
        ({"question": ASKED, "context": "A passage."}, ()),
        ({"problem": ASKED, "context": "A passage."}, ()),
        ({"problem": ASKED, "prompt": "Two examples, then the problem"}, ()),
        ({"question": ASKED, "query": "The question in a template"}, ()),
        ({"question": 7, "prompt": ASKED}, ()),
        ({"question": {"stem": ASKED}}, ()),
        ({"doc": {"problem": ASKED}}, ()),
        ({"prompt": ASKED, "usage": {"input": 12}}, ()),
        ({"input": CHAT}, ()),
        ({"messages": [*CHAT, {"role": "assistant", "content": "B"}]}, ()),
        ({"question": ASKED, "passage": "A passage."}, ("passage",)),
        ({"asked": ASKED, "text": "Other"}, ("asked",)),
        ({"asked": ASKED, "choices": RIVERS}, ("asked", "choices")),
    ],
    ids=repr,
)
def test_the_question(more, context_keys):
    assert texts(read(write("r.jsonl", [record(**more)]), context_keys=context_keys)) == [ASKED]


def test_an_instruction_goes_before_its_input():
    path = write("r.jsonl", [record(instruction="Name the river.", input="Budapest", context="A passage.")])
    assert texts(read(path)) == ["Name the river.\n\nBudapest"]


def test_merged_datasets_may_differ_in_their_columns():
    path = write("r.jsonl", [record("1", question="First?"), record("2", problem="Second?"), record("3")])
    assert texts(read(path)) == ["First?", "Second?", ""]


@pytest.mark.parametrize("more", [{}, {"question": ASKED}, {"problem": ASKED, "options": {"seed": 1}}])
def test_a_plain_file_holds_no_further_column(more):
    assert not any(read(write("r.jsonl", [record(**more)])).contestants[0].questions)


@pytest.mark.parametrize(
    "more",
    [
        {"choices": RIVERS},
        {"Options": RIVERS},
        {"選項": RIVERS},
        {"choices": None, "options": RIVERS},
        {"choices": [{"index": 0, "message": {"content": "B"}}], "options": RIVERS},
        {"question": {"stem": ASKED, "choices": RIVERS}},
        {"metadata": {"options": columns("A,B,C,D")}},
        columns("A,B,C,D"),
        columns("D,C,B,A", RIVERS[::-1]),
        columns("a,b,c,d"),
        columns("option_a,option_b,option_c,option_d,option_e", (*RIVERS, None)),
        columns("Choice 1,Choice 2,Choice 3,Choice 4"),
        columns("ending0,ending1,ending2,ending3"),
        columns("opa,opb,opc,opd"),
    ],
    ids=lambda more: ",".join(more),
)
def test_choices_under_a_usual_name(more):
    dataset = read(write("r.jsonl", [record(reference="B", **more)]))
    assert choices(dataset) == [RIVERS]
    assert dataset.warnings == ()
    assert contents(dataset) == contents(read("r.jsonl", choices_keys=("",)))


@pytest.mark.parametrize(
    "more",
    [
        {"choices": [{"index": n, "text": "x", "finish_reason": "stop"} for n in range(2)]},
        {"options": {"temperature": 0, "top_p": 1}},
        {"a": 3, "b": 4},
        {"A": "one model's text", "B": "another's"},
        {"reference": {"stem": ASKED, **columns("A,B,C,D"), "options": RIVERS}},
    ],
    ids=lambda more: ",".join(more),
)
def test_other_columns_of_those_names_are_left_alone_in_silence(more):
    dataset = read(write("r.jsonl", [record(reference="7") | more]))
    assert (choices(dataset), dataset.notes, dataset.warnings) == ([()], (), ())


def test_predictions_are_never_choices():
    path = write("r.jsonl", [{"reference": "B", "choices": ["B", "C"], **columns("A,B,C,D")}])
    assert choices(read(path, prediction_keys=("choices.0", "A", "B"))) == [()]


@pytest.mark.parametrize("open_question", [{}, {"choices": None}, {"choices": []}, {"choices": "N/A"}])
@pytest.mark.parametrize("named", [(), ("choices",)])
def test_choices_may_start_after_many_open_questions(open_question, named):
    records = [*(record(n, **open_question) for n in range(600)), record("x", choices=RIVERS), record("y")]
    assert choices(read(write("r.jsonl", records), choices_keys=named)) == [*[()] * 600, RIVERS, ()]


def test_cells_of_a_csv_file_and_a_workbook():
    table = [
        ["id", "question", "options", "answer", "prediction"],
        ["1", ASKED, str(list(RIVERS)), "B", "Danube"],
        ["2", ASKED, "A. Rhine\nB. Danube\nC. Loire\nD. Elbe", "B", "B"],
        ["3", "Which city?", "", "Budapest", "Budapest"],
    ]
    book = openpyxl.Workbook()
    for line in table:
        book.active.append(line)
    book.save("r.xlsx")
    assert choices(read(write_csv("r.csv", *table))) == choices(read("r.xlsx")) == [RIVERS, RIVERS, ()]


def test_a_column_for_each_option_is_stated():
    dataset = read(write_csv("r.csv", ["A", "B", "C", "reference", "prediction"], [*RIVERS[:3], "B", "B"]))
    assert choices(dataset) == [RIVERS[:3]]
    assert dataset.notes == ("r.csv: choices from 'A', 'B', 'C'",)


@pytest.mark.slow
@pytest.mark.parametrize("name", LIBRARIES)
@pytest.mark.parametrize("saved", [list(RIVERS), {"text": list(RIVERS), "label": list("ABCD")}])
def test_the_tables_of_other_libraries(name, saved):
    library = pytest.importorskip(name)
    table = LIBRARIES[name](library, [record("1", problem=ASKED, choices=saved), record("2", choices=None)])
    if name == "pyarrow":
        # By way of Arrow, pandas holds a NumPy array in each cell.
        assert choices(load_tables({"run": table.to_pandas()})) == [RIVERS, ()]
    dataset = load_tables({"run": table})
    assert (texts(dataset), choices(dataset)) == ([ASKED, ""], [RIVERS, ()])


def test_contestants_share_their_items_but_each_keeps_its_own_order_of_choices():
    for name, order in (("a", RIVERS), ("b", RIVERS[::-1]), ("c", RIVERS[::-1])):
        write(f"{name}.jsonl", [record(reference="Danube", choices=order)])
    dataset = read(".")
    assert [choices(dataset, number) for number in range(3)] == [[RIVERS], [RIVERS[::-1]], [RIVERS[::-1]]]
    assert len(dataset.sharing) == 1
    assert dataset.contestants[1].questions is dataset.contestants[2].questions


def test_a_table_of_several_models():
    records = [
        record(item, model=model, problem=item, context="c", choices=[model, item])
        for item in ("one", "two")
        for model in ("large", "small")
    ]
    dataset = read(write("r.jsonl", records))
    assert (texts(dataset, 1), choices(dataset, 1)) == (["one", "two"], [("small", "one"), ("small", "two")])


@pytest.mark.parametrize("holder", ["gold", "outputs", "both"])
@pytest.mark.parametrize(("column", "named"), [("choices", ()), ("offered", ("offered",))])
@pytest.mark.parametrize("asking", ["problem", "instruction"])
def test_either_side_of_a_join_has_them_and_the_references_come_first(holder, column, named, asking):
    own, other = {asking: ASKED, column: RIVERS}, {"prompt": "Other", column: RIVERS[::-1]}
    in_gold, in_outputs = {"gold": (own, {}), "outputs": ({}, own), "both": (own, other)}[holder]
    gold = write("gold.jsonl", [{"id": 1, "answer": "x"}, {"id": 2, "answer": "B", **in_gold}])
    outputs = write("out.jsonl", [{"id": 2, "prediction": "B", **in_outputs}, {"id": 1, "prediction": "x"}])
    dataset = read(outputs, references=gold, choices_keys=named)
    assert (texts(dataset), choices(dataset)) == (["", ASKED], [(), RIVERS])


def test_named_columns_replace_the_usual_ones_and_change_no_key():
    more = {"choices": ["x", "y"], "doc": {"offered": RIVERS}, "left": "l", "right": "r"}
    path = write("r.jsonl", [{"question": ASKED, "reference": "B", "prediction": "B", **more}])
    named = {(): ("x", "y"), ("",): (), ("doc.offered",): RIVERS, ("Right", "left"): ("r", "l")}
    found = [rows(read(path, choices_keys=keys))[0] for keys in named]
    assert [row.question.choices for row in found] == list(named.values())
    [plain] = rows(read(write("plain.jsonl", [{"question": ASKED, "reference": "B", "prediction": "B"}])))
    assert set(map(output_key, found)) == {output_key(plain)}


@pytest.mark.parametrize("keys", [("nope",), ("choices", "nope")])
def test_a_named_column_that_is_missing(keys):
    message = refusal(write("r.jsonl", [record(choices=RIVERS)]), choices_keys=keys)
    assert message == (
        "r.jsonl: there is no column 'nope'. The columns are: id, reference, prediction, choices. "
        "Pass one of them with --choices-key."
    )
    outputs = write("out.jsonl", [{"id": "1", "prediction": "a"}])
    assert "in r.jsonl: id, reference" in refusal(outputs, references=Path("r.jsonl"), choices_keys=keys)
    with pytest.raises(stemreview.StemreviewError, match="table 'run': there is no column 'nope'"):
        stemreview.load({"run": [record(choices=RIVERS)]}, choices_key=keys)


def test_a_named_column_that_holds_no_choices():
    [warning] = read(write("r.jsonl", [record(level=3)]), choices_keys=("level",)).warnings
    assert "no row has choices in 'level'" in warning


def test_a_file_without_the_named_column_opens_beside_one_with_it():
    write("closed.jsonl", [record(offered=RIVERS)])
    write("open.jsonl", [record()])
    dataset = read(".", choices_keys=("offered",))
    assert [choices(dataset, 0), choices(dataset, 1)] == [[RIVERS], [()]]
    assert dataset.warnings == (
        "open.jsonl: it lacks the column that --choices-key names, and is read without choices.",
    )


def test_the_flag_the_keyword_and_the_config_key():
    path = write("r.jsonl", [record(reference="Danube", prediction="The answer is B.", offered=RIVERS)])
    assert (passes(path), passes(path, choices_key="offered")) == ([False], [True])
    [score] = run_json("score", path, "--preset", "answer", "--choices-key", "offered")["contestants"]
    assert score["passed"] == 1
    run("export", path, "--choices-key", "offered", "-o", "report.html")
    assert "--choices-key offered" in Path("report.html").read_text(encoding="utf-8")
    assert "no column 'nope'" in run("score", path, "--choices-key", "nope", code=2).stderr
    write("stemreview.toml", 'choices_key = "offered"')
    assert (passes(path), passes(path, choices_key="")) == ([True], [False])


@pytest.mark.parametrize(
    ("options", "references", "predictions", "expected", "first"),
    [
        (RIVERS, [0, 2, 1], ["A", "Of these 4, I would pick (C).", "A"], [True, True, False], 0),
        (RIVERS, [4, 2, 1], ["D", "Danube", "B"], [True, True, False], 1),
        (RIVERS, ["4", "B"], ["D", "B"], [True, True], 1),
        (RIVERS, [2.0], ["C"], [True], 0),
        ((1, 2, 3, 4), [0, 2, 2], ["A", "3", "2"], [True, True, False], 0),
        ((1, 2, 3, 4), [1, 2], ["A", "C"], [True, False], None),
        (RIVERS, [0, 2], ["0", "1"], [True, False], None),
        (RIVERS, [0, 4], ["A", "D"], [False, False], None),
    ],
)
def test_references_that_are_the_numbers_of_options(options, references, predictions, expected, first):
    pairs = enumerate(zip(references, predictions, strict=True))
    path = write("r.jsonl", [record(item, *pair, choices=options) for item, pair in pairs])
    assert passes(path) == expected
    dataset = read(path)
    assert [note[-12:] for note in dataset.notes] == ([] if first is None else [f"where {first} is A"])
    assert contents(dataset) == contents(read(path, choices_keys=("",)))


def in_file(name, pairs):
    if name.endswith(".csv"):
        return write_csv(name, ["reference", "prediction"], *pairs)
    return write(name, [record(item, *pair) for item, pair in enumerate(pairs)])


def by_scorer(pairs):
    return [stemreview.Scorer(preset="answer")(answer, wanted).passed for wanted, answer in pairs]


@pytest.mark.parametrize("name", ["r.jsonl", "r.csv"])
@pytest.mark.parametrize(
    "pairs",
    [
        [
            ('{"dish": "soup", "count": 2}', 'Here:\n```json\n{"count": 2, "dish": "soup"}\n```'),
            ('{"dish": "soup", "count": 2}', '{"dish": "soup", "count": 3}'),
        ],
        [("[1, 2]", "<answer>[1,2]</answer>"), ("[1, 2]", "1")],
        [('["x", "y"]', "['x', 'y']"), ('["x", "y"]', '["x"]')],
        [('["x", "y"]', "<answer>['x', 'y']</answer>"), ('["x", "y"]', 'The answer is ["x"]')],
    ],
)
def test_json_as_text_is_one_answer_as_it_is_for_a_scorer(name, pairs):
    assert read(in_file(name, pairs)).fields == ("text",)
    assert passes(name) == by_scorer(pairs) == [True, False]


def test_a_stray_list_in_json_is_one_answer_yet_keeps_its_references():
    pairs = [("['ha', 'ho']", "ha"), *[("7", "7")] * 4]
    path = in_file("r.jsonl", pairs)
    assert passes(path) == by_scorer(pairs) == [False, *[True] * 4]
    assert rows(read(path))[0].references == ("ha", "ho")
    assert all(row["passed"] for row in stemreview.load(path).rows())


@pytest.mark.parametrize(("name", "saved"), [("r.jsonl", list), ("r.jsonl", str), ("r.csv", json.dumps)])
def test_a_list_of_references_offers_alternatives(name, saved):
    pairs = [(["Danube", "Donau"], "The answer is the Donau."), (["Danube", "Donau"], "The answer is Elbe.")]
    path = in_file(name, [(saved(wanted), answer) for wanted, answer in pairs])
    assert passes(path) == by_scorer(pairs) == [True, False]
