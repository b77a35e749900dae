"""Finding and reading the file that holds the references for outputs that come without them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from stemreview.data import Items, ReadOptions
from stemreview.errors import InputError
from stemreview.readers import names
from stemreview.readers.assembly import equal_items
from stemreview.readers.columns import Layout, checks, file_roles, guess
from stemreview.readers.columns import layout as plan
from stemreview.readers.generic.by_model import run_columns
from stemreview.readers.generic.cells import read_contexts, read_ids
from stemreview.readers.generic.gather import Gathered, gather
from stemreview.readers.reader import LoadState
from stemreview.readers.syntax import (
    KEY_COLUMN,
    TABLE_SUFFIXES,
    VALUE_COLUMN,
    RawTable,
    Source,
    in_batches,
    is_table,
    tables_in,
)
from stemreview.readers.utterance_ids import Shape, readings
from stemreview.scorer import Texts, as_tuple


@dataclass(eq=False)
class ReferenceFile:
    table: RawTable
    layout: Layout
    load: LoadState

    @cached_property
    def gathered(self) -> Gathered:
        with self.table.source.borrowed():
            return gather(self.table, self.layout, self.load)

    @property
    def items(self) -> Items:
        return self.gathered.items


def given_references(load: LoadState) -> ReferenceFile | None:
    """The file of `--references`. Its faults are errors."""
    source = load.references
    return load.cached(_given, lambda: _given(source, load)) if source else None


def find_references(table: RawTable, load: LoadState) -> ReferenceFile | None:
    """The reference file that has most of the outputs' ids: in their folder, or else among the paths."""
    key = id_key(table, load.options)
    labels = read_ids(table.values(key)) if key else []
    ids = set(filter(None, labels))
    faults = []
    for sources in (load.beside(table.source), load.sources) if ids else ():
        shares = {}
        others = (source for source in sources if source is not table.source)
        files = (load.cached((_candidate, other), partial(_candidate, other, load)) for other in others)
        for file in filter(None, files):
            try:
                if not _questions_differ(table, labels, file):
                    shares[file] = sum(bool(file.items.find(item)) for item in ids) / len(ids)
            except InputError as error:
                faults.append(error)
        best = [file for file, share in shares.items() if share >= max(*shares.values(), 0.5)]
        if any(not equal_items(file.items, best[0].items) for file in best[1:]):
            found = " or ".join(str(file.table.source.path) for file in best)
            raise table.source.error(f"the references could be in {found}", "Pass one with --references.")
        if best:
            return best[0]
    if faults:
        raise faults[0]
    return None


def _questions_differ(table: RawTable, ids: Sequence[str | None], file: ReferenceFile) -> bool:
    """Whether most of the first outputs have another question than the file has under their ids."""
    keys = shared_contexts(table, file)
    asked = read_contexts(replace(file.layout, contexts=keys), table.values) if keys else [()] * len(ids)
    differing = [
        all(contexts_differ(context, file.items.contexts[at]) for at in found)
        for item, context in zip(ids, asked, strict=True)
        if (found := file.items.find(item or ""))
    ]
    return sum(differing) > len(differing) / 2


def shared_contexts(table: RawTable, file: ReferenceFile) -> tuple[str, ...]:
    """The reference file's context columns that the outputs have too, as the outputs spell them."""
    found = (plan.find_key(table, key) for key in file.layout.contexts if file.table.has(key))
    return tuple(filter(None, found))


def contexts_differ(output_context: Texts, item_context: Texts) -> bool:
    """A prompt that wraps the question, or a copy that is cut short, is the same context."""
    if output_context == item_context:
        return False
    first, second = (
        list(filter(None, map(checks.letters_and_digits, as_tuple(side))))
        for side in (output_context, item_context)
    )
    return bool(first and second) and not any(
        one in other or other in one for one in first for other in second
    )


def _given(source: Source, load: LoadState) -> ReferenceFile:
    with source.reading():
        table = _transcripts(source, load) or next(tables_in(source), None)
        if table is None or not table.sample:
            raise source.error("there are no records", "Pass another file with --references.")
        if asked := load.options.reference_key:
            plan.require_key(table, asked, "--reference-key")
        key = plan.reference_key(table, load.options, ()) or next(iter(guess.sole_text(table)), None)
        if key is None:
            remedy = "Pass one with --reference-key."
            raise plan.columns_error(table, "no column is clearly the reference", remedy, serious=True)
        return _reference_file(table, key, load)


def _candidate(source: Source, load: LoadState) -> ReferenceFile | None:
    """The file as references, if it is a table with ids and references but no predictions."""
    # Any fault is reported when the loader comes to this file itself.
    with suppress(InputError), source.borrowed():
        table = next(tables_in(source), None) if source.suffix in TABLE_SUFFIXES else None
        if file_roles.names_references(source) or file_roles.names_kaldi_text(source):
            table = table or _transcripts(source, load)
        if table is None or guess.guess_predictions(table, load.options.reference_key):
            return None
        if any(plan.find_key(table, key) for key in load.options.prediction_keys):
            return None
        is_gold = table.is_key_value and file_roles.names_references(source)
        key = VALUE_COLUMN if is_gold else plan.reference_key(table, load.options, ())
        if key and id_key(table, load.options, key):
            return _reference_file(table, key, load)
    return None


def _transcripts(source: Source, load: LoadState) -> RawTable | None:
    """Kaldi's text or sclite's trn, as a table."""
    if source.is_zip or is_table(source) or load.options.reference_key:
        return None
    transcript = readings(source, load)[0]
    if transcript.shape < Shape.LABELS:
        return None
    found = transcript.with_ids()
    records = [(f"line {one.number}", {KEY_COLUMN: one.id, "reference": one.text}) for one in found]
    return RawTable(source, lambda: in_batches(source, records))


def _reference_file(table: RawTable, key: str, load: LoadState) -> ReferenceFile:
    options = load.options
    if options.id_key and not plan.find_key(table, options.id_key):
        options = replace(options, id_key=None)
    layout = plan.plan_items(table, options, key)
    plan.describe(table, layout, options)
    extras = (*plan.extra_keys(table, options).values(), *run_columns(table, [key], names.TASK))
    questions = plan.plan_questions(table, options, key, [layout.id], layout.contexts)
    return ReferenceFile(table, replace(layout, extras=extras, questions=questions), load)


def id_key(table: RawTable, options: ReadOptions, reference: str | None = None) -> str | None:
    """The column to join on. A batch API gives each output an `id` of its own, beside the user's."""
    asked = options.id_key and plan.find_key(table, options.id_key)
    return asked or plan.find_key(table, "custom_id") or guess.guess_id(table, reference)
