import sys
import unicodedata
from functools import reduce
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview.scorer.bulk import normalizer
from stemreview.scorer.catalogue import CATALOGUE, PRESETS
from stemreview.scorer.pipeline import Pipeline
from tests.scorer.strategies import pipelines, texts

PLANE = 0x10000
JOINED = [name for name, stage in CATALOGUE.items() if stage.joinable or stage.drops]


def assert_as_singly(stages, batch):
    plain = [reduce(lambda text, stage: stage.apply(text), stages, text) for text in batch]
    assert normalizer(stages)(list(batch)) == plain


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


@pytest.mark.slow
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
    # One character that depends on its neighbours sends its whole batch the long way, so leave those out.
    depends = [CATALOGUE[name].needs_context for name in ("nfkc", "lower")]
    alone = "".join(character for character in everything if not any(test(character) for test in depends))
    for start in range(0, len(alone), 500) if plane < 2 else ():
        assert_as_singly(Pipeline().running, [alone[start : start + 500]])


def test_a_long_run_of_combining_marks():
    assert_as_singly(
        (CATALOGUE["nfkc"],), ["a" + "\u0301\u0323\u0300\u0f73" * 80 + "，\u0344\u0316" * 80, "\u0323"]
    )


@pytest.mark.slow
def test_every_character_that_nfkc_can_join_or_move_is_read_in_context():
    everything = list(map(chr, range(sys.maxunicode + 1)))
    decomposed = (unicodedata.normalize("NFD", character) for character in everything)
    joining = {character for parts in decomposed if len(parts) > 1 for character in parts[1:]}
    moving = set(filter(unicodedata.combining, everything))
    assert all(map(CATALOGUE["nfkc"].needs_context, joining | moving))


@pytest.mark.parametrize("order", [*permutations(("nfkc", "lower", "punct", "ascii-punct"), 3)])
def test_a_sweep_holds_in_any_order_of_stages(order):
    stages = Pipeline(order).running
    for text in ["a‾", "™℃㎒", "İx", "<\u0338", "e,\u0301", "¨a", "Ϲ ΑϹ", "가ㄳㅏ", "⒈…Ａ", "\ud83d,\ude00"]:
        assert_as_singly(stages, [text, "É，"])
