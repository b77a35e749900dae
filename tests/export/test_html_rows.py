"""The report's list of rows: what it holds, how it draws users' text, and its filters and search."""

import json
from collections import Counter
from pathlib import Path

import pytest

import stemreview
from stemreview.data.options import ReadOptions
from stemreview.export.html import listing
from tests.cli.running import run
from tests.export.browser import in_both_browsers
from tests.export.reviews import judge, judged, of_pairs, of_scores, opened
from tests.support import acceptance, case, write_records

slow = pytest.mark.slow


def choose(page, name, value):
    page.run(
        f"Object.assign(document.forms.filters.elements.{name}, {{value: {json.dumps(value)}}})"
        ".dispatchEvent(new Event('input', {bubbles: true}))"
    )
    return page.words(".row h3")


@slow
def test_rows_show_their_diffs_verdicts_and_notes(show):
    page = show(judged())
    assert page.texts('[data-label="algorithm_error"] .prediction .extra') == ["答案"]
    assert page.texts('[data-label="false_pass"] .reference .forgiven') == ["."]
    assert page.words('[data-label="conflict"] .said') == [
        "acceptable, by first close enough",
        "unacceptable, by second not a colour",
    ]
    assert page.words('[data-cause="missing"] .prediction') == ["missing"]
    assert show(of_pairs(("the red fox", "the red"))).texts(".reference .missing") == ["fox"]


@slow
@in_both_browsers
def test_the_filters(show):
    page = show(judged())
    every = page.words(".row h3")
    assert len(every) == 8
    assert choose(page, "label", "bad_reference") == ["large #5", "small #5"]
    assert choose(page, "contestant", "small") == ["small #5"]
    assert page.texts("output, #no-match") == ["1 of 8 predictions"]
    assert choose(page, "cause", "missing") == []
    assert page.words("#no-match") == ["No prediction matches."]
    page.click("[name=clear]")
    assert page.words(".row h3") == every


@slow
@in_both_browsers
def test_search_reads_the_raw_text_in_any_order_case_and_width(show):
    review = of_pairs(
        ("the Washington metropolitan area", "Washington metropolitan area, or\tthere\u200babouts"),
        ("針灸的\n四關穴", "Ｓｔｒａßｅ"),
        ("area one", "don’t know"),
    )
    judge(review, 0, 3, "unsure", "ask a geographer")
    page = show(review)
    found = {
        "the Washington metropolitan area": "1",
        "AREA washington": "1",
        '"or thereabouts"': "1",
        '"area washington"': "",
        "ａｒｅａ": "13",
        "灸的四關": "2",
        "四關\u3000針灸": "2",
        "strasse": "2",
        "don't geographer": "3",
        "␣": "",
        "ZWSP": "",
        "pairs": "",
    }
    assert {query: "".join(name[-1] for name in choose(page, "q", query)) for query in found} == found


@slow
def test_search_points_to_matching_passes(show):
    page = show(of_pairs(("Nile", "nile"), ("a", "b")))
    assert choose(page, "q", "nile") == []
    assert page.words("#hidden-passes") == ["Show 1 matching pass"]
    page.click("#hidden-passes")
    assert page.words(".row h3") == ["pairs #1"]


@slow
def test_real_failures_beyond_the_first_thousand_are_found(show):
    page = show(opened(acceptance("openqa/NQ301_joined.jsonl")))
    assert len(choose(page, "q", "lionel")) == 2
    assert choose(page, "q", "the Washington metropolitan area")


@slow
@in_both_browsers
def test_an_item_shows_every_answer_with_its_verdicts_and_notes(show):
    review = of_scores(13, a=range(13), b=range(1), c=range(3))
    judge(review, 0, 3, "acceptable", "a note on a pass")
    page = show(review)
    choose(page, "contestant", "b")
    assert choose(page, "q", "#3") == ["a #3", "b #3", "c #3"]
    assert page.words(".said") == ["acceptable, by first a note on a pass"] * 2
    assert choose(page, "q", "＃１") == ["a #1", "b #1", "c #1"]
    assert page.words("output") == ["3 answers to #1"]
    choose(page, "q", "")
    page.click(".row .item")
    assert page.words(".outcome b") == ["passes", "fails", "passes"]


