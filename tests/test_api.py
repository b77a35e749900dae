import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest

import stemreview
from tests.cli.running import invoke, invoke_json
from tests.support import ROOT, SAMPLE, write_records


@pytest.fixture
def evaluation():
    return stemreview.load(SAMPLE, annotations="annotations")


def passed(evaluation):
    return [score["passed"] for score in evaluation.score()["contestants"]]


def adjudicated(evaluation):
    return [score["adjudicated"]["passed"] for score in evaluation.score()["contestants"]]


def modules_after(code):
    listing = f"import sys, stemreview; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", listing], text=True).split())


def test_the_public_names_are_few():
    assert stemreview.__all__ == ["Evaluation", "Score", "Scorer", "StemreviewError", "__version__", "load"]
    assert set(stemreview.__all__) <= set(dir(stemreview))
    methods = {name for name in dir(stemreview.Evaluation) if not name.startswith("_")}
    assert methods == {
        "scorer",
        "score",
        "rows",
        "check",
        "suggest",
        "compare",
        "mark",
        "undo",
        "log",
        "export",
    }
    assert not hasattr(stemreview, "Review")


def test_importing_loads_next_to_nothing():
    loaded = modules_after("pass")
    assert {name for name in loaded if "stemreview." in name} == {"stemreview.errors", "stemreview.version"}
    assert not loaded & {"textual", "click", "rich", "orjson"}


def test_scoring_loads_no_front_end():
    loaded = modules_after(f"stemreview.load({str(SAMPLE)!r}, annotations='annotations').score()")
    assert "stemreview.api" in loaded
    assert not loaded & {"textual", "click", "jinja2", "openpyxl"}


def test_the_shapes_are_those_of_the_commands(evaluation):
    evaluation.mark("2_numbered", "acceptable", cause="extra-before", note="題號")
    evaluation.undo(evaluation.mark("1_careful", "unsure", item="7"))
    assert evaluation.score() == invoke_json("score", SAMPLE)
    assert evaluation.log() == invoke_json("log", SAMPLE)
    assert evaluation.check() == invoke_json("check", SAMPLE)
    assert evaluation.check(30, limit=1) == invoke_json("check", SAMPLE, "--max-errors", 30, "--limit", 1)
    assert evaluation.suggest(5, limit=2) == invoke_json(
        "suggest", SAMPLE, "--false-pass-weight", 5, "--limit", 2
    )
    assert evaluation.compare() == invoke_json("compare", SAMPLE)
    flags = ["--contestant", "5_tiny", "--contestant", "2_numbered", "--adjudicated", "--grid"]
    pair = evaluation.compare("5_tiny", "2_numbered", adjudicated=True, grid=True)
    assert pair == invoke_json("compare", SAMPLE, *flags)
    printed = invoke("export", SAMPLE, "--only", "fails").stdout_bytes.splitlines()
    assert list(evaluation.rows("fails")) == list(map(json.loads, printed))


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        ({}, [40, 24, 17, 31, 11]),
        ({"stages": []}, [29, 18, 8, 0, 10]),
        ({"stages": "none"}, [29, 18, 8, 0, 10]),
        ({"preset": "strict"}, [29, 18, 8, 0, 10]),
        ({"stages": ["nfkc", "lower", "punct", "space", "item-number"]}, [42, 44, 17, 31, 12]),
        ({"stages": "nfkc, lower,punct,space,item-number"}, [42, 44, 17, 31, 12]),
    ],
)
def test_the_pipeline_can_be_chosen(options, passes):
    assert passed(stemreview.load(str(SAMPLE), **options)) == passes


def test_the_field_the_match_rule_and_the_config():
    Path("own.toml").write_text('preset = "cmrc"')
    board = stemreview.load(SAMPLE, field="A", match="contains", config="own.toml").score()
    assert (board["field"], board["match"], board["stages"]) == (
        "A",
        "contains",
        ["lower", "trim", "cmrc-punct"],
    )


def test_none_leaves_out_a_repeatable_option(evaluation):
    assert passed(stemreview.load(SAMPLE, keep=None, prediction_key=None)) == passed(evaluation)


