"""The characters and symbols that carry meaning, for the quick screen and the close reading alike."""

SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ₙ"
FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
CURRENCIES = "$¢£¥€₩₹₽"
RELATIONS = "≠≤≥≦≧≈≮≯±×÷√∞∈∉¬"
HAN_NUMERALS = "零〇一二兩两三四五六七八九十百千萬万億亿"
NEGATIONS = "不沒没別别"

VARIANTS = {
    **dict.fromkeys("‐‑‒–−", "-"),
    **dict.fromkeys("‘’′", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("⁄∕", "/"),
    "∶": ":",
    "٫": ".",
    "٪": "%",
}
"""Forms of ASCII marks that NFKC leaves alone."""

_MILLI_OR_MEGA = "m g l L s Pa A V W Wh J N Hz Ω eV mol Sv"
UNITS = frozenset(
    [prefix + unit for prefix in "mM" for unit in ("", *_MILLI_OR_MEGA.split())]
    + [prefix + unit for prefix in "kKMGT" for unit in ("b", "B", "bps", "Bps")]
    + ["mM", "nm", "nM", "Nm", "μm", "μM", "mS", "Pa", "pA", "pW", "PW", "cal", "Cal"]
)
"""Symbols that name another unit in another case. `KG` and `gb` name none, so they are only careless."""
