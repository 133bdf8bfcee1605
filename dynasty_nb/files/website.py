"""What is different where Python runs in a visitor's browser. On a desktop, `website()` is None."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Website:
    """A published site, at an `address` that ends in a slash. The browser keeps only the files under `root`.

    A club's files are `bundled_files`, by name, and one of them may be its `edition_file`. `wheel` is the package, to
    install.
    """

    address: str
    root: Path
    bundled_files: Mapping[str, bytes]
    edition_file: str | None
    wheel: str

    @property
    def folder(self) -> Path:
        """The workspace's, for what users name themselves."""
        return self.root / "files"

    @property
    def home(self) -> Path:
        """The workspace's, for what we keep."""
        return self.root / "home"


def kit_file_name(lang: str, is_clubs: bool = False) -> str:
    """Of a print kit that lies ready on the site."""
    return f"{'club-' if is_clubs else ''}kit.{lang}.pdf"


_current: Website | None = None


def current_website() -> Website | None:
    return _current


def set_current_website(site: Website) -> None:
    """From now on, this Python serves a visitor of that site."""
    global _current
    _current = site
