"""The text, data or formula that a passage states, without the words around it."""

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.prose import MATHS, moved, prose_words
from stemreview.scorer.answers.text import structured
from stemreview.scorer.patterns import pattern

SHORT_PARAGRAPH = 1000
_LEAD_IN = pattern(r"[^\n]*[:：][* ]*\n\s*(?=\S)")
_ONLY_BOLD = pattern(r"\*\*([^*\n]{1,80})(?<!:)\*\*(?!:|,? \(?(?:or|and)\b)[^*]*")
_OTHERS_BELIEVE = r"(?:many|some|most|people|you might|one might|often|commonly) (?:think|say|believe|assume)"
_CORRECTED_BELIEF = pattern(rf"(?i)\b{_OTHERS_BELIEVE}[^.]{{1,100}}, but (?=it is|it['’]s|actually|in fact)")
_BETWEEN_FORMULAS = pattern(r"(?:[\s,;*，、]|and|or|for(?: all)?|where|和|或)*")
_VERB = pattern(
    r"(?i)\b(?:is|are|be|equals|get|gives|obtain|(?:equal|simplifies|reduces) to)\b:?|:(?!\d)|[：为是得]"
)
_REASON = pattern(r"(?i),? \(?(?:because|since|which|as (?:the|it|this|we|shown))\b|[，,]?因为")
_SIGN_OF_FORMULA = pattern(r"[\d\\=^+/<>π√]")
_NAMED_LINE = r" *+(?:(?:[-*•]|\d\.) )?(?:\$|\\\( ?)?\\?\w{1,8} ?=(?:(?!\\pm|\bor\b|\band\b)[^=,;±\n])++"
_NAMED_LINES = pattern(rf"(?m)^{_NAMED_LINE}(?:\n{_NAMED_LINE}){{1,9}}(?=\s*\Z)")
_EARLIER_PART = pattern(r"(?:\bis|\bare|[:=]) [^,;\n]{0,30}\d[^,;\n]{0,30}(?:[,;\n]| and )")


def text_in(text: str, span: slice, announced: bool) -> slice:
    if lead_in := announced and _LEAD_IN.match(text, span.start, span.stop):
        span = slice(lead_in.end(), span.stop)
    if bold := announced and _ONLY_BOLD.fullmatch(text, span.start, span.stop):
        return slice(*bold.span(1))
    belief = _CORRECTED_BELIEF.search(text, span.start, span.stop)
    return (
        slice(belief.end(), span.stop)
        if belief and not prose_words(text[span.start : belief.start()])
        else span
    )


def whole_in(text: str, span: slice, announced: bool) -> slice:
    """For a reference that is a paragraph itself, which no one sentence answers."""
    return span


def data_in(text: str, span: slice, announced: bool) -> slice:
    found = structured.find(text[span])
    return moved(found, span.start) if found else span


def formula_in(text: str, span: slice, announced: bool) -> slice:
    """The formula that the passage states, with any that are listed beside it."""
    passage = text[span].strip()
    # A pair of numbers counts as maths, and may yet be answered in JSON.
    if "```json" in passage:
        return data_in(text, span, announced)
    is_one_formula = announced or "\n" not in passage or "\\begin" in passage
    if (
        is_one_formula
        and prose_words(passage) < 2
        and not (_REASON.search(passage) or stance.CONCLUDES.match(passage))
    ):
        return span
    parts = [part for part in stance.statements(text, span) if not stance.ASIDE.match(text[part])]
    concluding = [part for part in parts[-3:] if stance.CONCLUDES.match(text[part])]
    for part in parts if announced else [*concluding[-1:], *reversed(parts[-6:])]:
        if not text[part].rstrip("*").endswith(":") and (found := _formula(text[part], announced)):
            return moved(found, part.start)
    return span


def with_earlier_parts(text: str, span: slice, found: slice) -> slice:
    """For an answer of several parts. "The mean is 4 and the mode is 5" stays whole."""
    lines = _NAMED_LINES.search(text, max(span.start, span.stop - SHORT_PARAGRAPH), span.stop)
    if lines and lines.start() <= found.start:
        return slice(*lines.span())
    for part in stance.statements(text, span):
        if part.start <= found.start < part.stop and _EARLIER_PART.search(text, part.start, found.start):
            return slice(part.start, found.stop)
    return found


def _formula(sentence: str, announced: bool) -> slice | None:
    """The first maths after the last verb, as in "With $u = x$, the integral is $x^3$, since it is odd"."""
    reason = _REASON.search(sentence, 1)
    stop = reason.start() if reason else len(sentence)
    runs: list[slice] = []
    for found in MATHS.finditer(sentence, 0, stop):
        is_listed = runs and _BETWEEN_FORMULAS.fullmatch(sentence, runs[-1].stop, found.start())
        runs.append(slice(runs.pop().start if is_listed else found.start(), found.end()))
    if announced and not prose_words(sentence[: runs[0].start if runs else 3]):
        return runs[0] if runs else slice(0, stop)
    prose = MATHS.sub(lambda found: "_" * len(found[0]), sentence[:stop])
    verbs = [found.end() for found in _VERB.finditer(prose)]
    if runs:
        return next((run for run in runs if verbs and run.start >= verbs[-1]), runs[-1])
    cue = stance.CONCLUDES.match(sentence)
    start = verbs[-1] if verbs else cue.end() + sentence.startswith((",", "，"), cue.end()) if cue else 0
    return slice(start, stop) if announced or _SIGN_OF_FORMULA.search(sentence, start, stop) else None
