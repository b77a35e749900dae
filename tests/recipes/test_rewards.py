"""Calls the reward functions as TRL and verl do. Slow tests hold those calls against their source."""

import ast
import runpy
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import distributions
from pathlib import Path

import pytest

from tests.recipes.page import PAGE, save

# `make test-all` puts both libraries here, without their dependencies.
SOURCES = Path(sys.prefix) / "trainers"

TRL_KEYWORDS = {"prompts", "completions", "completion_ids"}
TRL_EXTRAS = {"trainer_state", "log_extra", "log_metric", "environments"}
VERL_KEYWORDS = {"data_source", "solution_str", "ground_truth", "extra_info"}
VERL_EXTRAS = {"reward_router_address", "reward_model_tokenizer"}


def message(role, content):
    return {"role": role, "content": content}


@pytest.mark.parametrize(
    "completion",
    [
        pytest.param(lambda text: text, id="plain"),
        pytest.param(lambda text: [message("assistant", text)], id="conversational"),
        pytest.param(
            lambda text: [message("assistant", ""), message("tool", "Rome"), message("assistant", text)],
            id="after a tool call",
        ),
    ],
)
def test_trl_gets_a_float_for_each_completion(completion):
    exact_match = runpy.run_path(save("TRL", "reward.py"))["exact_match"]
    arguments = {
        **dict.fromkeys(TRL_KEYWORDS | TRL_EXTRAS),
        "completions": [completion(text) for text in ("Answer: paris.", "Kiev", "Milan", "")],
        "reference": ["Paris", ["Kyiv", "Kiev"], "Rome", "Oslo"],
        "another_column": [1, 2, 3, 4],
    }
    rewards = exact_match(**arguments)
    assert rewards == [1.0, 1.0, 0.0, 0.0]
    assert {type(reward) for reward in rewards} == {float}


@pytest.mark.parametrize("extras", [set(), VERL_EXTRAS], ids=["alone", "with a reward model"])
def test_verl_gets_a_float_in_any_thread_and_folder(extras, tmp_path, monkeypatch):
    path = save("verl", "reward.py")
    monkeypatch.chdir(tmp_path.parent)
    compute_score = runpy.run_path(path)["compute_score"]

    def reward(text, truth):
        arguments = dict.fromkeys(VERL_KEYWORDS | extras) | {"solution_str": text, "ground_truth": truth}
        return compute_score(**arguments)

    with ThreadPoolExecutor() as threads:
        texts, truths = ["Answer: paris.", "Kiev", "Milan", "42"], ["Paris", ["Kyiv", "Kiev"], "Rome", 42]
        rewards = list(threads.map(reward, texts, truths))
    assert rewards == [1.0, 1.0, 0.0, 1.0]
    assert {type(reward) for reward in rewards} == {float}


def nodes(path, kind):
    tree = ast.parse((SOURCES / path).read_text(encoding="utf-8"))
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def keywords_passed(path, function):
    """The names that a file passes to a function. Every call must pass the same, and none by position."""
    calls = [call for call in nodes(path, ast.Call) if ast.unparse(call.func) == function]
    assert not any(call.args for call in calls)
    [names] = {frozenset(keyword.arg for keyword in call.keywords) - {None} for call in calls} - {frozenset()}
    return names


@pytest.mark.slow
def test_the_page_names_the_versions_whose_source_is_read():
    versions = {package.name: package.version for package in distributions(path=[str(SOURCES)])}
    assert versions.keys() == {"trl", "verl"}, "run `make test-all`"
    assert [name for name, version in versions.items() if f"| {name} | {version} |" not in PAGE] == []


@pytest.mark.slow
def test_trl_passes_these_keywords():
    path = "trl/trainer/grpo_trainer.py"
    assert keywords_passed(path, "reward_func") == TRL_KEYWORDS
    added = [node for node in nodes(path, ast.Subscript) if ast.unparse(node.value) == "reward_kwargs"]
    assert {ast.literal_eval(node.slice) for node in added} == TRL_EXTRAS


@pytest.mark.slow
@pytest.mark.parametrize("manager", ["naive", "dapo"])
def test_verl_passes_these_keywords(manager):
    older = f"verl/workers/reward_manager/{manager}.py"
    newer = f"verl/experimental/reward_loop/reward_manager/{manager}.py"
    assert keywords_passed(older, "self.compute_score") == VERL_KEYWORDS
    assert keywords_passed(newer, "self.compute_score") == VERL_KEYWORDS
    [extras] = [
        node for node in nodes(newer, ast.Assign) if "extra_reward_kwargs" in ast.unparse(node.targets)
    ]
    assert {ast.literal_eval(key) for key in extras.value.body.keys} == VERL_EXTRAS
