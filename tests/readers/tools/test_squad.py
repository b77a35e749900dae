import pytest

from stemreview.errors import StemreviewError
from tests.readers.tools.support import only, pairs, passed, read, rows, squad_data, write
from tests.support import acceptance


@pytest.fixture
def data(tmp_path):
    return write(tmp_path / "data" / "dev.json", squad_data({"q1": ["Oslo"], "q2": ["tea"]}))


def test_a_folder_pairs_each_file_of_predictions_with_its_data():
    dataset = read(acceptance("squad"))
    found = [
        (passed(contestant, "squad"), passed(contestant, "strict"), len(contestant.items))
        for contestant in dataset.contestants
    ]
    assert found == [(891, 837, 1190), (1063, 1050, 1407)]
    assert len(dataset.files) == 4
    assert not any("no prediction" in warning for warning in dataset.warnings)


def test_the_data_is_a_path_or_the_references_or_beside_the_predictions(data, tmp_path):
    apart = write(tmp_path / "runs" / "model.json", {"q2": "Tea", "q1": "Oslo"})
    beside = write(tmp_path / "data" / "model.json", {"q2": "Tea", "q1": "Oslo"})
    for dataset in (read(data, apart), read(apart, data), read(apart, references=data), read(beside)):
        (contestant,) = dataset.contestants
        assert pairs(contestant) == [(("Oslo",), "Oslo"), (("tea",), "Tea")]
        assert (contestant.name, contestant.recorded, dataset.warnings) == ("model", (), ())
        assert any("--preset squad" in note for note in dataset.notes)


def test_id_field_and_context_are_pinned(data, tmp_path):
    row = rows(only(data, write(tmp_path / "model.json", {"q1": "x"})))[0]
    assert (row.item, row.field, row.context) == ("q1", "text", ("Question q1?", "A passage."))


def test_unanswered_ids_are_missing_and_extra_ids_are_noted(data, tmp_path):
    dataset = read(data, write(tmp_path / "model.json", {"q1": "Oslo", "q8": "x", "q9": "y"}))
    assert dataset.contestants[0].predictions["text"] == ("Oslo", None)
    assert "no prediction for 1 of the 2 questions" in dataset.warnings[0]
    assert any("left out 2 predictions" in note for note in dataset.notes)


def test_references_follow_the_script_of_version_2(tmp_path):
    answers = {"none": [], "twice": ["tea", "tea"], "stop": [".", "The", "tea"], "letter": ["A"]}
    write(tmp_path / "dev.json", squad_data(answers))
    contestant = only(write(tmp_path / "model.json", dict.fromkeys(answers, "")))
    assert [row.references for row in rows(contestant)] == [("",), ("tea",), ("tea",), ("A",)]
    assert passed(contestant, "squad") == 2


@pytest.mark.parametrize(
    ("version", "others", "references"),
    [
        ("1.1", {}, (".", "tea")),
        (None, {}, (".", "tea")),
        ("v2.0", {}, ("tea",)),
        (None, {"q2": []}, ("tea",)),
    ],
)
def test_only_version_2_drops_answers_with_no_words(tmp_path, version, others, references):
    write(tmp_path / "dev.json", {**squad_data({"q1": [".", "tea"], **others}), "version": version})
    assert rows(only(write(tmp_path / "model.json", {"q1": "."})))[0].references == references


@pytest.mark.parametrize("layout", ["original", "squad"])
def test_cmrc(tmp_path, layout):
    question = {"query_id": "DEV_0_QUERY_0", "query_text": "哪一年？", "answers": ["A", 1990]}
    original = [{"context_id": "DEV_0", "context_text": "一段文字", "qas": [question]}]
    write(
        tmp_path / "dev.json",
        original if layout == "original" else squad_data({"DEV_0_QUERY_0": ["A", "1990"]}),
    )
    dataset = read(write(tmp_path / "model.json", {"DEV_0_QUERY_0": "《1990》"}))
    assert pairs(dataset.contestants[0]) == [(("A", "1990"), "《1990》")]
    assert passed(dataset.contestants[0], "cmrc") == 1
    assert any("--preset cmrc" in note for note in dataset.notes)


def test_the_flat_records_of_hugging_face(tmp_path):
    question = {"id": "q1", "context": "A passage.", "question": "Where?", "answers": {"text": ["Oslo"]}}
    write(tmp_path / "dev.jsonl", [question])
    write(tmp_path / "model.json", [{"id": "q1", "prediction_text": "oslo"}])
    (row,) = rows(only(tmp_path))
    assert (row.references, row.prediction, row.context) == (("Oslo",), "oslo", ("Where?", "A passage."))


def test_side_files_of_a_run_are_passed_over(data):
    write(data.parent / "predictions.json", {"q1": "Oslo", "q2": ""})
    write(data.parent / "nbest_predictions.json", {"q1": [{"text": "Oslo", "probability": 0.9}]})
    write(data.parent / "null_odds.json", {"q1": -3.5, "q2": 1.0})
    write(data.parent / "train.json", squad_data({"t1": ["x"]}))
    dataset = read(data.parent)
    assert ([contestant.name for contestant in dataset.contestants], dataset.warnings) == (
        ["predictions"],
        (),
    )


def test_translations_are_told_apart_by_their_passages_or_else_refused(tmp_path):
    write(tmp_path / "en.json", squad_data({"q1": ["tea"]}, "They drink green tea."))
    chinese = write(tmp_path / "zh.json", squad_data({"q1": ["茶"]}, "他們喝綠茶。"))
    assert pairs(only(write(tmp_path / "first.json", {"q1": "綠茶"}))) == [(("茶",), "綠茶")]
    unclear = write(tmp_path / "second.json", {"q1": "?"})
    with pytest.raises(StemreviewError, match=r"equally well.*--references"):
        read(unclear)
    assert pairs(only(unclear, references=chinese)) == [(("茶",), "?")]


def test_data_alone_asks_for_predictions(data):
    with pytest.raises(StemreviewError, match="no predictions were found"):
        read(data)


def test_predictions_for_other_data_are_refused(data, tmp_path):
    with pytest.raises(StemreviewError, match="none of its ids"):
        read(write(tmp_path / "model.json", {"z": "x"}), references=data)


def test_a_split_with_hidden_answers_is_refused(tmp_path):
    hidden = write(tmp_path / "test.json", squad_data({"q1": []}))
    with pytest.raises(StemreviewError, match="no question has an answer"):
        read(write(tmp_path / "model.json", {"q1": ""}), references=hidden)
