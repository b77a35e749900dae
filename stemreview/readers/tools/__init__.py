"""The logs and files of other evaluation tools, one module for each format."""

from stemreview.readers.tools import inspect_log, lines, lm_eval, openai_evals, promptfoo, squad

FORMATS = (
    lm_eval.SAMPLES,
    lm_eval.SUMMARY,
    inspect_log.FORMAT,
    promptfoo.FORMAT,
    openai_evals.FORMAT,
    squad.DATA,
    squad.PREDICTIONS,
    lines.FORMAT,
)

__all__ = ["FORMATS"]
