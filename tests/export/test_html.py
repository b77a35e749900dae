"""The report's figures and method, as a real browser shows them."""

import os
import re
import subprocess
import sys
from datetime import date, datetime
from hashlib import sha256
from pathlib import Path

import pytest

import stemreview
from stemreview.export.formats import export
from stemreview.export.html import figures
from stemreview.project.request import OpinionRequest
from tests.cli.running import run
from tests.export.reviews import correct, exported, judge, judged, of_pairs, of_scores, opened, opine
from tests.support import acceptance, write_records

pytestmark = pytest.mark.slow


def panel(page, section, name):
    """The lines of one contestant's table."""
    place = page.words(f"{section} caption bdi").index(name) + 1
    return page.words(f"{section} .card:nth-child({place}) tr")


def test_the_top_names_the_data_and_its_dates(show):
    path = write_records(Path("quiz/results/run.jsonl"), [("a", "b")])
    os.utime(path, (0, datetime(2024, 3, 9, 12).timestamp()))
    before = date.today()
    page = show(opened("quiz/results"))
    assert page.words("h1") == ["quiz/results"]
    assert page.words("#top time")[1] == "9 March 2024"
    assert before <= date.fromisoformat(page.run("document.querySelector('time').dateTime")) <= date.today()
    assert show(opened(path)).words("h1") == ["results/run"]


def test_the_lead_has_the_paired_test_where_separate_intervals_overlap(show):
    page = show(of_scores(100, old=range(70), new=range(80)))
    assert page.words("#lead h2") == ["new leads with 80.0%"]
    [verdict] = page.words(".verdict")
    assert "new is better (p = 0.002). The first alone is right on 10 items, and the other on 0" in verdict
    assert "+10.0 points (95% interval +" in verdict
    assert page.words(".ranking tbody tr") == ["1 new 80.0% 80/100", "2 old 70.0% 70/100 worse (p = 0.002)"]
    assert "may overlap although one is clearly better" in page.words("#intervals")[0]


@pytest.mark.parametrize(
    ("right", "heading", "verdicts"),
    [
        ({"a": range(5)}, "a scores 50.0%", []),
        (
            {"a": range(5), "b": range(6)},
            "b leads with 60.0%, but that may be chance",
            ["not enough to tell"],
        ),
        ({"a": range(5), "b": range(5, 10)}, "a and b tie at 50.0%", ["not enough to tell"]),
        (
            {"a": (), "b": range(9), "c": range(9)},
            "b and c tie at 90.0%",
            ["no item tells them apart", "b is better"],
        ),
        (dict.fromkeys("abcd", ()), "4 contestants tie at 0.0%", ["no item tells them apart"]),
    ],
)
def test_the_lead_claims_no_more_than_the_test(show, right, heading, verdicts):
    page = show(of_scores(10, **right))
    assert (page.words("#lead h2"), page.words(".verdict b")) == ([heading], verdicts)


def test_verdicts_decide_the_order_and_open_failures_qualify_it(show):
    review = of_scores(4, a=range(2), b=range(1))
    for item in (2, 3):
        judge(review, 1, item, "acceptable")
    page = show(review)
    assert page.words(".ranking tbody :is(th, .rate)") == ["b", "≥75.0%", "a", "≥50.0%"]
    assert page.words(".who b") == ["b", "a"]
    assert "open failures of a could still change the lead" in page.words(".unsettled")[0]
    for item in (3, 4):
        judge(review, 0, item, "unacceptable")
    assert show(review).words(".unsettled") == []


def test_different_item_sets_get_a_ranking_each(show):
    for name, pairs in (("a", [("x", "q")]), ("b", [("y", "y"), ("z", "q")]), ("c", [("x", "x")])):
        write_records(Path(f"data/{name}.jsonl"), pairs)
    page = show(opened("data"))
    assert page.words("#lead h2") == ["c leads with 100.0%, but that may be chance", "b scores 50.0%"]
    assert [page.texts(f".chart:nth-of-type({number}) .who b") for number in (1, 2)] == [["c", "a"], ["b"]]
    assert "not one ranking" in page.words("#warnings")[0]


