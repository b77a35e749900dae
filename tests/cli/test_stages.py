from pathlib import Path

from tests.cli.running import run, run_json
from tests.support import SAMPLE, acceptance

ORDER = (
    "reasoning run-on item-number field-label final-answer boxed nfkc invisible accents "
    "chinese-numerals whisper-english last-number numbers lower trim punct ascii-punct cmrc-punct "
    "basic-only articles collapse space simplified"
)


def test_the_catalogue_is_in_its_order_after_the_users_stages():
    Path("stemreview.toml").write_text("[stage.own]\npattern = 'x'")
    found = run_json("stages")
    assert " ".join(stage["name"] for stage in found["catalogue"]) == f"own {ORDER}"
    assert [stage["name"] for stage in found["catalogue"] if stage["on"]] == found["presets"]["default"]
    table = run("stages").stdout
    assert all(name in table for name in (*ORDER.split(), *found["presets"], *found["match_rules"]))


def test_the_exam_climbs_stage_by_stage():
    contestants = run_json("stages", acceptance("exam/dataset"))["contestants"]
    assert [[rung["passed"] for rung in contestant["climb"]] for contestant in contestants[3:]] == [
        [0, 64, 64, 64, 79],
        [0, 63, 63, 63, 79],
    ]
    assert [contestant["if_toggled"]["item-number"] for contestant in contestants] == [6, 31, 10, 80, 80]
    assert [contestant["if_toggled"]["nfkc"] for contestant in contestants] == [4, 22, 1, 66, 66]


def test_the_table_gives_passes_after_each_stage_and_changes_if_toggled():
    lines = [" ".join(line.split()) for line in run("stages", SAMPLE).stdout.splitlines()]
    assert {"raw text 29 18 8 0 10", "+ space 40 24 17 31 11", "item-number on +2 +20 · · +1"} <= set(lines)


def test_the_climb_under_all_fields_ends_at_the_score():
    climbs = run_json("stages", SAMPLE, "--field", "all")["contestants"]
    scores = run_json("score", SAMPLE, "--field", "all")["contestants"]
    assert [step["climb"][-1]["passed"] for step in climbs] == [score["passed"] for score in scores]
