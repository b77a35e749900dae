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


@pytest.mark.medium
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
        start = PRESETS["answer" if suggestion.pipeline.match == "answer" else "default"]
        changed = set(suggestion.pipeline.stages).symmetric_difference(start)
        assert all(cost(suggestion.pipeline.toggled(name)) > cost(suggestion.pipeline) for name in changed)


def worked(number, answer):
    """A response that mentions every small number on its way to the answer."""
    tried = ", ".join(map(str, range(1, 31)))
    return f"For case {number} I tried {tried}. The answer is ${answer}$, which fits 2 conditions."


def test_a_pipeline_that_passes_by_chance_is_not_first_in_any_fold():
    # Nothing but a loose rule can find the middle of three numbers, and it finds the others too.
    rows = [(str(n), f"zz {n % 6 + 1} {(n + 1) % 6 + 1} zz {n} zz 7 8 9 zz", YES) for n in range(1, 7)] * 3
    advice = advise(*rows)
    first, last = advice.suggestions[0], advice.suggestions[-1]
    assert not first.high_chance
    assert (last.changes, last.false_fail, last.high_chance) == ("match contains", 0, True)
    assert last.chance_pass > 0.25
    assert advice.cross_validated.false_fail > 0
    assert any("`match contains` agrees better" in warning for warning in advice.warnings)


@pytest.mark.medium
def test_a_pipeline_in_force_that_passes_by_chance_gives_way():
    rows = [(str(n), worked(n, n), YES) for n in range(1, 21)]
    advice = advise(*rows, pipeline=Pipeline(match="contains"))
    assert (advice.current.false_fail, advice.current_chance_pass) == (0, 1)
    assert (advice.suggestions[0].chance_pass, advice.suggestions[0].false_fail) == (0, 0)
    assert any("in force passes 100%" in warning for warning in advice.warnings)


@pytest.mark.medium
@pytest.mark.parametrize("options", [["yes", "no"], list("ABCD")])
def test_wrong_answers_that_suit_another_item_are_no_fault_of_the_pipeline(options):
    draw = random.Random(0)
    pairs = [(draw.choice(options), draw.choice(options)) for _ in range(60)]
    rows = [
        (right, f"The answer is {given}, I say.", YES if given == right else NO) for right, given in pairs
    ]
    first = advise(*rows).suggestions[0]
    assert (first.false_pass, first.false_fail, first.high_chance) == (0, 0, False)
    assert first.chance_pass == pytest.approx(1 / len(options), abs=0.15)


def test_equal_references_are_not_counted_as_chance():
    advice = advise(*[(reference, "yes", YES) for reference in ("yes", "Yes.", "YES")] * 5)
    assert advice.suggestions[0].chance_pass == 0


def test_the_answer_preset_is_suggested_whole_and_keeps_the_tolerance():
    rows = [(f"{n}00", worked(n, f"{n}01"), YES) for n in range(1, 9)] + [("50", worked(9, 57), NO)]
    first = advise(*rows, pipeline=Pipeline(tolerance=0.01)).suggestions[0]
    assert (first.changes, first.false_pass, first.false_fail) == ("preset answer", 0, 0)
    assert first.pipeline == Pipeline(tolerance=0.01).with_preset("answer")


def test_the_preset_takes_the_place_of_its_last_stage_alone():
    found = changes(advise(*[(str(n), worked(n, n), YES) for n in range(1, 9)]))
    assert found[0] == "preset answer"
    assert not any("+final-answer" in changes for changes in found)


def test_the_figures_are_those_of_the_rule_with_symbolic_maths():
    rows = [(f"(x+{n})^2", f"So \\boxed{{x^2+{2 * n}x+{n * n}}}", YES) for n in range(1, 4)]
    first = advise(*rows, (rows[0][0], "\\boxed{1+2x+x^2}", None)).suggestions[0]
    assert (first.changes, first.false_fail, first.newly_passing) == ("preset answer", 0, 1)


def test_the_figures_are_exact_where_the_search_skips_the_middle_of_a_text():
    filler = "and so on " * 500
    rows = [(f"item{n}x", f"{filler}ITEM{n}X {filler}", YES) for n in range(6)]
    hidden = ("abc", f"{filler}a-b-c {filler}")
    advice = advise(*rows, (*hidden, NO), (*hidden[:1], hidden[1] + "!", None))
    by_changes = {found.changes: found for found in advice.suggestions}
    assert (by_changes["match contains"].false_pass, by_changes["match contains"].newly_passing) == (1, 1)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("a", "a", YES), ("b", "b c", YES), ("d", "x", NO)], []),
        ([("a", "a", YES), ("b", "b c", YES), ("d", "d e", NO)], ["one cause of failure, extra-after"]),
        ([("b", "b c", YES), ("d", "x", NO)], ["every judged row fails"]),
        ([("a", "a", YES), ("2.5", "25", NO)], ["every judged row passes"]),
        ([("a", "a", YES), ("b", "b c", YES), ("d", "x", YES)], ["says acceptable"]),
        ([("2.5", "25", NO), ("b", "b c", NO), ("d", "x", NO)], ["says unacceptable"]),
    ],
)
def test_narrow_verdicts_get_a_warning(rows, expected):
    warnings = advise(*rows).warnings
    assert len(warnings) == len(expected)
    assert all(map(str.__contains__, warnings, expected))
