"""Whether a table's cell holds one of our texts, given what saving a table does to text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from stemreview.readers.values import as_prediction, list_in_text, parse_json

_LONGEST_XLSX_CELL = 32_767
_SERIAL_DAY_ZERO, _LAST_SERIAL_DAY = date(1899, 12, 30), 100_000
_GUARDED = re.compile(r"'+[=+\-@\t\r]")
_LINE_END = re.compile(r"\r\n?")
_UNSAVED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffd-\uffff]|\\ud[89a-f][0-9a-f]{2}")
_NUMBER = re.compile(r"([+-]?)[$€£¥]?((?:\d[\d,]*\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_PART = re.compile(rf"(\d{{1,4}})|({'|'.join(_MONTHS)})[a-z]*")
_DATE = re.compile(rf"(?:(?:{_DATE_PART.pattern})(?:[-/:., 年月日]+|$)){{2,6}}(?:[ap]m)?")


def unguarded(cell: str) -> str:
    """Without the apostrophe that our CSV puts before what a spreadsheet would run as a formula."""
    return cell[1:] if _GUARDED.match(cell) else cell


def plain_lines(text: str) -> str:
    return _LINE_END.sub("\n", text) if "\r" in text else text


def members(cell: str | None) -> list[str]:
    """The texts of a cell, which may be a list written out."""
    if not cell:
        return []
    listed = list_in_text(cell)
    return [cell] if listed is None else listed


def is_prediction(cell: str | None, ours: str | None) -> bool:
    """The very text, but for the style of its line ends. A table cannot tell missing from blank."""
    if not cell or not ours:
        return not (cell or "").strip() and not ours
    return cell == ours or plain_lines(ours) in map(plain_lines, (cell, unguarded(cell), _first(cell)))


def _first(cell: str) -> str:
    """Of several candidates the first counts, as when results are read."""
    try:
        return (as_prediction(parse_json(cell)) or "") if cell.startswith("[") else cell
    except ValueError:
        return cell


def is_among_references(cell: str | None, ours: Sequence[str]) -> bool:
    """Other people show one reference or all of them, listed or joined in a way of their own."""
    theirs = {plain_lines(text).strip() for text in (cell or "", *members(cell))}
    texts = [plain_lines(text).strip() for text in ours]
    joined = len(texts) != 1 and all(text in plain_lines(cell or "") for text in texts)
    return joined or not theirs.isdisjoint(texts)


def are_references(cell: str | None, ours: Sequence[str]) -> bool:
    """Our exports list them all."""
    return _is_cut(cell or "") or sorted(map(_as_saved, members(cell))) == sorted(map(_as_saved, ours))


def survived(cell: str | None, ours: str | None) -> bool:
    """Whether a spreadsheet could have made this cell of our text, with nobody editing it."""
    if (cell or "") == (ours or ""):
        return True
    text = _as_saved(ours or "")
    for shown in map(_as_saved, {cell or "", unguarded(cell or "")}):
        if shown == text or (_is_cut(cell or "") and text.startswith(shown[:-1])) or _retyped(shown, text):
            return True
    return False


def _as_saved(text: str) -> str:
    return _UNSAVED.sub("", plain_lines(text)).strip()


def _is_cut(cell: str) -> bool:
    """Excel counts UTF-16 units, and a cut may fall inside a pair of them."""
    return _LONGEST_XLSX_CELL - 2 <= len(cell.encode("utf-16-le", "surrogatepass")) // 2 <= _LONGEST_XLSX_CELL


def _retyped(shown: str, text: str) -> bool:
    """`true` comes back as `TRUE`, `0042` as `42`, and `3-4` as `4-Mar` or as a count of days."""
    if max(len(shown), len(text)) > 40:
        return False
    shown, text = (unicodedata.normalize("NFKC", each).lower() for each in (shown, text))
    if text in ("true", "false"):
        return shown == text
    theirs, ours = _number(shown), _number(text)
    if theirs is not None and ours is not None:
        # A spreadsheet shows six digits of a number with an exponent, and ten of any other.
        return math.isclose(theirs, ours, rel_tol=1e-5 if "e" in shown else 1e-9 if "." in shown else 1e-14)
    if theirs is not None and 0 < theirs < _LAST_SERIAL_DAY:
        shown = str(_SERIAL_DAY_ZERO + timedelta(days=theirs))
    if ours is not None or not (_DATE.fullmatch(shown) and _DATE.fullmatch(text)):
        return False
    # A spreadsheet fills in midnight, the first of the month, and this year where none is written.
    added = [part for part in (_date_parts(shown) - _date_parts(text)).elements() if part > 1]
    return _date_parts(text) <= _date_parts(shown) and len(added) <= (not re.search(r"\d{4}", text))


def _number(text: str) -> float | None:
    number = _NUMBER.fullmatch(text)
    return number and float(number[1] + number[2].replace(",", "")) / (100 if number[3] else 1)


def _date_parts(text: str) -> Counter[int]:
    """A year may lose its century, and a month change between name and number."""
    return Counter(
        int(digits) % 100 if digits else _MONTHS.index(month) + 1
        for digits, month in _DATE_PART.findall(text)
    )
