"""The report, as a real browser shows it."""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest

from stemreview.data.options import ReadOptions
from stemreview.export.formats import export
from stemreview.export.html import listing
from stemreview.project.request import OpinionRequest
from tests.export.browser import Browser
from tests.export.reviews import exported, judge, judged, of_pairs, opened, opine
from tests.support import SAMPLE, acceptance, case, write_records

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def show(browser):
    """Opens a review's report. Afterwards the page must have asked for nothing, and met no error."""

    def show(review, only="all", **screen):
        browser.open(exported(review, "html", only=only), **screen)
        return browser

    yield show
    browser.run("0")
    asked = [event["request"]["url"] for event in browser.reported("Network.requestWillBeSent")]
    assert [url for url in asked if url != "data:,"] == [Path("out.html").absolute().as_uri()]
    assert browser.reported("Runtime.exceptionThrown") == browser.reported("Log.entryAdded") == []


def words(page, selector):
    return [" ".join(text.split()) for text in page.texts(selector)]


def choose(page, name, value):
    page.run(
        f"{{ const box = document.forms.filters.elements.{name}; box.value = {json.dumps(value)};"
        "box.dispatchEvent(new Event('input', {bubbles: true})) }"
    )
    return words(page, ".row h3")


def test_the_figures(show):
    page = show(judged())
    assert words(page, ".tiles b") == ["7", "4", "1", "1", "1"]
    assert words(page, ".contestant .bar")[:3] == [
        "strict 16.7% 1/6 3.0–56.4%",
        "normalized 50.0% 3/6 18.8–81.2%",
        "adjudicated 60.0% 3/5 23.1–88.2%",
    ]
    assert words(page, "#climb tbody tr") == ["large 1 1 1 3 +2 3 6", "small 2 2 2 2 2 6"]
    assert words(page, ".ours td") == ["", "0 true pass", "1 false pass", "1 false fail", "1 true fail"]
    assert "both judged 1 prediction, and disagree on 1" in words(page, ".pair")[0]


def test_the_bars_are_as_long_as_their_scores(show):
    shares = show(judged()).run(
        """[...document.querySelectorAll(".bar .value")].map((bar) =>
            bar.getBoundingClientRect().width / bar.parentNode.getBoundingClientRect().width)"""
    )
    assert shares == pytest.approx([1 / 6, 3 / 6, 3 / 5, 2 / 6, 2 / 6, 2 / 5], abs=0.005)


def test_the_exam(show):
    opinion = OpinionRequest(str(acceptance("exam/judges/correctness")))
    page = show(opened(acceptance("exam/dataset"), opinion=opinion))
    assert words(page, ".strict .count") == [f"{count}/80" for count in (0, 1, 0, 0, 0)]
    assert words(page, ".normalized .count") == [f"{count}/80" for count in (6, 29, 10, 79, 79)]
    assert words(page, "#causes tbody tr")[2] == "3_llama_chat 0 56 0 8 1 1 4 70"
    assert re.findall(r"\d+", words(page, "#opinion")[0]) == ["23", "44", "6", "7"]
    assert words(page, ".outcome b").count("fails") == 197


def test_an_opinion_is_tested_against_the_verdicts(show):
    rows = [{"reference": "a", "prediction": text, "judge": said} for text, said in ("by", "cy", "an")]
    review = of_pairs(
        *({**row, "judge": row["judge"] == "y"} for row in rows), opinion=OpinionRequest("judge")
    )
    judge(review, 0, 1, "acceptable")
    judge(review, 0, 2, "unacceptable")
    page = show(review)
    assert words(page, ".opinion td b") == ["1", "1", "0", "0"]
    assert words(page, ".row h3") == ["pairs #1", "pairs #2", "pairs #3"]


