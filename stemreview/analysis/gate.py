"""The regression gate: whether a new run may pass, against an old one."""

from stemreview.analysis.compare import PairComparison
from stemreview.figures import counted

_FEW_ITEMS = 10
_FEW_SHARE = 0.2
_SMALLEST_SIGNIFICANT_SPLIT = 6


def gate_obstacle(pair: PairComparison) -> str | None:
    """Why the gate fails though the new run is not shown to be worse: it lacks too many items."""
    if pair.is_worse:
        return None
    lost = pair.unshared[0]
    before = pair.shared + pair.bad_references + lost
    if not pair.shared:
        return "The two runs have no item to compare. Check the files, --id-key and --field."
    if 2 * lost > before or lost > max(_FEW_ITEMS, _FEW_SHARE * before):
        return (
            f"The new run lacks {lost:,} of the old run's {before:,} items, too many to pass. "
            "Finish the run or, if the benchmark has changed, run the old contestant again."
        )
    return None


def gate_warnings(pair: PairComparison) -> list[str]:
    """Warnings about what a passing gate could not check."""
    warnings = []
    if lost := pair.unshared[0]:
        warnings.append(
            f"The new run lacks {counted(lost, 'item')} of the old run. The gate leaves them out."
        )
    if pair.shared < _SMALLEST_SIGNIFICANT_SPLIT:
        warnings.append(f"The gate cannot fail on fewer than {_SMALLEST_SIGNIFICANT_SPLIT} shared items.")
    return warnings
