"""Finding the config, the annotations folder and the reviewer for a request."""

import dataclasses
import getpass
import os
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from stemreview.data import ReadOptions
from stemreview.errors import StemreviewError
from stemreview.files import CONFIG_NAME, LOG_SUFFIX, short
from stemreview.project.config import Config, read_config
from stemreview.project.request import Request
from stemreview.scorer import CustomStage, Pipeline

_ANNOTATIONS = "annotations"


@dataclass(frozen=True, slots=True)
class Workspace:
    """`config_path` and `annotations` are absolute, so they stay put if the current folder changes.

    They may not exist yet: the first save makes them. `new_folder_warning` is for the save that makes an
    annotations folder which will not be found from the data's own folder.
    """

    config: Config
    config_path: Path
    annotations: Path
    reviewer: str
    field: str | None
    reading: ReadOptions
    warnings: tuple[str, ...]
    new_folder_warning: str | None = None

    @classmethod
    def find(cls, request: Request) -> "Workspace":
        folders = [_folder_of(path) for path in request.paths] or [Path.cwd()]
        found = list(dict.fromkeys(filter(None, (_nearest(folder, CONFIG_NAME) for folder in folders))))
        path = request.config or (found[0] if found else None)
        config = read_config(path) if path else Config()
        chosen = request.annotations or config.annotations
        annotations = chosen or _find_annotations(folders)
        warnings = list(dict.fromkeys(_unused_logs(request.paths, annotations)))
        if request.config is None:
            warnings += [
                f"{short(other)} is not in use: {short(found[0])} is. Choose with --config."
                for other in found[1:]
            ]
        flags = {
            name: value
            for name, value in dataclasses.asdict(request.reading).items()
            if value not in (None, ())
        }
        configured = config.reading.reference_key or config.reading.prediction_keys
        if configured and not flags.keys() & {"reference_key", "prediction_keys"}:
            flags["keys_from"] = path
        return cls(
            config=config,
            config_path=(path or folders[0] / CONFIG_NAME).absolute(),
            annotations=annotations.absolute(),
            reviewer=_reviewer(request.reviewer),
            field=request.field or config.field,
            reading=dataclasses.replace(config.reading, **flags),
            warnings=tuple(warnings),
            new_folder_warning=None if chosen else _out_of_reach(annotations, folders),
        )

    def pipeline(self, request: Request, offered: tuple[CustomStage, ...] = ()) -> tuple[Pipeline, str]:
        """The pipeline, and whether it is from flags, saved or the default. `offered` defines more stages."""
        config = self.config
        if request.stages is not None and request.preset is not None:
            raise StemreviewError("--stages and --preset both choose the stages. Pass only one.")
        pipeline = config.pipeline(offered)
        if request.preset is not None:
            pipeline = pipeline.with_preset(request.preset)
        elif request.stages is not None:
            pipeline = pipeline.with_stages(request.stages)
        if request.match:
            pipeline = pipeline.with_match(request.match)
        if request.tolerance is not None:
            pipeline = dataclasses.replace(pipeline, tolerance=request.tolerance)
        if request.preset is not None or request.stages is not None or request.match:
            return pipeline, "from flags"
        return pipeline, "saved" if config.stages is not None or config.match else "default"


def _folder_of(path: Path) -> Path:
    absolute = Path(os.path.abspath(path))  # noqa: PTH100 (a link's own place counts, not its target's)
    return absolute if os.path.isdir(absolute) else absolute.parent  # noqa: PTH112 (never raises)


def _upward(start: Path) -> Iterator[Path]:
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises)
    for folder in (start, *start.parents):
        yield folder
        if folder == home or os.path.lexists(folder / ".git"):
            return


def _nearest(start: Path, name: str) -> Path | None:
    exists = os.path.isdir if name == _ANNOTATIONS else os.path.isfile
    return next((folder / name for folder in _upward(start) if exists(folder / name)), None)


def _find_annotations(folders: list[Path]) -> Path:
    for start in (*folders, Path.cwd()):
        if found := _nearest(start, _ANNOTATIONS):
            return found
    *_, top = _upward(Path.cwd())
    return (top if os.path.lexists(top / ".git") else Path.cwd()) / _ANNOTATIONS


def _out_of_reach(annotations: Path, folders: list[Path]) -> str | None:
    """The warning, if a command run in a data folder would miss `annotations`. It starts past any links."""
    parent = Path(os.path.realpath(annotations.parent))
    if all(parent in _upward(Path(os.path.realpath(folder))) for folder in folders):
        return None
    advice = f"From there, pass --annotations {shlex.quote(str(annotations))}"
    if len(set(folders)) == 1:
        advice += f", or move the folder into {folders[0]}"
    return f"The new annotations folder will not be found from the data's own folder. {advice}."


def _unused_logs(paths: tuple[Path, ...], annotations: Path) -> Iterator[str]:
    for path in paths:
        for folder, subfolders, names in os.walk(path):
            subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
            holds_logs = any(name.endswith(LOG_SUFFIX) and not name.startswith(".") for name in names)
            if holds_logs and os.path.realpath(folder) != os.path.realpath(annotations):
                yield (
                    f"{folder} holds verdict logs that are not in use (verdicts are in {short(annotations)})."
                    f" Pass --annotations {folder} to use them."
                )


def _reviewer(flag: str | None) -> str:
    if flag is not None and not flag.strip():
        raise StemreviewError("The reviewer's name is empty. Pass a name with --reviewer.")
    name = (flag or os.environ.get("STEMREVIEW_REVIEWER", "")).strip()
    if not name:
        with suppress(OSError, subprocess.SubprocessError):
            command = ["git", "config", "user.name"]
            answer = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=5)
            name = answer.stdout.decode(errors="replace").strip()
    if not name:
        with suppress(OSError, KeyError):
            name = getpass.getuser()
    return name or "reviewer"
