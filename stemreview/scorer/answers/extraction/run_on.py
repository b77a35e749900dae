"""Where a response goes on past its end, into a new question or another turn of the chat."""

import re
from itertools import islice

from stemreview.scorer.answers.extraction.marks import is_marked
from stemreview.scorer.answers.extraction.prose import content_words
from stemreview.scorer.patterns import pattern

_END_TOKEN = pattern(
    r"<(?:/s|eos|end_of_turn|start_of_turn|｜end▁of▁sentence｜|｜User｜"
    r"|\|(?:im_end|im_start|endoftext|end_of_text|eot_id|end|return|user|start_header_id)\|)>"
)
_TURN = r"(?:Human|User|USER|用户|Instruction)\**[:：]|\[INST\]|user\n|You are an? (?:AI|helpful) assistant"
_QUESTION = r"Q|(?:New |Next )?(?:[Qq]uestion|QUESTION|[Pp]roblem)|问题|题目|问"
_HEADING = pattern(
    rf"\n[ \t#*>]{{0,8}}(?:(?P<turn>{_TURN})|\[Question\]|(?:{_QUESTION}) ?(?P<number>\d+)?\**[:：])"
)
_HEADING_IN_LINE = pattern(r"Q(?<=[.!] Q)(?:uestion)?: ")
# Few-shot prompts may give each example no heading, only its lettered options.
_LETTER_THEN_OPTIONS = pattern(r"(\(?[A-J][.)]?) *+\n\s*+[^\n]{10,}+\s++\(?A[.)] [^\n]*+\s++\(?B[.)] ")
_FIRST_PART = pattern(r"(?i)(?:\bQ|question|problem|问题) ?1\b")
_ASKS = pattern(r"[?？]|\n[ #*]{0,6}(?:A|Answer|Solution|答案?|解)\**[:：]")
_PREAMBLE = pattern(r"(?i)#|\W*(?:sure|okay|certainly|of course|let|here|i'll|i will|we |to |好的).*\s*$")
_MOST_HEADINGS = 20


def end_of_turn(text: str, question: str) -> int:
    """The offset at which the response to `question` ends."""
    start = len(text) - len(text.lstrip())
    if letter := _LETTER_THEN_OPTIONS.match(text, start):
        return letter.end(1)
    token = _END_TOKEN.search(text, start + 1)
    stop = token.start() if token else len(text)
    for headings in (_HEADING, _HEADING_IN_LINE):
        for heading in islice(headings.finditer(text, start, stop), _MOST_HEADINGS):
            before = text[start : heading.start()]
            if heading.lastgroup == "turn" or _is_new_question(before, heading, question):
                stop = start + len(before.rstrip())
                break
    return stop


def _is_new_question(before: str, heading: re.Match[str], question: str) -> bool:
    """A heading may also restate the question that was asked, or number one of its parts."""
    after = heading.string[heading.end() : heading.end() + 600]
    words = content_words(after.lstrip(" *\n").partition("\n")[0])
    repeated = len(words & content_words(question[-5000:])) / len(words) if words else 0
    is_part = heading.lastgroup == "number" and _FIRST_PART.search(question + before + heading[0])
    if repeated >= 0.9 or is_part:
        return False
    if is_marked(before):
        return len(words) > 2 or bool(_ASKS.search(after))
    if not _ASKS.search(after) or before.rstrip(" *\n").endswith((":", "：")):
        return False
    return repeated < 0.6 if question else not _PREAMBLE.match(before)
