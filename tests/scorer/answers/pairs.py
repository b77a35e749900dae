"""Tables of a reference and an answer on each line, with two spaces or more between them."""

import re

import pytest


def for_each_pair(table):
    pairs = [re.split(r" {2,}", line.strip()) for line in table.strip().splitlines()]
    return pytest.mark.parametrize(("reference", "answer"), pairs)
