"""Writes pages as one vector PDF, with matplotlib."""

from __future__ import annotations

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font

from ..mpl_painter import paint_on_axes
from ..shapes import Group, Shape, Text
from .pages import Page

MM_PER_INCH = 25.4
_TRUE_TYPE = 42  # embeds the font, so that the text can be searched and copied


@contextmanager
def _pdf_settings() -> Iterator[None]:
    with matplotlib.style.context(["default", {"pdf.fonttype": _TRUE_TYPE}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")  # see `find_missing_glyphs`
        yield


def _page_figure(page: Page) -> Figure:
    width, height = page.paper
    figure = Figure(figsize=(width / MM_PER_INCH, height / MM_PER_INCH))
    if page.viewport:
        picture, source, (left, top, right, bottom) = page.viewport
        axes = figure.add_axes((left / width, 1 - bottom / height, (right - left) / width, (bottom - top) / height))
        paint_on_axes(picture, axes).set(xlim=(source.left, source.right), ylim=(source.bottom, source.top))
    paint_on_axes(page.picture, figure.add_axes((0, 0, 1, 1)))
    return figure


def render_pdf(pages: Sequence[Page], title: str, progress: Callable[[int, int], None]) -> bytes:
    """The PDF. It calls `progress` after each page. The same pages always give the same bytes."""
    content = io.BytesIO()
    metadata = {"Title": title, "Creator": "dynasty-nb", "CreationDate": None}
    with _pdf_settings(), PdfPages(content, metadata=metadata) as document:
        for number, page in enumerate(pages, 1):
            document.savefig(_page_figure(page))
            progress(number, len(pages))
    return content.getvalue()


def _iter_texts(shapes: Iterable[Shape]) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, Text):
            yield shape.text
        elif isinstance(shape, Group):
            yield from _iter_texts(shape.shapes)


def find_missing_glyphs(pages: Iterable[Page]) -> str:
    """The characters on these pages that the font lacks, and that would print as empty squares."""
    pictures = (each for page in pages for each in (page.picture, *(page.viewport[:1] if page.viewport else ())))
    letters = {letter for picture in pictures for text in _iter_texts(picture.shapes) for letter in text}
    known = get_font(findfont("DejaVu Sans")).get_charmap()
    return "".join(sorted(letter for letter in letters if ord(letter) not in known and not letter.isspace()))
