"""math-verify at its best on labelled answers. It prints the outcomes of a file's rows as a JSON list.

Bare LaTeX is boxed first, since math-verify misreads it otherwise, and letters go to its string extractor.
"""

import json
import logging
import re
import sys
from pathlib import Path

from math_verify import StringExtractionConfig, parse, verify

_LETTERS = tuple("ABCDEFGHIJ")
_LONGEST_BARE = 200


def _delimited(text: str) -> str:
    is_bare = len(text) <= _LONGEST_BARE and not re.search(r"\\boxed|(?<!\\)\$|\\[(\[]", text)
    return f"\\boxed{{{text}}}" if is_bare else text


def passes(reference: str, prediction: str) -> bool:
    if verify(parse(_delimited(reference)), parse(_delimited(prediction))):
        return True
    letters = [StringExtractionConfig(_LETTERS)]
    return reference in _LETTERS and bool(verify(parse(reference, letters), parse(prediction, letters)))


if __name__ == "__main__":
    logging.disable()
    rows = map(json.loads, Path(sys.argv[1]).read_bytes().splitlines())
    print(json.dumps([passes(row["reference"], row["prediction"]) for row in rows]))
