"""The public `Scorer` and `Score`, used as a program would."""

import copy
import dataclasses
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from decimal import Decimal, localcontext
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview import Scorer, StemreviewError, load
from stemreview.scorer import scorer_for
from tests.scorer import oracle
from tests.scorer.strategies import pipelines, rows
from tests.support import SAMPLE

CONFIG = """
stages = ["no-prefix", "lower"]
match = "prefix"
[stage.no-prefix]
pattern = '^Answer:\\s*'
side = "prediction"
"""


@pytest.fixture
def configured():
    Path("stemreview.toml").write_text(CONFIG)
    return Scorer.from_config("stemreview.toml")


def fields(score):
    return score.passed, score.answer, score.reference, score.reason, score.cause, score.risk


def test_a_pass():
    score = Scorer()("Paris.", ["City of Light", "paris"])
    reason = "The prediction equals the reference after lower and punct."
    assert fields(score) == (True, "Paris.", "paris", reason, None, None)
    assert (bool(score), float(score)) == (True, 1.0)
    assert str(score) == f"pass: 'Paris.' against 'paris'. {reason}"


def test_a_failure_names_the_closest_reference():
    score = Scorer()("Lyon", ["Paris", "Lyons!", "Nice"])
    reason = "The prediction is only a part of the reference."
    assert fields(score) == (False, "Lyon", "Lyons!", reason, "truncated", None)
    assert (bool(score), float(score)) == (False, 0.0)


def test_a_risky_pass_prints_its_risk_and_no_control_character():
    printed = repr(Scorer()("25\x1b", "2.5\x1b"))
    assert "Risky: a decimal point differs" in printed
    assert printed.isprintable()


@pytest.mark.parametrize(
    ("prediction", "references", "reason"),
    [
        (None, "a", "There is no prediction."),
        (float("nan"), "nan", "There is no prediction."),
        ("a", [], "There is no reference."),
        ("", None, "There is no reference."),
        ("", "a", "The prediction is empty."),
        ("?", "a", "Nothing is left of the prediction after the stages."),
        ("abcx", "abcd", "The prediction differs from the reference in 1 character."),
    ],
)
def test_the_reason_for_a_failure(prediction, references, reason):
    score = Scorer()(prediction, references)
    assert (score.passed, score.reason) == (False, reason)


@pytest.mark.parametrize(
    ("stages", "prediction", "answer"),
    [
        (["nfkc", "punct"], "Ｘ: 7.", "Ｘ: 7."),
        (["boxed"], r"So \boxed{7}.", "7"),
        (["nfkc", "last-number"], "答案是７。", "７"),
        (["item-number", "boxed", "last-number"], r"3. It is \boxed{x = 7}", "7"),
        (["item-number"], "3. 7", "7"),
    ],
)
def test_the_answer_is_the_raw_text_that_was_compared(stages, prediction, answer):
    assert Scorer(stages=stages)(prediction, "7", item=3).answer == answer


def test_the_item_and_the_field_reach_the_stages_that_remove_them():
    scorer = Scorer(stages=["item-number", "field-label"])
    assert scorer("28.A:48歲", "48歲", item="28", field="A", question="?", choices=["48歲"])
    assert not scorer("28.A:48歲", "48歲", item="27", field="A")


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (18, "18"),
        (0.5, "0.5"),
        (True, "true"),
        (Decimal("1.50"), "1.50"),
        (Decimal("0.0000001"), "0.0000001"),
        pytest.param(10**5000, "1" + "0" * 5000, id="huge"),
    ],
)
def test_numbers_are_spelled_as_in_a_json_file(value, text):
    assert Scorer(preset="strict")(value, text)
    assert Scorer(preset="strict")(text, [None, value])


@pytest.mark.parametrize(
    "choices",
    [
        ["Rhine", "Danube", None],
        {"b": "Danube", "a": "Rhine"},
        {"B": "Danube", "C": "Po"},
        {str(number): "Danube" if number == 2 else f"Canal {number}" for number in range(1, 11)},
        {"text": ["Rhine", "Danube"]},
        {"text": ["Danube", "Rhine"], "label": ["B", "A"]},
        {"text": ["Rhine", "Danube"], "label": ["west", "east"]},
    ],
)
def test_an_option_has_the_letter_that_load_gives_it(choices):
    record = {"reference": "B", "prediction": "Danube", "choices": choices}
    evaluation = load({"run": [record]}, preset="answer")
    assert next(evaluation.rows())["passed"]
    assert evaluation.scorer("Danube", "B", choices=choices)


