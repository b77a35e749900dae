"""Text files of references and of predictions, which pair line by line or else by utterance id."""

import os
import re
from collections.abc import Sequence
from itertools import zip_longest

from stemreview.data import Contestant
from stemreview.figures import counted, listed
from stemreview.readers.columns import file_roles
from stemreview.readers.reader import LoadState, NotResultsError, Reader, make_items
from stemreview.readers.syntax import Source, is_table
from stemreview.readers.tools import utterances
from stemreview.readers.tools.utterance_pairing import paired, report_unpaired, shared_ids
from stemreview.readers.utterance_ids import Shape, Transcript, lines, readings
from stemreview.readers.values import as_references
from stemreview.scorer import TEXT_FIELD

_PLAIN = re.compile(
    r"|\.(te?xt|trn|sql|out|gold|ref\d*|target|tgt|hypo?|pred|sys|\d+"
    r"|ar|cs|de|en|es|fr|hi|it|ja|ko|nl|pt|ru|zh)"
)


def _recognise(source: Source, load: LoadState) -> bool:
    if not _may_be_text(source):
        return False
    if _holds_references(source, load):
        return _is_text(source)
    candidates = _candidates(source, load)
    if not candidates or not _is_text(source):
        return False
    if source.explicit or file_roles.names_predictions(source):
        return True
    if file_roles.names_other_text(source) or file_roles.names_kaldi_table(source):
        return False
    # A file that was only found in a folder must have as many lines as the references, or mostly their ids.
    if any(_aligned(source, file, load) for file in candidates):
        return True
    shared = sum(_shared_ids(source, file, load) for file in candidates)
    return 2 * shared > len(lines(source, load))


def _holds_references(source: Source, load: LoadState) -> bool:
    return load.references is None and (
        file_roles.names_references(source)
        or (file_roles.names_kaldi_text(source) and source in _candidates(source, load))
    )


def _may_be_text(source: Source) -> bool:
    return source.explicit or bool(_PLAIN.fullmatch(source.suffix))


def _is_text(source: Source) -> bool:
    return not (is_table(source) or source.is_zip)


def _candidates(source: Source, load: LoadState) -> list[Source]:
    """`--references`, else reference files that were named, else those beside the source, else all others.

    Kaldi's `text` comes last, since a file of that name may hold either side.
    """
    if references := load.references:
        return [references] if _is_text(references) else []
    given = load.cached(_reference_files, lambda: _reference_files(load.sources))
    if named := [file for file in given if file.explicit]:
        return named
    folder = source.folder
    return (
        load.cached((_reference_files, folder), lambda: _reference_files(load.within(folder)))
        or given
        or load.cached(_kaldi_files, lambda: _kaldi_files(load.sources, load))
        or load.cached((_kaldi_files, folder), lambda: _kaldi_files(load.within(folder), load))
    )


def _kaldi_files(sources: Sequence[Source], load: LoadState) -> list[Source]:
    named = filter(file_roles.names_kaldi_text, sources)
    texts = [file for file in named if _is_text(file) and readings(file, load)[0].shape > Shape.TEXT]
    return file_roles.kaldi_references(texts)


def _reference_files(sources: Sequence[Source]) -> list[Source]:
    named = filter(file_roles.names_references, sources)
    return [source for source in named if _may_be_text(source) and _is_text(source)]


def _aligned(source: Source, reference: Source, load: LoadState) -> bool:
    """Whether the two have as many lines, not counting blank ones at the end."""
    shorter, longer = sorted((lines(source, load), lines(reference, load)), key=len)
    return not any(line.strip() for line in longer[len(shorter) :])


def _by_id(source: Source, reference: Source, load: LoadState) -> Transcript | None:
    return load.cached(
        (_by_id, source, reference), lambda: paired(readings(source, load), readings(reference, load)[0])
    )


def _shared_ids(source: Source, reference: Source, load: LoadState) -> int:
    given = _by_id(source, reference, load)
    return shared_ids(given, readings(reference, load)[0]) if given else 0


