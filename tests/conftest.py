import pytest
from hypothesis import HealthCheck, settings

from inkblit.drawing import shortcuts
from inkblit.kernels.schedule.teams import WHILE_WINNING
from tests.scenes import insist_on_threads

# A first example may compile for a second or two.
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run one case of each test that is not marked slow")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        firsts = {}
        for item in items:
            if not item.get_closest_marker("slow"):
                firsts.setdefault(item.function, item)
        kept = set(firsts.values())
        config.hook.pytest_deselected(items=[item for item in items if item not in kept])
        items[:] = firsts.values()


@pytest.fixture
def always_threads():
    insist_on_threads()
    yield
    insist_on_threads(WHILE_WINNING)


@pytest.fixture(params=[True, False], ids=["shortcuts", "general"])
def both_ways(request, monkeypatch):
    monkeypatch.setattr(shortcuts, "enabled", request.param)
