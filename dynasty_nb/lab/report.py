"""How results show themselves: a table and a plot in a notebook, and CSV."""

from __future__ import annotations

import base64
import csv
import io
import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..engine.rules import PathLike
from ..files.writing import check_ending, write_atomically
from ..text import say

if TYPE_CHECKING:
    from ..draw.canvas import Plot


def html_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in cells) + "</tr>"

    return (
        f"<table><thead>{line('th', header)}</thead><tbody>{''.join(line('td', row) for row in rows)}</tbody></table>"
    )


def _csv_cell(value: Any) -> Any:
    text = " ".join(map(str, value)) if isinstance(value, tuple) else value
    if isinstance(text, str) and text.lstrip()[:1] in ("=", "+", "-", "@"):
        return "'" + text  # or a spreadsheet would run it as a formula
    return "" if isinstance(text, float) and math.isnan(text) else text


class Result:
    frame: pd.DataFrame

    def plot(self, lang: str | None = None) -> Plot:
        raise NotImplementedError

    def _table(self, lang: str | None) -> str:
        raise NotImplementedError

    def to_csv(self, path: PathLike) -> None:
        """Writes `frame`, in the UTF-8 that Excel opens."""
        check_ending(path, ".csv", ".tsv")
        flat, text = self.frame.reset_index(), io.StringIO()
        csv.writer(text).writerows(map(_csv_cell, row) for row in [flat.columns, *flat.itertuples(index=False)])
        write_atomically(path, text.getvalue().encode("utf-8-sig"))

    def html(self, lang: str | None = None) -> str:
        """The table and the plot, as a notebook shows them."""
        picture = base64.b64encode(self.plot(lang)._repr_png_()).decode()
        image = f'<img alt="{say("lab.plot", lang)}" src="data:image/png;base64,{picture}" style="max-width:100%">'
        return f'<div class="tex2jax_ignore mathjax_ignore">{self._table(lang)}{image}</div>'

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        return str(self.frame.to_string(max_rows=40, max_cols=9, float_format="{:.3f}".format))
