"""Inspect logs: `.eval` archives and `.json` documents."""

import re
import sys
import zlib
from collections.abc import Iterator, Sequence
from functools import partial

from stemreview.data import Contestant, Run, natural_order
from stemreview.figures import counted, listed
from stemreview.readers import limits
from stemreview.readers.choices import as_choices
from stemreview.readers.columns import choices_in
from stemreview.readers.reader import LoadState, NotResultsError, Reader
from stemreview.readers.syntax import Source
from stemreview.readers.tools.inspect_scorers import recipes
from stemreview.readers.tools.inspect_scores import figures, headline_of, main_scorer, scores_of, settled
from stemreview.readers.tools.samples import Sample, choices_of, contestant, extras_of
from stemreview.readers.values import (
    Json,
    as_id,
    as_list,
    as_object,
    as_references,
    as_text,
    as_texts,
    content_text,
    dig,
    last_user_turn,
    numbered,
    parse_json,
)

# A large sample is a folder, whose sample.json has all but the transcript.
_SAMPLE_MEMBER = re.compile(r"samples/.*_epoch_\d+(?:/sample)?\.json", re.DOTALL)
_HEADER_MEMBERS = ("header.json", "_journal/start.json")
_ATTACHMENT = re.compile(r"(?:attachment|tc)://(\w+)")
_CHOICE = re.compile(r"(?:inspect_ai/)?choice[0-9]*")
_UNFINISHED = {"started": "has not ended", "cancelled": "was cancelled", "error": "stopped with an error"}


def _recognise(source: Source, load: LoadState) -> bool:
    if source.is_zip:
        first_member = source.magic[30:]
        return source.suffix == ".eval" or first_member.startswith(
            (b"_journal/", b"header.json", b"samples/")
        )
    run = as_object(dig(source.preview, 0, "eval"))
    return "task" in run and ("run_id" in run or "task_id" in run)


def _read(source: Source, load: LoadState) -> Sequence[Contestant]:
    if source.is_zip:
        records = _members(source)
        _, header = next(records)
    else:
        header = source.document()
        records = numbered("sample", as_list(dig(header, "samples")))
    ordered, errors = [], set()
    for place, record in records:
        item, epoch = as_id(dig(record, "id")), as_object(record).get("epoch", 1)
        if item is None or not isinstance(epoch, int):
            raise source.error("an Inspect sample needs an id and an epoch", "Mend or remove it.", place)
        sample = _sample(record, item, epoch, header, load)
        limits.check_texts([[sample.context, sample.references, sample.prediction]])
        ordered.append(((epoch, natural_order(item)), sample))
        if record.get("error"):
            errors.add(sample.item)
    samples = [sample for _, sample in sorted(ordered, key=lambda pair: pair[0])]
    if not samples:
        remedy = "Open it when a sample has ended, and run Inspect without --no-log-samples."
        raise source.error("this Inspect log holds no samples", remedy)
    main = main_scorer(header, samples)
    if main is None and not any(sample.references for sample in samples):
        remedy = "Give the task targets or a scorer."
        raise source.error("no sample has a target or a score, so there is nothing to compare", remedy)
    model, task = (as_text(dig(header, "eval", key)) for key in ("model", "task"))
    logged, samples = samples, settled(source, header, main, samples)
    run = Run("Inspect", model, task, headline_of(header, main, logged, samples) if main else None)
    _warn_of_gaps(source, header, samples, errors)
    if _is_choice(header, samples):
        samples = list(map(_with_all_letters, samples))
    return [contestant(source, load, samples, run, partial(recipes, header), figures=figures(header))]


def _warn_of_gaps(source: Source, header: Json, samples: Sequence[Sample], errors: set[str | None]) -> None:
    if ending := _UNFINISHED.get(as_text(dig(header, "status")) or "started"):
        source.warn(
            f"the run {ending}, and the score covers only its {counted(len(samples), 'logged sample')}."
        )
    left_out = [sample.item for sample in samples if sample.is_left_out]
    failed = [item for item in left_out if item in errors]
    unscored = [item for item in left_out if item not in errors]
    for items, reason in ((failed, "that ended in an error"), (unscored, "with no score")):
        if items:
            ids = listed(map(str, items), most=5)
            source.warn(f"left out {counted(len(items), 'sample')} {reason}, as Inspect does: {ids}.")
    if kept := len(errors) - len(failed):
        source.warn(f"{counted(kept, 'sample')} ended in an error; those with no output count as missing.")


