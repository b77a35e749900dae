import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.errors import WriteError
from stemreview.store import append
from stemreview.store.events import encode, new_event
from stemreview.store.log import Log, file_name
from tests.store.reviews import ANNOTATIONS, LOG, NO, judge, logged, marks, opened, plain_hash
from tests.support import write_records

RECORD = {"id": "28", "question": "哪一座？", "reference": "玉山", "prediction": "28.玉山"}
CONTEXT = plain_hash(["哪一座？"])
SUBJECT = {
    "key": plain_hash(["output", "28", "text", ["玉山"], CONTEXT, "28.玉山"]),
    "replaces": [],
    "item": "28",
    "field": "text",
    "references": ["玉山"],
    "prediction": "28.玉山",
    "context": CONTEXT,
    "contestant": "run",
    "passed": False,
}
JUDGE = {
    "v": 1,
    "id": "9f2c41d07be3a655",
    "at": "2026-12-25T08:14:03Z",
    "reviewer": "tester",
    "op": "judge",
    "verdict": "unacceptable",
    "note": "question number glued on",
    "via": "single",
    "pipeline": ["nfkc", "lower", "punct", "space"],
    "subjects": [SUBJECT],
}
UNDO = {
    "v": 1,
    "id": "03aa7c5e1f9d2b48",
    "at": "2026-12-25T08:14:09Z",
    "reviewer": "tester",
    "op": "undo",
    "undoes": JUDGE["id"],
}


@pytest.fixture
def data():
    return write_records(Path("run.jsonl"), [RECORD])


def write_log(*lines):
    ANNOTATIONS.mkdir(exist_ok=True)
    LOG.write_bytes(b"".join(x if isinstance(x, bytes) else json.dumps(x).encode() + b"\n" for x in lines))


def event():
    return new_event("tester", "undo", undoes="0")


def test_a_log_written_by_another_program_counts(data):
    write_log(JUDGE)
    review = opened(data)
    assert (marks(review), review.warnings) == (["unacceptable"], [])
    write_log(UNDO, JUDGE)
    assert marks(opened(data)) == ["none"]


def test_what_is_written_has_the_documented_shape(data):
    review = opened(data)
    review.undo(judge(review, 0, NO, JUDGE["note"]).id)
    judged, undone = logged()
    own = {"id": judged["id"], "at": judged["at"]}
    subject = {**SUBJECT, "response": None, "file": plain_hash("../run.jsonl")[:8]}
    assert judged == {**JUDGE, **own, "match": "exact", "subjects": [subject]}
    assert undone == {**UNDO, "id": undone["id"], "at": undone["at"], "undoes": judged["id"]}
    assert re.fullmatch(r"[0-9a-f]{16} \d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", " ".join(own.values()))


def test_a_bad_reference_counts_beside_a_withdrawal_that_inherits_a_note(data):
    on_reference = {**SUBJECT, "key": plain_hash(["reference", "28", "text", ["玉山"], CONTEXT])}
    write_log(
        {**JUDGE, "reviewer": "first", "subjects": [SUBJECT, {**on_reference, "verdict": None}]},
        {**JUDGE, "id": "1", "reviewer": "second", "verdict": "bad_reference", "subjects": [on_reference]},
    )
    review = opened(data)
    assert (marks(review), review.warnings) == (["bad_reference"], [])


def test_a_bom_crlf_blank_lines_and_unknown_members_do_no_harm(data):
    write_log(b"\xef\xbb\xbf" + json.dumps({**JUDGE, "later": [1]}).encode() + b"\r\n", b"\r\n\n")
    review = opened(data)
    assert (marks(review), review.warnings) == (["unacceptable"], [])


@pytest.mark.parametrize("text", ["a\u2028b\x85c\r\n\0", "\ud800", '"\\'], ids=ascii)
def test_any_text_comes_back_from_the_log(text):
    data = write_records(Path("run.jsonl"), [(f"x{text}", f"y{text}")])
    judge(opened(data, reviewer=f"me{text}."), 0, NO, text)
    review = opened(data)
    standing = review.marks.standing(next(review.results.positions(0)))
    assert (standing.verdict, standing.note, standing.reviewers) == (NO, text, [f"me{text}."])


@pytest.mark.parametrize(
    "line",
    [b"<<<<<<< HEAD", b"\xff\xfe", b"\0" * 40, b"[]", b"{}", b'{"v":1}', b"[" * 100_000, b"1" * 5000]
    + [json.dumps({**JUDGE, **change}).encode() for change in ({"verdict": "good"}, {"subjects": 3})],
    ids=lambda line: ascii(line[:12]),
)
def test_a_damaged_line_is_named_skipped_and_left_in_place(data, line):
    write_log(b"\n", line + b"\n", JUDGE)
    before, review = LOG.read_bytes(), opened(data)
    [warning] = review.warnings
    assert warning.startswith(f"{LOG}, line 2: skipped")
    assert marks(review) == ["unacceptable"]
    judge(review, 0, None)
    assert LOG.read_bytes().startswith(before)


