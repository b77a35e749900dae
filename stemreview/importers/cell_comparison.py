"""Compare a cell of an imported table with a text of the data, allowing for what spreadsheets change."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta

from stemreview.readers import as_prediction, list_in_text, parse_json

_LONGEST_XLSX_CELL = 32_767
_SERIAL_DAY_ZERO, _LAST_SERIAL_DAY = date(1899, 12, 30), 100_000
_GUARDED_FORMULA = re.compile(r"'+[=+\-@\t\r]")
_LINE_END = re.compile(r"\r\n?")
_LOST_ON_SAVE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffd-\uffff]|\\ud[89a-f][0-9a-f]{2}")
_NUMBER = re.compile(r"([+-]?)[$€£¥]?((?:\d[\d,]*\.?\d*|\.\d+)(?:e[+-]?\d+)?)(%?)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_PART = re.compile(rf"(\d{{1,4}})|({'|'.join(_MONTHS)})[a-z]*")
_DATE = re.compile(rf"(?:(?:{_DATE_PART.pattern})(?:[-/:., 年月日]+|$)){{2,6}}(?:[ap]m)?")


def without_formula_guard(cell: str) -> str:
    """Remove the apostrophe that the CSV export puts before text that a spreadsheet would run."""
    return cell[1:] if _GUARDED_FORMULA.match(cell) else cell


def with_lf_endings(text: str) -> str:
    return _LINE_END.sub("\n", text) if "\r" in text else text


def texts_in_cell(cell: str | None) -> list[str]:
    """The members of a list that is written out in the cell, or else the cell as the only text."""
    if not cell:
        return []
    members = list_in_text(cell)
    return [cell] if members is None else members


def shows_prediction(cell: str | None, prediction: str | None) -> bool:
    """The text must be exact, apart from line endings. A table cannot tell missing from blank."""
    return cell == prediction or with_lf_endings(prediction or "") in predictions_in_cell(cell or "")


def predictions_in_cell(cell: str) -> set[str]:
    """Each prediction that the cell may show, with LF line endings."""
    readings = filter(None, (cell, without_formula_guard(cell), _first_candidate(cell)))
    return {*map(with_lf_endings, readings), *([] if cell.strip() else [""])}


def _first_candidate(cell: str) -> str:
    """In a list of candidate answers the first one is the prediction, as it is in a results file."""
    try:
        return (as_prediction(parse_json(cell)) or "") if cell.startswith("[") else cell
    except ValueError:
        return cell


def shows_any_reference(cell: str | None, references: Sequence[str]) -> bool:
    """Other people's tables show one reference or all of them, as a list or joined by any separator."""
    shown = {with_lf_endings(text).strip() for text in (cell or "", *texts_in_cell(cell))}
    texts = [with_lf_endings(text).strip() for text in references]
    joined = len(texts) != 1 and all(text in with_lf_endings(cell or "") for text in texts)
    return joined or not shown.isdisjoint(texts)


def shows_all_references(cell: str | None, references: Sequence[str]) -> bool:
    """An export lists every reference, unless the list was too long for a cell."""
    if _is_cut(cell or ""):
        return True
    return sorted(map(_as_saved, texts_in_cell(cell))) == sorted(map(_as_saved, references))


def is_unedited(cell: str | None, exported: str | None) -> bool:
    """Whether a spreadsheet could have turned the exported text into this cell with nobody editing it."""
    if (cell or "") == (exported or ""):
        return True
    text = _as_saved(exported or "")
    return any(
        shown == text or (_is_cut(cell or "") and text.startswith(shown[:-1])) or _is_retyped(shown, text)
        for shown in map(_as_saved, {cell or "", without_formula_guard(cell or "")})
    )


def _as_saved(text: str) -> str:
    return _LOST_ON_SAVE.sub("", with_lf_endings(text)).strip()


def _is_cut(cell: str) -> bool:
    """Excel counts UTF-16 units, and a cut may fall inside a pair of them."""
    return _LONGEST_XLSX_CELL - 2 <= len(cell.encode("utf-16-le", "surrogatepass")) // 2 <= _LONGEST_XLSX_CELL


def _is_retyped(shown: str, text: str) -> bool:
    """`true` comes back as `TRUE`, `0042` as `42`, and `3-4` as `4-Mar` or as a count of days."""
    if max(len(shown), len(text)) > 40:
        return False
    shown, text = (unicodedata.normalize("NFKC", side).lower() for side in (shown, text))
    if text in ("true", "false"):
        return shown == text
    shown_number, number = _number(shown), _number(text)
    if shown_number is not None and number is not None:
        # A spreadsheet shows six digits of a number with an exponent, and ten of any other.
        tolerance = 1e-5 if "e" in shown else 1e-9 if "." in shown else 1e-14
        return math.isclose(shown_number, number, rel_tol=tolerance)
    if shown_number is not None and 0 < shown_number < _LAST_SERIAL_DAY:
        shown = str(_SERIAL_DAY_ZERO + timedelta(days=shown_number))
    if number is not None or not (_DATE.fullmatch(shown) and _DATE.fullmatch(text)):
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
