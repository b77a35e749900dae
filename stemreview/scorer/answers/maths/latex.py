"""Brings LaTeX, Markdown and Unicode maths to one spelling, without changing what it means."""

import re
import unicodedata
from functools import lru_cache

from stemreview.scorer.patterns import pattern, rewriter

LONGEST = 2000
"""Longer texts are not read as maths."""

_GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma"
_GREEK += " tau upsilon phi chi psi omega"
_COMMANDS = {chr(code): name for code, name in enumerate(_GREEK.split(), ord("α"))} | {
    "Δ": "Delta", "Ω": "Omega", "×": "times", "·": "cdot", "⋅": "cdot", "∙": "cdot", "÷": "div", "±": "pm",
    "∓": "mp", "≤": "le", "⩽": "le", "≥": "ge", "⩾": "ge", "≠": "ne", "≈": "approx", "∞": "infty", "∈": "in",
    "∪": "cup", "∩": "cap", "∅": "emptyset", "√": "sqrt", "∛": "sqrt[3]", "ℝ": "mathbb{R}", "ℤ": "mathbb{Z}",
    "ℕ": "mathbb{N}", "…": "dots", "∠": "angle", "⌊": "lfloor", "⌋": "rfloor", "⌈": "lceil", "⌉": "rceil",
    "⟨": "langle", "⟩": "rangle", "µ": "mu", "≡": "equiv",
}  # fmt: skip
_CHARACTERS = str.maketrans(
    {symbol: f"\\{name} " for symbol, name in _COMMANDS.items()}
    | {"−": "-", "–": "-", "‐": "-", "º": "°", "˚": "°", "。": ".", "、": ", ", "，": ", ", "\u200b": ""}
)
_SYNONYMS = {
    name: usual
    for usual, names in {
        r"\frac": "dfrac tfrac cfrac",
        r"\binom": "dbinom tbinom",
        r"\le": "leq leqslant leqq",
        r"\ge": "geq geqslant geqq",
        r"\ne": "neq",
        "<": "lt",
        ">": "gt",
        "|": "mid vert lvert rvert",
        r"\{": "lbrace",
        r"\}": "rbrace",
        r"\dots": "ldots cdots",
        r"\emptyset": "varnothing",
        r"\phi": "varphi",
        r"\epsilon": "varepsilon",
        r"\text": "mathrm textrm textbf textit textnormal texttt textsf mbox",
        r"\boxed": "fbox mathbf boldsymbol bm mathit mathsf underline",
        "°": "degree textdegree",
        " ": "quad qquad",
        "": "left right big Big bigg Bigg bigl bigr Bigl Bigr displaystyle textstyle limits rm bf",
    }.items()
    for name in names.split()
}
BRACED = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+"
"""What stands between two braces, with up to three more levels inside."""

