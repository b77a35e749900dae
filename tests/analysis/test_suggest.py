import random

import pytest

from stemreview.analysis.suggestions import suggest
from stemreview.data.dataset import Position
from stemreview.errors import StemreviewError
from stemreview.review.tally import Confusion
from stemreview.scorer.catalogue import PRESETS
from stemreview.scorer.custom import MappingStage, RegexStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.store.events import Verdict
from tests.analysis.judging import NO, YES, judged, opened
from tests.support import SAMPLE, dataset


def advise(*rows, pipeline=None, **options):
    """From (reference, prediction, verdict) rows."""
    references, predictions, verdicts = zip(*rows, strict=True)
    return suggest(judged(dataset(references, model=predictions), verdicts, pipeline), **options)


def changes(advice):
    return [suggestion.changes for suggestion in advice.suggestions]


def test_with_no_deciding_verdict_there_is_no_advice():
    advice = advise(("a", "b", Verdict.UNSURE), ("a", "c", None))
    assert (advice.suggestions, advice.judged, advice.cross_validated, advice.folds) == ((), 0, None, 0)


def test_a_pipeline_that_agrees_already_is_left_alone():
    advice = advise(("a", "A", YES), ("b", "c", NO))
    assert changes(advice) == ["no change"]
    assert advice.suggestions[0].pipeline == Pipeline()
    assert advice.current == Confusion(true_pass=1, true_fail=1)


def test_a_stage_comes_before_a_looser_rule_and_nothing_is_padded():
    found = changes(advise(("cat", "1. cat", YES)))
    assert found[:2] == ["+item-number", "match suffix"]
    assert not any("+item-number" in changes for changes in found[1:])


def test_a_stage_that_keeps_the_text_comes_before_one_that_throws_it_away():
    assert changes(advise(("18 kg", "18.00 kg", YES)))[0] == "+numbers"


def test_a_removal_and_an_addition_that_only_help_together_are_found():
    advice = advise(("2.5", "25", NO), *[(f"{n},000 m", f"{n}000 m", YES) for n in range(1, 5)])
    assert changes(advice)[0] == "+numbers, -punct"


def test_three_stages_that_only_help_together_are_found():
    advice = advise(
        ("café 18 x", "1. cafe 18.00 x", YES), ("café 18 x", "no 18", NO), ("cafe x", "cafe x y", NO)
    )
    assert changes(advice)[0] == "+item-number, +accents, +numbers"


def test_a_rule_that_needs_a_stage_removed_is_found():
    advice = advise(("cat", "my cat is", YES), ("cat", "a scatter plot", NO), ("dog", "my dog is", YES))
    assert changes(advice)[0] == "-space, match contains-words"


def test_the_users_own_stages_are_searched():
    custom = (MappingStage("variants", (("臺", "x"), ("台", "x"))), RegexStage("wreck", "."))
    advice = advise(("臺北x", "x北x", YES), ("a", "b", NO), pipeline=Pipeline(custom=custom))
    assert changes(advice)[0] == "+variants"


@pytest.mark.parametrize(("weight", "first"), [(3, "-punct"), (2, "no change"), (1.5, "no change")])
def test_the_weight_trades_a_false_pass_against_false_fails(weight, first):
    rows = ("ab,cd", "abcd", NO), ("ef,gh", "efgh", YES), ("ij,kl", "ijkl", YES)
    assert changes(advise(*rows, false_pass_weight=weight))[0] == first


@pytest.mark.parametrize("weight", [0, -1, float("nan"), float("inf")])
def test_a_senseless_weight_is_refused(weight):
    with pytest.raises(StemreviewError, match="above 0"):
        advise(("a", "b", NO), false_pass_weight=weight)


def test_only_unreviewed_rows_count_as_newly_passing_or_failing():
    best = advise(
        *[("cat", "1. cat", YES), ("dog", "2. dog", None), ("eel", "3. eel", Verdict.UNSURE)],
        *[("2.5", "25", NO), ("a,b", "ab", None), ("c,d", "cd", None), ("fox", "fox", None)],
    ).suggestions[0]
    assert (best.changes, best.newly_passing, best.newly_failing) == ("+item-number, -punct", 1, 2)


def test_a_gain_on_one_item_does_not_survive_cross_validation():
    data = dataset(["café", *"a" * 9], first=["cafe", *"b" * 9], second=["Cafe", *"c" * 9])
    verdicts = {
        Position(number, item, "text"): NO if item else YES for number in (0, 1) for item in range(10)
    }
    advice = suggest(judged(data, verdicts))
    assert (advice.suggestions[0].changes, advice.suggestions[0].false_fail) == ("+accents", 0)
    assert (advice.folds, advice.cross_validated) == (5, Confusion(false_fail=2, true_fail=18))


def test_a_gain_on_many_items_survives_cross_validation():
    advice = advise(*[("café", "cafe", YES), ("a", "b", NO)] * 6)
    assert advice.cross_validated == Confusion(true_pass=6, true_fail=6)


def test_one_item_cannot_be_cross_validated():
    advice = advise(("café", "cafe", YES))
    assert (advice.cross_validated, advice.folds) == (None, 0)


def test_a_configs_own_order_is_never_passed_off_as_flags():
    pipeline = Pipeline(("punct", "nfkc"))
    mended = advise(("a", "⒜", YES), pipeline=pipeline).suggestions[0]
    assert (mended.changes, mended.pipeline.stages) == ("catalogue order", ("nfkc", "punct"))
    assert changes(advise(("a", "⒜", NO), ("b", "(b)", YES), ("b", "⒝", NO), pipeline=pipeline)) == []


def test_a_tick_can_cancel():
    def cancel():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        advise(("a", "b", NO), tick=cancel)


@pytest.mark.parametrize("seed", range(6))
def test_verdicts_given_by_a_hidden_pipeline_are_matched_without_error(seed):
    data, draw = opened(SAMPLE).dataset, random.Random(seed)
    toggles = draw.sample(Pipeline().usable, 4)
    rule = draw.choice(["exact", "exact", "contains", "f1:0.5"])
    hidden = Pipeline(match=rule).with_stages(set(PRESETS["default"]).symmetric_difference(toggles))
    rows = [Position(number, item, "stem") for number in range(5) for item in range(48)]
    results = judged(data, {at: YES if hidden.passes(data.row(at)) else NO for at in rows}, field="stem")
    advice = suggest(results)
    assert (advice.suggestions[0].false_pass, advice.suggestions[0].false_fail) == (0, 0)
    assert advice.current == results.finish().confusion()

    def cost(pipeline):
        found = results.under(pipeline).finish().confusion()
        return 2 * found.false_pass + found.false_fail

    costs = [cost(suggestion.pipeline) for suggestion in advice.suggestions]
    assert (
        costs
        == sorted(costs)
        == [2 * suggestion.false_pass + suggestion.false_fail for suggestion in advice.suggestions]
    )
    for suggestion in advice.suggestions:
        changed = set(suggestion.pipeline.stages).symmetric_difference(PRESETS["default"])
        assert all(cost(suggestion.pipeline.toggled(name)) > cost(suggestion.pipeline) for name in changed)
