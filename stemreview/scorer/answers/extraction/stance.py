"""The wording by which a response refuses, rules a value out, takes an answer back or breaks off."""

from stemreview.scorer.answers.matching import shown
from stemreview.scorer.answers.patterns import pattern
from stemreview.scorer.judgement import NoAnswer

REFUSES = NoAnswer("The response declines to answer")
CUT_OFF = NoAnswer("The response is cut off before its answer")
TAKEN_BACK = NoAnswer("The response takes its answer back")

_FIND_OUT = (
    r"(?:answer|determin|tell|say|provid|giv|help|assist|find|found|calculat|comput|solv|know|identif|"
    r"conclud|infer|deduc|see\b|view|access|ascertain|predict|confirm)"
)
REFUSAL = pattern(
    rf"""(?xi)
      \b(?:I|we|one)(?:['’]m|[ ]am|[ ]are)?[ ](?:\w+ly[ ])?
        (?:can(?:not|['’]t|[ ]not)|could(?:n['’]t|[ ]not)|won['’]t|(?:was[ ])?(?:unable|not[ ]able)[ ]to)
        [ ](?:\w+ly[ ])?{_FIND_OUT}
    | \bI[ ](?:do[ ]not|don['’]t)[ ](?:know|have[ ](?:\w+[ ]){{0,2}}(?:information|access|context|data))
    | \bI(?:['’]m|[ ]am)[ ](?:not[ ](?:sure|certain)|unsure) | \bI[ ]have[ ]no[ ](?:idea|way)
    | \b(?:(?:impossible|not[ ]possible|unable|no[ ]way)[ ]to|can(?:not|['’]t)[ ]be)[ ](?:\w+ly[ ])?
        {_FIND_OUT}
    | \b(?:not|n['’]t)[ ](?:\w+[ ])?(?:enough|sufficient)[ ](?:information|context|data|detail)
    | \b(?:insufficient|need[ ](?:more|additional))[ ](?:information|context|data)
    | \binformation[ ]is[ ](?:needed|required|insufficient|missing)
    | \bdoes(?:[ ]not|n['’]t)[ ](?:provide|contain|give)[ ](?:\w+[ ]){{0,2}}information
    | \bplease[ ]provide\b | \bunanswerable\b
    | [无無]法(?:确定|確定|回答|计算|判断|得出|给出|提供) | 不知道 | 不能确定 | [信条][息件]不足"""
)
ABSTENTION = pattern(
    r"(?i)\W*(?:text\W*)?(?:unknown|unclear|uncertain|undetermined|indeterminate|not (?:known|clear|given)"
    r"|none of the|n/a\b|no (?:correct )?answer|not? (?:enough|sufficient))"
)
"""What stands where an answer was announced, or in a reference, to say that there is none."""

COURTESY = pattern(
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
    r"|(?:to|we can|let me) (?:double.)?(?:check|verify|confirm)|if|this is because|because|recall|source"
    r"|confidence|let|suppose|assum\w+)\b|注意|例如|验证|检验|如果)"
)
CONTRASTS = pattern(r"(?i)\b(?:but|however)\b|但")
OFFERS_ANOTHER = pattern(
    r"(?i)\W*(?:or\b|alternatively|another possib|it (?:could|might|may) also be"
    r"|(?:but|however|though),? it (?:could|might|may) (?:also )?be|也可能|或者)"
)
PLANS = pattern(
    r"(?i)\W*(?:to \w+ |let|first|we (?:need|are|have|know|can|will|want)|given|okay|the question|要|首先)"
)

