"""Finding a row in the report: its filters, search, links and address."""

import pytest

from tests.export.browser import choose, in_both_browsers
from tests.export.reviews import judge, judged, of_pairs, of_scores, opened
from tests.support import acceptance

pytestmark = pytest.mark.slow

_FOCUS_IN_SIGHT = """(({top, bottom}) => top >= 0 && bottom <= innerHeight)(
    document.activeElement.getBoundingClientRect())"""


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
        '"or there': "1",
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


def test_search_points_to_matching_passes(show):
    page = show(of_pairs(("Nile", "nile"), ("a", "b")))
    assert choose(page, "q", "nile") == []
    assert page.words("#hidden-passes") == ["Show 1 matching pass"]
    page.click("#hidden-passes")
    assert page.words(".row h3") == ["#1"]
    page = show(of_pairs(("Nile", "nile"), ("Nile", "NILE"), ("a", "b")), limit=1)
    choose(page, "q", "nile")
    assert page.words("#hidden-passes") == ["Show 1 matching pass of those in this page"]


def test_real_failures_beyond_the_first_thousand_are_found(show):
    page = show(opened(acceptance("openqa/NQ301_joined.jsonl")))
    assert len(choose(page, "q", "lionel")) == 2
    assert choose(page, "q", "the Washington metropolitan area")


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


@pytest.mark.parametrize(
    ("link", "rows"), [("cause=missing", ["small #4"]), ("label=false_pass", ["large #3"])]
)
def test_a_count_leads_to_its_rows(show, link, rows):
    page = show(judged())
    page.click(f"a[href$='{link}']")
    assert page.words(".row h3") == rows


def test_each_line_of_the_totals_leads_to_as_many_rows(show):
    page = show(judged())
    for line in range(1, len(page.texts(".ledger tbody tr")) + 1):
        selector = f".ledger tbody tr:nth-child({line})"
        page.click(f"{selector} a")
        assert len(page.texts(".row")) == sum(map(int, page.texts(f"{selector} td")))


@in_both_browsers
def test_a_hit_is_highlighted_across_the_tones_of_a_diff(show):
    page = show(of_pairs(("the Ｓｔｒａßｅ one", "strasse two"), ("針灸的四關穴", "針灸的\n四關穴位")))
    for query, side, hit in (
        ('"THE strasse"', "reference", "theＳｔｒａßｅ"),
        ("two", "prediction", "two"),
        ("的四", "prediction", "的↵四"),
    ):
        choose(page, "q", query)
        assert "".join("".join(page.texts(f".{side} .hit")).replace("␣", " ").split()) == hit
        assert page.texts(".excerpt") == []


@in_both_browsers
def test_a_hit_that_is_folded_away_is_quoted(show):
    filler = "ﬁller 😀 " * 700
    text = f"{filler}Lionel\u202e\nMessi {filler}"
    page = show(of_pairs({"question": f"{filler}goal", "reference": f"{text}a", "prediction": f"{text}b"}))
    choose(page, "q", '"lionel messi" goal')
    assert page.texts(".row dt")[-2:] == ["in reference", "in context"]
    assert page.texts(".excerpt .hit") == ["Lionel Messi", "goal"]
    assert all(len(excerpt) < 150 for excerpt in page.texts(".excerpt"))


@in_both_browsers
def test_back_returns_to_the_link_far_down_the_list_and_forward_leaves_again(show):
    page = show(of_pairs(*((f"reference {number}", "other") for number in range(600))))
    choose(page, "q", "other")
    page.click("#more button")
    page.click(".row:nth-child(300) .item")
    assert page.words(".row h3") == ["#300"]
    page.go(-1)
    assert page.run("document.forms.filters.elements.q.value") == "other"
    assert page.run(f"[document.activeElement.textContent, {_FOCUS_IN_SIGHT}]") == ["#300", True]
    page.go(1)
    assert page.words(".row h3") == ["#300"]


@in_both_browsers
def test_tab_goes_on_from_where_a_link_leads(show):
    page = show(judged())
    page.run("document.querySelector('#causes a').focus()")
    page.click("#causes a")
    page.tab()
    assert page.run(f"[document.activeElement.name, {_FOCUS_IN_SIGHT}]") == ["q", True]
    page.go(-1)
    assert page.run(f"[document.activeElement.matches('#causes a'), {_FOCUS_IN_SIGHT}]") == [True, True]
