"""Loading paths into a dataset: each file goes to the first reader that recognises it."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from stemreview.data import Contestant, Dataset, Progress, ReadOptions
from stemreview.errors import ColumnsError, InputError, StemreviewError
from stemreview.files import LOG_SUFFIX, OPINIONS_SUFFIX
from stemreview.readers import limits, tools
from stemreview.readers.assembly import assemble
from stemreview.readers.columns import UnclearColumnsError
from stemreview.readers.discovery import discover, is_folder
from stemreview.readers.generic import TABLES
from stemreview.readers.group_column import with_breakdown
from stemreview.readers.option_numbers import with_option_numbers
from stemreview.readers.reader import CompanionError, LoadState, NotResultsError, Reader
from stemreview.readers.sources import open_source
from stemreview.readers.syntax import (
    SAVE_AS_TABLE,
    TABLE_SUFFIXES,
    MemorySource,
    Source,
    check_encoding,
    refuse_other_kinds,
    shards_of,
)

_READERS = (*tools.READERS, TABLES)
_DEFAULTS = ReadOptions()
_MOST_FAULTS = 10


def load(
    paths: Sequence[Path], options: ReadOptions = _DEFAULTS, progress: Progress | None = None
) -> Dataset:
    """Read files and folders. A bad file among good ones is a warning; with none good, it is the error.

    `progress` is called many times a second, and may raise to cancel.
    """
    found = discover([Path(path) for path in paths])
    files = _Files(found.files, options, progress)
    state = LoadState(options, files.found, files.open)
    results: dict[Source, Sequence[Contestant] | InputError] = {}
    for source in state.to_read():
        if source is not state.references and source not in state.claimed:
            try:
                results[source] = _read_configured(source, state)
            except InputError as error:
                results[source] = error.with_traceback(None)
        source.advance(1)
    results = {source: result for source, result in results.items() if source not in state.claimed}
    read = {source: result for source, result in results.items() if not isinstance(result, InputError)}
    errors = {source: result for source, result in results.items() if isinstance(result, InputError)}
    faults = found.faults + state.faults
    faults += [error for source, error in errors.items() if _matters(source, error)]
    if not read:
        raise _nothing_loaded(paths, faults, list(errors.values()))
    if state.references and state.references not in state.claimed:
        faults.append(
            state.references.error("no file takes its references from here", "Leave out --references.")
        )
    _check_choices(read, state)
    dataset = assemble(read, list(state.claimed), faults, options.recorded_key)
    return _with_groups(dataset, state, partial(load, paths))


def load_tables(tables: Mapping[str, object], options: ReadOptions = _DEFAULTS) -> Dataset:
    """Read tables in memory, each under its contestant's name. Any bad table is an error."""
    if not tables or not all(isinstance(name, str) and name.strip() for name in tables):
        raise StemreviewError('Give each table a name that is text, as in {"run-a": records}.')
    return _load_sources([MemorySource(name, table) for name, table in tables.items()], options)


def _load_sources(sources: Sequence[MemorySource], options: ReadOptions) -> Dataset:
    with ExitStack() as stack:
        for source in sources:
            stack.enter_context(source.in_use())
        state = LoadState(options, sources, _Files({}, options, None).open)
        read: dict[Source, Sequence[Contestant]] = {one: _read_configured(one, state) for one in sources}
        _check_choices(read, state)
        dataset = assemble(read, list(state.claimed), [], options.recorded_key)
    dataset = replace(dataset, files=tuple(source.path for source in state.claimed))
    return _with_groups(dataset, state, partial(_load_sources, sources))


def _with_groups(dataset: Dataset, state: LoadState, read: Callable[[ReadOptions], Dataset]) -> Dataset:
    options = state.options
    if options.group_key is not None:
        dataset = with_breakdown(dataset, options.group_key, state.columns)
    return replace(dataset, read_by=lambda column: read(replace(options, group_key=column)))


def _check_choices(read: Mapping[Source, Sequence[Contestant]], state: LoadState) -> None:
    """A folder may hold open questions beside multiple-choice ones, so one file with the column is enough."""
    lacking = [
        source for source in read if source in state.without_choices and not _has_choices(read[source])
    ]
    if len(lacking) == len(read):
        raise state.without_choices[lacking[0]]
    for source in lacking:
        source.warn("it lacks the column that --choices-key names, and is read without choices.")


