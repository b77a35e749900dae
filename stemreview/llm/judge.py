"""Asking an LLM judge about rows, and storing each opinion as it arrives."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from stemreview.data import output_key
from stemreview.errors import WriteError
from stemreview.llm.client import Client
from stemreview.llm.judge_prompt import JudgePrompt
from stemreview.llm.judge_reply import Decision, read_decision
from stemreview.llm.messages import Failure, Reply
from stemreview.scorer import Row
from stemreview.store import OpinionLog


@dataclass(frozen=True, slots=True)
class Plan:
    """Distinct outputs: all that were `chosen`, and those `to_ask`, each with its prompt."""

    chosen: Sequence[Row]
    to_ask: Sequence[Row]
    prompts: Sequence[str]

    @property
    def cached(self) -> int:
        return len(self.chosen) - len(self.to_ask)


class Judge:
    """A model with a prompt. Only `run` may be called outside the thread that owns the log."""

    def __init__(self, client: Client, prompt: JudgePrompt, log: OpinionLog) -> None:
        self.client, self.prompt, self._log = client, prompt, log
        is_built_in = prompt.template == JudgePrompt().template
        self.id = log.identify(client.server.model, prompt.hash, is_built_in=is_built_in)

    def stored(self, row: Row) -> Decision | None:
        """What the judge has said of this output, as of the log's last `refresh`."""
        opinion = self._log.find(self.id, row)
        return None if opinion is None else Decision(opinion.passed, opinion.reason)

    def plan(self, rows: Iterable[Row], limit: int | None = None, *, retry: bool = False) -> Plan:
        """`limit` counts outputs, stored ones too, so that the same command always means the same rows.

        With `retry`, outputs whose reply held no opinion are asked about again.
        """
        self._log.refresh()

        def is_missing(row: Row) -> bool:
            decision = self.stored(row)
            return decision is None or (retry and decision.passed is None)

        chosen = list(islice(_distinct_outputs(rows), limit))
        to_ask = list(filter(is_missing, chosen))
        return Plan(chosen, to_ask, list(map(self.prompt.about, to_ask)))

    def run(self, plan: Plan) -> None:
        if plan.to_ask and (reason := self._log.read_only_reason):
            raise WriteError(f"Nothing was asked: {reason}")

        def receive(index: int, reply: Reply | Failure) -> None:
            if isinstance(reply, Reply):
                row = plan.to_ask[index]
                self._log.append(self.id, row, *read_decision(reply, row, self.prompt))

        self.client.ask(plan.prompts, receive)


def _distinct_outputs(rows: Iterable[Row]) -> Iterator[Row]:
    seen: set[str] = set()
    for row in rows:
        if (key := output_key(row)) not in seen:
            seen.add(key)
            yield row
