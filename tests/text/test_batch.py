import sys
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stemreview.text.batch import batched
from stemreview.text.pipeline import Pipeline
from stemreview.text.stages import CATALOGUE, PRESETS
from tests.text.strategies import pipelines, texts

PLANE = 0x10000
JOINED = [name for name, stage in CATALOGUE.items() if stage.joinable or stage.drops]


def assert_as_singly(stages, batch):
    plain = [reduce(lambda text, stage: stage.apply(text), stages, text) for text in batch]
    assert batched(stages)(list(batch)) == plain


@settings(max_examples=300)
@given(pipelines, st.lists(texts, max_size=6))
def test_a_batch_gives_what_each_text_gives(pipeline, batch):
    assert_as_singly(pipeline.running, batch)


@pytest.mark.parametrize("name", JOINED)
def test_nothing_reaches_across_a_joint(name):
    batch = [
        "ΑΣ",
        "Α",
        "Σ",
        "e",
        "\u0301",
        "\u1100",
        "\u1161",
        "ｶ",
        "ﾞ",
        "é1",
        ".50é",
        "é1,",
        "000é",
        "é t",
        "he é",
    ]
    assert_as_singly((CATALOGUE[name],), batch)
    assert_as_singly((CATALOGUE[name],), ["t", "he", "1", ",000", "1.", "50", ""])


@pytest.mark.parametrize("odd", ["\0", "\1", "\ud800"])
@pytest.mark.parametrize("preset", PRESETS)
def test_texts_may_hold_the_characters_that_join_a_batch(preset, odd):
    assert_as_singly(Pipeline(PRESETS[preset]).running, [f"Ａ，{odd}b", odd, f"A, {odd}", "丙。"])


@pytest.mark.parametrize("plane", range(sys.maxunicode // PLANE + 1))
def test_every_code_point(plane):
    everything = "".join(map(chr, range(max(plane * PLANE, 2), (plane + 1) * PLANE)))
    assert_as_singly(Pipeline().running, [everything])
    if plane < 2:
        assert_as_singly(Pipeline(PRESETS["naive"]).running, [everything])
        with_invisible = Pipeline().toggled("invisible").running
        # A batch with few distinct characters takes another route than one with many.
        for start in range(0, PLANE, 100):
            piece = everything[start : start + 100]
            assert_as_singly(with_invisible, [piece[:50], piece[50:]])


def test_a_long_run_of_combining_marks():
    assert_as_singly(
        (CATALOGUE["nfkc"],), ["a" + "\u0301\u0323\u0300\u0f73" * 80 + "，\u0344\u0316" * 80, "\u0323"]
    )
