"""The key that changes how the queue is grouped."""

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
        # The current row is most likely among the rare confusions, far below the ones worth seeing.
        worklist.move_to_line(0)
        session.say("Grouping: edits, by word confusion, commonest first. M forgives one everywhere.")
    else:
        session.say(f"Grouping: {worklist.grouping}")
