"""The kind Number: forms, units, rounding and tolerance."""

import pytest

from stemreview import Scorer
from stemreview.scorer.answers.maths import number_words, numbers, units
from tests.scorer.answers.pairs import for_each_pair

score = Scorer(stages=[], match="answer")


@for_each_pair(r"""
    1234567            1,234,567
    1234567            1 234 567
    1234567            12,34,567
    25400              25{,}400
    25,\!400           25\,400
    007                7
    7                  +7.00
    0.5                .5
    -3                 −3
    -3                 negative three
    -$5                \$-5
    \$18.90            $18.9
    $2.5 million       $2.5M
    2500000            2.5 million
    0.35               35\%
    35%                thirty-five per cent
    35%                百分之三十五
    5/8                0.625
    \tfrac58           $\dfrac{10}{16}$
    -\frac{1}{4}       \frac{-1}{4}
    2.25               2 1/4
    -2.25              -2\frac{1}{4}
    2.25               2¼
    2.5                two and a half
    3/4                three quarters
    1/2                half
    2/5                五分之二
    1/6                0.1\overline{6}
    2/3                0.666\ldots
    2.5                2,5
    4.5e-7             4.5 \times 10^{-7}
    4.5E-07            45×10⁻⁸
    3000               3 x 10^3
    1000               10^{3}
    312                three hundred and twelve
    24                 two dozen
    21                 21st
    21                 21^{\text{st}}
    3                  third
    312                三百一十二
    35000              3.5万
    12                 １２
    -4                 负四
    6                  **6**.
    6                  x = 6
    6                  2 + 4 = 6
    6                  a + b = 6
    6                  6 apples
    6                  6\text{ red apples}
    6 apples           six apples
    six apples         6
    6                  There are 6 apples in one basket
    6                  It is 6, not 7
    6个                6名
    6                  一共有6个
    0.25               1/4 (25%)
    0.25               1/4 or 0.25
    4                  \sqrt{16}
    32                 2^5
    120                5!
    10                 \binom{5}{2}
    6                  2(3)
    -2                 \sqrt[3]{-8}
    3                  \lfloor \log_2 8 \rfloor
    0                  \sin(\pi)
    1                  \sin^2 x + \cos^2 x
    55                 \sum_{k=1}^{10} k
    1912               April 15, 1912
    120,240            240, 120
    2 km               2000 m
    2 km               2\,\mathrm{km}
    2 km               两千米
    3 公斤             3000 g
    90 minutes         1.5 hours
    36 km/h            10 m s^{-1}
    60 mph             60 miles per hour
    1 m^2              10000 square centimetres
    100 °C             212^\circ\text{F}
    0 °C               273.15 K
    20 °C              20 degrees Celsius
    20 °C              20 degrees
    4.7 kΩ             4700 ohms
    3 \mu F            3000 nF
    2 J/kg K           2 J/(kg·°C)
    0.1 M              0.1 mol/L
    $0.75              75 cents
    1 ft               12 in
    5ft 11in           He is 5 feet 11 inches tall
    1.5 h              1小时30分
    45°                \frac{\pi}{4}
""")
def test_equal_numbers_pass_without_doubt(reference, answer):
    result = score(answer, reference)
    assert (result.passed, result.risk) == (True, None)


@for_each_pair(r"""
    0.67               2/3
    2/3                0.667
    3.14               3.14159
    3.14               \pi
    0.13               0.125
    5.0                4.96
    6.02e23            6.022 \times 10^{23}
    1.4 million        1.38 million
    1 mile             1.609 km
    33.3%              1/3
    12                 12 cm
    12 cm              12
    40%                40
    $15                15
    30^\circ           30
    15                 The total comes to $15 for them
""")
def test_rounding_and_a_unit_on_one_side_pass_with_a_doubt(reference, answer):
    result = score(answer, reference)
    assert result.passed
    assert result.risk


