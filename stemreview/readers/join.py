"""Outputs that come without their references, joined to a reference file."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from stemreview.data import ReadOptions
from stemreview.errors import InputError
from stemreview.readers import layout as plan
from stemreview.readers.blocks import check_lengths, read_contexts, read_ids, read_predictions
from stemreview.readers.fields import Answers, split_responses
from stemreview.readers.format import Load, NotResultsError
from stemreview.readers.gather import Gathered, share_with_references
from stemreview.readers.reference_file import ReferenceFile, contexts_differ, id_key, shared_contexts
from stemreview.readers.sheet import Sheet, Slice
from stemreview.readers.values import as_text
from stemreview.scorer import Texts


def join(
    sheet: Sheet, keys: Sequence[str], extras: Sequence[str], file: ReferenceFile, load: Load
) -> Gathered:
    """Every item of the reference file, with its output where there is one."""
    items, source = file.items, sheet.source
    load.claim(file.sheet.source)
    pairing = _Pairing(sheet, file, load.options)
    answers = [Answers({name: [None] * len(items) for name in items.fields}) for _ in keys]
    kept: list[list[str | None]] = [[None] * len(items) for _ in extras]
    for part in sheet.slices():
        pairs = list(pairing.pairs(part))
        part, targets = (
            replace(part, records=[part.records[row] for row, _ in pairs]),
            [at for _, at in pairs],
        )
        references = {name: [column[at] for at in targets] for name, column in items.references.items()}
        for ours, key in zip(answers, keys, strict=True):
            if file.layout.fields:
                new = split_responses(part.column(key), references, file.layout.fields)
            else:
                new = Answers({file.layout.text_field: read_predictions(source, part.column(key))})
            check_lengths(new.predictions.values())
            ours.unparsed += [targets[row] for row in new.unparsed]
            for name, texts in new.predictions.items():
                _put(ours.predictions[name], targets, share_with_references(texts, references[name]))
        for column, key in zip(kept, extras, strict=True):
            _put(column, targets, list(map(as_text, part.column(key))))
    pairing.report()
    return Gathered(items, [], answers, kept)


def _put(column: list[str | None], targets: Sequence[int], texts: Sequence[str | None]) -> None:
    for at, text in zip(targets, texts, strict=True):
        column[at] = text


class _Pairing:
    """Finds each output's item: by id, else by context, else by position. Repeats pair by order."""

    def __init__(self, sheet: Sheet, file: ReferenceFile, options: ReadOptions) -> None:
        self._source, self._file = sheet.source, file
        self._seen: Counter[object] = Counter()
        self._is_bare = sheet.is_bare
        self._paired = 0
        self._unpaired: list[str] = []
        self._asked_otherwise: list[str] = []
        self._labels: Callable[[Slice], Sequence[Texts | None]]
        self._find: Callable[..., Sequence[int]]
        items = file.items
        if options.id_key and not plan.find_key(file.sheet, options.id_key):
            plan.require_key(sheet, options.id_key, "--id-key")
        key = id_key(sheet, options, file.layout.reference)
        contexts = [each for each in file.layout.contexts if file.sheet.has(each)]
        ours = shared_contexts(sheet, file)
        self._layout = replace(file.layout, contexts=ours, blank_is_absent=sheet.header is not None)
        if key and len(items.derived) < len(items):
            self._by, self._labels, self._find = "id", lambda part: read_ids(part.column(key)), items.find
        elif ours and len(ours) == len(contexts):
            index: dict[Texts, list[int]] = {}
            for at, context in enumerate(items.contexts):
                index.setdefault(context, []).append(at)
            self._by, self._find = "context", lambda context: index.get(context, ())
            self._labels = lambda part: read_contexts(self._layout, part.column)
        else:
            rows = map(str, count(1))
            self._by, self._labels = "position", lambda part: [next(rows) for _ in part.records]
            self._find = lambda row: range(len(items))[int(row) - 1 : int(row)]

    def pairs(self, part: Slice) -> Iterator[tuple[int, int]]:
        """The row in the slice, and the index of the item, of each output that has an item."""
        asked = read_contexts(self._layout, part.column) if self._layout.contexts else None
        for row, (label, place) in enumerate(zip(self._labels(part), part.places, strict=True)):
            # A run marks a failed call with its bare id, which leaves the item missing.
            if isinstance(part.records[row], int) and self._by != "position":
                continue
            found, turn = self._find(label), self._seen[label]
            self._seen[label] += 1
            if turn < len(found):
                self._paired += 1
                if asked and contexts_differ(asked[row], self._file.items.contexts[found[turn]]):
                    self._asked_otherwise.append(place)
                yield row, found[turn]
            else:
                repeat = " again" if found else ""
                self._unpaired.append(f"id {label}{repeat}" if label and self._by == "id" else place)

    def report(self) -> None:
        name, total = self._file.sheet.source.path.name, len(self._file.items)
        outputs = self._paired + len(self._unpaired)
        if self._by == "position" and outputs != total:
            problem = (
                f"there are {outputs:,} outputs for the {total:,} items of {name}, and no ids to join by"
            )
            raise self._source.error(problem, "Give both files an id column, and name it with --id-key.")
        examples = ", ".join(self._unpaired[:3]) + (", …" if len(self._unpaired) > 3 else "")
        if not self._paired:
            problem = f"no output has the {self._by} of an item in {name} ({examples})"
            fault = NotResultsError if self._is_bare else InputError
            raise fault(self._source.path, problem, "Check --references and --id-key.")
        self._source.note(f"joined by {self._by} to the references in {name}")
        if self._unpaired:
            amount = f"{len(self._unpaired):,} of {outputs:,} outputs"
            self._source.warn(f"left out {amount}, with no item of their own in {name} ({examples}).")
        if odd := self._asked_otherwise:
            self._source.warn(
                f"{len(odd):,} of {outputs:,} outputs have another context than the item of their {self._by} "
                f"in {name}. Check that the two files belong together.",
                odd[0],
            )
        if self._paired < total:
            self._source.note(
                f"no output for {total - self._paired:,} of {total:,} items, which count as missing"
            )
