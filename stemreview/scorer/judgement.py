"""What a match rule or an extractor says about one answer, beyond whether it passes."""

from enum import StrEnum
from typing import NamedTuple


class Cause(StrEnum):
    """How a failing prediction stands to its reference, in the order in which these are tested."""

    RECORDED = "recorded"
    MISSING = "missing"
    NO_ANSWER = "no-answer"
    EXTRA_AFTER = "extra-after"
    EXTRA_BEFORE = "extra-before"
    EXTRA_BOTH = "extra-both"
    TRUNCATED = "truncated"
    EDITED = "edited"
    UNRELATED = "unrelated"


class Judgement(NamedTuple):
    """`reason` is one short sentence with no full stop, such as "3/8 equals 0.375".

    `doubt` says why a pass may be wrong. A failure with no `cause` gets one from its characters.
    """

    passed: bool
    reason: str
    doubt: str | None = None
    cause: Cause | None = None


class NoAnswer(NamedTuple):
    """An extractor found nothing. `reason` is one short sentence with no full stop."""

    reason: str
