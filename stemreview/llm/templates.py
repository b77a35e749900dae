"""Prompt files, and putting data into a prompt so that it cannot pass for instructions."""

import re
from collections.abc import Mapping
from pathlib import Path

from stemreview.data import digest
from stemreview.errors import InputError
from stemreview.readers import TextFile, is_folder

HISTORY_MARK = "<!-- stemreview rounds"
"""Starts the comment in which tuning records its rounds, at the end of a prompt file."""

_LARGEST_FILE = 1_000_000
_PLACEHOLDER = re.compile(r"\{\{ ?(\w+) ?\}\}|\{(\w+)\}")
_CLOSING_TAG = re.compile(r"</(\w+)>")
_OWN_BLOCK = re.compile(r"(?m)^<(\w+)>\n\{(\w+)\}\n</\1>(?:\n+|\Z)")


def read_prompt_file(path: Path) -> str:
    """The whole text, which is the same whatever encoding and line endings its editor chose."""
    if is_folder(path) or path.stat().st_size > _LARGEST_FILE:
        raise InputError(path, "a prompt must be a text file of at most 1 MB", "Check the path.")
    try:
        text = TextFile(path).text()
    except InputError as error:
        # The reader's remedy for bad bytes is --encoding, which is for the data alone.
        if not isinstance(error.__context__, UnicodeError):
            raise
        text = None
    if text is None or "\0" in text:
        raise InputError(path, "the prompt is not plain text", "Save it as UTF-8 text.")
    return re.sub(r"\r\n?", "\n", text)


def read_prompt(path: Path) -> str:
    text = read_prompt_file(path)
    if not (prompt := text.partition(HISTORY_MARK)[0].strip()):
        raise InputError(path, "the prompt is empty", "Write one, or leave out --prompt.")
    return prompt


def placeholders(template: str) -> set[str]:
    """The names written as `{name}` or `{{name}}`, except for LaTeX arguments such as `\\boxed{x}`."""
    return {
        match[1] or match[2] for match in _PLACEHOLDER.finditer(re.sub(r"\\[A-Za-z]+\{(?!\{)", "", template))
    }


def block(name: str) -> str:
    return f"<{name}>\n{{{name}}}\n</{name}>"


def fill(template: str, values: Mapping[str, str]) -> str:
    """Replace the placeholders that `values` names, and leave all other braces alone.

    The values go in unchanged. If one holds a tag that the template uses, the template's tag gets a suffix
    that no value can foresee.
    """
    data = "\n".join(values.values()).lower()
    for tag in set(_CLOSING_TAG.findall(template)):
        if re.search(rf"<\s*+/?\s*+{re.escape(tag.lower())}\s*+>", data):
            template = re.sub(rf"<(/?){tag}>", rf"<\1{tag}-{digest(data)[:8]}>", template)
    return _PLACEHOLDER.sub(lambda match: values.get(match[1] or match[2], match[0]), template)


def without_blocks(template: str, names: set[str]) -> str:
    """Leave out each named `block`, as for an item with no choices."""
    return _OWN_BLOCK.sub(lambda match: "" if match[2] in names else match[0], template)
