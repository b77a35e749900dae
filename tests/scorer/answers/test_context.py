"""What stands around a value and changes its meaning, and other spellings that do not."""

import pytest

from stemreview import Scorer
from tests.scorer.answers.pairs import for_each_pair

SCORER = Scorer(preset="answer")


@for_each_pair(r"""
    5 apples              5 oranges
    5 apples              The answer is 5 ripe oranges.
    1815                  1815 BC
    1815                  It was built in 1815 B.C.
    18%                   18%... no, 16
    18                    The answer is 18. No, 16.
    B                     B... no, C
    Paris                 Paris... no, Lyon
    7                     It is (7, 2)
    2                     The point is [7, 2].
    B                     Vitamin B…
    B                     Vitamin B is good for you.
    D                     option D says
    1/4                   The chance is 1 in 5.
    yes                   Of course not!
    7                     With 7 we get a
    25000                 26k
    300000                300 K
    3D                    2-D
    x \equiv 1 \pmod 3    x\equiv1\pmod{4}
    \gcd(a,b)             gcd(a, c)
""")
def test_fails(reference, answer):
    assert not SCORER(answer, reference).passed


@for_each_pair(r"""
    5 apples              She has 5 left.
    5 apples              She has 5 red apples now.
    5                     She has 5 oranges.
    5                     5 is all she has
    5                     The distance to (3, 4) is 5.
    1200                  The total (1,200) is right.
    1815                  AD 1815
    44 BC                 It was in 44 BCE.
    16                    18%... no, 16
    16                    18 - sorry, 16
    18                    It is 18. No, 16 would be too few.
    C                     B... no, C
    Lyon                  Paris... no, Lyon
    Dr. No                Dr. No, 1962
    1/4                   The chance is 1 in 4.
    75%                   3 out of 4
    3                     3 out of 4
    Paris                 Paris - sorry, late reply
    no                    Absolutely not.
    no                    I don't think so.
    300                   300K
    Marie Curie           Marie Curie. Curie's work was on radium.
    Ohm's law             It follows from Ohm's law here.
    x \equiv 1 \pmod 3    x\equiv1\pmod{3}
    x \equiv 1 \pmod 3    x ≡ 1 (mod 3)
    x \equiv 1 \pmod 3    x \equiv 1 \mod 3
    \gcd(a,b)             gcd(a, b)
""")
def test_passes(reference, answer):
    assert SCORER(answer, reference).passed


@for_each_pair("""
    Marie Curie    Marie Curie's daughter
    Dickens        It was Dickens’ father.
    25000          About 25k people.
    2.5M           2,500,000
    3D             3-D
    B-52           It is a B52 bomber.
""")
def test_passes_with_a_flag(reference, answer):
    score = SCORER(answer, reference)
    assert score.passed
    assert score.risk


def test_a_question_may_say_that_the_year_is_before_the_era():
    assert SCORER("1274 BC", "1274", question="In which year BC was the battle?").passed


def test_a_letter_in_a_name_chooses_no_option():
    assert not SCORER("It is vitamin B.", "B", choices=["Iron", "Zinc"]).passed


@pytest.mark.parametrize("opening", ["", "Answer:\n", "The solution is:\n"])
@pytest.mark.parametrize("lines", ["- x = 2\n- y = 3", "* $x = 2$\n* $y = 3$", "1. x = 2\n2. y = 3"])
def test_the_parts_of_an_answer_may_be_listed(opening, lines):
    assert SCORER(opening + lines, "x = 2, y = 3").passed
    assert not SCORER(opening + lines, "x = 1, y = 3").passed


def test_a_restated_question_is_flagged_with_its_evidence():
    score = SCORER("Penguins do not fly.", "no", question="Do penguins fly?")
    assert "restates the question: no against Penguins do not fly" in score.risk
