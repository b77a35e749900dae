"""References that are choices."""

import pytest

from stemreview import Scorer

SCORER = Scorer(preset="answer")
METALS = ["Iron", "Copper", "Tin", "Red gold"]


def passing(response, letters="ABCD", **row):
    return "".join(letter for letter in letters if SCORER(response, letter, **row).passed)


@pytest.mark.parametrize("choices", [METALS, None])
@pytest.mark.parametrize(
    "response",
    [
        *(
            "B",
            "b",
            "(B)",
            "B.",
            "B)",
            "[B]",
            "**B**",
            "$B$",
            "Ｂ",
            "（B）",
            "Option B",
            "B. Copper",
            "(b) copper",
        ),
        "\\boxed{\\text{(B)}}",
        "\\boxed{\\textbf{(B) } \\text{Copper}}",
        "<answer>B: Copper</answer>",
        "ANSWER: b",
        "The answer is B because A rusts.",
        "The correct option is (B), and not (C).",
        "The answer is **B** (Copper).",
        "Answer: B\n\nExplanation: option A rusts, and option C is soft.",
        "B\n\nA wire of it conducts well.",
        "B. Copper\n\nOption A rusts, while option C is soft.",
        "A good conductor is needed, so I think B is correct.",
        "Option A is wrong. Option B is correct. Option C is wrong.",
        "A. Iron: incorrect\nB. Copper: correct\nC. Tin: incorrect",
        "A and C are wrong, which leaves B.",
        "I would go with B, as it conducts.",
        "Although (A) is cheap, (B) is the best choice.",
        "The answer is A. Wait, that's wrong. It is B.",
        "A项易锈，C项太软，故选B。",
        "答案：B",
        "【答案】B【解析】A项易锈。",
        "B选项正确，A错误。",
        "B项表述正确。A、C、D项错误。",
        "A, C and D are wrong, but B fits.",
    ],
)
def test_a_letter_in_any_dress(response, choices):
    assert passing(response, choices=choices) == "B"


@pytest.mark.parametrize("choices", [METALS, None])
@pytest.mark.parametrize(
    "response",
    [
        "A or B",
        "The answer is (A) or (B).",
        "It is either A or B.",
        "ANSWER: $A$ or $D$",
        "\\boxed{A} or \\boxed{B}",
        "A/B",
        "\\boxed{A (or B)}",
        "The answer is (B) Copper or (C) Tin",
        "It is B. It could also be C.",
        "The answer is not B.",
        "A metal is what I would use.",
        "I cannot tell whether it is B.",
        "A. Iron\nB. Copper\nC. Tin\nD. Red gold",
        "A, B, C, D",
        "Heat it to 90 °C.",
        "\\boxed{C + 1}",
        "\\boxed{2C}",
        "选A或B",
    ],
)
def test_no_single_letter_passes(response, choices):
    assert passing(response, choices=choices) == ""


def test_the_pronoun_is_no_letter():
    assert passing("I think so, and I would say that I agree.", "I") == ""
    assert passing("The answer is I.", "HIJ") == "I"


@pytest.mark.parametrize(
    ("response", "letter"),
    [
        ("copper", "B"),
        ("The answer is Copper.", "B"),
        ("\\boxed{\\text{red gold}}", "D"),
        ("Wires are made of copper, not iron.", "B"),
        ("It is not tin; it is iron.", "A"),
        ("Iron rusts. Tin is soft. So copper is the one.", "B"),
        ("Iron or copper.", ""),
        ("Answer: B or Tin", ""),
        ("It is tinsel.", ""),
    ],
)
def test_an_options_text_stands_for_its_letter(response, letter):
    assert passing(response, choices=METALS) == letter


@pytest.mark.parametrize(
    "reference", ["Copper", "B", "(B)", "b", "B. Copper wire", "\\text{B: Copper}", "\\textbf{(B)}\\ Copper"]
)
def test_any_form_of_reference(reference):
    assert SCORER("B", reference, choices=METALS).passed
    assert SCORER("It is copper.", reference, choices=METALS).passed
    assert not SCORER("C", reference, choices=METALS).passed


@pytest.mark.parametrize(
    "question",
    [
        "Which conducts best?\nA. Iron\nB. Copper\nC. Tin\nAnswer with a letter.",
        "Which conducts best? (A) Iron (B) Copper (C) Tin",
        "Which conducts best? A) Iron, B) Copper, C) Tin",
        "Which conducts best?\na) Iron\nb) Copper",
        "Which?\nOptions:\nA: Iron\nB: Copper",
        "Which? $\\textbf{(A)}\\ Iron \\qquad\\textbf{(B)}\\ Copper \\qquad\\textbf{(C)}\\ Tin$",
        "Which?\n$\\mathrm{(A) \\ }Iron \\qquad \\mathrm{(B) \\ }Copper$",
        "哪种导电最好？A．Iron B．Copper C．Tin",
        "Which is red?\nA. Rose\nB. Sky\nAnswer: A\n\nWhich conducts best?\nA. Iron\nB. Copper",
    ],
)
def test_options_are_read_from_the_question(question):
    assert passing("Copper", question=question) == "B"
    assert SCORER("B", "Copper", question=question).passed


