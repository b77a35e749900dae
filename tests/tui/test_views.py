"""The views, which are plain functions from a session to styled lines."""

from pathlib import Path

from stemreview.project import Request
from stemreview.tui import Launch
from stemreview.tui.keys import BY_NAME
from stemreview.tui.opening import open_session
from stemreview.tui.screens.main import MainScreen
from stemreview.tui.views.board import board
from stemreview.tui.views.detail import detail
from stemreview.tui.views.pages import help_page
from tests.support import SAMPLE, case, write_records


def opened(*paths):
    launch = Launch(Request(paths, annotations=Path("annotations")))
    return open_session(launch, lambda *_: None, None)


def texts(lines):
    return ["".join(text for text, _ in line) for line in lines]


def detail_text(session):
    return "\n".join(texts(detail(session, session.worklist.current, 70, 30)))


def test_a_coarse_diff_says_so():
    long = case("diff-long")
    pair = long["reference"] * long["repeat"], long["prediction"] * long["repeat"]
    assert "part of this diff is coarse" in detail_text(opened(write_records(Path("run.jsonl"), [pair])))


def test_the_normalized_view_shows_what_is_compared():
    session = opened(SAMPLE)
    session.normalized = True
    assert "1236名學生參加校外教學每9人" in detail_text(session)


def test_the_help_lists_every_key_and_every_key_has_an_action():
    page = "\n".join(texts(help_page(100)))
    assert all(key.does in page for key in BY_NAME.values())
    screen = MainScreen(opened(SAMPLE), reload=lambda: None)
    assert all(callable(getattr(screen, f"do_{key.action}")) for key in BY_NAME.values())


def test_long_names_are_told_apart_at_80_columns():
    names = ["samples_gsm8k_2026-01-01T10-00-00_flexible", "samples_gsm8k_2026-01-01T10-00-00_strict"]
    session = opened(*(write_records(Path(f"{name}.jsonl"), [("a", "b")]) for name in names))
    headings, flexible, strict = texts(board(session, 79, 5))
    assert "judged" in headings
    assert "_flexible " in flexible
    assert "_strict " in strict


def test_names_that_differ_in_folder_and_in_task_stay_apart(tmp_path):
    for model in ("alpha", "gamma"):
        for task in ("biology", "physics"):
            name = f"samples_mmlu_high_school_{task}_2025-01-02T03-04-05.678901.jsonl"
            write_records(tmp_path / model / name, [("a", "b")])
    shown = [line[2:].split()[0] for line in texts(board(opened(tmp_path), 79, 5))[1:]]
    assert len(set(shown)) == 4
    assert all(("alpha" in name or "gamma" in name) and ("bio" in name or "phy" in name) for name in shown)
