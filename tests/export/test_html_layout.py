"""The report on a phone, in the dark, on paper and under the keyboard."""

import re
from pathlib import Path

import pytest

from tests.export.browser import in_both_browsers
from tests.export.reviews import judge, judged, of_pairs, opened
from tests.support import SAMPLE, write_records

pytestmark = pytest.mark.slow

_FIGURES = ".number, .rate, .count, .interval"
_CUT_OR_BROKEN = f"""[...document.querySelectorAll("{_FIGURES}")].filter((cell) => {{
    const text = document.createRange();
    text.selectNodeContents(cell);
    const lines = [...text.getClientRects()], card = cell.closest(".card").getBoundingClientRect();
    return cell.textContent && (lines.length !== 1 || lines[0].right > card.right);
}}).map((cell) => cell.outerHTML)"""


def with_twelve_stages():
    """Each stage gains 64 passes, and the names are long."""
    names = [f"a-stage-with-a-long-name-{letter}" for letter in "abcdefghijkl"]
    tables = "".join(f'stage.{name}.mapping.{name[-1]} = "x"\n' for name in names)
    Path("stemreview.toml").write_text(f"stages = {names}\n{tables}")
    for model in ("first", "second"):
        pairs = [("x", name[-1]) for name in names] * 64 + [("x", model)]
        write_records(Path(f"data/{model}_{'m' * 50}.jsonl"), pairs)
    review = opened("data")
    judge(review, 0, 12 * 64 + 1, "acceptable")
    return review


@in_both_browsers
@pytest.mark.parametrize("width", [320, 390, 700])
@pytest.mark.parametrize("review", [lambda: opened(SAMPLE), judged, with_twelve_stages])
def test_a_narrow_screen_shows_every_figure_whole(show, review, width):
    page = show(review(), width=width)
    assert page.run("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert page.texts("#causes .number")
    assert page.run(_CUT_OR_BROKEN) == []


@in_both_browsers
def test_print_keeps_numbers_whole_and_has_the_rows(show):
    text = show(with_twelve_stages()).printed()
    assert len(re.findall(r"\b64 +\d+ +\+64\b", text)) == 2 * 12
    assert "#769" in text
    assert "Clear" not in text


@in_both_browsers
def test_a_printout_says_before_its_rows_that_it_is_partial(show):
    text = show(of_pairs(*(("a", f"b{number}") for number in range(1001)))).printed()
    before, _, after = text.partition("This printout is partial. These are the first 1,000 of 1,001.")
    assert ("#1" in before, "#1000" in after, "#1001" in after) == (False, True, False)


@pytest.mark.parametrize(("media", "dark"), [("screen", True), ("print", False)])
def test_the_dark_theme_is_for_screens(show, media, dark):
    page = show(judged(), scheme="dark", media=media)
    red = re.search(r"\d+", page.run("getComputedStyle(document.body).backgroundColor"))[0]
    assert (int(red) < 128) == dark


@in_both_browsers
def test_keyboard_focus_never_hides_under_the_filter_bar(show):
    page = show(
        of_pairs(*({"question": "two\nlines", "reference": "a", "prediction": f"b{n}"} for n in range(30)))
    )
    page.run("[...document.querySelectorAll('summary')].at(-5).focus()")
    for _ in range(30):
        page.tab(back=True)
        assert page.run("document.activeElement.closest('.row') !== null")
        assert page.run(
            "document.activeElement.getBoundingClientRect().top >= "
            "document.forms.filters.getBoundingClientRect().bottom"
        )
