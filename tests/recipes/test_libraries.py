from importlib import import_module

import pytest


@pytest.mark.slow
@pytest.mark.parametrize("name", ["datasets", "pandas", "polars", "pyarrow"])
def test_the_full_suite_has_the_libraries_that_other_tests_skip_without(name):
    assert import_module(name).__version__
