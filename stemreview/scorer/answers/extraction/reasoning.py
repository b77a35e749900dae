"""Where a model's reasoning ends and its reply begins."""

from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import NoAnswer

_NAMES = "think|thinking|thought|thoughts|reasoning|reason|reflection|scratchpad|analysis|seed:think"
# Every tag starts with one character, which lets the search skip ahead quickly.
_TAG = pattern(
    rf"""(?x) < (?:
      (?P<opening> (?i:{_NAMES})> | \|(?:begin_of_thought|START_THINKING|begin_of_think)\|>
        | \|channel\|>analysis | \|channel>thought )
    | (?P<closing> /(?i:{_NAMES})> | \|(?:end_of_thought|END_THINKING|end_of_think)\|>
        | \|channel\|>final\s*<\|message\|> | channel\|> )
    | (?P<turn> \|(?:im_end|eot_id|endoftext|return)\|> | end_of_turn> ) )"""
)
_OTHER_TAGS = (("[THINK]", "[/THINK]"), ("◁think▷", "◁/think▷"), ("Thinking...\n", "...done thinking."))
_HARMONY_WITHOUT_TOKENS = "assistantfinal"
_ONLY_TOKENS = pattern(r"(?:<\|\w{1,20}\|>|</s>|assistant|\s)++")
_REPLY = pattern(r"\s*<(?:\|begin_of_solution\||\|START_RESPONSE\||output|response)>")
_REPLY_END = pattern(r"<(?:\|end_of_solution\||\|END_RESPONSE\||/output|/response)>")


def after_reasoning(text: str) -> slice | NoAnswer:
    """The reply. The opening tag may be missing, since many chat templates put it in the prompt."""
    tags = _tags(text)
    if not tags:
        return slice(0, len(text))
    start = max((span.stop for opens, span in tags if not opens), default=0)
    unclosed = [span.start for opens, span in tags if opens and span.start >= start]
    stop = unclosed[0] if unclosed else len(text)
    if wrapper := _REPLY.match(text, start, stop):
        end = _REPLY_END.search(text, wrapper.end(), stop)
        start, stop = wrapper.end(), end.start() if end else stop
    if reply := _stripped(text, start, stop):
        return reply
    # Some models answer first and explain afterwards, or give the answer's tags inside the reasoning's.
    if tags[0][0] and (reply := _stripped(text, 0, tags[0][1].start)):
        return reply
    closing = text.rfind("</answer>")
    if closing >= 0 and len(text) - closing < 40 and (opening := text.rfind("<answer>", 0, closing)) >= 0:
        return slice(opening, closing + len("</answer>"))
    return NoAnswer(f"The response ends {'inside' if unclosed else 'with'} its reasoning")


def _tags(text: str) -> list[tuple[bool, slice]]:
    """Whether each tag of the first turn opens the reasoning, and where it stands."""
    tags: list[tuple[bool, slice]] = []
    for found in _TAG.finditer(text) if "<" in text else ():
        if found.lastgroup != "turn":
            tags.append((found.lastgroup == "opening", slice(*found.span())))
        elif tags and not tags[-1][0]:
            break
    if tags:
        return tags
    if text.startswith("analysis") and (at := text.rfind(_HARMONY_WITHOUT_TOKENS)) >= 0:
        return [(False, slice(at, at + len(_HARMONY_WITHOUT_TOKENS)))]
    for opening, closing in _OTHER_TAGS:
        if (at := text.find(opening, 0, 40)) >= 0 and (closing in text or not opening[0].isalpha()):
            tags.append((True, slice(at, at + len(opening))))
        if (at := text.rfind(closing)) >= 0:
            tags.append((False, slice(at, at + len(closing))))
    return tags


def _stripped(text: str, start: int, stop: int) -> slice | None:
    kept = text[start:stop]
    inner = kept.strip()
    if not inner or _ONLY_TOKENS.fullmatch(inner):
        return None
    start += len(kept) - len(kept.lstrip())
    return slice(start, start + len(inner))
