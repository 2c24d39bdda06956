import pytest
from hypothesis import HealthCheck, settings

from inkblit.drawing import shortcuts
from tests.scenes import insist_on_threads

# A first example may compile for a second or two.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture
def always_threads(monkeypatch):
    insist_on_threads(monkeypatch.setattr)


@pytest.fixture(params=[True, False], ids=["shortcuts", "general"])
def both_ways(request, monkeypatch):
    monkeypatch.setattr(shortcuts, "enabled", request.param)
