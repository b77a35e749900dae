"""Tuning the judge's prompt on some verdicts, and testing it on others."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

from stemreview.data import digest
from stemreview.errors import StemreviewError
from stemreview.figures import counted
from stemreview.llm.cache import CachedClient
from stemreview.llm.judge_prompt import JudgePrompt, row_parts
from stemreview.llm.judge_reply import Decision, read_decision
from stemreview.llm.loop import Round, Task, Trial, Tuning, improve, require_some_reply
from stemreview.llm.messages import Reply
from stemreview.llm.templates import read_prompt_file
from stemreview.scorer import Row

_FEWEST_VERDICTS = 4
_SEEN = "Items seen, by hash:"
_DESCRIPTION = (
    "The model is a judge: it decides whether a response is correct, given reference answers. "
    "An example passes when its decision equals the reviewer's verdict."
)
_WORDS = {True: "correct", False: "wrong", None: "no decision"}


class JudgedRow(NamedTuple):
    row: Row
    acceptable: bool
    note: str = ""


@dataclass(frozen=True, slots=True)
class Split:
    """No item or text is both an example and held out.

    `seen` has the hashes of the items and texts that this tuning, or an earlier one of the prompt, used.
    """

    examples: Sequence[JudgedRow]
    held_out: Sequence[JudgedRow]
    seen: frozenset[str]


@dataclass(frozen=True, slots=True)
class JudgeTuning:
    """`outcomes` counts the held-out verdicts by whether the old prompt and the new one agree with them.

    `no_opinion` counts the held-out replies with no decision, under the prompt that is kept.
    """

    tuning: Tuning
    outcomes: Counter[tuple[bool, bool]]
    no_opinion: int
    seen: frozenset[str]

    @property
    def before(self) -> int:
        return self.outcomes[True, True] + self.outcomes[True, False]

    @property
    def after(self) -> int:
        return self.outcomes[True, True] + self.outcomes[False, True]

    @property
    def is_better(self) -> bool:
        return self.after > self.before

    def save(self, path: Path) -> None:
        total = self.outcomes.total()
        agreement = (
            f"Held-out verdicts: {self.before:,} of {total:,} agreed before, and {self.after:,} after."
        )
        self.tuning.save(path, agreement, " ".join([_SEEN, *sorted(self.seen)]))


def split_verdicts(
    judged: Sequence[JudgedRow], start: JudgePrompt, most_examples: int, most_held_out: int | None, seed: int
) -> Split:
    """At most half become examples, with acceptable and unacceptable ones in turn."""
    by_item: dict[str, list[JudgedRow]] = {}
    for entry in sorted(judged, key=lambda entry: digest([seed, entry.row.item, entry.row.prediction])):
        by_item.setdefault(digest(entry.row.item)[:8], []).append(entry)
    seen = _seen_by(start)
    items = sorted(by_item, key=lambda item: (item not in seen, digest([seed, item])))
    sides = ([item for item in items if by_item[item][0].acceptable is side] for side in (True, False))
    wanted, examples = min(most_examples, len(judged) // 2), list[JudgedRow]()
    in_turn = list(filter(None, chain.from_iterable(zip_longest(*sides))))
    # The last item is always left to test on.
    for item in in_turn[:-1]:
        if len(examples) < wanted:
            examples += by_item[item][: wanted - len(examples)]
            seen.add(item)
    seen.update(map(_text_hash, examples))
    unseen = (entry for item in items if item not in seen for entry in by_item[item])
    held_out = [entry for entry in unseen if _text_hash(entry) not in seen][:most_held_out]
    if len(judged) < _FEWEST_VERDICTS or not examples or not held_out:
        raise StemreviewError(
            f"Tuning needs {_FEWEST_VERDICTS} verdicts or more, on several items, so that some are left to "
            f"test on. These rows have {counted(len(judged), 'verdict')}. Judge more, or import some."
        )
    return Split(examples, held_out, frozenset(seen))


def _text_hash(entry: JudgedRow) -> str:
    """Rows with different ids may read the same to the judge."""
    return digest(row_parts(entry.row))[:8]


def _seen_by(prompt: JudgePrompt) -> set[str]:
    """A tuned prompt's file lists the items that it learned on, which can never test it."""
    text = read_prompt_file(prompt.path) if prompt.path else ""
    match = re.search(rf"(?m)^{_SEEN}(.*)$", text)
    return set(match[1].split()) if match else set()


def prompts_for(prompt: JudgePrompt, judged: Iterable[JudgedRow]) -> list[str]:
    return [prompt.about(entry.row) for entry in judged]


def tune_judge(
    client: CachedClient,
    writer: str,
    start: JudgePrompt,
    split: Split,
    most_rounds: int,
    report: Callable[[Round], None],
) -> JudgeTuning:
    """A held-out verdict counts only if both prompts got a reply. No opinion is a disagreement."""

    def decisions(prompt: JudgePrompt, judged: Sequence[JudgedRow]) -> list[Decision | None]:
        prompts = prompts_for(prompt, judged)
        replies = client.ask(prompts)
        require_some_reply(replies)
        return [
            read_decision(reply, entry.row, prompt) if isinstance(reply, Reply) else None
            for reply, entry in zip(replies, judged, strict=True)
        ]

    def attempt(text: str) -> Trial:
        pairs = list(zip(split.examples, decisions(JudgePrompt(text), split.examples), strict=True))
        return Trial(
            [decision.passed == entry.acceptable if decision else None for entry, decision in pairs],
            [
                _failure(entry, decision)
                for entry, decision in pairs
                if decision and decision.passed != entry.acceptable
            ],
        )

    def problem(text: str) -> str | None:
        places = JudgePrompt(text).places
        missing = sorted((start.places or {"references", "response"}) - places) if places else []
        return f"the new prompt lacks {{{missing[0]}}}" if missing else None

    examples = [[row_parts(row), acceptable, note] for row, acceptable, note in split.examples]
    task = Task(digest([client.client.server.model, examples]), _DESCRIPTION, _rules(start), attempt, problem)
    tuning = improve(client, writer, task, start.text, most_rounds, report)
    old = decisions(start, split.held_out)
    new = old if tuning.prompt == start.text else decisions(JudgePrompt(tuning.prompt), split.held_out)
    outcomes = Counter(
        (first.passed == entry.acceptable, second.passed == entry.acceptable)
        for entry, first, second in zip(split.held_out, old, new, strict=True)
        if first and second
    )
    kept = new if outcomes[False, True] > outcomes[True, False] else old
    no_opinion = sum(decision.passed is None for decision in kept if decision)
    return JudgeTuning(tuning, outcomes, no_opinion, split.seen)


def _rules(start: JudgePrompt) -> str:
    if start.places:
        kept = ", ".join(f"{{{name}}}" for name in sorted(start.places))
        return f"Keep the placeholders {kept}, and the form of the judge's reply."
    return "Write instructions only: the data and the form of the judge's reply are added after them."


def _failure(entry: JudgedRow, decision: Decision) -> dict[str, str]:
    texts = {
        **row_parts(entry.row),
        "reviewer's verdict": _WORDS[entry.acceptable],
        "reviewer's note": entry.note,
        "judge's decision": _WORDS[decision.passed],
        "judge's reason": decision.reason,
    }
    return {label: text for label, text in texts.items() if text or label == "response"}
