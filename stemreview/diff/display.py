"""Make any text safe to draw in a terminal, and measure, cut, wrap and tabulate it in cells.

Importing this module is cheap: `regex` and Rich load at the first text that is not plain ASCII.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Literal, TypeVar

if TYPE_CHECKING:
    import regex

T = TypeVar("T")

ELLIPSIS = "…"
NEWLINE_MARK = "↵"

# Many terminal fonts lack Unicode's control pictures, so all but three marks are names in guillemets.
_SYMBOLS = {" ": "␣", "\t": "⇥", "\n": NEWLINE_MARK + "\n"}
_NAMES = {
    0x00: "NUL", 0x07: "BEL", 0x08: "BS", 0x0B: "VT", 0x0C: "FF", 0x0D: "CR", 0x1B: "ESC", 0x7F: "DEL",
    0x85: "NEL", 0x9B: "CSI", 0xA0: "NBSP", 0xAD: "SHY", 0x061C: "ALM", 0x2002: "ENSP", 0x2003: "EMSP",
    0x2009: "THSP", 0x200B: "ZWSP", 0x200C: "ZWNJ", 0x200D: "ZWJ", 0x200E: "LRM", 0x200F: "RLM",
    0x2028: "LS", 0x2029: "PS", 0x202A: "LRE", 0x202B: "RLE", 0x202C: "PDF", 0x202D: "LRO", 0x202E: "RLO",
    0x202F: "NNBSP", 0x2060: "WJ", 0x2066: "LRI", 0x2067: "RLI", 0x2068: "FSI", 0x2069: "PDI",
    0x3000: "IDSP", 0xFEFF: "BOM",
    **{0xFE00 + offset: f"VS{1 + offset}" for offset in range(16)},
    **{0xE0100 + offset: f"VS{17 + offset}" for offset in range(240)},
}  # fmt: skip
_PLACEHOLDER = "◌"

_HIDDEN = (
    r"\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}"
    r"\p{Emoji_Modifier}\u2800"
)
_PICTURE = r"(?:\p{Emoji_Modifier_Base}\p{Emoji_Modifier}|\p{Extended_Pictographic}[\ufe0e\ufe0f]?)"
_EMOJI = (
    r"\U0001F3F4[\U000E0061-\U000E007A]{4,6}\U000E007F"
    r"|[0-9\#*]\ufe0f\u20e3"
    rf"|{_PICTURE}(?:\u200d{_PICTURE})*"
)
# A combining mark at the start of a line would combine with whatever is drawn before the text.
_MARK_WITHOUT_BASE = r"(?<![^\n])\p{M}"
_MARKED = rf"(?P<emoji>{_EMOJI})|(?P<hidden>[{_HIDDEN}](?<!\n))|{_MARK_WITHOUT_BASE}"
_MARKED_WITH_SPACES = rf"(?P<emoji>{_EMOJI})|(?P<hidden>[{_HIDDEN}\p{{Zs}}])|{_MARK_WITHOUT_BASE}"
_CLUSTER_PART = r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LF}\p{GCB=LV}\p{GCB=LVT}]"

# The longest emoji sequences hold about six code points for each cell they fill.
_CODE_POINTS_PER_CELL = 8
# A longer run without a break is a path or a hash, which is cut at the edge rather than moved down whole.
_LONGEST_WORD = 24
_UNCOMMON = r"[^\n -\u02ff\u2010-\u2027\u3000-\u3029\u4e00-\u9fff\uff01-\uff9d]+"
_BLANKS = frozenset(" \u3000␣⇥")
_NO_LINE_START = _BLANKS | frozenset(",.;:!?)]}%›…’”，。、；：！？）］｝」』】》〉〕％．" + NEWLINE_MARK)
_NO_LINE_END = frozenset("([{‹‘“（［｛「『【《〈〔")


def visible(text: str, *, whitespace: bool = False) -> str:
    """Replace control and invisible characters by marks such as `‹ESC›`. Emoji sequences stay whole.

    Newlines are kept. With `whitespace`, each kind of space gets its own mark and a newline follows its mark.
    """
    if _is_printable_ascii(text):
        return text.replace(" ", _SYMBOLS[" "]) if whitespace else text
    return compiled(_MARKED_WITH_SPACES if whitespace else _MARKED).sub(_mark_for, text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", NEWLINE_MARK)


def width(text: str) -> int:
    """The cells that visible text fills, as Rich and Textual count them."""
    if _is_printable_ascii(text):
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fit(text: str, cells: int, align: Literal["left", "right"] = "left") -> str:
    """One line of exactly `cells` cells, cut with an ellipsis or padded. Only the text's start is read."""
    if cells <= 0:
        return ""
    limit = (cells + 1) * _CODE_POINTS_PER_CELL
    line = one_line(text[:limit])
    if len(text) > limit or width(line) > cells:
        line = _prefix_that_fits(line, cells - 1) + ELLIPSIS
    padding = " " * (cells - width(line))
    return line + padding if align == "left" else padding + line


