"""Reading the judge's decision out of its reply."""

import json
import re
from typing import NamedTuple

from stemreview.llm.judge_prompt import JudgePrompt, row_parts
from stemreview.llm.messages import Reply, as_unicode
from stemreview.scorer import Row

_CHARACTERS_READ = 30_000
_LONGEST_REASON = 2_000
_THINKING = "think(?:ing)?|reasoning|thought"
_LANDMARK = re.compile(
    rf"(?im)(?P<opening>^[ \t]*<(?:{_THINKING})>)|(?P<closing></(?:{_THINKING})>)"
    r'|(?P<object>\{\s*+")|["\']correct["\']\s*+:'
)
# Models write LaTeX in a reason without doubling its backslashes: \sqrt is no JSON, and \frac is a form feed.
_ESCAPE_OR_BACKSLASH = re.compile(r'(\\(?:["\\/n]|u[0-9a-fA-F]{4}|[rt](?![a-z])))|\\')
_DECODER = json.JSONDecoder(strict=False)


class Decision(NamedTuple):
    """`passed` is None for no opinion, and `reason` then says what was wrong with the reply."""

    passed: bool | None
    reason: str


def read_decision(reply: Reply, row: Row, prompt: JudgePrompt) -> Decision:
    """The last object with the key `correct`, outside the reasoning, decides.

    An object quoted from the row decides nothing, and nor does an echo of the prompt's own example.
    """
    if reply.is_cut_off:
        return Decision(None, "The reply was cut off.")
    skipped, read = reply.text[:-_CHARACTERS_READ], reply.text[-_CHARACTERS_READ:]
    row_text = _squeezed("".join(row_parts(row).values()))
    decision = _last_decision(_escaped(read), row_text, is_thinking=_ends_in_reasoning(skipped))
    passed, reason = decision.get("correct"), decision.get("reason", "")
    if isinstance(passed, bool) and isinstance(reason, str) and reason not in prompt.example_reasons:
        return Decision(passed, as_unicode(reason.strip()[:_LONGEST_REASON]))
    ending = " ".join(reply.text[-200:].split())
    return Decision(
        None, f"The reply has no decision. It ends: {ending}" if ending else "The reply is empty."
    )


def _ends_in_reasoning(text: str) -> bool:
    tags = [mark for mark in _LANDMARK.finditer(text) if mark["opening"] or mark["closing"]]
    return bool(tags and tags[-1]["opening"])


def _last_decision(text: str, row_text: str, *, is_thinking: bool) -> dict[str, object]:
    last: dict[str, object] = {}
    place = 0
    while mark := _LANDMARK.search(text, place):
        place = mark.end()
        if mark["opening"]:
            is_thinking = True
        elif mark["closing"]:
            # Many chat templates put the opening tag in the prompt, so all before a lone one is reasoning.
            last, is_thinking = last if is_thinking else {}, False
        elif is_thinking:
            continue
        elif not mark["object"]:
            # A decision that is not valid JSON still withdraws any earlier one.
            last = {}
        else:
            try:
                decision, place = _DECODER.raw_decode(text, mark.start())
            except (ValueError, RecursionError):
                place -= 1
                continue
            if "correct" in decision and _squeezed(text[mark.start() : place]) not in row_text:
                last = decision
    return last


def _escaped(text: str) -> str:
    return _ESCAPE_OR_BACKSLASH.sub(lambda match: match[1] or "\\\\", text)


def _squeezed(text: str) -> str:
    return re.sub(r"[\s\\]+", "", text)
