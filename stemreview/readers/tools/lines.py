"""Line-aligned text files: line n of the predictions answers line n of the references."""

import re
from collections.abc import Sequence
from itertools import chain, zip_longest

from stemreview.data import Contestant
from stemreview.figures import counted
from stemreview.readers.columns import file_roles
from stemreview.readers.reader import LoadState, NotResultsError, Reader, make_items
from stemreview.readers.syntax import Source, is_table
from stemreview.readers.values import as_references
from stemreview.scorer import TEXT_FIELD

_PLAIN = re.compile(
    r"|\.(te?xt|sql|out|gold|ref\d*|target|tgt|hypo?|pred|sys|\d+|ar|cs|de|en|es|fr|hi|it|ja|ko|nl|pt|ru|zh)"
)
_UTTERANCE = re.compile(r"(?a)(?=\S*\d)(?:[A-Za-z][\w.-]*|\d+[-_]\w+[-_][\w.-]+)(?!\S)")


def _recognise(source: Source, load: LoadState) -> bool:
    if not _may_be_text(source):
        return False
    if load.references is None and file_roles.names_references(source):
        return _is_text(source)
    candidates = _candidates(source, load)
    if not candidates or not _is_text(source):
        return False
    if source.explicit or file_roles.names_predictions(source):
        return True
    # A file that was only found in a folder must have as many lines as the references.
    return not file_roles.names_other_text(source) and any(
        _aligned(source, file, load) for file in candidates
    )


def _may_be_text(source: Source) -> bool:
    return source.explicit or bool(_PLAIN.fullmatch(source.suffix))


def _is_text(source: Source) -> bool:
    return not (is_table(source) or source.is_zip)


def _candidates(source: Source, load: LoadState) -> list[Source]:
    """`--references`, else reference files that were named, else those beside the source, else all others."""
    if references := load.references:
        return [references] if _is_text(references) else []
    given = load.cached(_reference_files, lambda: _reference_files(load.sources))
    if named := [file for file in given if file.explicit]:
        return named
    folder = source.folder
    return load.cached((_reference_files, folder), lambda: _reference_files(load.within(folder))) or given


def _reference_files(sources: Sequence[Source]) -> list[Source]:
    named = filter(file_roles.names_references, sources)
    return [source for source in named if _may_be_text(source) and _is_text(source)]


def _lines(source: Source, load: LoadState) -> list[str]:
    return load.cached((_read_lines, source), lambda: _read_lines(source))


def _read_lines(source: Source) -> list[str]:
    """The lines without their endings. A file with no LF at all may end its lines with CR alone."""
    lines = [line.removesuffix("\r\n").removesuffix("\n") for line in source.lines() if line]
    if source.ends_inside_character:
        source.warn("the last line is cut off inside a character.")
    return lines[0].removesuffix("\r").split("\r") if len(lines) == 1 else lines


def _aligned(source: Source, reference: Source, load: LoadState) -> bool:
    """Whether the two have as many lines, not counting blank ones at the end."""
    shorter, longer = sorted((_lines(source, load), _lines(reference, load)), key=len)
    return not any(line.strip() for line in longer[len(shorter) :])


def _chosen(source: Source, load: LoadState) -> list[Source]:
    """The reference file whose name is most like the source's, or several that differ only by a number."""
    candidates = _candidates(source, load)
    name_words = file_roles.name_words(source)
    fits = [
        (len(file_roles.name_words(file) & name_words), _aligned(source, file, load)) for file in candidates
    ]
    best = [file for file, fit in zip(candidates, fits, strict=True) if fit == max(fits)]
    if len(set(map(_series, best))) > 1:
        names = " or ".join(str(file.path) for file in best)
        raise source.error(f"its references could be {names}", "Choose one with --references.")
    return [file for file in candidates if _series(file) == _series(best[0])]


def _series(reference: Source) -> tuple[object, ...]:
    """A key that is equal for `ref1.txt` and `ref2.txt`, but not for `gold_1.txt` and `gold_2.txt`."""
    name = reference.stem + reference.suffix
    return reference.path.parent, re.sub(r"(?i:(ref(?:erence)?))[._-]?(?:\d+|[A-D])(?![A-Za-z])", r"\1", name)


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    if load.references is None and file_roles.names_references(source):
        raise NotResultsError(
            source.path,
            "by its name it holds references, and no predictions were found for it",
            "Name a text file of predictions as well, with one line for each of these.",
        )
    references = _chosen(source, load)
    predictions = _lines(source, load)
    by_utterance = _by_utterance(predictions, _lines(references[0], load)) if len(references) == 1 else None
    for file in references:
        load.claim(file)
        if not by_utterance and not _aligned(source, file, load):
            raise source.error(
                f"it has {counted(len(predictions), 'line')} and {file.path} has {len(_lines(file, load)):,}",
                "Give each item one line in both files, a blank one where there is no output.",
            )
    rows = []
    for prediction, *texts in zip_longest(
        by_utterance or predictions, *(_lines(file, load) for file in references), fillvalue=""
    ):
        wanted = list(dict.fromkeys(text for text in texts if text and text.strip()))
        if wanted or (prediction or "").strip():
            rows.append((as_references(wanted, load.options.split_references), prediction))
    if not rows:
        raise source.error("it and its references have no text", "Write one item on each line.")
    how = "paired by the id that starts each line" if by_utterance else "line by line"
    source.note(f"references from {', '.join(file.path.name for file in references)}, {how}")
    targets, outputs = map(list, zip(*rows, strict=True))
    items = make_items([None] * len(rows), {TEXT_FIELD: targets}, [()] * len(rows), source)
    return [Contestant(source.name(), source.path, items, {TEXT_FIELD: outputs})]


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


READER = Reader(_recognise, _read)