def test_a_list_runs_as_written_and_a_text_in_the_catalogues_order():
    assert Scorer(stages=["basic-only", "lower"]).normalize("Ab") == "b"
    assert Scorer(stages="basic-only,lower").normalize("Ab") == "ab"
    assert Scorer(stages=[]) == Scorer(stages="none") == Scorer(preset="strict")
    assert Scorer().normalize("Ａ, b") == "ab"


def test_a_function_is_a_stage():
    scorer = Scorer(stages=["nfkc", str.casefold, lambda text: text[:7], lambda text: text.strip()])
    assert scorer("Ｓtraße 1", "STRASSE").reason == (
        "The prediction equals the reference after nfkc, str.casefold and <lambda>."
    )
    assert scorer.stages[:2] == ("nfkc", str.casefold)


def test_a_function_that_hides_a_sign_is_flagged():
    assert "minus sign" in Scorer(stages=[lambda text: text.replace("-", "")])("5", "-5").risk


@pytest.mark.parametrize(("function", "problem"), [(int, "raised ValueError"), (len, "returned int")])
def test_a_function_that_fails_is_named_with_the_row(function, problem):
    def only_on_bad(text):
        return function(text) if text == "bad" else text

    with pytest.raises(
        StemreviewError, match=f"'only_on_bad' failed on the prediction at index 300: it {problem}"
    ):
        Scorer(stages=[only_on_bad]).many(["a"] * 300 + ["bad"], ["a"] * 301)


def test_a_config_is_read_once(configured):
    Path("stemreview.toml").unlink()
    assert configured("Answer: YES, it is", "yes")
    assert configured.normalize("Answer: A", side="reference") == "answer: a"
    assert (configured.stages, configured.match) == (("no-prefix", "lower"), "prefix")


@given(pipelines, st.lists(rows(), max_size=6))
def test_a_call_and_many_agree_with_the_plain_definition(pipeline, some_rows):
    scorer, parsed = scorer_for(pipeline), [row for row in some_rows if not row.unparsed]
    singly = [scorer(row.prediction, row.references, item=row.item) for row in parsed]
    assert [score.passed for score in singly] == [oracle.passes(pipeline, row) for row in parsed]
    predictions, references = [row.prediction for row in parsed], [row.references for row in parsed]
    assert scorer.many(predictions, references, item=(row.item for row in parsed)) == singly


@pytest.mark.parametrize(
    "options", [{}, {"preset": "squad", "match": "f1:0.5"}, {"stages": "item-number,boxed"}]
)
def test_the_scorer_gives_what_the_exports_give(options):
    evaluation = load(SAMPLE, field="A", annotations="annotations", **options)
    assert evaluation.scorer == Scorer(**options)
    exported = list(evaluation.rows())
    columns = {key: [row[key] for row in exported] for key in ("prediction", "references", "item", "field")}
    scores = evaluation.scorer.many(columns.pop("prediction"), **columns)
    assert [(score.passed, score.answer, score.cause, score.risk) for score in scores] == [
        (row["passed"], row["answer"], row["cause"], row["risk"]) for row in exported
    ]


def test_a_scorer_and_a_score_are_immutable_values(configured):
    score = configured("Answer: a", "a")
    for value in (configured, Scorer(stages=["nfkc", str.casefold]), score):
        assert pickle.loads(pickle.dumps(value)) == copy.deepcopy(value) == value
        assert len({value, copy.copy(value)}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        configured.match = "exact"
    with pytest.raises(AttributeError):
        score.passed = False
    with pytest.raises(AttributeError):
        del score.passed


@pytest.mark.parametrize("preset", ["answer", "speech"])
def test_the_callers_decimal_precision_changes_no_outcome(preset):
    with localcontext(prec=3):
        scores = Scorer(preset=preset).many(["一点二三四五万"] * 2, ["12345", "12300"])
    assert list(map(bool, scores)) == [True, False]


def test_threads_share_a_scorer(configured):
    def score(number):
        text = f"{chr(0x4E00 + 97 * number)}，{number}"
        return bool(configured(f"Answer: {text}", text)), bool(
            Scorer()(text, f"{text[0]}{number + number % 2}")
        )

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(score, range(200))) == [(True, True), (True, False)] * 100


