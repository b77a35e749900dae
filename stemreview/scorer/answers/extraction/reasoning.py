"""Where a model's reasoning ends and its reply begins."""

from stemreview.scorer.answers.extraction.prose import stripped
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

_NAME = "(?i:think|thinking|thoughts?|reason|reasoning|reflection|scratchpad|analysis|seed:think)"
# Every tag starts with one character, which lets the search skip ahead quickly.
_TAG = pattern(
    rf"""(?x) < (?:
      (?P<opening> {_NAME}> | \|(?:begin_of_thought|START_THINKING)\|> | \|channel\|>analysis )
    | (?P<closing> /{_NAME}> | \|(?:end_of_thought|END_THINKING)\|> | \|channel\|>final\s*<\|message\|> )
    | (?P<end_of_turn> \|(?:im_end|eot_id|endoftext|return)\|> | end_of_turn> ) )"""
)
_OTHER_OPENINGS = ("[THINK]", "◁think▷")
_OTHER_CLOSINGS = ("[/THINK]", "◁/think▷", "...done thinking.", "assistantfinal")
_WRAPPED_REPLY = pattern(
    r"""(?xs) \s* <(?:output|response|\|begin_of_solution\||\|START_RESPONSE\|)>
    (.*?) (?: <(?:/output|/response|\|end_of_solution\||\|END_RESPONSE\|)> | $ )"""
)
_ONLY_TOKENS = pattern(r"(?:<\|\w{1,20}\|>|</s>|\s)*+")


def after_reasoning(text: str) -> slice | NoAnswer:
    """The reply. The opening tag may be missing, since many chat templates put it in the prompt."""
    openings, start = _tags(text)
    if not openings and not start:
        return slice(0, len(text))
    stop = next((opening for opening in openings if opening >= start), len(text))
    wrapped = _WRAPPED_REPLY.match(text, start, stop)
    after = wrapped.span(1) if wrapped else (start, stop)
    # Some models answer first and explain afterwards.
    before = (0, openings[0] if openings else 0)
    for reply in (after, before):
        if not _ONLY_TOKENS.fullmatch(text, *reply):
            return stripped(text, *reply)
    if "</answer>" in text[-40:] and "<answer>" in text:
        return slice(text.rfind("<answer>"), len(text))
    return NoAnswer(f"The response ends {'inside' if stop < len(text) else 'with'} its reasoning")


def _tags(text: str) -> tuple[list[int], int]:
    """Where each opening tag of the first turn starts, and where its last closing tag ends, or 0."""
    openings, closed = [], 0
    for tag in _TAG.finditer(text):
        if tag["opening"]:
            openings.append(tag.start())
        elif tag["closing"]:
            closed = tag.end()
        elif closed:
            break
    if openings or closed:
        return openings, closed
    openings = [text.find(tag) for tag in _OTHER_OPENINGS if tag in text[:40]]
    return openings, max((text.rfind(tag) + len(tag) for tag in _OTHER_CLOSINGS if tag in text), default=0)
