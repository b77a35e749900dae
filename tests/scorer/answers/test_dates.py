"""Dates under the match rule `answer`."""

import pytest

from stemreview import Scorer
from stemreview.scorer.answers.text import dates

score = Scorer(stages=[], match="answer")

SPELLINGS = [
    "21 August 1987",
    "August 21st, 1987",
    "Aug. 21, 1987",
    "the twenty-first of August, 1987",
    "Friday, August the 21st 1987",
    "21-Aug-87",
    "1987-08-21",
    "1987/8/21",
    "08/21/1987",
    "21.8.1987",
    "1987年8月21日",
    "一九八七年八月二十一号",
    r"\text{August } 21, 1987",
]


@pytest.mark.parametrize("reference", SPELLINGS)
def test_every_spelling_equals_every_other(reference):
    for answer in SPELLINGS:
        result = score(f"It opened on {answer}.", reference)
        assert (result.passed, bool(result.risk)) == (True, False), answer
    assert not score("22 August 1987", reference).passed


@pytest.mark.parametrize(
    ("reference", "answer", "passed"),
    [
        ("August 1987", "1987-08-21T10:30", True),
        ("1987-08", "in August of 1987", True),
        ("21 August", "8月21日", True),
        ("15 March 44 BC", "March 15, 44 B.C.", True),
        ("15 March 44 BC", "15 March 1944", False),
        ("21 August 1987", "August 1987", False),
        ("21 August 1987", "1987", False),
        ("21 August 1987", "It was not on 21 August 1987.", False),
        ("21 August 1987", "21 August 1987 or 3 May 1988", False),
        ("21 August 1987", "before 21 August 1987", False),
        ("1 May", "The first may be larger.", False),
        ("05/06/1990", "5/6/1990", True),
        ("05/06/1990", "06/05/1990", False),
    ],
)
def test_pairs(reference, answer, passed):
    assert score(answer, reference).passed is passed


@pytest.mark.parametrize("answer", ["May 6, 1990", "5 June 1990"])
def test_an_ambiguous_date_passes_either_reading_with_a_flag(answer):
    for result in (score(answer, "05/06/1990"), score("05/06/1990", answer)):
        assert result.passed
        assert result.risk


def test_a_format_in_the_question_settles_the_reading():
    question = "Give the date as DD/MM/YYYY."
    assert score("5 June 1990", "05/06/1990", question=question).passed
    assert not score("May 6, 1990", "05/06/1990", question=question).passed


def test_a_year_answers_a_question_that_asks_for_one():
    assert score("In 1987.", "21 August 1987", question="In what year did it open?").passed
    assert score("In 1987.", "21 August 1987", question="When did it open?").cause == "truncated"


def test_finds_dates_and_no_other_numbers():
    text = "In 1999-00, 3/4 of 1.2.3 was due on 2 May 2001, and 3.14 by 2002年6月."
    assert [text[span] for span in dates.find_all(text)] == ["2 May 2001", "2002年6月"]


@pytest.mark.parametrize(
    "response", ["21 August 1987", "1987-08-21", "It opened on 21 August 1987.", "1987年8月21日"]
)
def test_a_date_answers_for_its_year(response):
    assert Scorer(preset="answer")(response, "1987").passed
    assert not Scorer(preset="answer")(response, "1988").passed


def test_a_time_of_day_is_read_whole():
    assert Scorer(preset="answer")("Doors open at 9:00 AM.", "9 a.m.").passed
    assert not Scorer(preset="answer")("Doors open at 9:00 PM.", "9 a.m.").passed
