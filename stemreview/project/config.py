"""`stemreview.toml`: read strictly, and saved without disturbing the user's comments."""

import os
import re
import tomllib
from collections.abc import Container, Iterable, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import dropwhile
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from stemreview.data import ReadOptions
from stemreview.errors import InputError, StemreviewError, WriteError
from stemreview.files import atomic_write
from stemreview.scorer import CustomStage, MappingStage, Pipeline, RegexStage, as_tuple

_ADDRESS_OR_KEY = re.compile(r"(?i)url$|api.?(key|base)$|^(endpoint|host|address|server)$")


class _StageTable(msgspec.Struct):
    pattern: str | None = None
    replace: str | None = None
    mapping: dict[str, str] | None = None
    side: Any = "both"
    words: bool = False


class _File(msgspec.Struct):
    preset: str | None = None
    match: str | None = None
    tolerance: Any = None
    """The pipeline checks it, since the usual advice to put a value in quotes would be wrong here."""
    field: str | None = None
    annotations: str | None = None
    references: str | None = None
    id_key: str | None = None
    reference_key: str | None = None
    recorded_key: str | None = None
    split_references: str | None = None
    encoding: str | None = None
    model: str | None = None
    prompt: str | None = None
    stages: tuple[str, ...] | None = None
    prediction_key: str | tuple[str, ...] = ()
    context_key: str | tuple[str, ...] = ()
    choices_key: str | tuple[str, ...] = ()
    stage: dict[str, dict[str, Any]] = msgspec.field(default_factory=dict)


_Table = TypeVar("_Table", _StageTable, _File)


@dataclass(frozen=True, slots=True)
class Config:
    """What the file says. None is a key that it does not set."""

    stages: tuple[str, ...] | None = None
    match: str | None = None
    custom: tuple[CustomStage, ...] = ()
    field: str | None = None
    annotations: Path | None = None
    reading: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen)
    tolerance: float | None = None
    model: str | None = None
    prompt: Path | None = None

    def pipeline(self, offered: tuple[CustomStage, ...] = ()) -> Pipeline:
        """The saved stages, as written. `offered` defines more stages, unless the config has their names."""
        custom = tuple({stage.name: stage for stage in (*offered, *self.custom)}.values())
        default = Pipeline()
        return Pipeline(
            default.stages if self.stages is None else self.stages,
            default.match if self.match is None else self.match,
            custom,
            tolerance=self.tolerance,
        )


def read_config(path: Path) -> Config:
    try:
        table = tomllib.loads(_read_text(path))
    except ValueError as error:
        raise InputError(path, f"not valid TOML: {error}", "Mend that line.") from error
    except RecursionError as error:
        raise InputError(path, "nested too deeply", "Check that it is a config.") from error
    try:
        return _interpret(table, path.parent)
    except StemreviewError as error:
        raise StemreviewError(f"{path}: {error}") from error


