"""The files that `tune` writes: the new contestant, and beside it the prompt and the saved replies."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

from stemreview.data import Dataset, compact_json
from stemreview.errors import StemreviewError, WriteError
from stemreview.files import PROMPT_SUFFIX, WRITE_REMEDY, atomic_write, short
from stemreview.llm.templates import HISTORY_MARK

_SUFFIXES = (".jsonl", ".json")


@dataclass(frozen=True, slots=True)
class TuneFiles:
    output: Path
    prompt: Path
    replies: Path

    @classmethod
    def beside(cls, output: Path, prompts_in_use: Iterable[Path | None]) -> "TuneFiles":
        """The prompt's name gains a number where it would replace one in use, or one that a person wrote."""
        if output.suffix.lower() not in _SUFFIXES:
            raise StemreviewError(f"{output}: tune writes JSON. Give -o a name that ends in .jsonl or .json.")
        taken = {os.path.realpath(path) for path in prompts_in_use if path}
        if os.path.realpath(output) in taken:
            raise StemreviewError(f"{output} is a prompt, which tune never writes to. Choose another path.")
        numbers = (f".{number}" if number > 1 else "" for number in count(1))
        paths = (output.with_name(f"{output.stem}{number}{PROMPT_SUFFIX}") for number in numbers)
        prompt = next(path for path in paths if os.path.realpath(path) not in taken and _is_replaceable(path))
        return cls(output, prompt, output.with_name(f".{output.name}.replies"))

    def check_writable(self) -> None:
        """Leaves nothing behind, not even a folder."""
        for path in (self.output, self.prompt, self.replies):
            folder = next(
                folder for folder in Path(os.path.realpath(path)).parents if os.path.lexists(folder)
            )
            try:
                TemporaryFile(dir=folder).close()
            except OSError as error:
                raise WriteError(f"{short(path)}: cannot write ({error.strerror}). {WRITE_REMEDY}") from error

    def contestant_in(self, dataset: Dataset) -> int | None:
        """The contestant that `tune` wrote to the output, if it is loaded."""
        target = os.path.realpath(self.output)
        for number, contestant in enumerate(dataset.contestants):
            if contestant.run.is_tuned and os.path.realpath(contestant.path) == target:
                return number
        return None

    def write(self, records: Sequence[Mapping[str, object]]) -> None:
        lines = list(map(compact_json, records))
        is_array = self.output.suffix.lower() == ".json"
        with atomic_write(self.output, WRITE_REMEDY) as stream:
            stream.write(b"[\n%b\n]\n" % b",\n".join(lines) if is_array else b"\n".join(lines) + b"\n")


def _is_replaceable(path: Path) -> bool:
    """Whether there is no such file, or it is the prompt of an earlier run."""
    try:
        return not path.exists() or (path.is_file() and HISTORY_MARK.encode() in path.read_bytes())
    except OSError:
        return not os.path.lexists(path)
