"""The wording by which a response refuses, concludes, rules a value out, changes its mind or breaks off."""

from stemreview.scorer.answers.extraction.prose import outer_sentences
from stemreview.scorer.answers.matching import shown
from stemreview.scorer.judgement import NoAnswer
from stemreview.scorer.patterns import pattern

REFUSES = NoAnswer("The response declines to answer")
CUT_OFF = NoAnswer("The response is cut off before its answer")
TAKEN_BACK = NoAnswer("The response takes its answer back")

_NOT = r"(?: ?not|n['’]t)"
_CANNOT = (
    rf"\b(?:I|we|one) (?:\w+ly )?(?:can|ca|could|wo){_NOT}|\b(?:can|ca){_NOT} be"
    r"|\b(?:impossible|not possible|unable|not able|no way) to"
)
_FIND_OUT = (
    r"answer|determin|tell|say|provid|giv|help|assist|find|found|calculat|comput|solv|know|identif|conclud"
    r"|infer|deduc|see\b|view|access|ascertain|predict|confirm|choose|decide"
)
_DOES_NOT_KNOW = (
    rf"\bI do{_NOT} know|\bI(?:['’]m| am) (?:not sure|not certain|unsure)|\bI have no (?:idea|way)"
    r"|\bno(?: one|body) knows|(?:^|that )it depends\b|\bunanswerable\b"
)
_LACKS = rf"\b(?:I do{_NOT} have|does{_NOT} (?:provide|contain|give)|insufficient|need (?:more|additional))"
_LACKS_INFORMATION = (
    rf"(?:{_LACKS}|{_NOT} (?:\w+ )?(?:enough|sufficient)) (?:[\w-]+ ){{0,2}}"
    r"(?:information|access|context|data)"
    r"|\binformation is (?:needed|required|insufficient|missing)|\bplease provide\b"
)
REFUSAL = pattern(
    rf"(?i)(?:{_CANNOT}) (?:\w+ly )?(?:{_FIND_OUT})|{_DOES_NOT_KNOW}|{_LACKS_INFORMATION}"
    r"|[无無]法(?:确定|確定|回答|计算|判断|得出|给出|提供)|不知道|不能?确定|[信条][息件]不足"
)
UNKNOWN = pattern(
    r"(?i)\W*(?:text\W*)?(?:unknown|unclear|uncertain|undetermined|indeterminate|not (?:known|clear|given)"
    r"|none of the|n/a\b|no (?:correct )?answer|not? (?:enough|sufficient))"
)
"""What stands in the place of an answer to say that there is none."""

# These match the start of a sentence.
_COURTESY = pattern(
    r"(?i)\W*(?:I hope|hope (?:this|that)|let me know|please let|is there anything|feel free|do you have any"
    r"|would you like|if you (?:have|need|want|can|could)|I(?:['’]m| am) sorry\W*$|I apologi[sz]e[^,;]*$"
    r"|thank|(?:sure|okay|certainly|of course)\W*(?:$|I can help|I['’]d be|here.*:$)|希望|如果[你您])"
)
CONCLUDES = pattern(
    r"(?i)\W*(?:(?:therefore|thus|hence|so|consequently|finally|overall|in (?:conclusion|summary|total|all)"
    r"|to conclude|conclusion|altogether|as a result|this (?:means|gives|leaves)|that (?:means|leaves))\b"
    r"|所以|因此|故|综上|綜上|由此|可见|∴)"
)
ASIDE = pattern(
    r"(?i)\W*(?:(?:note|please note|for (?:example|instance|comparison|reference)|e\.g|check|verif\w+"
    r"|(?:to|we can) (?:double.)?(?:check|verify|confirm)|if|this is because|because|recall|source"
    r"|confidence|let|suppose|assum\w+)\b|注意|例如|验证|检验|如果)"
)
OFFERS_ANOTHER = pattern(
    r"(?i)\W*(?:or\b|alternatively|another possib|it (?:could|might|may) also be"
    r"|(?:but|however),? it (?:could|might|may) (?:also )?be|也可能|或者)[^=]*$"
)
PLANS = pattern(
    r"(?i)\W*(?:to \w+ |let|first|we (?:need|are|have|know|can|will|want)|given|okay|the question|要|首先)"
)
CONTRASTS = pattern(r"(?i)\b(?:but|however)\b|但|不过")

# This matches the text before a value.
_NEGATION = (
    r"\b(?:not|never|neither|nor|cannot|rather than|instead of|anything but|eliminat\w+|rules? out)|n['’]t"
    rf"|\b(?:do|does|did|would){_NOT} [a-z]+|\b(?:wrong|mistake) (?:to say|answer is)"
)
_DISBELIEF = r"(?:\bnot|n['’]t) (?:think|believe)(?: \w+){1,4}(?: is| are|['’]s)"
_SMALL_WORD = r"be|an?|the|even|option|choice|answer|exactly|equal to|in|on|选项"
NEGATES = pattern(
    rf"(?i)(?:{_NEGATION}|{_DISBELIEF}|\\neq?|≠|!=|不是|并非|而非|不等于|不为|不[应能]?选|排除)"
    rf"""[ *]*(?:(?:{_SMALL_WORD}) ?){{0,3}}[ *$"'(\\]*$"""
)

