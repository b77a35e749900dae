"""Loading paths into a dataset: each file goes to the first format that knows it."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from stemreview.data import Contestant, Dataset, Items, Progress, ReadOptions
from stemreview.errors import ColumnsError, InputError, StemreviewError
from stemreview.files import LOG_SUFFIX
from stemreview.readers.blocks import check_lengths
from stemreview.readers.decode import check_encoding
from stemreview.readers.discover import discover, is_folder
from stemreview.readers.format import Format, Load, NotResultsError
from stemreview.readers.items import oddities, share_items
from stemreview.readers.layout import UnclearColumnsError
from stemreview.readers.memory import MemorySource
from stemreview.readers.naming import in_name_order
from stemreview.readers.source import Source
from stemreview.readers.syntax import SAVE_AS_TABLE, TABLE_SUFFIXES, other_kind
from stemreview.readers.tables import TABLES
from stemreview.readers.tools import FORMATS as TOOL_FORMATS

FORMATS: tuple[Format, ...] = (*TOOL_FORMATS, TABLES)
_DEFAULTS = ReadOptions()
_MOST_FAULTS = 10


def load(
    paths: Sequence[Path], options: ReadOptions = _DEFAULTS, progress: Progress | None = None
) -> Dataset:
    """Read files and folders. A bad file among good ones is a warning; with none good, it is the error.

    `progress` is called every few milliseconds, and may raise to cancel.
    """
    found = discover([Path(path) for path in paths])
    if options.references and is_folder(options.references):
        raise InputError(options.references, "this is a folder", "Pass one file with --references.")
    files = _Files(found.files, check_encoding(options.encoding), progress)
    context = Load(options, files.found, files.open)
    results: dict[Source, Sequence[Contestant] | InputError] = {}
    for source in files.found:
        if source is not context.references and source not in context.claimed:
            try:
                results[source] = _read_configured(source, context)
            except InputError as error:
                results[source] = error.with_traceback(None)
        source.advance(source.size)
    results = {source: result for source, result in results.items() if source not in context.claimed}
    read = {source: result for source, result in results.items() if not isinstance(result, InputError)}
    errors = {source: result for source, result in results.items() if isinstance(result, InputError)}
    faults = found.faults + [error for source, error in errors.items() if _matters(source, error)]
    if not read:
        raise _nothing_loaded(paths, faults, list(errors.values()))
    if context.references and context.references not in context.claimed:
        faults.append(
            context.references.error("no file takes its references from here", "Leave out --references.")
        )
    return _dataset(read, list(context.claimed), faults)


def load_tables(tables: Mapping[str, object], options: ReadOptions = _DEFAULTS) -> Dataset:
    """Read tables in memory, each under its contestant's name. Any bad table is an error."""
    if not tables or not all(isinstance(name, str) and name.strip() for name in tables):
        raise StemreviewError('Give each table a name that is text, as in {"run-a": records}.')
    if options.references and is_folder(options.references):
        raise InputError(options.references, "this is a folder", "Pass one file with --references.")
    sources: list[Source] = [MemorySource(name, table) for name, table in tables.items()]
    context = Load(options, sources, _Files({}, check_encoding(options.encoding), None).open)
    read = {source: _read_configured(source, context) for source in sources}
    dataset = _dataset(read, list(context.claimed), [])
    return replace(dataset, files=tuple(source.path for source in context.claimed))


class _Files:
    """One source for each file however it is spelled, and their progress taken together."""

    def __init__(self, files: dict[Path, bool], encoding: str | None, progress: Progress | None) -> None:
        self._encoding, self._progress = encoding, progress
        self._sources: dict[str, Source] = {}
        self.found = [self.open(path, explicit=explicit) for path, explicit in files.items()]
        self._reached = dict.fromkeys(self.found, 0)
        self._done, self._total = 0, sum(source.size for source in self.found)

    def open(self, path: Path, *, explicit: bool = False) -> Source:
        real = os.path.realpath(path)
        if real not in self._sources:
            self._sources[real] = Source(path, self._encoding, explicit=explicit, progress=self._advance)
        return self._sources[real]

    def _advance(self, source: Source, done: int) -> None:
        if source in self._reached:
            gained = max(min(done, source.size) - self._reached[source], 0)
            self._reached[source] += gained
            self._done += gained
        if self._progress:
            self._progress(source.path, self._done, self._total)


