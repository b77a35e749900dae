"""What a reviewer can say about a row."""

from enum import StrEnum


class Verdict(StrEnum):
    """A person's statement about the text. It never depends on the pipeline."""

    ACCEPTABLE = "acceptable"
    UNACCEPTABLE = "unacceptable"
    UNSURE = "unsure"
    BAD_REFERENCE = "bad_reference"