def _has_choices(contestants: Sequence[Contestant]) -> bool:
    return any(contestant.questions.choices for contestant in contestants)


class _Files:
    """One source for each file however it is spelled, and their progress taken together."""

    def __init__(self, files: dict[Path, bool], options: ReadOptions, progress: Progress | None) -> None:
        if options.references and is_folder(options.references):
            shards_of(options.references, "Pass one file with --references.")
        self._encoding, self._progress = check_encoding(options.encoding), progress
        keys = (options.id_key, options.reference_key, *options.prediction_keys, *options.context_keys)
        self._asked = [key for key in keys if key]
        self._sources: dict[str, Source] = {}
        opened = [self.open(path, explicit=explicit) for path, explicit in files.items()]
        self.found = [member for source in opened for member in source.members or [source]]
        self._sizes = {source.path: source.size for source in self.found}
        self._reached = dict.fromkeys(self._sizes, 0)
        self._done, self._total = 0, sum(self._sizes.values())

    def open(self, path: Path, *, explicit: bool = False) -> Source:
        real = os.path.realpath(path)
        if real not in self._sources:
            source = open_source(
                path, self._encoding, explicit=explicit, progress=self._advance, asked=self._asked
            )
            for file in source.files:
                self._sources[real] = self._sources.setdefault(os.path.realpath(file), source)
        return self._sources[real]

    def _advance(self, path: Path, share: float) -> None:
        if path in self._sizes:
            gained = max(int(min(share, 1) * self._sizes[path]) - self._reached[path], 0)
            self._reached[path] += gained
            self._done += gained
        if self._progress:
            self._progress(path, self._done, self._total)


def _read_configured(source: Source, state: LoadState) -> Sequence[Contestant]:
    """A config covers every file beneath it, so its columns are for the files that have any of them."""
    options = state.options
    named = {options.reference_key, *options.prediction_keys} - {None}
    try:
        return _read(source, state)
    except ColumnsError as error:
        if options.keys_from is None:
            raise
        if not (options.reference_key and options.prediction_keys) or named & error.columns.keys():
            error.args = (f"{error} {options.keys_from} chooses the columns now.",)
            raise
    source.note(f"it has none of the columns that {options.keys_from.name} names, so those are not used")
    guessing = replace(
        options, id_key=None, reference_key=None, prediction_keys=(), context_keys=(), choices_keys=()
    )
    return _read(source, replace(state, options=guessing))


def _read(source: Source, state: LoadState) -> Sequence[Contestant]:
    with source.borrowed():
        reader = _recognise(source, state)
        contestants = reader.read(source, state)
        for contestant in contestants if reader is not TABLES else ():
            items = contestant.items
            limits.check_texts(
                [items.ids, items.contexts, *items.references.values(), *contestant.predictions.values()]
            )
    if reader is not TABLES and any(keys := state.options.choices_keys) and not _has_choices(contestants):
        state.without_choices[source] = source.error(
            f"no record has choices under {', '.join(map(repr, keys))}",
            "Leave out --choices-key, or give it a dotted path into the tool's record, such as doc.endings.",
        )
    for contestant in contestants:
        if not contestant.items:
            source.warn(f"{contestant.name} has no items and was left out.")
    if not (contestants := [contestant for contestant in contestants if contestant.items]):
        raise source.empty_error()
    return [with_option_numbers(contestant, source) for contestant in contestants]


def _recognise(source: Source, state: LoadState) -> Reader:
    for suffix, holds in ((LOG_SUFFIX, "verdicts"), (OPINIONS_SUFFIX, "opinions")):
        if source.path.name.endswith(suffix):
            remedy = "Pass its folder with --annotations."
            raise NotResultsError(source.path, f"this is a log of {holds}, not results", remedy)
    is_data = source.suffix in (*TABLE_SUFFIXES, ".eval") or source.fault is not None
    try:
        refuse_other_kinds(source)
        is_data |= source.is_arrow
        for reader in _READERS:
            if reader.recognise(source, state):
                return reader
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
    if companion := next((error for error in errors if isinstance(error, CompanionError)), None):
        return companion
    where = ", ".join(map(str, paths)) or "no path given"
    names = ", ".join(error.path.name for error in errors[:5]) + (", …" if len(errors) > 5 else "")
    passed_over = f" (passed over: {names})" if errors else ""
    return StemreviewError(f"{where}: no result files found{passed_over}. {SAVE_AS_TABLE}")
