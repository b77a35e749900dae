"""The kind Maths: expressions, relations and collections."""

import pytest

from stemreview import Scorer
from stemreview.scorer.answers.maths import formulas
from tests.scorer.answers.pairs import for_each_pair

score = Scorer(stages=[], match="answer")


@for_each_pair(r"""
    \frac{x+1}{2}                 \dfrac x2 + 0.5
    (x+1)^2                       x² + 2x + 1
    x^2 - 1                       (x-1)*(x+1)
    x^2y^3                        y^3x^2
    \frac{abc}{4R}                \frac{cba}{4R}
    x = k\pi                      n\pi
    \frac{dy}{dx} = 2x            2x
    x^{10}                        x**10
    2^{n+1}                       2^(n+1)
    3\sqrt{2}                     √18
    3\sqrt2                       3*sqrt(2)
    \frac{\sqrt{3}}{3}            1/\sqrt3
    2\pi r                        2 r pi
    \pi(r+1)                      \pi r + \pi
    a(b+c)                        ab + ac
    ad - bc                       -cb + da
    \frac{d}{2}                   d/2
    \frac{mg}{k}                  gm/k
    R - r                         -r + R
    \gamma + 1                    1 + \gamma
    a_1 + a_{2}                   a_2 + a_1
    3 + 4i                        4i + 3
    \frac{1}{1+i}                 \frac{1-i}{2}
    \sin 2x                       2\sin x\cos x
    \sin 2x                       2 sin(x) cos(x)
    \tan t \cdot e^{t}            \frac{e^t \sin t}{\cos t}
    \cos 30^\circ                 \frac{\sqrt3}{2}
    \ln(x^2)                      2\ln x
    \log_2 3                      \frac{\ln 3}{\ln 2}
    \ln 5                         \log_e 5
    e^{2x}                        exp(2x)
    |x - 1|                       |1 - x|
    \lfloor n/2 \rfloor + 1       1 + \lfloor \frac{n}{2} \rfloor
    \binom{n}{2}                  \frac{n(n-1)}{2}
    \frac{(n+1)!}{n!}             n + 1
    2^{2024} - 1                  4^{1012} - 1
    2^{2^n} + 1                   1 + 2^{2^{n}}
    f(x) + 1                      1 + f(x)
    \int_0^1 x^2 dx               1/3
    2x                            x + x
    -x                            -1 \cdot x
    2m                            m + m
    \frac{\pi}{3}                 60^\circ
    \sqrt{2}                      The length is $\frac{2}{\sqrt{2}}$
    \sqrt{2}                      \sqrt{2} \approx 1.414
    5\sqrt{2}\text{ cm}           \sqrt{50} cm
    \pi \text{ m}                 100\pi \text{ cm}
    \infty                        +∞
    \infty                        infinity
    y = 2x + 1                    1 + 2x
    y = 2x + 1                    4x - 2y + 2 = 0
    x^2 + y^2 = 4                 \frac{x^2}{4} + \frac{y^2}{4} = 1
    xy = 1                        y = 1/x
    y - 1 = 3(x - 2)              3x - 5
    x^2 - 4 = (x-2)(x+2)          (x+2)(x-2)
    x = 3                         3 = x
    f(n) = n^2 + n                f(k) = k(k+1)
    x > 2                         2 < x
    x \geq 2                      2x - 4 >= 0
    x \le 2                       (-\infty, 2]
    [1, 5)                        1 ≤ x < 5
    (1, 5)                        x > 1 \text{ and } x < 5
    (1, 5)                        \{x \mid 1 < x < 5\}
    x \in (0, +\infty)            x > 0
    (-\infty,1) \cup (3,\infty)   x > 3 \text{ or } x < 1
    (-\infty,1) \cup (1,\infty)   x \neq 1
    (-\infty, \infty)             \mathbb{R}
    \emptyset                     no real solutions
    (1/2, 3)                      \left(0.5, 3\right)
    (1, 200)                      (1,200)
    (2, 5)                        x = 2, y = 5
    (2, 5)                        y = 5, x = 2
    (2, 5)                        (x, y) = (2, 5)
    x = 2, y = 5                  y = 5 and x = 2
    x = 2, y = 5                  2, 5
    (1, 2), (3, 4)                x = 3, y = 4 or x = 1, y = 2
    \{1, 2, 3\}                   3, 1, 2
    1, 2                          x_1 = 2, x_2 = 1
    x_1 = 1, x_2 = 2              x_1 = 2, x_2 = 1
    x = 1 \text{ or } x = 2       \{2, 1\}
    1, 2                          The roots are 2 and 1
    1或2                          2、1
    1,500, 2,500                  2500 and 1500
    4,-6                          -6 and 4
    \pm 2                         -2, 2
    \frac{1 \pm \sqrt5}{2}        \frac{1-\sqrt5}{2}, \frac{1}{2} + \frac{\sqrt5}{2}
    (\pm 3, 0)                    (-3, 0), (3, 0)
    (a) 4, (b) 9 m                a) 4 b) 9 m
    mass = 2 kg, speed = 3 m/s    Speed: 3 m/s; Mass: 2000 g
    k\pi, k \in \mathbb{Z}        \pi k \text{ for any integer } k
    2:3                           4 : 6
    2:3                           \frac{2}{3}
    1:2:3                         2:4:6
    1011_2                        1011_{2}
    1011_2                        1011 base 2
    \begin{pmatrix} 1 \\ 2 \end{pmatrix}             (1, 2)
    \langle 1, 2, 3 \rangle                          (1, 2, 3)
    \begin{pmatrix} 1/2 & 0 \\ 0 & 1 \end{pmatrix}   \begin{bmatrix}0.5&0\\0&1\end{bmatrix}
    \begin{pmatrix} 1/2 & 0 \\ 0 & 1 \end{pmatrix}   \frac12\begin{pmatrix}1&0\\0&2\end{pmatrix}
    \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}     [[1, 2], [3, 4]]
    \begin{pmatrix} 3 & 0 \\ 0 & 3 \end{pmatrix}     3I
    \begin{cases} x = 1 \\ y = 2 \end{cases}         (1, 2)
""")
def test_equivalent_maths_passes_without_doubt(reference, answer):
    result = score(answer, reference)
    assert (result.passed, result.risk) == (True, None)


