"""What the user asked for, by flags or by the arguments of `load`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from stemreview.data import ReadOptions

READING_FLAGS = {
    "references": "--references",
    "id_key": "--id-key",
    "reference_key": "--reference-key",
    "prediction_keys": "--prediction-key",
    "context_keys": "--context-key",
    "choices_keys": "--choices-key",
    "recorded_key": "--recorded-key",
    "split_references": "--split-references",
    "encoding": "--encoding",
    "extra_keys": "--keep",
}


@dataclass(frozen=True, slots=True)
class OpinionRequest:
    """Another scorer's results: `source` is a file, a folder, or a column of the data."""

    source: str
    key: str | None = None
    threshold: float | None = None
    field: str | None = None


@dataclass(frozen=True, slots=True)
class LlmRequest:
    """The flags for asking a model. `parameters` go into the body of each request as they are."""

    model: str | None = None
    prompt: Path | None = None
    base_url: str | None = None
    concurrency: int = 8
    timeout: float = 120.0
    retries: int = 3
    parameters: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Request:
    """The flags of one run. None leaves a choice to the config, and then to the default."""

    paths: tuple[Path, ...]
    field: str | None = None
    stages: tuple[str, ...] | None = None
    preset: str | None = None
    match: str | None = None
    tolerance: float | None = None
    config: Path | None = None
    annotations: Path | None = None
    reviewer: str | None = None
    blind: bool = False
    opinion: OpinionRequest | None = None
    reading: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen)
    llm: LlmRequest = LlmRequest()


def reading_flags(reading: ReadOptions) -> Iterator[tuple[str, str]]:
    """The flags and values that read the data in this way. An empty text is a value too."""
    for name, flag in READING_FLAGS.items():
        value = getattr(reading, name)
        values = value if isinstance(value, tuple) else [value]
        yield from ((flag, str(given)) for given in values if given is not None)
