import pytest
from hypothesis import HealthCheck, settings

_SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", _SEEDED, max_examples=30)
# `make test-all` passes --hypothesis-profile=thorough.
settings.register_profile("thorough", _SEEDED, max_examples=300)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test finds the developer's own name, config or annotations."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("STEMREVIEW_REVIEWER", "tester")
    monkeypatch.delenv("NO_COLOR", raising=False)