@for_each_pair(r"""
    \sqrt{2}                      1.414
    (\sqrt{2}, 1/3)               (1.41, 0.33)
    4\pi                          4\pi \text{ cm}^2
    1011_2                        1011
    0.25c                         0.248c
""")
def test_rounding_and_a_unit_on_one_side_pass_with_a_doubt(reference, answer):
    result = score(answer, reference)
    assert result.passed
    assert result.risk


@for_each_pair(r"""
    5\sqrt{7}                     5
    \sqrt{2}                      1.42
    \sqrt{2}                      not \sqrt{2}
    \sqrt{2}                      \sqrt{2} or \sqrt{3}
    \sqrt{2}\cdot 10^{-70}        \sqrt{3}\cdot 10^{-70}
    2^{300}                       2^{300} + 1
    x + 1                         y + 1
    R - r                         r - R
    |x|                           x
    \sqrt{x^2}                    x
    \min(x, 100) + 1              x + 1
    \lfloor x/50 \rfloor          0
    f(x) + 1                      f(y) + 1
    a_1 + a_2                     2a_1
    5!!                           (5!)!
    \sum_{k=1}^{n} k              n^2
    \pi \text{ m}                 \pi \text{ cm}
    \infty                        -\infty
    x = 3                         y = 3
    x^2 = -1                      x^2 = -2
    2x + y = 7                    7
    y = 2x + 1                    y = 2x - 1
    f(x) = x^2                    f(x) = x^3
    x > 2                         x \ge 2
    x > 2                         x < 2
    x > 2                         -x > -2
    x > 2                         2
    [1, 5)                        (1, 5)
    [1, 5]                        1, 5
    (1, 5)                        x < 1 \text{ or } x > 5
    (3, 8)                        (8, 3)
    (3, 8)                        8, 3
    (3, 8)                        \{3, 8\}
    x = 2, y = 5                  x = 5, y = 2
    x = 2, y = 5                  5, 2
    (a) 4, (b) 9                  (a) 9, (b) 4
    (1, 2), (3, 4)                (1, 4), (3, 2)
    1, 1, 2                       1, 2, 2
    \pm 2                         2
    2:3                           3:2
    1011_2                        1011_3
    1011_2                        11
    \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}     \begin{pmatrix} 1 & 3 \\ 2 & 4 \end{pmatrix}
    \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}     (1, 2, 3, 4)
    \begin{pmatrix} 3 & 0 \\ 0 & 3 \end{pmatrix}     I
""")
def test_other_maths_fails(reference, answer):
    assert not score(answer, reference)


@pytest.mark.parametrize(
    ("answer", "cause"), [("2, 3", "truncated"), ("2, 3, 5, 7", "extra-after"), ("2, 3, 6", "edited")]
)
def test_the_cause_says_whether_values_are_missing_or_surplus(answer, cause):
    assert score(answer, "2, 3, 5").cause == cause


@pytest.mark.parametrize(
    "text",
    [
        *(
            "listen",
            r"\text{east}",
            "AC/DC",
            "C++",
            "R2-D2",
            "CO_2",
            "H2O",
            "1914-1918",
            "10-20 minutes",
            "3-1",
        ),
        *("10:45", "x-ray", "Apollo 13", "Season 2, Episode 5", "the 1960s", "1.2.3", "Sin", "U.S.", "mp3"),
        *("salt + water", "200 cups for the first day and 20 for the next", "Blink-182", "(Paris, Rome)"),
    ],
)
def test_words_names_and_ranges_are_not_maths(text):
    assert not formulas.recognise(text)