def test_a_few_unshared_items_do_not_stop_the_lead(show):
    of_scores(97, old=range(70))
    page = show(of_scores(100, new=range(80)))
    assert page.words("#lead h2") == ["new leads with 80.0%"]
    assert "Left out: 3 items that only one answered" in page.words(".verdict")[0]
    assert "up to 100 items" in page.words("#top")[0]
    assert page.words("#warnings") == []


def test_the_figures(show):
    page = show(judged())
    assert page.words(".tiles b") == ["7", "4", "1", "2"]
    assert page.words(".contestant .bar")[:3] == [
        "strict 16.7% 1/6 3.0–56.4%",
        "normalized 50.0% 3/6 18.8–81.2%",
        "adjudicated 60.0% 3/5 23.1–88.2%",
    ]
    assert page.words(".ours td") == ["", "0 true pass", "1 false pass", "1 false fail", "1 true fail"]
    assert "both judged 1 prediction, and disagree on 1" in page.words(".pair")[0]


def test_the_bars_are_as_long_as_their_scores(show):
    shares = show(judged()).run(
        """[...document.querySelectorAll(".bar .value")].map((bar) =>
            bar.getBoundingClientRect().width / bar.parentNode.getBoundingClientRect().width)"""
    )
    assert shares == pytest.approx([1 / 6, 3 / 6, 3 / 5, 2 / 6, 2 / 6, 2 / 5], abs=0.005)


def test_a_bad_reference_stays_in_the_totals(show):
    review = of_scores(3, a=range(2), b=range(1))
    judge(review, 0, 2, "bad_reference")
    page = show(review)
    assert page.words(".tiles li")[:2] == ["3 of 6 predictions fail", "1 of 3 failures settled by a verdict"]
    assert page.words(".ledger :is(.name, td)") == [
        "bad reference",
        "1",
        "1",
        "unreviewed",
        "2",
        "2",
        "3",
        "3",
    ]


def test_a_false_pass_is_an_algorithm_error_for_each_contestant_that_wrote_it(show):
    review = of_scores(2, a=range(1), b=range(1))
    judge(review, 0, 1, "unacceptable")
    page = show(review)
    assert page.words(".tiles li")[-1] == "2 algorithm errors 0 false fails and 2 false passes"
    assert "the 2 algorithm errors above are 1 here" in page.words("#scorer")[0]
    page.click(".tiles a")
    assert page.words(".row .label") == ["algorithm error: false pass"] * 2


def test_a_corrected_reference_is_counted_apart_and_shown_on_its_rows(show):
    review = of_scores(2, a=range(2), b=range(1))
    correct(review, 0, 2, "wrong b")
    page = show(review)
    assert page.words(".ledger :is(.name, td)")[:3] == ["corrected reference", "1", "1"]
    assert page.words(".ledger small")[0].endswith("Of these, 1 fails it and stays open")
    assert page.words(".ranking tbody :is(th, .count)") == ["b", "2/2", "a", "1/2"]
    assert page.words(".row .corrected") == [
        f"the prediction {outcome} against this wrong b" for outcome in ("fails", "passes")
    ]


def test_the_exam(show):
    opinion = OpinionRequest(str(acceptance("exam/judges/correctness")))
    page = show(opened(acceptance("exam/dataset"), opinion=opinion))
    assert page.words("h1, #lead h2") == ["exam/dataset", "4_gemma and 5_json_gemma tie at 98.8%"]
    assert page.words(".strict .count") == [f"{count}/80" for count in (0, 0, 1, 0, 0)]
    assert page.words(".bar.normalized .count") == [f"{count}/80" for count in (79, 79, 29, 10, 6)]
    assert panel(page, "#climb", "3_llama_chat")[2:] == [
        "nfkc 9 0",
        "lower 0 0",
        "punct 0 0",
        "space 10 10 +10",
    ]
    assert panel(page, "#causes", "3_llama_chat")[:3] == ["extra-after 56", "extra-both 8", "unrelated 4"]
    assert re.findall(r"\d+", page.words("#opinion")[0]) == ["23", "44", "6", "7"]
    assert page.words(".outcome b").count("fails") == 197
    assert str(acceptance()) not in Path("out.html").read_text(encoding="utf-8")


