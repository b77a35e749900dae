"""Short text and plain lists under the match rule `answer`. Each row is reference, answer and question."""

import pytest

from stemreview import Scorer

score = Scorer(stages=[], match="answer")

WHO = "Who was it?"
WHY = "Why do leaves look green?"
CHLOROPHYLL = "Chlorophyll absorbs red and blue light and reflects the green wavelengths."
EXAM = "Which of the following rivers flows north into the Arctic Ocean during spring?"

SURE = [
    ("张三", "张三一直住在这里", ""),
    ("四川", "他住在四川", ""),
    ("Ann", "Ann did not sign it.", "Who did not sign?"),
    ("3Q", "The charge is 3Q in all.", ""),
    ("UK", "*UK*!", ""),
    ("4R", "2R + 2R", ""),
    ("M-1", "-1 + M", ""),
    ("B-52", "It was a B-52 bomber.", ""),
    ("7:45 pm", "19:45", ""),
    ("19:45", "It starts at 7.45 p.m.", ""),
    ("15:30", "下午三点半", ""),
    ("4:10", "4 : 10", ""),
    ("8:00", "eight o'clock", ""),
    ("12 p.m.", "at noon", ""),
    ("Peru", "Peru had not won before, but it did then.", WHO),
    ("12 am", "00:00", ""),
    ("Ada Lovelace", "The notes were written by Ada Lovelace in 1843.", ""),
    ("São Tomé", "SAO TOME", ""),
    ("Łódź", "It is Lodz.", ""),
    ("The Hague", "hague", ""),
    ("an oboe", "**The oboe**", ""),
    ("in the stomach", "The stomach does it.", ""),
    ("Lisbon", r"\text{Lisbon}", ""),
    ("non-stop", "The flight is nonstop.", ""),
    ("U.S.A.", "the USA", ""),
    ("Hadrian's Wall", "Hadrian’s wall", ""),
    ("Marks & Spencer", "Marks and Spencer", ""),
    ("Apollo 13", "It was Apollo thirteen.", ""),
    ("the Fifth Symphony", "his 5th symphony", ""),
    ("the raid of 9 October 2019", "the raid of October 9th, 2019", ""),
    ("Ada Lovelace", "They were written byAda Lovelace3.", ""),
    ("C++", "It is written in C++.", ""),
    ("Oslo", "It is not Bergen but Oslo.", ""),
    ("Oslo", "There is no doubt that it is Oslo.", ""),
    ("Oslo", "Not only Oslo has one.", ""),
    ("Oslo", "It might be Oslo. Yes, the seat is Oslo.", ""),
    ("World Health Organization", "The World Health Organization, or WHO, did.", ""),
    ("red, green and blue", "Blue, red, and green.", ""),
    ("iron; tin; lead", "- lead\n- iron\n- tin", ""),
    ("iron, tin", "1. Tin\n2. Iron", "Name them in any order."),
    ("egg, larva, pupa", "First the egg, then the larva, and last the pupa.", "List the stages in order."),
    ("长江", "中国最长的河流是长江。", ""),
    ("北京", "不是上海，而是北京。", ""),
    ("第三次浪潮", "这本书叫《第3次浪潮》", ""),
    ("造纸术、火药、指南针", "指南针、造纸术和火药", ""),
    ("서울", "수도는 서울입니다.", ""),
    ("दिल्ली", "राजधानी दिल्ली है", ""),
    (") ]", "It needs `)]`.", ""),
    (") ]", "[ ( { } ) ]", "Close the brackets: [ ( { }"),
    ("infinitely many", r"\infty", ""),
    ("开普敦", "南非开普敦", ""),
    ("H2O", r"\text{H}_2\text{O}", ""),
    ("calm", 'The name means "calm" or "still".', ""),
    ("→", "The sign is → here", ""),
    (EXAM, EXAM.lower().rstrip("?"), ""),
]