def test_a_subclass_of_str_is_text():
    class Text(str):
        """Such as the members of a NumPy array."""

    records = [{"id": 1, "reference": "a", "prediction": "b"}]
    evaluation = stemreview.load({Text("run"): records}, reviewer=Text("me"), field=Text("text"))
    evaluation.mark(Text("run"), "bad_reference", item=1, note=Text("typo"), reference=[Text("b")])
    evaluation.export("out.jsonl")
    row = json.loads(Path("out.jsonl").read_text())
    assert (row["contestant"], row["note"], row["corrected_references"]) == ("run", "typo", ["b"])


def test_the_data_options():
    Path("t.csv").write_bytes("n,why,want,one,two\n7,問,貓|狗,狗,魚\n".encode("big5"))
    evaluation = stemreview.load(
        "t.csv",
        id_key="n",
        reference_key="want",
        prediction_key=["one", "two"],
        context_key="why",
        split_references="|",
        encoding="big5",
    )
    row = next(evaluation.rows())
    assert (row["item"], row["references"], row["context"]) == ("7", ["貓", "狗"], ["問"])
    assert passed(evaluation) == [1, 0]


def test_data_in_memory_shares_its_verdicts_with_the_same_rows_in_a_file():
    records = [{"question": f"{number}+1?", "answer": number + 1, "output": "3"} for number in range(3)]
    in_memory = stemreview.load({"run": iter(records)}, keep="question")
    in_memory.mark("run", "unacceptable", item=1)
    from_file = stemreview.load(write_records(Path("run.jsonl"), records), keep="question")
    assert list(in_memory.rows()) == list(from_file.rows())
    assert [row["label"] for row in from_file.rows("fails")] == ["model_error", "unreviewed"]
    assert [in_memory.export(name) for name in ("out.html", "out.xlsx")] == [2, 3]


def test_the_command_and_load_read_a_list_of_stages_alike():
    assert stemreview.load(SAMPLE, stages="none,lower", annotations="annotations").score() == invoke_json(
        "score", SAMPLE, "--stages", "none,lower"
    )


def test_references_may_stand_apart():
    write_records(Path("key.jsonl"), [{"id": "1", "reference": "a"}])
    write_records(Path("run.jsonl"), [{"id": "1", "prediction": "A"}])
    assert passed(stemreview.load("run.jsonl", references="key.jsonl")) == [1]


def test_mark_clear_and_undo(evaluation):
    before = adjudicated(evaluation)
    action = evaluation.mark("1_careful", "acceptable", item=7)
    assert action in Path("annotations/tester.verdicts.jsonl").read_text(encoding="utf-8")
    assert adjudicated(evaluation)[0] == before[0] + 1
    clear = evaluation.mark("1_careful", "clear", item=7)
    assert adjudicated(evaluation) == before
    evaluation.undo(clear)
    assert adjudicated(evaluation)[0] == before[0] + 1


def test_a_cause_is_one_action_and_then_nothing_is_left(evaluation):
    action = evaluation.mark("all", "unacceptable", cause="missing")
    assert evaluation.mark("all", "unacceptable", cause="missing") is None
    assert [(event["id"], event["via"]) for event in evaluation.log()["events"]] == [(action, "bulk")]
    assert len(list(evaluation.rows("model_error"))) == 9


@pytest.mark.parametrize(
    "sees",
    [
        lambda evaluation: adjudicated(evaluation)[0] - 40,
        lambda evaluation: len(list(evaluation.rows("algorithm_error"))),
        lambda evaluation: len(evaluation.log()["events"]),
        lambda evaluation: evaluation.export("out.csv", only="algorithm_error"),
    ],
)
def test_each_call_picks_up_the_verdicts_of_others(evaluation, sees):
    assert sees(evaluation) == 0
    invoke(
        "mark",
        SAMPLE,
        "--contestant",
        "1_careful",
        "--item",
        "7",
        "--verdict",
        "acceptable",
        "--reviewer",
        "second",
    )
    assert sees(evaluation) == 1


def test_changing_folder_moves_no_verdict_and_lifts_no_guard(tmp_path, monkeypatch):
    evaluation = stemreview.load(write_records(Path("run.jsonl"), [("a", "b")]))
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    evaluation.mark("run", "acceptable", item="1")
    assert (list(Path().iterdir()), (tmp_path / "annotations").is_dir()) == ([], True)
    with pytest.raises(stemreview.StemreviewError, match="is an input"):
        evaluation.export("../run.jsonl")


