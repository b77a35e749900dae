from pathlib import Path

import pytest

from stemreview.scorer import Row
from stemreview.store import OpinionLog

FOLDER = Path("annotations")
ROW = Row(("a",), "b", "1")


def judge_of(log, model="m", prompt="abcdef012345"):
    return log.identify(model, prompt, is_built_in=True)


def test_a_running_reader_sees_new_opinions_and_forgets_a_deleted_log():
    reader, writer = OpinionLog(FOLDER), OpinionLog(FOLDER)
    judge = judge_of(writer)
    writer.append(judge, ROW, True, "half a pair \ud83d")
    assert (reader.refresh(), reader.find(judge, ROW).reason) == (True, "half a pair \ud83d")
    assert not reader.refresh()
    writer.path_of(judge).unlink()
    assert (reader.refresh(), reader.records) == (True, [])


@pytest.mark.parametrize("order", [(None, True), (True, None)])
def test_a_decision_counts_before_a_reply_without_one(order):
    log = OpinionLog(FOLDER)
    for passed in order:
        log.append(judge_of(log), ROW, passed, "")
        log.refresh()
    assert log.find(judge_of(log), ROW).passed is True


def test_a_later_built_in_prompt_is_a_new_judge():
    log = OpinionLog(FOLDER)
    log.append(judge_of(log), ROW, True, "")
    log.refresh()
    later = judge_of(log, prompt="0123456789ab")
    assert later.name.startswith("m.")
    assert log.find(later, ROW) is None


@pytest.mark.parametrize("model", ["../../up", ".hidden", "con", "a" * 300, "模型:8b", "///", "a\nb"])
def test_any_model_gets_a_log_that_is_found_again(model):
    log = OpinionLog(FOLDER)
    judge = judge_of(log, model)
    log.append(judge, ROW, False, "")
    assert log.path_of(judge).parent == FOLDER
    assert [record.judge for record in OpinionLog(FOLDER).records] == [judge]


def test_a_damaged_line_is_named_and_the_rest_count():
    log = OpinionLog(FOLDER)
    FOLDER.mkdir()
    log.path_of(judge_of(log)).write_text('{"v": 1, "jud')
    log.append(judge_of(log), ROW, True, "")
    log.refresh()
    assert log.find(judge_of(log), ROW).passed
    assert log.warnings[0].startswith("annotations/m.opinions.jsonl, line 1: skipped")


def test_a_newer_format_makes_the_opinions_read_only():
    FOLDER.mkdir()
    (FOLDER / "m.opinions.jsonl").write_text('{"v": 2}\n')
    assert "opinions are read-only" in OpinionLog(FOLDER).read_only_reason