def test_a_judge_gets_a_sentence_and_its_reasons_stay_text(show):
    review = of_pairs(("a", "b"), ("a", "c"), ("a", "a"), ("a", "A"))
    judge(review, 0, 1, "acceptable")
    opine(review, "m" * 60, (0, 2, None, "cut off"))
    opine(review, "org/<i>", (0, 1, True, "<img src=x> 同義\x1b"), (0, 3, False, ""))
    page = show(review, width=360)
    assert words(page, ".judge")[1] == (
        "The LLM judge “org-i” agrees with 1 of 1 verdict (100.0%), and on the same rows the scoring "
        "algorithm agrees with 0 (0.0%)."
    )
    assert "the model “org/<i>”, not by people" in words(page, "#opinions-note")[0]
    assert words(page, ".remark") == [
        "passes, by the model org-i <img src=x> 同義‹ESC›",
        f"undecided, by the model {'m' * 60} cut off",
        "fails, by the model org-i",
    ]
    assert page.run("document.documentElement.scrollWidth") <= 360


def test_a_loose_match_rule_is_a_step_of_its_own(show):
    page = show(of_pairs(("a", "a"), ("b", "B"), ("c", "a c"), stages=("lower",), match="contains"))
    assert words(page, "#climb tbody tr") == ["pairs 1 2 +1 3 +1 3"]


def test_rows_show_their_diffs_verdicts_and_notes(show):
    page = show(judged())
    assert page.texts('[data-label="algorithm_error"] .prediction mark') == ["答案"]
    assert page.texts('[data-label="false_pass"] .reference .forgiven') == ["."]
    assert words(page, '[data-label="conflict"] .said') == [
        "acceptable, by first close enough",
        "unacceptable, by second not a colour",
    ]
    assert page.texts('[data-group="missing"] .prediction') == ["missing"]


def test_the_filters(show):
    page = show(judged())
    every = words(page, ".row h3")
    assert len(every) == 8
    assert choose(page, "label", "bad_reference") == ["large #5", "small #5"]
    assert choose(page, "contestant", "1") == ["small #5"]
    assert page.texts("output, #no-match") == ["1 of 8 shown"]
    assert choose(page, "group", "missing") == []
    assert page.texts("#no-match")
    page.run("document.forms.filters.elements.clear.click()")
    assert words(page, ".row h3") == every
    assert choose(page, "search", "多了") == ["large #2"]
    assert choose(page, "search", "ＡＭＡＺＯＮ") == ["small #1"]
    assert choose(page, "search", "#6") == ["large #6", "small #6"]


@pytest.mark.parametrize(
    ("link", "rows"), [('[data-group="missing"]', ["small #4"]), ('[data-label="false_pass"]', ["large #3"])]
)
def test_a_count_leads_to_its_rows(show, link, rows):
    page = show(judged())
    page.run(f"document.querySelector('a{link}').click()")
    assert words(page, ".row h3") == rows


def test_without_scripts_every_row_is_there(show):
    page = show(judged(), scripts=False)
    assert (len(page.texts(".row")), page.texts("form")) == (8, [])


def test_only_chooses_the_rows_and_leaves_the_figures(show):
    page = show(judged(), only="passes")
    assert words(page, ".outcome") == ["passes"] * 5
    assert words(page, ".normalized .count") == ["3/6", "2/6"]


def test_tags_entities_and_double_spaces_are_literal(show):
    given = case("export-html")
    page = show(of_pairs((given["reference"], given["prediction"]), stages=()))
    assert page.texts(".reference, .prediction") == [given["reference"], given["prediction"]]
    assert b'<meta charset="utf-8">' in Path("out.html").read_bytes()[:1024]


def test_markup_stays_text_wherever_users_write(show):
    text = "\"'></script></pre><u onclick=x>{{7*7}}</u><img src=x><!--"
    Path("stemreview.toml").write_text(
        f"stages = [{json.dumps(text)}]\nstage.{json.dumps(text)}.mapping.z = 'y'"
    )
    record = {"id": text, "question": text, "reference": ["0", text * 3], text: text, "other": "0"}
    path = write_records(Path("<u>.jsonl"), [record])
    review = opened(path, reading=ReadOptions(prediction_keys=(text, "other")), reviewer=text)
    judge(review, 0, 1, "unacceptable", text)
    page = show(review)
    assert page.run('document.querySelectorAll("u, img, [onclick]").length + document.scripts.length') == 1
    for selector in (".who b", "#climb th bdi", ".name", ".prediction", ".said bdi", ".note"):
        assert any(shown.endswith(text) for shown in page.texts(selector)), selector
    assert len(choose(page, "search", f"#{text}")) == 1


