"""The user's request, and the config, annotations folder and reviewer that follow from it."""

from stemreview.project.config import (
    Config,
    config_text,
    read_config,
    save_columns,
    save_pipeline,
    stage_tables,
)
from stemreview.project.request import READING_FLAGS, LlmRequest, OpinionRequest, Request, reading_flags
from stemreview.project.workspace import Workspace