def test_a_pass_that_needs_two_stages_counts_for_both(show):
    page = show(of_pairs(("a b", "AB"), ("c", "c"), stages=("lower", "space")))
    assert panel(page, "#climb", "pairs")[1:] == ["none 1", "lower 1 1", "space 1 2 +1"]


def test_a_stage_that_breaks_without_an_earlier_one_does_not_stop_the_report(show):
    Path("stemreview.toml").write_text(
        'stages = ["short", "slow"]\nstage.short.pattern = "a+!"\nstage.slow.pattern = "(a+)+$"\n'
    )
    page = show(of_pairs(("x", "x" + "a" * 60 + "!")))
    assert panel(page, "#climb", "pairs")[2] == "short not counted 1 +1"


def test_a_slow_rule_is_not_run_again_for_each_stage_on_much_text(show, monkeypatch):
    review = of_pairs(("7", "So the answer is 7"), preset="answer")
    assert "final-answer not counted 1 +1" not in panel(show(review), "#climb", "pairs")
    monkeypatch.setattr(figures, "_MOST_CHARACTERS_RESCORED", 10)
    assert "final-answer not counted 1 +1" in panel(show(review), "#climb", "pairs")


def test_a_loose_match_rule_is_a_step_of_its_own(show):
    page = show(of_pairs(("a", "a"), ("b", "B"), ("c", "a c"), stages=("lower",), match="contains"))
    assert panel(page, "#climb", "pairs")[1:] == ["none 1", "lower 1 2 +1", "match contains 1 3 +1"]


def test_an_opinion_is_tested_against_the_verdicts(show):
    rows = [{"reference": "a", "prediction": text, "judge": said == "y"} for text, said in ("by", "cy", "an")]
    review = of_pairs(*rows, opinion=OpinionRequest("judge"))
    judge(review, 0, 1, "acceptable")
    judge(review, 0, 2, "unacceptable")
    page = show(review)
    assert page.words(".opinion td b") == ["1", "1", "0", "0"]
    assert page.words(".row h3") == ["#1", "#2", "#3"]


def test_a_judge_gets_a_sentence_and_its_reasons_stay_text(show):
    review = of_pairs(("a", "b"), ("a", "c"), ("a", "a"), ("a", "A"))
    judge(review, 0, 1, "acceptable")
    opine(review, "m" * 60, (0, 2, None, "cut off"))
    opine(review, "org/<i>", (0, 1, True, "<img src=x> 同義\x1b"), (0, 3, False, ""))
    page = show(review, width=360)
    assert page.words(".judge")[1].startswith(
        "The LLM judge “org-i” agrees with 1 of 1 verdict (100.0%), and"
    )
    assert "the model “org/<i>”, not by people" in page.words("#opinions-note")[0]
    assert page.words(".remark") == [
        "passes, by the model org-i <img src=x> 同義‹ESC›",
        f"undecided, by the model {'m' * 60} cut off",
        "fails, by the model org-i",
    ]
    assert page.run("document.documentElement.scrollWidth") <= 360


def test_nothing_failing_and_nothing_left_to_count_are_said(show):
    assert "No prediction fails." in show(of_pairs(("a", "a"))).words("#causes")[0]
    review = of_pairs(("a", "b"))
    judge(review, 0, 1, "bad_reference")
    assert show(review).words("#lead h2, .bar.adjudicated") == [
        "No item is left to score",
        "adjudicated no items",
    ]