# These match the text after a value.
_END_OF_VALUE = r"""[*$"') ]*(?:选?项(?:表述|说法)?[均都]?)?"""
REJECTS = pattern(
    rf"(?i){_END_OF_VALUE}(?:(?:is|are|was|seems|[:-]) (?:also |clearly )?\**"
    r"(?:incorrect|wrong|false|invalid|out\b|ruled out|eliminated)"
    rf"|(?:is|are|can|ca){_NOT} (?:be )?(?:correct|right|true|it\b|the answer)"
    r"|是?(?:错|錯|不正确|不对|不符合))"
)
AFFIRMS = pattern(
    rf"(?i){_END_OF_VALUE}(?:(?:is|are|would be|seems|must be|as|the|[:-]) (?:the |my )?(?:only |most )?\**"
    r"(?:correct|right|best|answer|true|valid|appropriate|accurate|closest)\b|是?(?:正确|正確|对的|符合|最))"
)

_PAUSE = r"(?:wait|oops|hmm+)\b[,.!—… -]*+(?![\d$\\]|[^.\n]{0,40}(?:check|verif|confirm|sure))"
_RETRACTION = pattern(
    rf"(?i)\b(?:{_PAUSE}|actually,? (?:no\b|it['’ ]|the answer|I\b)|no, (?:wait|it['’ ])"
    r"|correction\**:"
    r"|I (?:made an? (?:\w+ )?(?:mistake|error)|was wrong|mis\w+|meant?\b)|scratch that"
    r"|(?:that|this)(?:['’]s| is| was) (?:wrong|incorrect|not right|not correct|a mistake)"
    r"|on (?:second thought|reflection))|等等[，,]|不对[，,。]|[算弄搞]错了|更正"
)
_BREAKS_OFF = r"\.\.\.|…|[—–]| -|(?<=[\d%A-Z]),|(?<=[\d%])\."
# After "sorry" or "wait", a word in small letters is a remark and no new answer.
_CORRECTS = (
    r"(?i:(?:no,? wait|wait,? no),?|no[,!]|I mean,?|make that)"
    r"|(?i:wait|sorry|oops)[,!](?! [a-z])|actually,?(?= \d)"
)
_CORRECTION = pattern(
    rf"(?:{_BREAKS_OFF}) ?(?:(?:{_CORRECTS}) )++"
    r"(?!(?i:yes|no|not|maybe|it|that|I)\b)([^\s,]{1,40}(?: [^\s,]{1,40})?)\s*$"
)
_REPORTED = pattern(r"(?i)(?:\b(?:some|many|people|others) (?:say|think|claim)\b[^.]*|\bif )$")
"""What follows this takes back nothing of the response's own."""
_ADMITS_ERROR = pattern(
    r"(?i)(?:(?!\. ).){0,50}"
    r"(?:wrong|incorrect|mistake|error|not right|not correct|\bno\b|meant|scratch|不对|错)"
)
_LINKING_WORD = r"the|an|of|to|and|or|but|is|are|be|we|that|with|by|for|in|as|so|then|if|because"
_OPEN_VERB = pattern(
    r"\b(?:says|states|claims|suggests|shows|means|gives|gets?|equals|ha(?:s|ve)|was|were)(?: a)?$"
)
_OBJECT_FIRST = pattern(r"\b(?:what|how|as|that|which|who|all|so|it)\b[^.]*$")
"""After one of these a verb may end the sentence, as in "5 is all she has"."""
_DANGLING = pattern(rf"(?:[,:=+×/({{\\，：、]|\s[-*]|\b(?<!\d\s)(?:{_LINKING_WORD})|\\boxed\{{[^{{}}]*)$")


def hedge(first: str, second: str) -> NoAnswer:
    return NoAnswer(f"The response hedges between {shown(first)} and {shown(second)}")


def only_rules_out(value: str) -> NoAnswer:
    return NoAnswer(f"The response only rules out {shown(value)}")


def statements(text: str, span: slice) -> list[slice]:
    """The sentences where a conclusion may stand, without courtesies such as "I hope this helps"."""
    return [part for part in outer_sentences(text, span) if not _COURTESY.match(text[part])]


def second_thoughts(text: str, start: int, stop: int) -> slice | None:
    """The rest of the text, if it soon calls into question what was said before `start`."""
    found = _RETRACTION.search(text, start, min(stop, start + 400)) if stop - start > 8 else None
    if found is None or _REPORTED.search(text, start, found.start()):
        return None
    return slice(found.start(), stop)


def correction(text: str, start: int, stop: int) -> slice | None:
    """The word or two with which a text ends by correcting itself, as in "18... no, 16"."""
    found = _CORRECTION.search(text, max(start, stop - 120), stop)
    return slice(*found.span(1)) if found else None


def admits_error(text: str, thoughts: slice) -> bool:
    """Whether second thoughts withdraw the answer, and do not only look at it again."""
    return bool(_ADMITS_ERROR.match(text, thoughts.start))


def is_cut_off(text: str) -> bool:
    """Whether the text stops in the middle of a sentence or a formula."""
    line = text[-300:].rstrip().rpartition("\n")[2]
    if line.endswith((".", "!", "?", "。")):
        return False
    if _OPEN_VERB.search(line[-20:]) and not _OBJECT_FIRST.search(line[-60:]):
        return True
    return bool(_DANGLING.search(line[-100:])) or line.count("(") > line.count(")")


def trails_off(text: str) -> bool:
    """Whether a text that ends its other sentences with a full stop has none after its last words."""
    before, _, last = text[-600:].rstrip().replace(".\n", ". ").rpartition(". ")
    last = last.rpartition("\n")[2]
    return bool(before) and last[:1].isalpha() and last[-1:].islower() and last.count(" ") > 2
