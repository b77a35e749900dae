import pickle
import random

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview import Scorer
from stemreview.scorer import Batch, Pipeline, Row, align_words, count_word_edits, levenshtein, scorer_for

WORDS = st.sampled_from(["a", "A", "to", "day", "today", "day.", "-", "1.", "1", "é", "text:", ""])
TEXTS = st.lists(WORDS, max_size=8).map(" ".join)
ROWS = st.builds(
    Row, st.lists(TEXTS, max_size=3).map(tuple), st.none() | TEXTS, st.just("1"), st.just("text")
)
STAGES = st.sets(st.sampled_from(["item-number", "field-label", "lower", "punct", "articles", "space"]))


def jiwers(references, predictions):
    found = jiwer.process_words(references, predictions)
    return found.substitutions, found.deletions, found.insertions, sum(map(len, found.references))


def transcript(size, share):
    """Words, and a copy in which this share of them is replaced by none, one or two."""
    rng = random.Random(size)
    words = [f"w{int(rng.paretovariate(0.5))}" for _ in range(size)]
    heard = (rng.sample(words, rng.randrange(3)) if rng.random() < share else [word] for word in words)
    return " ".join(words), " ".join(word for part in heard for word in part)


@pytest.mark.parametrize(
    ("reference", "prediction", "edits", "wer"),
    [
        ("The kettle is on.", "the kettle is on", (0, 0, 0, 4), 0),
        ("the kettle is on", "the cattle is on", (1, 0, 0, 4), 0.25),
        ("shut the garden gate", "shut garden gate now", (0, 1, 1, 4), 0.5),
        ("see you to day", "see you today", (1, 1, 0, 4), 0.5),
        ("we leave", None, (0, 2, 0, 2), 1),
        ("", "uh oh", (0, 0, 2, 0), None),
    ],
)
def test_a_score_counts_word_errors_with_spaces_kept(reference, prediction, edits, wer):
    score = Scorer()(prediction, reference)
    for copy in (score, pickle.loads(pickle.dumps(score))):
        assert (copy.word_edits, copy.wer) == (edits, wer)


def test_of_two_matching_references_the_one_with_the_same_words_counts():
    score = Scorer()("we go today", ["we go to day", "We go today."])
    assert (score.reference, score.wer, score.risk) == ("We go today.", 0, None)


@given(TEXTS, TEXTS)
def test_the_counts_are_jiwers(reference, prediction):
    assert Scorer(stages=[])(prediction, reference).word_edits == jiwers(reference, prediction)


@given(st.lists(ROWS, min_size=1, max_size=4), STAGES, st.booleans())
def test_a_batch_a_row_and_a_score_agree_with_jiwer_on_the_normalized_words(rows, stages, is_reversed):
    pipeline = Pipeline(Pipeline().with_stages(stages).stages[:: -1 if is_reversed else 1])
    counted = count_word_edits(pipeline, Batch.of(rows).compare(pipeline.running, pipeline.rule))
    for row, edits in zip(rows, counted, strict=True):
        aligned = align_words(pipeline, row)
        score = scorer_for(pipeline)(row.prediction, row.references, item=row.item)
        assert edits == aligned.edits == score.word_edits
        assert edits == jiwers(" ".join(aligned.reference), " ".join(aligned.prediction))


def test_a_stage_after_space_sees_single_spaces():
    scorer = scorer_for(Pipeline(("space", "articles")))
    assert scorer("a  red\tdoor", "the red door").word_edits == (0, 0, 0, 2)


@pytest.mark.parametrize(("size", "share"), [(2500, 0.3), (10_000, 0.05), (30_000, 0.2)])
def test_a_long_transcript_is_counted_as_jiwer_counts_it(size, share):
    reference, prediction = transcript(size, share)
    assert Scorer(stages=[])(prediction, reference).word_edits == jiwers(reference, prediction)


def test_beyond_the_limit_the_alignment_is_whole_and_nearly_the_best(monkeypatch):
    monkeypatch.setattr(levenshtein, "EXACT_WORDS", 3000)
    texts = transcript(10_000, 0.1)
    reference, prediction, changes, edits = align_words(Pipeline(()), Row(texts[:1], texts[1], "1", "text"))
    for change in reversed(changes):
        reference[change.reference] = prediction[change.prediction]
    assert reference == prediction
    assert 1 <= edits.errors / sum(jiwers(*texts)[:3]) < 1.2
