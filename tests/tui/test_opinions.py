"""Stored opinions in the app: the detail, the queue to read first, and --blind."""

from pathlib import Path

import pytest

from stemreview.analysis import sample_score
from stemreview.opening import open_review
from stemreview.project import Request
from stemreview.tui import background
from stemreview.tui.views.detail import detail
from tests.support import SAMPLE, write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

FAILS = [("Paris", "It is Paris"), ("Rome", "It is Rome"), ("Oslo", "It is Oslo"), ("Bern", "Basel")]


@pytest.fixture
def data(tmp_path):
    return write_records(tmp_path / "run.jsonl", FAILS)


def store(data, opinions, model="tiny", contestant=0):
    """Write opinions by item id, as another process would."""
    review = open_review(Request((data,), annotations=Path("annotations")))
    log = review.opinions.log
    judge = log.identify(model, "hash", is_built_in=True)
    for row in map(review.dataset.row, review.results.positions(contestant)):
        if row.item in opinions:
            log.append(judge, row, *opinions[row.item])
    return log.path_of(judge)


async def test_the_detail_shows_the_reason_as_a_models(data):
    store(data, {"1": (True, "Same city."), "2": (None, "The reply is empty."), "3": (False, "")})
    async with running(data, size=(100, 24)) as app:
        assert "LLM judge tiny says PASS (disagrees): Same city." in app.screen
        await app.press("j")
        assert "LLM judge tiny has no opinion: The reply is empty." in app.screen
        await app.press("j")
        assert "LLM judge tiny says FAIL  " in app.screen
        assert app.judged == []
        assert " 0/4 " in app.line("▸ run")


@pytest.mark.parametrize("preset", [None, "answer"])
async def test_long_reasons_and_names_stay_text_and_leave_the_diff_in_sight(preset):
    async with running(SAMPLE, preset=preset) as app:
        item, contestant = app.current, app.session.worklist.current.contestant
        await app.press("s", "k")
        reason = "[b]x[/b]\x1b[2J\n" + "答案相同。" * 400 + "END"
        store(SAMPLE, {item: (False, reason)}, "org/" + "a-very-long-name-" * 3 + "70b", contestant)
        store(SAMPLE, {item: (True, reason)}, contestant=contestant)
        await app.until_shown("the judge disagrees")
        for text in (
            "reference",
            "answer" if preset else "prediction",
            "unsure by",
            "says PASS",
            "70b says FAIL",
        ):
            assert text in app.screen
        assert app.screen.index("says PASS") < app.screen.index("says FAIL")
        await app.press("c")
        whole = "".join(
            text for line in detail(app.session, app.session.worklist.current, 50, 11) for text, _ in line
        )
        assert "[b]x[/b]‹ESC›[2J" in whole
        assert "END" in whole


@pytest.mark.parametrize("preset", [None, "answer"])
async def test_an_opinion_is_in_sight_beside_long_texts(tmp_path, preset):
    data = write_records(tmp_path / "run.jsonl", [("一二三四，" * 60, "五六七八，" * 60)])
    store(data, {"1": (True, "Because. " * 200)})
    async with running(data, preset=preset) as app:
        assert [
            text for text in ("一二三四", "五六七八", "says PASS", "Because.") if text not in app.screen
        ] == []


async def test_the_queue_is_offered_with_a_count_that_follows_verdicts(data):
    store(data, {"1": (False, ""), "2": (True, ""), "3": (True, ""), "4": (None, "")})
    async with running(data) as app:
        assert "D Read first: the judge disagrees on 2 open rows." in app.screen
        await app.press("D")
        assert (app.current, app.session.worklist.size) == ("2", 2)
        await app.press("a", "escape")
        assert "the judge disagrees on 1 open row." in app.screen
        await app.click("the judge disagrees")
        assert app.current == "3"
        await app.press("m", "escape")
        assert "the judge disagrees" not in app.screen
        await app.press("u")
        assert "the judge disagrees on 1 open row." in app.screen
        await app.press("f")
        assert "2  the judge disagrees with the scorer" in app.screen


async def test_the_offer_leads_to_the_contestant_that_has_the_rows(tmp_path):
    write_records(tmp_path / "runs" / "a.jsonl", [("Paris", "Lyon")])
    write_records(tmp_path / "runs" / "b.jsonl", [("Paris", "It is Paris")])
    store(tmp_path / "runs", {"1": (True, "")}, contestant=1)
    async with running(tmp_path / "runs") as app:
        assert "on 1 open row of other contestants." in app.screen
        await app.press("D")
        assert (app.contestant, app.current) == ("b", "1")


async def test_opinions_of_another_process_come_and_go_without_moving_the_cursor(data):
    async with running(data) as app:
        await app.press("D")
        assert "No judge has given an opinion yet" in app.status
        store(data, {"3": (True, "Later.")})
        await app.until_shown("the judge disagrees on 1 open row")
        assert app.current == "1"
        await app.press("D")
        log = store(data, {"1": (True, "")})
        await app.until_shown("disagrees 2/2")
        assert app.current == "3"
        log.unlink()
        await app.until_shown("fails 3/4")
        await app.rest()
        assert "disagrees" not in app.screen


async def test_blind_shows_an_opinion_only_after_the_verdict(data):
    store(data, {"1": (True, "Same city."), "2": (True, "Hidden.")})
    async with running(data, size=(170, 40), blind=True) as app:
        assert "disagrees" not in app.screen
        assert "LLM judge" not in app.screen
        await app.press("f")
        assert "the judge disagrees" not in app.screen
        await app.press("escape", "m")
        assert "Hidden." not in app.screen
        await app.press("D")
        assert (app.current, app.session.worklist.size) == ("1", 1)
        assert "Same city." in app.screen
        assert app.session.scoring.disagreements.rows == {0: 1}
        await app.press("x")
        assert "Same city." not in app.screen
        assert app.session.scoring.disagreements.rows == {0: 0}


@pytest.mark.parametrize(("most_at_once", "blind"), [(5000, False), (0, False), (5000, True)])
async def test_sample_mode_uses_the_judge_unless_blind(tmp_path, monkeypatch, most_at_once, blind):
    monkeypatch.setattr(background, "_MOST_ROWS_AT_ONCE", most_at_once)
    data = write_records(tmp_path / "run.jsonl", [(f"r{n}", f"p{n}") for n in range(60)])
    store(data, {str(n): (n % 2 == 0, "") for n in range(1, 61)})
    async with running(data, size=(120, 30), launch={"sample": True}, blind=blind) as app:
        assert "the judge disagrees" not in app.screen
        for _ in range(14):
            await app.press("m" if int(app.current) % 2 else "a")
        results, opinions = app.session.results, app.session.review.opinions
        plain, parted = (str(sample_score(results, 0, 0, given)) for given in (None, opinions))
        assert plain != parted
        assert (plain if blind else parted) in app.screen
