"""Decides whether two shapes say the same, part by part."""

import re
from collections.abc import Iterable, Sequence

from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.answers.maths import latex, quantities, scalars, shapes, symbolic
from stemreview.scorer.answers.maths.shapes import Form, Group, Named, Relation, Shape
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import Cause, Judgement

# A judgement with no reason of its own gets one that quotes the two whole texts.
_SAME = Judgement(True, "")
_DIFFERENT = Judgement(False, "", cause=Cause.UNRELATED)
_NEARLY = Judgement(False, "", cause=Cause.EDITED)
_HEDGE = Judgement(False, "The answer gives several values for one", cause=Cause.NO_ANSWER)
_UNORDERED = (Form.LIST, Form.SET)
_CALL = pattern(r"(\w) ?\( ?([a-z]) ?\)")


def compare(wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    """Raises the errors of `symbolic`."""
    if wanted == given:
        return _SAME
    if isinstance(wanted, Group) and wanted.form is Form.APPROXIMATION:
        return _best(compare(part, given, matching) for part in wanted.parts)
    if isinstance(given, Group) and given.form is Form.APPROXIMATION:
        return _best(compare(wanted, part, matching) for part in given.parts)
    if _is_unordered(wanted) or _is_unordered(given):
        return _compare_collections(wanted, given, matching)
    if isinstance(wanted, Relation) or isinstance(given, Relation):
        return _compare_relations(wanted, given, matching)
    if isinstance(wanted, Named) or isinstance(given, Named):
        return _compare_named(wanted, given, matching)
    wanted, given = _as_quotients(wanted), _as_quotients(given)
    if isinstance(wanted, Group) and isinstance(given, Group):
        return _compare_tuples(wanted, given, matching)
    if (
        isinstance(wanted, Group)
        and isinstance(given, str)
        and (matrix := _identity(given, len(wanted.parts)))
    ):
        return _compare_tuples(wanted, matrix, matching)
    if isinstance(wanted, str) and isinstance(given, str):
        return scalars.compare(wanted, given, matching)
    return _DIFFERENT


def _best(judgements: Iterable[Judgement]) -> Judgement:
    """The first pass, or else the last failure."""
    judgement = _DIFFERENT
    for judgement in judgements:
        if judgement.passed:
            break
    return judgement


def _all(judgements: Iterable[Judgement]) -> Judgement:
    doubt = None
    for judgement in judgements:
        if not judgement.passed:
            return judgement._replace(reason="")
        doubt = doubt or judgement.doubt
    return _SAME._replace(doubt=doubt)


def _is_unordered(shape: Shape) -> bool:
    return isinstance(shape, Group) and shape.form in _UNORDERED


def _as_quotients(shape: Shape) -> Shape:
    """The ratio 2:3:4 is the same as any other whose terms are in these proportions to the last."""
    if not isinstance(shape, Group) or shape.form is not Form.RATIO:
        return shape
    *terms, last = shapes.values_in(shape)
    quotients = tuple(rf"\frac{{{term}}}{{{last}}}" for term in terms)
    return quotients[0] if len(quotients) == 1 else Group(Form.RATIO, quotients)


def _identity(text: str, size: int) -> Group | None:
    """A multiple of the identity matrix, such as 3I, written out."""
    found = re.fullmatch(r"(-?) ?(\d*) ?I(?:_\{?(\d)\}?)?", latex.unwrap_text(text))
    if not found or int(found[3] or size) != size:
        return None
    factor = found[1] + (found[2] or "1")
    rows = [tuple(factor if row == column else "0" for column in range(size)) for row in range(size)]
    return Group(Form.TUPLE, tuple(Group(Form.TUPLE, row, "<>") for row in rows), "<>")


def _compare_tuples(wanted: Group, given: Group, matching: Matching) -> Judgement:
    if wanted.form is not given.form:
        return _DIFFERENT
    judgement = _in_order(wanted.parts, given.parts, matching)
    brackets = {wanted.brackets, given.brackets}
    # Only a pair can be an interval, whose brackets matter. A vector may be written in either kind.
    is_vector = "<>" in brackets and brackets <= {"<>", "()", "[]"}
    if judgement.passed and len(wanted.parts) == 2 and len(brackets) > 1 and not is_vector:
        return _NEARLY
    return judgement


def _in_order(wanted: Sequence[Shape], given: Sequence[Shape], matching: Matching) -> Judgement:
    if len(wanted) != len(given):
        return _DIFFERENT
    return _all(compare(old, new, matching) for old, new in zip(wanted, given, strict=True))


def _compare_collections(wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    old, new = _members(wanted), _members(given)
    for one, other in ((wanted, given), (given, wanted)):
        # A tuple may be written without its brackets, as in "x = 1, y = 2".
        bare = _unnamed(other)
        is_list = isinstance(one, Group) and one.form is Form.LIST and all(map(_is_single, one.parts))
        if is_list and isinstance(bare, Group) and bare.form is Form.TUPLE and _may_be_bare(bare):
            listed = _members(one)
            if _has_distinct_names(listed) and all(len(name) == 1 for name in _names(listed)):
                listed = sorted(listed, key=lambda part: _names([part]))
            if one is wanted:
                return _in_order(listed, bare.parts, matching)
            return _in_order(bare.parts, listed, matching)
    if _has_distinct_names(old) and len(old) == len(new) and set(_names(old)) != set(_names(new)):
        return _in_order(old, new, matching)
    if _has_distinct_names(old) and len(old) == len(new):
        new = sorted(new, key=lambda part: _names(old).index(_names([part])[0]))
        return _in_order(old, new, matching)
    return _in_any_order(old, new, matching)


def _is_single(shape: Shape) -> bool:
    return isinstance(_unnamed(shape), str)


def _may_be_bare(group: Group) -> bool:
    return len(group.parts) > 2 or group.brackets in ("()", "<>")


def _members(shape: Shape) -> list[Shape]:
    if isinstance(shape, Named) and _is_unordered(shape.value):
        return _members(shape.value)
    if isinstance(shape, Relation) and shape.signs == (r"\ne",):
        return _members(shapes.as_intervals(shape) or "")
    if not isinstance(shape, Group) or shape.form not in _UNORDERED:
        return [shape]
    # In "x_1 = 2, x_2 = 3" the names only number the solutions.
    names = _names(shape.parts)
    parts = list(shape.parts)
    if (
        len(names) > 1
        and all(re.fullmatch(r"[xyzt]_\d", name) for name in names)
        and len({name[0] for name in names}) == 1
    ):
        parts = list(map(_unnamed, parts))
    return list(dict.fromkeys(parts)) if shape.form is Form.SET or len(set(parts)) == 1 else parts


def _names(parts: Sequence[Shape]) -> list[str]:
    names = (scalars.spelling(part.name) for part in parts if isinstance(part, Named))
    return [name.lower() if len(name) > 2 else name for name in names]


def _has_distinct_names(parts: Sequence[Shape]) -> bool:
    return 1 < len(parts) == len(set(_names(parts)))


def _in_any_order(wanted: list[Shape], given: list[Shape], matching: Matching) -> Judgement:
    if len(wanted) == len(given) == 1:
        return compare(wanted[0], given[0], matching)
    if len(wanted) == 1 and given:
        judgement = _all(compare(wanted[0], part, matching) for part in given)
        return judgement if judgement.passed else _HEDGE
    missing, unused = list(wanted), list(given)
    found = []
    # The cheap and exact pairings come first, so that a looser one cannot take their place.
    for attempt in (matching._replace(quick=True, tolerance=0), matching._replace(quick=True), matching):
        for part in list(missing):
            for candidate in unused:
                if (judgement := _attempt(part, candidate, attempt, final=attempt is matching)).passed:
                    found.append(judgement)
                    missing.remove(part)
                    unused.remove(candidate)
                    break
    if not missing and not unused:
        return _all(found)
    if found and not unused:
        return Judgement(
            False, f"The answer has {len(found)} of the {len(wanted)} values", cause=Cause.TRUNCATED
        )
    if found and not missing:
        return Judgement(
            False, f"The answer has {len(given)} values, not {len(wanted)}", cause=Cause.EXTRA_AFTER
        )
    return _NEARLY if found else _DIFFERENT


def _attempt(wanted: Shape, given: Shape, matching: Matching, *, final: bool) -> Judgement:
    try:
        return compare(wanted, given, matching)
    except symbolic.SkippedError:
        if final:
            raise
        return _DIFFERENT


def _compare_named(wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    if isinstance(wanted, Named) and isinstance(given, Named):
        old, new = _CALL.fullmatch(wanted.name), _CALL.fullmatch(given.name)
        if old and new and isinstance(given.value, str) and old[2] not in _variables(given.value):
            # f(m) = 2m is the same function as f(n) = 2n.
            renamed = re.sub(r"\\?[a-zA-Z]+", lambda word: _renamed(word[0], new[2], old[2]), given.value)
            return compare(wanted.value, renamed, matching)
        if wanted.name.lower() != given.name.lower() and len(wanted.name) == len(given.name) == 1:
            return _compare_relations(wanted, given, matching)
    return compare(_unnamed(wanted), _unnamed(given), matching)


def _unnamed(shape: Shape) -> Shape:
    return shape.value if isinstance(shape, Named) else shape


def _renamed(letters: str, old: str, new: str) -> str:
    return letters if letters.startswith("\\") or scalars.is_word(letters) else letters.replace(old, new)


def _variables(expression: str) -> set[str]:
    return set(re.findall("[a-zA-Z]", re.sub(r"\\[a-zA-Z]+|sqrt|sin|cos|tan|log|ln|exp|pi", "", expression)))


def _compare_relations(wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    old, new = _as_relation(wanted), _as_relation(given)
    if old and new:
        return _compare_sides(old, new, matching)
    if isinstance(wanted, Relation):
        stated = _what_it_states(wanted, of_reference=True)
        if stated is None and wanted.signs == ("=",) and isinstance(given, str):
            return _compare_with_equation(wanted, given, matching)
        return _DIFFERENT if stated is None else compare(stated, given, matching)
    stated = _what_it_states(given, of_reference=False) if isinstance(given, Relation) else None
    return _DIFFERENT if stated is None else compare(wanted, stated, matching)


def _compare_with_equation(wanted: Relation, given: str, matching: Matching) -> Judgement:
    """An expression may be the equation solved for y, or the result of an identity."""
    left, right = wanted.sides
    if not _variables(given):
        return _DIFFERENT
    if _variables(left + right) - _variables(given) == {"y"}:
        return _compare_sides(wanted, Relation(("y", given), ("=",)), matching)
    return _all(scalars.compare(right, other, matching) for other in (left, given))


def _as_relation(shape: Shape) -> Relation | None:
    if isinstance(shape, Named) and isinstance(shape.value, str) and not scalars.has_words(shape.name):
        return Relation((shape.name, shape.value), ("=",))
    return shape if isinstance(shape, Relation) else None


def _what_it_states(relation: Relation, *, of_reference: bool) -> Shape | None:
    """An interval, or the 7 of "a + b = 7". A reference such as 2x + y = 7 asks for the whole equation."""
    if relation.signs != ("=",):
        return shapes.as_intervals(relation)
    left, right = relation.sides
    is_equation = right == "0" or (of_reference and re.search(r"\d", re.sub(r"_\{?\d+|\([^()]*\)", "", left)))
    return None if is_equation or (of_reference and not quantities.read(right)) else right


def _compare_sides(wanted: Relation, given: Relation, matching: Matching) -> Judgement:
    if wanted.signs != given.signs:
        return _NEARLY if wanted.sides == given.sides else _DIFFERENT
    pairs = list(zip(wanted.sides, given.sides, strict=True))
    if len(pairs) > 2 or any(
        scalars.spelling(old) == scalars.spelling(new) and _variables(old) for old, new in pairs
    ):
        judgement = _in_order(wanted.sides, given.sides, matching)
        if judgement.passed or len(pairs) > 2 or any(all(map(quantities.read, pair)) for pair in pairs):
            return judgement
    old, new = ("({})-({})".format(*relation.sides) for relation in (wanted, given))
    if _variables(old.lower()) != _variables(new.lower()) or scalars.has_words(latex.unwrap_text(old + new)):
        return _DIFFERENT
    if wanted.signs[0] in ("=", r"\ne"):
        return _SAME if symbolic.same_zeros(old, new, matching) else _DIFFERENT
    return _SAME if symbolic.sign_of_ratio(old, new, matching) > 0 else _DIFFERENT