@for_each_pair(r"""
    18                 18.2
    17.8               18
    1234               1.2e3
    100000000000000000000    100000000000000000001
    0.66               2/3
    0.50               0.51
    2.5e-12            5e-12
    0.0                1e-9
    1e-9               0.0
    0                  10^{-80}
    0                  e^{-200}
    5                  -5
    2/7                7/2
    32/5               3 2/5
    3 million          3 billion
    3 million          3
    40%                4
    7 kg               7 g
    7 kg               7 m
    7 m^2              7 m
    7 GB               7 Gb
    7元                7角
    7 mW               7 MW
    7 米               7 厘米
    20 °C              20 °F
    $7                 €7
    7 apples           7 pears
    7                  7\pi
    7                  7x
    7                  7i
    7                  \sqrt{7}
    7                  7^2
    7                  7!
    7                  \pm 7
    7                  x > 7
    7                  not 7
    7                  more than 7
    7                  It isn't 7
    7                  7 or more
    7                  It is negative 7
    1                  \gcd(9^{9^9}, 3)
    7                  7 squared
    7                  The area is 7\sqrt{2} in all
    7                  It is the square root of 7
    7                  (7, 8)
    7                  3 + 4 = 8
    0                  g(0)
    0                  x^2 + y = 0
    1                  1/0
    1                  \infty
    1                  no one knows
""")
def test_other_numbers_fail(reference, answer):
    assert not score(answer, reference)


@pytest.mark.parametrize("answer", ["6 or 7", "5, 6, 7", "Perhaps 6, though it may be 8", "between 6 and 9"])
def test_several_numbers_against_one_are_a_hedge(answer):
    assert score(answer, "6").cause == "no-answer"


@pytest.mark.parametrize(
    ("reference", "answer", "reason", "cause"),
    [
        ("0.625", r"\frac{5}{8}", "5/8 equals 0.625.", None),
        (r"\frac{5}{8}", r"\dfrac{5}{8}", "5/8 equals the reference.", None),
        ("2:7", "7:2", "7:2 is not 2:7.", "unrelated"),
        ("0.63", "0.628", "0.628 rounds to 0.63.", None),
        ("8 m", r"8\text{ cm}", "8 cm is not 8 m.", "edited"),
        ("8", "-8", "-8 is not 8.", "edited"),
        ("81", "8", "8 is not 81.", "unrelated"),
    ],
)
def test_the_reason_and_the_cause(reference, answer, reason, cause):
    result = score(answer, reference)
    assert (result.reason, result.cause) == (reason, cause)


@pytest.mark.parametrize(
    ("tolerance", "reference", "answer", "passed"),
    [
        (0.01, "200", "202", True),
        (0.01, "200", "202.1", False),
        (0.01, "0.1", "0.14", False),
        (0.01, "2 km", "2010 m", True),
        (0.01, "(100, 200)", "(101, 199)", True),
        (0.01, "100, 200", "199, 101", True),
        (0.01, r"\pi", "3.15", True),
        (0.01, r"\pi", r"\sqrt{10}", True),
        (0.01, "0", "1e-30", False),
        (0, "0.67", "2/3", False),
        (0, "0.5", "1/2", True),
        (0, "4", r"\sqrt{16}", True),
        (0, "1 in", "2.54 cm", True),
    ],
)
def test_a_tolerance_replaces_the_rounding_rule(tolerance, reference, answer, passed):
    assert Scorer(stages=[], match="answer", tolerance=tolerance)(answer, reference).passed is passed


@pytest.mark.parametrize(
    "text", ["1980s", "四川", "4 Privet Drive", "three little pigs", "3x", "2-3", "Area 51", "5:30"]
)
def test_names_and_ranges_are_not_numbers(text):
    assert not numbers.recognise(text)


def test_a_mixed_number_in_words_is_found_whole():
    assert Scorer(preset="answer")("It takes three and a half.", "3.5").passed
    assert Scorer(preset="answer")("It costs three and a half million.", "3500000").passed


def test_numbers_are_found_in_prose():
    text = "Add $1,250.50 to -3 m/s, 2-4 in the CO2 tank, twenty per cent of 1.5 million, 三分之一 and 8千克."
    assert [text[span] for span in numbers.find_all(text)] == [
        *("$1,250.50", "-3 m/s", "2", "4", "twenty per cent", "1.5 million", "三分之一", "8千克")
    ]


@pytest.mark.parametrize(
    ("text", "digits"),
    [
        ("the Forty-Second street, 3rd floor", "the 42 street, 3 floor"),
        ("one two and three", "1 2 and 3"),
        ("a thousand and one nights", "1001 nights"),
        ("two hundred thousand five hundred", "200500"),
        ("between one hundred and two hundred", "between 100 and 200"),
        ("nineteen sixty-nine", "1969"),
        ("two point five million", "2500000"),
        ("someone often", "someone often"),
        ("二〇〇八年，一百零八，两万三，十五，大陆", "2008年，108，23000，15，大陆"),
    ],
)
def test_number_words_become_digits(text, digits):
    assert number_words.to_digits(text) == digits


def test_pint_knows_every_unit_that_is_read():
    for name in set(units._names().values()):
        assert units.conversions(((name, 2), ("furlong", 1)), ((name, 2), ("fathom", 1))), name
