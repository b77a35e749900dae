"""Rows of similar awkward texts, and pipelines of every stage, for the properties of traces and diffs."""

from hypothesis import strategies as st

from stemreview.scorer.custom import MappingStage, RegexStage
from stemreview.scorer.pipeline import Pipeline
from stemreview.scorer.row import Row
from stemreview.scorer.rules import MATCH_RULES

CUSTOM = (
    RegexStage("answer", r"^Answer:\s*", side="prediction"),
    RegexStage("spread", r"(\d)(?=\d)", r"\1 "),
    MappingStage("short", (("United States", "US"), ("ab", "ba"))),
)
PIECES = [
    *"ab A1 2,.，。甲乙後后㎏İΣｶﾞ\r\n\t\0\u200b\u0301\ud800ا🇨🇦",
    *("the ", "7. ", "1,000.50", "\\boxed{", "}", "👩‍🍳", "Answer: ", "United States", "ᄀ", "ᅡ"),
]
_parts = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
rows = st.builds(
    lambda shared, first, second: Row((first.join(shared),), second.join(shared), item="7", field="A"),
    st.lists(_parts, min_size=2, max_size=4),
    _parts,
    _parts,
)
pipelines = st.builds(
    Pipeline,
    st.lists(st.sampled_from(Pipeline(custom=CUSTOM).usable), unique=True, max_size=7),
    st.sampled_from(["exact"] * 4 + list(MATCH_RULES)),
    st.just(CUSTOM),
)
