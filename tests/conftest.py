import pytest
from hypothesis import HealthCheck, settings

from inkblit.kernels import threads

# A first example may compile for a second or two.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def always_threads(monkeypatch):
    """Every job that reaches the scheduler runs on threads, whether or not they pay."""
    monkeypatch.setattr(threads, "SMALL_WORK", 1)
    monkeypatch.setattr(threads.Ledger, "wants_threads", lambda *_: True)
