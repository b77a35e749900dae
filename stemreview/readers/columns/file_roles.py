"""What a file's name says about it, for formats that keep references and predictions in separate files."""

import os
import re
from collections.abc import Sequence

from stemreview.readers.syntax import Source

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+|[^\W\dA-Za-z_]+")
_REFERENCE = re.compile(
    r"gold(en)?|refs?|references?|truth|groundtruth|gt|targets?|tgt|labels?|expected|.*(參考|参考|標準|标准|正解).*"
)
_PREDICTION = re.compile(
    r"preds?|predict(ed|ions?)?|hyps?|hypo|hypothes[ei]s|out|outputs?|sys|system|model|generated|candidates?"
    r"|.*(預測|预测|輸出|输出).*"
)
_OTHER = re.compile(
    r"readme|licen[cs]e|requirements|notes?|logs?|src|sources?|inputs?|questions?|prompts?|ids?"
)
_KALDI_TABLE = re.compile(r"(utt|spk|reco)2\w+|segments|score|token(_int)?")
_DECODED = re.compile(r"exp|decode[dr]?|decoding|recog|inference|results?")


def name_words(source: Source) -> set[str]:
    """The words of the name and its extension, in lower case: `devGold.2.txt` has dev, gold, 2 and txt."""
    return _words(source.stem + source.suffix)


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(name)}


def names_predictions(source: Source) -> bool:
    return any(map(_PREDICTION.fullmatch, name_words(source)))


def names_references(source: Source) -> bool:
    return any(map(_REFERENCE.fullmatch, name_words(source))) and not names_predictions(source)


def names_other_text(source: Source) -> bool:
    """Whether the name is that of the task's input, or of a document."""
    return any(map(_OTHER.fullmatch, name_words(source))) and not names_predictions(source)


def names_kaldi_table(source: Source) -> bool:
    """Whether Kaldi or ESPnet keeps this file beside `text`, with the same ids and no transcripts."""
    return bool(_KALDI_TABLE.fullmatch(source.stem + source.suffix))


def names_chapter(source: Source) -> bool:
    """Whether it is named as LibriSpeech's transcripts are, which have a file for each chapter."""
    return (source.stem + source.suffix).endswith(".trans.txt") and not names_predictions(source)


def names_kaldi_text(source: Source) -> bool:
    return source.stem + source.suffix in ("text", "text.txt") or names_chapter(source)


def kaldi_references(texts: Sequence[Source]) -> list[Source]:
    """Kaldi calls references and hypotheses alike `text`, so the folders in which they differ must tell."""
    folders = [os.path.abspath(source.path.parent) for source in texts]  # noqa: PTH100
    common = len(os.path.commonpath(folders)) if folders else 0

    def likelihood(source: Source, folder: str) -> tuple[bool, bool]:
        words = _words(folder[common:])
        is_output = any(_PREDICTION.fullmatch(word) or _DECODED.fullmatch(word) for word in words)
        return not is_output, names_chapter(source) or "data" in words or any(
            map(_REFERENCE.fullmatch, words)
        )

    likelihoods = list(map(likelihood, texts, folders))
    best = max(likelihoods, default=None)
    return [source for source, found in zip(texts, likelihoods, strict=True) if found == best and found[0]]
