"""The files of other evaluation tools, one module for each. The first matching reader is used."""

from stemreview.readers.tools import inspect_log, lines, lm_eval, openai_evals, promptfoo, squad

READERS = (
    lm_eval.SAMPLES,
    lm_eval.SUMMARY,
    inspect_log.READER,
    promptfoo.READER,
    openai_evals.READER,
    squad.DATA,
    squad.PREDICTIONS,
    lines.READER,
)

__all__ = ["READERS"]
