"""Decides whether two shapes say the same, part by part."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeGuard

from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.answers.maths import latex, quantities, scalars, shapes, symbolic
from stemreview.scorer.answers.maths.scalars import variables
from stemreview.scorer.answers.maths.shapes import Form, Group, Named, Relation, Shape
from stemreview.scorer.judgement import Cause, Judgement
from stemreview.scorer.patterns import pattern

# A judgement with no reason of its own gets one that quotes the two whole texts.
_SAME = Judgement(True, "")
_DIFFERENT = Judgement(False, "", cause=Cause.UNRELATED)
_NEARLY = Judgement(False, "", cause=Cause.EDITED)
_HEDGE = Judgement(False, "The answer gives several values for one", cause=Cause.NO_ANSWER)
_UNORDERED = (Form.LIST, Form.SET)
_NUMBERED_SOLUTIONS = pattern(r"([xyzt])_\d(?:\1_\d)+")
_CALL = pattern(r"(\w) ?\( ?([a-z]) ?\)")


def compare(wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    """Raises the errors of `symbolic`."""
    if wanted == given:
        return _SAME
    if _has_form(wanted, Form.APPROXIMATION):
        return _best(compare(part, given, matching) for part in wanted.parts)
    if _has_form(given, Form.APPROXIMATION):
        return _best(compare(wanted, part, matching) for part in given.parts)
    if _has_form(wanted, *_UNORDERED) or _has_form(given, *_UNORDERED):
        return _compare_collections(wanted, given, matching)
    if isinstance(wanted, Relation) or isinstance(given, Relation):
        return _compare_relations(wanted, given, matching)
    if isinstance(wanted, Named) or isinstance(given, Named):
        return _compare_named(wanted, given, matching)
    if _has_form(wanted, Form.RATIO) or _has_form(given, Form.RATIO):
        return compare(_as_quotients(wanted), _as_quotients(given), matching)._replace(reason="")
    if isinstance(wanted, Group) and isinstance(given, str):
        given = shapes.identity_matrix(given, len(wanted.parts)) or given
    if isinstance(wanted, Group) and isinstance(given, Group):
        return _compare_tuples(wanted, given, matching)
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


def _has_form(shape: Shape, *forms: Form) -> TypeGuard[Group]:
    return isinstance(shape, Group) and shape.form in forms


def _as_quotients(shape: Shape) -> Shape:
    """The ratio 2:3:4 is the same as any other whose terms are in these proportions to the last."""
    if not _has_form(shape, Form.RATIO):
        return shape
    *terms, last = shapes.values_in(shape)
    quotients = tuple(rf"\frac{{{term}}}{{{last}}}" for term in terms)
    return quotients[0] if len(quotients) == 1 else Group(Form.TUPLE, quotients, "::")


def _compare_tuples(wanted: Group, given: Group, matching: Matching) -> Judgement:
    judgement = _in_order(wanted.parts, given.parts, matching)
    brackets = {wanted.brackets, given.brackets}
    # Only a pair can be an interval, whose brackets matter. A vector may be written in either kind.
    is_vector = "<>" in brackets and brackets <= {"<>", "()", "[]"}
    has_other_brackets = len(brackets) > 1 and (len(wanted.parts) == 2 or "::" in brackets) and not is_vector
    return _NEARLY if judgement.passed and has_other_brackets else judgement


def _in_order(wanted: Sequence[Shape], given: Sequence[Shape], matching: Matching) -> Judgement:
    if len(wanted) != len(given):
        return _DIFFERENT
    return _all(compare(old, new, matching) for old, new in zip(wanted, given, strict=True))


def _compare_collections(wanted: Shape, given: Shape, matching: Matching) -> Judgement:
    if (as_tuple := _as_tuple(wanted, like=given)) is not None:
        return compare(as_tuple, given, matching)
    if (as_tuple := _as_tuple(given, like=wanted)) is not None:
        return compare(wanted, as_tuple, matching)
    old, new = _members(wanted), _members(given)
    if not _has_distinct_names(old) or len(old) != len(new):
        return _in_any_order(old, new, matching)
    if set(_names(old)) == set(_names(new)):
        old, new = _by_name(old), _by_name(new)
    return _in_order(old, new, matching)


def _as_tuple(shape: Shape, like: Shape) -> Group | None:
    """A tuple may be written without its brackets, as in "x = 1, y = 2", but an interval may not."""
    like = _unnamed(like)
    if not _has_form(shape, Form.LIST) or not _has_form(like, Form.TUPLE):
        return None
    parts = _members(shape)
    is_interval = len(like.parts) == 2 and like.brackets not in ("()", "<>")
    if is_interval or not all(isinstance(_unnamed(part), str) for part in parts):
        return None
    if _has_distinct_names(parts) and all(len(name) == 1 for name in _names(parts)):
        parts = _by_name(parts)
    return Group(Form.TUPLE, tuple(parts), like.brackets)


def _members(shape: Shape) -> list[Shape]:
    if isinstance(shape, Named) and _has_form(shape.value, *_UNORDERED):
        return _members(shape.value)
    if isinstance(shape, Relation) and shape.signs == (r"\ne",):
        return _members(shapes.as_intervals(shape) or "")
    if not _has_form(shape, *_UNORDERED):
        return [shape]
    parts = list(shape.parts)
    if _NUMBERED_SOLUTIONS.fullmatch("".join(_names(parts))):
        parts = list(map(_unnamed, parts))
    return list(dict.fromkeys(parts)) if shape.form is Form.SET or len(set(parts)) == 1 else parts


def _by_name(parts: list[Shape]) -> list[Shape]:
    return sorted(parts, key=lambda part: _names([part]))


def _names(parts: Sequence[Shape]) -> list[str]:
    names = (scalars.spelling(part.name) for part in parts if isinstance(part, Named))
    return [name.lower() if len(name) > 2 else name for name in names]


def _has_distinct_names(parts: Sequence[Shape]) -> bool:
    return 1 < len(parts) == len(set(_names(parts)))


def _in_any_order(wanted: list[Shape], given: list[Shape], matching: Matching) -> Judgement:
    if len(wanted) == 1 < len(given):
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
    if found and not (missing and unused):
        reason = f"The answer has {len(given)} {'values' if given[1:] else 'value'}, not {len(wanted)}"
        return Judgement(False, reason, cause=Cause.TRUNCATED if missing else Cause.EXTRA_AFTER)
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
        if old and new and isinstance(given.value, str) and old[2] not in variables(given.value):
            # f(m) = 2m is the same function as f(n) = 2n.
            return compare(wanted.value, scalars.renamed(given.value, new[2], old[2]), matching)
        if wanted.name.lower() != given.name.lower() and len(wanted.name) == len(given.name) == 1:
            return _compare_relations(wanted, given, matching)
    return compare(_unnamed(wanted), _unnamed(given), matching)


def _unnamed(shape: Shape) -> Shape:
    return shape.value if isinstance(shape, Named) else shape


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
    if not variables(given):
        return _DIFFERENT
    if variables(left + right) - variables(given) == {"y"}:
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
        scalars.spelling(old) == scalars.spelling(new) and variables(old) for old, new in pairs
    ):
        judgement = _in_order(wanted.sides, given.sides, matching)
        if judgement.passed or len(pairs) > 2 or any(all(map(quantities.read, pair)) for pair in pairs):
            return judgement
    old, new = ("({})-({})".format(*relation.sides) for relation in (wanted, given))
    if variables(old.lower()) != variables(new.lower()) or scalars.has_words(latex.unwrap_text(old + new)):
        return _DIFFERENT
    if wanted.signs[0] in ("=", r"\ne"):
        return _SAME if symbolic.same_zeros(old, new, matching) else _DIFFERENT
    return _SAME if symbolic.sign_of_ratio(old, new, matching) > 0 else _DIFFERENT
