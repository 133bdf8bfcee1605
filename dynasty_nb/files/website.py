"""The website that Python is serving, when it runs in a visitor's browser."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

VARIANT_FILE = "variant.py"  # the name among a site's bundled files of the variant that it was built with


@dataclass(frozen=True)
class Website:
    """A published site, at an `address` that ends in a slash. The browser keeps only the files under `root`.

    `bundled_files` are the files that a club has built in, by name; one of them may be its `edition_file`.
    `wheel` is the file name of this package's wheel.
    """

    address: str
    root: Path
    bundled_files: Mapping[str, bytes]
    edition_file: str | None
    wheel: str

    @property
    def folder(self) -> Path:
        """The workspace's folder for the files that users name."""
        return self.root / "files"

    @property
    def home(self) -> Path:
        """The workspace's folder for our own records."""
        return self.root / "home"

    @property
    def notebooks(self) -> Path:
        """The app's copy of JupyterLite's files. It is outside the root, as JupyterLite stores them itself."""
        return self.root.with_name(f"{self.root.name}-notebooks")


def kit_file_name(lang: str, is_for_club: bool = False) -> str:
    """The name of a ready-made print kit on the site: the club's or the default one."""
    return f"{'club-' if is_for_club else ''}kit.{lang}.pdf"


_current: Website | None = None


def current_website() -> Website | None:
    """The site that this process serves. None on a desktop."""
    return _current


def set_current_website(site: Website) -> None:
    """Called once, as the site starts."""
    global _current
    _current = site
