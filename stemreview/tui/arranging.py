"""The keys that change how the queue is grouped, and how the contestants are ordered."""

from stemreview.review import SAMPLE, Grouping
from stemreview.tui.background import is_small
from stemreview.tui.session import Session


def next_grouping(session: Session) -> None:
    worklist, groupings = session.worklist, list(Grouping)
    worklist.grouping = groupings[(groupings.index(worklist.grouping) + 1) % len(groupings)]
    worklist.rebuild(worklist.current)
    has_words = session.results.has_sentences(worklist.contestant) and worklist.filter != SAMPLE
    if worklist.grouping is Grouping.EDITS and has_words:
        while is_small(session.results) and not worklist.complete:
            worklist.build_block()
        # The current row most likely has only rare confusions, far below the ones worth seeing.
        worklist.move_to_line(0)
        session.say("Grouping: word confusions, commonest first. M forgives one everywhere.")
    else:
        session.say(f"Grouping: {worklist.grouping}")


def next_order(session: Session) -> None:
    has_wer = any(map(session.results.has_sentences, session.results.numbers))
    session.sorted_by = {"name": "score", "score": "WER" if has_wer else "name"}.get(
        session.sorted_by, "name"
    )
    more = ". O again orders them by WER." if has_wer and session.sorted_by == "score" else ""
    session.say(f"Contestants by {session.sorted_by}{more}")
