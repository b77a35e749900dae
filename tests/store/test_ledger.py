"""The fold, against a plain model of it."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import UNSET

from stemreview.data.keys import output_key
from stemreview.scorer.row import Row
from stemreview.store.actions import Action, Decision
from stemreview.store.events import Event, Subject, new_event
from stemreview.store.ledger import Ledger, combine_verdicts
from tests.store.reviews import BAD, NO, UNSURE, YES

KEYS, IDS = "kl", "abcdefgh"
verdicts = st.sampled_from([YES, NO, UNSURE, None])


def subjects(own_id):
    replaces = st.lists(st.sampled_from(IDS.replace(own_id, "")), max_size=2).map(tuple)
    own_verdict = st.just(UNSET) | verdicts
    return st.builds(Subject, st.sampled_from(KEYS), replaces, verdict=own_verdict, note=st.just(UNSET))


@st.composite
def events(draw):
    """Any set of events, even one that no release would write: cycles, undone undos, missing ancestors."""
    made = []
    for name in draw(st.lists(st.sampled_from(IDS), unique=True, min_size=1)):
        head = {
            "v": 1,
            "id": name,
            "at": draw(st.sampled_from("123")),
            "reviewer": draw(st.sampled_from("xy")),
        }
        if draw(st.integers(0, 3)):
            about = draw(st.lists(subjects(name), min_size=1, unique_by=lambda subject: subject.key))
            made.append(Event(**head, op="judge", verdict=draw(verdicts), subjects=tuple(about)))
        else:
            made.append(Event(**head, op="undo", undoes=draw(st.sampled_from(IDS))))
    return made


def plain_fold(given_events, key):
    undone = {event.undoes for event in given_events}
    statements = [(e, s) for e in given_events if e.id not in undone for s in e.subjects if s.key == key]
    replaced = {name for _, subject in statements for name in subject.replaces}
    values = {e.verdict if s.verdict is UNSET else s.verdict for e, s in statements if e.id not in replaced}
    definite = values - {None, UNSURE}
    return "conflict" if len(definite) > 1 else next(iter(definite or values - {None}), None)


def fold(ledger, key):
    verdict, conflict = combine_verdicts([statement.verdict for statement in ledger.standing(key)])
    return "conflict" if conflict else verdict


@given(events(), st.data())
def test_neither_order_nor_repeats_change_the_fold(made, data):
    again = data.draw(st.lists(st.sampled_from(made)))
    ledger = Ledger(data.draw(st.permutations(made + again)))
    for key in KEYS:
        assert fold(ledger, key) == plain_fold(made, key)
        assert ledger.standing(key) == Ledger(made).standing(key)


@pytest.mark.medium
@given(events(), events())
def test_events_taken_one_by_one_report_each_key_that_changes(made, with_the_same_ids):
    ledger, seen = Ledger(), {key: [] for key in KEYS}
    for event in made + with_the_same_ids:
        seen |= {key: ledger.standing(key) for key in ledger.add([event])}
    fresh = Ledger(with_the_same_ids + made)
    assert seen == {key: fresh.standing(key) for key in KEYS}


ROW = Row(("cat",), "dog", "1")


@pytest.mark.parametrize("how", ["lost", "undone"])
@given(st.lists(verdicts, min_size=2, max_size=5))
def test_without_any_earlier_events_the_last_still_stands_alone(how, later):
    ledger = Ledger()
    for verdict in (YES, *later):
        ledger.add(filter(None, [Action("me").compose(ledger, [Decision(ROW, False, verdict)])]))
    *earlier, last = ledger.events.values()
    for count in range(len(earlier) + 1):
        for gone in combinations(earlier, count):
            left = [event for event in earlier if how == "undone" or event not in gone]
            undos = [new_event("me", "undo", undoes=event.id) for event in gone if how == "undone"]
            assert fold(Ledger([last, *left, *undos]), output_key(ROW)) is later[-1]


@pytest.mark.parametrize(
    ("values", "settled"),
    [
        ([], (None, False)),
        ([UNSURE, None], (UNSURE, False)),
        ([UNSURE, NO], (NO, False)),
        ([YES, YES, UNSURE], (YES, False)),
        ([YES, NO, NO], (None, True)),
        ([YES, NO, BAD], (BAD, False)),
    ],
)
def test_what_several_verdicts_come_to(values, settled):
    assert combine_verdicts(values) == settled
