"""The child process that checks maths: its guards, and its life beside threads, forks and signals."""

import random
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import stemreview
from stemreview import Scorer, StemreviewError
from stemreview.scorer.answers import kinds
from stemreview.scorer.answers.matching import Matching
from stemreview.scorer.answers.maths import symbolic
from stemreview.scorer.answers.maths.estimates import estimate
from stemreview.scorer.worker import OutOfTimeError, Worker

score = Scorer(stages=[], match="answer")


def run(source):
    """What a fresh interpreter prints. It must end well, and write nothing to stderr."""
    start = f"import sys; sys.path.insert(0, {str(Path(stemreview.__file__).parents[1])!r})\n"
    start += "from stemreview import Scorer; score = Scorer(stages=[], match='answer')\n"
    command = [sys.executable, "-W", "error::ResourceWarning", "-c", start + textwrap.dedent(source)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.mark.parametrize(
    "answer",
    [
        "9^{9^{9^9}}",
        "9**9**9**9",
        "2^{10^{12}}",
        "(10^9)!",
        "99999999!",
        r"\binom{10^{9}}{10^{8}}",
        r"e^{e^{e^{e^{9}}}}",
        r"\Gamma(10^{9})",
        r"\sin(10^{9999})",
        r"\sqrt[9^{9^{9}}]{2}",
        "(x+1)^{999999}",
        "(" * 200 + "x" + ")" * 200,
    ],
)
@pytest.mark.parametrize("reference", ["1", "x + 1"])
def test_a_costly_answer_fails_by_its_size_and_not_by_the_timer(reference, answer):
    assert score("1 + x", "x + 1")
    symbolic._WORKER.ask("value", "1")
    children = dict(symbolic._WORKER._children)
    assert "too costly to evaluate" in score(answer, reference).reason
    assert all(child.poll() is None for child in children.values())


@pytest.mark.medium
def test_an_answer_that_takes_too_long_fails_as_costly():
    assert "too costly to evaluate" in score(r"\sum_{k=1}^{10^{9}} k^k", "1").reason


def test_a_costly_answer_equals_itself():
    assert score("9^{9^{9^{9}}}", "9^{9^{9^9}}")


@pytest.mark.parametrize(
    "template",
    ["{}", r"\text{{{}}}", r"x_{{{}}} \in R^{{2 n}}", r"\variable{{{}}}", r"\gcd({}, 2)", r"f({})", "1 + {}"],
)
def test_an_answer_is_never_run_as_code(template):
    code = "open('ran','w')"
    assert not score(template.format(code), "x + 1")
    symbolic._WORKER.ask("value", template.format(code))
    assert not Path("ran").exists()


def test_sympy_cannot_evaluate_any_string_in_the_child():
    source = """
        import stemreview.scorer.answers.maths.algebra.requests, sympy, math_verify.parser
        for read in sympy.sympify, sympy.Number, sympy.parse_expr, math_verify.parser.parse_expr:
            try:
                read("open('ran', 'w')")
            except ValueError:
                print("refused")
    """
    assert run(source) == ["refused"] * 4
    assert not Path("ran").exists()


@pytest.mark.medium
def test_the_caller_imports_no_slow_library_and_keeps_its_alarm():
    source = """
        import signal
        signal.alarm(800)
        print(bool(score("x + x", "2x")), bool(score("5 m", "5.0 metres")), signal.alarm(0) > 0)
        print("sympy" in sys.modules or "pint" in sys.modules)
    """
    assert run(source) == ["True", "True", "True", "False"]


def test_quick_matching_fails_what_needs_a_slow_library_even_once_it_is_known():
    for reference, answer in ("2y", "y + y"), ("1 km", "1000 m"), ("1 km", "It is all of 1000 m long"):
        assert kinds.judge(reference, answer, Matching()).passed
        assert not kinds.judge(reference, answer, Matching(quick=True)).passed
    assert kinds.judge("(1/2, x^2), 3", "3, (0.5, x^{2})", Matching(quick=True)).passed


def test_constants_that_are_far_apart_fail_without_the_child(monkeypatch):
    monkeypatch.setattr(symbolic, "_WORKER", None)
    assert score(r"\frac{3\sqrt{11}}{2}", r"5\pi - 1").reason == r"\frac{3\sqrt{11}}{2} is not 5\pi - 1."


@pytest.mark.medium
def test_an_estimate_agrees_with_the_value_that_sympy_gives():
    generator = random.Random(0)
    forms = [
        "%s+%s",
        "%s-%s",
        "%s/%s",
        r"%s\cdot %s",
        r"\frac{%s}{%s}",
        r"%s\sqrt{%s}",
        "%s(%s)",
        "(-%s)^{%s}",
    ]

    def expression(depth):
        if not depth:
            return generator.choice(["2", "13", "0.5", r"\pi "])
        return generator.choice(forms) % (expression(generator.randrange(depth)), expression(depth - 1))

    estimated = {text: estimate(text) for text in (expression(3) for _ in range(100)) if estimate(text)}
    assert len(estimated) > 30
    for text, value in estimated.items():
        assert symbolic.value(text, Matching()) == pytest.approx(value, rel=1e-7), text


def test_a_known_pair_does_not_ask_the_child(monkeypatch):
    assert score("z + z", "2z")
    monkeypatch.setattr(symbolic, "_WORKER", None)
    assert kinds.judge("2z", "z + z", Matching()).passed


def test_threads_get_their_own_outcomes():
    with ThreadPoolExecutor(4) as pool:
        outcomes = pool.map(lambda n: score(f"{n}(x + 1)", f"{n}x + {n + n % 2}").passed, range(2, 22))
    assert list(outcomes) == [True, False] * 10


@pytest.mark.slow
def test_forked_daemon_processes_get_the_same_outcomes_and_no_child_is_left():
    source = """
        import multiprocessing, os
        from stemreview.scorer.answers.maths import symbolic
        def check(n):
            return score(f"{n}(x + 1)", f"{n}x + 2").passed
        check(1)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.map(check, [2, 3]))
        print(check(2), symbolic._WORKER._children[os.getpid()].pid)
    """
    *outcomes, child = run(source)
    assert outcomes == ["True", "False", "True"]
    assert not Path("/proc", child).exists()


def test_a_worker_goes_on_after_its_time_runs_out():
    worker = Worker("counts", "def handle(allow, n):\n allow(0.05)\n return sum(range(n))")
    with pytest.raises(OutOfTimeError):
        worker.ask(10**12)
    assert worker.ask(4) == 6


def test_a_worker_finds_modules_where_its_parent_does(monkeypatch, tmp_path):
    worker = Worker("doubles", "from doubling import handle")
    with pytest.raises(StemreviewError, match=r"The process that doubles failed with .*doubling"):
        worker.ask(4)
    (tmp_path / "modules").mkdir()
    (tmp_path / "modules/doubling.py").write_text("def handle(allow, n):\n print('noise')\n return 2 * n")
    monkeypatch.syspath_prepend(tmp_path / "modules")
    assert worker.ask(4) == 8


def test_an_interrupted_request_does_not_answer_the_next_one():
    source = """
        from stemreview.scorer.worker import Worker
        worker = Worker("echoes", '''
        import os, signal, time
        def handle(allow, n):
            if n == 1:
                os.kill(os.getppid(), signal.SIGINT)
                time.sleep(60)
            return n
        ''')
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            worker.ask(1)
        except KeyboardInterrupt:
            print(worker.ask(2))
    """
    assert run(source) == ["2"]


@pytest.mark.slow
def test_no_jumble_of_maths_raises():
    pieces = r"""
        1 0 2.5 , ; : = < \le ( ) [ ] { } \{ \} ^ _ - / x e m % ° $ \pm \frac \text{ \approx \in \cup |
        \begin{pmatrix} \end{pmatrix} & \\ half two point 万 分之 ² ½ ٣ (a) or is \overline 10^ \infty
    """
    pieces = [*pieces.split(), " ", " ", "\n", "\ud800", "İ", "ſ"]
    generator = random.Random(0)
    for _ in range(3000):
        reference, answer = ("".join(generator.choices(pieces, k=generator.randint(1, 7))) for _ in range(2))
        for wanted in reference, "2", "x = 1, y = 2":
            assert kinds.judge(wanted, answer, Matching(quick=True)).reason
