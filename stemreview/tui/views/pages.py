"""Pages to read: the help, the messages, one item in every contestant, and the agreement."""

from collections.abc import Iterator

from stemreview.analysis import Agreement
from stemreview.data import Position
from stemreview.diff import Span, Tone, fit, table_lines, visible
from stemreview.export import agreement_parts
from stemreview.tui.keys import SECTIONS
from stemreview.tui.lines import Line, hanging, paragraph
from stemreview.tui.session import Session
from stemreview.tui.views.diffs import side_lines
from stemreview.tui.views.others import others, prediction_of

_INTRODUCTION = (
    "The scorer compares each prediction with its reference. A fail is either a model error or the scorer's "
    "own, which is called an algorithm error. For each row, say whether the prediction is right. Each "
    "verdict is saved at once."
)
_COLUMNS = {
    "passed, score": "Items that the scorer passes, and their share. Once there are verdicts: raw score",
    "after review": "The score with the verdicts applied. Unchecked passes count as right. Open fails count "
    "as wrong, so it has a ≥ until they are judged",
    "correct": "Items that are right after review: from none of the open ones to all of them",
    "95% interval": "Wilson's interval for the raw score",
    "WER": "Word error rate: words substituted, deleted or inserted, as a share of the references' words. "
    "After the → an acceptable row has no errors",
    "CER": "Character error rate: how near the misses are",
    "judged": "Rows with a deciding verdict, out of those and the open fails",
    "risky": "Passes where normalization may have changed the meaning",
    "disagrees": "Rows on which a judge or --opinion differs from the scorer; D lists them",
    "recorded": "The score of the tool that wrote the file; f d lists where we differ",
    "reported": "That tool's headline figure; ! says why, if the score differs from it",
    "all fields": "Items that pass in every field, where the scores are for one. F chooses",
    "✓field": "Under the field all: the rows of that field that pass",
    "pass@k, vote": "Of repeated samples: the chance that one of k passes, and the commonest answer's score",
    "-2 if off": "Beside a stage: this contestant would have 2 fewer passes with the stage off",
    "120 saved": "Rows with a verdict or note of yours, from this run of the app or an earlier one",
    "wrong on": "The verdicts that the scorer goes against. Rows with the same output count once",
}

_CAUSES = {
    "extra-before": "The prediction adds text before the reference. Likewise extra-after and extra-both",
    "truncated": "It is only a part of the reference",
    "edited": "It differs a little, or is an answer that just misses",
    "unrelated": "It is another text, or another answer",
    "no-answer": "The response commits to no answer",
    "missing": "There is no output",
}


def _entry(term: str, roles: str, text: str, room: int) -> Iterator[Line]:
    return hanging([(fit(term, 14), roles)], [(visible(text), "")], room)


def help_page(room: int) -> Iterator[Line]:
    yield from paragraph(_INTRODUCTION, room, "muted")
    for section, keys in SECTIONS.items():
        yield from ([], [(section, "bold")])
        for key in keys:
            yield from _entry(key.shown, "key", key.does, room)
    for section, terms in (("On the screen", _COLUMNS), ("Causes of a fail, which group the queue", _CAUSES)):
        yield from ([], [(section, "bold")])
        for term, meaning in terms.items():
            yield from _entry(term, "muted", meaning, room)


def messages_page(session: Session, room: int) -> Iterator[Line]:
    review = session.review
    reported = zip(session.results.shown_names, session.scoring.reported, strict=False)
    differences = [f"{name}: {score.difference}" for name, score in reported if score and score.difference]
    for sign, roles, texts in (("! ", "warn", session.warnings), ("› ", "", [*differences, *review.notes])):
        for text in texts:
            yield from hanging([(sign, f"bold {roles}")], [(visible(text), roles)], room)
            yield []
    config = review.workspace.config_path
    yield from _entry("reviewer", "muted", review.reviewer, room)
    yield from _entry("verdicts", "muted", str(review.log.path), room)
    yield from _entry("config", "muted", f"{config}{'' if config.exists() else ' (none yet)'}", room)
    for number, path in enumerate(review.inputs):
        yield from _entry("" if number else "data", "muted", str(path), room)


def item_page(session: Session, at: Position, room: int) -> Iterator[Line]:
    row = session.dataset.row(at)
    yield [("reference", "bold muted")]
    yield from side_lines([Span(" | ".join(row.references), Tone.EQUAL)], "reference", room, 4, "none given")
    yield []
    yield from prediction_of(session, at, room)
    yield from others(session, at, room, full=True)


def agreement_page(agreement: Agreement, room: int) -> Iterator[Line]:
    for part in agreement_parts(agreement):
        if isinstance(part, str):
            yield from paragraph(part, room, "muted")
        else:
            headings, *rows = table_lines(*part)
            yield from ([(headings, "bold")], *([(row, "")] for row in rows))
        yield []
