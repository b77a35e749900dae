"""The report's list of rows: what it holds, and how it draws users' text."""

import json
from collections import Counter
from pathlib import Path

import pytest

import stemreview
from stemreview.data.options import ReadOptions
from stemreview.export.html import listing
from tests.cli.running import run
from tests.export.browser import choose, in_both_browsers
from tests.export.reviews import correct, judge, judged, of_pairs, of_scores, opened
from tests.support import case, write_records

slow = pytest.mark.slow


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
def test_the_lead_gives_the_wer_of_sentences_after_review(show):
    review = of_pairs(("the kettle is on", "the cattle is on"), ("the sky is grey", "the sky is gray"))
    judge(review, 0, 2, "acceptable")
    assert show(review).words(".ranking .wer") == ["adjudicated WER", "12.50%"]
    assert not show(of_pairs(("Paris", "Rome"))).words(".ranking .wer")


@slow
def test_a_verdict_that_a_correction_sets_aside_keeps_its_note(show):
    review = of_pairs(("a", "b"))
    judge(review, 0, 1, "unacceptable", "my reason")
    correct(opened("data/pairs.jsonl", reviewer="second"), 0, 1, "b")
    assert show(opened("data/pairs.jsonl")).words(".said") == [
        "bad reference, by second",
        "unacceptable, by first, against other references, so it does not count my reason",
    ]


@slow
def test_corrections_that_conflict_are_both_shown(show):
    correct(of_pairs(("a", "b")), 0, 1, "one")
    correct(opened("data/pairs.jsonl", reviewer="second"), 0, 1, "two")
    assert sorted(show(opened("data/pairs.jsonl")).words(".proposed")) == ["one", "two"]


@slow
def test_the_question_comes_before_an_answer(show):
    question = "What is the sum?\n" + "Think step by step. " * 20
    page = show(of_pairs({"question": question, "reference": "7", "prediction": "It is 8"}, preset="answer"))
    assert page.texts(".row dt")[:3] == ["context", "reference", "answer"]


@slow
def test_a_question_on_a_passage_is_in_sight_and_the_passage_is_folded(show):
    asked = {"id": "q1", "question": "Which river?", "answers": [{"text": "Nile", "answer_start": 4}]}
    paragraph = {"context": "The Nile is long. " * 20, "qas": [asked]}
    Path("dev.json").write_text(json.dumps({"data": [{"title": "Rivers", "paragraphs": [paragraph]}]}))
    Path("answers.json").write_text(json.dumps({"q1": "Amazon"}))
    page = show(opened("answers.json", reading=ReadOptions(references=Path("dev.json"))))
    assert page.words(".row :is(.context, summary)") == ["Which river?", "context"]


@slow
def test_one_hint_names_each_change_that_makes_a_row_pass(show):
    hint = "would pass with the stage “articles” or with the preset “answer”"
    assert show(of_pairs(("the Nile", "Nile"))).words(".row dd")[-1] == hint


@slow
def test_menus_and_labels_that_tell_no_rows_apart_are_left_out(show):
    assert len(show(judged()).texts("select")) == 3
    assert len(show(of_pairs(("a", "b"))).texts("select, .row .name, .label")) == 1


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
    assert page.words(".row h3") == ["#‹RLO›‹U+D800›"]


@slow
def test_a_long_text_is_folded_around_its_difference_and_searched_whole(show):
    same = " ".join(map(str, range(2000)))
    page = show(of_pairs((f"{same} cat {same}", f"{same} dog {same}")))
    assert (page.texts(".prediction mark"), len(page.texts(".prediction .gap"))) == (["dog"], 2)
    assert choose(page, "q", '"1000 1001"') == ["#1"]
    for _ in range(2):
        page.click(".prediction .gap")
    assert page.texts(".prediction") == [f"{same} dog {same}"]


@slow
def test_texts_that_overfill_the_page_are_shortened_and_the_search_says_so(show, monkeypatch):
    monkeypatch.setattr(listing, "_CHARACTERS_IN_PAGE", 4000)
    same = " ".join(map(str, range(20_000)))
    page = show(of_pairs((f"{same} cat {same}", f"{same} dog {same}"), ("a short text", "stays whole")))
    assert page.texts(".prediction mark") == ["dog", "stays", "whole"]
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
    assert page.words("output, #capped") == ["20,000 predictions"]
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
    assert choose(page, "q", "word19999x") == ["#20000"]


@slow
def test_beyond_the_limit_judged_rows_come_first_and_each_count_says_that_it_is_partial(show):
    review = of_scores(40, a=(), b=range(2, 40), c=())
    judge(review, 0, 40, "unacceptable")
    page = show(review, limit=11)
    assert Counter(page.texts(".row .name")) == {"a": 5, "b": 2, "c": 4}
    assert "a #40" in page.words(".row h3")
    assert "11 of 82" in page.words("#capped")[0]
    assert page.words("output") == ["11 predictions. Partial: 71 more are not in this page"]
    assert choose(page, "q", "#40") == ["a #40", "b #40"]
    assert page.words("output") == ["Partial: 2 of the 3 answers to #40 are in this page"]
    assert choose(page, "q", "#39") == []
    assert "This search is partial" in page.words("#no-match")[0]
    choose(page, "q", "")
    assert len(choose(page, "contestant", "c")) == 4
    assert "Partial: 36 more" in page.words("output")[0]


@slow
def test_past_a_thousand_unlisted_passes_keep_their_texts_and_lose_their_marks(show):
    page = show(of_pairs(*[(["other", "Nile"], "nile")] * 1001))
    assert "marked in only 1,000" in page.words("#savings")[0]
    for item, marked in (("#1000", ["N", "n"]), ("#1001", [])):
        choose(page, "q", item)
        assert (page.texts(".row .text"), page.texts(".row .forgiven")) == (["Nile", "nile", "other"], marked)


@slow
def test_risky_passes_take_no_room_from_failures(show):
    page = show(of_pairs(*[("2.5", "25")] * 3, *[("a", "b")] * 3), limit=4)
    assert page.words(".outcome b") == ["passes", "fails", "fails", "fails"]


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


@slow
def test_sentences_are_marked_by_word_and_counted(show):
    page = show(of_pairs(("put the kettle on the fire", "put the cattle on fire")))
    assert page.texts("#list mark.missing") == ["ke", "ttle", "the"]
    assert page.texts("#list mark.letters") == ["ke", "ca"]
    assert page.words("#list .counts") == ["2 word errors in 6: 1 substituted, 1 deleted"]
