import csv
import json
import random
import re

import pytest
from hypothesis import given

from stemreview.diff.characters import diff_row
from stemreview.diff.display import split_graphemes
from stemreview.diff.shorten import fold
from stemreview.diff.spans import Tone
from stemreview.diff.words import diff_words, word_errors
from stemreview.scorer.catalogue import PRESETS
from stemreview.scorer.custom import MappingStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.words import align_words
from tests.diff.diff_rows import pipelines, rows
from tests.support import acceptance

DEFAULT, STRICT, SQUAD, SPEECH = (
    Pipeline(PRESETS[name]) for name in ("default", "strict", "squad", "speech")
)
MAPPED = DEFAULT.with_custom(MappingStage("same", (("mr", "mister"), ("et cetera", "etc")), words=True))
BRACKETS = {
    Tone.EQUAL: "{}", Tone.FORGIVEN: "<{}>", Tone.COUNTED: "«{}»", Tone.WORD: "[{}]", Tone.LETTERS: "[({})]"
}  # fmt: skip


def drawn(diff):
    sides = (diff.reference, diff.prediction)
    return tuple("".join(BRACKETS[s.tone].format(s.text) for s in side).replace("][", "") for side in sides)


def row_of(*drawings):
    reference, prediction = (re.sub(r"[][<>()«»]", "", text) for text in drawings)
    return Row((reference,), prediction)


def marked(spans):
    return "".join(span.text if span.tone in (Tone.WORD, Tone.LETTERS) else " " for span in spans)


def assert_agrees(pipeline, row, *, raw=True):
    """The marks hold the alignment's wrong words. In the raw view, they do once they are normalized."""
    aligned = align_words(pipeline, row)
    written, normal = (diff_words(pipeline, row, normalized, sentences=True) for normalized in (False, True))
    assert written.word_edits == normal.word_edits == aligned.edits
    substituted, deleted, inserted, _ = aligned.edits
    for side, text, count in (
        ("reference", row.references[0], substituted + deleted),
        ("prediction", row.prediction, substituted + inserted),
    ):
        wrong = [word for change in aligned.changes for word in getattr(aligned, side)[getattr(change, side)]]
        assert marked(getattr(normal, side)).split() == wrong
        assert len(wrong) == count
        assert [
            part for span in getattr(written, side) for part in split_graphemes(span.text)
        ] == split_graphemes(text)
        if raw:
            alone = Row((marked(getattr(written, side)),), "")
            assert align_words(pipeline, alone).reference == wrong


@pytest.mark.parametrize(
    ("pipeline", "reference", "prediction"),
    [
        (DEFAULT, "put the [(ke)ttle] on", "put the [(ca)ttle] on"),
        (DEFAULT, "<P>ut the [(Ke)ttle]<,> [now].", "<p>ut the [(ca)ttle]."),
        (DEFAULT, "we saw [the] thin man", "we saw thin man [there]"),
        (DEFAULT, "dear to you [to( )day]", "dear to you [today]"),
        (DEFAULT, "it was [eyed] [dew] then", "it was [nothing] [at] [all] then"),
        (DEFAULT, "[one] [two] [three]", "[thanks] [for] [watching]"),
        (DEFAULT, "[all] [is]<,> [lost]", ""),
        (DEFAULT, "I [d(o)n't] know", "I [d(id)n't] know"),
        (STRICT, "so it [ends(.)]", "so it [ends]"),
        (STRICT, "one«\n»line [(m)ore]", "one« »line [(b)ore]"),
        (SQUAD, "see [red] <the> [barn] now", "see [blue] [sky] now"),
        (DEFAULT.with_match("contains"), "the right text", "[well] the right text"),
        (MAPPED, "<Mr.> [Sm(i)th] came", "<mister> [Sm(y)th] came"),
        (MAPPED, "ask [Mr]<.> Smith <et cetera>", "ask [Lord] Smith <etc>"),
        (SPEECH, "<T>hey<'re> [here]<.>", "<t>hey <are> [gone]"),
        (SPEECH, "they['re] here", "they< >[sat] here"),
        (SPEECH, "aged <eighty four> [year(s)]", "aged <84> [year]"),
        (SPEECH, "aged [eighty four]<,> he left", "aged [8(5)] he left"),
        (SPEECH, "<Um,> it cost [twenty dollars]<.>", "it cost [$(3)0]"),
        (SPEECH, "a well<->[known] <colour>", "a well< >[liked] <color>"),
    ],
)
def test_what_is_marked(pipeline, reference, prediction):
    diff = diff_words(pipeline, row_of(reference, prediction), sentences=True)
    assert drawn(diff) == (reference, prediction)


