"""Drives Debian's WebKitGTK, the engine of every iPhone's browser, with a few of the methods of a Playwright page."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from driver import wait_until

# Without this, the browser's toolbar keeps its window wider than a phone.
_NARROW_TOOLBAR = "button, entry, toolbar, toolitem, separator { min-width: 0; padding: 0; margin: 0; border: 0; }"
_FIRST_SHOWN = "css => [...document.querySelectorAll(css)].find(each => each.getClientRects().length) ?? null"


def is_installed():
    return all(map(shutil.which, ("WebKitWebDriver", "Xvfb")))


class WebKitPage:
    def __init__(self, driver):
        self.driver = driver

    def goto(self, url):
        self.driver.get(url)

    def reload(self):
        self.driver.refresh()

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


@contextmanager
def webkit_page(folder, width, height):
    """Yields a page of this size, on a display of its own. The browser keeps its files in `folder`."""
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
        driver = webdriver.WebKitGTK(options=options, service=service)
        try:
            page = WebKitPage(driver)
            page.set_viewport_size({"width": width, "height": height})
            yield page
        finally:
            driver.quit()
