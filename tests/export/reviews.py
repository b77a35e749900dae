"""Small reviews for the export tests, made in the test's own folder."""

from pathlib import Path

from stemreview.data.dataset import Position
from stemreview.export.formats import FORMATS, export
from stemreview.opening import open_review
from stemreview.project.request import Request
from stemreview.review.review import Ruling
from stemreview.store.events import Verdict
from tests.support import write_records

_QUESTIONS = [
    ("1", "Which river is the longest?", "The Nile", "the nile.", "The Amazon"),
    ("2", "一公里是幾公尺？", "一千公尺", "答案：一千公尺", "一千公尺"),
    ("3", "What is half of five?", "2.5", "25", "2.5"),
    ("4", "Write one plus one as a formula.", "=1+1", "=1+1", None),
    ("5", "Which planet is red?", "Venus", "Mars", "Mars"),
    ("6", "Name the colour of snow.", ["white", "pale"], "whitish", 'snow,\n"white"'),
]


def opened(*paths, reviewer="first", **options):
    return open_review(
        Request(tuple(map(Path, paths)), annotations=Path("annotations"), reviewer=reviewer, **options)
    )


def of_pairs(*pairs, **options):
    return opened(write_records(Path("data/pairs.jsonl"), pairs), **options)


def of_scores(items, **right):
    """A contestant for each keyword, which is right on the items with these indexes."""
    for name, indexes in right.items():
        pairs = [(f"answer {n}", f"answer {n}" if n in indexes else f"wrong {name}") for n in range(items)]
        write_records(Path(f"data/{name}.jsonl"), pairs)
    return opened("data")


def correct(review, contestant, item, *references):
    review.judge(
        [Ruling(Position(contestant, item - 1, "text"), Verdict.BAD_REFERENCE, corrected=references)]
    )


def judge(review, contestant, item, verdict, note=None):
    review.judge([Ruling(Position(contestant, item - 1, "text"), Verdict(verdict), note)])


def opine(review, model, *opinions):
    """Store a judge's (contestant, item, passed, reason) opinions."""
    log = review.opinions.log
    identity = log.identify(model, "0" * 12, is_built_in=True)
    for contestant, item, passed, reason in opinions:
        log.append(identity, review.dataset.row(Position(contestant, item - 1, "text")), passed, reason)
    review.refresh()


def judged():
    """Two contestants, with every kind of error, a bad reference and a conflict."""
    for number, name in enumerate(("large", "small")):
        records = (
            {"id": item, "question": question, "reference": reference, "prediction": predictions[number]}
            for item, question, reference, *predictions in _QUESTIONS
        )
        write_records(Path(f"data/{name}.jsonl"), records)
    judge(opened("data", reviewer="second"), 0, 6, "unacceptable", "not a colour")
    review = opened("data")
    judge(review, 0, 2, "acceptable", "只是多了開頭")
    judge(review, 0, 3, "unacceptable")
    judge(review, 0, 5, "bad_reference", "should be Mars")
    judge(review, 0, 6, "acceptable", "close enough")
    judge(review, 1, 1, "unacceptable")
    judge(review, 1, 6, "unsure")
    return review


def exported(review, format, **options):
    path = Path(f"out{FORMATS[format].suffix}")
    export(review, format, path, **options)
    return path.absolute()
