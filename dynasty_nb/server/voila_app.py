"""Voilà as `dynasty app` runs it: it opens a link with the token, serves no files, and leaves no kernel behind."""

from __future__ import annotations

import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlencode

from tornado.web import RequestHandler
from traitlets.config import Config
from voila.app import Voila

from ..render.html import tag

ABANDONED_SECONDS = 600  # until an idle kernel is shut down, in case its browser has crashed


def _set_xsrf_cookie(request: RequestHandler, notebook: object, cwd: str) -> object:
    """Sets the cookie without which a closing page's request to shut its kernel down is refused."""
    request.xsrf_token  # noqa: B018 - reading it sets it
    return notebook


class AppServer(Voila):  # type: ignore[misc]
    """Voilà, with a safer way to open the browser."""

    def launch_browser(self) -> None:
        """Opens the link through a private file, as other users could read the token in a command line."""
        token = self.identity_provider.token
        link = self.connection_url + (f"?{urlencode({'token': token})}" if token else "")
        page = Path(self.connection_dir) / "open.html"
        redirect = tag("meta", http_equiv="refresh", content=f"0;url={link}")
        page.write_text(redirect + tag("a", "Dynasty", href=link), "utf-8")
        try:
            browser = webbrowser.get(self.browser or None)
        except webbrowser.Error as failure:
            self.log.warning("No web browser found (%s). Open the link above.", failure)
        else:
            threading.Thread(target=browser.open, args=(page.as_uri(), self.webbrowser_open_new), daemon=True).start()


def main() -> None:
    """Runs the server with the options on the command line."""
    config = Config()
    # Its page links an icon font on the network, which the panels do not use.
    policy = {"Content-Security-Policy": "style-src 'self' 'unsafe-inline'; frame-ancestors 'self'"}
    config.Voila.tornado_settings = {"headers": policy}
    config.VoilaConfiguration.file_allowlist = []  # it would serve pictures to anyone, with no token
    config.VoilaConfiguration.prelaunch_hook = _set_xsrf_cookie
    config.MappingKernelManager.cull_idle_timeout = ABANDONED_SECONDS
    AppServer.launch_instance(config=config)


if __name__ == "__main__":
    main()
