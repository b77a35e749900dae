"""The requests to a judge that are under way. One batch at a time runs, in a thread that no key waits for."""

from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial, reduce
from typing import TYPE_CHECKING, NamedTuple

from stemreview.data import Position, output_key
from stemreview.errors import StemreviewError
from stemreview.figures import counted
from stemreview.review import Review
from stemreview.tui.background import start_thread

# The app starts without the package `llm`.
if TYPE_CHECKING:
    from stemreview.llm import Judge, Plan


class Batch(NamedTuple):
    """`under_way` counts the rows that were left out because an earlier batch is asking about them."""

    judge: "Judge"
    plan: "Plan"
    under_way: int


class Progress(NamedTuple):
    judge: str
    done: int
    total: int


class Asking:
    """The state of the requests to a judge. It outlives a reload, and so holds no review.

    `model` is the model that was asked last. With `is_confirmed`, a single row is sent to that model without
    asking the user again. `problem` is the error of the latest batches, if any.
    """

    def __init__(self) -> None:
        self.model: str | None = None
        self.is_confirmed = False
        self.problem: str | None = None
        self._batches: list[Batch] = []
        self._runs: list[Future[None]] = []
        self._outputs: set[tuple[str, str]] = set()

    def plan(self, review: Review, model: str, rows: Iterable[Position]) -> Batch:
        """Sends nothing. Leaves out the outputs that have this judge's opinion, or are waiting for it."""
        from stemreview.llm import Client, Judge, Server, choose_judge_prompt, row_to_judge

        server = Server.find(replace(review.request.llm, model=model), review.workspace.config)
        server.check_ready()
        judge = Judge(Client(server), choose_judge_prompt(review, server.model), review.opinions.log)
        chosen = [row_to_judge(review.dataset, at) for at in rows]
        unasked = [row for row in chosen if (server.model, output_key(row)) not in self._outputs]
        return Batch(judge, judge.plan(unasked, retry=True), len(chosen) - len(unasked))

    def send(self, batch: Batch) -> None:
        self.model, self.is_confirmed, self.problem = batch.judge.id.model, True, None
        self._batches.append(batch)
        self._outputs.update((self.model, output_key(row)) for row in batch.plan.to_ask)
        if not self._runs:
            self._start_next()

    def _start_next(self) -> None:
        judge, plan, _ = self._batches[len(self._runs)]
        self._runs.append(start_thread(partial(judge.run, plan)))

    def stop(self, timeout: float = 0) -> bool:
        """Drop the requests that have no reply yet. Returns whether the thread has ended within the time."""
        del self._batches[len(self._runs) :]
        for batch in self._batches:
            batch.judge.client.stop()
        self._outputs.clear()
        return not wait(self._runs, timeout).not_done

    @property
    def progress(self) -> Progress | None:
        if not self._batches:
            return None
        done = sum(batch.judge.client.asked for batch in self._batches)
        total = sum(len(batch.plan.prompts) for batch in self._batches)
        return Progress(self._batches[len(self._runs) - 1].judge.id.name, done, total)

    @property
    def is_between_batches(self) -> bool:
        return bool(self._runs) and self._runs[-1].done()

    def continue_or_report(self, review: Review) -> str | None:
        """Start the next batch or, after the last, return a summary. The review must be up to date."""
        error = self._runs[-1].exception()
        if error is None and len(self._runs) < len(self._batches):
            self._start_next()
            return None
        clients = [batch.judge.client for batch in self._batches]
        failures = sum((client.failures for client in clients), Counter[str]())
        if error:
            self.is_confirmed = False
            reason = str(error) if isinstance(error, StemreviewError) else f"Cannot ask the judge: {error!r}"
            self.problem = clients[-1].server.without_key(reason)
        elif failures:
            [(commonest, _)] = failures.most_common(1)
            self.problem = f"{counted(failures.total(), 'request')} failed: {commonest}. Ask again to retry."
        replies = sum(client.answered for client in clients)
        summary = self._summary(review, replies) if replies else ""
        self._batches, self._runs, self._outputs = [], [], set()
        return " ".join(filter(None, [self.problem, summary])) or "Stopped, with no reply."

    def _summary(self, review: Review, replies: int) -> str:
        from stemreview.llm import Usage

        batches, log = self._batches, review.opinions.log
        name, total = batches[-1].judge.id.name, sum(len(batch.plan.prompts) for batch in batches)
        stored = (log.find(judge.id, row) for judge, plan, _ in batches for row in plan.to_ask)
        counts = Counter(opinion.passed for opinion in stored if opinion)
        if review.request.blind:
            outcomes = "--blind shows each opinion after your own verdict"
        elif all(judge.name != name for judge in review.opinions.judges):
            outcomes = "--opinion names another judge, so this one's opinions are not shown"
        else:
            words = {True: "pass", False: "fail", None: "no opinion"}
            outcomes = ", ".join(
                f"{counts[passed]:,} {word}" for passed, word in words.items() if counts[passed]
            )
        usage = reduce(Usage.plus, (batch.judge.client.usage for batch in batches))
        requests = (
            counted(total, "request") if replies == total else f"{replies:,} of {counted(total, 'request')}"
        )
        return f"{name} answered {requests}: {outcomes}. {usage}"
