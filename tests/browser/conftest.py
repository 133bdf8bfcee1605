import os
from contextlib import ExitStack

import pytest
from driver import Screen, chromium, launched, serving


@pytest.fixture(autouse=True)
def luck_in_kernels(tmp_path, luck):
    """Kernels are other processes, so IPython hands them the test's `luck` as they start."""
    (startup := tmp_path / "ipython/profile_default/startup").mkdir(parents=True)
    (startup / "luck.py").write_text(
        f"import random, secrets\nsecrets.randbits = random.Random({luck!r}).getrandbits\ndel random, secrets\n"
    )


@pytest.fixture
def browser():
    if not chromium():
        assert not os.environ.get("CI"), "CI must have Chromium"
        pytest.skip("no Chromium on PATH or in $CHROMIUM")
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
