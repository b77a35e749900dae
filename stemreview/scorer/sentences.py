"""Whether texts are written as words with spaces between them, so that words can be counted."""

import re
from collections.abc import Sequence

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_UNSPACED = re.compile(
    r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
)
_FEWEST_WORDS = 3


def is_spaced(text: str) -> bool:
    """Whether a text has no script that is written without spaces."""
    return text.isascii() or not _UNSPACED.search(text)


def are_sentences(references: Sequence[str]) -> bool:
    """Whether most of these texts are spaced and have several words."""
    found = sum(
        is_spaced(text) and len(text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS for text in references
    )
    return 2 * found > len(references)