def _is_choice(header: Json, samples: Sequence[Sample]) -> bool:
    """Whether the scorer `choice` was used, or is set for a run that was not scored."""
    names = [as_text(dig(scorer, "name")) or "" for scorer in as_list(dig(header, "eval", "scorers"))]
    return any(_CHOICE.fullmatch(name) for name in (*names, *samples[0].scores))


def _with_all_letters(sample: Sample) -> Sample:
    """Under `choice`, a list of letters asks for all of them at once."""
    if isinstance(sample.references, str) or len(sample.references) < 2:
        return sample
    return sample._replace(references=", ".join(sorted(sample.references)), former=sample)


def _members(source: Source) -> Iterator[tuple[str, Json]]:
    """The header, then each sample. Of members with one name the last counts, as it does after a retry."""
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile
    from lzma import LZMAError

    # A damaged directory can make zipfile raise any of these, through the offsets, names and flags in it.
    damage = (zipfile.BadZipFile, ZstdError, LZMAError, zlib.error)
    name = None
    try:
        with source.open_bytes() as file, zipfile.ZipFile(file) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            for name in _wanted(source, sizes):
                member = archive.getinfo(name)
                limits.check_size(member.file_size, member.compress_size)
                source.advance(member.header_offset / source.size)
                with archive.open(member) as stream:
                    # The stated size is what was checked, so no more than that is ever unpacked.
                    yield name, parse_json(stream.read(member.file_size))
    except (*damage, EOFError, OSError, OverflowError, RuntimeError, ValueError):
        remedy = "Copy it again, or wait for Inspect to finish writing it."
        raise source.error("the archive is damaged or cut off", remedy, name) from None


def _wanted(source: Source, sizes: dict[str, int]) -> list[str]:
    header = next((name for name in _HEADER_MEMBERS if name in sizes), None)
    if header is None:
        raise NotResultsError(
            source.path, "this archive has no Inspect header", "Open a log that Inspect wrote."
        )
    wanted = [header, *filter(_SAMPLE_MEMBER.fullmatch, sizes)]
    limits.check_size(sum(sizes[name] for name in wanted), source.size, limits.FREE_SAMPLES_BYTES)
    return wanted


def _sample(record: dict[str, Json], item: str, epoch: int, header: Json, load: LoadState) -> Sample:
    attachments = as_object(record.get("attachments"))
    resolved = partial(_resolved, attachments)
    given = record.get("input")
    inputs = [dig(message, "content") for message in given] if isinstance(given, list) else [given]
    context = [content_text(resolved(part)) for part in (*inputs, *as_list(record.get("choices")))]
    # Scorers read `completion`, which an agent may set apart from its last message. Older logs lack it.
    output = dig(record, "output", "completion") or dig(record, "output", "choices", 0, "message", "content")
    asked = content_text(resolved(last_user_turn(given) if isinstance(given, list) else given))
    choices = as_choices([_attached(attachments, choice) for choice in as_list(record.get("choices"))])
    choices = choices or choices_in(as_object(record.get("metadata")))
    return Sample(
        item if epoch == 1 else f"{item}#{epoch}",
        () if record.get("target") == "" else as_references(record.get("target")),
        content_text(resolved(output)),
        as_texts(list(filter(None, context))),
        scores_of(record, header),
        extras_of(record, load),
        question=asked or "",
        choices=choices_of(record, load.options, choices),
        sample_of=item,
    )


def _resolved(attachments: dict[str, Json], content: Json) -> Json:
    """Message content, with the long texts that Inspect stores apart put back."""
    if isinstance(content, list):
        return [_attached(attachments, dig(part, "text") or part) for part in content]
    return _attached(attachments, content)


def _attached(attachments: dict[str, Json], text: Json) -> Json:
    reference = _ATTACHMENT.fullmatch(text) if isinstance(text, str) else None
    return attachments.get(reference[1], text) if reference else text


READER = Reader(_recognise, _read)
