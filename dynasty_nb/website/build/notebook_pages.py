"""Stored notebooks as pages to read, with their plots. A panel's Start button leads to that panel in the app."""

from __future__ import annotations

import base64
import re
from html import escape
from pathlib import Path
from urllib.parse import unquote

import mistune
import nbformat
from nbformat import NotebookNode

from ...render.fragments import text
from ...text import LANGUAGES, say
from ...ui.panels.agreement.rule_sheet import html_page as whole_page
from .downloads import Files
from .front_page import STYLE_PATH
from .jupyterlite import notebook_url
from .site_folder import checksum

PAGES = {
    "01-tutorial": "tutorial",
    "03-disputes": "disputes",
    "08-which-disputes-matter": "study",
    "13-the-article": "article",
}
_TABS = {"02-play": "play", "04-referee": "referee"}  # a link to any other notebook leads to how to install them all
_APP_ROUTES = {
    r'ui\.lesson\("(\w+)"': r"learn/\1",
    r"ui\.quiz\(": "learn/test",
    r"ui\.first_game\(": "play/first",
    r'ui\.dispute\("(\w+)"': r"disputes/\1",
    r"ui\.agreement\(": "agreement",
}
_START_BUTTON = re.compile(r"<p><button data-commandlinker-command.*?</p>")
_markdown = mistune.create_markdown(escape=False, plugins=["table"])


class _PageRenderer:
    """Its links are as a page of its own needs them. The front page adapts them when it shows the same text."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._heading = ""
        self.pictures: Files = {}

    def _app_url(self, place: str) -> str:
        return f"./?lang={self._lang}#{place}"

    def _rewrite_link(self, found: re.Match[str]) -> str:
        notebook = found["notebook"]
        cell = found["cell"]
        if notebook in PAGES:
            address = self._app_url("/".join(filter(None, ["read", PAGES[notebook], cell])))
        elif notebook == "06-tweak-a-rule":
            address = notebook_url(self._lang)
        else:
            address = self._app_url(_TABS.get(notebook, "lab"))
        return f'href="{address}"'

    def _add_anchor(self, found: re.Match[str]) -> str:
        self._heading = found["words"]
        return f'<{found["tag"]} id="{self._heading.replace(" ", "-")}">{self._heading}</{found["tag"]}>'

    def _render_markdown(self, source: str) -> str:
        source = re.sub(r'<span id="%[^>]*></span>', "", source)  # anchors that only JupyterLab needs
        source = re.sub(r"(?m)^\*\*.*\*.* → .*$", "", source)  # which of its menus runs the cells
        page = re.sub(r"<(?P<tag>h\d)>(?P<words>[^<]*)</h\d>", self._add_anchor, str(_markdown(source)))
        page = re.sub(r'href="#([^"]*)"', lambda found: f'href="#{unquote(found[1])}"', page)
        return re.sub(r'href="(?P<notebook>[\w-]+)\.ipynb(#cell-id=(?P<cell>[\w-]+))?"', self._rewrite_link, page)

    def _render_plot(self, encoded: str) -> str:
        content = base64.b64decode(encoded)
        self.pictures[file := f"pictures/{checksum(content)}.png"] = content
        width, height = (int.from_bytes(content[at : at + 4]) for at in (16, 20))  # of a PNG's header
        image = f'<img src="{file}" width="{width}" height="{height}" loading="lazy" alt="{self._heading}">'
        return f'<p><a href="{file}" target="_blank">{image}</a></p>'

    def _render_start_button(self, source: str) -> str:
        places = (found.expand(place) for call, place in _APP_ROUTES.items() if (found := re.search(call, source)))
        address = next(map(self._app_url, places), notebook_url(self._lang))
        return f'<p><a class="start" href="{address}">{text(say("ui.run_cell", self._lang))}</a></p>'

    def _render_output(self, output: NotebookNode, source: str) -> str:
        data = output.get("data", {})
        if "image/png" in data:
            return self._render_plot(data["image/png"])
        if "text/html" in data:
            return _START_BUTTON.sub(self._render_start_button(source), data["text/html"])
        return f"<pre>{escape(data.get('text/plain') or output.get('text', ''))}</pre>"

    def render_cell(self, cell: NotebookNode) -> str:
        """Code is shown only where the reader is invited to change it."""
        if cell.cell_type == "markdown":
            return f'<div id="{cell.id}">{self._render_markdown(cell.source)}</div>'
        code = f"<pre>{escape(cell.source)}</pre>" if re.search(r"(?m)^play\(", cell.source) else ""
        return f"<div>{code}{''.join(self._render_output(output, cell.source) for output in cell.outputs)}</div>"


def _render_document(title: str, body: str, lang: str) -> str:
    header = f'<header><h1><a href="./?lang={lang}">{text(say("ui.app_title", lang))}</a></h1></header>'
    return whole_page(title, STYLE_PATH.read_text("utf-8"), f"<article>{body}</article>", lang, header)


def build_notebook_pages(notebooks: Path) -> Files:
    """Each as tutorial.en.html is named, and their pictures."""
    files: Files = {}
    for lang in LANGUAGES:
        for stem, name in PAGES.items():
            cells = nbformat.read(notebooks / lang / f"{stem}.ipynb", 4).cells  # type: ignore[no-untyped-call]
            page = _PageRenderer(lang)
            title = cells[0].source.splitlines()[0].lstrip("# ")
            files[f"{name}.{lang}.html"] = _render_document(
                title, "\n".join(map(page.render_cell, cells)), lang
            ).encode()
            files |= page.pictures
    return files
