import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from driver import Screen, chromium, launched, serving, serving_app
from filelock import FileLock
from helpers import VARIANT
from playwright.sync_api import sync_playwright
from visiting import Visitor, hosting

from dynasty_nb import Edition


@pytest.fixture(autouse=True)
def luck_in_kernels(tmp_path, luck):
    """Kernels are other processes, so IPython hands them the test's `luck` as they start."""
    (startup := tmp_path / "ipython/profile_default/startup").mkdir(parents=True)
    (startup / "luck.py").write_text(
        f"import random, secrets\nsecrets.randbits = random.Random({luck!r}).getrandbits\ndel random, secrets\n"
    )


def _require_chromium():
    if not chromium(with_settings=True):
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("no Chromium on PATH or in $CHROMIUM")


@pytest.fixture
def browser():
    _require_chromium()
    with launched() as started:
        yield started


@pytest.fixture
def start(browser, tmp_path):
    """Starts `dynasty` with some arguments, and gives a page for it."""
    screens = []

    def started(*arguments, **device):
        screens.append(Screen(browser, stack.enter_context(serving(tmp_path, *arguments)), **device))
        stack.callback(screens[-1].page.close)  # so that the server stops with no request under way
        return screens[-1]

    with ExitStack() as stack:
        yield started
    assert [url for screen in screens for url in screen.outside] == []


@pytest.fixture
def open_app(browser, tmp_path):
    """Starts `dynasty app` at the first call, and gives a page that shows this route. It has the server's `link`."""
    screens = []

    def opened(route="", *arguments, lang="en", **device):
        link = screens[0].link if screens else stack.enter_context(serving_app(tmp_path, f"--lang={lang}", *arguments))
        screens.append(screen := Screen(browser, link.partition("/?")[0], **device))
        stack.callback(screen.page.close)
        screen.link = link
        screen.page.on("pageerror", lambda failure: screen.outside.append(str(failure)))
        screen.page.goto(f"{link}#{route}")
        screen.page.locator(".dy-app").wait_for()
        return screen

    with ExitStack() as stack:
        yield opened
    assert [fault for screen in screens for fault in screen.outside] == []


def _built_once(tmp_path_factory, name, *options):
    """By whichever of pytest's workers asks first."""
    base = tmp_path_factory.getbasetemp()
    base = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    folder, log = base / f"Сайт {name}", base / f"{name}.log"
    if not shutil.which("npm"):
        assert not os.environ.get("CI"), "CI must have npm"
        pytest.skip("building the site needs npm")
    with FileLock(base / f"{name}.lock"):
        if not log.exists():
            command = [sys.executable, "-X", "utf8", "-m", "dynasty_nb", "site", f"--dir={folder}", *options]
            log.write_bytes(subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout)
    assert (folder / "index.html").exists(), log.read_text(encoding="utf-8")
    return folder


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    return _built_once(tmp_path_factory, "plain")


@pytest.fixture(scope="session")
def clubs_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("club")
    (folder / "ours.py").write_text(VARIANT, encoding="cp1251", newline="\r\n")
    Edition.short().with_city("kiev", en="<b>Kiev</b>", good="honey", routes=["chernigov"]).save(folder / "Клуб.xlsx")
    return _built_once(tmp_path_factory, "club", f"--rules={folder / 'ours.py'}", f"--edition={folder / 'Клуб.xlsx'}")


@pytest.fixture
def visit(tmp_path):
    """Serves a site, and gives a visitor of it, who has the `server`."""
    _require_chromium()
    visitors = []

    def visited(folder, **device):
        server = stack.enter_context(hosting(folder))
        visitors.append(visitor := Visitor(playwright, tmp_path / f"profile-{len(visitors)}", server.address, **device))
        stack.callback(lambda: visitor.context.close())
        visitor.server = server
        return visitor

    with sync_playwright() as playwright, ExitStack() as stack:
        yield visited
    assert [fault for visitor in visitors for fault in visitor.faults] == []


@pytest.fixture
def open_page(browser):
    failures = []

    def opened(link, **device):
        page = browser.new_context(**device).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda failure: failures.append(str(failure)))
        page.goto(link)
        return page

    yield opened
    assert failures == []
