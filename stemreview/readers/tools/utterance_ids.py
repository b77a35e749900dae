"""Transcripts whose lines carry an utterance id: Kaldi's `id words` and sclite's `words (id)`.

Any text has a first word, so the ids must be told from text. The references decide, by the shape of their
ids and by the file's name. Ids of a doubtful shape count only if the predictions bear them out.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from stemreview.readers.columns import file_roles
from stemreview.readers.syntax import Source

_SAMPLED_LINES = 200
_MANY_LINES = 10
_MOST = 0.9
_LONGEST_ID = 300

_PLAIN_ID = re.compile(
    r"""(?x) (?!\d{4}-\d\d-\d\d$) (?:
        (?=.*\d) [\w./+-]*_[\w./+-]*                      # spk_1
      | \S+\.(?i:wav|flac|mp3|ogg|opus|m4a|sph|png|jpe?g|tiff?)
      | (?=(?:.*?\d){4}) (?=.*[A-Za-z]) [A-Za-z\d./-]{8,} # 011c0201
      | (?=.*\d) [A-Za-z]+\d+ - [A-Za-z\d.-]+             # spk1-a
      | \d+-\d+-[\d-]{3,}                                 # 19-198-0001
    )"""
)
_SERIAL = re.compile(r"[A-Za-z][A-Za-z.-]*\d[A-Za-z\d.-]*")
_COMPOUND = re.compile(r"(?=.*[-_]|[A-Za-z].*\d)\w[\w.-]*")
_PARENTHESIS = re.compile(r"\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)")
"""What follows the last `(` of a line. Sphinx writes a score after the id."""


class Shape(IntEnum):
    """How surely some words are ids."""

    TEXT = 0
    NUMBERS = 1
    DOUBTFUL = 2
    IDS = 3


class Utterance(NamedTuple):
    """`id` is empty for a line that has none."""

    id: str
    text: str
    line: str
    number: int


def _id_first(line: str) -> tuple[str, str]:
    first, *rest = line.split(None, 1)
    return first, "".join(rest).rstrip()


def _id_last(line: str) -> tuple[str, str]:
    text, opening, rest = line.rstrip().rpartition("(")
    found = _PARENTHESIS.fullmatch(rest) if opening and len(rest) < _LONGEST_ID else None
    return (found[1], text.strip()) if found else ("", line)


@dataclass(eq=False)
class Transcript:
    """A file's lines, read in one of the two formats."""

    source: Source
    lines: Sequence[str]
    split: Callable[[str], tuple[str, str]]

    def _read(self) -> Iterator[Utterance]:
        for number, line in enumerate(self.lines, 1):
            if line.strip() and not line.startswith(";;"):
                # Files that were joined with `cat` may have a byte order mark on any line.
                yield Utterance(*self.split(line.lstrip("\ufeff") or line), line, number)

    @cached_property
    def utterances(self) -> list[Utterance]:
        return list(self._read())

    @cached_property
    def ids(self) -> dict[str, None]:
        """In lower case, since sclite ignores the case of ids."""
        return dict.fromkeys(utterance.id.lower() for utterance in self.utterances if utterance.id)

    @property
    def is_trn(self) -> bool:
        return self.split is _id_last

    @cached_property
    def shape(self) -> Shape:
        sample = list(islice(self._read(), _SAMPLED_LINES))
        ids = [utterance.id[:_LONGEST_ID] for utterance in sample if utterance.id]
        if self.is_trn and self.source.suffix == ".trn":
            return Shape.IDS if 2 * len(ids) >= len(sample) > 0 else Shape.TEXT
        is_call = self.is_trn and any(re.search(r"[!-~]\([^(]*$", one.line[-_LONGEST_ID:]) for one in sample)
        has_texts = any(utterance.id and utterance.text for utterance in sample)
        if is_call or not has_texts or 2 * len(set(ids)) <= len(sample):
            return Shape.TEXT
        shape = _shape(ids)
        if len(ids) < _MOST * len(sample):
            return min(shape, Shape.DOUBTFUL)
        if file_roles.names_kaldi_text(self.source) and not self.is_trn:
            return Shape.IDS if shape else Shape.DOUBTFUL
        return shape


