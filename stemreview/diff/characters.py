"""The diff by character, for texts that are not read as words."""

from itertools import chain, groupby

from rapidfuzz.distance import Prefix

from stemreview.diff import align
from stemreview.diff.align import Change
from stemreview.diff.display import split_graphemes
from stemreview.diff.paint import Painter
from stemreview.diff.remarks import skeleton
from stemreview.diff.spans import Diff, Tone, plain_diff
from stemreview.diff.trace import Trace, trace
from stemreview.scorer import Cause, Comparison, Pipeline, Row, diagnose

_MOST_CHANGES = 300
_SHORT_GRAPHEMES = 3
_SHORT_OPENING = 8
_MOST_PLACES = 20


def diff_row(pipeline: Pipeline, row: Row, normalized: bool = False) -> Diff:
    """The prediction against the closest reference, as they are written or as the match rule saw them."""
    compared = pipeline.compare(row)
    texts = compared.reference, row.prediction or ""
    if normalized:
        texts = compared.normal_reference, compared.normal_prediction
    plain = is_plain(row, compared)
    same = Prefix.similarity(compared.normal_reference, compared.normal_prediction)
    if plain and (normalized or same < _SHORT_OPENING):
        return plain_diff(*texts)
    traces = [trace(pipeline, row, compared, "reference"), trace(pipeline, row, compared, "prediction")]
    if plain:
        start, other_start = (next(traced.raw_offsets([same])) for traced in traces)
        return plain_diff(*texts, (start, other_start))
    changes, cut_short = _changes(pipeline, compared, traces)
    painter = Painter(traces[0], traces[1], changes, normalized)
    for change in changes:
        painter.paint_change(change, Tone.FORGIVEN if compared.passed else Tone.COUNTED)
    return painter.diff(passed=compared.passed, cut_short=cut_short)


def is_plain(row: Row, compared: Comparison) -> bool:
    """Whether a highlight would only be noise: a text is missing, or the cause is `unrelated`."""
    if compared.passed:
        return False
    if not row.prediction or not row.references:
        return True
    shorter, longer = sorted((compared.normal_reference, compared.normal_prediction), key=len)
    if diagnose(shorter, longer)[0] is not Cause.UNRELATED:
        return False
    if len(longer) > align.LONG_TEXT:
        return True
    return len(split_graphemes(longer)) > _SHORT_GRAPHEMES and skeleton(shorter) != skeleton(longer)


def _changes(pipeline: Pipeline, compared: Comparison, traces: list[Trace]) -> tuple[list[Change], bool]:
    """Where the normalized texts differ, and whether the search stopped early."""
    reference, prediction = compared.normal_reference, compared.normal_prediction
    if reference == prediction:
        return [], False
    cut_short = False
    if reference in prediction or prediction in reference:
        longer = traces[len(reference) < len(prediction)]
        changes = align.outer_changes(reference, prediction, _place(pipeline, compared, longer))
    elif max(len(reference), len(prediction)) > align.LONG_TEXT:
        changes, cut_short = align.by_windows(reference, prediction, _MOST_CHANGES)
        changes = align.contiguous(reference, prediction, changes)
    else:
        changes = align.contiguous(reference, prediction, align.by_words(*map(_words, traces)))
    return align.whole_graphemes(reference, prediction, changes), cut_short


def _place(pipeline: Pipeline, compared: Comparison, traced: Trace) -> int:
    """Where the shorter text stands in the longer: where the match rule found it, or the cause says it is."""
    shorter, longer = sorted((compared.normal_reference, compared.normal_prediction), key=len)
    last = len(longer) - len(shorter)
    ends = [at for at in (0, last) if longer.startswith(shorter, at)]
    if compared.passed and pipeline.rule.anchor == "end":
        return last
    if ends and (not compared.passed or pipeline.rule.anchor == "start"):
        return ends[0]
    places = [longer.find(shorter)]
    while len(places) < _MOST_PLACES and (at := longer.find(shorter, places[-1] + 1)) >= 0:
        places.append(at)
    return min(places, key=lambda at: _splits_word(traced, at) + _splits_word(traced, at + len(shorter)))


def _splits_word(traced: Trace, offset: int) -> bool:
    at = traced.touching(offset, offset + 1).start
    return at > 0 and len(align.tokens("".join(traced.raw[at - 1 : at + 1]))) == 1 and at < len(traced.raw)


def _words(traced: Trace) -> list[str]:
    """The normalized text's tokens, with words kept apart where a dropped space or mark stood."""
    runs = ("".join(run) for kept, run in groupby(traced.normalized, bool) if kept)
    return list(chain.from_iterable(map(align.tokens, runs)))
