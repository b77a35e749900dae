import pytest
from hypothesis import HealthCheck, settings

from tests.llm.server import ScriptedServer

_SEEDED = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", _SEEDED, max_examples=30)
# `make test-all` passes --hypothesis-profile=thorough.
settings.register_profile("thorough", _SEEDED, max_examples=300)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """No test finds the developer's own name, key, config or annotations."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("STEMREVIEW_REVIEWER", "tester")
    for name in ("NO_COLOR", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server(tmp_path, monkeypatch):
    """An OpenAI-compatible server on loopback. Set its `script` to choose the replies."""
    # It needs no TLS, and each HTTP client would take 30 ms to load the system's certificates.
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.setenv("SSL_CERT_DIR", str(tmp_path))
    with ScriptedServer() as running:
        yield running
