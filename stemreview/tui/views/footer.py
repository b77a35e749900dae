"""The key hints at the foot of the main screen: as many as fit, the most needed first."""

from stemreview.review import Grouping
from stemreview.tui.lines import Line, cells, joined
from stemreview.tui.session import Session
from stemreview.tui.views.words import verdict_hints

_CAPTIONS = {
    "M": "forgive", "g": "by word",
    "r": "bad ref", "E": "correct ref", "s": "unsure", "b": "group", "u": "undo", "n": "note", "i": "ask LLM",
    "h l": "contestant", "Enter": "zoom", "f": "filter", "p": "pipeline", "S": "suggest", "v": "compare",
    "e": "export", "q": "quit", "?": "help",
}  # fmt: skip
"""In the order in which they are shown."""
_BY_NEED = (
    "?", "m", "a", "M", "g", "q", "e", "h l", "i", "b", "u", "Enter", "E", "f", "S", "p", "r", "s", "v", "n",
)  # fmt: skip


def footer(session: Session, room: int) -> Line:
    at, is_alone = session.worklist.current, len(session.results.numbers) == 1
    captions = verdict_hints(at is not None and session.results.passes_corrected(at)) | _CAPTIONS
    is_useless = {"h l": is_alone, "v": is_alone, "i": not session.named_model}
    has_words = at is not None and session.results.has_sentences(at.contestant)
    is_useless |= {"M": not has_words, "g": not has_words or session.worklist.grouping is not Grouping.CAUSE}
    wanted = [key for key in _BY_NEED if not is_useless.get(key)]
    while True:
        line = joined(_hint(key, caption) for key, caption in captions.items() if key in wanted)
        if cells(line) < room or len(wanted) == 1:
            return [(" ", ""), *line]
        wanted.pop()


def _hint(keys: str, caption: str) -> Line:
    """A click on the caption presses the last of its keys."""
    targets = {key: key.lower() if key[1:] else key for key in keys.split()}
    pieces = [(f"{key} ", f"key @{target}") for key, target in targets.items()]
    return [*pieces, (caption, f"muted @{[*targets.values()][-1]}")]
