"""A script that runs the scorer of `recipe.py` in Inspect, and prints what the log holds as JSON."""

import json
import runpy

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model

# The question, the target and the mock model's reply.
ROWS = [
    ("France?", "Paris", "Answer: paris."),
    ("Ukraine?", ["Kyiv", "Kiev"], "2. Kiev"),
    ("Italy?", "Rome", "Rome, Italy"),
    ("Norway?", "Oslo", "ＯＳＬＯ"),
]


def reply(messages, *_):
    [text] = [text for question, _, text in ROWS if question == messages[-1].text]
    output = ModelOutput.from_content("mockllm", text)
    # Without a usage, the mock model downloads a tokenizer to count tokens.
    output.usage = ModelUsage()
    return output


task = inspect_ai.Task(
    dataset=[Sample(question, target=target) for question, target, _ in ROWS],
    scorer=runpy.run_path("recipe.py")["stemreview_match"](),
)
model = get_model("mockllm/model", custom_outputs=reply)
[log] = inspect_ai.eval(task, model=model, log_dir="logs", display="none")
assert log.status == "success", log.error
scores = [sample.scores["stemreview_match"] for sample in log.samples]
accuracy = log.results.scores[0].metrics["accuracy"].value
print(json.dumps({"accuracy": accuracy, "scores": [score.model_dump() for score in scores]}))
