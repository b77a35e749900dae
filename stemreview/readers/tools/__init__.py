"""The files of other evaluation tools, one module for each. The first matching reader is used."""

from stemreview.readers.tools import (
    deepeval,
    evalscope,
    helm,
    inspect_log,
    lighteval,
    lines,
    lm_eval,
    openai_evals,
    opencompass,
    promptfoo,
    ragas,
    squad,
    tuned,
)

READERS = (
    tuned.READER,
    lm_eval.SAMPLES,
    *lighteval.READERS,
    lm_eval.SUMMARY,
    inspect_log.READER,
    promptfoo.READER,
    openai_evals.READER,
    *evalscope.READERS,
    *opencompass.READERS,
    *helm.READERS,
    deepeval.READER,
    ragas.READER,
    squad.DATA,
    squad.PREDICTIONS,
    lines.READER,
)

__all__ = ["READERS"]
