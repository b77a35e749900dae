"""Tuning a prompt that answers the items: trying it on the examples, and running it on the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stemreview.data import Position, compact_json, digest
from stemreview.diff import Span, Tone, diff_row
from stemreview.llm.cache import CachedClient
from stemreview.llm.loop import Task, Trial, require_some_reply
from stemreview.llm.messages import Failure, Forecast, Reply, estimate_tokens
from stemreview.llm.tune_items import TuneItems
from stemreview.readers import load_tables, tuned_record
from stemreview.scorer import TEXT_FIELD, Pipeline, Row, reason_for

Record = dict[str, object]

_PLAIN_PROMPT = "Answer the following. Reply with the answer alone."
_WRITER_TOKENS = 300
"""About what a request to the writer holds beside the prompt and the failures."""


@dataclass(frozen=True)
class Tuner:
    """`fields` are the fields to score, and `kept` the source's columns to carry into the records."""

    cache: CachedClient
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
        records = [self._record(index, None) for index in self.split.examples]
        scorer = [
            self.pipeline.stages,
            self.pipeline.match,
            self.pipeline.tolerance,
            repr(self.pipeline.custom),
        ]
        return Task(digest([records, self.fields, scorer]), description, rules, self._attempt)

    def messages(self, prompt: str, indexes: Sequence[int]) -> list[str]:
        return [self.split.inputs[index].after(prompt) for index in indexes]

    def forecast(self, prompt: str, rounds: int) -> Forecast:
        """The most that a run can send."""
        examples = self.messages(prompt, self.split.examples)
        others = set(self.messages(prompt, self.split.others))
        one_round = sum(map(estimate_tokens, examples))
        writing = (rounds - 1) * (_WRITER_TOKENS + 2 * one_round)
        tokens = rounds * one_round + writing + sum(map(estimate_tokens, others))
        requests = rounds * len(examples) + rounds - 1 + len(others)
        return Forecast(requests, self.cache.client.server.host, tokens)

    def answer(self, prompt: str, indexes: Sequence[int]) -> tuple[list[Record], list[Reply | Failure]]:
        replies = self.cache.ask(self.messages(prompt, indexes))
        require_some_reply(replies)
        return list(map(self._record, indexes, replies)), replies

    def _record(self, index: int, reply: Reply | Failure | None) -> Record:
        return tuned_record(
            self.split.source,
            index,
            self.kept,
            str(self.split.inputs[index]),
            model=self.cache.client.server.model,
            prediction=reply.text if isinstance(reply, Reply) else None,
            error=reply.reason if isinstance(reply, Failure) else "",
        )

    def _attempt(self, prompt: str) -> Trial:
        """The answers are read as the output file will be."""
        records, replies = self.answer(prompt, self.split.examples)
        dataset, outcomes, failures = load_tables({"examples": records}), list[bool | None](), []
        for place, (index, reply) in enumerate(zip(self.split.examples, replies, strict=True)):
            if isinstance(reply, Failure):
                outcomes.append(None)
                continue
            positions = filter(dataset.has_row, (Position(0, place, name) for name in self.fields))
            feedback = dict(line for at in positions for line in self._feedback(dataset.row(at)))
            outcomes.append(not feedback)
            if feedback:
                answer = f"{reply.text} [cut off by the server]" if reply.is_cut_off else reply.text
                failures.append({"input": str(self.split.inputs[index]), "answer": answer, **feedback})
        return Trial(outcomes, failures)

    def _feedback(self, row: Row) -> Iterator[tuple[str, str]]:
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
