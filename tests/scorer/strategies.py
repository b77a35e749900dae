"""Texts and pipelines that are hard on the fast path."""

from hypothesis import strategies as st

from stemreview.scorer import TEXT_RULES, MappingStage, Pipeline, RegexStage, Row

PIECES = [
    *"aAb1. ,\n\0\1Σσς'İßｶﾞ가각\u1100\u1161\u11a8\u0301\u0323\u0338=é後后，。\u3000\u200b\ud800\udfff‾㎏①…😀",
    *("the", "an ", "1.", "2、", "text:", "1,000", ".50", "\\boxed{", "}", "<think>", "</think>", "Answer: "),
]
CUSTOM = (
    RegexStage("cut", r"\..*", side="reference"),
    RegexStage("anchored", r"^a|b$", "\0"),
    RegexStage("fill", r"\A\Z", "a", side="prediction"),
    MappingStage("swap", (("a", "b"), ("ab", "Σ")), side="prediction"),
)

texts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
pipelines = st.builds(
    Pipeline,
    st.lists(st.sampled_from(Pipeline(custom=CUSTOM).usable), unique=True, max_size=7).map(tuple),
    st.sampled_from(list(TEXT_RULES)),
    st.just(CUSTOM),
)


@st.composite
def rows(draw):
    references = draw(st.lists(texts, max_size=3).map(tuple))
    labels = st.sampled_from(["", "1.", "text:", "1.text:"])
    near = st.builds(str.__add__, labels, st.sampled_from(references or ("",)))
    prediction = draw(st.one_of(near, texts, st.none()))
    return Row(references, prediction, item="1", unparsed=draw(st.integers(0, 9)) == 9)
