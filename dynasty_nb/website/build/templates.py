"""Fills in the site's Jinja templates, which are in `data`. Values are escaped unless they are `Html`."""

from __future__ import annotations

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...render.html import Html
from ...text import LANGUAGES, say
from ...ui.remote import PAGE_FILES
from ...ui.widgets.forms import LANGUAGE_NAMES
from .downloads import DATA_DIR

STATIC_DIR = Path(__file__).parent.parent / "static"
_ENVIRONMENT = Environment(
    loader=FileSystemLoader(DATA_DIR), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_ENVIRONMENT.globals |= {"say": say, "languages": LANGUAGES, "language_names": LANGUAGE_NAMES}
_ENVIRONMENT.globals["browser_check"] = Html(PAGE_FILES["browser_check.js"].read_text(encoding="utf-8"))


def render_template(name: str, /, **values: object) -> bytes:
    """The template's output. Besides `values`, it can use the globals above and the site's `stylesheet`."""
    stylesheet = Html((STATIC_DIR / "site.css").read_text(encoding="utf-8"))
    return _ENVIRONMENT.get_template(name).render(values, stylesheet=stylesheet).encode()
