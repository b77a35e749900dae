"""No key waits for SymPy. Here SymPy answers only once a test lets it, so nothing depends on timing."""

import json
import threading
import tomllib
from pathlib import Path

import pytest

from stemreview.scorer.answers.maths import symbolic
from stemreview.tui.keys import BY_NAME
from stemreview.tui.screens.filter_menu import FILTER_KEYS
from stemreview.tui.screens.waiting import Waiting
from tests.support import write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

RIGHT_BY_ALGEBRA = ("(x+1)^2", r"Expanding gives \boxed{x^2+2x+1}")
WRONG_BY_ALGEBRA = ("(x+2)^2", r"Expanding gives \boxed{x^2+2x+4}")
ROWS = [RIGHT_BY_ALGEBRA, ("7", r"So \boxed{30}"), ("9", r"So \boxed{40}"), ("5", r"So \boxed{5}")]
ROWS += [WRONG_BY_ALGEBRA]


class Gate:
    def __init__(self):
        self.opened, self.threads = threading.Event(), []


@pytest.fixture
def sympy(monkeypatch):
    gate, ask = Gate(), symbolic._WORKER.ask

    def held_back(*request):
        gate.threads.append(threading.current_thread())
        assert threading.current_thread() is not threading.main_thread()
        gate.opened.wait()
        return ask(*request)

    symbolic._reply.cache_clear()
    monkeypatch.setattr(symbolic._WORKER, "ask", held_back)
    yield gate
    gate.opened.set()
    assert threading.main_thread() not in gate.threads
    # A late reply would be remembered in the next test. A search that the app left paused never ends.
    for thread in set(gate.threads):
        thread.join(timeout=15)


def data(name="run", rows=ROWS):
    return write_records(Path("runs") / f"{name}.jsonl", rows)


async def test_rows_are_judged_while_sympy_is_busy_and_the_rest_join_later(sympy):
    async with running(data(), preset="answer", rest=False) as app:
        await app.until_shown("scoring, 2 left")
        assert (app.current, app.session.worklist.size) == ("2", 2)
        assert " 1/3 " in app.line("▸ run")
        app.post("m", "/", "#", "1", "enter")
        await app.until_shown("Scoring is still under way")
        assert app.judged == [("2", "unacceptable")]
        sympy.opened.set()
        await app.press("escape")
        assert (app.current, app.session.worklist.size) == ("3", 3)
        assert " 2/5 " in app.line("▸ run")
        assert "scoring" not in app.line("match answer")


async def test_quitting_does_not_wait(sympy):
    async with running(data(), preset="answer", rest=False) as app:
        await app.until(lambda: sympy.threads)
        app.post("q")
        await app.until(lambda: app.app.return_code == 0)
    assert all(thread.daemon and thread.is_alive() for thread in sympy.threads)


async def test_the_old_pipeline_stays_in_force_until_the_cursors_row_is_scored(sympy):
    async with running(data(), size=(170, 45)) as app:
        await app.press("/", "#", "1", "enter")
        assert not sympy.threads
        app.post("P", "w")
        await app.until_shown("switching, 2 left")
        assert all(text in app.screen for text in ("#1 FAIL", "◐ final-answer"))
        sympy.opened.set()
        await app.rest()
        assert all(text in app.screen for text in ("#1 PASS", "● final-answer", "match answer  saved"))
    assert tomllib.loads(Path("runs/stemreview.toml").read_text())["match"] == "answer"


async def test_a_change_that_is_taken_back_never_comes_into_force(sympy):
    async with running(data()) as app:
        await app.press("/", "#", "1", "enter")
        app.post("P")
        await app.until(lambda: sympy.threads)
        await app.press("0", "m")
        sympy.opened.set()
        await app.rest()
        assert (app.session.review.pipeline.match, app.judged) == ("exact", [("1", "unacceptable")])


async def test_keys_in_a_burst_build_on_the_pipeline_chosen_last(sympy):
    sympy.opened.set()
    async with running(data()) as app:
        await app.press("P", "8", "7", "7")
        assert app.session.review.pipeline.stages == ("reasoning", "final-answer")
        assert app.status == "reasoning on: 2 rows now pass"


async def test_reloading_returns_to_a_row_that_needs_sympy(sympy):
    sympy.opened.set()
    async with running(data(), preset="answer") as app:
        await app.press("/", "#", "5", "enter")
        symbolic._reply.cache_clear()
        sympy.opened.clear()
        app.post("R", "m")
        await app.until_shown("Scoring is still under way")
        sympy.opened.set()
        await app.rest()
        assert (app.current, app.judged) == ("5", [])


async def test_escape_leaves_a_search_that_waits(sympy):
    async with running(data()) as app:
        # The search behind the next step's offer waits for SymPy too, so the app never comes to rest.
        app.post("/", "#", "1", "enter", "a", "/", "#", "4", "enter", "a", "S")
        await app.until(lambda: sympy.threads and isinstance(app.app.screen, Waiting))
        app.post("escape")
        await app.until(lambda: app.status == "Cancelled.")
        assert app.app.screen is app.app.main


@pytest.mark.slow
@pytest.mark.parametrize("is_scored", [False, True])
async def test_no_key_calls_sympy(sympy, is_scored):
    """Once the rows are scored, what SymPy said is forgotten, so a view that compared again would call it."""
    files = data(), data("other", [(reference, RIGHT_BY_ALGEBRA[1]) for reference, _ in ROWS])
    if is_scored:
        sympy.opened.set()
    async with running(*files, size=(170, 45), preset="answer", rest=is_scored) as app:
        await app.until(lambda: sympy.threads)
        symbolic._reply.cache_clear()
        sympy.opened.clear()
        bursts = [("f", key) for key in FILTER_KEYS.values()] + [("f", "*")]
        bursts += [(key, "j") for key in BY_NAME if key not in ("q", "escape", "t")]
        for keys in bursts:
            app.post(*keys)
            await app.pilot.pause(0)
            while app.app.screen is not app.app.main:
                app.post("escape")
                await app.pilot.pause(0)
        assert app.app.is_running


async def test_the_other_fields_stay_out_of_the_queue_under_a_saved_slow_preset():
    records = [{"reference_answer": {"stem": "a", "A": "b"}, "response": {"stem": "x", "A": "y"}}]
    Path("run.json").write_text(json.dumps(records), encoding="utf-8")
    Path("stemreview.toml").write_text('preset = "answer"\n', encoding="utf-8")
    async with running(Path("run.json")) as app:
        assert app.session.scoring.every_field.progress == 1
        assert app.session.worklist.size == 1
