"""Splits maths into its parts: lists, tuples, sets, matrices, names and relations, down to single values."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import product

from stemreview.scorer.answers.maths import latex
from stemreview.scorer.patterns import pattern


class Form(Enum):
    LIST = auto()
    """Values with no brackets around them, or a union."""
    SET = auto()
    TUPLE = auto()
    """Also an interval, a vector, and a matrix as a tuple of rows."""
    RATIO = auto()
    APPROXIMATION = auto()
    """Forms of one value, as in 1/3 ≈ 0.33."""


@dataclass(frozen=True, slots=True)
class Group:
    form: Form
    parts: tuple["Shape", ...]
    brackets: str = "()"


@dataclass(frozen=True, slots=True)
class Named:
    """`x = 2`, `f(n) = 2n`, `mass: 2 kg` or `(a) 2`. The name of a lettered part keeps its brackets."""

    name: str
    value: "Shape"


@dataclass(frozen=True, slots=True)
class Relation:
    """An equation, or inequalities with their sides in rising order."""

    sides: tuple[str, ...]
    signs: tuple[str, ...]


Shape = str | Group | Named | Relation

_VARIABLE = pattern(r"(?:[a-zA-Z]|\\(?!pi|infty)[a-zA-Z]+)(?:_(?:\w|\{[^{}]*\}))?'?")
_NAME = pattern(
    rf"(?:\\(?:angle|Delta|triangle) ?)?(?:{_VARIABLE.pattern}|[A-Z]{{2,3}}"
    rf"|\\(?:overline|vec|hat|bar)\{{\w+\}}|\\frac\{{d\w\}}\{{d\w\}})"
    r"(?:\^\{-1\})?(?: ?\([\w, ]+\))?|[^\W\d_][^\W_]{2,}(?:[ '-]+[^\W\d_]+)*|[\u4e00-\u9fff]+"
)
_DEEPEST = 6
_MOST_SIGNS = 3
_OPEN = r"\\begin\{\w+\}|\\langle|\\lfloor|\\lceil|\\\{|[(\[{]"
_CLOSE = r"\\end\{\w+\}|\\rangle|\\rfloor|\\rceil|\\\}|[)\]}]"
_JOINING_WORD = r"(?:and|or|或者?|和|且)"
_CONDITION = pattern(
    r"(?<=[^\s(])(?:[,;]? ?(?:\\text\{[ ,(]*|[ (]+)"
    r"(?:for (?:all|any|some|every|(?:an? )?(?:\w+ )?(?:integer|constant)s?)"
    r"|for\W+[a-z] ?\\in|where|which|since|because|respectively)\b|[,;]? ?\\forall"
    r"|(?:[,;] ?\(?| ?\()[a-z](?:, ?[a-z])* ?\\in ?(?:\\mathbb ?\{?[ZN]|[ZN]\b)).*"
)
_PART_LABEL = r"\(?(?:[a-h]|i{1,3}|iv)\)|\(\d\)(?= )"
_MATRIX = pattern(r"[(\[]? ?\\begin\{([pbB]?matrix|array)\}(?:\{[lcr| ]+\})?(.*)\\end\{\1\} ?[)\]]?")
_BOTH_BOUNDS = pattern(r"([a-z]) ?(>|\\ge\b)([^<>=,]+?)(?:\\text\{ ?(?:and|且) ?\}| and |且) ?\1 ?(<|\\le\b)")
_BULLET = pattern(r"^ *(?:[-*•]|\d\.) ")
_FLIPPED = {">": "<", r"\ge": r"\le"}
_EVERY_REAL = Group(Form.TUPLE, (r"-\infty", r"\infty"))


@lru_cache(maxsize=1024)
def parse(text: str) -> Shape:
    """The shape of a raw text of at most `latex.LONGEST` characters."""
    text = re.sub(r"(?<=\})(?:[\s$]|\\[][()])++(?=\\boxed)", "; ", text)
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) > 1 and all(map(_BULLET.match, lines)):
        text = "\n".join(_BULLET.sub("", line) for line in lines)
    if "\\begin" not in text:
        text = re.sub(r"(?<![-+=:\s])\s*\n\s*(?:[-*•] (?=\D))?(?![=+\s])", "; ", text.strip())
    text = re.sub(r"\\(?:begin|end)\{(?:cases|aligned|align\*?)\}", "", latex.clean(text))
    text = _BOTH_BOUNDS.sub(lambda found: f"{found[3]} {_FLIPPED[found[2]]} {found[1]} {found[4]}", text)
    text = re.sub(
        rf"\\text\{{[ ,]*{_JOINING_WORD} ?\}}|(?<![a-zA-Z]){_JOINING_WORD}(?![a-zA-Z])(?![^{{}}]*\}})",
        ", ",
        text,
    )
    text = re.sub(r"(?<=[^\s,;=+*/^-]) (?=\((?:[b-h]|iii?|iv)\) )", ", ", text)
    if text.startswith("a) "):
        text = re.sub(r" (?=[b-h]\) )", ", ", text)
    return _list(_CONDITION.sub("", text), 0)


def _split(text: str, separator: str) -> list[str]:
    """The pieces between the separators that stand outside all brackets, and those separators, in turn."""
    pieces: list[str] = []
    depth = start = 0
    for found in re.finditer(rf"(?P<separator>{separator})|\\\\|(?P<open>{_OPEN})|(?P<close>{_CLOSE})", text):
        if found["separator"] and not depth:
            pieces += text[start : found.start()].strip(), found[0]
            start = found.end()
        depth = max(0, depth + bool(found["open"]) - bool(found["close"]))
    return [*pieces, text[start:].strip()]


def values_in(shape: Shape) -> list[str]:
    if isinstance(shape, Group):
        return [value for part in shape.parts for value in values_in(part)]
    if isinstance(shape, Named):
        return values_in(shape.value)
    return list(shape.sides) if isinstance(shape, Relation) else [shape]


def as_intervals(relation: Relation) -> Shape | None:
    """The values that an inequality allows its one variable."""
    sides, signs = relation.sides, relation.signs
    if signs == (r"\ne",) and _VARIABLE.fullmatch(sides[0]):
        return _reals_without(sides[1])
    if not set(signs) <= {"<", r"\le"}:
        return None
    if len(sides) == 2 and _VARIABLE.fullmatch(sides[0]):
        sides, signs = (r"-\infty", *sides), ("<", *signs)
    elif len(sides) == 2:
        sides, signs = (*sides, r"\infty"), (*signs, "<")
    if len(sides) != 3 or not _NAME.fullmatch(sides[1]):
        return None
    return Group(Form.TUPLE, (sides[0], sides[2]), "[("[signs[0] == "<"] + "])"[signs[1] == "<"])


def identity_matrix(text: str, size: int) -> Group | None:
    """A multiple of the identity matrix, such as 3I, written out."""
    found = re.fullmatch(rf"(-?) ?(\d*) ?I(?:_\{{?{size}\}}?)?", latex.unwrap_text(text))
    if not found:
        return None
    factor = found[1] + (found[2] or "1")
    return _of_rows([[factor if row == column else "0" for column in range(size)] for row in range(size)])


def _reals_without(value: str) -> Group:
    return Group(Form.LIST, (Group(Form.TUPLE, (r"-\infty", value)), Group(Form.TUPLE, (value, r"\infty"))))


def _items(text: str, *, bracketed: bool) -> list[str]:
    """In "1,200, 3,400" two of the commas part thousands. In "1,200,5" and "(1,200)" none does."""
    thousands = r"(?<=\d),(?=\d{3}(?!\d))"
    if not re.search(r"\d,\d", re.sub(thousands, "", text)) and (", " in text or not bracketed):
        text = re.sub(rf"([(\[{{][^()\[\]{{}}]*[)\]}}])|{thousands}", r"\1", text)
    return [item for item in _split(text, r"[,;]|\\\\")[::2] if item]


def _list(text: str, depth: int) -> Shape:
    parts = _members(text, depth, bracketed=False)
    return parts[0] if len(parts) == 1 else Group(Form.LIST, parts) if parts else ""


def _members(text: str, depth: int, *, bracketed: bool) -> tuple[Shape, ...]:
    items = [signed for item in _items(text, bracketed=bracketed) for signed in _with_each_sign(item)]
    parts = [_item(item, depth + 1) for item in items]
    # "x = 1, y = 2 or x = 3, y = 4" is two pairs.
    names = [part.name for part in parts if isinstance(part, Named)]
    size = len(set(names))
    if 1 < size < len(names) == len(parts) and names == names[:size] * (len(names) // size):
        return tuple(Group(Form.LIST, tuple(parts[n : n + size])) for n in range(0, len(parts), size))
    return tuple(parts)


def _with_each_sign(item: str) -> list[str]:
    pieces = re.split(r"\\(pm|mp)(?![a-zA-Z]) ?", item.replace("+/-", r"\pm "))
    count = len(pieces) // 2
    if not 0 < count <= _MOST_SIGNS or re.search(r"\\\{.*\\pm", item):
        return [item]
    linked = [["+-"[(sign == "mp") != flip] for sign in pieces[1::2]] for flip in (False, True)]
    choices = linked if "mp" in pieces[1::2] else [list(signs) for signs in product("+-", repeat=count)]
    return ["".join(map("".join, zip(pieces[::2], [*signs, ""], strict=True))) for signs in choices]


def _item(text: str, depth: int) -> Shape:
    if depth > _DEEPEST:
        return text
    if labelled := re.fullmatch(rf"({_PART_LABEL}):? (?![-+*/^] )(.+)", text):
        return Named(f"({labelled[1].strip('()')})", _item(labelled[2], depth + 1))
    name, *rest = _split(text, r":|\bis\b|\bare\b")
    if len(rest) == 2 and len(name := latex.unwrap_text(name)) > 1 and _NAME.fullmatch(name) and rest[1]:
        return Named(name, _item(rest[1], depth + 1))
    pieces = _split(text, r"&?=|[<>]|\\(?:le|ge|ne|in|approx)(?![a-zA-Z])")
    if len(pieces) > 1:
        return _related(pieces[::2], [sign.lstrip("&") for sign in pieces[1::2]], depth + 1) or text
    if len(pieces := _split(text, r"\\cup(?![a-zA-Z])|(?<=[)\]]) ?U ?(?=[(\[])")[::2]) > 1:
        return Group(Form.LIST, tuple(_item(piece, depth + 1) for piece in pieces))
    if len(pieces := _split(text, ":")[::2]) > 1:
        return Group(Form.RATIO, tuple(pieces))
    return _matrix(text) or _bracketed(text, depth) or _known_set(text) or text


def _related(sides: list[str], signs: list[str], depth: int) -> Shape | None:
    if set(signs) <= {"=", r"\in", r"\approx"}:
        return _equated(sides, signs, depth)
    if not all(sides):
        return None
    if all(sign in _FLIPPED for sign in signs):
        return Relation(tuple(sides[::-1]), tuple(_FLIPPED[sign] for sign in signs[::-1]))
    return Relation(tuple(sides), tuple(signs))


def _equated(sides: list[str], signs: list[str], depth: int) -> Shape:
    # Working such as "2 + 3 = 5" ends in its result, of which an approximation is another form.
    exact = max((place + 1 for place, sign in enumerate(signs) if sign != r"\approx"), default=0)
    name = latex.unwrap_text(sides[0])
    names = (
        [part.strip() for part in _split(name[1:-1], ",")[::2]] if name[:1] + name[-1:] == "()" else [name]
    )
    is_named = all(map(_NAME.fullmatch, names))
    forms = tuple(_item(side, depth) for side in sides[max(exact, is_named or not name) :])
    value = forms[0] if len(forms) == 1 else Group(Form.APPROXIMATION, forms)
    if is_named:
        return Named(name, value)
    if signs == ["="] and re.search(r"(?<![\\a-zA-Z])[a-zA-Z]", re.sub(r"\\text\{[^{}]*\}", "", sides[0])):
        return Relation(tuple(sides), ("=",))
    if signs == ["="] and name and _VARIABLE.fullmatch(sides[1]):
        return Named(sides[1], sides[0])
    return value


def _matrix(text: str) -> Shape | None:
    factor, begin, body = text.partition(r"\begin")
    found = _MATRIX.fullmatch(begin + body) if (scaled := factor.strip(" ([")) else _MATRIX.fullmatch(text)
    if not found or r"\begin" in found[2]:
        return None
    rows = [row.split("&") for row in re.split(r"\\\\(?: ?\[[\w.]+\])?", found[2]) if row.strip()]
    if scaled:
        rows = [[rf"({'-1' if scaled == '-' else scaled})\cdot({cell})" for cell in row] for row in rows]
    return _of_rows(rows)


def _of_rows(rows: list[list[str]]) -> Group:
    """A matrix, or a vector if there is one row or one column."""
    cells = [tuple(map(str.strip, row)) for row in rows]
    if len(cells) == 1 or all(len(row) == 1 for row in cells):
        return Group(Form.TUPLE, tuple(cell for row in cells for cell in row), "<>")
    return Group(Form.TUPLE, tuple(Group(Form.TUPLE, row, "<>") for row in cells), "<>")


def _bracketed(text: str, depth: int) -> Shape | None:
    found = re.fullmatch(
        r"(\\langle|\\?\{|[(\[])(.*?)(\\rangle|\\?\}|[)\]])(?:\^(?:\{?T\}?|\{?\\top\}?))?", text
    )
    if not found or not _is_balanced(inside := found[2].strip()):
        return None
    if "{" in found[1]:
        variable, *condition = _split(inside, r"[|:]")
        if condition and _VARIABLE.match(variable):
            return _list("".join(condition[1:]), depth)
        return Group(Form.SET, _members(inside, depth, bracketed=True))
    items = _items(inside, bracketed=True)
    if len(items) < 2:
        return None
    brackets = "<>" if found[1] == r"\langle" else found[1] + found[3]
    return Group(Form.TUPLE, tuple(_item(item.rstrip("."), depth + 1) for item in items), brackets)


def _is_balanced(text: str) -> bool:
    depth = 0
    for found in re.finditer(rf"\\\\|({_OPEN})|({_CLOSE})", text):
        depth += bool(found[1]) - bool(found[2])
        if depth < 0:
            return False
    return depth == 0


def _known_set(text: str) -> Shape | None:
    words = latex.unwrap_text(text).lower()
    if re.fullmatch(r"\\emptyset|(?:the )?empty set|no (?:real )?(?:solution|root)s?|无解|空集", words):
        return Group(Form.SET, ())
    if re.fullmatch(r"\\mathbb ?\{?r\}?|all real(?:s| numbers)|全体实数", words):
        return _EVERY_REAL
    without = re.fullmatch(r"\\mathbb\{R\} ?(?:\\setminus|\\backslash|-) ?\\\{([^,]+)\\\}", text)
    return _reals_without(without[1].strip()) if without else None
