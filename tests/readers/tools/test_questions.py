"""The question and the choices in each tool's log."""

from pathlib import Path

import pytest

from stemreview.errors import StemreviewError
from stemreview.scorer import Question
from tests.readers.tools import support
from tests.readers.tools.support import TIME, only, rows, write

ASKED = "Which river runs through Budapest?"
RIVERS = ["Rhine", "Danube", "Loire"]
WHOLE = Question(ASKED, tuple(RIVERS))


def question(*paths, **options):
    [row] = rows(only(*paths, **options))
    return row.question


def lm_log(doc, config=None, **more):
    write(Path(f"results_{TIME}.json"), support.lm_summary("quiz", **(config or {})))
    return write(Path(f"samples_quiz_{TIME}.jsonl"), [support.lm_sample(0, "B", "B", 1, doc=doc) | more])


def inspect_log(**more):
    sample = support.inspect_sample(1, "B", "ANSWER: B", **more)
    return write(Path("log.json"), support.inspect_header() | {"samples": [sample]})


@pytest.mark.parametrize(
    ("doc", "to_choice"),
    [
        ({"question": ASKED, "options": RIVERS, "passage": "A passage."}, None),
        ({"Question": ASKED, "choices": {"text": RIVERS, "label": ["A", "B", "C"]}}, None),
        ({"question": ASKED, **dict(zip("ABC", RIVERS, strict=True))}, None),
        ({"question": ASKED, "choices": RIVERS}, ["(A)", "(B)", "(C)"]),
        ({"asked": ASKED, "choices": RIVERS, "answer": "B"}, None),
        ({"question": ASKED}, RIVERS),
        ({"question": ASKED, "offered": {"texts": RIVERS}}, "{{offered.texts}}"),
        ({"asked": ASKED, **dict(zip("xyz", RIVERS, strict=True))}, "{{[x, y, z]}}"),
    ],
)
def test_lm_eval(doc, to_choice):
    assert question(lm_log(doc, {"doc_to_choice": to_choice})) == WHOLE


@pytest.mark.parametrize(("offered", "in_doc"), [(RIVERS, RIVERS[::-1]), ("ABC", RIVERS)])
def test_lm_eval_by_likelihood_has_the_options_that_were_offered(offered, in_doc):
    path = lm_log(
        {"question": ASKED, "choices": in_doc},
        target="1",
        arguments=[["prompt", f" {option}"] for option in offered],
        filtered_resps=[[-3, False], [-1, False], [-2, False]],
        acc=1,
    )
    assert question(path) == WHOLE


@pytest.mark.parametrize(
    "more",
    [
        {"input": ASKED, "choices": RIVERS},
        {"input": ASKED, "metadata": {"options": RIVERS}},
        {
            "input": [
                {"role": "system", "content": "Be brief."},
                {"role": "user", "content": [{"type": "text", "text": "attachment://q"}]},
            ],
            "choices": ["attachment://c", *RIVERS[1:]],
            "attachments": {"q": ASKED, "c": RIVERS[0]},
        },
    ],
)
def test_inspect(more):
    assert question(inspect_log(**more)) == WHOLE


@pytest.mark.parametrize(
    "offered", [{"choices": "A. Rhine\nB. Danube\nC. Loire"}, dict(zip("ABC", RIVERS, strict=True))]
)
def test_promptfoo(offered):
    result = support.promptfoo_result(0, "Danube", "B", variables={"question": ASKED, **offered})
    assert question(write(Path("out.json"), support.promptfoo_output(result))) == WHOLE


@pytest.mark.parametrize(
    ("expected", "options", "choices"),
    [("Danube", RIVERS, RIVERS), ("Danube", ["Danube"], []), (RIVERS, RIVERS, []), ("B", list("ABC"), [])],
)
def test_openai_evals(expected, options, choices):
    events = [
        support.evals_event(1, 0, "sampling", prompt=[{"role": "user", "content": ASKED}], sampled=["B"]),
        support.evals_event(2, 0, "match", expected=expected, options=options, correct=False),
    ]
    assert question(write(Path("record.jsonl"), events)) == Question(ASKED, tuple(choices))


def test_squad_asks_the_question_without_its_passage():
    data = write(Path("dev.json"), support.squad_data({"q1": ["x"]}))
    assert question(data, write(Path("predictions.json"), {"q1": "x"})) == Question("Question q1?")


def test_a_named_path_reaches_into_the_record_and_changes_no_context():
    logs = {
        "doc.offered": lm_log({"question": ASKED, "offered": RIVERS, "choices": ["x", "y"]}),
        "metadata.offered": inspect_log(input=ASKED, metadata={"offered": RIVERS}),
    }
    for key, path in logs.items():
        assert question(path, choices_keys=(key,)) == WHOLE
        assert only(path, choices_keys=(key,)).items.contexts == only(path).items.contexts
        assert question(path, choices_keys=("",)) == Question(ASKED)
        with pytest.raises(StemreviewError, match=r"no record has choices under 'nope'.*--choices-key"):
            only(path, choices_keys=("nope",))
