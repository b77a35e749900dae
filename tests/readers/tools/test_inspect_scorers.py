import pytest

from tests.readers.tools.support import (
    inspect_header,
    inspect_sample,
    only,
    outcomes,
    read,
    reproducing,
    write,
)


def scored(folder, header, *samples):
    return only(write(folder / "run.json", {**header, "samples": samples}))


@pytest.mark.parametrize(
    ("scorer", "options", "target", "passing", "failing"),
    [
        ("exact", {}, "well known", ["The well-known."], ["well known fact"]),
        ("exact", {}, "2.50", ["2.5", "(2.500)"], ["25", "-2.5"]),
        ("match", {}, "Oslo", ["It is oslo.", '"Oslo"'], ["Oslo, I think", "Os-lo"]),
        ("match", {"location": "begin", "ignore_case": False}, "Oslo", ["Oslo, yes"], ["oslo", "In Oslo"]),
        ("match", {"location": "any"}, "Oslo", ["In oslo now"], ["Bergen"]),
        ("match1", {"location": "exact"}, "Oslo", ["oslo!"], ["In Oslo"]),
        ("match", {"numeric": True}, "1,200", ["So $1200.00.", "1200 on the 3rd"], ["1200 or 7", "-1200"]),
        ("match", {"numeric": True, "location": "begin"}, "5", ["Take 5.0 of 7"], ["7 or 5", "55"]),
        ("match", {"numeric": True, "location": "any"}, "5", ["7 or $5 or 9"], ["55"]),
        ("includes", {}, "Oslo", ["in oslo now"], ["Os lo"]),
        ("includes", {"ignore_case": False}, "Oslo", ["in Oslo now"], ["oslo"]),
        ("answer", {"pattern": "letter"}, "B", ["ANSWER: A\nNo.\nanswer: b."], ["ANSWER: Both", "B"]),
        ("answer", {"pattern": "word"}, "yes", ["So\nANSWER: Yes."], ["ANSWER: yesterday"]),
        ("answer", {"pattern": "line"}, "New York", ["So\nANSWER: new york\n"], ["ANSWER: New York City"]),
        ("choice", {}, "B", ["Not A.\nANSWER: B"], ["B", "ANSWER: A,B"]),
        ("answer", {"pattern": "line"}, "5", ["ANSWER: 5"], ["ANSWER: 5\nDone."]),
        ("choice", {}, "B", ["ANSWER: $B$", "ANSWER: **B**", "ANSWER: (B)"], ["ANSWER: $A$"]),
        ("choice", {}, "AC", ["ANSWER: A, C"], ["ANSWER: A"]),
        ("pattern", {"pattern": r"(?m)^is (\w+)$"}, "b", ["So it\nIS B\nyes"], ["is bc", "is c\nis b"]),
        ("pattern", {"pattern": r"\d+|none", "ignore_case": False}, "12", ["a 12 b 3"], ["a 3 b 12"]),
        ("own_scorer", {}, "Oslo", ["in oslo now"], ["Bergen"]),
    ],
)
def test_a_recipe_reproduces_the_scorer(tmp_path, scorer, options, target, passing, failing):
    samples = [
        inspect_sample(item, target, output, {scorer: "C" if output in passing else "I"})
        for item, output in enumerate([*passing, *failing])
    ]
    assert reproducing(scored(tmp_path, inspect_header({scorer: options}), *samples))


def test_no_recipe_is_offered_for_a_pattern_that_cannot_run(tmp_path):
    header = inspect_header({"pattern": {"pattern": "("}})
    assert scored(tmp_path, header, inspect_sample(1, "a", "a", {"pattern": "C"})).recorded[0].recipes == ()


def test_values_become_outcomes_with_the_headline_first(tmp_path):
    header = inspect_header()
    header["results"]["headline"] = {"scorer": "judge"}
    scores = {"f1": 0.4, "parts": {"form": 1.0, "fact": "I"}, "flag": True, "judge": "P"}
    found = outcomes(scored(tmp_path, header, inspect_sample(1, "a", "a", scores)))
    assert found == {"judge": [False], "parts.form": [True], "parts.fact": [False], "flag": [True]}
    assert next(iter(found)) == "judge"


def test_the_first_log_version_has_one_scorer(tmp_path):
    header = {**inspect_header(), "results": {"scorer": {"name": "match", "params": {"location": "begin"}}}}
    contestant = scored(tmp_path, header, inspect_sample(1, "a", "a, b", score={"value": "C"}))
    assert (outcomes(contestant), reproducing(contestant).match) == ({"match": [True]}, "prefix")


def reporting(scorer, value, metric="accuracy", epochs=1, **more):
    metrics = {"stderr": {"value": 0.1}, metric: {"value": value}}
    header = inspect_header()
    header["eval"]["config"] = {"epochs": epochs}
    header["results"]["scores"] = [{"name": scorer, "scorer": scorer, "metrics": metrics, **more}]
    return header


def with_values(*values):
    return [inspect_sample(item, "a", "a", {"own": value}) for item, value in enumerate(values)]


@pytest.mark.parametrize(
    ("values", "figure", "passes", "basis"),
    [
        (["Yes", "true", "1.0", True, "0", "N", "c", "junk"], 0.5, 4, ""),
        (["C", "P", "I", "N"], 0.375, 1, "partial credit counts as half"),
        (["0.5", 1, "P", 0], 0.5, None, "the mean of graded scores"),
        (["good", "bad"], 0.5, None, "the tool's own for the whole run"),
    ],
)
def test_values_are_read_as_inspect_reads_them(tmp_path, values, figure, passes, basis):
    contestant = scored(tmp_path, reporting("own", figure), *with_values(*values))
    assert [sum(found) for found in outcomes(contestant).values()] == ([passes] if passes else [])
    headline = contestant.run.headline
    assert (headline.metric, headline.value, headline.is_graded) == ("own accuracy", figure, not passes)
    assert basis in headline.basis if basis else not headline.basis


def test_graded_scorers_of_an_unfinished_run_have_their_means(tmp_path):
    samples = [inspect_sample(item, "a", "a", {"f1": f1, "bleu": 0.2}) for item, f1 in enumerate((0.5, 1))]
    dataset = read(write(tmp_path / "run.json", {**inspect_header(), "samples": samples}))
    headline = dataset.contestants[0].run.headline
    assert (headline.metric, headline.value, headline.is_graded) == ("mean f1", 0.75, True)
    assert dataset.notes[0].endswith("bleu 0.200")


@pytest.mark.parametrize(
    ("reducer", "last", "figure", "basis"),
    [
        (None, "I", 0.25, ""),
        (None, None, 0.5, "the mean over each item's 2 epochs"),
        ("pass_at_2", "I", 0.5, "the pass_at_2 over each item's 2 epochs"),
    ],
)
def test_the_headline_says_how_epochs_were_reduced(tmp_path, reducer, last, figure, basis):
    values = {(1, 1): "I", (1, 2): "I", (2, 1): "C", (2, 2): last}
    samples = [inspect_sample(item, "a", "a", {"own": value}, epoch=n) for (item, n), value in values.items()]
    headline = scored(tmp_path, reporting("own", figure, epochs=2, reducer=reducer), *samples).run.headline
    assert (headline.value, headline.basis) == (figure, basis)


def test_the_headline_may_be_one_key_of_a_scorer(tmp_path):
    header = reporting("own", 1.0, name="fact")
    contestant = scored(tmp_path, header, *with_values({"form": "I", "fact": "C"}))
    assert list(outcomes(contestant).items()) == [("own.fact", [True]), ("own.form", [False])]
    assert contestant.run.headline.metric == "own.fact accuracy"
