"""Whether the data looks like transcripts: sentences that were written down again, nearly word for word."""

import re
from random import Random

from rapidfuzz.distance import Indel

from stemreview.data import Dataset, Position
from stemreview.files import AUDIO_TYPES
from stemreview.scorer import ANSWER_PRESET, SPEECH_PRESET, TEXT_FIELD, Row, is_spaced

_SAMPLE_ROWS = 100
_MOST_CHARACTERS = 1000
_FEWEST_WORDS = 3
_LEAST_SIMILARITY = 0.5
_WORD_FOR_WORD = 0.8
_AUDIO_FILE = re.compile(rf"\.(?:{AUDIO_TYPES})\b", re.IGNORECASE)
_SPEECH_NAME = re.compile(r"(?<![a-z])(?:asr|stt|wer)(?![a-z])|audio|speech|transcri|whisper", re.IGNORECASE)
_CODE_OR_MATHS = re.compile(r"[=+*/\\^{}|]|\w\(|\A[\W\d]*\Z|(?i:\Aselect .* from )")
_PUNCTUATION = re.compile(r"[.,;:?!。，、；：？！]")


def fitting_preset(dataset: Dataset) -> str:
    """The preset that hints and offers name for this data."""
    return SPEECH_PRESET if has_transcripts(dataset) else ANSWER_PRESET


def has_transcripts(dataset: Dataset) -> bool:
    if dataset.fields != (TEXT_FIELD,):
        return False
    rows = _sample(dataset)
    return 2 * sum(map(_is_transcript, rows)) > len(rows)


def _sample(dataset: Dataset) -> list[Row]:
    share = max(1, _SAMPLE_ROWS // len(dataset.contestants))
    positions = (
        Position(number, item, TEXT_FIELD)
        for number, contestant in enumerate(dataset.contestants)
        for item in Random(number).sample(range(len(contestant.items)), min(share, len(contestant.items)))
    )
    return [dataset.row(at) for at in positions if dataset.has_row(at)]


def _is_transcript(row: Row) -> bool:
    """Whether the prediction nearly repeats the reference, with some sign of speech.

    A translation is a near copy too. So the row also needs an audio file or, if it has no question, almost
    the same words, a contestant named for speech, or a text without punctuation.
    """
    if len(row.references) != 1 or not row.prediction:
        return False
    texts = row.references[0][:_MOST_CHARACTERS], row.prediction[:_MOST_CHARACTERS]
    reference, prediction = map(_words, texts)
    if len(reference) < _FEWEST_WORDS * (1 if is_spaced(texts[0]) else 2) or _CODE_OR_MATHS.search(texts[0]):
        return False
    if (similarity := Indel.normalized_similarity(reference, prediction)) < _LEAST_SIMILARITY:
        return False
    question = row.question.text[:_MOST_CHARACTERS]
    if _AUDIO_FILE.search(f"{row.item} {question}"):
        return True
    is_close = similarity >= _WORD_FOR_WORD and is_spaced(texts[0])
    return not question and bool(
        is_close or _SPEECH_NAME.search(row.contestant) or not all(map(_PUNCTUATION.search, texts))
    )


def _words(text: str) -> list[str]:
    """In a script with no spaces, each character stands for a word."""
    return re.findall(r"\w+" if is_spaced(text) else r"[a-z]+|\w", text.lower())
