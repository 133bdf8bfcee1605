"""Serves a built website as a plain file server would, and visits it in a browser that can reach no other host."""

import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from driver import Screen, chromium

# Not localhost, which browsers trust: a teacher's laptop on the school's network has no HTTPS either.
HOST = "school.test"
_ONLY_THAT_HOST = f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND"
SUB_PATH = "/my%20club/game/"


class _Files(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.replace(SUB_PATH, "/", 1)) if path.startswith(SUB_PATH) else ""

    def handle(self):
        with suppress(ConnectionError):  # the page was closed, or the test has cut the connection
            super().handle()

    def send_head(self):
        self.server.before_each(self.path)
        return super().send_head()

    def copyfile(self, source, output):
        super().copyfile(source, output)
        self.server.sent.append((self.path, source.tell()))

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Yields the server. It has its `address`, what it has `sent`, and `before_each`, which may hold up a request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=folder)) as server:
        server.address, server.sent, server.before_each = f"http://{HOST}:{server.server_port}{SUB_PATH}", [], bool
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Tab(Screen):
    def __init__(self, page, address):
        self.page, self.address = page, address

    def wait_until(self, stage="ready"):
        self.page.locator(f'html[data-stage="{stage}"]').wait_for()
        return self

    def reload(self):
        self.page.reload()
        return self.wait_until()

    def follow(self, tab):
        """Follows the header's links to a tab, or to an article such as "read/tutorial"."""
        if tab != "home":
            self.page.locator(f'header [data-tabs~="{tab}"]:visible').click()
        self.page.locator(f'header a[href="#{tab}"]:visible').last.click()

    def turn_to(self, name):
        self.follow(name)
        self.wait_for_tab(name)

    def wait_for_tab(self, name):
        """Waits until the app has drawn the tab. Its own bar, which the header replaces, says so."""
        self.page.locator(f".dy-tab-{name}.dy-chosen").wait_for(state="attached")

    def download(self, link):
        """The file's name and content."""
        with self.page.expect_download() as download:
            link.click()
        return download.value.suggested_filename, download.value.path().read_bytes()


class Visitor:
    """A browser with a profile on disk. `faults` lists scripts' errors and requests for other hosts."""

    def __init__(self, playwright, profile, address, width=1366, height=768, **device):
        self.address, self.faults = address, []
        options = {"executable_path": chromium(), "args": [_ONLY_THAT_HOST], "locale": "en-GB"} | device
        self._launch = partial(
            playwright.chromium.launch_persistent_context,
            profile,
            viewport={"width": width, "height": height},
            **options,
        )
        self._start()

    def _start(self):
        self.context = self._launch()
        self.context.set_default_timeout(90_000)
        self.context.on("weberror", lambda failure: self.faults.append(str(failure.error)))
        self.context.on("request", self._note)

    def _note(self, request):
        if not request.url.startswith((self.address, "data:", "blob:", "file:")):
            self.faults.append(request.url)

    def restart(self):
        self.context.close()
        self._start()

    def open(self, path="", stage="ready"):
        tab = Tab(self.context.new_page(), self.address)
        tab.page.goto(self.address + path, wait_until="commit")
        return tab.wait_until(stage) if stage else tab
