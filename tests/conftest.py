import gc
import logging
import os
import random
import secrets
from weakref import WeakKeyDictionary

import pytest
from helpers import SAMPLES
from hypothesis import HealthCheck, settings

from dynasty_nb import use_language
from dynasty_nb.files import website
from dynasty_nb.server.rooms import hosting
from dynasty_nb.ui.widgets import tools
from dynasty_nb.workspace import file_watcher

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
gc.set_threshold(30_000)  # by default, collections take a tenth of the tests' time
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads spin for a while in each process that imports numpy


def pytest_addoption(parser):
    parser.addoption("--luck", default="0", help="any other value gives the games that have no seed other deals")


def pytest_runtest_logfinish():
    """ipywidgets keeps every panel that a test leaves open. Later collections need not walk through them again."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def luck(request, monkeypatch):
    """A game with no seed gets one from the test's name, so that a test passes every time or fails every time."""
    luck = f"{request.config.getoption('luck')}/{request.node.nodeid}"
    monkeypatch.setattr(secrets, "randbits", random.Random(luck).getrandbits)
    random.seed(luck)
    return luck


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch, caplog):
    """Each test has its own folders, speaks English, and fails if a panel's callback did."""
    monkeypatch.setenv("DYNASTY_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tools, "DEBOUNCE_SECONDS", 0)
    monkeypatch.setattr(file_watcher, "_stamps", WeakKeyDictionary())  # earlier tests' panels follow nothing
    monkeypatch.setattr(hosting, "EVERY_NETWORK", "127.0.0.1")  # no test opens the network
    use_language("en")
    yield
    for server in hosting.list_open_servers():
        server.room.suspend()
        server.wait_until_stopped()
    failures = [r for r in caplog.get_records("call") if r.name == "dynasty_nb" and r.levelno >= logging.ERROR]
    assert not failures, logging.Formatter().format(failures[0])


@pytest.fixture
def on_a_site(tmp_path, monkeypatch):
    """Makes this Python behave as that of a club's website does."""
    built_in = {"agreement.toml": b"gift = 33\n", "club.toml": (SAMPLES / "edition-1.toml").read_bytes()}
    site = website.Website("https://club.test/<game>/", tmp_path / "root", built_in, "club.toml", "dynasty.whl")
    monkeypatch.setattr(website, "_current", site)
    site.folder.mkdir(parents=True)
    monkeypatch.chdir(site.folder)
    for name, content in built_in.items():
        (site.folder / name).write_bytes(content)
    return site