def _chosen(source: Source, load: LoadState) -> list[Source]:
    """The reference file whose name is most like the source's, with the others of its series."""
    candidates = _candidates(source, load)
    name_words = file_roles.name_words(source)

    def fit(file: Source) -> tuple[int, ...]:
        words, shared = file_roles.name_words(file), _shared_ids(source, file, load)
        # ESPnet's `hyp.trn` goes with `ref.trn`, though `ref.wrd.trn` has the same ids.
        nearness = (file.folder == source.folder, -len(words - name_words)) if shared else (False, 0)
        return len(words & name_words), shared, *nearness, _aligned(source, file, load)

    fits = list(map(fit, candidates))
    best_fit = max(fits)
    best = [file for file, found in zip(candidates, fits, strict=True) if found == best_fit]
    if len(set(map(_series, best))) > 1:
        names = " or ".join(str(file.path) for file in best)
        raise source.error(f"its references could be {names}", "Choose one with --references.")
    return [file for file in candidates if _series(file) == _series(best[0])]


def _series(reference: Source) -> tuple[object, ...]:
    """A key that is equal for `ref1.txt` and `ref2.txt`, but not for `gold_1.txt` and `gold_2.txt`.

    It is equal for all chapters of one part of LibriSpeech too, which lie in PART/SPEAKER/CHAPTER.
    """
    if file_roles.names_chapter(reference) and not file_roles.names_references(reference):
        return (reference.path.absolute().parent.parent.parent,)
    name = reference.stem + reference.suffix
    return reference.path.parent, re.sub(r"(?i:(ref(?:erence)?))[._-]?(?:\d+|[A-D])(?![A-Za-z])", r"\1", name)


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    if _holds_references(source, load):
        raise NotResultsError(
            source.path,
            "by its name it holds references, and no predictions were found for it",
            "Name a text file of predictions as well. If this is one, give its references with --references.",
        )
    references = _chosen(source, load)
    for file in references:
        load.claim(file)
    names = listed((_title(file, source) for file in references), most=5)
    transcripts = [readings(file, load)[0] for file in references]
    given = next(filter(None, (_by_id(source, file, load) for file in references)), None)
    if given and all(transcript.shape > Shape.TEXT for transcript in transcripts):
        source.note(f"references from {names}, paired by utterance id")
        return [utterances.contestant(given, transcripts, load)]
    for file, transcript in zip(references, transcripts, strict=True):
        aligned = _aligned(source, file, load)
        if not _by_id(source, file, load):
            report_unpaired(readings(source, load), transcript, aligned=aligned)
        if not aligned:
            raise source.error(
                f"it has {counted(len(lines(source, load)), 'line')} "
                f"and {file.path} has {len(lines(file, load)):,}",
                "Give each item one line in both files, a blank one where there is no output.",
            )
    source.note(f"references from {names}, line by line")
    return [_by_line(source, references, load)]


def _title(reference: Source, source: Source) -> str:
    """Kaldi calls both sides `text`, so their folders must tell them apart."""
    if reference.path.name != source.path.name:
        return reference.path.name
    paths = reference.path.absolute(), source.path.absolute()
    return os.path.relpath(paths[0], os.path.commonpath([path.parent for path in paths]))


def _by_line(source: Source, references: Sequence[Source], load: LoadState) -> Contestant:
    rows = []
    for prediction, *texts in zip_longest(
        *(lines(file, load) for file in (source, *references)), fillvalue=""
    ):
        wanted = list(dict.fromkeys(text for text in texts if text.strip()))
        if wanted or prediction.strip():
            rows.append((as_references(wanted, load.options.split_references), prediction))
    if not rows:
        raise source.error("it and its references have no text", "Write one item on each line.")
    targets, outputs = map(list, zip(*rows, strict=True))
    items = make_items([None] * len(rows), {TEXT_FIELD: targets}, [()] * len(rows), source)
    return Contestant(source.name(), source.path, items, {TEXT_FIELD: outputs})


READER = Reader(_recognise, _read)
