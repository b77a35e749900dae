"""Turns one expression into SymPy's tree with math-verify's LaTeX parser, and evaluates none of it."""

import re
from functools import lru_cache
from typing import Any

import sympy
from latex2sympy2_extended.latex2sympy2 import ConversionConfig, latex2sympy
from sympy.parsing import sympy_parser

from stemreview.scorer.answers.maths.algebra.evaluation import TooLargeError

_LONGEST = 500
_DEEPEST = 10
_LITERAL = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_TRIGONOMETRY = r"(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?"
_ARGUMENT = r"\d*(?:[a-z]|\\theta|\\alpha|\\beta)|\d+"


_REWRITES: list[tuple[re.Pattern[str], Any]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\*\*", "^"),
        (rf"(?<![\\a-zA-Z])({_TRIGONOMETRY}|ln|log|exp|sqrt|max|min)(?![a-z]{{2}})", r"\\\1 "),
        (r"(?<![\\a-zA-Z])(pi|theta|alpha|beta|lambda|omega)(?![a-z]{2})", r"\\\1 "),
        (r"(?<![\\a-zA-Z])(?:infinity|inf|oo)\b", r"\\infty "),
        (r"\\log ?_(?:e|\{e\})", r"\\ln "),
        (r"\\lg\b", r"\\log"),
        (r"\\text\{ ?([a-zA-Z]) ?\}", r" \1"),
        (r"(?<=\d) ?[x×] ?(?=10\^)", r"\\times "),
        (r"(?<=\d)[eE]([-+]?\d{2,}|\d)(?![\d.a-z])", r"\\cdot 10^{\1}"),
        (r"(?:\^(?:\d+|[a-z])){2,}", lambda tower: tower[0].replace("^", "^{") + "}" * tower[0].count("^")),
        (r"\^ ?(-?\d+(?:\.\d+)?|-[a-z])", r"^{\1}"),
        (r"_ ?(\d)", r"_{\1}"),
        (r"(?<![\d.^_])(\d+) ?(\\frac\{\d+\}\{\d+\})", r"(\1+\2)"),
        (r"(\d+(?:\.\d+)?) ?°", r"(\\frac{\1\\pi}{180})"),
        (r"(\d+(?:\.\d+)?) ?%", r"(\\frac{\1}{100})"),
        (r"(?<![a-zA-Z])C ?(?:_\{(\w+)\}\^\{(\w+)\}|\((\w+), ?(\w+)\))", r"\\binom{\1\3}{\2\4}"),
        (r"\{([^{}]+)\\choose([^{}]+)\}", r"\\binom{\1}{\2}"),
        # Without brackets, the parser takes the rest of a product for a function's argument.
        (
            rf"(\\(?:{_TRIGONOMETRY}|ln|log)(?![a-z])(?:[_^]\{{[^{{}}]*\}})*+)"
            rf" *({_ARGUMENT})(?= ?(?:[*/]|\\cdot|\\times|e\^))",
            r"\1(\2)",
        ),
        (r"\\dots", r"{\\Theta}"),
    ]
]
# The parser takes 2(3) for the mixed number 5, and a(b + c) for a call of the function a.
_PRODUCT = re.compile(
    r"(\\[a-zA-Z]+)|(?<=[\d)]) ?(?=\()|(?<=[a-ei-zA-EI-Z]) ?(?=\((?!\w\)))|(?<=\)) ?(?=\d|\\frac)"
)
# It takes the d of "ad + b" for a differential, \gamma for a function, and I for the imaginary unit.
_SPECIAL_LETTER = re.compile(r"\\gamma\b|\\[a-zA-Z]+|_\{[^{}]*\}|[dI]")
_PLAIN_LETTERS = {"d": r"{\Xi}", "I": r"{\Upsilon}", r"\gamma": r"{\Psi}"}
# It drops the base of 52_8, reads 5!! as (5!)!, adds numbers that stand side by side,
# and works out a gcd at once, whatever its size.
_MISREAD = re.compile(r"(?<![_^\d])\d+_|!!|(?<![_^])\d \d|\\operatorname|\\variable|gcd|lcm")
_CALCULUS = re.compile(r"\\int|\\frac\{d[a-z]?\}\{d ?[a-z]\}")


def forbid_code() -> None:
    """SymPy runs `eval` on any string that reaches `sympify`, as the parser's numbers and some names do."""
    sympy_parser.parse_expr = _read_literal
    sympy_parser.eval_expr = _refuse


def _read_literal(text: str, *_: object, **__: object) -> Any:
    """Decimals become fractions, so that nothing is compared after rounding."""
    with sympy.evaluate(True):
        return sympy.Rational(text) if _LITERAL.fullmatch(text) else _refuse()


def _refuse(*_: object, **__: object) -> None:
    raise ValueError("Text is never evaluated as code")


@lru_cache(maxsize=4096)
def parse(text: str) -> Any:
    """None if the text is no expression. math-verify's own `parse` would fall back to a part of it."""
    if len(text) > _LONGEST or _depth(text) > _DEEPEST:
        raise TooLargeError
    if _MISREAD.search(text):
        return None
    try:
        with sympy.evaluate(False):
            tree = latex2sympy(
                _for_parser(text),
                normalization_config=None,
                conversion_config=ConversionConfig(lowercase_symbols=False),
            )
    except Exception:  # The parser raises plain Exception.
        return None
    return tree if isinstance(tree, sympy.Basic) else None


def _depth(text: str) -> int:
    depth = deepest = 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        deepest = max(depth, deepest)
    return deepest


def _for_parser(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _with_braces(text)
    text = _PRODUCT.sub(lambda found: found[1] or r"\cdot ", re.sub(r"(\\[a-zA-Z]+) ?\(", r"\1\t(", text))
    text = re.sub(r"(\\(?:pi|theta|alpha|beta|lambda|mu|omega))\t", r"\1\\cdot ", text)
    if not _CALCULUS.search(text):
        text = _SPECIAL_LETTER.sub(lambda found: _PLAIN_LETTERS.get(found[0], found[0]), text)
    return text


def _with_braces(text: str) -> str:
    """Plain text writes sqrt(x) and 2^(n+1), where LaTeX needs braces."""
    characters = list(text)
    opened = []
    for found in re.finditer(r"(\\sqrt(?:\[\d\])? *|\^ ?)?\(|\)", text):
        if found[0] != ")":
            opened.append(found)
        elif opened and (opening := opened.pop())[1]:
            characters[opening.end() - 1], characters[found.start()] = "{}"
    return "".join(characters)
