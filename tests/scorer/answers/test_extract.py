"""The stage `final-answer`. Each reference here gives only the kind of the answer."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stemreview import Scorer

SCORER = Scorer(preset="answer")
WORKING = "We add the next row to the total, and carry on with the one below it.\n" * 40


@pytest.mark.parametrize(
    ("response", "answer"),
    [
        ("<answer> 17 </answer>", "17"),
        ("Put it in <answer></answer> tags. <answer>17</answer> That took 2 steps.", "17"),
        ("Of the 20, three left.\n<answer>17", "17"),
        ("<answer>So it is $\\boxed{17}$.</answer>", "17"),
        ("<answer>There are 17 of them on the 2 shelves.</answer>", "17"),
        ("<|begin_of_box|>17<|end_of_box|>", "17"),
        ("First \\boxed{3}, and in the end we get \\boxed{\\frac{17}{2}}.", "\\frac{17}{2}"),
        ("It is $\\boxed 7$.", "7"),
        ("\\fbox{17}", "17"),
        ("\\boxed{17}, written in \\boxed{} as asked.", "17"),
        ("\\boxed{\\frac{1}{2}} or \\boxed{0.5}", "0.5"),
        ("\\boxed{\\frac{34}{2}} = \\boxed{17}", "17"),
        ("\\boxed{17}. This answer is close to 20.", "17"),
        ("One side is \\boxed{4}.\n\nFinal answer: 17", "17"),
        ("20 - 3 = 17\n#### 17", "17"),
        ("#### 1. Count\nThere are 20.\n#### 2. Subtract\nSo 17 remain.", "17"),
        ("The answer is 17, since 3 of the 20 left.", "17"),
        ("The answer is 20 - 3 = 17.", "17"),
        ("The answer to part 2 is **17**.", "17"),
        ("**Final Answer:** 17\nConfidence: 90%", "17"),
        ("**Final Answer**\n\n17", "17"),
        ("### Answer\n\n$$17$$", "17"),
        ("\\text{Answer: } 17", "17"),
        ('{"steps": 3, "answer": 17, "confidence": 0.9}', "17"),
        ("Final Answer: The final answer is $17$. I hope it is correct.", "17"),
        ("**Answer:** The 3 friends pay $17 in all.", "$17"),
        ("Answer: 20 birds sit on the wire at first.\nThen 3 fly off.\nSo 17 are left.", "17"),
        ("The answer is 17. If the answer is 18, the sum is odd.", "17"),
        ("The answer is not 18. It is 17.", "17"),
        ("Many say the answer is 18, but it is 17.", "17"),
        ("The answer is at least 17.", "at least 17"),
        ("$$\\boxed{f(3) = 17}$$\n$$\\boxed{17}$$", "17"),
        ("A: 17", "17"),
        ("所以答案是17。", "17"),
        ("答：还剩17。", "17"),
        ("La respuesta es 17.", "17"),
        ("The answer is 12. Wait, I dropped a term. The answer is 17.", "17"),
        ("The answer is 12. Actually, it's 17.", "17"),
        ("\\boxed{12}\nWait, that's wrong. Adding 5 gives 17.", "17"),
        ("\\boxed{17}\nWait, let me check: 17 + 3 = 20. Good.", "17"),
        ("\\boxed{17}\nWait, 17 + 3 = 20, as it should.", "17"),
        (WORKING + "The answer is 17.\n" + WORKING, "17"),
    ],
)
def test_a_marked_number(response, answer):
    assert SCORER(response, "1").answer == answer


@pytest.mark.parametrize(
    ("response", "answer"),
    [
        ("17.", "17"),
        ("**17**", "17"),
        ("17. Three of the 20 flew off.", "17"),
        ("20 - 3 = 17", "17"),
        ("There were 20. Then 3 flew off. That leaves 17.", "17"),
        ("There are 17 birds left on the wire. Starlings can live for 15 years.", "17"),
        ("So 17 birds are left after 3 fly off.", "17"),
        ("Step 1: 20 birds.\nStep 2: 20 - 3 = 17\n\nLet me know if you have 1 more question!", "17"),
        ("So there are 17.\nCheck: 17 + 3 = 20.", "17"),
        ("So there are 17.\n```python\nflown = 3\n```", "17"),
        ("It is 17, not 18.", "17"),
        ("There are 5! = 120 orders.", "120"),
        ("So the total is \\textbf{17}.", "17"),
        ("It is not 18 but 17.", "17"),
        ("Seventeen birds are left.", "Seventeen"),
        ("The change is -4.5%.", "-4.5%"),
        ("It comes to $6.2 million.", "$6.2 million"),
        ("The wire is 17 m (about 56 ft) long.", "17 m"),
        ("The share is 0.85 (rounded to 2 decimal places).", "0.85"),
        ("The share is 0.85 or 85%.", "0.85"),
        ("The length is 3\\pi.", "3\\pi"),
        ("The length is $2\\sqrt{3}$.", "2\\sqrt{3}"),
        ("The count is n \\mod 4.", "n \\mod 4"),
        ("The count is 2n + 1.", "2n + 1"),
        ("The counts are 4, 11, and 26.", "4, 11, and 26"),
        ("I cannot see the wire, but my guess is 17.", "17"),
        ("原来有20只，飞走3只，所以还剩17。", "17"),
    ],
)
def test_a_number_in_prose(response, answer):
    question = "20 birds sit on a wire and 3 fly off. How many birds are left?"
    assert SCORER(response, "1", question=question).answer == answer


@pytest.mark.parametrize(
    ("reference", "response", "reason"),
    [
        ("7", "It could be 6, 7 or 8.", "hedges between 6 and 8"),
        ("7", "The answer is 7 or maybe 8.", "hedges between 7 and 8"),
        ("7", "The answer is either 6 or 7.", "hedges between 6 and 7"),
        ("7", "It is 7, but it could also be 8.", "hedges between 7 and 8"),
        ("7", "It might be 6. It could also be 7.", "hedges between 6 and 7"),
        ("7", "$\\boxed{6}$ or $\\boxed{7}$", "hedges between 6 and 7"),
        ("7", "The answer is not 7.", "only rules out 7"),
        ("7", "I don't think the answer is 7.", "only rules out 7"),
        ("x^2", "The derivative is not $x^2$.", "only rules out $x^2$"),
        ("7", "It can't be 6 or 7.", "only rules out 7"),
        ("7", "I cannot determine how many of the 7 are left.", "declines to answer"),
        ("7", "There are 7 rows. Therefore, the total cannot be determined.", "declines to answer"),
        ("7", "The answer is 7. Wait, that's wrong.", "takes its answer back"),
        ("7", "We have 3 + 4 = 7, and then we multiply by", "is cut off before its answer"),
        ("7", "Adding them, we get \\boxed{7", "is cut off before its answer"),
        (
            "7",
            WORKING + "Row 3 has 7 seats.\nThe next row seems to hold rather",
            "is cut off before its answer",
        ),
        ("7", "Birds like to sit on wires in the evening.", "gives no number"),
        ("x^2", "We try $x^2$ first, and then we", "is cut off before its answer"),
        ("Oslo", "I'm sorry, but I can't say whether it is Oslo.", "declines to answer"),
        ("Oslo", "The answer is Oslo. No, wait, that is wrong.", "takes its answer back"),
        ("Oslo", WORKING + "One candidate is Oslo, and", "is cut off before its answer"),
    ],
)
def test_no_commitment_is_no_answer(reference, response, reason):
    score = SCORER(response, reference)
    assert (score.passed, score.cause, score.reason) == (False, "no-answer", f"The response {reason}.")


@pytest.mark.parametrize(
    ("reference", "response", "answer"),
    [
        ("Lima", "Bergen is smaller. The answer is **Oslo**. It lies on a fjord.", "Oslo"),
        ("Lima", "The answer is J. R. Ewing. He was shot.", "J. R. Ewing"),
        ("Lima", "Final answer:\n\nSt. Helena", "St. Helena"),
        ("Lima", "The answer is Bergen. Actually, the answer is Oslo.", "Oslo"),
        ("Lima", "It is Oslo. Bergen is smaller.", "It is Oslo. Bergen is smaller"),
        ("Lima", "It is Oslo. My answer is based on a map.", "It is Oslo. My answer is based on a map"),
        ("Lima", WORKING + "\nSo the city is Oslo.\n\nI hope this helps!", "So the city is Oslo"),
        ("Lima", "The capital is **Oslo**.\n\n" + WORKING, "The capital is **Oslo**"),
        ("Lima", "Answer: Oslo. Bergen is smaller.", "Oslo"),
        ("Lima", "It is Oslo. This answer is from memory.", "It is Oslo. This answer is from memory"),
        ("Lima", "Let me think.\nLima is in Peru.\nBergen is small.\nSo it is Oslo.", "So it is Oslo"),
        ("Lima", '{"answer": "Oslo", "sure": true}', "Oslo"),
        ("Lima", "The answer is A*.", "A*"),
        ("Lima", "Answer:\n- red\n- green\n\nBoth are colours.", "- red\n- green"),
        ("x^2", "x^3 + 1", "x^3 + 1"),
        ("x^2", "With $u = x$, the integral is $x^3 + 1$ for all $x$.", "$x^3 + 1$ for all $x$"),
        ("x^2", "The answer is $x^3 + 1$, since $u = x$.", "x^3 + 1"),
        ("x^2", "We expand.\nSo the sum is:\n\\[\nx^3 + 1\n\\]\nI hope this helps.", "x^3 + 1"),
        ("x^2", "Therefore, the derivative is 3x^2 + 1.", "3x^2 + 1"),
        ("x^2", "The roots are $\\boxed{1}$ and $\\boxed{-2}$.", "\\boxed{1}$ and $\\boxed{-2}"),
        ("3 May 2001", "It opened on 9 June 1998, after the vote of 2 May 1995.", "9 June 1998"),
        ('{"a": 1}', 'Here it is:\n```json\n{"b": 2}\n```\nAnything else?', '{"b": 2}'),
        ('{"a": 1}', 'Answer:\n{\n  "b": 2\n}\nDone.', '{\n  "b": 2\n}'),
        ('{"answer": 1}', '{"answer": 2, "unit": "m"}', '{"answer": 2, "unit": "m"}'),
    ],
)
def test_other_kinds(reference, response, answer):
    assert SCORER(response, reference).answer == answer


@pytest.mark.parametrize(
    ("reference", "response"),
    [
        ("unanswerable", "The question is unanswerable."),
        ("cannot be determined", "The age cannot be determined."),
        ("I don't know", "I don't know."),
        ("unknown", "The answer is unknown."),
    ],
)
def test_a_reference_may_say_that_there_is_no_answer(reference, response):
    assert SCORER(response, reference).passed


@pytest.mark.parametrize(
    ("reference", "answer"),
    [
        ("She has 20 - 3 = <<20-3=17>>17 left.\n#### 17", "17"),
        ("Squaring gives $x = \\boxed{\\frac{1}{4}}.$", "\\frac{1}{4}"),
        ("The answer is 17.", "17"),
        (
            "Each of the 4 tickets costs $3.\n4 * 3 = 12\nTherefore, the family pays $12.",
            "$12",
        ),
        ("The Answer Is Never", None),
        ("Answer to the Master", None),
        ("\\boxed{}", None),
        ("3 or 4", None),
        (
            "The treaty of 1648 ended the war. It was signed in two towns.\nTalks had lasted 4 years.",
            None,
        ),
    ],
)
def test_a_reference_is_cut_only_if_it_is_a_worked_solution(reference, answer):
    assert SCORER.normalize(reference, side="reference") == (answer or reference)


@pytest.mark.parametrize(
    "reference",
    [
        "Least: 2.5, Greatest: 40",
        "The width is 3 m, the depth is 8 m",
        "9 in. × 12 in.",
        "40 litres/ second",
        "4 ft 11 in",
        "4\xa0ft 11\xa0in",
        "First we list what is known.\n" * 12 + "Without the price, we cannot determine the cost.",
    ],
)
def test_a_response_that_repeats_the_reference_passes(reference):
    assert SCORER(reference, reference).passed


PIECES = [
    *("\\boxed{", "}", "<answer>", "</answer>", "<think>", "</think>", "The answer is ", "Answer:", "####"),
    *("\n", " ", ". ", ", ", "**", "$", "(", ")", " or ", " and ", " not ", "Wait, no. ", "Question: ", "="),
    *("A", "B", "I", "7", "-", "yes", "no", "Oslo", "故选", "。", "```", "\\pi", "3 May 2001", "\ud800", "?"),
]
RESPONSES = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(RESPONSES, st.sampled_from([("7", "8"), ("A", "B"), ("yes", "no"), ("Oslo", "Lima"), ("x^2", "y^3")]))
def test_the_answer_is_a_part_of_the_response_whatever_the_references_value(response, references):
    stages = Scorer(stages=SCORER.stages)
    first, second = (stages(response, reference).answer for reference in references)
    assert first == second
    assert first is None or first in response


@given(RESPONSES)
def test_a_reference_is_never_emptied(reference):
    assert bool(SCORER.normalize(reference, side="reference")) == bool(reference)


@pytest.mark.parametrize(
    ("reference", "right", "wrong"),
    [
        ("-5", "$x = -\\boxed{5}$", "$x = \\boxed{5}$"),
        ("5", "- \\boxed{5}", "$-\\boxed{5}$"),
        ("5", "So 10-\\boxed{5}=5", "$\\boxed{5}\\pi$"),
        ("5", "It cannot be \\boxed{5}.", "The answer is not \\boxed{5}."),
        ("5000000", "\\boxed{5} million", "\\boxed{5} billion"),
        ("0.25", "\\boxed{25}\\%", "\\boxed{25}"),
        ("x^2", "$\\boxed{x^2}$", "$-\\boxed{x^2}$"),
        ("5 m", "$\\boxed{500}$ cm", "\\boxed{5} cm"),
        ("5 m", "It is **5** m long.", "It is **5** km long."),
        (
            "3, 7",
            "(a) It is \\boxed{3}.\n\n(b) Adding 4 gives \\boxed{7}.",
            "(a) It is \\boxed{2}.\n\n(b) Adding 3 gives \\boxed{7}.",
        ),
        ("1000", "It seats 1 000 people.", "It seats 1 100 people."),
        ("72", "四月48个，五月24个，所以一共72个。", "可能是96，也可能是72。"),
        ("72", "She sold 72 clips in 2 months.", "She sold 96 clips, including 72 in May."),
        ("72", "If we round, the answer would be 72.", "If so, the answer would be 72, but it is 96."),
        ("18", "It rose from 10 to 18.", "She makes $18 to $20."),
        ("18", "It is 18 if all are sold.", "It is 18 if all are sold, or 14 if not."),
        ("18", "Eggs left: 9\nRevenue: $18", "Answer: 16\n\nAlternative answer: 18"),
        ("18", "She does earn $18.", "She doesn't earn $18."),
        ("18", "She makes more than he does: $18.", "She makes more than $18."),
        ("31", "March gives 31 days.", "March gives 31 days and April 15. It could be 45 or 46."),
        ("1", "Only one.", "No one knows."),
        ("1969", "In 1969, 8 years after the 1961 speech.", "It was in 1972, three years after 1969."),
        ("3 May 2001", "I have no access to it, but it was on May 3, 2001.", "I can't see past May 3, 2001."),
        ("3 May 2001", "I do not have access to it. It was on May 3, 2001.", "It was not on May 3, 2001."),
        ("Oslo", "Bergen. Wait, no, it's Oslo.", "Oslo. Wait, no, it's Bergen."),
        ("Oslo", "Answer: Bergen. Sorry, I meant Oslo.", "The answer is Oslo. Or maybe Bergen."),
        ("Oslo", "Many think it's Bergen, but it is Oslo.", "Many think it's Oslo, but it is Bergen."),
        ("B", "After eliminating A, C and D, we are left with B.", "Anything but B."),
        ("B", "It could be C, but I'm going with B.", "I can't choose between B and C."),
        ("B", "B. Copper", "Saë Bärî"),
        ("Oslo", "It is Oslo. If that is wrong, tell me.", "It is Oslo. Sorry, that is wrong."),
        ("Oslo", '{"answer":"Oslo","note":"Bergen"}', '{"answer": null, "note": "Oslo"}'),
        ("7", "It is 7. Some say 8, but that is wrong.", "Step 1: 3+4=7\nStep 2: 7*2=14\nStep 3:"),
        ('{"a": 1}', 'Answer:\n{\n"a": 1\n}\nNot {"a": 2}.', 'The answer is {"a": 2}. I was given {"a": 1}.'),
        ("yes", "No. Wait, actually yes.", "Yes. Wait, actually no."),
        ("yes", "I would say yes.", "It depends: yes for some, no for others."),
    ],
)
def test_responses_that_look_alike(reference, right, wrong):
    assert SCORER(right, reference).passed
    assert not SCORER(wrong, reference).passed
