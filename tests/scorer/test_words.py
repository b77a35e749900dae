import pickle

import pytest

from stemreview import Scorer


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