@pytest.mark.parametrize("method", ["spawn", "fork"])
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
def test_worker_processes_take_a_scorer_and_return_scores(configured, method):
    predictions = [f"Answer: {letter}" for letter in "ABAB"]
    expected = configured.many(predictions, ["a"] * 4)
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        assert list(pool.map(configured, predictions, "aaaa")) == expected
    assert list(map(bool, expected)) == [True, False] * 2


@pytest.mark.usefixtures("configured")
def test_using_it_opens_no_file_imports_no_front_end_and_changes_no_setting():
    script = """
import csv, gc, signal, sys, threading, warnings

def settings():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return handlers, gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), csv.field_size_limit(), \\
        sys.getrecursionlimit(), threading.active_count(), list(warnings.filters)

before, opened = settings(), []
from stemreview import Scorer
scorers = Scorer.from_config("stemreview.toml"), Scorer(stages="last-number,punct,simplified")
sys.addaudithook(lambda event, about: event == "open" and type(about[0]) is str and opened.append(about[0]))
for scorer in scorers:
    str(scorer.many(["Answer: 2.5", "皇後", "x"], ["25", "皇后", "y"]))
assert settings() == before
assert set(opened) <= {"/dev/null"}, opened
print(*sys.modules)
"""
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "stemreview.scorer" in modules
    assert not {"textual", "rich", "click", "stemreview.readers", "stemreview.review"} & set(modules)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Scorer(stages=["lowr"]), "Did you mean 'lower'"),
        (lambda: Scorer(stages=["lower", 3]), "Pass a list of names and functions"),
        (lambda: Scorer(stages={"lower", "nfkc"}), "in the order that they run"),
        (lambda: Scorer(stages=[], preset="squad"), "Pass only one"),
        (lambda: Scorer(preset="squid"), "Unknown preset 'squid'"),
        (lambda: Scorer(match="fuzzy"), "no match rule 'fuzzy'"),
        (lambda: Scorer.from_config("absent.toml"), "absent.toml: cannot read"),
        (lambda: Scorer.from_config(None), "Pass the path of a config"),
        (lambda: Scorer()(["a"], "a"), "of type list, which cannot be scored"),
        (lambda: Scorer()("a", {"text": "a"}), "of type dict"),
        (lambda: Scorer().many("ab", "ab"), "`predictions` is of type str"),
        (lambda: Scorer().many(["a", "b"], ["a"]), "`references` has the length 1, and not 2"),
        (lambda: Scorer().many(["a", b"b"], ["a", "b"]), "`predictions` at index 1"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(StemreviewError, match=message):
        call()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "column"), [("pandas", "Series"), ("polars", "Series"), ("pyarrow", "array")]
)
def test_many_takes_the_columns_of_other_libraries(library, column):
    make = getattr(pytest.importorskip(library), column)
    scores = Scorer().many(make(["1. a", None, "c"]), make([["x", "1 a"], ["b"], []]), item=make([1, 2, 3]))
    assert [score.cause for score in scores] == [None, "missing", "unrelated"]


def test_a_32_bit_float_has_the_digits_that_were_typed():
    pyarrow = pytest.importorskip("pyarrow")
    column = pyarrow.array([0.1, 2, None], pyarrow.float32())
    assert [score.answer for score in Scorer().many(column, column)] == ["0.1", "2.0", None]
    assert Scorer()("0.1", column[0])


@pytest.mark.slow
def test_numpy_values_are_not_turned_into_other_numbers():
    numpy = pytest.importorskip("numpy")
    assert Scorer()(numpy.float32(0.1), numpy.array([0.1], "float32")).reference == "0.1"
    with pytest.raises(StemreviewError, match="of type datetime64"):
        Scorer().many(numpy.array(["2030-01-02"], "datetime64[ns]"), ["2030-01-02"])
