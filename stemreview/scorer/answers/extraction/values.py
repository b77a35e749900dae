"""The answer of a response to a question that asks for one value: a number, a date, a choice, yes or no."""

from itertools import islice, takewhile

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.boxes import Box, boxed_answer, last_boxes
from stemreview.scorer.answers.extraction.conclusion import OPTION_LINE, conclude
from stemreview.scorer.answers.extraction.marks import Mark, last_marks, last_tagged
from stemreview.scorer.answers.extraction.picking import Sought, pick
from stemreview.scorer.answers.extraction.prose import LONGEST_SENTENCE, moved, prose_words, sentences, tight
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

_CALCULATION = pattern(r"(?:A: |(?:[-\d\s.+*×÷/^(){}]|\\(?:times|cdot|div|d?frac))++[=≈])++")
_OR = pattern(r"\bor\b|或")
_DENIES_BOX = pattern(r"answer is(?: not|n['’]t)\W*$")
_END_OF_MATHS = pattern(r"\$|\\\)")
_MOST_WORDS_IN_VALUE = 4


def find_value(text: str, sought: Sought) -> slice | NoAnswer:
    tagged = last_tagged(text)
    span = tagged or slice(0, len(text))
    bare = tight(text, span)
    is_short = bare.stop - bare.start < 300
    if boxes := last_boxes(text, span):
        found = _boxed(text, boxes, span.stop, sought)
    elif "\\boxed{" in text[span][-80:] and stance.is_cut_off(text[span]):
        return stance.CUT_OFF
    elif is_short and not prose_words(text[bare]) and "\n" not in text[bare]:
        calculation = None if sought.is_choice else _CALCULATION.match(text, bare.start, bare.stop)
        found = _announced(text, span, sought) or (
            slice(calculation.end(), bare.stop) if calculation else bare
        )
    elif unboxed := _announced(text, span, sought) or conclude(text, span, sought):
        found = unboxed
    elif stance.is_cut_off(text[span]):
        return stance.CUT_OFF
    else:
        # The match rule knows more spellings than prose is searched for, and says why a value is wrong.
        is_value = is_short and (tagged or prose_words(text[bare]) <= _MOST_WORDS_IN_VALUE)
        return bare if is_value else nothing(sought.noun)
    if isinstance(found, slice):
        found = (
            _changed_mind(text, found, span.stop, sought) or _hedged(text, found, span.stop, sought) or found
        )
    return tight(text, found) if isinstance(found, slice) else found


def nothing(noun: str) -> NoAnswer:
    return NoAnswer(f"The response gives no {noun}")


def _boxed(text: str, boxes: list[Box], stop: int, sought: Sought) -> slice | NoAnswer:
    first, last = boxes[0], boxes[-1]
    for mark in last_marks(text, slice(last.whole.stop, stop)):
        if mark.is_final and (later := _after_mark(text, mark, stop, sought)):
            return later
    if _DENIES_BOX.search(text, max(0, first.whole.start - 20), first.whole.start):
        return stance.only_rules_out(text[last.inside])
    if not all(sought.same(text[box.inside], text[last.inside]) for box in boxes[:-1]):
        is_hedge = _OR.search(text, first.whole.stop, last.whole.start)
        return stance.hedge(text[first.inside], text[last.inside]) if is_hedge else boxed_answer(text, boxes)
    found = boxed_answer(text, [last])
    if sought.has_unit and (length := _length_of_unit(text[last.whole.stop : stop][:60], sought)):
        return slice(last.whole.start if found == last.inside else found.start, last.whole.stop + length)
    return found


def _length_of_unit(after_box: str, sought: Sought) -> int:
    """A digit stands in for the box, so that what follows is read as it is after any number."""
    after_digit = _END_OF_MATHS.sub(lambda found: " " * len(found[0]), after_box, count=1)
    if not any(map(str.isalpha, after_digit.partition("\n")[0])):
        return 0
    mention = next(iter(sought.mentions(f"2{after_digit}")), None)
    return mention.stop - 1 if mention and mention.start == 0 else 0


def _announced(text: str, span: slice, sought: Sought) -> slice | NoAnswer | None:
    """The value after the last phrase that announces one, by preference right after it."""
    for mark in last_marks(text, span):
        found = _after_mark(text, mark, span.stop, sought)
        if found is None and mark.is_label and (mark.is_final or span.stop - mark.stop < 300):
            found = conclude(text, slice(mark.stop, span.stop), sought)
        if found:
            return found
    return None


def _after_mark(text: str, mark: Mark, stop: int, sought: Sought) -> slice | NoAnswer | None:
    """The value that directly follows a mark. "This answer is close to 5" announces none."""
    parts = list(islice(sentences(text, mark.stop, min(stop, mark.stop + LONGEST_SENTENCE)), 10))
    if not parts or text[parts[0]].endswith(("?", "？")):
        return None
    if sought.is_choice and "\n" in text[mark.start : mark.stop]:
        listed = list(takewhile(lambda part: OPTION_LINE.match(text[part]), parts))
        if len(listed) > 1:
            return slice(listed[0].start, listed[-1].stop)
    statement = text[parts[0]]
    chosen = pick(statement, sought, announced=True)
    if chosen is None or not chosen.leads:
        return stance.REFUSES if stance.UNKNOWN.match(statement) or stance.REFUSAL.match(statement) else None
    # "Answer:" may open a worked solution whose first line happens to start with a number.
    may_open_working = mark.is_label and not mark.is_final and not sought.is_choice and len(parts) > 1
    is_sentence = "=" in statement or prose_words(statement) > _MOST_WORDS_IN_VALUE
    if may_open_working and is_sentence and '"' not in statement:
        return conclude(text, slice(mark.stop, stop), sought)
    return chosen.found if isinstance(chosen.found, NoAnswer) else moved(chosen.found, parts[0].start)


def _changed_mind(text: str, found: slice, stop: int, sought: Sought) -> slice | NoAnswer | None:
    """What replaces an answer that the rest of the response takes back."""
    correction = stance.correction(text, found.stop, stop)
    if correction and (corrected := conclude(text, correction, sought)):
        return corrected
    thoughts = stance.second_thoughts(text, found.stop, stop)
    if thoughts is None:
        return None
    corrected = _announced(text, thoughts, sought) or conclude(text, thoughts, sought)
    return corrected or (stance.TAKEN_BACK if stance.admits_error(text, thoughts) else None)


def _hedged(text: str, found: slice, stop: int, sought: Sought) -> NoAnswer | None:
    """A hedge in the sentence after the answer, as in "It is 6. It could also be 7." """
    for part in islice(sentences(text, found.stop, min(stop, found.stop + 200)), 3):
        sentence = text[part]
        other = pick(sentence, sought) if stance.OFFERS_ANOTHER.match(sentence) else None
        if other and isinstance(other.found, slice) and prose_words(sentence[other.found.stop :]) < 2:
            values = text[found], sentence[other.found]
            return None if sought.same(*values) else stance.hedge(*values)
    return None
