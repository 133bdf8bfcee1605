"""How results show themselves: words, a plot and a table in a notebook, and CSV."""

from __future__ import annotations

import base64
import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from ..engine.rules import PathLike
from ..files.paths import as_path
from ..files.writing import check_suffix
from ..text import language, say
from ..workspace.backups import warn_about_backup, write_user_file

if TYPE_CHECKING:
    from ..render.mpl_painter import Plot


MULTILINE_CELL_STYLE = "text-align:left;vertical-align:top;white-space:pre-line"  # for cells of several lines
_NUMBER_PATTERN = r"[+−]?\d+([.,]\d+)?%?"


class TextGrid(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""  # the small print under it


def render_html_grid(header: Sequence[str], rows: Iterable[Sequence[str]], style: str = "text-align:left") -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="{style}">{escape(cell)}</{tag}>' for cell in cells) + "</tr>"

    return (
        f"<table><thead>{line('th', header)}</thead><tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
    )


def _plot_img_tag(plot: Plot, kind: str, lang: str | None) -> str:
    source = f"data:image/png;base64,{base64.b64encode(plot._repr_png_()).decode()}"
    return f'<img class="dy-{kind}-plot" alt="{say("lab.plot", lang)}" src="{source}" style="max-width:100%">'


def _csv_cell(value: Any) -> Any:
    text = " ".join(map(str, value)).strip() if isinstance(value, tuple) else value
    if isinstance(text, str) and text.lstrip()[:1] in ("=", "+", "-", "@"):
        return "'" + text  # or a spreadsheet would run it as a formula
    return "" if text is pd.NA or (isinstance(text, float) and math.isnan(text)) else text


def _encode_csv(rows: Iterable[Sequence[Any]], delimiter: str) -> bytes:
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _readable_csv_cell(text: str) -> str:
    """A figure of the table becomes a number that a spreadsheet can add up; anything else stays text."""
    if re.fullmatch(f"{_NUMBER_PATTERN} … {_NUMBER_PATTERN}", text):
        return text.replace("+", "")
    return text.replace("−", "-").removeprefix("+") if re.fullmatch(_NUMBER_PATTERN, text) else str(_csv_cell(text))


class LabResult:
    frame: pd.DataFrame

    def plot(self, lang: str | None = None) -> Plot:
        raise NotImplementedError

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        """A narrow one has one column, for a phone."""
        return self.plot(lang)

    def _paragraphs(self, lang: str | None) -> list[str]:
        """The paragraphs that come first: what was played, and what came of it."""
        raise NotImplementedError

    def _grid(self, lang: str | None) -> TextGrid:
        raise NotImplementedError

    def _appendix_html(self, lang: str | None) -> str:
        """HTML that follows the table."""
        return ""

    def to_csv(self, path: PathLike, *, lang: str | None = None) -> None:
        """Writes `frame`, in the UTF-8 that Excel opens.

        With `lang` it writes for people instead: the words, which name the rules, and the table as it is shown. In
        Russian that has the semicolons and decimal commas that a Russian Excel expects. A `.tsv` file always has tabs.
        """
        check_suffix(path, ".csv", ".tsv")
        tab = "\t" if as_path(path).suffix.lower() == ".tsv" else None
        if lang is None:
            flat = self.frame.reset_index()
            content = _encode_csv(
                ([*map(_csv_cell, row)] for row in [flat.columns, *flat.itertuples(index=False)]), tab or ","
            )
        else:
            content = to_readable_csv(self, language(lang), tab)
        warn_about_backup(write_user_file(path, content))

    def _readable_rows(self, lang: str) -> list[Sequence[str]]:
        table = self._grid(lang)
        return [
            *([words] for words in self._paragraphs(lang) if words),
            [],
            table.header,
            *table.rows,
            [],
            [table.note],
        ]

    def html(self, lang: str | None = None) -> str:
        """The words, the plot and the table, as a notebook shows them."""
        return self._render_html(_plot_img_tag(self.plot(lang), "only", lang), lang)

    def panel_html(self, lang: str) -> str:
        """With two plots, of which the panel's style shows the one that suits its width."""
        images = (_plot_img_tag(self._plot(lang, kind == "narrow"), kind, lang) for kind in ("wide", "narrow"))
        return self._render_html("".join(images), lang)

    def _render_html(self, image: str, lang: str | None) -> str:
        words = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self._paragraphs(lang) if paragraph)
        header, rows, note = self._grid(lang)
        table = f'<div class="dy-figures" style="overflow-x:auto">{render_html_grid(header, rows)}</div>'
        small_print = f"<p><small>{escape(note)}</small></p>" if note else ""
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">'
            f"{words}{image}{table}{small_print}{self._appendix_html(lang)}</div>"
        )

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        figures = self.frame.to_string(max_rows=40, max_cols=9, float_format="{:.3f}".format)
        return "\n".join([*filter(None, self._paragraphs(None)), figures])


def to_readable_csv(result: LabResult, lang: str, delimiter: str | None = None) -> bytes:
    rows = ([*map(_readable_csv_cell, row)] for row in result._readable_rows(lang))
    return _encode_csv(rows, delimiter or (";" if lang == "ru" else ","))
