"""The next step, the headline and the counts of work, as a reviewer sees them at 80x24."""

import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from stemreview.cli import commands
from stemreview.tui import guide
from tests.support import SAMPLE, write_records
from tests.tui.driver import running

pytestmark = pytest.mark.medium

WRONG = [
    (f"answer {word}", word[::-1] * 4) for word in ("xylophone", "quartz", "jukebox", "fjord", "glyph", "vex")
]
NUMBERED = [(f"What is {word}?", f"{number}. What is {word}?") for number, word in enumerate("abcdefgh", 1)]
RIGHT = [("same", "same")]


def run_of(rows, name="run"):
    return write_records(Path(f"runs/{name}.jsonl"), rows)


def next_step(app):
    """The lines between the panes and the footer, but for the status."""
    lines = app.screen.rpartition("╯\n")[2].split("\n")
    return lines[0].strip()


async def test_a_run_of_like_verdicts_offers_the_group_and_no_pane_moves():
    async with running(run_of(WRONG)) as app:
        height = app.app.main.detail.rows
        await app.press("m", "m")
        assert next_step(app).startswith("The scorer is wrong on 0 of 2 judged rows")
        await app.press("m")
        assert next_step(app).startswith("b judges all 3 open rows of the group “unrelated”")
        assert app.app.main.detail.rows == height
        await app.press("m")
        assert "all 2 open rows" in next_step(app)
        await app.press("u")
        assert "all 3 open rows" in next_step(app)
        await app.click("judges all")
        assert "3 of 3 open rows" in app.screen


@pytest.mark.parametrize("keys", ["mam", "fzmmm", "ggmmm"])
async def test_no_group_is_offered_after_mixed_verdicts_in_a_sample_or_without_groups(keys):
    async with running(run_of(WRONG)) as app:
        await app.press(*keys)
        assert "at once" not in app.screen


async def test_the_best_suggestion_is_offered_with_its_effect_until_it_is_seen():
    async with running(run_of(NUMBERED + WRONG)) as app:
        await app.press("a")
        assert "item-number" not in next_step(app)
        await app.press("a")
        assert next_step(app) == "S suggests +item-number: it mends 2 of 2 scorer errors, passes 8 more rows."
        await app.press("a")
        assert (
            next_step(app) == "S +item-number passes 8 more rows   b judges this group's 5 open rows at once"
        )
        await app.press("S", "escape", "a")
        assert "item-number" not in next_step(app)
        await app.press("a")
        assert "+item-number passes 8 more rows" in next_step(app)
        await app.press("S", "1")
        assert "8/14" in app.line("▸")
        assert app.status.endswith("8 rows now pass · WER 55.56% → 33.33%")
        assert "item-number" not in next_step(app)


async def test_no_key_waits_for_the_search_and_a_verdict_cancels_it(monkeypatch):
    searches = []

    def endless(results, *, limit, tick):
        searches.append(threading.current_thread())
        while True:
            tick()

    monkeypatch.setattr(guide, "suggest", endless)
    async with running(run_of(NUMBERED)) as app:
        app.post("a", "a")
        await app.until(lambda: searches)
        app.post("a")
        await app.until(lambda: len(searches) == 2 and not searches[0].is_alive())
        await app.press("u", "u")
        await app.until(lambda: not any(thread.is_alive() for thread in searches))
        assert "1 saved" in app.line("stemreview")


async def test_thousands_of_verdicts_start_no_search_unasked():
    rows = [(f"r{number}", f"1. r{number}") for number in range(2001)]
    async with running(run_of(rows)) as app:
        await app.press("b", "a")
        assert "S looks for a pipeline that mends 2,001 scorer errors" in app.line("e exports")
        assert app.line("stemreview").endswith(" 2,001 saved")


async def test_the_end_says_what_changed_and_offers_the_export_and_the_repair():
    run_of(
        [(reference, reference if place < 5 else "?!") for place, (reference, _) in enumerate(NUMBERED)], "a"
    )
    run_of(NUMBERED, "b")
    async with running(Path("runs")) as app:
        await app.press("b", "m")
        assert next_step(app) == "✓ a is done: still 62.5%. Space goes on to 8 open fails."
        await app.press("space", "b", "a")
        assert next_step(app) == "✓ Review done. b 0.0% → 100.0%. b now leads."
        assert "S +item-number mends 8 of 8 scorer errors, passes 8 more rows" in app.line("e exports")
        await app.press("S", "1")
        assert next_step(app) == "✓ Review done. No score has changed."
        assert "wrong on 0 of 11 judged rows" in app.line("e exports")
        await app.click("exports")
        assert "jsonl" in app.screen


