"""Line-aligned text files: line n of the predictions answers line n of the references."""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import cast

from stemreview.data import Contestant
from stemreview.figures import counted
from stemreview.readers.file_names import names_other_text, names_predictions, names_references, words
from stemreview.readers.format import Format, Load, NotResultsError, Rows
from stemreview.readers.source import Source
from stemreview.readers.syntax import is_table
from stemreview.readers.values import as_references

_PLAIN = re.compile(
    r"|\.(te?xt|sql|out|gold|ref\d*|target|tgt|hypo?|pred|sys|\d+|ar|cs|de|en|es|fr|hi|it|ja|ko|nl|pt|ru|zh)"
)
_UTTERANCE = re.compile(r"(?a)(?=\S*\d)(?:[A-Za-z][\w.-]*|\d+[-_]\w+[-_][\w.-]+)(?!\S)")


def _recognise(source: Source, load: Load) -> bool:
    if not _may_be_text(source):
        return False
    if load.references is None and names_references(source):
        return _is_text(source)
    candidates = _candidates(source, load)
    if not candidates or not _is_text(source):
        return False
    if source.explicit or names_predictions(source):
        return True
    # A file that nobody named is a contestant only if its length says so.
    return not names_other_text(source) and any(_aligned(source, each, load) for each in candidates)


def _may_be_text(source: Source) -> bool:
    return source.explicit or bool(_PLAIN.fullmatch(source.suffix))


def _is_text(source: Source) -> bool:
    return not (is_table(source) or source.is_zip)


def _candidates(source: Source, load: Load) -> list[Source]:
    """`--references`, else reference files that were named, else those beside the source, else all others."""
    if references := load.references:
        return [references] if _is_text(references) else []
    given = _reference_files(None, load)
    return [each for each in given if each.explicit] or _reference_files(source.path.parent, load) or given


def _reference_files(folder: Path | None, load: Load) -> list[Source]:
    """Those in one folder, or for None those among the paths."""
    key = (FORMAT, folder)
    if key not in load.memo:
        named = filter(names_references, load.sources if folder is None else load.within(folder))
        load.memo[key] = [each for each in named if _may_be_text(each) and _is_text(each)]
    return cast(list[Source], load.memo[key])


def _lines(source: Source, load: Load) -> list[str]:
    key = (FORMAT, source)
    if key not in load.memo:
        lines = list(source.lines())
        # A file with no LF at all may end its lines with CR alone.
        load.memo[key] = lines[0].removesuffix("\r").split("\r") if len(lines) == 1 else lines
    return cast(list[str], load.memo[key])


def _aligned(source: Source, reference: Source, load: Load) -> bool:
    """Whether the two have as many lines, bar blank ones at the end."""
    shorter, longer = sorted((_lines(source, load), _lines(reference, load)), key=len)
    return not any(line.strip() for line in longer[len(shorter) :])


def _chosen(source: Source, load: Load) -> list[Source]:
    """The reference file whose name is most like the source's, or several that differ only by a number."""
    candidates = _candidates(source, load)
    fits = [(len(words(each) & words(source)), _aligned(source, each, load)) for each in candidates]
    best = [each for each, fit in zip(candidates, fits, strict=True) if fit == max(fits)]
    if len(set(map(_series, best))) > 1:
        names = " or ".join(str(each.path) for each in best)
        raise source.error(f"its references could be {names}", "Choose one with --references.")
    return [each for each in candidates if _series(each) == _series(best[0])]


def _series(reference: Source) -> tuple[object, ...]:
    """What `ref1.txt` and `ref2.txt` share, but `gold_1.txt` and `gold_2.txt` do not."""
    name = reference.stem + reference.suffix
    return reference.path.parent, re.sub(r"(?i:(ref(?:erence)?))[._-]?(?:\d+|[A-D])(?![A-Za-z])", r"\1", name)


def _read(source: Source, load: Load) -> Sequence[Contestant]:
    if load.references is None and names_references(source):
        raise NotResultsError(
            source.path,
            "by its name it holds references, and no predictions were found for it",
            "Name a text file of predictions as well, with one line for each of these.",
        )
    references = _chosen(source, load)
    predictions = _lines(source, load)
    by_utterance = _by_utterance(predictions, _lines(references[0], load)) if len(references) == 1 else None
    for each in references:
        load.claim(each)
        if not by_utterance and not _aligned(source, each, load):
            raise source.error(
                f"it has {counted(len(predictions), 'line')} and {each.path} has {len(_lines(each, load)):,}",
                "Give each item one line in both files, a blank one where there is no output.",
            )
    rows = Rows()
    for prediction, *texts in zip_longest(
        by_utterance or predictions, *(_lines(each, load) for each in references), fillvalue=""
    ):
        wanted = list(dict.fromkeys(text for text in texts if text and text.strip()))
        if wanted or (prediction or "").strip():
            rows.add(None, as_references(wanted, load.options.split_references), prediction)
    if not rows:
        raise source.error("it and its references have no text", "Write one item on each line.")
    how = "paired by the id that starts each line" if by_utterance else "line by line"
    source.note(f"references from {', '.join(each.path.name for each in references)}, {how}")
    return [rows.contestant(source)]


def _by_utterance(predictions: list[str], references: list[str]) -> list[str | None] | None:
    """The prediction for each line of references, where all lines start with ids, as Kaldi's do."""
    given, wanted = ([line for line in lines if line.strip()] for lines in (predictions, references))
    if not all(map(_UTTERANCE.match, chain(given, wanted))):
        return None
    by_id, ids = {line.split()[0]: line for line in given}, {line.split()[0] for line in wanted}
    if not given or len(by_id) < len(given) or len(ids) < len(wanted) or not by_id.keys() <= ids:
        return None
    if all(len(line.split()) == 1 for line in wanted):
        return None
    return [by_id.get(line.split()[0]) if line.strip() else None for line in references]


FORMAT = Format("line-aligned text", _recognise, _read)
