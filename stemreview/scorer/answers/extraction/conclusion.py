"""The sentence of a passage that concludes it, and so the value that the passage commits to."""

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.picking import Pick, Sought, pick
from stemreview.scorer.answers.extraction.prose import moved, overlap
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

OPTION_LINE = pattern(r"(?:\*\*)?(?:Option )?\(?([A-Z])\**[.):．：、]")
_CALLS_CORRECT = pattern(r"(?i)(?<!not )(?<!not the )(?<!n't )\b(?:correct|true|best)\b|[✓✔✅]|(?<!不)正确")
_GUESSES = pattern(r"(?i)\b(?:it|answer|total) (?:(?:could|might|may) be|is either)\b|可能")
_DISCLAIMER = pattern(r"\b(?:access|real-time)\b")
_PAUSES = pattern(r"""[*$"')]*(?:[,.;:!，。：]| [-–—(]| because| since| it\b| \b[A-Z]|$)""")


def conclude(text: str, span: slice, sought: Sought) -> slice | NoAnswer | None:
    """The value that the passage commits to, why it commits to none, or None if it mentions none."""
    parts = stance.statements(text, span)
    parts = parts[:2] + parts[2:][-16:]
    said = [text[part] for part in parts]
    picks = {
        at: found
        for at, sentence in enumerate(said)
        if not sentence.endswith(("?", "？")) and (found := pick(sentence, sought))
    }
    refusals = [at for at, sentence in enumerate(said) if at not in picks and stance.REFUSAL.search(sentence)]
    if not picks:
        return stance.REFUSES if refusals else None
    if sought.is_choice and (lines := _option_lines(said)):
        picks = {at: picks[at] for at in picks if at not in lines or _CALLS_CORRECT.search(said[at])}
        if not picks:
            return slice(parts[lines[0]].start, parts[lines[-1]].stop)
    best = _best(said, picks, sought.question)
    chosen, concludes = picks[best], bool(stance.CONCLUDES.match(said[best]))
    opens = best == 0 and chosen.leads
    is_firm = chosen.is_emphatic or opens or concludes
    if refusals and _refusal_stands(said, refusals[-1], best, is_firm):
        return stance.REFUSES
    # What is cut off may be only a remark after the answer.
    answers, is_last = overlap(said[best], sought.question) > 0.5, best == len(said) - 1
    is_done = (answers or (is_firm and "=" not in said[0])) if best == 0 else (answers and concludes)
    breaks_off = stance.is_cut_off(text[span]) or (not is_last and stance.trails_off(text[span]))
    if breaks_off and (is_last or not is_done):
        return stance.CUT_OFF
    return chosen.found if isinstance(chosen.found, NoAnswer) else moved(chosen.found, parts[best].start)


def _refusal_stands(said: list[str], refusal: int, best: int, is_firm: bool) -> bool:
    if refusal > best:
        return not is_firm or bool(stance.CONCLUDES.match(said[refusal]))
    goes_on = any(map(stance.CONTRASTS.search, said[refusal + 1 : best + 1]))
    return not (is_firm or goes_on or _DISCLAIMER.search(said[refusal]))


def _option_lines(said: list[str]) -> list[int]:
    """The lines that take up the options in turn. A label there chooses nothing."""
    labels = {at: line[1] for at, sentence in enumerate(said) if (line := OPTION_LINE.match(sentence))}
    lines: list[int] = []
    for at, label in labels.items():
        lines = [*lines, at] if lines and labels[lines[-1]] < label else [at]
    return lines if len(lines) > 1 else []


def _best(said: list[str], picks: dict[int, Pick], question: str) -> int:
    """The sentence that concludes: a worked solution ends with it, and a plain reply opens with it."""
    asides = [at for at in picks if stance.ASIDE.match(said[at]) or stance.OFFERS_ANOTHER.match(said[at])]
    candidates = [at for at in picks if at not in asides] or asides
    last = candidates[-1]
    if isinstance(picks[last].found, NoAnswer) and _GUESSES.search(said[last]):
        return last
    concluding = [at for at in candidates if stance.CONCLUDES.match(said[at])]
    is_worked = any("=" in sentence for sentence in said) or all(": " in said[at] for at in candidates)

    def weight(at: int) -> float:
        found, opens = picks[at], at == 0 and not stance.PLANS.match(said[0])
        cues = (
            (4 if at in (0, len(said) - 1) else 2, found.is_emphatic),
            (3 if at in candidates[-3:] else 1, at in concluding[-1:]),
            (3 if is_worked else 1.5, at == last),
            (2.5 if question else 1.5, opens and not is_worked),
            (3, opens and _stands_apart(said[0], found)),
        )
        wording = 0.5 * min(found.weight, 3) + (2 if is_worked else 3) * overlap(said[at], question)
        return wording + sum(weight for weight, applies in cues if applies)

    return max(reversed(candidates), key=weight)


def _stands_apart(sentence: str, chosen: Pick) -> bool:
    """Whether the value leads and is not the sentence's subject: "No, it sank", but not "20 ships sailed"."""
    if not chosen.leads or "=" in sentence:
        return False
    return isinstance(chosen.found, NoAnswer) or bool(_PAUSES.match(sentence, chosen.found.stop))
