import logging
from weakref import WeakKeyDictionary

import pytest
from hypothesis import HealthCheck, settings

from dynasty_nb import use_language
from dynasty_nb.files.workspace import changes
from dynasty_nb.ui.kit import kit

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, caplog):
    """Each test has its own folders, speaks English, and fails if a panel's callback did."""
    monkeypatch.setenv("DYNASTY_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(kit, "QUIET_SECONDS", 0)
    monkeypatch.setattr(changes, "_seen", WeakKeyDictionary())  # earlier tests' panels follow nothing
    use_language("en")
    yield
    failures = [r for r in caplog.get_records("call") if r.name == "dynasty_nb" and r.levelno >= logging.ERROR]
    assert not failures, logging.Formatter().format(failures[0])