def test_controls_are_marks_and_direction_is_isolated(show):
    given = case("display-rtl")
    page = show(
        of_pairs((given["reference"], given["prediction"]), ("ok", "\u202e\0\x1b\ud800 far off"), stages=())
    )
    assert page.texts(".prediction") == [given["prediction"], "‹RLO›‹NUL›‹ESC›‹U+D800› far off"]
    assert page.run(
        """[...document.querySelectorAll(".prediction .text")].map(getComputedStyle)
            .map((style) => `${style.direction} ${style.unicodeBidi}`)"""
    ) == ["rtl isolate", "ltr isolate"]


def test_a_long_text_keeps_its_difference_and_says_what_is_left_out(show):
    same = " ".join(map(str, range(20_000)))
    page = show(of_pairs((f"{same} cat {same}", f"{same} dog {same}")))
    assert page.texts(".prediction mark") == ["dog"]
    assert [text.endswith("characters left out") for text in page.texts(".prediction .gap")] == [True, True]
    assert Path("out.html").stat().st_size < 50_000


def test_the_cap_is_shared_among_contestants_and_keeps_rare_kinds(show, monkeypatch):
    monkeypatch.setattr(listing, "MOST_LISTED", 12)
    for name, fails in (("a", 40), ("b", 2), ("c", 40)):
        pairs = [("right", "other" if number < fails else "right") for number in range(40)]
        write_records(Path(f"data/{name}.jsonl"), [*pairs, ("2.5", "25" if name == "c" else "2.5")])
    page = show(opened("data"))
    assert Counter(page.texts(".name")) == {"a": 5, "b": 2, "c": 5}
    assert words(page, ".row h3")[-1] == "c #41"
    assert "12 of 83" in words(page, "#capped")[0]


def test_different_item_sets_get_a_chart_each(show):
    for name, pairs in (("a", [("x", "x")]), ("b", [("y", "y"), ("z", "q")]), ("c", [("x", "q")])):
        write_records(Path(f"data/{name}.jsonl"), pairs)
    page = show(opened("data"))
    assert [page.texts(f".chart:nth-of-type({number}) .who b") for number in (1, 2)] == [["a", "c"], ["b"]]
    assert "not one ranking" in words(page, "#warnings")[0]


def test_nothing_failing_and_nothing_left_to_count_are_said(show):
    assert "No prediction fails." in words(show(of_pairs(("a", "a"))), "#causes")[0]
    review = of_pairs(("a", "b"))
    judge(review, 0, 1, "bad_reference")
    assert words(show(review), ".bar.adjudicated") == ["adjudicated no items"]


@pytest.mark.parametrize(
    ("screen", "dark"),
    [({"width": 320}, False), ({"scheme": "dark"}, True), ({"scheme": "dark", "media": "print"}, False)],
)
def test_it_suits_each_screen_and_paper(show, screen, dark):
    page = show(opened(SAMPLE), **screen)
    red = re.search(r"\d+", page.run("getComputedStyle(document.body).backgroundColor"))[0]
    assert (int(red) < 128) == dark
    assert page.run("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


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
    page = show(review)
    assert words(page, ".normalized .count") == ["1/2"]
    Path("stemreview.toml").unlink()
    Path("report.toml").write_text(page.texts("#config")[0], encoding="utf-8")
    script = f'stemreview() {{ "$PYTHON" -m stemreview "$@"; }}\n{page.texts("#command")[0]}'
    subprocess.run(["bash", "-c", script], env={**os.environ, "PYTHON": sys.executable}, check=True)
    assert Path("report.html").read_text(encoding="utf-8") == Path("out.html").read_text(encoding="utf-8")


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


def test_a_long_response_is_shown_as_its_answer_with_the_reason(show):
    response = "We are given marbles. " * 200 + r"So \boxed{0.625}. <b>Done</b>"
    page = show(of_pairs((r"\frac{3}{8}", response), ("7", "<think>Perhaps 7"), preset="answer"))
    assert page.texts(".row .reference") == [r"\frac{3}{8}", "7"]
    assert page.texts(".row .prediction") == ["0.625", "missing"]
    assert "0.625" in page.texts(".row .reason")[0]
    assert page.run("document.querySelector('.row details .found').textContent") == "0.625"
