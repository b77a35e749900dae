"""The line above the status, which offers the next step. It is always there, so that the panes never move."""

from stemreview.diff import one_line
from stemreview.figures import counted
from stemreview.review import SAMPLE, Grouping
from stemreview.scorer import SPEECH_PRESET, missing_extra
from stemreview.tui.disagreements import DISAGREES
from stemreview.tui.lines import Line, bar, cells, clip, first_fitting, joined
from stemreview.tui.session import Session
from stemreview.tui.views import bands
from stemreview.tui.views.ending import contestant_done, review_done
from stemreview.tui.views.words import judge_name, key_tip

_MANY_FAILS = 1000
_FEWEST_ITEMS_TO_SAMPLE = 200
_WIDEST_SHORT_WORDING = 66
_EARLY_ACTIONS = 10
"""A reviewer who has done this much has seen the offers that come before any verdict."""

Wordings = list[Line]
"""One offer, from its longest wording to its shortest. It is empty if there is nothing to offer."""


def next_step(session: Session, room: int, *, with_audit: bool) -> list[Line]:
    """The most pressing offer, and the next if it fits. `with_audit` gives a spare line to `bands.audit`."""
    asking, is_sampling = _asking(session, room), session.worklist.filter == SAMPLE
    is_at_fails = session.worklist.filter in ("fails", "open") and not session.worklist.subset
    if is_at_fails and not asking and session.scoring.guide.is_done:
        return review_done(session, room, _repair(session))
    offers = [asking]
    if not is_sampling:
        offers += [contestant_done(session) if is_at_fails else [], _disagreements(session)]
        offers += [_repair(session), _group(session)]
    if not any(offers):
        is_early = len(session.actions) < _EARLY_ACTIONS
        may_offer_preset = not with_audit or (is_early and not is_sampling)
        offers = [
            _preset(session) if may_offer_preset else [],
            _sampling(session) if is_early and is_at_fails else [],
            _confusions(session) if is_early and is_at_fails else [],
        ]
    if not (offers := list(filter(None, offers))):
        return [bands.audit(session, room) if with_audit else []]
    first, second, *_ = *offers, []
    pairs = (joined([wording, next_wording]) for wording in first for next_wording in second)
    return [first_fitting([*pairs, *first], room) or clip(first[-1], room)]


def _asking(session: Session, room: int) -> Wordings:
    if (progress := session.asking.progress) is None:
        return []
    judge, done, total = progress
    line = [(" Asking ", "muted"), (judge_name(judge, room // 3), "bold"), (" ", "")]
    line += [*bar(done / total, room // 6, "accent"), (f" {done:,}/{total:,} ", "")]
    return [[*line, *key_tip("X", "stops")]]


def _disagreements(session: Session) -> Wordings:
    """A blind review shows no opinion on an open row."""
    counts, worklist = session.scoring.disagreements.open, session.worklist
    if not counts.total() or worklist.filter == DISAGREES or session.review.request.blind:
        return []
    total, here = counts.total(), counts[worklist.contestant]
    where = "" if here == total else f", {here:,} of them here" if here else " of other contestants"
    return [key_tip("D", "Read first: ", "the judge disagrees", f" on {counted(total, 'open row')}{where}.")]


def _repair(session: Session) -> Wordings:
    if (repair := session.scoring.guide.repair) is None:
        return []
    errors = counted(repair.errors, "scorer error")
    if (suggestion := repair.suggestion) is None:
        return [key_tip("S", "looks for a pipeline that mends ", errors)]
    changes, mends = one_line(suggestion.changes), f" mends {repair.mended:,} of {errors}"
    flips = {"passes": suggestion.now_passing, "fails": suggestion.now_failing}
    effects = [f"{verb} {counted(count, 'more row')}" for verb, count in flips.items() if count]
    effect = "".join(f", {text}" for text in effects)
    wordings = [
        key_tip("S", "suggests ", changes, f": it{mends}{effect}."),
        key_tip("S", "", changes, mends + effect),
    ]
    if suggestion.now_passing and not suggestion.now_failing:
        wordings.append(key_tip("S", "", changes, f" {effects[0]}"))
    else:
        wordings.append(key_tip("S", "", changes, f" mends {counted(repair.mended, 'error')}{effect}"))
    # A learned stage or a change of several stages can have a name that leaves no room for its effect.
    if cells(wordings[-1]) > _WIDEST_SHORT_WORDING:
        wordings.append(key_tip("S", f"suggests a change that{mends}"))
    return wordings


def _group(session: Session) -> Wordings:
    if (size := session.scoring.guide.group_size) < 2:
        return []
    name = one_line(session.worklist.group or "")
    rows = f"{size:,} open rows"
    return [
        key_tip("b", "judges all ", rows, f" of the group “{name}” at once, after a preview."),
        key_tip("b", "judges this group's ", rows, " at once"),
        key_tip("b", "judges ", f"{size:,}", " at once"),
    ]


def _preset(session: Session) -> Wordings:
    if (offer := session.offer) is None:
        return []
    if offer.preset == SPEECH_PRESET:
        return _speech_preset()
    about = f" would pass about {offer.share:.0%} of these rows, not {offer.current_share:.0%}."
    how = " It finds each response's answer, and compares by value."
    return [
        key_tip("P", "The preset ", offer.preset, about + how),
        key_tip("P", "The preset ", offer.preset, about),
        key_tip("P", "preset ", offer.preset, f" would pass about {offer.share:.0%}"),
    ]


def _speech_preset() -> Wordings:
    if command := missing_extra(SPEECH_PRESET):
        return [key_tip("P", "The preset ", SPEECH_PRESET, f" suits transcripts: {command}")]
    suits, how = " suits transcripts", ": it unifies numbers, contractions and spellings."
    return [
        key_tip("P", "The preset ", SPEECH_PRESET, f"{suits} like these{how}"),
        key_tip("P", "preset ", SPEECH_PRESET, f"{suits}: it unifies numbers and spellings."),
        key_tip("P", "preset ", SPEECH_PRESET, suits),
    ]


def _confusions(session: Session) -> Wordings:
    worklist = session.worklist
    if session.preset != SPEECH_PRESET or worklist.grouping is not Grouping.CAUSE:
        return []
    if not session.results.has_sentences(worklist.contestant):
        return []
    return [
        key_tip("g", "groups these rows by ", "word confusion", ", commonest first."),
        key_tip("g", "groups by ", "word confusion"),
    ]


def _sampling(session: Session) -> Wordings:
    fails = sum(remaining.waiting for remaining in session.scoring.guide.remaining)
    items = session.results.tally_so_far(session.worklist.contestant).total
    if fails < _MANY_FAILS or items < _FEWEST_ITEMS_TO_SAMPLE:
        return []
    return [
        key_tip("f z", "estimates the true score from ", "a random sample", f": {fails:,} fails are open."),
        key_tip("f z", "judges ", "a sample", f", not all {fails:,} fails"),
        key_tip("f z", "judges ", "a sample"),
    ]
