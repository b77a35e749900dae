import json
import subprocess
import sys

import pytest

from benchmarks.data import Scratch
from benchmarks.figures import DisagreementError, Figure, check_counts
from stemreview.opening import open_review
from stemreview.project.request import Request
from stemreview.scorer import Cause
from tests.support import ROOT, SAMPLE

MEASURES = {
    "`score`",
    "`score`, peak memory",
    "a `Scorer` call for each pair",
    "`Scorer.many`",
    "`score`, with WER",
    "`Scorer.many` and `word_edits`",
    "toggle to the default pipeline",
    "toggle one stage off, mean of four",
    "toggle to a pipeline seen before",
    "first frame",
    *(
        name + state
        for name in ("key to paint", "toggle to first rows", "verdict to next row")
        for state in ("", ", while scoring")
    ),
    "the app, peak memory",
    "slowest key on long pairs",
    "slowest toggle on long pairs",
    "`suggest`, default pipeline",
    "`suggest`, `--preset answer`",
    "first row, with 40 verdicts",
    "the report",
    *(
        f"{name}, {what}"
        for name in (
            "`score`, verdicts on repeated ids",
            "`import` of an export",
            "`import` of another table",
        )
        for what in ("time", "memory")
    ),
    *(
        f"`{name}`, {what}"
        for name in ("score", "export", "causes", "suggest")
        for what in ("time", "memory")
    ),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
@pytest.mark.slow
def test_a_tiny_run_reports_every_measure_with_counts_that_agree(tmp_path):
    pytest.importorskip("jiwer")
    page = tmp_path / "page.md"
    page.write_text("before\n<!-- opening -->\nold\n<!-- end -->\nafter\n")
    sizes = ["--rows", "400", "--tile-rows", "400", "--keys", "2", "--language", "chinese"]
    places = ["--tile", SAMPLE, "--scratch", tmp_path / "scratch", "--update", page]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *sizes, *places], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    rows = [line[2:-2].split(" | ") for line in done.stdout.splitlines() if "×" in line]
    assert {row[0] for row in rows} == MEASURES
    assert {row[1] for row in rows if row[0] == "`score`"} == {"Chinese, 400", "tiled, 400"}
    assert "all pass counts agree" in done.stdout
    first, *_, figure, _, last = page.read_text().splitlines()
    assert (first, last) == ("before", "after")
    assert figure.startswith("| first row, with 40 verdicts")


@pytest.mark.medium
@pytest.mark.parametrize("language", ["Chinese", "English"])
def test_generated_data_is_seeded_and_like_an_exam(tmp_path, language):
    data, again = (Scratch(tmp_path / name).generated(language, 2000) for name in ("one", "two"))
    for path in data.iterdir():
        text = path.read_text(encoding="utf-8")
        assert text == (again / path.name).read_text(encoding="utf-8")
        assert text == json.dumps(json.loads(text), indent=1, ensure_ascii=False)
    results = open_review(Request((data,))).results.finish()
    assert len(set(results.dataset.contestants[0].items.references["stem"])) == 400
    assert 0.7 < sum(results.tally(number).passed for number in results.numbers) / 2000 < 0.8
    assert set(results.cause_counts(0)) == set(Cause) - {Cause.NO_ANSWER, Cause.RECORDED}
    raw = results.under(results.pipeline.with_stages(())).finish()
    assert sum(raw.tally(number).passed for number in raw.numbers) / 2000 < 0.15


def test_counts_that_differ_stop_the_benchmark():
    with pytest.raises(DisagreementError, match="jiwer counts"):
        check_counts([3, 4], [3, 5], "jiwer")


@pytest.mark.parametrize(
    ("target", "cells"),
    [
        ({"at_least": 4}, ["4.00× as fast", "≥ 4", "met"]),
        ({"at_least": 5}, ["4.00× as fast", "≥ 5", "**missed**"]),
        ({"at_most": 0.25}, ["0.25×", "≤ 0.25", "met"]),
        ({"at_most": 0.2}, ["0.25×", "≤ 0.2", "**missed**"]),
    ],
)
def test_a_figure_says_whether_its_target_is_met(target, cells):
    assert Figure("measure", "data", 1.0, 4.0, "baseline", **target).cells()[-3:] == cells