def test_the_normalized_view_keeps_its_spaces():
    diff = diff_words(DEFAULT, Row(("Come to day, Tom!",), "come  today Tom"), True, True)
    assert drawn(diff) == ("come [to( )day] tom", "come [today] tom")


@pytest.mark.parametrize(
    ("prediction", "counts"),
    [
        ("a b c", "0 word errors in 3"),
        ("a x", "2 word errors in 3: 1 substituted, 1 deleted"),
        ("a b c d", "1 word error in 3: 1 inserted"),
        (None, "3 word errors in 3: 3 deleted"),
    ],
)
def test_the_counts_in_words(prediction, counts):
    assert word_errors(diff_words(DEFAULT, Row(("a b c",), prediction), sentences=True).word_edits) == counts


@pytest.mark.medium
@pytest.mark.parametrize(
    ("pipeline", "reference", "prediction", "sentences"),
    [
        (DEFAULT, "Paris", "Pariz", False),
        (DEFAULT, "New York", "NewYork", False),
        (DEFAULT, "Denver Broncos", "Miami Heat", False),
        (DEFAULT, "Denver Broncos", "I think that it was the Denver Broncos who won", False),
        (DEFAULT, "今天 Python 天氣很好", "今天 Python 天氣不好", False),
        (DEFAULT, "今天天氣很好", "今天天氣不好", True),
        (DEFAULT.with_preset("answer"), "x + 1", "x + 2", True),
    ],
)
def test_other_rows_are_drawn_by_character(pipeline, reference, prediction, sentences):
    row = Row((reference,), prediction)
    assert diff_words(pipeline, row, sentences=sentences) == diff_row(pipeline, row)


def test_a_near_miss_among_short_answers_is_drawn_by_word():
    drawings = "[Bara(c)k] Obama", "[Barak] Obama"
    assert drawn(diff_words(DEFAULT, row_of(*drawings))) == drawings


def test_a_lookalike_is_still_named():
    diff = diff_words(DEFAULT, Row(("say hello now",), "say hell\u043e now"), sentences=True)
    assert "CYRILLIC SMALL LETTER O" in diff.remarks[0]


def test_a_fold_counts_a_word_with_its_letters_as_one_difference():
    text = "the fox ran on " * 9
    diff = diff_words(
        DEFAULT, Row((f"{text}kettle {text}bottle {text}",), f"{text}kittle {text}battle {text}"), False, True
    )
    shown = "".join(text for line in fold(diff.side("prediction"), 70, 1) for text, _ in line)
    assert "kittle" in shown
    assert "‹1 diff in " in shown


def edited_row(generator, size):
    vocabulary = [
        "The",
        "a",
        "kettle,",
        "Cattle",
        "to",
        "day.",
        "today",
        "Mr.",
        "mister",
        "“No!”",
        "-",
        "café",
    ]
    words = generator.choices(vocabulary, k=size)
    edits = (
        generator.choices([[word], [], generator.choices(vocabulary, k=2)], [6, 1, 1])[0] for word in words
    )
    sides = words, [word for edit in edits for word in edit]
    return row_of(
        *("".join(word + generator.choice([" "] * 8 + ["  ", "\n"]) for word in side) for side in sides)
    )


@pytest.mark.medium
@pytest.mark.parametrize("pipeline", [STRICT, DEFAULT, SQUAD, MAPPED, SPEECH])
def test_the_marked_words_agree_with_the_counts(pipeline):
    generator = random.Random(0)
    for size in [*range(1, 25)] * 8 + [3000]:
        assert_agrees(pipeline, edited_row(generator, size))


@given(pipelines, rows)
def test_awkward_texts_agree_under_any_stages(pipeline, row):
    if diff_words(pipeline, row, sentences=True).word_edits:
        assert_agrees(pipeline, row, raw=False)


@pytest.mark.slow
@pytest.mark.parametrize("pipeline", [STRICT, DEFAULT, SQUAD, SPEECH])
def test_real_transcripts_agree(pipeline):
    lines = acceptance("speech/whisper-large-v3_librispeech_clean.jsonl").read_text().splitlines()
    pairs = [(record["text"], record["pred_text"]) for record in map(json.loads, lines)]
    table = csv.DictReader(acceptance("table/wer_results.csv").read_text("utf-8").splitlines())
    pairs += [(record["Reference"], record["Prediction"]) for record in table]
    for reference, prediction in pairs:
        if reference != prediction:
            assert_agrees(pipeline, Row((reference,), prediction))
