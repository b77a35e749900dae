"""Risky passes: those where a stage or a loose match rule may have changed the meaning.

`Screen` picks the few passes worth a close reading, and `examine` reads one. The constants are the checks
that particular stages declare.
"""

from stemreview.scorer.risks.lost_letters import (
    CHANGED_ACCENT,
    DROPPED_LETTER_A,
    DROPPED_TEXT,
    MERGED_CHARACTERS,
)
from stemreview.scorer.risks.lost_numbers import BEYOND_LAST_NUMBER, CHANGED_NUMBER, SPLIT_NUMBER
from stemreview.scorer.risks.reading import Risk, examine, is_risky
from stemreview.scorer.risks.screen import Screen
