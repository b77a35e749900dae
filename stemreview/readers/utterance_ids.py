"""Transcripts whose lines carry an utterance id: Kaldi's `id words` and sclite's `words (id)`.

Any text has a first word, so the ids must be told from text. The references decide, by the shape of their
ids and by the file's name. Ids of a doubtful shape count only if the predictions bear them out.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from stemreview.figures import counted, listed
from stemreview.readers import names
from stemreview.readers.columns import file_roles
from stemreview.readers.reader import LoadState
from stemreview.readers.syntax import Source
from stemreview.scorer import are_sentences, is_spaced

_SAMPLED_LINES = 200
MOST = 0.9
_LONGEST_ID = 300
FIRST_WORD = "column 1"
"""The `--id-key` that makes each line's first word its id."""

_PLAIN_ID = re.compile(
    r"""(?x) (?!\d{4}-\d\d-\d\d$) (?:
        (?=.*\d) [\w./+-]*_[\w./+-]*                      # spk_1
      | (?=(?:.*?\d){4}) (?=.*[A-Za-z]) [A-Za-z\d./-]{8,} # 011c0201
      | (?=.*\d) [A-Za-z]+\d+ - [A-Za-z\d.-]+             # spk1-a
      | \d+-\d+-[\d-]{3,}                                 # 19-198-0001
    )|"""
    + names.MEDIA_FILE.pattern
)
_SERIAL = re.compile(r"[A-Za-z][A-Za-z.-]*\d[A-Za-z\d.-]*")
_COMPOUND = re.compile(r"(?=.*[-_]|.*[^\W\d].*[\d/:#]|[a-z]+[A-Z])\w[\w./:#-]*\w")
_ALTERNATION = re.compile(r"\{[^{}/]*/[^{}]*\}")
_PARENTHESIS = re.compile(r"\s*([^\s()]+)(?:\s+-?[\d.]+)?\s*\)")
"""What follows the last `(` of a line. Sphinx writes a score after the id."""


class Shape(IntEnum):
    """How surely some words are ids."""

    TEXT = auto()
    WORDS = auto()
    NUMBERS = auto()
    COMPOUNDS = auto()
    LABELS = auto()
    """Compounds or running numbers, each with a sentence."""
    SERIES = auto()
    IDS = auto()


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
    id_key: str | None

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

    def with_ids(self) -> list[Utterance]:
        """The utterances to score, with warnings about the rest."""
        found = [one for one in self.utterances if one.id]
        self.leave_out([one for one in self.utterances if not one.id], "with no (id) at the end")
        if self.is_trn and (some := [one for one in found if _ALTERNATION.search(one.text)]):
            self.source.warn(
                "alternations such as { a / b } are compared as plain text, "
                f"on {counted(len(some), 'line')}. "
                "Keep one alternative, or the word errors will be more than sclite's.",
                f"line {some[0].number}",
            )
        return found

    def leave_out(self, utterances: list[Utterance], why: str) -> None:
        if utterances:
            ids = listed((one.id for one in utterances if one.id), most=5, width=40)
            message = f"left out {counted(len(utterances), 'line')} {why}{f' ({ids})' if ids else ''}."
            self.source.warn(message, f"line {utterances[0].number}")

    @property
    def is_trn(self) -> bool:
        return self.split is _id_last

    @cached_property
    def _sample(self) -> list[Utterance]:
        return list(islice(self._read(), _SAMPLED_LINES))

    @property
    def is_prose(self) -> bool:
        """Whether there are several lines, each with an id of its own, and they hold sentences."""
        texts = [one.text for one in self._sample]
        if len({one.id for one in self._sample}) < max(len(texts), 3) or any("=" in text for text in texts):
            return False
        return are_sentences(texts) or not any(map(is_spaced, texts))

    @cached_property
    def shape(self) -> Shape:
        if self.id_key in ("", FIRST_WORD):
            return Shape.IDS if self.id_key and not self.is_trn else Shape.TEXT
        sample = self._sample
        ids = [utterance.id[:_LONGEST_ID] for utterance in sample if utterance.id]
        if self.is_trn and self.source.suffix == ".trn":
            return Shape.IDS if 2 * len(ids) >= len(sample) > 0 else Shape.TEXT
        is_call = self.is_trn and any(re.search(r"[!-~]\([^(]*$", one.line[-_LONGEST_ID:]) for one in sample)
        has_texts = any(utterance.id and utterance.text for utterance in sample)
        if is_call or not has_texts or 2 * len(set(ids)) <= len(sample):
            return Shape.TEXT
        shape = _shape(ids, is_prose=self.is_prose)
        if len(ids) < MOST * len(sample):
            return min(shape, Shape.COMPOUNDS)
        if file_roles.names_kaldi_text(self.source) and not self.is_trn:
            return Shape.IDS if shape > Shape.WORDS else Shape.COMPOUNDS
        return shape


def _shape(ids: list[str], *, is_prose: bool) -> Shape:
    def mostly(test: Callable[[str], object], among: list[str] = ids) -> bool:
        return sum(map(bool, map(test, among))) >= MOST * len(among)

    if mostly(str.isdecimal):
        if len(set(map(len, ids))) == 1 and any(item[0] == "0" != item for item in ids):
            return Shape.IDS
        return Shape.LABELS if is_prose and count_up(ids) else Shape.NUMBERS
    if mostly(_PLAIN_ID.fullmatch):
        return Shape.IDS
    short = [item for item in ids if not _PLAIN_ID.fullmatch(item)]
    # `u9` and `u10`, or `a1` and `b2`, are of one series. `H2O` and `CO2` are not.
    stems = {re.sub(r"\d+", "0", item) for item in short}
    patterns = {re.sub(r"\d", "0", re.sub("[A-Za-z]", "a", item)) for item in short}
    if mostly(_SERIAL.fullmatch, short) and 1 in (len(stems), len(patterns)):
        return Shape.SERIES
    if is_prose and mostly(lambda item: _COMPOUND.fullmatch(item) and any(map(str.isalpha, item))):
        return Shape.LABELS
    if 2 * len(list(filter(_COMPOUND.fullmatch, ids))) > len(ids):
        return Shape.COMPOUNDS
    return Shape.WORDS if is_prose else Shape.TEXT


def count_up(ids: Collection[str]) -> bool:
    """Whether they number the lines from 0 or 1, in any order."""
    return len(ids) > 2 and any(set(ids) == set(map(str, range(n, n + len(ids)))) for n in (0, 1))


def lines(source: Source, load: LoadState) -> list[str]:
    """The lines without their endings. A file with no LF at all may end its lines with CR alone."""

    def read() -> list[str]:
        found = [line.removesuffix("\r\n").removesuffix("\n") for line in source.lines() if line]
        if source.ends_inside_character:
            source.warn("the last line is cut off inside a character.")
        return found[0].removesuffix("\r").split("\r") if len(found) == 1 else found

    return load.cached((lines, source), read)


def readings(source: Source, load: LoadState) -> list[Transcript]:
    """The file in both formats, the likelier first."""

    def read() -> list[Transcript]:
        # Beside other keys, the id is a column of some table in the same folder.
        id_key = None if load.options.reference_key else load.options.id_key
        both = (Transcript(source, lines(source, load), split, id_key) for split in (_id_last, _id_first))
        return sorted(both, key=lambda transcript: -transcript.shape)

    return load.cached((readings, source), read)
