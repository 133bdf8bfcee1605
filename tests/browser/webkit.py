"""Drives Debian's WebKitGTK, the engine of every iPhone's browser, with a few of the methods of a Playwright page."""

import os
import shutil
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from driver import wait_until

TIME_LIMIT_SECONDS = 420  # for a whole test, as a call to the driver can hang for good
# Without this, the browser's toolbar keeps its window wider than a phone.
_NARROW_TOOLBAR = "button, entry, toolbar, toolitem, separator { min-width: 0; padding: 0; margin: 0; border: 0; }"
_COLLECT_ERRORS = """() => {
  window.scriptErrors = [];
  addEventListener("error", (event) => scriptErrors.push(event.message));
  addEventListener("unhandledrejection", (event) => scriptErrors.push(String(event.reason)));
}"""
_FIRST_SHOWN = "css => [...document.querySelectorAll(css)].find(each => each.getClientRects().length) ?? null"


def _require_webkit():
    if not all(map(shutil.which, ("WebKitWebDriver", "Xvfb"))):
        assert not os.environ.get("CI"), "CI must have WebKitWebDriver and Xvfb"
        pytest.skip("no WebKitWebDriver or no Xvfb on PATH")


class WebKitPage:
    def __init__(self, driver):
        self.driver, self._errors = driver, []

    def goto(self, url):
        self._load(lambda: self.driver.get(url))

    def reload(self):
        self._load(self.driver.refresh)

    def _load(self, load):
        self._errors = self.script_errors()
        load()
        self.evaluate(_COLLECT_ERRORS)

    def script_errors(self):
        """Those of every page so far, from its `load` event on."""
        return self._errors + self.evaluate("() => window.scriptErrors ?? []")

    def evaluate(self, function, argument=None):
        return self.driver.execute_script(f"return ({function})(arguments[0])", argument)

    def wait_for_selector(self, selector):
        return wait_until(self, _FIRST_SHOWN, selector)

    def wait_for_timeout(self, milliseconds):
        time.sleep(milliseconds / 1000)

    def click(self, selector):
        self.wait_for_selector(selector).click()

    def set_viewport_size(self, size):
        toolbar = self.driver.get_window_rect()["height"] - self.evaluate("() => innerHeight")
        self.driver.set_window_rect(0, 0, size["width"], size["height"] + toolbar)
        wait_until(self, "size => innerWidth === size.width && innerHeight === size.height", size)


@contextmanager
def _virtual_display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1600x1600x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def _kill(service):
    """Kills the driver and its browser, which ends any call that waits for them."""
    with suppress(AttributeError, psutil.NoSuchProcess):  # it has not started, or has stopped
        driver = psutil.Process(service.process.pid)
        for process in (*driver.children(recursive=True), driver):
            with suppress(psutil.NoSuchProcess):
                process.kill()


@contextmanager
def _time_limit(service, seconds):
    timer = threading.Timer(seconds, _kill, [service])
    deadline = time.monotonic() + seconds
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        assert time.monotonic() < deadline, f"WebKit was killed after {seconds} s"


@contextmanager
def webkit_page(folder, width, height, seconds=TIME_LIMIT_SECONDS):
    """Yields a page of this size, on a display of its own. The browser keeps its files in `folder`."""
    _require_webkit()
    from selenium import webdriver  # only the slow tests need it
    from selenium.webdriver.webkitgtk.options import Options
    from selenium.webdriver.webkitgtk.service import Service

    (folder / "gtk-3.0").mkdir(parents=True)
    (folder / "gtk-3.0/gtk.css").write_text(_NARROW_TOOLBAR)
    options = Options()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    with _virtual_display() as display:
        variables = {
            "DISPLAY": display,
            "GDK_BACKEND": "x11",
            **{f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "CACHE", "DATA")},
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
            "NO_AT_BRIDGE": "1",
        }
        service = Service(shutil.which("WebKitWebDriver"), env=os.environ | variables)
        with _time_limit(service, seconds), webdriver.WebKitGTK(options=options, service=service) as driver:
            page = WebKitPage(driver)
            page.set_viewport_size({"width": width, "height": height})
            yield page