async def test_the_end_counts_unsure_rows_and_keeps_the_score_a_lower_bound():
    async with running(run_of(WRONG[:3] + RIGHT)) as app:
        await app.press("a", "m", "s")
        assert next_step(app) == "✓ Done but for 1 unsure. The score went 25.0% → ≥50.0%."


async def test_data_without_fails_is_not_called_a_finished_review():
    async with running(run_of(RIGHT)) as app:
        assert next_step(app) == ""
        assert "judged" not in app.screen


async def test_thousands_of_fails_offer_a_sample_until_the_review_is_under_way():
    async with running(run_of([(f"r{number}", "no") for number in range(2000)])) as app:
        assert next_step(app) == "f z estimates the true score from a random sample: 2,000 fails are open."
        await app.press("f", "z")
        assert next_step(app).startswith("sample: no estimate yet")
        await app.press("escape", *"ms" * 5)
        assert "random sample" not in app.screen


async def test_a_sample_is_offered_beside_the_preset():
    async with running(run_of([(str(number), f"So \\boxed{{{number}}}") for number in range(1200)])) as app:
        assert "preset answer" in next_step(app)
        assert "f z judges a sample" in next_step(app)


async def test_the_queue_opens_at_its_top_although_that_row_is_late_in_the_file():
    async with running(run_of([*WRONG * 250, *NUMBERED])) as app:
        assert (app.current, app.session.worklist.place) == ("1501", 1)


async def test_the_score_after_review_is_the_headline_and_orders_the_board():
    async with running(SAMPLE) as app:
        assert "after review" not in app.screen
        await app.press("l", "home", "b", "a", "O")
        assert app.line("contestant").split()[:6] == [
            "contestant",
            "after",
            "review",
            "correct",
            "raw",
            "score",
        ]
        first = app.screen.split("\n")[2].split()
        assert first[1:3] == ["2_numbered", "≥93.8%"]
        assert first[4:7] == ["45..48", "24/48", "50.0%"]


async def test_the_app_and_every_report_round_an_interval_once():
    """Wilson's upper bound for 2,103 of 2,620 is 0.817468, which gives 81.8% by way of 0.8175."""
    path = run_of(RIGHT * 2103 + [("same", "other")] * 517)
    async with running(path) as app:
        assert "78.7–81.7%" in app.line("▸")
    for command in ("score", "export --format markdown", "export --format html"):
        assert "78.7–81.7%" in CliRunner().invoke(commands, [*command.split(), str(path)]).stdout


async def test_a_correction_counts_as_work_and_a_pass_that_fails_it_is_open():
    path = run_of([("Sydney", "Sydney"), ("Pari", "Paris")])
    for item, reference in (("1", "Canberra"), ("2", "Paris")):
        flags = ["--item", item, "--verdict", "bad_reference", "--reference", reference]
        assert (
            CliRunner()
            .invoke(commands, ["mark", str(path), "--annotations", "annotations", *flags])
            .exit_code
            == 0
        )
    async with running(path) as app:
        assert app.line("stemreview").endswith(" 2 saved")
        assert app.line("▸").split()[2] == "≥50.0%"
        assert app.line("▸").endswith(" 1/2")
        assert "✎ corrected" in app.screen
        assert "Review done" not in app.screen
        await app.press("space", "m")
        assert "Review done" in app.screen


async def test_work_is_counted_in_rows_and_survives_a_toggle_and_a_restart():
    path = run_of(NUMBERED + WRONG)
    async with running(path) as app:
        await app.press("b", "a")
        assert app.line("stemreview").endswith(" 8 saved")
        assert app.line("▸").endswith(" 8/14")
        await app.press("5")
        assert app.line("▸").endswith(" 8/14")
    async with running(path) as app:
        assert app.line("stemreview").endswith(" 8 saved")
        await app.press("m")
        assert app.line("stemreview").endswith(" 9 saved")
        await app.press("u")
        assert app.line("stemreview").endswith(" 8 saved")
    async with running(path, reviewer="second") as app:
        assert "saved" not in app.line("stemreview")
        assert app.line("▸").endswith(" 8/14")


async def test_what_says_nothing_about_this_data_is_left_out():
    async with running(run_of(WRONG), size=(200, 40)) as app:
        absent = ("field text", "risky", "after review", "h l", "v compare")
        assert [text for text in absent if text in app.screen] == []


async def test_the_footer_teaches_the_way_on_and_out_at_80_columns():
    async with running(SAMPLE) as app:
        footer = app.screen.split("\n")[-1]
        assert footer == " m model error  a algorithm error  h l contestant  e export  q quit  ? help"
        await app.click("l contestant")
        assert app.contestant == "2_numbered"


async def test_a_group_has_the_name_of_its_cause():
    async with running(SAMPLE) as app:
        await app.press("/", "#", "2", "8", "enter")
        assert "#28 FAIL truncated" in app.screen
        assert "│ truncated " in app.screen