def wrap(pieces: Iterable[tuple[str, T]], cells: int) -> Iterator[list[tuple[str, T]]]:
    """Lazily break styled pieces of visible text into lines of at most `cells` cells.

    Newlines end lines, as in `str.split`, and every other character is kept, spaces too. Only a single
    grapheme wider than `cells` overflows.
    """
    line: list[tuple[str, T, int]] = []
    used = 0
    for text, style in pieces:
        for grapheme in graphemes(text):
            if grapheme == "\n":
                yield _styled_runs(line)
                line, used = [], 0
                continue
            size = _grapheme_width(grapheme)
            line.append((grapheme, style, size))
            used += size
            while size and used > cells and len(line) > 1:
                at = _last_break(line)
                yield _styled_runs(line[:at])
                line = line[at:]
                used = sum(map(itemgetter(2), line))
    yield _styled_runs(line)


def table_lines(
    headings: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)
) -> list[str]:
    """The heading line, then the rows. Columns are aligned right, except those whose index is in `left`."""
    lines = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    columns = []
    for index, column in enumerate(zip(*lines, strict=True)):
        cells = max(map(width, column))
        columns.append([fit(cell, cells, "left" if index in left else "right") for cell in column])
    return ["  ".join(line).rstrip() for line in zip(*columns, strict=True)]


def graphemes(text: str) -> Iterator[str]:
    """The grapheme clusters, which a reader sees as single characters, lazily."""
    if _is_printable_ascii(text):
        return iter(text)
    return (match[0] for match in compiled(r"\X").finditer(text))


def split_graphemes(text: str) -> list[str]:
    """All graphemes at once, which is quicker on a long text."""
    return compiled(r"\X").findall(text) if has_clusters(text) else list(text)


def has_clusters(text: str) -> bool:
    """A quick test: False means that every grapheme of the text is a single code point."""
    return any(compiled(_CLUSTER_PART).search(match[0]) for match in re.finditer(_UNCOMMON, text))


def _is_printable_ascii(text: str) -> bool:
    return text.isascii() and text.isprintable()


@cache
def compiled(pattern: str) -> "regex.Pattern[str]":
    import regex

    return regex.compile(pattern)


def _mark_for(match: "regex.Match[str]") -> str:
    text = match[0]
    if match.lastgroup == "emoji":
        return text
    if match.lastgroup != "hidden":
        return _PLACEHOLDER + text
    return _SYMBOLS.get(text) or f"‹{_NAMES.get(ord(text)) or f'U+{ord(text):04X}'}›"


_grapheme_width = lru_cache(maxsize=8192)(width)


def _prefix_that_fits(line: str, cells: int) -> str:
    end = 0
    for grapheme in graphemes(line):
        cells -= _grapheme_width(grapheme)
        if cells < 0:
            break
        end += len(grapheme)
    return line[:end]


def _last_break(line: list[tuple[str, T, int]]) -> int:
    """Where to break a line whose last grapheme overflows it."""
    last = len(line) - 1
    # A mark such as `‹120 more›` moves down whole.
    texts = [text for text, _, _ in line]
    mark = next((at for at in range(last, max(0, last - _LONGEST_WORD), -1) if texts[at] == "‹"), last)
    mark_end = texts.index("›", mark) if "›" in texts[mark:] else len(line)
    for at in range(last, max(0, last - _LONGEST_WORD), -1):
        (before, _, before_size), (after, _, after_size) = line[at - 1], line[at]
        if not after_size or after in _NO_LINE_START or before in _NO_LINE_END or mark < at < mark_end:
            continue
        if before in _BLANKS or before == "›" or after == "‹" or max(before_size, after_size) > 1:
            return at
    commas = (at for at in range(last, max(0, last - _LONGEST_WORD), -1) if line[at - 1][0] == ",")
    return next((at for at in commas if line[at][0].isalpha()), last)


def _styled_runs(line: list[tuple[str, T, int]]) -> list[tuple[str, T]]:
    return [("".join(map(itemgetter(0), run)), style) for style, run in groupby(line, itemgetter(1))]
