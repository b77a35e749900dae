"""The filter menu, the values of `--by`, and the queue of regressed rows."""

import random
from pathlib import Path

import pytest

from stemreview.analysis import compare_pair
from stemreview.data import ReadOptions, first_samples
from stemreview.review import Changes, change_selector
from tests.analysis.judging import opened
from tests.support import SAMPLE, write_records
from tests.tui.driver import running
from tests.tui.test_slow_rule import RIGHT_BY_ALGEBRA, sympy  # noqa: F401 (a fixture)

pytestmark = pytest.mark.medium

BY_SUBJECT = ReadOptions(group_key="subject")


@pytest.fixture
def runs():
    for name, wrong in (("after", {2, 3, 4, 7}), ("before", {1, 2})):
        rows = (
            {
                "id": item,
                "subject": "[b]代數" if item < 4 else "geometry",
                "reference": f"answer {item}",
                "prediction": f"wrong {item}" if item in wrong else f"answer {item}",
            }
            for item in range(1, 9)
        )
        write_records(Path(f"runs/{name}.jsonl"), rows)
    return Path("runs")


def offered(app):
    return " ".join(choice.name for choice in app.app.screen.entries)


def listed(app):
    worklist = app.session.worklist
    lines = map(worklist.line, range(worklist.line_count))
    return sorted(line.item + 1 for line in lines if hasattr(line, "item"))


async def test_the_menu_leaves_out_empty_filters_whose_keys_still_work(runs):
    async with running(runs) as app:
        await app.press("f")
        assert "3  wrong here, and right in before" in app.line("regressed")
        assert offered(app) == "fails open passes all sample regressed fixed unreviewed"
        await app.press("t")
        assert app.session.worklist.filter == "stale"
        await app.press("escape", "m", "f")
        assert "model error" in offered(app)
        await app.press("i")
        assert "needs another scorer" in app.status
        assert app.session.worklist.filter == "fails"


async def test_a_value_narrows_any_filter_until_escape(runs):
    async with running(runs, reading=BY_SUBJECT) as app:
        await app.press("f", "b")
        assert "33.3%  1/3" in app.line("[b]代數")
        await app.press("2")
        assert listed(app) == [4, 7]
        await app.press("f", "p")
        assert listed(app) == [5, 6, 8]
        await app.press("R", "l")
        assert listed(app) == [4, 5, 6, 7, 8]
        await app.press("escape")
        assert listed(app) == [3, 4, 5, 6, 7, 8]


async def test_without_by_the_key_says_how_to_get_it(runs):
    async with running(runs) as app:
        await app.press("f", "b")
        assert "--by COLUMN" in app.status


async def test_regressed_rows_are_judged_as_usual(runs):
    async with running(runs) as app:
        await app.press("f", "g", "m", "a")
        assert (listed(app), app.judged) == ([3, 4, 7], [("3", "unacceptable"), ("4", "acceptable")])
        await app.press("l")
        assert (app.contestant, app.current) == ("before", "7")
        await app.press("h", "R")
        assert listed(app) == [3, 4, 7]
        await app.press("f", "x")
        assert listed(app) == [1]


async def test_the_compare_screen_shows_the_difference_and_queues_its_items(runs):
    async with running(runs) as app:
        await app.press("v", "s")
        assert "in after: regressed 3 · fixed 1" in app.screen
        assert "second less first: -25.0 points (95% interval" in app.screen
        await app.press("g")
        assert app.status == "Regressed in after since before"
        await app.press("a")
        assert (app.contestant, listed(app)) == ("after", [3, 4, 7])
        await app.press("v", "d", "g")
        assert listed(app) == [4, 7]


async def test_a_regressed_row_joins_the_queue_once_its_rival_is_scored(sympy):  # noqa: F811
    write_records(Path("runs/new.jsonl"), [(RIGHT_BY_ALGEBRA[0], ""), ("7", "8")])
    write_records(Path("runs/old.jsonl"), [RIGHT_BY_ALGEBRA, ("7", "7")])
    async with running(Path("runs"), preset="answer", rest=False) as app:
        await app.until(lambda: sympy.threads)
        app.post("f", "g")
        await app.until(lambda: app.session.worklist.filter == "regressed" and listed(app) == [2])
        sympy.opened.set()
        await app.rest()
        assert listed(app) == [1, 2]


async def test_among_several_contestants_the_old_one_is_asked_for():
    async with running(SAMPLE) as app:
        await app.press("f", "g", "3")
        assert (app.session.worklist.changes.old, len(listed(app))) == (3, 7)


@pytest.mark.parametrize("samples", [1, 3])
def test_the_queue_holds_the_items_that_compare_counts(samples):
    draw = random.Random(samples).random
    for name, items in (("a", range(40)), ("b", range(44, 3, -1))):
        rows = (
            {
                "id": item,
                "reference": {"x": f"x{item}", "y": f"y{item}"},
                "prediction": {field: f"{field}{item}" * (draw() < 0.7) for field in "xy"},
            }
            for item in items
            for _ in range(samples)
        )
        write_records(Path(f"runs/{name}.jsonl"), rows)
    results = opened(Path("runs")).results.in_field("all")
    old, new = results.dataset.contestants
    assert bool(first_samples(old)) == (samples > 1)
    found = compare_pair(results, 0, 1)
    for name, items in (("regressed", found.only_first), ("fixed", found.only_second)):
        rows = list(filter(change_selector(name, Changes(0, 1), results), results.positions(1)))
        assert {new.items.ids[at.item] for at in rows} == {old.items.ids[item] for item in items} != set()
        assert {results.passes(at) for at in rows} == {name == "fixed"}