def test_the_printed_command_and_config_make_the_same_page(show):
    Path("stemreview.toml").write_text(
        'stages = ["space", "tail", "spelling", "lower"]\nsplit_references = "\\t"\n'
        "[stage.tail]\npattern = '\\(.*\"'\nside = 'prediction'\n"
        '[stage.spelling.mapping]\ncolour = "color"\n"\\u200b" = ""\n'
    )
    write_records(Path("my data/it's.jsonl"), [("hue\tcolor", 'colour\u200b ("x"'), ("a", "b")])
    review = opened("my data", match="prefix")
    review.set_pipeline(review.pipeline.toggled("nfkc"))
    judge(review, 0, 2, "acceptable")
    page = show(review, limit=7)
    assert page.words(".bar.normalized .count") == ["1/2"]
    Path("stemreview.toml").unlink()
    Path("report.toml").write_text(page.texts("#config")[0], encoding="utf-8")
    script = f'stemreview() {{ "$PYTHON" -m stemreview "$@"; }}\n{page.texts("#command")[0]}'
    subprocess.run(["bash", "-c", script], env={**os.environ, "PYTHON": sys.executable}, check=True)
    again, first = (Path(name).read_text(encoding="utf-8") for name in ("report.html", "out.html"))
    # The date comes before <main>, and midnight may fall between the two.
    assert again.split("<main>")[1] == first.split("<main>")[1]


def test_files_are_hashed_unless_they_changed_after_loading():
    review = judged()
    Path("data/small.jsonl").write_text("changed")
    assert export(review, "html", Path("out.html")) == 8
    text = Path("out.html").read_text(encoding="utf-8")
    files = ("data/large.jsonl", "annotations/first.verdicts.jsonl", "annotations/second.verdicts.jsonl")
    assert re.findall("<code>([0-9a-f]{64})<", text) == [
        sha256(Path(file).read_bytes()).hexdigest() for file in files
    ]
    assert "changed or gone since it was read" in text


@pytest.mark.parametrize("working_folder", ["secret", "secret/quiz", "elsewhere/deep", "/"])
def test_no_absolute_path_is_in_the_page(tmp_path, monkeypatch, working_folder):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    data = tmp_path / "secret/quiz"
    write_records(data / "a.jsonl", [("a", "b")])
    (data / "broken.jsonl").write_text("{")
    (tmp_path / working_folder).mkdir(parents=True, exist_ok=True)
    monkeypatch.chdir(tmp_path / working_folder)
    evaluation = stemreview.load(data, annotations=tmp_path / "secret/logs")
    evaluation.mark("a", "acceptable", item=1)
    evaluation.export(tmp_path / "out.html")
    text = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert all(name in text for name in ("a.jsonl", "broken.jsonl", "logs/tester.verdicts.jsonl"))
    assert [word for word in (tmp_path.name, "secret/quiz", "secret/logs") if word in text] == []


def test_the_command_keeps_a_relative_path_and_what_lies_beside_it(monkeypatch):
    write_records(Path("project/data/a.jsonl"), [("a", "b")])
    for folder in ("project/annotations", "elsewhere"):
        Path(folder).mkdir()
    monkeypatch.chdir("elsewhere")
    run("export", "../project/data", "-o", "out.html")
    text = Path("out.html").read_text(encoding="utf-8")
    assert "export ../project/data" in text
    assert "--annotations ../project/annotations" in text


def test_a_blind_report_holds_nothing_of_rows_that_its_reviewer_has_not_judged():
    review = of_pairs(("a", "b"), ("c", "c"), ("d", "e"), reviewer="second")
    judge(review, 0, 1, "acceptable", "hidden note")
    correct(review, 0, 2, "hidden correction")
    judge(review, 0, 3, "unacceptable", "shared note")
    opine(review, "m", (0, 1, True, "hidden reason"))
    blind = opened("data/pairs.jsonl", blind=True)
    judge(blind, 0, 3, "unacceptable")
    text = exported(blind, "html").read_text(encoding="utf-8")
    assert "shared note" in text
    assert re.findall('hidden (?:note|correction|reason)|"label":"(?:algorithm|corrected)', text) == []
