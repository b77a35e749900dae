"""Whether a row's first counted difference is in some lines of the detail, judged without the diff."""

import re

from rapidfuzz.distance import Prefix

from stemreview.diff import visible
from stemreview.scorer import normalizer

_MARKS = re.compile(r"‹[A-Z+\d]+›")
_LABELS = {
    "reference": "reference",
    "read as": "reference",
    "prediction": "prediction",
    "answer": "prediction",
}


def shown_sides(lines):
    """The text in the gutter under each side's label."""
    sides, side = {"reference": "", "prediction": ""}, None
    for line in lines:
        label, gutter, text = line.partition("▏")
        if label.strip():
            side = _LABELS.get(label.partition("(")[0].strip())
        if side and gutter:
            sides[side] += text.rstrip()
    return sides


def sides_out_of_sight(results, at, lines):
    """The sides that do not show the characters around the first place where the compared texts differ."""
    compared, sides = results.comparison(at), shown_sides(lines)
    rewrite = normalizer(tuple(stage for stage in results.pipeline.running if not stage.extracts))

    def bare(text):
        return "".join(re.sub("[↵␣⇥]", "", _MARKS.sub("", visible(text))).split())

    texts = {"reference": bare(compared.normal_reference), "prediction": bare(compared.normal_prediction)}
    place = Prefix.similarity(*texts.values())
    return [
        side
        for side, text in texts.items()
        if not sides[side] or text[max(0, place - 2) : place + 3] not in rewrite([bare(sides[side])])[0]
    ]
