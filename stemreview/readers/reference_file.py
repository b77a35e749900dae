"""Finding and reading the file that holds the references for outputs that come without them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

from stemreview.errors import InputError
from stemreview.model import Items, ReadOptions
from stemreview.readers import guess
from stemreview.readers import layout as plan
from stemreview.readers.blocks import read_ids
from stemreview.readers.format import Load
from stemreview.readers.gather import gather
from stemreview.readers.items import equal_items
from stemreview.readers.layout import Layout
from stemreview.readers.sheet import Sheet
from stemreview.readers.source import Source
from stemreview.readers.syntax import TABLE_SUFFIXES, sheets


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
    ids = set(filter(None, read_ids(sheet.values(key)))) if key else set()
    faults = []
    for sources in (load.beside(sheet.source), load.sources) if ids else ():
        shares = {}
        for file in filter(None, (_remembered(_candidate, source, load) for source in sources)):
            try:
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
        key = plan.reference_key(sheet, load.options, ())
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
