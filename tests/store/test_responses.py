"""Verdicts on answers that a tool extracted from longer responses.

The first release wrote the logs in `frozen/v1/responses`, on the runs `a`, `b` and `c` there:

    0  acceptable on a. c has the same response, and b another
    1  acceptable on all three at once, whose responses differ
    2  unacceptable on a. The response of c is the answer itself
    3  acceptable on a, and by a second reviewer unacceptable on b
    4  a bad reference
    5  acceptable on a, where the responses of a and b are the answer itself
    6  acceptable on a, which was loaded alone and so named without its folder
"""

import csv
import random
import shutil
from pathlib import Path

import pytest

import stemreview
from stemreview.review import Ruling
from tests.cli.running import exported, run, run_json
from tests.store.reviews import ANNOTATIONS, BAD, NO, UNSURE, YES, at, judge, logged, opened, plain_hash
from tests.support import ROOT
from tests.tui.driver import running

SAMPLES = "samples_sums.jsonl"
_SIGNS = {"acceptable": "a", "unacceptable": "m", "bad_reference": "r", "stale": "?", "none": "-"}


@pytest.fixture(autouse=True)
def _runs(monkeypatch):
    shutil.copytree(ROOT / "tests/frozen/v1/responses", Path(), dirs_exist_ok=True)
    monkeypatch.setenv("STEMREVIEW_REVIEWER", "first")


@pytest.fixture
def no_verdicts():
    shutil.rmtree(ANNOTATIONS)


def signs(review):
    """A word for each contestant, with a sign for each row."""
    results = review.results
    rows = ([review.marks.mark(row).name.lower() for row in results.positions(n)] for n in results.numbers)
    return " ".join("".join(_SIGNS.get(mark, "!") for mark in marks) for marks in rows)


def rerun(old, new):
    path = Path("a", SAMPLES)
    path.write_text(path.read_text().replace(old, new))


def test_a_new_verdict_covers_only_the_same_response(no_verdicts):
    run("mark", *"abc", "--contestant", "a/samples_sums", "--item", 0, "--verdict", YES)
    rows = [row for row in exported(*"abc") if row["item"] == "0"]
    assert [(row["response"], row["correct"], row["label_source"], row["stale"]) for row in rows] == [
        ("It is $230.", True, "human", False),
        ("It is $999.", False, "scorer", False),
        ("It is $230.", True, "human", False),
    ]
    [subject] = logged(ANNOTATIONS / "first.verdicts.jsonl")[0]["subjects"]
    assert (subject["key"], subject["response"]) == (rows[0]["key"], plain_hash("It is $230."))
    assert (signs(opened("b")), opened("b").warnings) == ("-------", [])


def test_a_new_verdict_on_a_bare_answer_says_nothing_of_longer_responses(no_verdicts):
    review = opened(*"abc")
    judge(review, at(2, 2), NO)
    assert (signs(review), review.warnings) == ("------- ------- --m----", [])


def test_a_new_bad_reference_covers_every_response(no_verdicts):
    review = opened(*"abc")
    judge(review, 0, BAD)
    assert signs(review) == "r------ r------ r------"


@pytest.mark.parametrize(("item", "old"), [(0, "It is $230."), (5, '[["9.0"]]')])
def test_a_new_verdict_is_stale_after_a_rerun_with_another_response(no_verdicts, item, old):
    judge(opened("a"), item, YES)
    rerun(old, old.replace("230", "999").replace("9.0", "So 9.0"))
    assert signs(opened("a")) == "-" * item + "?" + "-" * (6 - item)