DOUBTFUL = [
    ("Hopper, Grace", "Grace Hopper", WHO),
    ("Congo", "Congo-Kinshasa", ""),
    ("volcanoes", "It is a volcano.", ""),
    ("colour centre", "color centers", ""),
    ("Henry VIII", "Henry the Eighth", ""),
    ("Grace Brewster Hopper", "It was Grace Hopper.", ""),
    ("Grace Hopper", "Rear Admiral Grace B. Hopper", WHO),
    ("John Ronald Reuel Tolkien", "J. R. R. Tolkien wrote it.", ""),
    ("Dr. Jane Goodall", "Jane Goodall", ""),
    ("Ludwig van Beethoven", "It was composed by Beethoven.", WHO),
    ("ribonucleic acid (RNA)", "RNA", ""),
    ("Mercury (planet)", "Mercury", ""),
    ("sofa or couch", "a couch", ""),
    ("Graz, Austria", "In Graz.", "Where was she born?"),
    ("the city of Graz", "Graz", ""),
    ("the Indian Ocean", "Indian", "Which ocean is the warmest?"),
    ("the Greek poet Sappho", "Sappho, a Greek, wrote it.", WHO),
    ("inflammation of the liver", "liver inflammation", ""),
    ("between 1618 and 1648", "It began in 1618 and ended in 1648.", ""),
    ("Oslo", "Oslo is larger than Bergen.", "Which is larger, Oslo or Bergen?"),
    ("Norway", "Northern Norway", ""),
    ("7:45 pm", "7:45", ""),
    ("Oslo", "Oslo and Bergen", ""),
    ("No, because the offer had lapsed.", "No. It came too late.", "Is there a contract?"),
    (CHLOROPHYLL, "Their chlorophyll reflects those wavelengths, having absorbed the others.", WHY),
    ("sofa or couch", "a couch or sofa", ""),
    ("a kind of lichen", "lichen", ""),
    ("Ann has a winning strategy.", "Ann", "Does Ann or Bo win?"),
    ("Mount Kenya", "Mt. Kenya", ""),
    ("President Lincoln", "Abraham Lincoln", WHO),
    ("杭州市", "杭州", ""),
    ("艾萨克·牛顿", "是牛顿提出的", ""),
    ("光合作用的产物", "光合作用产物", ""),
    ("叶绿素吸收红光和蓝光，反射绿光", "因为绿光被叶绿素反射，红光和蓝光则被吸收", "叶子为什么是绿色的？"),
]

WRONG = [
    ("xyz", "xyz+1", ""),
    ("Wages rise and rents fall", "Wages fall and rents rise", "What happens?"),
    ("Virginia", "West Virginia", ""),
    ("New York", "New Yorker", ""),
    ("George H. W. Bush", "George W. Bush", WHO),
    ("Paul Simon", "Paula Simon", WHO),
    ("Mario Rossi", "Maria Rossi", WHO),
    ("US", "Uncle Sam", ""),
    ("Ibsen", "Ibsen did not write it; Hamsun did.", WHO),
    ("Oslo", "Oslo/Bergen", ""),
    ("Oslo", "Bergen / Oslo", ""),
    ("4R", "4R+1", ""),
    ("4R", "The length is 4R + 1 in all.", ""),
    ("M-1", "2M-1", ""),
    ("M-1", "It is M+1 in all.", ""),
    ("k!", "k", ""),
    ("xy", "x+y", ""),
    ("三氧化硫", "三氧化铬", ""),
    ("third estate", "3", ""),
    ("7:45 pm", "07:45", ""),
    ("19:45", "7:45 am", ""),
    ("['la', 'la']", "la", ""),
    ("ant", "The animal is an elephant.", ""),
    ("Java", "JavaScript", ""),
    ("C", "C++", ""),
    ("carbon monoxide (CO)", "CO2", ""),
    ("vitamin A", "vitamin C", ""),
    ("A minor", "D minor", ""),
    ("US", "Nobody told us.", ""),
    ("Austria", "Australia", ""),
    ("nitrate", "nitrite", ""),
    ("Apollo 13", "Apollo 11", "Which Apollo mission was it?"),
    ("Henry VIII", "Henry VII", WHO),
    ("Oslo", "It is not Oslo; it is Bergen.", ""),
    ("Oslo", "It isn't in **Oslo**.", ""),
    ("Oslo", "I don't think it is Oslo.", ""),
    ("Oslo", "Bergen rather than Oslo", ""),
    ("Oslo", "Oslo is not the answer.", ""),
    ("Oslo", "Many say Oslo, but it is not Oslo.", ""),
    ("Ibsen", "It was not written by Ibsen.", ""),
    ("renewable", "It is non-renewable.", ""),
    ("not guilty", "guilty", "What was the verdict?"),
    ("Oslo", "Oslo or Bergen", ""),
    ("Oslo", "Bergen or Oslo", ""),
    ("Oslo", "Oslo, Bergen, or Narvik", ""),
    ("Oslo", "It could be Oslo.", ""),
    ("Oslo", "Bergen, Oslo, Narvik", ""),
    ("Marie Curie", "Pierre Curie", WHO),
    ("Marie Curie", "Marie Antoinette", WHO),
    ("Michelle Obama", "Michelle Williams", "Who is Obama's wife?"),
    ("John Quincy Adams", "John Couch Adams", WHO),
    ("George W. Bush", "George H. W. Bush", WHO),
    ("Sammy Davis Jr.", "Sammy Davis Sr.", WHO),
    ("South Korea", "Korea", "Who won?"),
    ("New York", "York is not a large city, but it is new to me.", ""),
    ("Kansas City", "Kansas", "Where is it?"),
    ("Mercury (planet)", "a planet", ""),
    ("Graz, Austria", "Austria", "Where was she born?"),
    ("Paris, France", "Paris, Texas", "Where is it?"),
    ("red blood cells", "white blood cells", "What carries oxygen?"),
    ("sulfuric acid", "acid", "What is in the battery?"),
    ("before the war", "after the war", "When was it built?"),
    ("water to ice", "It turns ice to water.", ""),
    ("between 1618 and 1648", "from 1618 to 1650", ""),
    ("red, green and blue", "red and green", ""),
    ("red, green", "They are red, green and blue.", ""),
    ("red, green", "red, but not green", ""),
    ("egg, larva, pupa", "egg, pupa, larva", "List the stages in order."),
    ("[Ann, Bo, Cy]", "[Bo, Ann, Cy]", ""),
    ("No, because the offer had lapsed.", "Yes, although the offer had lapsed.", "Is there a contract?"),
    (CHLOROPHYLL, CHLOROPHYLL.replace("blue", "yellow"), WHY),
    (CHLOROPHYLL, CHLOROPHYLL.replace("absorbs", "never absorbs"), WHY),
    (
        "Prices rise when the money supply grows quickly.",
        "A quick change in money supply makes prices fall.",
        "Why?",
    ),
    (EXAM, EXAM.replace("spring", "winter"), ""),
    (EXAM, EXAM.replace("rivers", "river"), ""),
    (EXAM, EXAM.replace("following ", ""), "Transcribe the page."),
    ("下列哪一条河流向北注入北冰洋？", "下列哪一条河流向南注入北冰洋？", ""),
    ("Ann has a winning strategy.", "Bo", "Does Ann or Bo win?"),
    ("Ann has no winning strategy.", "Ann", "Does Ann or Bo win?"),
    ("fig kiwi plum pear", "kiwi fig plum pear", "Sort these words: plum fig pear kiwi"),
    ("2 wins 3 draws", "3 wins 2 draws", ""),
    ("Apollo 13", "Apollo", "What was it?"),
    (") ]", "] ) ]", ""),
    (">", "< ( ) > )", ""),
    ("k", "k + 1", ""),
    ("Queen Mary", "King Mary", WHO),
    ("plan B", "plan C", "Is it plan B or plan C?"),
    ("Oslo", "That means it is Oslo or Bergen.", ""),
    ("What is the area of Peru?", "What is the size of Peru?", "Transcribe the page."),
    ("Oslo", "It is no longer Oslo.", ""),
    ("Oslo", "Oslo? No, Bergen.", ""),
    ("relevant", "not_relevant", ""),
    ("relevant", "It is not really relevant.", ""),
    ("('a', 'b')", "('b', 'a')", ""),
    ("北京", "不是北京，是上海。", ""),
    ("北京", "北京或上海", ""),
    ("北京", "可能是北京", ""),
    ("上海", "海上", ""),
    ("五年级", "十五年级", ""),
    ("造纸术、火药、指南针", "造纸术和火药", ""),
]


