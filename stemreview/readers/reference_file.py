"""Finding and reading the file that holds the references for outputs that come without them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from stemreview.data import Items, ReadOptions
from stemreview.errors import InputError
from stemreview.readers import guess
from stemreview.readers import layout as plan
from stemreview.readers.blocks import read_contexts, read_ids
from stemreview.readers.doubts import gist
from stemreview.readers.file_names import names_references
from stemreview.readers.format import Load
from stemreview.readers.gather import gather
from stemreview.readers.items import equal_items
from stemreview.readers.layout import Layout
from stemreview.readers.sheet import VALUE_COLUMN, Sheet
from stemreview.readers.source import Source
from stemreview.readers.syntax import TABLE_SUFFIXES, sheets
from stemreview.scorer import Texts, as_tuple


@dataclass(eq=False)
class ReferenceFile:
    sheet: Sheet
    layout: Layout
    load: Load

    @cached_property
    def items(self) -> Items:
        with self.sheet.source.reading():
            return gather(self.sheet, self.layout, self.load).items


def given_references(load: Load) -> ReferenceFile | None:
    """The file of `--references`. Its faults are errors."""
    return _remembered(_given, load.references, load) if load.references else None


def find_references(sheet: Sheet, load: Load) -> ReferenceFile | None:
    """The file of references alone with most of the outputs' ids: beside them, or else in the load."""
    key = id_key(sheet, load.options)
    labels = read_ids(sheet.values(key)) if key else []
    ids = set(filter(None, labels))
    faults = []
    for sources in (load.beside(sheet.source), load.sources) if ids else ():
        shares = {}
        others = (source for source in sources if source is not sheet.source)
        for file in filter(None, (_remembered(_candidate, source, load) for source in others)):
            try:
                if not _asks_otherwise(sheet, labels, file):
                    shares[file] = sum(bool(file.items.find(item)) for item in ids) / len(ids)
            except InputError as error:
                faults.append(error)
        best = [file for file, share in shares.items() if share >= max(*shares.values(), 0.5)]
        if any(not equal_items(file.items, best[0].items) for file in best[1:]):
            found = " or ".join(str(file.sheet.source.path) for file in best)
            raise sheet.source.error(f"the references could be in {found}", "Pass one with --references.")
        if best:
            return best[0]
    if faults:
        raise faults[0]
    return None


def _asks_otherwise(sheet: Sheet, ids: Sequence[str | None], file: ReferenceFile) -> bool:
    """Whether most of the first outputs have another question than the file has under their ids."""
    keys = shared_contexts(sheet, file)
    asked = read_contexts(replace(file.layout, contexts=keys), sheet.values) if keys else [()] * len(ids)
    differing = [
        all(contexts_differ(context, file.items.contexts[at]) for at in found)
        for item, context in zip(ids, asked, strict=True)
        if (found := file.items.find(item or ""))
    ]
    return sum(differing) > len(differing) / 2


def shared_contexts(sheet: Sheet, file: ReferenceFile) -> tuple[str, ...]:
    """The reference file's context columns that the outputs have too, as the outputs spell them."""
    found = (plan.find_key(sheet, each) for each in file.layout.contexts if file.sheet.has(each))
    return tuple(filter(None, found))


def contexts_differ(ours: Texts, theirs: Texts) -> bool:
    """A prompt that wraps the question, or a copy that is cut short, is no other context."""
    if ours == theirs:
        return False
    first, second = (list(filter(None, map(gist, as_tuple(side)))) for side in (ours, theirs))
    return bool(first and second) and not any(
        one in other or other in one for one in first for other in second
    )


def _remembered(
    make: Callable[[Source, Load], ReferenceFile | None], source: Source, load: Load
) -> ReferenceFile | None:
    if (make, source) not in load.memo:
        load.memo[make, source] = make(source, load)
    return cast(ReferenceFile | None, load.memo[make, source])


def _given(source: Source, load: Load) -> ReferenceFile:
    with source.reading():
        sheet = next(sheets(source), None)
        if sheet is None or not sheet.sample:
            raise source.error("there are no records", "Pass another file with --references.")
        if asked := load.options.reference_key:
            plan.require_key(sheet, asked, "--reference-key")
        key = plan.reference_key(sheet, load.options, ()) or next(iter(guess.sole_text(sheet)), None)
        if key is None:
            remedy = "Pass one with --reference-key."
            raise plan.columns_error(sheet, "no column is clearly the reference", remedy, named=True)
        return _reference_file(sheet, key, load)


def _candidate(source: Source, load: Load) -> ReferenceFile | None:
    """The file as references, if it is a table with ids and references but no predictions."""
    # A fault near the top is reported when the file is read in its own right.
    with suppress(InputError), source.reading():
        sheet = next(sheets(source), None) if source.suffix in TABLE_SUFFIXES else None
        if sheet is None or guess.guess_predictions(sheet, load.options.reference_key):
            return None
        if any(plan.find_key(sheet, key) for key in load.options.prediction_keys):
            return None
        is_gold = sheet.is_bare and names_references(source)
        key = VALUE_COLUMN if is_gold else plan.reference_key(sheet, load.options, ())
        if key and id_key(sheet, load.options, key):
            return _reference_file(sheet, key, load)
    return None


def _reference_file(sheet: Sheet, key: str, load: Load) -> ReferenceFile:
    options = load.options
    if options.id_key and not plan.find_key(sheet, options.id_key):
        options = replace(options, id_key=None)
    layout = plan.plan_items(sheet, options, key)
    plan.describe(sheet, layout, options)
    return ReferenceFile(sheet, layout, load)


def id_key(sheet: Sheet, options: ReadOptions, reference: str | None = None) -> str | None:
    """The column to join on. A batch API gives each output an `id` of its own, beside the user's."""
    asked = options.id_key and plan.find_key(sheet, options.id_key)
    return asked or plan.find_key(sheet, "custom_id") or guess.guess_id(sheet, reference)
