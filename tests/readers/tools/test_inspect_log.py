import pytest

from stemreview.errors import StemreviewError
from stemreview.readers import limits
from tests.readers.tools.support import (
    inspect_header,
    inspect_members,
    inspect_sample,
    only,
    outcomes,
    pairs,
    passed,
    read,
    reproducing,
    rows,
    write,
    write_archive,
    zipfile,
)
from tests.support import acceptance


@pytest.fixture(params=["json", "deflate", "zstandard"])
def log(request, tmp_path):
    def build(*samples, **header):
        if request.param == "json":
            return write(tmp_path / "run.json", {**inspect_header(**header), "samples": samples})
        compression = zipfile.ZIP_DEFLATED if request.param == "deflate" else zipfile.ZIP_ZSTANDARD
        members = inspect_members(inspect_header(**header), samples)
        return write_archive(tmp_path / "run.eval", members, compression)

    return build


@pytest.mark.parametrize(("pattern", "recorded", "total"), [("*15-18-04*", 8, 10), ("*.json", 2, 3)])
def test_published_logs_are_reproduced(pattern, recorded, total):
    contestant = only(*acceptance("inspect").glob(pattern))
    assert (sum(outcomes(contestant)["match"]), len(contestant.items)) == (recorded, total)
    assert reproducing(contestant).match == "suffix"


def test_an_unscored_log_has_rows_and_no_outcomes():
    contestant = only(*acceptance("inspect").glob("*15-17-00*"))
    assert (len(contestant.items), contestant.recorded) == (10, ())


def test_each_scorer_of_a_zstandard_log_is_reproduced():
    contestant = only(acceptance("inspect/generated_nq_replay.eval"))
    recorded = [(name, sum(values)) for name, values in outcomes(contestant).items()]
    assert recorded == [("exact", 22), ("match", 26), ("includes", 30)]
    assert [reproducing(contestant, index).match for index in range(3)] == ["exact", "suffix", "contains"]
    assert (passed(contestant, "strict"), len(contestant.items)) == (17, 60)


def test_id_field_and_context_are_pinned(log):
    parts = [{"type": "image", "image": "data:"}, {"type": "text", "text": "Which?"}]
    messages = [{"role": "system", "content": "A quiz."}, {"role": "user", "content": parts}]
    solver = [{"role": "user", "content": "Think first. Which?"}]
    sample = inspect_sample("q1", ["B", "b"], "A", input=messages, choices=["red", "blue"], messages=solver)
    (row,) = rows(only(log(sample)))
    assert (row.item, row.field, row.context) == ("q1", "text", ("A quiz.", "Which?", "red", "blue"))
    assert (row.references, row.prediction) == (("B", "b"), "A")


def test_epochs_are_rows_in_order(log):
    samples = [inspect_sample(item, "a", "a", epoch=epoch) for item in (10, 7) for epoch in (2, 1)]
    contestant = only(log(*samples))
    assert (contestant.items.ids, contestant.sample_of) == (
        ("7", "10", "7#2", "10#2"),
        ("7", "10", "7", "10"),
    )


def test_reasoning_is_not_the_answer(log):
    parts = [{"type": "reasoning", "reasoning": "Hm"}, *({"type": "text", "text": text} for text in "ab")]
    assert pairs(only(log(inspect_sample(1, "a", parts)))) == [(("a",), "a\nb")]


def test_the_completion_that_scorers_read_wins(log):
    sample = inspect_sample(1, "a", "Calling submit")
    sample["output"]["completion"] = "a"
    assert pairs(only(log(sample))) == [(("a",), "a")]


def test_attachments_are_put_back(log):
    content = [{"type": "text", "text": "attachment://f1"}]
    stored = {"f1": "The answer", "f2": "The question"}
    (row,) = rows(only(log(inspect_sample(1, "a", content, input="attachment://f2", attachments=stored))))
    assert (row.prediction, row.context) == ("The answer", ("The question",))


def test_samples_with_no_score_are_left_out(log):
    error = {"message": "timeout"}
    samples = [
        inspect_sample(1, "a", "a", {"exact": "C"}),
        inspect_sample(2, "a", None, error=error),
        inspect_sample(3, "a", "b", {"exact": float("nan")}),
        inspect_sample(4, "a", None, {"exact": "I"}, error=error),
    ]
    dataset = read(log(*samples, status="cancelled"))
    assert dataset.contestants[0].left_out == {1, 2}
    assert outcomes(dataset.contestants[0]) == {"exact": [True, None, None, False]}
    said = (
        "was cancelled",
        "left out 1 sample that ended in an error",
        "1 sample with no score",
        "as missing",
    )
    assert all(part in warning for part, warning in zip(said, dataset.warnings, strict=True))


def test_a_scored_log_needs_no_targets(log):
    dataset = read(log(inspect_sample(1, "", "a poem", {"rubric": "C"})))
    assert (pairs(dataset.contestants[0]), dataset.warnings) == ([((), "a poem")], ())
    assert "the task has no reference" in dataset.notes[0]


@pytest.mark.parametrize(
    ("samples", "problem"),
    [((), "holds no samples"), ((inspect_sample(1, "", "a"),), "nothing to compare")],
)
def test_a_log_with_nothing_to_compare_says_so(log, samples, problem):
    with pytest.raises(StemreviewError, match=problem):
        read(log(*samples))


def test_a_running_archive_has_only_its_journal(tmp_path):
    start = {"eval": {"scorers": [{"name": "match", "options": {"location": "begin"}}]}}
    sample = inspect_sample(1, "a", "a or b", {"match": "C"})
    members = [("_journal/start.json", start), ("samples/1_epoch_1/sample.json", sample)]
    dataset = read(write_archive(tmp_path / "run.zip", [*members, ("samples/1_epoch_1/events/0.json", [])]))
    assert reproducing(dataset.contestants[0]).match == "prefix"
    assert "has not ended" in dataset.warnings[0]


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_the_last_copy_of_a_retried_sample_counts(tmp_path):
    members = inspect_members(inspect_header(), [inspect_sample(1, "a", None), inspect_sample(1, "a", "b")])
    assert pairs(only(write_archive(tmp_path / "run.eval", members))) == [(("a",), "b")]


def test_a_cut_archive_is_named(tmp_path):
    path = write_archive(
        tmp_path / "run.eval", inspect_members(inspect_header(), [inspect_sample(1, "a", "")])
    )
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(StemreviewError, match=r"run\.eval.*damaged or cut off"):
        read(path)


def test_members_are_limited_together_after_decompression(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50_000)
    samples = [inspect_sample(item, "a", "a" * 20_000) for item in range(3)]
    with pytest.raises(StemreviewError, match="larger than the limit"):
        read(write_archive(tmp_path / "run.eval", inspect_members(inspect_header(), samples)))


@pytest.mark.parametrize(("count", "length"), [(1, 30_000), (30, 5_000)])
def test_one_sample_or_all_together_may_expand_only_so_far(tmp_path, monkeypatch, count, length):
    monkeypatch.setattr(limits, "MAX_EXPANSION", 2)
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 10_000)
    monkeypatch.setattr(limits, "FREE_SAMPLES_BYTES", 100_000)

    def archive(count, length):
        samples = [inspect_sample(item, "a", "a", input="hay " * (length // 4)) for item in range(count)]
        return write_archive(tmp_path / "run.eval", inspect_members(inspect_header(), samples))

    assert len(only(archive(10, 5_000)).items) == 10
    with pytest.raises(StemreviewError, match="expands past the limit"):
        read(archive(count, length))