def test_export_goes_by_the_suffix_or_the_format(evaluation):
    assert evaluation.export("board.md") == 5
    assert evaluation.export(Path("results"), format="result") == 240
    assert len(list(Path("results").iterdir())) == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: stemreview.load(), "nothing to load"),
        (lambda _: stemreview.load("absent"), "no such file"),
        (lambda _: stemreview.load(SAMPLE, stages=["lowr"]), "Did you mean 'lower'"),
        (lambda _: stemreview.load(SAMPLE, stages=[str.lower]), "make a `Scorer`"),
        (lambda _: stemreview.load([{"reference": "a"}]), "type list cannot be loaded"),
        (lambda _: stemreview.load(SAMPLE, {"a": []}), "type dict cannot be loaded"),
        (lambda _: stemreview.load({}), "Give each table a name"),
        (lambda _: stemreview.load({"a": 3}), "type int is not a table"),
        (lambda _: stemreview.load(SAMPLE, reference_key=0), "`reference_key` has the value 0"),
        (lambda _: stemreview.load(SAMPLE, prediction_key=[1]), "`prediction_key` has the value 1"),
        (lambda _: stemreview.load(SAMPLE, keep=True), "`keep` has the value True"),
        (lambda _: stemreview.load(SAMPLE, preset=["squad"]), "`preset` .* is not text"),
        (lambda _: stemreview.load(SAMPLE, stages=str.lower), "make a `Scorer`"),
        (lambda _: stemreview.load(SAMPLE, references=[{"id": 1}]), "`references` is .* Pass a path"),
        (lambda it: it.rows(None), "`only` has the value None"),
        (lambda it: it.compare(1, 2), "`contestants` has the value 1"),
        (lambda it: it.mark(["1_careful"], "unsure", item=1), "`contestant` .* is not text"),
        (lambda it: it.undo(3), "`id` has the value 3"),
        (lambda it: it.export(sys.stdout), "`path` is .* Pass a path"),
        (lambda it: it.check(-1), "`max_errors` is -1"),
        (lambda it: it.suggest(0), "cannot weigh 0"),
        (lambda it: it.compare("nobody"), "No contestant"),
        (lambda it: it.rows("wrong"), "no filter 'wrong'"),
        (lambda it: it.mark("1_careful", "acceptable"), "either `item` or `cause`"),
        (lambda it: it.mark("1_careful", "acceptable", item=1, cause="edited"), "either `item` or `cause`"),
        (lambda it: it.mark("1_careful", "fine", item=1), "no verdict 'fine'.*acceptable.*clear"),
        (lambda it: it.mark("1_careful", "unsure", cause="odd"), "no cause 'odd'.*missing"),
        (lambda it: it.mark("1_careful", "unsure", item=1, note=float("nan")), "not text"),
        (lambda it: it.mark("nobody", "unsure", item=1), "No contestant"),
        (lambda it: it.mark("1_careful", "unsure", item=99), "no item '99'"),
        (lambda it: it.undo("ffff"), "No action has"),
        (lambda it: it.export("out", format="pdf"), "no format 'pdf'"),
    ],
)
def test_a_mistake_is_one_error_and_writes_nothing(evaluation, call, message):
    with pytest.raises(stemreview.StemreviewError, match=message):
        call(evaluation)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("page", "number"), [("docs/answers.md", 0), *(("docs/api.md", n) for n in range(3))]
)
def test_the_examples_in_the_manual_print_what_they_say(capsys, page, number):
    Path("data").symlink_to(SAMPLE)
    code = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)[number]
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*# (.*)", code)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.json", ""),
        ("unclear.csv", "x,y,z\n1,2,3\n"),
        ("cut.json", '{"reference": "a", "prediction": '),
    ],
)
def test_an_error_can_be_sent_from_a_worker_process(name, content):
    path = Path(name)
    path.write_text(content)
    with pytest.raises(stemreview.StemreviewError, match=path.name) as raised:
        stemreview.load(path)
    error, copy = raised.value, pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))
