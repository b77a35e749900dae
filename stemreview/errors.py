"""The errors that users are meant to read. Each message names the file, the place and the remedy."""

from collections.abc import Mapping
from pathlib import Path


class StemreviewError(Exception):
    """Bad input or usage. Front ends show the message as it is, without a traceback."""


class InputError(StemreviewError):
    """A file that cannot be read. `place` is a line, a record or a cell, where one is known."""

    def __init__(self, path: Path, problem: str, remedy: str, place: str | None = None) -> None:
        where = f"{path}, {place}" if place else str(path)
        super().__init__(f"{where}: {problem}. {remedy}")
        self.path = path

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickling would call `__init__` with the message alone, and so hang a process pool."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class ColumnsError(InputError):
    """A table whose columns cannot be told apart without the user's choice.

    `columns` maps each name to an example value, and `guesses` maps the roles that are clear
    (`id`, `reference`, `prediction`, `context`) to a name, so that the app can offer a picker.
    """

    def __init__(
        self, path: Path, problem: str, remedy: str, columns: Mapping[str, str], guesses: Mapping[str, str]
    ) -> None:
        super().__init__(path, problem, remedy)
        self.columns = columns
        self.guesses = guesses


class WriteError(StemreviewError):
    """A verdict, config or export that did not reach the disk. What was there before is whole."""