@pytest.mark.parametrize(("reference", "answer", "question"), SURE)
def test_passes(reference, answer, question):
    result = score(answer, reference, question=question)
    assert (result.passed, bool(result.risk)) == (True, False), result.reason


@pytest.mark.parametrize(("reference", "answer", "question"), DOUBTFUL)
def test_passes_with_a_flag(reference, answer, question):
    result = score(answer, reference, question=question)
    assert (result.passed, bool(result.risk)) == (True, True), result.reason


@pytest.mark.parametrize(("reference", "answer", "question"), WRONG)
def test_fails(reference, answer, question):
    result = score(answer, reference, question=question)
    assert not result.passed, result.reason


@pytest.mark.parametrize(
    ("reference", "answer", "cause", "reason"),
    [
        ("Oslo", "Not Oslo.", "unrelated", "The answer denies Oslo."),
        ("Oslo", "Oslo or Bergen", "no-answer", "The answer gives Oslo only as a possibility."),
        ("iron, tin, lead", "tin and iron", "truncated", "The answer lacks lead."),
        ("iron, tin", "tin, iron, zinc", "extra-after", "The answer also lists zinc."),
    ],
)
def test_a_failure_says_what_is_wrong(reference, answer, cause, reason):
    result = score(answer, reference)
    assert (result.cause, result.reason) == (cause, reason)


@pytest.mark.parametrize(
    ("reference", "answer", "doubt"),
    [
        ("8 m", "8", "only one side has a unit: 8 m against 8"),
        ("2/3", "0.67", "one side is rounded: 2/3 against 0.67"),
        ("Ann B. Lee", "Ann Lee", "the name has another form: Ann B. Lee against Ann Lee"),
    ],
)
def test_a_risk_gives_its_evidence(reference, answer, doubt):
    assert score(answer, reference).risk == f"{doubt} (passed by answer)"


@pytest.mark.parametrize(
    "piece", ["not tin or ", "tin, ", "(", "\ud800", "May 1 ", "锡、", "9", "\u0301\u0316"]
)
def test_a_long_repetitive_answer_fails_cleanly(piece):
    for reference in ("tin and lead", "Ann B. Tin", "9 May 2020", '{"tin": 1}'):
        assert not score(piece * 5000, reference, question=WHO).passed