def _read_configured(source: Source, context: Load) -> Sequence[Contestant]:
    """A config covers every file beneath it, so its columns are for the files that have any of them."""
    options = context.options
    named = {options.reference_key, *options.prediction_keys} - {None}
    try:
        return _read(source, context)
    except ColumnsError as error:
        if options.keys_from is None:
            raise
        if not (options.reference_key and options.prediction_keys) or named & error.columns.keys():
            error.args = (f"{error} {options.keys_from} chooses the columns now.",)
            raise
    source.note(f"it has none of the columns that {options.keys_from.name} names, so those are not used")
    guessing = replace(options, id_key=None, reference_key=None, prediction_keys=(), context_keys=())
    return _read(source, replace(context, options=guessing))


def _read(source: Source, context: Load) -> Sequence[Contestant]:
    with source.reading():
        form = _recognise(source, context)
        contestants = form.read(source, context)
        for contestant in contestants if form is not TABLES else ():
            items = contestant.items
            check_lengths(
                [items.ids, items.contexts, *items.references.values(), *contestant.predictions.values()]
            )
    for contestant in contestants:
        if not contestant.items:
            source.warn(f"{contestant.name} has no items and was left out.")
    if not (contestants := [each for each in contestants if each.items]):
        raise source.error("there are no records", "Check that the run wrote its results.")
    return contestants


def _recognise(source: Source, context: Load) -> Format:
    if source.path.name.endswith(LOG_SUFFIX):
        remedy = "Pass its folder with --annotations."
        raise NotResultsError(source.path, "this is a log of verdicts, not results", remedy)
    is_data = source.suffix in (*TABLE_SUFFIXES, ".eval")
    try:
        if kind := other_kind(source):
            raise source.error(f"this is {kind}", SAVE_AS_TABLE)
        for form in FORMATS:
            if form.recognise(source, context):
                return form
    except InputError:
        if is_data or source.explicit:
            raise
    kind_of_error = InputError if is_data else NotResultsError
    raise kind_of_error(source.path, "this is not a file of results in a known format", SAVE_AS_TABLE)


def _matters(source: Source, error: InputError) -> bool:
    return source.explicit or not isinstance(error, NotResultsError | UnclearColumnsError)


def _nothing_loaded(
    paths: Sequence[Path], faults: list[InputError], errors: list[InputError]
) -> StemreviewError:
    unclear = [error for error in faults or errors if isinstance(error, ColumnsError)]
    messages = list(dict.fromkeys(map(str, faults)))
    if len(messages) == 1 or (unclear and len(unclear) >= len(faults)):
        return faults[0] if faults else max(unclear, key=lambda error: error.path.suffix != ".json")
    if messages:
        more = [f"and {len(messages) - _MOST_FAULTS} more"] if len(messages) > _MOST_FAULTS else []
        return StemreviewError("\n".join(["No file could be read.", *messages[:_MOST_FAULTS], *more]))
    where = ", ".join(map(str, paths)) or "no path given"
    names = ", ".join(error.path.name for error in errors[:5]) + (", …" if len(errors) > 5 else "")
    passed_over = f" (passed over: {names})" if errors else ""
    return StemreviewError(f"{where}: no result files found{passed_over}. {SAVE_AS_TABLE}")


def _dataset(
    read: dict[Source, Sequence[Contestant]], side: list[Source], faults: list[InputError]
) -> Dataset:
    contestants = share_items([contestant for found in read.values() for contestant in found])
    sources = [*read, *side]
    warnings = [*map(str, faults), *(warning for source in sources for warning in source.warnings)]
    holders: dict[Items, dict[str, None]] = {}
    for contestant in contestants:
        holders.setdefault(contestant.items, {})[str(contestant.path)] = None
    warnings += [
        f"{_some(list(paths))}: {each}" for items, paths in holders.items() for each in oddities(items)
    ]
    notes: dict[str, list[str]] = {}
    for source in sources:
        for note in source.notes:
            notes.setdefault(note, []).append(source.path.name)
    return Dataset(
        in_name_order(contestants),
        tuple(source.path for source in sources),
        tuple(dict.fromkeys(warnings)),
        tuple(f"{_some(names)}: {note}" for note, names in notes.items()),
        tuple(fault.path for fault in faults),
    )


def _some(files: Sequence[str]) -> str:
    return " and ".join(files) if len(files) < 3 else f"{files[0]} and {len(files) - 1} other files"
