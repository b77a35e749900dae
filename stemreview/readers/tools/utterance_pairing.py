"""Whether two text files pair by utterance id. The less the ids look like ids, the more they must agree."""

from collections.abc import Sequence

from stemreview.readers.utterance_ids import FIRST_WORD, MOST, Shape, Transcript, count_up

_MANY_LINES = 10


def _nearest(predictions: Sequence[Transcript], references: Transcript) -> Transcript:
    """The reading with most of the references' ids. The other is not read if the likelier has over half."""
    if 2 * shared_ids(predictions[0], references) > len(predictions[0].lines):
        return predictions[0]
    return max(predictions, key=lambda reading: shared_ids(reading, references))


def paired(predictions: Sequence[Transcript], references: Transcript) -> Transcript | None:
    """The reading of the predictions that has the references' ids, or None if the files do not pair by id."""
    if references.shape is Shape.TEXT:
        return None
    given = _nearest(predictions, references)
    return given if shared_ids(given, references) and _bears_out(given, references) else None


def _bears_out(given: Transcript, references: Transcript) -> bool:
    shape = references.shape
    if shape >= Shape.SERIES:
        return shape is Shape.IDS or not _is_reworded(given, references)
    if not _share_ids(given, references):
        return False
    is_many = shared_ids(given, references) >= _MANY_LINES
    if shape >= Shape.COMPOUNDS:
        return shape is Shape.LABELS or is_many or _places(given) != _places(references)
    # Any text may start with numbers or words, so these must be in another order as well.
    order = [item for item in given.ids if item in references.ids]
    is_shuffled = order != [item for item in references.ids if item in given.ids]
    return is_shuffled and (is_many or count_up(references.ids))


def _is_reworded(given: Transcript, references: Transcript) -> bool:
    """Whether the lines start alike but for some plain words, as `Q1 was good` and `It was good` do."""
    if len(given.utterances) != len(references.utterances):
        return False
    pairs = zip(given.utterances, references.utterances, strict=True)
    others = [one.id for one, two in pairs if one.id.lower() != two.id.lower()]
    return bool(others) and all(map(str.isalpha, others))


def _share_ids(given: Transcript, references: Transcript) -> bool:
    """Whether ids come once in each file, and the references have them all. Of many, a few may fail that."""
    shared = shared_ids(given, references)
    share = MOST if shared >= _MANY_LINES else 1
    is_known = shared >= share * len(given.utterances) > 0
    return is_known and len(references.ids) >= share * len(references.utterances)


def _places(transcript: Transcript) -> list[tuple[str, int]]:
    return [(utterance.id, utterance.number) for utterance in transcript.utterances]


def shared_ids(one: Transcript, two: Transcript) -> int:
    return len(one.ids.keys() & two.ids.keys())


def report_unpaired(predictions: Sequence[Transcript], references: Transcript, *, aligned: bool) -> None:
    """For files that do not pair by id. Raises if their lines cannot be paired by position either."""
    shape, name = references.shape, references.source.path.name
    if shape is Shape.TEXT or not references.ids:
        return
    given = _nearest(predictions, references)
    source = given.source
    numbers = {utterance.id: utterance.number for utterance in references.utterances if utterance.id}
    example = next(iter(numbers))[:60]
    remedy = "name the files .trn" if references.is_trn else f"pass --id-key '{FIRST_WORD}'"
    if shape >= Shape.SERIES and not shared_ids(given, references):
        problem = f"none of its lines has an utterance id of {name}, such as {example}"
        if not aligned or (given.shape is Shape.IDS and source.suffix == ".trn"):
            raise source.error(problem, "Check that the two files belong together, and spell the ids alike.")
        source.warn(f"{problem}. Lines pair by position, and are compared whole.")
    elif aligned and (shape >= Shape.COMPOUNDS or (references.is_prose and _share_ids(given, references))):
        moves = (one for one in given.utterances if numbers.get(one.id, one.number) != one.number)
        if moved := next(moves, None):
            source.warn(
                f"lines pair by position, though {moved.id[:60]} is on line {numbers[moved.id]} of {name}. "
                f"If that is an utterance id, {remedy}.",
                f"line {moved.number}",
            )
        elif shape > Shape.WORDS and shared_ids(given, references):
            source.note(f"{example} and the like are compared as text; if they are utterance ids, {remedy}")