@slow
@in_both_browsers
def test_the_address_holds_the_filters_beside_the_section(show):
    def top_of(section):
        return page.run(f"document.getElementById('{section}').getBoundingClientRect().top")

    page = show(judged())
    choose(page, "contestant", "large")
    assert choose(page, "q", "多了 & 開頭?#") == []
    page.reload()
    assert page.run("document.forms.filters.elements.q.value") == "多了 & 開頭?#"
    assert choose(page, "q", "多了") == ["large #2"]
    link = page.run("location.href")
    page.click("nav [href='#scores']")
    assert 0 <= top_of("scores") < 50
    page.reload()
    assert page.words(".row h3") == ["large #2"]
    page.open(link)
    assert (page.words(".row h3"), 0 <= top_of("rows") < 50) == (["large #2"], True)
    page.open(link.partition("#")[0] + "#rows?contestant=gone&label=unsure&q=")
    assert page.words(".row h3") == ["small #6"]


@slow
@pytest.mark.parametrize(
    ("link", "rows"), [("cause=missing", ["small #4"]), ("label=false_pass", ["large #3"])]
)
def test_a_count_leads_to_its_rows(show, link, rows):
    page = show(judged())
    page.click(f"a[href$='{link}']")
    assert page.words(".row h3") == rows


@slow
def test_without_scripts_the_rows_are_written_out(show):
    review = judged()
    drawn = show(review).words(".row :is(header, .reference, .prediction, .said)")
    page = show(review, scripts=False)
    assert page.words(".row :is(header, .reference, .prediction, .said)") == drawn
    assert page.texts("form") == []
    assert "shows 8 of 8" in page.words("#written-out .notice")[0]


@slow
def test_only_chooses_the_rows_and_leaves_the_figures(show):
    page = show(judged(), only="passes")
    assert page.words(".outcome") == ["passes"] * 5
    assert page.words(".bar.normalized .count") == ["3/6", "2/6"]
    assert "Amazon" not in Path("out.html").read_text(encoding="utf-8")
    assert choose(page, "q", "amazon") == []
    assert "only what the filter passes chooses" in page.words("#no-match")[0]


@slow
def test_tags_entities_and_double_spaces_are_literal(show):
    given = case("export-html")
    page = show(of_pairs((given["reference"], given["prediction"]), stages=()))
    assert page.texts(".reference, .prediction") == [given["reference"], given["prediction"]]
    assert b'<meta charset="utf-8">' in Path("out.html").read_bytes()[:1024]


@slow
@in_both_browsers
def test_markup_stays_text_wherever_users_write(show):
    text = "\"'><!--<script></script></pre><u onclick=x>{{7*7}}</u><img src=x><!--"
    Path("stemreview.toml").write_text(
        f"stages = [{json.dumps(text)}]\nstage.{json.dumps(text)}.mapping.z = 'y'"
    )
    record = {"id": text, "question": text, "reference": ["0", text * 3], text: text, "other": "0"}
    path = write_records(Path("<u>.jsonl"), [record])
    review = opened(path, reading=ReadOptions(prediction_keys=(text, "other")), reviewer=text)
    judge(review, 0, 1, "unacceptable", text)
    page = show(review)
    assert page.run('[document.querySelectorAll("u, img, [onclick]").length, document.scripts.length]') == [
        0,
        2,
    ]
    for selector in (".who b", "#climb th bdi", ".name", ".prediction", ".said bdi", ".said .text"):
        assert any(shown.endswith(text) for shown in page.texts(selector)), selector
    page.click("#causes a")
    assert len(page.texts(".row")) == 1
    page.click(".row .item")
    assert len(page.texts(".row")) == 2


@slow
@in_both_browsers
def test_controls_are_marks_and_direction_is_isolated(show):
    given = case("display-rtl")
    odd = {"id": "\u202e\ud800", "reference": "ok", "prediction": "\u202e\0\x1b\ud800 far off"}
    page = show(of_pairs((given["reference"], given["prediction"]), odd, stages=()))
    assert page.texts(".prediction") == [given["prediction"], "‹RLO›‹NUL›‹ESC›‹U+D800› far off"]
    assert page.run(
        """[...document.querySelectorAll(".prediction .text")].map((text) => getComputedStyle(text))
            .map((style) => `${style.direction} ${style.unicodeBidi}`)"""
    ) == ["rtl isolate", "ltr isolate"]
    assert not {"\u202e", "\x1b"} & set(Path("out.html").read_text(encoding="utf-8"))
    page.click(".row:last-child .item")
    assert page.words(".row h3") == ["pairs #‹RLO›‹U+D800›"]