def _read_text(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(path, "not UTF-8", "Save it as UTF-8.", f"byte {error.start}") from error
    except OSError as error:
        remedy = "Check the path. An empty file starts a new config."
        raise InputError(path, f"cannot read the config ({error.strerror})", remedy) from error


def _interpret(table: Mapping[str, Any], folder: Path) -> Config:
    if address := next(filter(_ADDRESS_OR_KEY.search, table), None):
        raise StemreviewError(
            f"`{address}` cannot be set here, since a config never chooses where a request or a key is sent. "
            "Remove it, and use --base-url, OPENAI_BASE_URL and OPENAI_API_KEY."
        )
    file = _validated(table, _File, "")
    if file.preset is not None and file.stages is not None:
        raise StemreviewError("`preset` and `stages` are both set. Keep one.")
    reading = ReadOptions(
        references=_path(folder, file.references, "references"),
        id_key=file.id_key,
        reference_key=file.reference_key,
        prediction_keys=as_tuple(file.prediction_key),
        context_keys=as_tuple(file.context_key),
        choices_keys=as_tuple(file.choices_key),
        recorded_key=file.recorded_key,
        split_references=file.split_references,
        encoding=file.encoding,
    )
    custom = tuple(map(_custom_stage, file.stage, file.stage.values()))
    stages, match = file.stages, file.match
    if file.preset is not None:
        preset = Pipeline(custom=custom).with_preset(file.preset)
        stages = preset.stages
        if match is None and not preset.is_exact:
            match = preset.match
    annotations = _path(folder, file.annotations, "annotations")
    prompt = _path(folder, file.prompt, "prompt")
    config = Config(
        stages, match, custom, file.field, annotations, reading, file.tolerance, file.model, prompt
    )
    # This refuses unknown stages and rules, and bad patterns.
    config.pipeline()
    return config


def _custom_stage(name: str, table: Mapping[str, Any]) -> CustomStage:
    stage = _validated(table, _StageTable, f" in [stage.{name}]")
    if stage.side not in ("both", "reference", "prediction"):
        raise StemreviewError(f"`stage.{name}.side` is {stage.side!r}. Use both, reference or prediction.")
    if stage.words and stage.mapping is None:
        raise StemreviewError(f"[stage.{name}] has `words` but no `mapping`. Add one, or remove `words`.")
    if stage.pattern is not None and stage.mapping is None:
        return RegexStage(name, stage.pattern, stage.replace or "", stage.side)
    if stage.mapping is not None and stage.pattern is stage.replace is None:
        return MappingStage(name, tuple(stage.mapping.items()), stage.side, stage.words)
    raise StemreviewError(f"[stage.{name}] is not one kind of stage. Give it either `pattern` or `mapping`.")


def _validated(table: Mapping[str, Any], kind: type[_Table], where: str) -> _Table:
    known = kind.__struct_fields__
    if unknown := [key for key in table if key not in known]:
        hint = "".join(f"Did you mean `{near}`? " for near in get_close_matches(unknown[0], known, n=1))
        raise StemreviewError(f"unknown key `{unknown[0]}`{where}. {hint}The keys are: {', '.join(known)}.")
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem = str(error).replace(" | null", "").replace("`$.", "`")
        remedy = 'Put text in quotes, write a list as ["a", "b"], and a stage under [stage.NAME].'
        raise StemreviewError(f"{problem}{where}. {remedy}") from None


def _path(folder: Path, text: str | None, key: str) -> Path | None:
    if text is None:
        return None
    if text and min(text) >= " ":
        with suppress(RuntimeError):
            return folder / Path(text).expanduser()
    raise StemreviewError(f"`{key}` is {text!r}, which is no path. Write one in single quotes, or remove it.")


def save_pipeline(path: Path, pipeline: Pipeline, before: Pipeline | None = None) -> None:
    """Stages that are new or edited since `before` are saved even if they are off, and replace the file's."""
    values = {"preset": None, "stages": list(pipeline.stages), "match": pipeline.match}
    edited = {stage.name: _table(stage) for stage in pipeline.defined_since(before or pipeline)}
    _update(path, {**values, "tolerance": pipeline.tolerance}, stage_tables(pipeline) | edited, edited)


def save_columns(path: Path, reading: ReadOptions) -> None:
    columns = {
        "id_key": reading.id_key,
        "reference_key": reading.reference_key,
        "prediction_key": list(reading.prediction_keys) or None,
        "context_key": list(reading.context_keys) or None,
        "choices_key": list(reading.choices_keys) or None,
    }
    _update(path, columns, {})


def stage_tables(pipeline: Pipeline) -> dict[str, dict[str, object]]:
    """The custom stages that run, as a config defines them."""
    return {stage.name: _table(stage) for stage in pipeline.custom if stage.name in pipeline.stages}


def _table(stage: CustomStage) -> dict[str, object]:
    if isinstance(stage, RegexStage):
        return {"pattern": stage.pattern, "replace": stage.replace, "side": stage.side}
    return {"mapping": dict(stage.pairs), "side": stage.side} | ({"words": True} if stage.words else {})


def config_text(values: Mapping[str, object], stages: Iterable[CustomStage]) -> str:
    """Keys and stages to paste into a config. Hidden characters are escaped, so that it is safe to print."""
    import tomlkit

    tables = {stage.name: _readable(_table(stage)) for stage in stages}
    text = tomlkit.dumps({**values, "stage": tables} if tables else values)
    return "".join(c if c.isprintable() or c == "\n" else f"\\U{ord(c):08X}" for c in text)


def _readable(table: Mapping[str, object]) -> dict[str, object]:
    """Texts with a backslash go in single quotes where they can, so that they read as they were typed."""
    import tomlkit

    return {
        key: tomlkit.string(value, literal=True)
        if isinstance(value, str) and "\\" in value and "'" not in value and value.isprintable()
        else value
        for key, value in table.items()
    }


def _rewrite(table: MutableMapping[str, Any], wanted: Mapping[str, object]) -> None:
    """Change only the keys that differ, which keeps the comments on all of them."""
    for key in table.keys() - wanted.keys():
        del table[key]
    for key, value in wanted.items():
        if isinstance(value, dict) and key in table:
            if wanted.get("words"):
                _drop_out_of_order(table[key], value)
            _rewrite(table[key], value)
        elif table.get(key) != value:
            table[key] = _inline(value) if isinstance(value, dict) else value


def _drop_out_of_order(table: MutableMapping[str, Any], wanted: Mapping[str, object]) -> None:
    """The order of a word mapping matters, and a key can only be added at the end."""
    kept = [key for key in table if key in wanted]
    for key, _ in dropwhile(lambda keys: keys[0] == keys[1], zip(kept, wanted, strict=False)):
        del table[key]


def _inline(pairs: Mapping[str, object]) -> object:
    import tomlkit

    table = tomlkit.inline_table()
    table.update(pairs)
    return table


def _update(
    path: Path,
    values: Mapping[str, object],
    stages: Mapping[str, dict[str, object]],
    edited: Container[str] = (),
) -> None:
    """Set the values, removing those that are None. A stage that the file defines stays, unless `edited`."""
    import tomlkit

    exists = os.path.isfile(path)  # noqa: PTH113 (never raises)
    if exists:
        read_config(path)
    document = tomlkit.parse(_read_text(path) if exists else "")
    for key, value in values.items():
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    defined = document.get("stage", {})
    added = {name: _readable(table) for name, table in stages.items() if name not in defined}
    for name, table in stages.items():
        if name in edited and name not in added:
            try:
                _rewrite(defined[name], _readable(table))
            except LookupError as error:
                # tomlkit cannot remove some of the keys that are written with dots.
                raise WriteError(
                    f"{path}: not saved, as the stage {name!r} has dotted keys that cannot be edited. "
                    f"Write it as a table [stage.{name}], with any mapping in braces."
                ) from error
    if isinstance(defined, tomlkit.items.InlineTable):
        defined.update(added)
        added = {}
    # New tables go last as text: among dotted keys, tomlkit would put them above the file's other keys.
    ending = "\n" + tomlkit.dumps({"stage": added}) if added else ""
    try:
        content = (tomlkit.dumps(document) + ending).encode()
        _interpret(tomllib.loads(content.decode()), path.parent)
    except (ValueError, StemreviewError) as error:
        raise WriteError(
            f"{path}: not saved, as it would not open again ({error}). Edit it by hand."
        ) from error
    with atomic_write(path, "Make the folder writable, or name another file with --config.") as stream:
        stream.write(content)