_ARTICLES = r"(?:(?:be|an?|the|option|choice|answer|exactly|equal[ ]to|in|on|选项)[ ]?){0,3}"
NEGATES = pattern(
    rf"""(?xi) (?: (?: \b(?:not|never|neither|nor|cannot|rather[ ]than|instead[ ]of|eliminat\w+|rules?[ ]out)
      | (?:\bnot|n['’]t)[ ](?:think|believe)(?:[ ]\w+){{1,4}}[ ](?:is|are) | n['’]t | \\neq? | ≠ | != ) [ *]*
      | 不是 | 并非 | 而非 | 不等于 | 不为 | 不[应能]?选 | 排除 )
    {_ARTICLES} [ *$"'(\\]* $"""
)
"""It ends where a value that is ruled out begins."""
REJECTS = pattern(
    r"""(?xi) [*$"') ]* (?: 选?项 (?:表述|说法)? [均都]? )? (?: (?:is|are|was|seems)[ ](?:also[ ]|clearly[ ])?
        (?:incorrect|wrong|false|invalid|out\b|ruled[ ]out|eliminated
          |not[ ](?:correct|right|true|the[ ]answer))
      | (?:isn['’]t|can(?:not|['’]t)[ ]be)[ ](?:correct|right|it|the[ ]answer) | [:-][ ]\**(?:incorrect|wrong)
      | 是?(?:错|錯|不正确|不对|不符合) )"""
)
"""It begins where a value that is ruled out ends."""
AFFIRMS = pattern(
    r"""(?xi) [*$"') ]* (?: 选?项 (?:表述|说法)? [均都]? )? (?:
        (?:(?:is|are|would[ ]be|seems|must[ ]be|as)[ ](?:the[ ]|my[ ]|our[ ])?|the[ ])(?:only[ ]|most[ ])?
        (?:correct|right|best|answer|true|valid|appropriate|accurate|closest)\b
      | [:-][ ]\**correct | 是?(?:正确|正確|对的|符合|最)) """
)
ASKS_FOR_FAULT = pattern(
    r"\bNOT\b|(?i:\b(?:incorrect|false|wrong|invalid|except|is not)\b)|错误|不正确|不符合"
)

_RETRACTION = pattern(
    r"""(?xi) \b(?: (?:wait|oops|hmm+)\b[,.!—… -]*+(?![\d$\\]|[^.\n]{0,40}(?:check|verif|confirm|sure))
      | actually,[ ](?:no\b|it['’ ]|the[ ]answer|I\b) | no,[ ](?:wait|it['’ ]|that) | correction\b\**:
      | I[ ](?:made[ ]an?[ ](?:\w+[ ])?(?:mistake|error)|was[ ]wrong|mis\w+|meant?\b)
      | (?:that|this)(?:['’]s|[ ]is|[ ]was)[ ](?:wrong|incorrect|not[ ](?:right|correct)|a[ ]mistake)
      | scratch[ ]that | on[ ](?:second[ ]thought|reflection) )
    | 等等[，,] | 不对[，,。] | 我?[算弄搞]错了 | 更正"""
)
_ADMITS_ERROR = pattern(r"(?i)wrong|incorrect|mistake|error|not (?:right|correct)|\bno\b|scratch|不对|错")
_DANGLING = pattern(
    r"(?:[,:=+×/({\\，：、]|\s[-*]|\b(?<!\d\s)(?:the|an|of|to|and|or|is|are|be|we|that|with|by|for|in|as|so|then|if)"
    r"|\\boxed\{[^{}]{0,80})$"
)


def only_rules_out(value: str) -> NoAnswer:
    return NoAnswer(f"The response only rules out {shown(value)}")


def retraction(text: str, start: int, stop: int) -> int | None:
    """Where the response has second thoughts about what it said before `start`."""
    found = _RETRACTION.search(text, start, min(stop, start + 400)) if stop - start > 8 else None
    return found.start() if found else None


def admits_error(text: str, start: int) -> bool:
    """Whether second thoughts withdraw the answer, and do not only look at it again."""
    return bool(_ADMITS_ERROR.search(text[start : start + 60].partition(". ")[0]))


def is_cut_off(text: str) -> bool:
    """Whether the text stops in the middle of a sentence or a formula."""
    line = text[-300:].rstrip().rpartition("\n")[2]
    if line.endswith((".", "!", "?", "。")):
        return False
    return bool(_DANGLING.search(line[-100:])) or line.count("(") > line.count(")")


def trails_off(text: str) -> bool:
    """Whether a text that ends its other sentences with a full stop has none after its last words."""
    before, stop, last = text[-600:].rstrip().replace(".\n", ". ").rpartition(". ")
    last = last.rpartition("\n")[2]
    return bool(before and stop) and last[:1].isalpha() and last[-1:].islower() and last.count(" ") > 2


def abstains(reference: str) -> bool:
    """Whether the right answer is that there is none."""
    return bool(ABSTENTION.match(reference[:200]) or REFUSAL.search(reference[:200]))