_ARGUMENT = rf"\s*(?:\{{({BRACED})\}}|(\\[a-zA-Z]+|\w))"
_FRACTION = pattern(rf"\\(frac|binom){_ARGUMENT}{_ARGUMENT}")
_WRAPPER = pattern(rf"\\boxed\s*\{{({BRACED})\}}|\\text\s*\{{([^{{}}a-zA-Z\u3400-\u9fff]*|\(?[a-z]\))\}}")
_TEXT = pattern(rf"\\text\s*\{{({BRACED})\}}")
_DOLLAR = pattern(r"(?<!\\)\$")
_rewrite = rewriter([
    (r"(?<=\d)(?:\{,\}|,\\!|\\[, ]|\\thinspace) ?(?=\d{3}(?!\d))", ""),
    (r"(?<=\d)\{[,.]\}(?=\d)", "."),
    (r"(?<![\w)}])\*\*|\*\*(?![\w({-])|`", ""),
    (r"(\\\\)|\\[()\[\]!]", r"\1"),
    (r"(\\\\)|\\[,;: ]|~", r"\1 "),
    (r"(?:\{\s*\})?\s*\^\s*(?:\\circ|°|\{\s*(?:\\circ|°)\s*\})", "°"),
    (r"<sup>([^<>]*)</sup>", r"^{\1}"),
    (r"<sub>([^<>]*)</sub>", r"_{\1}"),
    (r"(?<=\.)(\d{0,9}?)(\d{1,6}?)\2{1,20} ?(?:\\dots|\.\.\.)", r"\1\\overline{\2}"),
    (r"(\.\d{1,30}) ?\\dots", r"\1"),
    (r"\\%", "%"),
    (r"\\operatorname\s*\{(\w+)\}", r"\\\1 "),
    (r"\\pmod\s*(\d+|[a-z])|\(\s*(?:\\b?mod|mod|\\text\{ ?mod ?\})\s*(\w+)\s*\)", r"\\pmod{\1\2}"),
    (r"(\\equiv[^\\]{1,40}?)(?:\\b?mod|\bmod)\s*(?:\{(\w+)\}|(\w+))", r"\1\\pmod{\2\3}"),
    (r"<=", r"\\le "),
    (r">=", r"\\ge "),
    (r"\\sqrt(\[\d\])? (\d+(?:\.\d+)?)", r"\\sqrt\1{\2}"),
    (r"\\sqrt(\[\d\])?\s*(\\pi|[a-zA-Z\d])", r"\\sqrt\1{\2}"),
    (r"\{([^{}]*)\\over\b([^{}]*)\}", r"\\frac{\1}{\2}"),
    (r"\s+", " "),
])  # fmt: skip


@lru_cache(maxsize=1024)
def clean(text: str) -> str:
    """The text without delimiters, boxes, spacing and a final stop. A dollar of money becomes `\\$`."""
    if not text.isascii():
        text = _from_unicode(text)
    dollars = [found.end() for found in _DOLLAR.finditer(text)]
    money = all(text[end : end + 2].strip()[:1].isdigit() for end in dollars)
    text = _DOLLAR.sub(r"\\$" if money else "", text)
    text = re.sub(r"\\\\|\\(?:left|right)\.|\\([a-zA-Z]+)", _usual_command, text)
    text = _rewrite(text)
    text = _WRAPPER.sub(r"\1\2", _WRAPPER.sub(r"\1\2", text))
    return _FRACTION.sub(_with_braces, text).strip().rstrip(".,; ")


def unwrap_text(text: str) -> str:
    """A clean text with the words of each `\\text{}` bare."""
    return " ".join(_TEXT.sub(r" \1", _TEXT.sub(r" \1", text)).split())


def _from_unicode(text: str) -> str:
    text = re.sub("[⁰¹²³⁴-⁹⁺⁻ⁿ]+", lambda run: f"^{{{run[0]}}}", text)
    text = re.sub("(?<=[①-⑳])(?=[①-⑳])", ", ", text)
    text = re.sub("[₀-₉]+", lambda run: f"_{{{run[0]}}}", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda found: rf"\frac{{{found[0]}}}", text)
    text = re.sub(r"(?<=\d)，(?=\d{3}(?!\d))", ",", text)
    # NFKC would flatten some of the symbols, and it makes others, such as the minus of a superscript.
    text = unicodedata.normalize("NFKC", text.translate(_CHARACTERS)).translate(_CHARACTERS)
    return re.sub(r"(\\frac\{\d+)⁄", r"\1}{", text).replace("⁄", "/")


def _usual_command(found: re.Match[str]) -> str:
    return _SYNONYMS.get(found[1], found[0]) if found[1] else "" if found[0][-1] == "." else found[0]


def _with_braces(found: re.Match[str]) -> str:
    top, bottom = (found[group] or found[group + 1] or "" for group in (2, 4))
    return f"\\{found[1]}{{{top.strip()}}}{{{bottom.strip()}}}"


def readable(text: str) -> str:
    """A clean text as a reason quotes it, with 3/8 for a simple fraction."""
    text = re.sub(r"(?<=\d)(?=\\frac\{\d+\}\{\d+\})", " ", unwrap_text(text).replace(r"\$", "$"))
    return re.sub(r"\\frac\{(-?[\d.]+)\}\{([\d.]+)\}(?![\w\\(^])", r"\1/\2", text)
