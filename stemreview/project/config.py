"""`stemreview.toml`: read strictly, and saved without disturbing the user's comments."""

import os
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from stemreview.data import ReadOptions
from stemreview.errors import InputError, StemreviewError, WriteError
from stemreview.files import replacing
from stemreview.scorer import CustomStage, MappingStage, Pipeline, RegexStage, preset_stages

_TEXT_KEYS = (
    *("preset", "match", "field", "annotations", "references"),
    *("id_key", "reference_key", "split_references", "encoding"),
)
_LIST_KEYS = ("stages", "prediction_key", "context_key")
_STAGE_KEYS = ("pattern", "replace", "mapping", "side")
_SIDES = ("both", "reference", "prediction")


@dataclass(frozen=True, slots=True)
class Config:
    """What the file says. None is a key that it does not set."""

    stages: tuple[str, ...] | None = None
    match: str | None = None
    custom: tuple[CustomStage, ...] = ()
    field: str | None = None
    annotations: Path | None = None
    reading: ReadOptions = ReadOptions()  # noqa: RUF009 (frozen)

    def pipeline(self, offered: tuple[CustomStage, ...] = ()) -> Pipeline:
        """The saved stages, as written. `offered` defines more stages, unless the config has their names."""
        custom = tuple({stage.name: stage for stage in (*offered, *self.custom)}.values())
        default = Pipeline()
        return Pipeline(
            default.stages if self.stages is None else self.stages,
            default.match if self.match is None else self.match,
            custom,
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
    _refuse_unknown(table, (*_TEXT_KEYS, *_LIST_KEYS, "stage"), "")
    text = {key: _text(table[key], key) for key in _TEXT_KEYS if key in table}
    lists = {key: _texts(table[key], key) for key in _LIST_KEYS if key in table}
    paths = {key: folder / _path(text[key], key) for key in ("annotations", "references") if key in text}
    if "preset" in text and "stages" in lists:
        raise StemreviewError("`preset` and `stages` are both set. Keep one.")
    stages = preset_stages(text["preset"]) if "preset" in text else lists.get("stages")
    defined = _table(table.get("stage", {}), "stage")
    custom = tuple(
        _custom_stage(name, _table(definition, f"stage.{name}")) for name, definition in defined.items()
    )
    reading = ReadOptions(
        references=paths.get("references"),
        id_key=text.get("id_key"),
        reference_key=text.get("reference_key"),
        prediction_keys=lists.get("prediction_key", ()),
        context_keys=lists.get("context_key", ()),
        split_references=text.get("split_references"),
        encoding=text.get("encoding"),
    )
    config = Config(stages, text.get("match"), custom, text.get("field"), paths.get("annotations"), reading)
    # This refuses unknown stages and rules, and bad patterns.
    config.pipeline()
    return config


def _custom_stage(name: str, table: Mapping[str, Any]) -> CustomStage:
    where = f"stage.{name}"
    _refuse_unknown(table, _STAGE_KEYS, f" in [{where}]")
    side = table.get("side", "both")
    if side not in _SIDES:
        raise StemreviewError(f"`{where}.side` is {side!r}. Use one of: {', '.join(_SIDES)}.")
    if "pattern" in table and "mapping" not in table:
        replace = _text(table.get("replace", ""), f"{where}.replace")
        return RegexStage(name, _text(table["pattern"], f"{where}.pattern"), replace, side)
    if "mapping" in table and not table.keys() & {"pattern", "replace"}:
        pairs = _table(table["mapping"], f"{where}.mapping").items()
        return MappingStage(name, tuple((old, _text(new, f"{where}.mapping")) for old, new in pairs), side)
    raise StemreviewError(f"[{where}] is not one kind of stage. Give it either `pattern` or `mapping`.")


def _refuse_unknown(table: Mapping[str, Any], known: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in known:
            near = get_close_matches(key, known, n=1)
            hint = f"Did you mean `{near[0]}`? " if near else ""
            raise StemreviewError(f"unknown key `{key}`{where}. {hint}The keys are: {', '.join(known)}.")


def _text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise StemreviewError(f"`{key}` must be text. Put its value in quotes.")
    return value


def _path(text: str, key: str) -> Path:
    if text and min(text) >= " ":
        with suppress(RuntimeError):
            return Path(text).expanduser()
    raise StemreviewError(f"`{key}` is {text!r}, which is no path. Write one in single quotes, or remove it.")


def _texts(value: object, key: str) -> tuple[str, ...]:
    if isinstance(value, str) and key != "stages":
        return (value,)
    if not isinstance(value, list) or not all(isinstance(member, str) for member in value):
        raise StemreviewError(f'`{key}` must be a list of texts. Write it as {key} = ["one", "two"].')
    return tuple(value)


def _table(value: object, key: str) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise StemreviewError(f"`{key}` must be a table. Write it under a [{key}] heading.")
    return value


def save_pipeline(path: Path, pipeline: Pipeline) -> None:
    used = {stage.name: _definition(stage) for stage in pipeline.custom if stage.name in pipeline.stages}
    _update(path, {"preset": None, "stages": list(pipeline.stages), "match": pipeline.match}, used)


def save_columns(path: Path, reading: ReadOptions) -> None:
    columns = {
        "id_key": reading.id_key,
        "reference_key": reading.reference_key,
        "prediction_key": list(reading.prediction_keys) or None,
        "context_key": list(reading.context_keys) or None,
    }
    _update(path, columns, {})


def _definition(stage: CustomStage) -> dict[str, object]:
    if isinstance(stage, RegexStage):
        return {"pattern": stage.pattern, "replace": stage.replace, "side": stage.side}
    return {"mapping": dict(stage.pairs), "side": stage.side}


def _update(path: Path, values: Mapping[str, object], stages: Mapping[str, dict[str, object]]) -> None:
    """Set the values, removing those that are None, and add the stages that the file does not define."""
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
    added = {name: definition for name, definition in stages.items() if name not in defined}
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
    with replacing(path, "Make the folder writable, or keep the config elsewhere with --config.") as stream:
        stream.write(content)
