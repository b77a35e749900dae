"""The sentence of a passage that concludes it, and so the value that the passage commits to."""

from itertools import islice, takewhile

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.picking import ENDS_SENTENCE, Pick, Sought, hedge, pick
from stemreview.scorer.answers.extraction.prose import echo, moved, outer_sentences, sentences
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import NoAnswer

_OPTION_LINE = pattern(r"(?:\*\*)?(?:Option )?\(?([A-Z])\**[.):．：、]")
_CALLS_CORRECT = pattern(r"(?i)(?<!not )(?<!not the )(?<!n't )\b(?:correct|true|best)\b|[✓✔✅]|(?<!不)正确")


def conclude(text: str, span: slice, sought: Sought) -> slice | NoAnswer | None:
    """The value that the passage commits to, why it commits to none, or None if it mentions none."""
    parts = [part for part in outer_sentences(text, span) if not stance.COURTESY.match(text[part])]
    parts = parts[:2] + parts[2:][-16:]
    said = [text[part] for part in parts]
    picks = {at: found for at, sentence in enumerate(said) if (found := _stated(sentence, sought))}
    refusals = [at for at, sentence in enumerate(said) if at not in picks and stance.REFUSAL.search(sentence)]
    if not picks:
        return stance.REFUSES if refusals else None
    if sought.may_be_several and (walk := _walk_through_options(said, picks)):
        picks = {
            at: found for at, found in picks.items() if at not in walk or _CALLS_CORRECT.search(said[at])
        }
        if not picks:
            return slice(parts[walk[0]].start, parts[walk[-1]].stop)
    best = _best(said, picks, sought.question)
    chosen = picks[best]
    concludes = bool(stance.CONCLUDES.match(said[best]))
    is_firm = chosen.is_emphatic or (best == 0 and chosen.leads) or concludes
    if refusals and _refusal_stands(said, refusals[-1], best, is_firm):
        return stance.REFUSES
    # What is cut off may be only a remark after the answer.
    answers = echo(said[best], sought.question) > 0.5
    is_done = best < len(said) - 1 and ((is_firm or answers) if best == 0 else (concludes and answers))
    breaks_off = stance.is_cut_off(text[span]) or (
        best < len(said) - 1 and parts[-1].stop >= span.stop and stance.trails_off(text[span])
    )
    if breaks_off and not is_done:
        return stance.CUT_OFF
    return chosen.found if isinstance(chosen.found, NoAnswer) else moved(chosen.found, parts[best].start)


def _refusal_stands(said: list[str], refusal: int, best: int, is_firm: bool) -> bool:
    if refusal > best:
        return not is_firm or bool(stance.CONCLUDES.match(said[refusal]))
    return not is_firm and not any(stance.CONTRASTS.match(sentence) for sentence in said[refusal : best + 1])


def _walk_through_options(said: list[str], picks: dict[int, Pick]) -> list[int]:
    """The lines that take up the options in turn. A label there chooses nothing."""
    lines = [(at, label[1]) for at in picks if (label := _OPTION_LINE.match(said[at]))]
    first = len(lines) - 1
    while first > 0 and lines[first - 1][1] < lines[first][1]:
        first -= 1
    return [at for at, _ in lines[first:]] if len(lines) - first > 1 and lines else []


def listed_options(text: str, span: slice) -> slice | None:
    """Several lines in a row at the start of a span that each give an option."""
    lines = list(
        takewhile(lambda line: _OPTION_LINE.match(text[line]), sentences(text, span.start, span.stop))
    )
    return slice(lines[0].start, lines[-1].stop) if len(lines) > 1 else None


def rival(text: str, found: slice, stop: int, sought: Sought) -> NoAnswer | None:
    """A hedge in the sentence after the answer, as in "It is 6. It could also be 7." """
    for part in islice(sentences(text, found.stop, min(stop, found.stop + 200)), 3):
        sentence = text[part]
        other = pick(sentence, sought) if stance.OFFERS_ANOTHER.match(sentence) else None
        if other and isinstance(other.found, slice) and ENDS_SENTENCE.match(sentence, other.found.stop):
            values = [text[found], sentence[other.found]]
            return None if "=" in sentence or sought.same(*values) else hedge(values)
    return None


def _is_aside(sentence: str) -> bool:
    return bool(stance.ASIDE.match(sentence) or stance.OFFERS_ANOTHER.match(sentence))


def _stated(sentence: str, sought: Sought) -> Pick | None:
    found = pick(sentence, sought)
    return found if found and (found.leads or not sentence.endswith(("?", "？"))) else None


def _best(said: list[str], picks: dict[int, Pick], question: str) -> int:
    """The sentence that concludes: a worked solution ends with it, and a plain reply opens with it."""
    statements = [at for at in picks if not _is_aside(said[at])] or list(picks)
    concluding = [at for at in statements if stance.CONCLUDES.match(said[at])]
    is_worked = any("=" in sentence for sentence in said)
    opens = not stance.PLANS.match(said[0])
    second_thoughts = max(
        (at for at, sentence in enumerate(said) if stance.retraction(sentence, 0, len(sentence)) is not None),
        default=0,
    )

    def weight(at: int) -> tuple[float, int]:
        found, later = picks[at], sum(other > at for other in statements)
        is_edge = at in (0, len(said) - 1)
        return (
            0.5 * min(found.weight, 3)
            + (2 if is_worked else 3) * echo(said[at], question)
            + (4 if is_edge else 2) * found.is_emphatic
            + (3 if is_worked else 1.5) * (later == 0)
            + (3 if later < 3 else 1) * (at in concluding[-1:])
            + (at == 0 and opens)
            * (3 * (found.stands_apart and "=" not in said[0]) + (2.5 if question else 1.5) * (not is_worked))
            - 8 * (at < second_thoughts)
            - 0.1 * later
        ), at

    return max(statements, key=weight)
