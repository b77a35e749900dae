"""Which encoding a text is in, judged by evidence.

Most Big5 is also valid GB18030, so decoding without an error proves nothing. Each candidate is instead scored
by how likely its reading is as real text, and one is chosen only if it is plausible and well ahead.
"""

import codecs
import re
from collections import Counter
from functools import cache
from math import log

UTF8 = "utf-8"
TITLES = {
    "cp950": "Big5",
    "big5hkscs": "Big5-HKSCS",
    "gb18030": "GBK",
    "cp932": "Shift-JIS",
    "euc_jp": "EUC-JP",
    "cp949": "EUC-KR",
    "cp1252": "Windows-1252",
}

_MARKS = (
    (codecs.BOM_UTF8, UTF8),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_WORD = re.compile(rb"[A-Za-z]?[\x80-\xff][\x30-\x39\x40-\xff]*")
_SAMPLE_WORDS = 2000
_SURE_BYTES = 24
_LEAD = log(100)
_LEAST_COMMON_SHARE = 0.7
_ASCII, _RARE, _ODD_NEIGHBOUR, _SELDOM = log(1 / 30), log(1e-6), log(1 / 20), log(1 / 100)
_HAN_IN_A_WORD = re.compile(r"[A-Za-z][\u4e00-\u9fff\uac00-\ud7a3](?![^\x00-\x7f])")
_ACCENTS_IN_A_ROW = re.compile(r"[^\x00-\x7f](?=[^\x00-\x7f])")


def announced(start: bytes) -> str | None:
    """The encoding that a byte order mark shows, or the zero bytes of UTF-16 without one."""
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    even, odd = start[0:4096:2].count(0), start[1:4096:2].count(0)
    if even + odd < min(len(start), 4096) / 4 and _decodes(start):
        # UTF-16 is valid UTF-8 only where it is mostly ASCII, and then half of its bytes are zero.
        return None
    if max(even, odd) > 4 * min(even, odd) + 1 + min(len(start), 4096) // 40:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def is_utf8(sample: bytes) -> bool:
    """True also for UTF-8 that is cut off or slightly damaged, which must not pass for another encoding."""
    text = codecs.getincrementaldecoder(UTF8)("surrogateescape").decode(sample)
    damaged = len(text) - len(text.encode(UTF8, "ignore").decode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - damaged
    return sound >= 2 * damaged or _decodes(sample)


def is_surely_utf8(sample: bytes) -> bool:
    """Text in another encoding is never valid UTF-8 for more than a few characters."""
    return len(sample) - len(sample.decode("ascii", "ignore")) >= _SURE_BYTES and _decodes(sample)


def _decodes(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder(UTF8)("surrogatepass").decode(sample)
    except UnicodeDecodeError:
        return False
    return True


def likely(sample: bytes) -> list[str]:
    """The plausible encodings of text that is not UTF-8. There is exactly one where the evidence is clear."""
    words = b" ".join(_WORD.findall(sample)[:_SAMPLE_WORDS])
    readings: dict[str, str] = {}
    for name in TITLES:
        try:
            text = codecs.getincrementaldecoder(name)().decode(words if sample[-1] > 127 else words + b" ")
        except UnicodeDecodeError:
            continue
        if text not in readings.values():
            readings[name] = text
    if "cp950" in readings:
        readings.pop("big5hkscs", None)
    scores = {name: _likelihood(text, name) for name, text in readings.items() if _plausible(text, name)}
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    return [name for name in ranked if scores[ranked[0]] - scores[name] < _LEAD]


def _plausible(text: str, name: str) -> bool:
    wide = [char for char in text if not char.isascii()]
    if name == "cp1252" and len(_ACCENTS_IN_A_ROW.findall(text)) > len(wide) / 3:
        return False
    return sum(char in _common(name) for char in wide) >= _LEAST_COMMON_SHARE * len(wide)


def _likelihood(text: str, name: str) -> float:
    common = _common(name)
    odd = (_ACCENTS_IN_A_ROW if name == "cp1252" else _HAN_IN_A_WORD).findall(text)
    prior = _SELDOM if name in ("big5hkscs", "euc_jp", "cp949") else 0
    return (
        prior
        + len(odd) * _ODD_NEIGHBOUR
        + sum(
            count * (_ASCII if char.isascii() else common.get(char, _RARE))
            for char, count in Counter(text).items()
        )
    )


@cache
def _common(name: str) -> dict[str, float]:
    """The logarithm of each everyday character's probability. The national standards list those first."""
    marks = _block("gb2312", 0xA1A1, 0xA1FE) + _block("gb2312", 0xA3A1, 0xA3FE) + "．‧﹐﹑﹒﹔﹕﹖﹗／–—"
    if name == "cp1252":
        letters = "".join(char for char in map(chr, range(0xC0, 0x100)) if char not in "ÐðÞþÝý")
        shares = [(letters + "œŒšŠžŽ", 0.6), ("‘’“”–—…€£°«»¿¡·•©®™±½²µ§\xa0\xad", 0.4)]
    elif name == "gb18030":
        shares = [(_block("cp950", 0xA440, 0xC67E), 0.15), (_block("gb2312", 0xB0A1, 0xD7F9), 0.75)]
    elif name == "cp949":
        shares = [(_block("euc_kr", 0xB0A1, 0xC8FE), 0.9)]
    elif name in ("cp932", "euc_jp"):
        shares = [
            (_block("euc_jp", 0xB0A1, 0xCFD3), 0.45),
            (_block("euc_jp", 0xA4A1, 0xA5F6) + "ー・々", 0.45),
        ]
    else:
        shares = [(_block("cp950", 0xA440, 0xC67E), 0.9)]
    if name != "cp1252":
        shares.append((marks, 0.1))
    return {char: log(share / len(chars)) for chars, share in shares for char in chars}


def _block(encoding: str, first: int, last: int) -> str:
    chars = (code.to_bytes(2).decode(encoding, "replace") for code in range(first, last + 1))
    return "".join(char for char in chars if len(char) == 1 and char != "\ufffd")
