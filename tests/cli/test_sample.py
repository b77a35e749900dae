import re
from pathlib import Path

import pytest

from stemreview.data import Position
from stemreview.review import Ruling, sample_order
from tests.analysis.judging import NO, YES, opened
from tests.cli.running import invoke, invoke_json, printed_command, run, run_json, write_csv
from tests.support import SAMPLE, write_records
from tests.tui.driver import running


def state(*words):
    [only] = invoke_json("sample", *words)["contestants"]
    return only


@pytest.mark.parametrize("ids", [["a", "b", "c", "d"], ["7", "7", "7", "8"], [None] * 4], ids=str)
def test_a_sample_can_be_driven_with_mark_to_the_exact_score(tmp_path, ids):
    rows = [
        {"reference": reference, "prediction": prediction, **({"id": item} if item else {})}
        for item, reference, prediction in zip(ids, "wxyz", "wxyq", strict=True)
    ]
    data = write_records(tmp_path / "model.jsonl", rows)
    assert state(data)["estimate"] is None
    for done in range(4):
        now = state(data, "--seed", 3)
        assert (now["judged"], len(now["next"])) == (done, 4 - done)
        verdict = "acceptable" if now["next"][0]["passed"] else "unacceptable"
        invoke("mark", data, "--item", now["next"][0]["item"], "--verdict", verdict)
    final = state(data, "--seed", 3)
    assert (final["estimate"], final["interval"], final["next"]) == (0.75, [0.75, 0.75], [])
    assert "true score about 75.0%" in invoke("sample", data).stdout


def test_every_contestant_gets_the_seeds_order():
    def orders(seed):
        report = invoke_json("sample", SAMPLE, "--seed", seed)
        assert len(report["contestants"]) == 5
        return {tuple(row["item"] for row in contestant["next"]) for contestant in report["contestants"]}

    assert len(orders(1)) == 1
    assert orders(1) != orders(2)


def test_the_printed_command_judges_a_passing_field_under_all():
    chosen = (SAMPLE, "--contestant", "3_chatty", "--field", "all")
    before = state(*chosen)["next"]
    *command, _ = printed_command(invoke("sample", *chosen).stdout)
    assert before[0]["passed"]
    assert invoke(*command, "acceptable").exit_code == 0
    assert state(*chosen)["next"][0] == before[1]


def test_an_unknown_contestant_is_bad_usage():
    result = invoke("sample", SAMPLE, "--contestant", "nobody")
    assert result.exit_code == 2
    assert "1_careful" in result.stderr


def test_the_printed_command_keeps_an_empty_separator():
    write_csv("run.csv", ["id", "reference", "prediction"], ["1", "['a', 'b']", "a"])
    printed = printed_command(run("sample", "run.csv", "--split-references", "").stdout)
    run(*printed[:-1], "unacceptable")
    assert run_json("sample", "run.csv", "--split-references", "")["contestants"][0]["judged"] == 1


def test_the_printed_command_keeps_an_opinions_column_from_being_the_reference():
    write_csv("run.csv", ["id", "answer", "prediction", "label"], [1, "a", "a", "yes"], [2, "b", "c", "no"])
    words = ("sample", "run.csv", "--opinion", "label")
    run(*printed_command(run(*words).stdout)[:-1], "unacceptable")
    assert run_json(*words)["contestants"][0]["judged"] == 1


@pytest.fixture
def half_judged():
    """Sixty items, of which ten pass. The column `judge` is right about them all."""
    rows = [
        {"id": item, "reference": "a", "prediction": "a" if item < 10 else "b", "judge": item < 35}
        for item in range(60)
    ]
    data = write_records(Path("model.jsonl"), rows)
    verdicts = {item: YES if item < 35 else NO for item in sample_order(60, 0)[:30]}
    opened(data).judge(Ruling(Position(0, item, "text"), verdict) for item, verdict in verdicts.items())
    return data


def test_the_text_and_json_say_what_an_opinion_parts(half_judged):
    plain, parted = state(half_judged), state(half_judged, "--opinion", "judge")
    assert (plain["opinion"], plain["parted"], plain["not_parted"]) == (None, [], {})
    assert (parted["opinion"], parted["parted"], [*parted["not_parted"]]) == ("judge", ["fails"], ["passes"])
    assert parted["next"] == plain["next"]
    assert parted["interval"][1] - parted["interval"][0] < plain["interval"][1] - plain["interval"][0]
    assert "The opinion judge parts the fails" in invoke("sample", half_judged, "--opinion", "judge").stdout
    assert "opinion" not in invoke("sample", half_judged).stdout


async def test_a_stored_judge_parts_the_fails_once_it_covers_them_in_the_app_too(half_judged):
    review = opened(half_judged)
    judge = review.opinions.log.identify("tiny", "prompt", is_built_in=True)

    def ask(items):
        for item in items:
            review.opinions.log.append(judge, review.dataset.row(Position(0, item, "text")), item < 35, "")
        return invoke("sample", half_judged).stdout

    plain = state(half_judged)["interval"]
    text = ask(range(10, 40))
    assert "The opinion tiny does not part the fails: it covers under 98% of them." in text
    assert "without --only or --limit" in text
    assert state(half_judged)["interval"] == plain
    text = ask(range(40, 60))
    assert "The opinion tiny parts the fails" in text
    assert "without --only or --limit" not in text
    assert state(half_judged)["interval"] == state(half_judged, "--opinion", "judge")["interval"]
    async with running(half_judged, launch={"sample": True}) as app:
        assert re.search("true score about .*", text)[0] in app.screen
