"""Asking a model on an OpenAI-compatible server: the client, the judge, and the tuning loop."""

from stemreview.llm.cache import CachedClient
from stemreview.llm.client import Client, Watcher
from stemreview.llm.judge import Judge, Plan
from stemreview.llm.judge_prompt import JudgePrompt, choose_judge_prompt, row_to_judge, tuned_prompt_path
from stemreview.llm.judge_tuning import JudgedRow, JudgeTuning, prompts_for, split_verdicts, tune_judge
from stemreview.llm.loop import Round, Tuning, improve
from stemreview.llm.messages import Failure, Forecast, Reply, Usage, estimate_tokens
from stemreview.llm.server import Server, SetupError
from stemreview.llm.templates import read_prompt
from stemreview.llm.tune_files import TuneFiles
from stemreview.llm.tune_items import DEFAULT_EXAMPLES, choose_source, split_items
from stemreview.llm.tuner import Tuner
