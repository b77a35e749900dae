"""The references of an lm-eval sample that generates text.

The tool logs its target with Python's `str`, and a task with scoring code of its own may never use it.
"""

import re

from stemreview.readers.syntax import Source
from stemreview.readers.tools.lm_choices import configured_choices
from stemreview.readers.values import (
    Json,
    as_list,
    as_object,
    as_references,
    as_text,
    as_texts,
    dig,
    list_in_text,
)
from stemreview.scorer import Texts

_NUMBER_LIST = re.compile(r"\[-?[0-9.]+(?:, -?[0-9.]+)*\]")
# What Python changes when it reads a list and writes it again: spaces, and zeros that end a decimal.
_REWRITTEN = re.compile(r"\s+|(?:(?<=\.[0-9])|(?<=\.[0-9]{2}))0++(?![0-9])")


def logged_references(record: dict[str, Json], config: dict[str, Json]) -> Texts:
    """The target as it stands. Released verdicts are attached to this reading, so it never changes."""
    target, document = record["target"], as_object(record.get("doc"))
    choices = config.get("doc_to_choice")
    if choices and (index := _index(target)) is not None:
        field = choices.strip("{} ") if isinstance(choices, str) else None
        if (choice := dig(document.get(field) if field else choices, index)) is not None:
            return as_references(choice)
    # A target that is also a string in the document is plain text, even if it looks like a list.
    if not isinstance(target, str) or target in document.values():
        return as_references(target)
    if _NUMBER_LIST.fullmatch(target):
        return as_references(target[1:-1].split(", "))
    return as_references(target, lists_in_text=True)


def corrected_references(
    source: Source, record: dict[str, Json], config: dict[str, Json], *, has_lists: bool
) -> Texts | None:
    """What the task really expects, where the target misleads. `has_lists` says that targets are lists."""
    target, document = as_text(record["target"]) or "", as_object(record.get("doc"))
    if config.get("doc_to_choice") and (index := _index(target)) is not None:
        if (choice := dig(configured_choices(config, document), index)) is None:
            source.warn(
                "the targets are indexes into choices that the log lacks, and are compared as numbers."
            )
        return None if logged_references(record, config) != target else as_text(choice)
    if (answers := _answers(document, target)) is not None:
        return answers
    is_placeholder = isinstance(config.get("doc_to_target"), int) and "process_results" in config
    if is_placeholder or (target in ("0", "", " ", "None") and _needs_no_target(record, document, target)):
        return as_texts(as_list(document.get("correct_answers")))
    if target.startswith("[") and list_in_text(target) is None:
        return _one_answer(document, target, has_lists=has_lists)
    return None


def _index(target: Json) -> int | None:
    text = as_text(target) or ""
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _answers(document: dict[str, Json], target: str) -> Texts | None:
    """DROP's target is the keys of its answer, and SQuAD's only the first answer. Both score by `answers`."""
    answers = document.get("answers")
    if "spans" in as_object(document.get("answer")) and isinstance(answers, list):
        spans = ([as_text(span) or "" for span in as_list(answer) or [answer]] for answer in answers)
        return as_texts(list(filter(str.strip, map(", ".join, spans))))
    texts = as_list(dig(answers, "text"))
    if texts and target == f" {texts[0]}":
        return as_texts(list(dict.fromkeys(map(as_text, texts))))
    return None


def _needs_no_target(record: dict[str, Json], document: dict[str, Json], target: str) -> bool:
    """Without the summary, IFEval is known by its documents, and a blank target by its metrics."""
    return "instruction_id_list" in document or not (target.strip() or {"exact_match", "em"} & record.keys())


def _one_answer(document: dict[str, Json], target: str, *, has_lists: bool) -> str | None:
    """The tool reads an interval such as `[-2,7]` as a list, and logs it in Python's spelling."""
    texts = [value for value in document.values() if isinstance(value, str)]
    plain = _REWRITTEN.sub("", target)
    if same := [text for text in texts if _REWRITTEN.sub("", text) == plain]:
        return target if target in same else same[0]
    is_listed = any(as_text(value) == target for value in document.values())
    is_quoted = any(plain in _REWRITTEN.sub("", text) for text in texts)
    return target if not has_lists or (is_quoted and not is_listed) else None
