"""What the app prints as it ends: above all, how to get back a pipeline that was not saved."""

import shlex
from contextlib import suppress
from dataclasses import replace

from stemreview.diff import visible
from stemreview.errors import StemreviewError
from stemreview.files import short
from stemreview.project import Request, config_text, read_config
from stemreview.review import Review
from stemreview.scorer import Pipeline
from stemreview.tui.session import Session


def farewell(session: Session) -> str:
    review, parts = session.review, []
    # The next key may have replaced this warning before it was read.
    if review.new_folder_warning:
        parts.append(f"Warning: {review.new_folder_warning}")
    if session.pipeline != review.saved:
        parts += _unsaved(review, session.pipeline)
    return "".join(f"{visible(part)}\n" for part in parts)


def _unsaved(review: Review, pipeline: Pipeline) -> list[str]:
    config = short(review.workspace.config_path)
    field = ["--field", review.results.field] if len(review.dataset.fields) > 1 else []
    lines = ["The pipeline was not saved (w saves it)."]
    if stages := pipeline.defined_since(review.saved):
        replaces = any(review.saved.definition(stage.name) for stage in stages)
        where = f"{config}" + ", in place of any stage of the same name" * replaces
        lines += [f"No flag defines a stage, so put this at the end of {where}:", "", config_text({}, stages)]
    if flags := _flags(review, pipeline):
        lead = "Then these flags bring" if stages else "These flags bring"
        return [*lines, f"{lead} the pipeline back:", f"  {shlex.join([*flags, *field])}"]
    keys = {"stages": list(pipeline.stages), "match": pipeline.match, "tolerance": pipeline.tolerance}
    lines.append(f"No flag gives this order of stages, so set these keys at the top of {config}:")
    lines += ["", config_text({key: value for key, value in keys.items() if value is not None}, ())]
    return lines + [f"Then pass {shlex.join(field)}."] * bool(field)


def _flags(review: Review, pipeline: Pipeline) -> list[str] | None:
    """The flags that reproduce the pipeline, or None if no flags do.

    `--stages` sorts the stages, so it is left out where the config already gives their order.
    """
    workspace = review.workspace
    with suppress(StemreviewError):
        # The config may have been saved since it was first read.
        workspace = replace(workspace, config=read_config(workspace.config_path))
    defined = Pipeline(custom=workspace.config.custom).with_definitions(pipeline.defined_since(review.saved))
    workspace = replace(workspace, config=replace(workspace.config, custom=defined.custom))
    # A tool's log offers stages of its own, which come before the config's.
    offered = tuple(stage for stage in review.saved.custom if not defined.definition(stage.name))
    for stages in (pipeline.stages, None):
        with suppress(StemreviewError):
            given, _ = workspace.pipeline(Request((), stages=stages), offered)
            if given.stages == pipeline.stages:
                listed = [] if stages is None else ["--stages", ",".join(stages) or "none"]
                tolerance = [] if pipeline.tolerance is None else ["--tolerance", str(pipeline.tolerance)]
                return [*listed, "--match", pipeline.match, *tolerance]
    return None
