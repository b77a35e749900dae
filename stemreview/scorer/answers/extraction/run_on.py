"""Where a response goes on past its end, into a new question or another turn of the chat."""

import re
from heapq import merge
from itertools import islice

from stemreview.scorer.answers.extraction.marks import is_marked
from stemreview.scorer.answers.extraction.prose import content_words
from stemreview.scorer.answers.patterns import pattern

_END_TOKEN = pattern(
    r"<(?:/s|eos|end_of_turn|start_of_turn|｜end▁of▁sentence｜|｜User｜"
    r"|\|(?:im_end|im_start|endoftext|end_of_text|eot_id|end|return|user|start_header_id)\|)>"
)
_HEADING = pattern(
    r"""(?x) \n [ \t#*>]{0,8} (?:
      (?P<turn> (?:Human|User|USER|用户|Instruction)\**[:：] | \[INST\] | user\n
        | You[ ]are[ ]an?[ ](?:AI|helpful)[ ]assistant )
    | (?P<question> \[Question\] | (?:Q|(?:New[ ]|Next[ ])?(?:[Qq]uestion|QUESTION|[Pp]roblem)|问题|题目|问)
        (?P<number>[ ]?\d+)? \**[:：] ) )"""
)
_IN_LINE = pattern(r"Q(?<=[.!] Q)(?:uestion)?: ")
_ASKS = pattern(r"[?？]|\n[ #*]{0,6}(?:A|Answer|Solution|答案?|解)\**[:：]")
_PREAMBLE = pattern(r"(?i)\W*(?:sure|okay|ok|certainly|of course|let|here|i(?:'ll| will)|we |to |好的)")
_MOST_HEADINGS = 20


def end_of_turn(text: str, question: str) -> int:
    """The offset at which the response to `question` ends."""
    start = len(text) - len(text.lstrip())
    token = _END_TOKEN.search(text, start + 1) if "<" in text else None
    stop = token.start() if token else len(text)
    headings = merge(
        _HEADING.finditer(text, start, stop), _IN_LINE.finditer(text, start, stop), key=re.Match.start
    )
    for heading in islice(headings, _MOST_HEADINGS):
        before, after = text[start : heading.start()], text[heading.end() : heading.end() + 600]
        if heading.lastgroup == "turn" or _is_new_question(before, heading, after, question):
            return start + len(before.rstrip())
    return stop


def _is_new_question(before: str, heading: re.Match[str], after: str, question: str) -> bool:
    asked = content_words(after.lstrip(" *\n").partition("\n")[0])
    if question and asked and len(asked & content_words(question[-5000:])) >= 0.9 * len(asked):
        return False
    # The parts of one question may be numbered, and then the first has its number too.
    if heading.lastgroup and heading["number"] and _numbers_its_parts(before, heading["number"], question):
        return False
    if is_marked(before):
        return len(asked) > 2 or bool(_ASKS.search(after))
    if not _ASKS.search(after) or before.rstrip(" *\n").endswith((":", "：")):
        return False
    if question:
        return len(asked & content_words(question[-5000:])) < 0.6 * len(asked)
    return not (before.startswith("#") or (_PREAMBLE.match(before) and "\n" not in before.strip()))


def _numbers_its_parts(before: str, number: str, question: str) -> bool:
    first = r"(?i)(?:\bQ|question|problem|问题) ?1\b"
    return number.strip() == "1" or bool(re.search(first, before) or re.search(first, question))