def _shape(ids: list[str]) -> Shape:
    def mostly(test: Callable[[str], object], among: list[str] = ids) -> bool:
        return sum(map(bool, map(test, among))) >= _MOST * len(among)

    if mostly(str.isdecimal):
        is_padded = len(set(map(len, ids))) == 1 and any(item[0] == "0" != item for item in ids)
        return Shape.IDS if is_padded else Shape.NUMBERS
    short = [item for item in ids if not _PLAIN_ID.fullmatch(item)]
    # `u9` and `u10`, or `a1` and `b2`, are of one series. `H2O` and `CO2` are not.
    stems = {re.sub(r"\d+", "0", item) for item in short}
    patterns = {re.sub(r"\d", "0", re.sub("[A-Za-z]", "a", item)) for item in short}
    is_series = mostly(_SERIAL.fullmatch, short) and 1 in (len(stems), len(patterns))
    if is_series or mostly(_PLAIN_ID.fullmatch):
        return Shape.IDS
    return Shape.DOUBTFUL if 2 * len(list(filter(_COMPOUND.fullmatch, ids))) > len(ids) else Shape.TEXT


def readings(source: Source, lines: Sequence[str]) -> list[Transcript]:
    """The file in both formats, the likelier first."""
    both = Transcript(source, lines, _id_last), Transcript(source, lines, _id_first)
    return sorted(both, key=lambda transcript: -transcript.shape)


def paired(predictions: Sequence[Transcript], references: Transcript) -> Transcript | None:
    """The reading of the predictions that has the references' ids, or None if the files do not pair by id."""
    if not references.shape:
        return None
    given = max(predictions, key=lambda reading: shared_ids(reading, references))
    is_paired = shared_ids(given, references) and (
        references.shape is Shape.IDS or _bears_out(given, references)
    )
    return given if is_paired else None


def _bears_out(given: Transcript, references: Transcript) -> bool:
    """Whether doubtful ids come once in each file, and either are many or stand on other lines."""
    shared = shared_ids(given, references)
    is_many = shared >= _MANY_LINES
    share = _MOST if is_many else 1
    if shared < share * len(given.utterances) or len(references.ids) < share * len(references.utterances):
        return False
    if references.shape is Shape.DOUBTFUL:
        return is_many or _places(given) != _places(references)
    # Answers often start with numbers, so these must be in another order as well.
    is_numbered = shared > 2 and list(references.ids) == [str(n + 1) for n in range(len(references.ids))]
    order = [item for item in given.ids if item in references.ids]
    return (is_many or is_numbered) and order != [item for item in references.ids if item in given.ids]


def _places(transcript: Transcript) -> list[tuple[str, int]]:
    return [(utterance.id, utterance.number) for utterance in transcript.utterances]


def shared_ids(one: Transcript, two: Transcript) -> int:
    return len(one.ids.keys() & two.ids.keys())


def warn_if_unpaired(predictions: Sequence[Transcript], references: Transcript, *, aligned: bool) -> None:
    """For files that do not pair by id. Raises if their lines cannot be paired by position either."""
    source, name = predictions[0].source, references.source.path.name
    if references.shape is Shape.IDS:
        example = next(utterance.id for utterance in references.utterances if utterance.id)
        problem = f"none of its lines has an utterance id of {name}, such as {example[:60]}"
        if not aligned or (predictions[0].shape is Shape.IDS and source.suffix == ".trn"):
            raise source.error(problem, "Check that the two files belong together, and spell the ids alike.")
        source.warn(f"{problem}. Lines pair by position, and are compared whole.")
    elif aligned and references.shape is Shape.DOUBTFUL:
        numbers = {utterance.id: utterance.number for utterance in references.utterances if utterance.id}
        lines = (utterance for reading in predictions for utterance in reading.utterances)
        if moved := next((one for one in lines if numbers.get(one.id, one.number) != one.number), None):
            source.warn(
                f"lines pair by position, though {moved.id[:60]} is on line {numbers[moved.id]} of {name}. "
                "If that is an utterance id, give both files the same ids, once each.",
                f"line {moved.number}",
            )
