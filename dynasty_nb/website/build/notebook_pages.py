"""Converts stored notebooks into HTML pages with their plots. A panel's Start button opens that panel in the app."""

from __future__ import annotations

import base64
import re
from pathlib import Path
from urllib.parse import unquote

import mistune
import nbformat
from nbformat import NotebookNode

from ...render.html import Html, tag
from ...text import LANGUAGES, say
from .downloads import Files
from .jupyterlite import notebook_url
from .navigation import app_url, article_file, list_places
from .site_folder import checksum
from .templates import render_template

PAGES = {
    "01-tutorial": "tutorial",
    "03-disputes": "disputes",
    "08-which-disputes-matter": "study",
    "13-the-article": "article",
}
_TABS = {"02-play": "play", "04-referee": "referee"}  # a link to any other notebook opens the install instructions
_APP_ROUTES = {
    r'ui\.lesson\("(\w+)"': r"learn/\1",
    r"ui\.quiz\(": "learn/test",
    r"ui\.first_game\(": "play/first",
    r'ui\.dispute\("(\w+)"': r"disputes/\1",
    r"ui\.agreement\(": "agreement",
}
_RUN_NOTE = re.compile(r'<p class="dy-run-note">.*?</p>')
_NOTEBOOK_LINK = re.compile(r'(?<=href=")(?P<notebook>[\w-]+)\.ipynb(#cell-id=(?P<cell>[\w-]+))?(?=")')
_markdown = mistune.create_markdown(escape=False, plugins=["table"])


class _PageRenderer:
    """Renders one notebook. The links suit a standalone page; reading.js adapts them inside the front page."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._heading = ""
        self.pictures: Files = {}

    def _rewrite_link(self, match: re.Match[str]) -> str:
        notebook = match["notebook"]
        cell = match["cell"]
        if notebook in PAGES:
            url = app_url("/".join(filter(None, ["read", PAGES[notebook], cell])), self._lang)
        elif notebook == "06-tweak-a-rule":
            url = notebook_url(self._lang)
        else:
            url = app_url(_TABS.get(notebook, "lab"), self._lang)
        return url

    def _add_anchor(self, match: re.Match[str]) -> str:
        self._heading = Html(match["text"]).unescape()
        return tag(match["tag"], self._heading, id=self._heading.replace(" ", "-"))

    def _render_markdown(self, source: str) -> Html:
        source = re.sub(r'<span id="%[^>]*></span>', "", source)  # anchors that only JupyterLab needs
        source = re.sub(r"(?m)^\*\*.*\*.* → .*$", "", source)  # instructions for JupyterLab's menus
        page = re.sub(r"<(?P<tag>h\d)>(?P<text>[^<]*)</h\d>", self._add_anchor, str(_markdown(source)))
        page = re.sub(r'(?<=href="#)[^"]*', lambda match: unquote(match[0]), page)
        return Html(_NOTEBOOK_LINK.sub(self._rewrite_link, page))

    def _render_plot(self, encoded: str) -> Html:
        content = base64.b64decode(encoded)
        self.pictures[file := f"pictures/{checksum(content)}.png"] = content
        width, height = (int.from_bytes(content[offset : offset + 4]) for offset in (16, 20))  # from the PNG header
        image = tag("img", src=file, width=width, height=height, loading="lazy", alt=self._heading)
        return tag("p", tag("a", image, href=file, target="_blank"))

    def _render_start_button(self, source: str) -> Html:
        if source.startswith("ui.contents("):
            return Html()
        routes = (match.expand(route) for call, route in _APP_ROUTES.items() if (match := re.search(call, source)))
        url = next((app_url(route, self._lang) for route in routes), notebook_url(self._lang))
        return tag("p", tag("a", say("ui.run_cell", self._lang), class_="start", href=url))

    def _render_output(self, output: NotebookNode, source: str) -> Html:
        data = output.get("data", {})
        if "image/png" in data:
            return self._render_plot(data["image/png"])
        if "text/html" in data:
            page = _RUN_NOTE.sub(lambda _: self._render_start_button(source), data["text/html"])
            return Html(page.replace('href="#cell-id=', 'href="#'))
        return tag("pre", data.get("text/plain") or output.get("text", ""))

    def render_cell(self, cell: NotebookNode) -> Html:
        """Code is shown only where the reader is invited to change it."""
        if cell.cell_type == "markdown":
            return tag("div", self._render_markdown(cell.source), id=cell.id)
        code = tag("pre", cell.source) if re.search(r"(?m)^play\(", cell.source) else None
        return tag("div", code, (self._render_output(output, cell.source) for output in cell.outputs))


def _is_for_tinkerers(cell: NotebookNode) -> bool:
    return "hide-cell" in cell.metadata.get("tags", ())


def _make_tables_focusable(cell: Html) -> Html:
    """A table that is wider than the screen can then be scrolled with the keyboard."""
    return Html(re.sub(r'<(table\b|div(?= style="display:table;))', r'\g<0> tabindex="0"', str(cell)))


def build_notebook_pages(notebooks: Path) -> Files:
    """The pages, with names such as tutorial.en.html, and their pictures."""
    files: Files = {}
    for lang in LANGUAGES:
        for stem, name in PAGES.items():
            cells = nbformat.read(notebooks / lang / f"{stem}.ipynb", 4).cells  # type: ignore[no-untyped-call]
            page = _PageRenderer(lang)
            title = cells[0].source.splitlines()[0].lstrip("# ")
            rendered = [_make_tables_focusable(page.render_cell(cell)) for cell in cells if not _is_for_tinkerers(cell)]
            files[article_file(name, lang)] = render_template(
                "article.html",
                name=name,
                title=title,
                cells=rendered,
                lang=lang,
                places=list_places(lang, is_front_page=False),
                home_url=app_url("home", lang),
                article_file=article_file,
            )
            files |= page.pictures
    return files
