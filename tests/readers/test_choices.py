"""The shapes in which choices are saved."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.readers.choices import as_choices
from stemreview.readers.values import parse_json

RIVERS = ("Rhine", "Danube", "Loire")
OBJECTS = [{"label": label, "text": text} for label, text in zip("ABC", RIVERS, strict=True)]
VALUES = [
    ["Rhine", "Danube", "Loire"],
    ["Rhine", "Danube", "Loire", None, ""],
    {"A": "Rhine", "B": "Danube", "C": "Loire"},
    {"c": "Loire", "a": "Rhine", "b": "Danube", "d": None},
    {"(A)": "Rhine", "(B)": "Danube", "(C)": "Loire"},
    {"option_a": "Rhine", "option_b": "Danube", "option_c": "Loire"},
    {"10": "Loire", "8": "Rhine", "9": "Danube"},
    {"text": ["Rhine", "Danube", "Loire"], "label": ["A", "B", "C"]},
    {"label": ["B", "A", "C"], "text": ["Danube", "Rhine", "Loire"]},
    {"text": ["Rhine", "Danube", "Loire"], "label": [1, 2, 3]},
    {"text": ["Rhine", "Danube", "Loire"]},
    {"choices": ["Rhine", "Danube", "Loire"], "labels": [0, 1, 0]},
    OBJECTS,
    OBJECTS[::-1],
    [{"key": "A", "value": "Rhine"}, {"key": "B", "value": "Danube"}, {"key": "C", "value": "Loire"}],
    [{"text": text, "is_correct": text == "Danube"} for text in RIVERS],
    [{"A": "Rhine"}, {"B": "Danube"}, {"C": "Loire"}],
    [["A", "Rhine"], ["B", "Danube"], ["C", "Loire"]],
    ["A. Rhine", "B. Danube", "C. Loire"],
    ["(A)Rhine", "(B)Danube", "(C)Loire"],
    ["b) Danube", "a) Rhine", "c) Loire"],
    ["A、Rhine", "B．Danube", "C：Loire"],
    ["1. Rhine", "2. Danube", "3. Loire"],
    {"A": "A. Rhine", "B": "B. Danube", "C": "C. Loire"},
]
TEXTS = [
    "['Rhine' 'Danube'\n 'Loire']",
    "('Rhine', 'Danube', 'Loire')",
    "array(['Rhine', 'Danube', 'Loire'], dtype='<U6')",
    "[np.str_('Rhine'), np.str_('Danube'), np.str_('Loire'), nan]",
    "{'text': array(['Rhine', 'Danube',\n 'Loire'], dtype=object), "
    "'label': array(['A', 'B', 'C'], dtype=object)}",
    "[{'label': 'A', 'text': 'Rhine'} {'label': 'B', 'text': 'Danube'}\n {'label': 'C', 'text': 'Loire'}]",
    "A. Rhine\nB. Danube\nC. Loire\n",
    "A. Rhine\r\nB. Danube\r\nC. Loire",
    "A.Rhine B.Danube C.Loire",
    "(A) Rhine (B) Danube (C) Loire",
    "A: Rhine; B: Danube; C: Loire",
    "a ) Rhine , b ) Danube , c ) Loire",
    "A．Rhine；B．Danube；C．Loire",
    "1) Rhine\n2) Danube\n3) Loire",
    "Rhine\nDanube\nLoire",
    "Rhine | Danube | Loire",
    "Rhine;Danube;Loire",
]


@pytest.mark.parametrize("guessed", [True, False])
@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_a_value_as_it_is_and_as_json_or_python_writes_it(value, guessed):
    for saved in (value, json.dumps(value), json.dumps(value, indent=2), repr(value)):
        assert as_choices(saved, guessed=guessed) == RIVERS


@pytest.mark.parametrize("text", TEXTS)
def test_a_cell(text):
    assert as_choices(text, guessed=True) == RIVERS


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (parse_json("[0.50, 2, true]"), ("0.50", "2", "true")),
        ("[0.50, -2, 1e5]", ("0.50", "-2", "1e5")),
        ("[ 1  2 10]", ("1", "2", "10")),
        (r"""["it's", '\\frac{1}{2}', 'a, b']""", ("it's", r"\frac{1}{2}", "a, b")),
        ({"F": "x", "G": "y"}, ("", "", "", "", "", "x", "y")),
        (["x", None, "z"], ("x", "", "z")),
        (["A", "B", "C"], ("A", "B", "C")),
        (["(a)", "(b)"], ("(a)", "(b)")),
        (["1.5", "2.5"], ("1.5", "2.5")),
        (["A.D. 800", "B.C. 800"], ("A.D. 800", "B.C. 800")),
        (["A. Lincoln", "G. Washington"], ("A. Lincoln", "G. Washington")),
        (["A cat", "B cells"], ("A cat", "B cells")),
        (["(A)1", "(B)2"], ("1", "2")),
        ("A. Vitamin B. Only that\nB. Iron\nC. Zinc", ("Vitamin B. Only that", "Iron", "Zinc")),
        ("A. two\nlines\nB. one", ("two\nlines", "one")),
        ("|x|; |y|", ("|x|", "|y|")),
        (["x = 1", "x = 2"], ("x = 1", "x = 2")),
        (["area = 1", "area = 2"], ("area = 1", "area = 2")),
    ],
    ids=repr,
)
def test_texts_stay_as_written_and_keep_their_letters(value, expected):
    assert as_choices(value, guessed=True) == expected


@pytest.mark.parametrize(
    "value",
    [
        None,
        4,
        "",
        "[]",
        "nan",
        "N/A",
        "one, two",
        ["only"],
        [[1, 2], [3, 4]],
        "['a' 'b' ... 'z']",
        "['a',\n 'b'",
        "[" * 10_000,
        "[__import__('os')]",
        [{"index": n, "message": {"role": "assistant", "content": "x"}} for n in range(2)],
        [{"index": n, "text": "x", "finish_reason": "stop"} for n in range(2)],
        {"temperature": 0, "top_p": 1},
        {"n": 1, "seed": 2},
        '{"temperature": 0,\n "stop": ["a", "b"]}',
        "temperature=0; top_p=1",
        "temperature: 0\nmax_tokens: 10",
        ["--greedy", "--seed=1"],
    ],
    ids=lambda value: repr(value)[:40],
)
def test_what_a_guessed_column_does_not_offer(value):
    assert as_choices(value, guessed=True) == ()


def test_a_named_column_is_trusted():
    assert as_choices({"first": "x", "second": "y"}) == ("x", "y")
    assert as_choices([{"index": 0, "text": "x"}, {"index": 1, "text": "y"}]) == ("x", "y")


@given(st.lists(st.text(min_size=1).map("«{}".format), min_size=2, max_size=5))
def test_any_texts_survive_json_and_python(texts):
    assert as_choices(json.dumps(texts)) == as_choices(repr(texts)) == tuple(texts)


@given(
    st.lists(st.sampled_from([*"[]{}(),:'\" \n\\|;1", "A. ", "B. ", "array(", "None", "'A'"])).map("".join)
)
def test_any_cell_gives_texts(text):
    assert all(isinstance(option, str) for option in as_choices(text))
