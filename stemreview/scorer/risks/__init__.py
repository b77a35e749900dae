"""Risky passes: those where a stage or a loose match rule may have changed the meaning.

`Screen` picks the few passes worth a close reading, and `examine` reads one. `stage_checks` holds the
checks that particular stages declare.
"""

from stemreview.scorer.risks.reading import Risk, examine, is_risky
from stemreview.scorer.risks.screen import Screen
