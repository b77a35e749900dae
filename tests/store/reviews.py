"""Small reviews on files in the test's own folder, and the log's format written out without the product."""

import hashlib
import json
from pathlib import Path

from stemreview.data.dataset import Position
from stemreview.opening import open_review
from stemreview.project.request import Request
from stemreview.review.review import Ruling
from stemreview.store.events import Verdict

YES, NO, UNSURE, BAD = Verdict.ACCEPTABLE, Verdict.UNACCEPTABLE, Verdict.UNSURE, Verdict.BAD_REFERENCE
ANNOTATIONS = Path("annotations")
LOG = ANNOTATIONS / "tester.verdicts.jsonl"

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\b": "\\b", "\f": "\\f", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def plain_json(value):
    """Compact JSON as docs/verdicts.md defines it, by hand, so that no library's change can go unseen."""
    if value is None:
        return "null"
    if isinstance(value, list):
        return f"[{','.join(map(plain_json, value))}]"
    return f'"{"".join(map(_escaped, value))}"'


def _escaped(character):
    numbered = character < " " or "\ud800" <= character <= "\udfff"
    return _ESCAPES.get(character, f"\\u{ord(character):04x}" if numbered else character)


def plain_hash(value):
    return hashlib.sha256(plain_json(value).encode()).hexdigest()[:32]


def opened(*paths, **flags):
    flags.setdefault("annotations", ANNOTATIONS)
    return open_review(Request(tuple(map(Path, paths)), **flags))


def at(index, contestant=0, field="text"):
    return Position(contestant, index, field)


def judge(review, position, verdict, note=None, **how):
    """A number stands for that row of the first contestant."""
    position = at(position) if isinstance(position, int) else position
    return review.judge([Ruling(position, verdict, note)], **how)


def marks(review, contestant=0):
    return [review.marks.mark(position).name.lower() for position in review.results.positions(contestant)]


def adjudicated(review, contestant=0):
    """Total, passed and open."""
    tally = review.results.finish().tally(contestant)
    return tally.adjudicated_total, tally.correct, tally.open


def logged(path=LOG):
    return [json.loads(line) for line in path.read_bytes().split(b"\n") if line]
