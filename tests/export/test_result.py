import json
import unicodedata
from pathlib import Path

import pytest

from stemreview.data.options import ReadOptions
from stemreview.export.result import file_names
from tests.export.reviews import exported, judged, of_pairs, opened
from tests.support import SAMPLE, acceptance, write_records


def records(folder):
    return {path.name: json.loads(path.read_bytes()) for path in sorted(folder.iterdir())}


@pytest.mark.parametrize("shape", ["dataset", "published"])
def test_the_exam_gives_the_published_files(shape):
    written = records(exported(opened(acceptance(f"exam/{shape}")), "result"))
    assert written == records(acceptance("exam/published"))


def test_the_files_open_again_with_the_same_scores():
    review = opened(SAMPLE)
    again = opened(exported(review, "result"))
    assert [contestant.name for contestant in again.dataset.contestants] == [
        contestant.name for contestant in review.dataset.contestants
    ]
    assert [again.results.finish().tally(number).passed for number in range(5)] == [40, 24, 17, 31, 11]


def test_all_fields_give_a_record_each_that_names_its_field():
    first = records(exported(opened(SAMPLE, field="all"), "result"))["1_careful_evaluation_result.json"]
    assert len(first) == 48 * 5
    assert [(record["qid"], record["field"]) for record in first[:2]] == [("1", "stem"), ("1", "A")]


def test_the_normalized_prediction_is_the_one_that_was_compared():
    review = of_pairs(("Cat", "1. cat"), ("2. Dog", "2. dog"), stages=("item-number", "lower"))
    [written] = records(exported(review, "result")).values()
    assert [(record["ispass"], record["nlabel"], record["npred"]) for record in written] == [
        (True, "cat", "cat"),
        (True, "2. dog", "2. dog"),
    ]


def test_a_filter_that_leaves_nothing_gives_empty_lists():
    assert list(records(exported(judged(), "result", only="stale")).values()) == [[], []]


def test_any_names_stay_inside_the_folder_and_apart():
    names = [
        "../up",
        "/root",
        "a/b",
        "a_b",
        "a\\b",
        "A_B",
        "..",
        "nul\0",
        "é",
        "e\u0301",
        "長" * 300,
        "長" * 301,
    ]
    record = {"id": "1", "reference": "x", **dict.fromkeys(names, "y")}
    review = opened(
        write_records(Path("data/wide.jsonl"), [record]), reading=ReadOptions(prediction_keys=tuple(names))
    )
    folder = exported(review, "result")
    written = [path for path in Path().rglob("*") if path.is_file() and path.parent.name != "data"]
    assert {path.absolute().parent for path in written} == {folder}
    assert len({unicodedata.normalize("NFC", path.name).lower() for path in written}) == len(names)
    assert not any(path.name.startswith(".") for path in written)


def test_a_name_changes_no_more_than_it_must():
    assert file_names(["模型 v1.5", "org/model"]) == [
        "模型 v1.5_evaluation_result.json",
        "org_model_evaluation_result.json",
    ]