def test_exports_carry_the_response():
    run("export", "a", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as sheet:
        assert [row["response"] for row in csv.DictReader(sheet)][4:] == ["So #### 42", "", "Thirty."]
    assert [row["response"] for row in stemreview.load("a").rows()][4:] == ["So #### 42", None, "Thirty."]


@pytest.mark.parametrize(
    ("runs", "expected"),
    [("abc", "aamara? ???mra? a??-r--"), ("a", "aamaraa"), ("c", "??m-r-?"), ("ac", "aamaraa a??-r--")],
)
def test_a_released_verdict_counts_for_the_contestant_that_it_names(runs, expected):
    """Without `a`, nothing shows that the response of `c` is the same, or that its bare answer is not."""
    review = opened(*runs)
    assert signs(review) == expected
    assert not any("no loaded row" in warning for warning in review.warnings)


def test_a_name_is_known_with_its_files_extension_or_more_folders():
    shutil.copy(Path("b", SAMPLES), "a/samples_sums.json")
    assert opened("a").results.names == ["samples_sums.json", "samples_sums.jsonl"]
    assert signs(opened(Path("a", SAMPLES))) == "aamaraa"
    shutil.copytree("c", "other/a")
    review = opened(Path("a", SAMPLES), "other")
    assert all(name.count("/") == 2 for name in review.results.names)
    assert signs(review).split()[review.results.names.index("other/a/samples_sums") - 1][3:] == "araa"


def test_judging_again_replaces_the_released_verdict_for_that_response_alone():
    review = opened(*"abc")
    before = signs(review)
    events = [judge(review, at(0, 1), NO), judge(review, at(2, 2), YES), judge(review, 1, NO)]
    assert signs(review) == signs(opened(*"abc")) == "ammara? m??mra? a?a-r--"
    events += [judge(review, 0, NO), judge(review, 3, None)]
    assert signs(review) == "mmm?ra? m??mra? m?a-r--"
    assert review.marks.standing(at(0)).note == "right, in dollars"
    for event in events:
        review.undo(event.id)
    assert signs(review) == before


def test_a_verdict_given_while_the_named_run_was_not_loaded_is_no_conflict_later():
    judge(opened("c"), 0, NO)
    assert signs(opened(*"ac"))[::8] == "mm"


@pytest.mark.parametrize(("verdict", "expected"), [(NO, "?"), (None, "-")])
def test_a_rerun_does_not_bring_back_a_released_verdict_that_was_replaced(verdict, expected):
    judge(opened("a"), 0, verdict)
    rerun("It is $230.", "It is $5.")
    assert signs(opened("a"))[0] == expected


def test_reviewers_conflict_and_agree_by_response():
    second = opened(*"abc", reviewer="second")
    judge(second, 0, NO)
    judge(second, 1, YES)
    assert signs(second)[:4] == "!ama"
    [pair] = run_json("agreement", *"abc")["pairs"]
    assert (pair["shared"], pair["conflicts"]) == (2, 1)
    judge(second, 0, NO, resolve=True)
    assert signs(second)[0] == "m"
    assert run_json("agreement", *"abc")["pairs"] == [pair]


def test_each_response_counts_once_against_the_scorer():
    assert opened(*"abc").results.finish().confusion().total == 6


async def test_the_app_says_why_a_released_verdict_is_stale_and_reconfirms_it():
    async with running(Path("b")) as app:
        await app.press("f", "t", "home")
        assert "stale: this verdict may be on another response" in app.screen
        assert "by first on a/samples_sums" in app.screen
        assert "response now: It is $999." in app.screen
        await app.press("y")
    assert signs(opened(*"ab")) == "aamara? a??mra?"


@pytest.mark.medium
@pytest.mark.parametrize("seed", range(6))
def test_a_review_that_follows_the_log_equals_one_opened_afresh(seed):
    rng = random.Random(seed)
    writers = [opened(*"abc"), opened("b"), opened(*"ac", reviewer="second"), opened("c")]
    done = []
    for _ in range(15):
        writer = rng.choice(writers)
        if done and rng.random() < 0.3:
            writer, event = done.pop(rng.randrange(len(done)))
            writer.undo(event.id)
        else:
            row = at(rng.randrange(7), rng.choice(writer.results.numbers))
            event = writer.judge([Ruling(row, rng.choice([YES, NO, UNSURE, BAD, None]))])
            done += [(writer, event)] if event else []
        for follower, runs in ((writers[0], "abc"), (writers[1], "b")):
            follower.refresh()
            fresh = opened(*runs)
            assert (signs(follower), follower.warnings) == (signs(fresh), fresh.warnings)
