"""Answers that are yes or no, in any usual spelling or as a sentence that restates the question."""

from functools import partial

from stemreview.scorer.answers.extraction import stance
from stemreview.scorer.answers.extraction.picking import Sought
from stemreview.scorer.answers.extraction.prose import asked_words, content_words, overlap
from stemreview.scorer.answers.extraction.values import find_value
from stemreview.scorer.answers.matching import Matching, doubted, shown
from stemreview.scorer.judgement import Cause, Judgement, NoAnswer
from stemreview.scorer.patterns import pattern

_IN_REFERENCES = {
    **dict.fromkeys(("yes", "true", "是", "是的", "对", "對", "正确", "正確"), True),
    **dict.fromkeys(("no", "false", "否", "不是", "错", "錯", "错误", "錯誤", "不对", "不正确"), False),
}
_YES = "y|t|yeah|yep|correct|right|of course|certainly|absolutely|oui|sí|ja|对的|能|会|有|可以|✓|√"
_NO = "n|f|nope|incorrect|wrong|untrue|not true|not correct|non|nein|不|不能|不会|没有|不可以|✗|×"
_YES += "|definitely|i think so"
_NO += "|of course not|certainly not|absolutely not|definitely not|not at all|i dont think so"
_IN_ANSWERS = _IN_REFERENCES | dict.fromkeys(_YES.split("|"), True) | dict.fromkeys(_NO.split("|"), False)
_FORMATTING = pattern(r"\\(?:boxed|text\w*|math\w+)|[*_`$\"'“”()\[\]{}\\.。!！]")
# These are answers where they stand apart, and not in "no doubt" or "a true story".
_NO_ALONE = r"""\bno(?=[*"'”$}]*(?:[,.;:!)\n]|$| (?:[-–—(]|(?:or|because|since|as|it|the|and yes)\b)))"""
_TRUE_ALONE = r"\b(?:not )?(?:true|false)\b(?! (?!(?:or|because|since|as|that|and|for|in)\b)[a-z])"
_CORRECT_ALONE = r"(?:^|(?<=is )|(?<=is \*\*))(?:not |in)?correct(?=\W*$|[,.])"
_CHINESE_ALONE = (
    r"(?:^|(?<=[，：:是为*]))(?:不?(?:是|对|正确|能|会|可以)|否|错误?|没有|不)(?=的?(?:[，。！,.*]|$))"
    r"|(?<![是否不])(?:不?正确|错误)(?=的?[。，]?$)"
)
_MENTION = pattern(
    rf"(?i)\b(?:yes|yeah|yep|nope)\b|{_NO_ALONE}|{_TRUE_ALONE}|{_CORRECT_ALONE}|{_CHINESE_ALONE}"
)
_YES_NO_QUESTION = pattern(
    r"(?i)(?:^|[.?,:\n] *)(?:is|are|was|were|do|does|did|can|could|will|would|should|has|have|had|must)\b"
    r"[^?\n]{1,400}(?:\?|$)|是否|吗"
)
_NEGATION = pattern(r"(?i)\b(?:not|no|never|cannot|neither|none)\b|n['’]t\b|不|没")
_UNSURE = pattern(r"(?i)\b(?:whether|if|may|might|maybe|perhaps|unclear|depends|to determine)\b|是否|可能")
_CLAUSE_END = pattern(r"(?i)[,;] (?:as|but|which|while|with|and)\b| (?:because|since)\b|;")
_MORE = pattern(r"(?i)\b(?:(more|greater|larger|higher|bigger)|fewer|less|smaller|lower)\b")


def meaning(reference: str) -> bool | None:
    return _IN_REFERENCES.get(_word(reference))


def _word(text: str) -> str:
    return _FORMATTING.sub("", text).strip().casefold() if len(text) < 60 else ""


def recognise(reference: str) -> bool:
    return meaning(reference) is not None


def sought(question: str) -> Sought:
    def same(first: str, second: str) -> bool:
        return read(first, question) == read(second, question)

    return Sought("yes or no", partial(mentions, question), same, question)


def mentions(question: str, sentence: str) -> list[slice]:
    """The words for yes and no, or else the whole sentence if it restates the question."""
    words = [slice(*found.span()) for found in _MENTION.finditer(sentence)]
    return words if words or _restated(sentence, question) is None else [slice(0, len(sentence))]


def read(answer: str, question: str) -> bool | None:
    said = _IN_ANSWERS.get(_word(answer))
    if said is not None or len(answer) > 1500 or _MENTION.search(answer):
        return said
    return _restated(answer, question)


def _restated(sentence: str, question: str) -> bool | None:
    """What "Penguins do not fly" says to "Do penguins fly?"."""
    asking = [found[0] for found in _YES_NO_QUESTION.finditer(question[-1000:])]
    if not asking or sentence.endswith(("?", "？", ":")) or stance.PLANS.match(sentence):
        return None
    clause = max(_CLAUSE_END.split(sentence), key=lambda clause: overlap(clause, question))
    if overlap(clause, question) < (1 if len(asked_words(question)) < 3 else 0.7):
        return None
    if _UNSURE.search(clause) or stance.REFUSAL.search(sentence):
        return None
    asked = question[-1000:] if asking[-1] in ("是否", "吗") else asking[-1]
    agrees = bool(_NEGATION.search(clause)) == bool(_NEGATION.search(asked))
    return agrees != _reverses_comparison(clause, asked)


def _reverses_comparison(clause: str, asked: str) -> bool:
    """Whether it says "fewer" for "more", or swaps the two things that are compared, but not both."""
    words = _MORE.search(clause), _MORE.search(asked)
    if not (words[0] and words[1] and " than " in clause and " than " in asked):
        return False
    right = content_words(clause.rpartition(" than ")[2])
    first, second = map(content_words, asked.rsplit(" than ", 1))
    swapped = len(right & first) > len(right & second)
    return swapped != (bool(words[0][1]) != bool(words[1][1]))


def judge(reference: str, answer: str, matching: Matching) -> Judgement:
    question = matching.question.text
    said = read(answer, question)
    if said is None:
        found = find_value(answer, sought(question))
        if isinstance(found, NoAnswer):
            return Judgement(False, found.reason, cause=Cause.NO_ANSWER)
        answer = answer[found]
        said = read(answer, question)
    if said is None:
        return Judgement(False, f"{shown(answer)} is neither yes nor no", cause=Cause.NO_ANSWER)
    if said != meaning(reference):
        return Judgement(
            False, f"{shown(answer)} is the opposite of {shown(reference)}", cause=Cause.UNRELATED
        )
    restates = _word(answer) not in _IN_ANSWERS
    doubt = doubted("the answer only restates the question", reference, answer) if restates else None
    return Judgement(True, f"{shown(answer)} means {shown(reference)}", doubt)
