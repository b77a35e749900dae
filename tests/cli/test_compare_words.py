"""The difference in word error rate, wherever two contestants are compared."""

from pathlib import Path

import pytest

import stemreview
from tests.cli.running import mark, run, run_json
from tests.support import write_records
from tests.tui.driver import running

SAID = "we leave the house at noon on the first day".split()  # noqa: SIM905
PAIR = ("runs", "--contestant", "old", "--contestant", "new")
SENTENCE = "WER 10.00% to 20.00%: +10.00 points (95% interval +10.00 to +10.00)"


def transcribe(name, errors, ids=None):
    """Each item has ten words, of which the first few are heard wrongly."""
    records = (
        {"id": item, "reference": " ".join(SAID), "prediction": " ".join(["um"] * count + SAID[count:])}
        for item, count in zip(ids or range(len(errors)), errors, strict=True)
    )
    write_records(Path(f"runs/{name}.jsonl"), records)


@pytest.fixture
def runs():
    transcribe("old", [1] * 40)
    transcribe("new", [2] * 40)


def figures(*options):
    [pair] = run_json("compare", *PAIR, *options)["pairs"]
    return [pair["first_wer"], pair["second_wer"], pair["wer_difference"], *pair["wer_difference_interval"]]


@pytest.mark.usefixtures("runs")
def test_every_format_gives_the_difference_and_its_method():
    assert figures() == pytest.approx([0.1, 0.2, 0.1, 0.1, 0.1])
    assert stemreview.load("runs").compare("old", "new")["pairs"] == run_json("compare", *PAIR)["pairs"]
    for printed in ("text", "markdown"):
        output = run("compare", *PAIR, "--format", printed).stdout
        assert SENTENCE in output
        assert "paired bootstrap" in output
    transcribe("third", [0] * 40)
    for printed in ("text", "markdown"):
        assert "-20.00 to -20.00" in run("compare", "runs", "--format", printed).stdout


@pytest.mark.usefixtures("runs")
def test_the_gate_passes_on_equal_outcomes_and_warns_of_the_word_errors():
    assert f"word errors, which rose. {SENTENCE}" in run("compare", *PAIR, "--fail-if-worse").stderr


def test_only_shared_items_count_in_whatever_order():
    transcribe("old", [1, 2, 9], "abc")
    transcribe("new", [7, 4, 1], "dba")
    assert figures() == pytest.approx([0.15, 0.25, 0.1, 0, 0.2])
    assert "rough, since they differ on only 1 item" in run("compare", *PAIR).stdout


def test_verdicts_count_only_when_asked_for():
    transcribe("old", [1, 2, 3])
    transcribe("new", [4, 2, 9])
    mark("runs", "0", "acceptable", "--contestant", "new")
    mark("runs", "2", "bad_reference", "--contestant", "new")
    assert figures()[:2] == pytest.approx([0.2, 0.5])
    assert figures("--adjudicated")[:2] == pytest.approx([0.15, 0.1])


def test_repeated_samples_do_not_narrow_the_interval():
    errors = [0, 3, 1, 0, 5, 2]
    transcribe("old", [1] * 6)
    transcribe("new", errors)
    once = figures()
    transcribe("old", [1] * 24, [*range(6)] * 4)
    transcribe("new", errors * 4, [*range(6)] * 4)
    assert figures() == pytest.approx(once)


def test_identical_runs_say_so():
    transcribe("old", [1, 2])
    transcribe("new", [1, 2])
    assert figures()[2:] == [0, 0, 0]
    assert "0.00 points, with as many errors on every item" in run("compare", *PAIR).stdout


def test_short_answers_have_no_word_error_rate():
    for name in ("old", "new"):
        write_records(Path(f"runs/{name}.jsonl"), [{"id": 1, "reference": "Paris", "prediction": name}])
    assert "wer_difference" not in run_json("compare", *PAIR)["pairs"][0]
    assert "WER" not in run("compare", *PAIR).stdout


@pytest.mark.usefixtures("runs")
async def test_the_compare_screen_follows_a_swap():
    async with running(Path("runs")) as app:
        await app.press("v")
        await app.until_shown("WER 20.00% to 10.00%: -10.00 points")
        await app.press("s")
        await app.until_shown(SENTENCE)
