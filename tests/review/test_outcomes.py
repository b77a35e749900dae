from dataclasses import replace
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from stemreview.data import Contestant, Dataset, Items, Position
from stemreview.review.cache import OutcomeCache
from stemreview.scorer import BATCH_ROWS, Cause, Pipeline, scorer_for
from stemreview.scorer.custom import FunctionStage
from tests.scorer import oracle
from tests.scorer.strategies import pipelines, texts
from tests.support import dataset


def outcomes_of(data, pipeline=None):
    return OutcomeCache(data).under(pipeline or Pipeline(), "text")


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


@given(datasets(), pipelines)
def test_outcomes_agree_with_the_plain_definition_and_the_public_scorer(data, pipeline):
    outcomes, scorer = outcomes_of(data, pipeline), scorer_for(pipeline)
    for contestant in range(2):
        positions = (Position(contestant, item, "text") for item in range(len(data.contestants[0].items)))
        rows = {at.item: data.row(at) for at in positions if data.has_row(at)}
        passing = [item for item, row in rows.items() if oracle.passes(pipeline, row)]
        assert list(outcomes.passing(contestant)) == passing
        assert list(outcomes.failing(contestant)) == [item for item in rows if item not in passing]
        for item, row in rows.items():
            if not row.unparsed:
                score = scorer(row.prediction, row.references, item=row.item)
                found = outcomes.cause(contestant, item), outcomes.is_risky(contestant, item)
                assert found == (score.cause, score.risk is not None)
        pairs = [pipeline.compare(row)[2:4] for row in rows.values()]
        edits, length = (
            sum(Levenshtein.distance(*pair) for pair in pairs),
            sum(len(pair[0]) for pair in pairs),
        )
        assert outcomes.characters(contestant) == ((0, 0) if pipeline.rule.judge else (edits, length))


def test_a_question_about_a_row_scores_only_its_block_and_references_are_normalized_once():
    seen = []
    watching = FunctionStage("watch", lambda text: seen.append(text) or text)
    references = [f"r{item}" for item in range(2 * BATCH_ROWS + 1)]
    data = dataset(references, one=["one"] * len(references), two=["two"] * len(references))
    outcomes = outcomes_of(data, Pipeline(("watch",), functions=(watching,)))
    assert not outcomes.passes(0, BATCH_ROWS)
    assert not outcomes.passes(1, BATCH_ROWS + 1)
    assert [text for text in seen if text.startswith("r")] == references[BATCH_ROWS:-1]


def test_ids_and_unparsed_rows_line_up_in_later_blocks():
    count = BATCH_ROWS + 3
    (one,) = dataset(["a"] * count, one=[f"{BATCH_ROWS + 1}. a"] * (count - 2) + ["a", "a"]).contestants
    data = Dataset((replace(one, unparsed=frozenset({count - 1})),))
    assert list(outcomes_of(data, Pipeline(("item-number",))).passing(0)) == [BATCH_ROWS, BATCH_ROWS + 1]


def test_contestants_with_other_items_or_fields():
    other = Contestant("other", Path("other.json"), Items(["1"], {"stem": ["a"]}, [()]), {"stem": ["a"]})
    empty = dataset([], empty=[]).contestants
    outcomes = outcomes_of(Dataset((*dataset(["a", None], one=["a", "a"]).contestants, other, *empty)))
    assert [list(outcomes.passing(contestant)) for contestant in range(3)] == [[0], [], []]
    assert not any(outcomes.failing(contestant) for contestant in range(3))
    assert (outcomes.passes(1, 0), outcomes.cause(1, 0), outcomes.characters(1)) == (False, None, (0, 0))


def test_a_risky_pass_is_judged_against_the_reference_that_matched():
    outcomes = outcomes_of(
        dataset(["2.5", ("x", "2.5"), ("2.5", "25"), "Yes"], one=["25", "25", "25", "yes."])
    )
    assert [outcomes.is_risky(0, item) for item in range(4)] == [True, True, False, False]
    assert outcomes.cause(0, 0) is None


def test_a_missing_prediction_counts_as_all_deleted():
    assert outcomes_of(dataset(["a, b", "cd"], one=[None, "cd"])).characters(0) == (2, 4)


def test_recent_outcomes_are_kept_and_old_ones_dropped():
    cache = OutcomeCache(dataset(["a"], one=["a"]))
    first = cache.under(Pipeline(), "text")
    assert cache.under(Pipeline().toggled("lower").toggled("lower"), "text") is first
    for percent in range(1, 100):
        cache.under(Pipeline(match=f"f1:0.{percent:02}"), "text")
    assert cache.under(Pipeline(), "text") is not first


def test_a_row_passes_with_or_without_each_label():
    references = ["1.5", "5", "text: a", "4. text: a", ("x", "5.5"), "6.5"]
    data = dataset(references, one=["1.5 ", "2.5", "3. text: a", "4. text: a ", "5.5", "6.6"])
    outcomes = outcomes_of(data, Pipeline(("item-number", "field-label", "trim")))
    assert list(outcomes.passing(0)) == [0, 1, 2, 3, 4]
    assert outcomes.cause(0, 5) is Cause.EDITED
