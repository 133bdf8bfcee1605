import pytest
from devices import lift_rate_limit


@pytest.fixture(autouse=True)
def quick_clicks(monkeypatch):
    lift_rate_limit(monkeypatch)
