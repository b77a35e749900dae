"""A config with a mapping of whole words, as the app first saved one, scores as it did then."""

from pathlib import Path

import pytest

from stemreview import Scorer


@pytest.mark.parametrize(
    ("text", "normalized"),
    [("Mr. Grey, uh, came to day", "mistergreigecametoday"), ("Mrs. Greyson, huh", "mrsgreysonhuh")],
)
def test_the_saved_pairs_run_in_order_on_whole_words(text, normalized):
    scorer = Scorer.from_config(Path(__file__).parent / "word-mapping" / "stemreview.toml")
    assert scorer.normalize(text) == normalized
