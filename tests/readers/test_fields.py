import json

import pytest

from tests.readers.support import exam_record, outcomes, read, record, rows, write

ANSWER = json.dumps({"qid": 9, "stem": "問 {題}", "A": 4.5}, ensure_ascii=False)


def predictions(response):
    (contestant,) = read(write("r.json", [exam_record("1", response)])).contestants
    return contestant.predictions["stem"][0], contestant.predictions["A"][0], bool(contestant.unparsed)


@pytest.mark.parametrize(
    "response",
    [
        json.loads(ANSWER),
        [json.loads(ANSWER)],
        ANSWER,
        json.dumps(ANSWER),
        f"[{ANSWER}]",
        f"```json\n{ANSWER}\n```",
        f'Sure {{here}} is {{"ok": true}}: {ANSWER} Anything else?',
        f'The form is {{"stem": "...", "A": "..."}}, so: {ANSWER}',
        f'<think>{{"stem": "draft", "A": "draft"}}</think>{ANSWER} and {{"A": 1}}',
    ],
)
def test_json_is_found_in_a_response(response):
    assert predictions(response) == ("問 {題}", "4.5", False)


@pytest.mark.parametrize("response", ["I cannot help.", ANSWER[:-1], "{'stem': 'x'}", '{"a":' * 5000, "42"])
def test_a_response_that_cannot_be_parsed_keeps_its_text(response):
    assert predictions(response) == (response, response, True)


@pytest.mark.parametrize("response", ["", " \n", None, {}, [], {"stem": None}])
def test_an_empty_response_is_missing(response):
    assert predictions(response) == (None, None, False)


def test_items_may_differ_in_their_fields():
    path = write(
        "r.jsonl",
        [
            record("1", {"name": "a", "age": None}, {"name": "x", "age": 3}),
            record("2", {"age": 7}, {"age": 7}),
            record("3", "plain", "text"),
        ],
    )
    dataset = read(path)
    assert rows(dataset, "name") == [("1", "a", "x"), ("2", None, None), ("3", None, None)]
    assert rows(dataset, "age") == [("1", "null", "3"), ("2", "7", "7"), ("3", None, None)]
    assert (rows(dataset)[2], dataset.contestants[0].unparsed) == (("3", "plain", "text"), set())


def test_an_item_with_no_reference_still_has_rows():
    dataset = read(write("r.jsonl", [record("1", {"a": "x"}, {}), record("2", None, {"a": "y"})]))
    assert rows(dataset, "a")[1] == ("2", (), "y")
    assert "no reference for item 2" in dataset.warnings[0]


def test_a_list_in_a_field_does_not_pass_on_its_first_member():
    answers = [["a", "b"], ["a", "x"], "b"]
    path = write(
        "r.jsonl", [record(n, {"tags": ["a", "b"]}, {"tags": answer}) for n, answer in enumerate(answers)]
    )
    assert [row[2] for row in rows(read(path), "tags")] == ['["a", "b"]', '["a", "x"]', "b"]
    assert outcomes(read(path).contestants[0], field="tags") == [True, False, False]


def test_a_list_in_a_field_of_single_answers_holds_alternatives():
    path = write("r.jsonl", [record(1, {"city": ["Oslo", "Christiania"]}, {"city": "Christiania"})])
    (contestant,) = read(path).contestants
    assert (outcomes(contestant, field="city"), contestant.former) == ([True], None)


MEMBERS = [
    (["tea", "cups"], {"tags": ["tea", "cups"]}, True),
    (["tea", "cups"], {"tags": ["tea"]}, False),
    (["tea"], {"tags": ["tea", "cups"]}, False),
    (["tea"], {}, False),
    ([{"size": 1}], {"tags": [{"size": 1}]}, True),
    ([{"size": 1, "kind": "a"}], {"tags": [{"kind": "a", "size": 1}]}, True),
    ([1, 23], {"tags": [12, 3]}, False),
    (["a", "b"], {"tags": ["ab"]}, False),
    (["a, b"], {"tags": ["a", "b"]}, False),
    (["a, b", "c"], {"tags": ["A B", "C."]}, True),
    ([], {"tags": []}, True),
    ([], {"tags": ["tea"]}, False),
    (None, {"tags": None}, True),
    (None, {"tags": ""}, True),
    (None, {}, True),
    (None, {"tags": "salt"}, False),
    (None, {"tags": {"kind": "salt"}}, False),
]


@pytest.mark.parametrize("plain_rows", [0, 300])
@pytest.mark.parametrize("as_response", [dict, lambda found: f"Sure:\n```json\n{json.dumps(found)}\n```"])
@pytest.mark.parametrize("is_joined", [False, True])
def test_lists_are_compared_whole_and_nulls_must_be_null(plain_rows, as_response, is_joined):
    shop = {"shop": "Elm"}
    pairs = [(shop, shop)] * plain_rows + [
        (shop | {"tags": tags}, shop | given) for tags, given, _ in MEMBERS
    ]
    records = [record(n, wanted, as_response(given)) for n, (wanted, given) in enumerate(pairs)]
    if is_joined:
        write("gold.jsonl", [{"id": row["id"], "reference": row.pop("reference")} for row in records])
        records.reverse()
    dataset = read(write("r.jsonl", records))
    found = [row for row in rows(dataset, "tags") if row[1]]
    assert (len(found), dataset.fields, dataset.warnings) == (len(MEMBERS), ("shop", "tags"), ())
    assert outcomes(dataset.contestants[0], field="tags") == [passes for *_, passes in MEMBERS]


@pytest.mark.parametrize("response", [None, "", "No idea."])
def test_no_response_does_not_answer_a_null(response):
    dataset = read(write("r.jsonl", [record(1, {"tags": None, "shop": "Elm"}, response)]))
    assert outcomes(dataset.contestants[0], field="tags") == [False]