@pytest.mark.parametrize(
    ("choices", "response", "letter"),
    [
        (["0.25", "0.5", "2"], "\\boxed{\\frac{1}{2}}", "B"),
        (["30°", "45°", "60°"], "Angle A is 30 degrees, so the angle at C is 60 degrees.", "C"),
        (["3", "4", "5"], "With sides 3 and 4, the area is 6.", ""),
        (["3", "4", "5"], "The side is 3.5.", ""),
        (["\\sqrt{2}", "2\\sqrt{2}", "2"], "The side is 2\\sqrt{2}.", "B"),
        (["x + 1", "2(x + 1)"], "\\boxed{2x + 2}", "B"),
        (["Yes", "No"], "No, it has no wings.", "B"),
        (["Yes", "No"], "A moth does not have a backbone.", "B"),
        (["Yes", "No"], "True", "A"),
        (["A. Iron", "B. Copper"], "Copper", "B"),
        (["1 1/2", "5"], "11/2", ""),
        (["\\frac{1}{23}", "\\frac{12}{3}"], "$\\frac{12}{3}$", "B"),
        (["AA", "Aa", "aa"], "Aa", "B"),
        (["5", "6", "It cannot be determined"], "It cannot be determined.", "C"),
    ],
)
def test_options_match_by_value(choices, response, letter):
    assert passing(response, choices=choices, question="Does a moth have a backbone?") == letter


@pytest.mark.parametrize("choices", [METALS, None])
@pytest.mark.parametrize(
    ("response", "cause"),
    [
        *((response, None) for response in ("AC", "CA", "C, A", "(A) and (C)", "故选AC。", "答案：A、C")),
        ("The correct options are A and C.", None),
        ("Both A and C are correct.", None),
        ("\\boxed{A}, \\boxed{C}", None),
        ("Answer:\nA. Iron\nC. Tin", None),
        ("A", "truncated"),
        ("The answer is A, B and C.", "extra-after"),
        ("BD", "unrelated"),
        ("The answer is A or C.", "no-answer"),
    ],
)
def test_several_letters(response, cause, choices):
    assert SCORER(response, "A,C", choices=choices).cause == cause


@pytest.mark.parametrize(
    ("reference", "response", "passes"),
    [
        ("e", "\\boxed{e^1}", True),
        ("C", "\\boxed{C}", True),
        ("C", "It is vitamin C.", True),
        ("BAD", "\\boxed{DAB}", False),
        ("BAD", "The review is bad.", True),
        ("ACE", "The card is an ace.", True),
        ("ABC", "It aired on ABC until it moved.", True),
        ("B. B. King", "B", False),
    ],
)
def test_letters_that_are_no_choice(reference, response, passes):
    assert SCORER(response, reference).passed is passes


def test_a_reference_may_spell_its_options_value_differently():
    assert SCORER("B", "0.5", choices=["1/4", "1/2"]).passed
    assert not SCORER("A", "0.5", choices=["1/4", "1/2"]).passed
    assert not SCORER("B", "0.52", choices=["0.4", "0.5"]).passed


def test_an_ordering_of_the_options_keeps_its_order():
    assert SCORER("BADC", "BADC", choices=METALS).passed
    assert not SCORER("ABCD", "BADC", choices=METALS).passed


def test_the_reason_names_the_options():
    assert (
        SCORER("C", "Copper", choices=METALS).reason == "The answer is option C (Tin), not option B (Copper)."
    )


def test_a_letter_with_another_options_text_is_risky():
    score = SCORER("\\boxed{(B) Tin}", "B", choices=METALS)
    assert score.passed
    assert score.risk.startswith("the letter is B, but the text is that of C: B against (B) Tin")


def test_letters_in_another_order_are_risky_only_without_options():
    score = SCORER("C, A", "AC")
    assert score.passed
    assert score.risk.startswith("the letters are in another order, and no options are known")
    assert SCORER("C, A", "AC", choices=METALS).risk is None


def test_the_rule_reads_prose_without_the_stages():
    assert Scorer(stages=[], match="answer")("Iron rusts, so the answer is B.", "B", choices=METALS).passed
