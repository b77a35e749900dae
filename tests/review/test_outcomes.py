from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from stemreview.data.dataset import Contestant, Dataset, Items, Position
from stemreview.review.outcomes import ABSENT, BLOCK, CAUSES, FAIL, PASS, PENDING, RISKY, Scorer, blocks
from stemreview.scorer.causes import Cause, cause
from stemreview.scorer.pipeline import Pipeline
from tests.scorer.risk_pairs import risky_many
from tests.scorer.strategies import pipelines, texts
from tests.support import dataset


@st.composite
def datasets(draw):
    """Texts come from a small pool, so that many pairs are equal or nearly so."""
    pool = st.sampled_from(draw(st.lists(texts, min_size=1, max_size=3)))
    near = st.builds(
        "{}{}{}".format, st.sampled_from(["", "", "1.", "2.text:"]), pool, st.sampled_from(["", "", "."])
    )
    count = draw(st.integers(1, 4))
    references = st.one_of(pool, near, st.none(), st.lists(near, max_size=3).map(tuple))
    predictions = st.lists(st.one_of(pool, near, st.none()), min_size=count, max_size=count)
    data = dataset([draw(references) for _ in range(count)], one=draw(predictions), two=draw(predictions))
    one, two = data.contestants
    return Dataset((one, replace(two, unparsed=draw(st.frozensets(st.integers(0, count - 1), max_size=1)))))


def plainly(data, pipeline, contestant):
    outcomes, findings, edits, length = [], [], 0, 0
    for item in range(len(data.contestants[contestant].items)):
        at = Position(contestant, item, "text")
        if not data.has_row(at):
            outcomes.append(ABSENT)
            findings.append(None)
            continue
        row = data.row(at)
        compared = pipeline.compare(row)
        outcomes.append(PASS if pipeline.passes(row) else FAIL)
        forgiven = compared.passed and compared.reference != row.prediction
        risky = forgiven and list(risky_many(pipeline, [compared.reference], [row.prediction]))
        findings.append(RISKY if risky else cause(pipeline, row))
        edits += Levenshtein.distance(compared.normal_reference, compared.normal_prediction)
        length += len(compared.normal_reference)
    return outcomes, findings, (edits, length)


@settings(max_examples=400)
@given(datasets(), pipelines, st.booleans())
def test_a_sheet_agrees_with_the_plain_definition(data, pipeline, decide_first):
    sheet = Scorer(data).sheet(pipeline, "text")
    expected = [plainly(data, pipeline, contestant) for contestant in range(2)]
    if decide_first:
        sheet.complete()
        assert list(map(list, sheet.outcomes)) == [outcomes for outcomes, _, _ in expected]
    sheet.complete(explain=True)
    for contestant in range(2):
        findings = [CAUSES.get(code, code or None) for code in sheet.findings[contestant]]
        assert (list(sheet.outcomes[contestant]), findings, sheet.characters(contestant)) == expected[
            contestant
        ]


def test_work_is_done_a_block_at_a_time_for_all_who_share_the_items():
    count = 2 * BLOCK + 1
    sheet = Scorer(dataset(["ab"] * count, one=["AB"] * count, two=["a"] * count)).sheet(Pipeline(), "text")
    sheet.decide(0, 1)
    assert list(sheet.outcomes[1]) == [PENDING] * BLOCK + [FAIL] * BLOCK + [PENDING]
    assert sheet.characters(1) == (0, 0)
    assert sheet.passes(0, count - 1)
    assert sheet.outcomes[0].count(PENDING) == BLOCK
    assert sheet.cause(1, BLOCK) is Cause.TRUNCATED
    sheet.explain(0, 1)
    assert sheet.characters(1) == (BLOCK, 2 * BLOCK)


def test_a_block_done_alone_meanwhile_is_counted_once():
    sheet = Scorer(dataset(["ab"], one=["a"], two=["b"])).sheet(Pipeline(), "text")
    for_both = sheet.steps(0, 0, explain=True)
    next(for_both)
    list(sheet.steps(0, 0, explain=True, alone=True))
    assert list(map(list, sheet.outcomes)) == [[FAIL], [PENDING]]
    list(for_both)
    assert [sheet.characters(0), sheet.characters(1)] == [(1, 2), (1, 2)]


def test_ids_and_unparsed_rows_line_up_in_later_blocks():
    count = BLOCK + 3
    (one,) = dataset(["a"] * count, one=[f"{BLOCK + 1}. a"] * (count - 2) + ["a", "a"]).contestants
    data = Dataset((replace(one, unparsed=frozenset({count - 1})),))
    sheet = Scorer(data).sheet(Pipeline(("item-number",)), "text")
    assert [item for item in range(count) if sheet.passes(0, item)] == [BLOCK, BLOCK + 1]


def test_contestants_with_other_items_or_fields():
    other = Contestant("other", Path("other.json"), Items(["1"], {"stem": ["a"]}, [()]), {"stem": ["a"]})
    empty = dataset([], empty=[]).contestants
    sheet = Scorer(Dataset((*dataset(["a", None], one=["a", "a"]).contestants, other, *empty))).sheet(
        Pipeline(), "text"
    )
    sheet.complete(explain=True)
    assert list(map(list, sheet.outcomes)) == [[PASS, ABSENT], [ABSENT], []]
    assert (sheet.passes(1, 0), sheet.cause(1, 0), sheet.characters(1)) == (False, None, (0, 0))


def test_a_risky_pass_is_judged_against_the_reference_that_matched():
    data = dataset(["2.5", ("x", "2.5"), ("2.5", "25"), "Yes"], one=["25", "25", "25", "yes."])
    sheet = Scorer(data).sheet(Pipeline(), "text")
    assert [sheet.risky(0, item) for item in range(4)] == [True, True, False, False]
    assert sheet.cause(0, 0) is None


def test_a_missing_prediction_counts_as_all_deleted():
    sheet = Scorer(dataset(["a, b", "cd"], one=[None, "cd"])).sheet(Pipeline(), "text")
    sheet.complete(explain=True)
    assert sheet.characters(0) == (2, 4)


def test_recent_sheets_are_kept_and_old_ones_dropped():
    scorer = Scorer(dataset(["a"], one=["a"]))
    first = scorer.sheet(Pipeline(), "text")
    assert scorer.sheet(Pipeline().toggled("lower").toggled("lower"), "text") is first
    for percent in range(1, 100):
        scorer.sheet(Pipeline(match=f"f1:0.{percent:02}"), "text")
    assert scorer.sheet(Pipeline(), "text") is not first


def test_blocks_cover_the_items():
    assert [len(blocks(count)) for count in (0, 1, BLOCK, BLOCK + 1)] == [0, 1, 1, 2]


@pytest.mark.parametrize("explain", [False, True])
def test_a_row_passes_with_or_without_each_label(explain):
    references = ["1.5", "5", "text: a", "4. text: a", ("x", "5.5"), "6.5"]
    data = dataset(references, one=["1.5 ", "2.5", "3. text: a", "4. text: a ", "5.5", "6.6"])
    pipeline = Pipeline(("item-number", "field-label", "trim"))
    sheet = Scorer(data).sheet(pipeline, "text")
    sheet.complete(explain)
    assert list(sheet.outcomes[0]) == [PASS] * 5 + [FAIL]
    assert sheet.cause(0, 5) is Cause.EDITED
    assert sheet.characters(0) == plainly(data, pipeline, 0)[2]
