"""Whether texts are written as words with spaces between them, so that words can be counted."""

from collections.abc import Callable, Sequence

from stemreview.scorer.patterns import pattern

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_SCRIPTS = r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_UNSPACED = pattern(_SCRIPTS)
_GAP = pattern(f"{_SCRIPTS} +(?={_SCRIPTS})")
_SHORT_SENTENCE, _LONG_SENTENCE = 3, 6
_MOST_CHARACTERS_A_GAP = 4
_CHARACTERS_READ = 400


def is_spaced(text: str) -> bool:
    """Whether a text has no script that is written without spaces."""
    return text.isascii() or not _UNSPACED.search(text)


def have_words(references: Sequence[str], predictions: Sequence[str]) -> bool:
    """Whether spaces mark the words of most references. Chinese counts if both sides are segmented."""
    if _most(references, is_spaced):
        return True
    return _most(references, _is_segmented) and _most(predictions, _is_segmented)


def are_sentences(references: Sequence[str]) -> bool:
    """Whether most texts have several words or, as in a conversation full of `yeah`, many are long."""
    lengths = [len(text.split(maxsplit=_LONG_SENTENCE)) for text in references]
    short, long = (sum(length >= least for length in lengths) for least in (_SHORT_SENTENCE, _LONG_SENTENCE))
    return 2 * short > len(lengths) or 4 * long > len(lengths)


def _most(texts: Sequence[str], test: Callable[[str], bool]) -> bool:
    return 2 * sum(test(text[:_CHARACTERS_READ]) for text in texts) >= len(texts)


def _is_segmented(text: str) -> bool:
    """Spaces around numbers and Latin words are usual in unsegmented text, so they say nothing."""
    return len(_GAP.findall(text)) * _MOST_CHARACTERS_A_GAP >= len(_UNSPACED.findall(text))
