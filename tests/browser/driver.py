"""Starts the real `dynasty` command and drives it in Chromium, as a user would."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import contextmanager, suppress

import nbformat
import psutil
from axe_playwright_python.sync_playwright import Axe
from kernel_sockets import TRANSPORT
from playwright.sync_api import sync_playwright

from dynasty_nb.ui.panels.app.tabs import PLACES

TOKEN = "a-token-for-tests"
QUIET_MS = 600  # guarded buttons ignore clicks just after a move, and just after their panel appears
STOP_SECONDS = 20
LEGAL_CARD = ".dy-playing .dy-card:not(.dy-refused)"
_ONLY_THIS_COMPUTER = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


def chromium(with_settings=False):
    """The headless shell is the same engine, and opens a page sooner. It ignores the settings in a profile."""
    names = ["chromium", "chromium-browser"]
    if not with_settings:
        names.insert(0, "chromium-headless-shell")
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    """Below the ports that the system hands out, which another test's kernel could get before the server is up."""
    for port in random.Random().sample(range(20_000, 32_000), 100):
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port
    raise OSError("no free port for the server")


@contextmanager
def serving(folder, *arguments, program=None, **variables):
    """Yields the address of `dynasty <arguments>`, with all its files under `folder`, and these `variables` set.

    `program` is the command line of another Jupyter server to run instead.
    """
    port = free_port()
    for name, values in _SETTINGS.items():
        path = folder / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    places = {
        "DYNASTY_HOME": "home",
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "IPYTHONDIR": "ipython",
    }
    environment = os.environ | {name: str(folder / place) for name, place in places.items()} | {"JUPYTER_TOKEN": TOKEN}
    program = program or [sys.executable, "-m", "dynasty_nb", f"--dir={folder / 'Мои блокноты'}"]
    command = [*program, *arguments, f"--port={port}"]
    command += [] if "BROWSER" in variables else ["--no-browser"]
    command += [] if "app" in arguments else ["--expose-app-in-browser", f"--KernelManager.transport={TRANSPORT}"]
    sockets = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)  # the path of `folder` is too long for them
    environment["JUPYTER_RUNTIME_DIR"] = sockets.name
    address, log = f"http://localhost:{port}", folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            command, env=environment | variables, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        for _ in range(600):
            assert server.poll() is None, log.read_text()
            try:
                socket.create_connection(("localhost", port)).close()
                break
            except OSError:
                time.sleep(0.1)
        yield address
    finally:
        _stop(server)
        sockets.cleanup()


@contextmanager
def serving_app(folder, *arguments, **variables):
    """Yields the link that `dynasty app <arguments>` prints. Add a route to it, such as "#referee"."""
    log = folder / "server.log"
    with serving(folder, "app", *arguments, **variables):
        for _ in range(100):
            if link := re.search(r"http://\S+(?=\n)", log.read_text(encoding="utf-8")):
                break
            time.sleep(0.1)
        yield link[0]
    assert "Traceback" not in log.read_text(encoding="utf-8"), log.read_text(encoding="utf-8")


def open_tab(page, name):
    """Opens one of the app's tabs with its buttons."""
    place = next(place for place, tabs in PLACES.items() if name in tabs)
    page.locator(f".dy-place-{place}").click()
    page.locator(f".dy-place-{place}.dy-chosen").wait_for(state="attached")
    if len(PLACES[place]) > 1 and not page.locator(f".dy-tab-{name}.dy-chosen").count():
        page.locator(f".dy-tab-{name}").click()
        page.locator(f".dy-tab-{name}.dy-chosen").wait_for(state="attached")


def _stop(command):
    """Jupyter can hang on its way out, if a page's request was in one of its threads at that moment."""
    started = psutil.Process(command.pid).children(recursive=True) if command.poll() is None else []
    command.terminate()
    try:
        command.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        warnings.warn("The server did not stop when asked, and was killed.", stacklevel=1)
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        command.wait(STOP_SECONDS)


@contextmanager
def launched():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=[_ONLY_THIS_COMPUTER])
        yield browser
        browser.close()


