"""Serves a built website from its folder, for `dynasty site --serve`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from tornado.web import Application, HTTPError, StaticFileHandler

from .serving import content_type

INDEX = "index.html"
# Not the app's ports: a browser keeps a visitor's files by port, so the site should get the same one every time.
SITE_PORTS = range(8000, 8050)


class _FileHandler(StaticFileHandler):
    def initialize(self, folder: Path, is_published: Callable[[str], bool]) -> None:  # type: ignore[override]
        super().initialize(str(folder), INDEX)
        self._is_published = is_published

    def parse_url_path(self, url_path: str) -> str:
        if not any(map(self._is_published, (url_path, url_path + INDEX, f"{url_path}/{INDEX}"))):
            raise HTTPError(404)
        return super().parse_url_path(url_path)

    def get_content_type(self) -> str:
        return content_type(Path(self.absolute_path or ""))

    def compute_etag(self) -> None:
        """None, as Tornado would remember a file's tag after a new build has replaced the file."""

    def set_extra_headers(self, path: str) -> None:
        self.set_header("Cache-Control", "no-cache")


def make_site_application(folder: Path, is_published: Callable[[str], bool]) -> Application:
    """Serves only the names that are published, as the folder may also hold `.git` or the user's own files."""
    settings = {"folder": folder, "is_published": is_published}
    return Application([("/(.*)", _FileHandler, settings)], log_function=lambda _: None)
