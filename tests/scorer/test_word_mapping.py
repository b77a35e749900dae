"""A mapping of whole words: what it replaces, where it runs, and how it is saved."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview import Scorer
from stemreview.errors import StemreviewError
from stemreview.project import read_config
from stemreview.project.config import save_pipeline
from stemreview.scorer import PRESETS, MappingStage, Pipeline, Row
from stemreview.scorer.word_mapping import WordMapping


def words(*pairs):
    return MappingStage("words", pairs, words=True)


MISTER = Pipeline().with_custom(words(("mr", "mister")))


@pytest.mark.parametrize(
    ("pairs", "text", "mapped"),
    [
        ([("mr", "mister")], "mr mr mrs amr\tmr", "mister mister mrs amr\tmister"),
        ([("a", "the")], "a cat and a", "the cat and the"),
        ([("to day", "today")], "to  day into day to days", "today into day to days"),
        ([("uh", "")], "uh so uh uh huh uh", "so huh"),
        ([("a", "b"), ("b", "c")], "a b c", "c c c"),
        ([("a", "b"), ("b", "a")], "a b", "a a"),
        ([("c++", r"\1")], "c++ cc", r"\1 cc"),
    ],
)
def test_whole_words_are_replaced_pair_after_pair(pairs, text, mapped):
    assert WordMapping(pairs)(text) == mapped


def phrases(least, most):
    return st.lists(st.sampled_from(["a", "b", "ab", "c"]), min_size=least, max_size=most).map(" ".join)


@given(st.lists(st.tuples(phrases(1, 2), phrases(0, 2)), max_size=6), phrases(0, 10))
def test_it_equals_trying_every_pair_in_turn(pairs, text):
    padded = text.replace(" ", "  ").center(len(text) + text.count(" ") + 2)
    for old, new in pairs:
        padded = padded.replace(f" {old.replace(' ', '  ')} ", new and f" {new.replace(' ', '  ')} ")
    assert WordMapping(pairs)(text) == " ".join(padded.split())


@pytest.mark.parametrize("preset", ["default", "squad", "naive"])
@pytest.mark.parametrize("written", ["Mr.", "MR", "mr"])
def test_it_reads_the_normalized_words_under_any_preset(preset, written):
    assert MISTER.with_preset(preset).passes(Row((f"Ask {written} Brown",), "ask Mister Brown"))


def test_it_stays_after_the_other_stages_and_before_space():
    order = ("nfkc", "lower", "punct", "words", "space")
    for name in order:
        assert MISTER.toggled(name).toggled(name).stages == order
    assert MISTER.with_stages(reversed(order)).stages == order
    assert MISTER.toggled("space").toggled("collapse").stages[-2:] == ("collapse", "words")
    assert Pipeline(("words", *PRESETS["default"]), custom=MISTER.custom).stages == order
    assert MISTER.toggled("words").with_preset("squad").stages == PRESETS["squad"]


def test_a_config_may_list_it_anywhere_and_a_plain_mapping_still_replaces_parts_of_words():
    path = Path("stemreview.toml")
    table = 'stages = ["lower", "space", "own"]\n[stage.own]\nmapping = {mr = "mister"}\n'
    path.write_text(table + "words = true\n")
    assert Scorer.from_config(path).normalize("MR and Mrs") == "misterandmrs"
    path.write_text(table)
    assert Scorer.from_config(path).normalize("MR and Mrs") == "misterandmisters"


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('pattern = "a"\nwords = true', "no `mapping`"),
        ('mapping = {" " = "a"}\nwords = true', "empty mapping or key"),
        ('mapping = {a = "b"}\nwords = "yes"', "Expected `bool`"),
    ],
)
def test_a_bad_table_is_refused(table, problem):
    Path("stemreview.toml").write_text(f"[stage.own]\n{table}\n")
    with pytest.raises(StemreviewError, match=problem):
        read_config(Path("stemreview.toml"))


@pytest.mark.parametrize("start", ["", '[stage.words]\nmapping = {a = "b", c = "d"}\nwords = true\n'])
def test_saving_keeps_the_order_of_the_pairs(start):
    path = Path("stemreview.toml")
    path.write_text(start)
    for keys in (["a", "c"], ["a", "to day", "c"], ["c", "a"], ["c", "a", "e"]):
        pipeline = Pipeline().with_custom(words(*((key, "b") for key in keys)))
        save_pipeline(path, pipeline, read_config(path).pipeline())
        assert read_config(path).pipeline() == pipeline
