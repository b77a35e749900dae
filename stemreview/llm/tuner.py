"""Tuning a prompt that answers the items: trying it on the examples, and running it on the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stemreview.data import Position, compact_json
from stemreview.diff import Span, Tone, diff_row
from stemreview.llm.cache import CachedClient
from stemreview.llm.loop import Task, Trial, require_some_reply
from stemreview.llm.messages import Failure, Reply, estimate_tokens
from stemreview.llm.tune_items import TuneItems
from stemreview.readers import load_tables, tuned_record
from stemreview.scorer import TEXT_FIELD, Pipeline, Row, reason_for

Record = dict[str, object]

_PLAIN_PROMPT = "Answer the following. Reply with the answer alone."
_WRITER_TOKENS = 300
"""About what a request to the writer holds beside the prompt and the failures."""


@dataclass(frozen=True)
class Tuner:
    """`fields` are the ones that are marked, and `kept` the source's columns to carry into the records."""

    client: CachedClient
    split: TuneItems
    pipeline: Pipeline
    fields: Sequence[str]
    kept: Sequence[str] = ()

    @property
    def _shape(self) -> str:
        """What a structured answer must be. It is empty for plain text."""
        fields = self.split.source.items.fields
        keys = ", ".join(compact_json(name).decode() for name in fields)
        return "" if fields == (TEXT_FIELD,) else f"one JSON object that has the keys {keys}"

    @property
    def plain_prompt(self) -> str:
        if not self._shape:
            return _PLAIN_PROMPT
        return f"Read the following, and fill in its fields. Reply with only {self._shape}."

    @property
    def task(self) -> Task:
        description = (
            "The model gets the prompt and then one item's input, or the input in place of {context} if the "
            "prompt has that. A program compares its answer with the item's references."
        )
        rules = f"The prompt must ask for {self._shape}." if self._shape else ""
        return Task(description, rules, self._attempt)

    def messages(self, prompt: str, indexes: Sequence[int]) -> list[str]:
        return [self.split.inputs[index].after(prompt) for index in indexes]

    def forecast(self, prompt: str, rounds: int) -> tuple[int, int]:
        """The most requests that a run can send, and about how many input tokens they would have."""
        examples = self.messages(prompt, self.split.examples)
        others = set(self.messages(prompt, self.split.others))
        one_round = sum(map(estimate_tokens, examples))
        writing = (rounds - 1) * (_WRITER_TOKENS + 2 * one_round)
        tokens = rounds * one_round + writing + sum(map(estimate_tokens, others))
        return rounds * len(examples) + rounds - 1 + len(others), tokens

    def answer(self, prompt: str, indexes: Sequence[int]) -> tuple[list[Record], list[Reply | Failure]]:
        replies = self.client.ask(self.messages(prompt, indexes))
        require_some_reply(replies)
        source, model, records = self.split.source, self.client.client.server.model, []
        for index, reply in zip(indexes, replies, strict=True):
            outcome = {"prediction": reply.text} if isinstance(reply, Reply) else {"error": reply.reason}
            shown = str(self.split.inputs[index])
            records.append(tuned_record(source, index, self.kept, shown, model=model, **outcome))
        return records, replies

    def _attempt(self, prompt: str) -> Trial:
        """The answers are read as the output file will be. An example that got no reply does not count."""
        records, replies = self.answer(prompt, self.split.examples)
        dataset, failures = load_tables({"examples": records}), []
        for place, (index, reply) in enumerate(zip(self.split.examples, replies, strict=True)):
            rows = map(
                dataset.row, filter(dataset.has_row, (Position(0, place, name) for name in self.fields))
            )
            if isinstance(reply, Reply) and (
                faults := dict(pair for row in rows for pair in self._faults(row))
            ):
                answer = reply.text + " [cut off by the server]" * reply.is_cut_off
                failures.append({"input": str(self.split.inputs[index]), "answer": answer, **faults})
        total = sum(isinstance(reply, Reply) for reply in replies)
        return Trial(total - len(failures), total, failures)

    def _faults(self, row: Row) -> Iterator[tuple[str, str]]:
        """What the writer is told of a row that fails."""
        compared = self.pipeline.compare(row)
        if compared.passed:
            return
        of_field = "" if row.field == TEXT_FIELD else f" for {row.field}"
        label = "reference" if len(row.references) == 1 else "references (any one passes)"
        yield label + of_field, " | ".join(row.references)
        yield f"reason{of_field}", reason_for(self.pipeline, row, compared)
        if row.prediction and not row.unparsed:
            diff = diff_row(self.pipeline, row)
            sides = _marked(diff.reference, "[-", "-]"), _marked(diff.prediction, "{+", "+}")
            yield f"diff{of_field} ([-missing-], {{+extra+}})", "\n- {}\n+ {}".format(*sides)


def _marked(spans: Sequence[Span], opening: str, closing: str) -> str:
    return "".join(
        opening + span.text + closing if span.tone is Tone.COUNTED else span.text for span in spans
    )
