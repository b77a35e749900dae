"""What a file's name says about it, for formats that keep references and predictions in separate files."""

import re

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


def name_words(source: Source) -> set[str]:
    """The words of the name and its extension, in lower case: `devGold.2.txt` has dev, gold, 2 and txt."""
    return {word.lower() for word in _WORD.findall(source.stem + source.suffix)}


def names_predictions(source: Source) -> bool:
    return any(map(_PREDICTION.fullmatch, name_words(source)))


def names_references(source: Source) -> bool:
    return any(map(_REFERENCE.fullmatch, name_words(source))) and not names_predictions(source)


def names_other_text(source: Source) -> bool:
    """Whether the name is that of the task's input, or of a document."""
    return any(map(_OTHER.fullmatch, name_words(source))) and not names_predictions(source)