@slow
def test_a_long_text_is_folded_around_its_difference_and_searched_whole(show):
    same = " ".join(map(str, range(2000)))
    page = show(of_pairs((f"{same} cat {same}", f"{same} dog {same}")))
    assert (page.texts(".prediction mark"), len(page.texts(".prediction .gap"))) == (["dog"], 2)
    assert choose(page, "q", '"1000 1001"') == ["pairs #1"]
    for _ in range(2):
        page.click(".prediction .gap")
    assert page.texts(".prediction") == [f"{same} dog {same}"]


@slow
def test_texts_that_overfill_the_page_are_shortened_and_the_search_says_so(show, monkeypatch):
    monkeypatch.setattr(listing, "_CHARACTERS_IN_PAGE", 4000)
    same = " ".join(map(str, range(20_000)))
    page = show(of_pairs((f"{same} cat {same}", f"{same} dog {same}"), ("a short text", "stays whole")))
    assert page.texts(".prediction mark") == ["dog"]
    assert [text.endswith("characters left out") for text in page.texts(".prediction .gap")] == [True, True]
    assert Path("out.html").stat().st_size < 60_000
    assert choose(page, "q", "10000") == []
    assert "partial" in page.words("#no-match")[0]


@slow
def test_a_long_response_is_shown_as_its_answer_with_the_reason(show):
    response = "We are given marbles. " * 200 + r"So \boxed{0.625}. <b>Done</b>"
    page = show(of_pairs((r"\frac{3}{8}", response), ("7", "<think>Perhaps 7"), preset="answer"))
    assert page.texts(".row .reference") == [r"\frac{3}{8}", "7"]
    assert page.words(".row .prediction") == ["0.625", "missing"]
    assert "0.625" in page.texts(".row .reason")[0]
    assert page.run("document.querySelector('.row details .found').textContent") == "0.625"


@slow
def test_twenty_thousand_failures_are_all_held_and_drawn_as_needed(show):
    page = show(of_pairs(*((f"reference {number}", f"word{number}x") for number in range(20_000))))
    assert page.words("output, #capped") == ["20,000 of 20,000 predictions"]
    assert len(page.texts(".row")) == 200
    page.click("#more button")
    assert page.words("#drawn") == ["These are the first 400 of 20,000."]
    page.run(
        """new Promise((done) => {
            new MutationObserver(() => done()).observe(document.getElementById("list"), {childList: true});
            scrollTo(0, document.body.scrollHeight);
        })"""
    )
    assert len(page.texts(".row")) == 600
    assert choose(page, "q", "word19999x") == ["pairs #20000"]


@slow
def test_beyond_the_limit_judged_rows_come_first_and_each_count_says_that_it_is_partial(show):
    review = of_scores(40, a=(), b=range(2, 40), c=())
    judge(review, 0, 40, "unacceptable")
    page = show(review, limit=11)
    assert Counter(page.texts(".row .name")) == {"a": 5, "b": 2, "c": 4}
    assert "a #40" in page.words(".row h3")
    assert "11 of 82" in page.words("#capped")[0]
    assert page.words("output") == ["11 of 11 predictions. Partial: 71 more are not in this page"]
    assert choose(page, "q", "#40") == ["a #40", "b #40"]
    assert page.words("output") == ["Partial: 2 of the 3 answers to #40 are in this page"]
    assert choose(page, "q", "#39") == []
    assert "This search is partial" in page.words("#no-match")[0]
    choose(page, "q", "")
    assert len(choose(page, "contestant", "c")) == 4
    assert "Partial: 36 more" in page.words("output")[0]


def test_the_limit_is_an_option_and_a_keyword_for_the_report_alone():
    of_scores(5, a=())
    said = run("export", "data", "-o", "out.html", "--limit", "2").stderr
    assert "Wrote 2 rows" in said
    assert "lists 2 of 5 rows" in said
    assert "HTML report" in run("export", "data", "-o", "out.csv", "--limit", "2", code=2).stderr
    evaluation = stemreview.load("data")
    with pytest.warns(UserWarning, match="limit=5"):
        assert evaluation.export("out.html", limit=0) == 0
    with pytest.raises(stemreview.StemreviewError, match="whole number"):
        evaluation.export("out.html", limit=-1)