def test_much_damage_is_summed_up(data):
    write_log(b"?\n" * 100)
    assert opened(data).warnings[5:] == [f"{LOG}: 95 more damaged lines were skipped."]


def test_a_line_that_arrives_in_two_parts_is_read_once_it_is_whole():
    log, first, second = Log(ANNOTATIONS, "tester"), event(), event()
    write_log(encode(first), encode(second)[:30])
    assert log.read() == ([first], False)
    assert len(log.warnings) == 1
    with LOG.open("ab") as file:
        file.write(encode(second)[30:])
    assert (log.read(), log.warnings) == (([second], False), [])
    assert log.read() == ([], False)


@pytest.mark.parametrize("count", [0, 2, 3])
def test_a_log_overwritten_in_place_is_read_from_its_start(count):
    log, others = Log(ANNOTATIONS, "tester"), [event() for _ in range(count)]
    write_log(encode(event()))
    log.read()
    write_log(*map(encode, others))
    assert log.read() == (others, True)


def test_the_folder_is_made_by_the_first_verdict_and_not_before(data):
    review = opened(data)
    assert judge(review, 0, None) is None
    assert not ANNOTATIONS.exists()
    judge(review, 0, NO)
    assert sorted(path.name for path in ANNOTATIONS.iterdir()) == [".gitattributes", LOG.name]
    assert (ANNOTATIONS / ".gitattributes").read_text() == "*.verdicts.jsonl merge=union\n"


def test_the_merge_rule_is_added_once_to_the_users_attributes():
    ANNOTATIONS.mkdir()
    (ANNOTATIONS / ".gitattributes").write_text("*.md text")
    for reviewer in ("first", "second"):
        Log(ANNOTATIONS, reviewer).append(event())
    assert (ANNOTATIONS / ".gitattributes").read_text() == "*.md text\n*.verdicts.jsonl merge=union\n"


def test_a_file_given_as_the_folder_is_not_taken_for_no_verdicts(data):
    write_log(JUDGE)
    [warning] = opened(data, annotations=LOG).warnings
    assert "--annotations names a folder" in warning


def test_a_line_is_synced_whole_and_leaves_no_trace_if_that_fails(monkeypatch):
    write_log(JUDGE)
    before, line, synced = LOG.read_bytes(), event(), []

    def failing(descriptor):
        synced.append(LOG.read_bytes())
        raise OSError(5, "Input/output error")

    monkeypatch.setattr(append.os, "fsync", failing)
    with pytest.raises(WriteError, match="Input/output error"):
        Log(ANNOTATIONS, "tester").append(line)
    assert (synced, LOG.read_bytes()) == ([before + encode(line)], before)


def test_a_log_swapped_during_a_write_gets_the_line_too(monkeypatch):
    write_log(JUDGE)
    swaps, line = [Path("checked-out")], event()
    swaps[0].write_bytes(b"\n")
    monkeypatch.setattr(append.os, "fsync", lambda descriptor: swaps and swaps.pop().replace(LOG))
    Log(ANNOTATIONS, "tester").append(line)
    assert LOG.read_bytes() == b"\n" + encode(line)


def test_a_log_that_stays_locked_is_an_error_and_not_a_hang(monkeypatch):
    fcntl = pytest.importorskip("fcntl")
    write_log()
    monkeypatch.setattr(append, "_LOCK_TIMEOUT_SECONDS", 0)
    with LOG.open("rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        with pytest.raises(WriteError, match="keeps the log locked"):
            Log(ANNOTATIONS, "tester").append(event())
    assert LOG.read_bytes() == b""


@pytest.mark.parametrize("name", ["me", "審閱者", "first.second-3_x"])
def test_a_plain_name_is_the_files_name(name):
    assert file_name(name) == f"{name}.verdicts.jsonl"


AWKWARD = ["../up", "a/b", "a b", "a-b", ".", "..", ".hidden", "-", "CON", "nul.x", "a\0", "\udc80"]
AWKWARD += ["𠀀" * 300, "𠀀" * 301]


@given(st.text(min_size=1) | st.sampled_from(AWKWARD))
def test_any_name_gives_a_safe_file_name(name):
    safe = file_name(name)
    assert not re.search(r'^[.-]|[\0-\x20/\\:*?"<>|]|^(con|nul)\.', safe, re.IGNORECASE)
    assert len(safe.encode()) <= 255


def test_awkward_names_get_a_log_each_and_all_are_read():
    for name in AWKWARD:
        Log(ANNOTATIONS, name).append(event())
    assert len(Log(ANNOTATIONS, "tester").read().events) == len(list(ANNOTATIONS.glob("*l"))) == len(AWKWARD)