class Screen:
    """One page. `outside` lists its requests that were not to its own server."""

    def __init__(self, browser, address, width=1366, height=768, **device):
        self.address, self.outside = address, []
        self.page = browser.new_page(viewport={"width": width, "height": height}, **device)
        self.page.set_default_timeout(60_000)
        self.page.on("request", self._note)  # a route would hold up every request, and turn off the browser's cache

    def _note(self, request):
        if not request.url.startswith((self.address, "data:", "blob:", "file:", "attachment:")):
            self.outside.append(request.url)

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }", [name, arguments]
        )

    def open(self, path=""):
        self.page.goto(f"{self.address}{path}?token={TOKEN}")
        self.wait_for_kernel()
        # JupyterLab adds cells to the page in idle time. Until it has added all, a count of their parts is too low.
        self.page.wait_for_function(
            "jupyterapp.shell.currentWidget.content.widgets.every(cell => cell.isAttached && !cell.isPlaceholder())"
        )

    def wait_for_kernel(self):
        self.page.wait_for_function(
            """() => !document.querySelector('#jupyterlab-splash')
                && window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"""
        )

    def run(self, folder, *cells, name="scratch"):
        """Opens a new notebook with these cells, in a workspace of its own, and runs it."""
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, folder / "Мои блокноты" / f"{name}.ipynb")
        self.open(f"/lab/workspaces/{name.replace('/', '-')}/tree/{name}.ipynb")
        self.command("notebook:run-all-cells")

    def run_cell(self, containing, source=None):
        """Runs the cell that holds this text, after typing `source` over it if that is given."""
        self.page.locator(".jp-CodeCell .cm-content", has_text=containing).first.click()
        if source is not None:
            self.page.keyboard.press("Control+a")
            self.page.keyboard.insert_text(source)
        self.page.keyboard.press("Control+Enter")

    def cell(self, containing):
        """The cell whose code holds this text. A search of whole cells would read all their outputs at every use."""
        code = self.page.locator(".cm-content", has_text=containing)
        return code.locator("xpath=ancestor::*[contains(concat(' ', @class, ' '), ' jp-CodeCell ')]")

    def panel(self, name, at=0):
        return self.page.locator(f".dy-{name}:visible").nth(at)

    def click(self, target):
        target.wait_for()
        self.page.wait_for_timeout(QUIET_MS)
        target.click()


def assert_fits(screen, panel):
    """Within the notebook's window, with no scrolling."""
    box, window = panel.bounding_box(), screen.page.locator(".jp-WindowedPanel-outer:visible").bounding_box()
    assert box["height"] <= window["height"] and panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth + 1")


def wait_until(page, function, argument=None, seconds=60):
    """Returns the function's first true result. Playwright's own wait needs `eval`, which the app's page forbids."""
    deadline = time.monotonic() + seconds
    while not (found := page.evaluate(function, argument)):
        assert time.monotonic() < deadline, (function, argument, page.evaluate("() => document.body.innerText")[:600])
        time.sleep(0.05)
    return found


def run_axe(page, **context):
    """What axe-core finds. It is loaded once for each document, and sends back only the violations."""
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(Axe().axe_script)
    run = "async context => (await axe.run(context ?? document, {resultTypes: ['violations']})).violations"
    return page.evaluate(run, context or None)


def moves_shown(table):
    return int(table.locator("[data-moves]").get_attribute("data-moves"))


_FIRST_CLICKS = (".dy-unlock", ".dy-lit", LEGAL_CARD, ".dy-option", ".dy-offer")


def next_control(table):
    """Waits for the table to want a click. Cities are clicked on the map itself. None when the game is over."""
    table.locator(", ".join(f"{selector}:visible" for selector in (*_FIRST_CLICKS, ".dy-victor"))).first.wait_for()
    for selector in _FIRST_CLICKS:
        if (found := table.locator(f"{selector}:visible")).count():
            classes = found.first.get_attribute("class")
            if selector == ".dy-lit":
                return table.locator(f".dy-city-{classes.rpartition('-')[2]}")
            return found.first
    return None


def make_move(table):
    """Plays the first thing on offer, and waits for its effect. False when the game is over."""
    control = next_control(table)
    if control is None:
        return False
    before, classes = moves_shown(table), control.get_attribute("class")
    if "dy-unlock" in classes or "dy-offer" in classes:
        table.page.wait_for_timeout(QUIET_MS)
        control.click()
    else:
        control.dblclick()
    if "dy-unlock" in classes:
        table.locator(".dy-unlock").wait_for(state="hidden")
    else:  # a phone hides the status as soon as a target is selected
        table.locator(f'[data-moves="{before}"]').wait_for(state="detached")
    return True
