"""The base class of the lab's results, which displays them as text, a plot and a table, and exports them as CSV."""

from __future__ import annotations

import base64
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..engine import PathLike
from ..files.paths import as_path
from ..files.writing import check_suffix
from ..render.html import Html, join, tag
from ..render.html_fragments import cell_output_html
from ..text import language, say
from ..workspace.backups import warn_about_backup, write_user_file
from .answers.report import AnswerReport
from .csv_export import encode_csv, encode_readable_csv, escape_formula

if TYPE_CHECKING:
    import pandas as pd

    from ..render.mpl_painter import Plot


MULTILINE_CELL_STYLE = "text-align:left;vertical-align:top;white-space:pre-line"  # for cells of several lines


class TextGrid(NamedTuple):
    """A result's table with every cell already formatted as text, for HTML and for a readable CSV file."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""  # shown under the table


def render_html_grid(
    header: Sequence[str],
    rows: Iterable[Sequence[str]],
    style: str = "text-align:left",
    highlights: Mapping[str, str] = {},
) -> Html:
    """A table of text. `highlights` has further CSS for the cells with certain texts."""

    def cell(name: str, text: str) -> Html:
        return tag(name, text, style=f"{style};{highlights[text]}" if text in highlights else style)

    head = tag("tr", (cell("th", text) for text in header))
    body = (tag("tr", (cell("td", text) for text in row)) for row in rows)
    return tag("table", tag("thead", head), tag("tbody", body))


def _plot_img_tag(plot: Plot, kind: str, lang: str | None) -> Html:
    source = f"data:image/png;base64,{base64.b64encode(plot._repr_png_()).decode()}"
    return tag("img", class_=f"dy-{kind}-plot", alt=say("lab.plot", lang), src=source, style="max-width:100%")


def _csv_cell(value: object) -> object:
    import pandas as pd  # imported late, as the app's server uses this module's tables

    text = " ".join(map(str, value)).strip() if isinstance(value, tuple) else value
    if isinstance(text, str):
        return escape_formula(text)
    return "" if text is pd.NA or (isinstance(text, float) and math.isnan(text)) else text


class LabResult:
    """A subclass provides `frame`, `plot`, `_paragraphs` and `_grid`."""

    frame: pd.DataFrame
    _highlights: Mapping[str, str] = {}  # see `render_html_grid`
    _answers = AnswerReport()

    @property
    def answers(self) -> pd.DataFrame:
        """A row for each answer that bots gave to each question of a house rule, with its `count` and `share`.

        `guessed` is the share of that question's answers that were guesses, and `understood` is False if most were.
        """
        return self._answers.to_frame()

    def plot(self, lang: str | None = None) -> Plot:
        raise NotImplementedError

    def _plot(self, lang: str | None, is_narrow: bool) -> Plot:
        """A narrow plot has one column, to fit a phone."""
        return self.plot(lang)

    def _paragraphs(self, lang: str | None) -> list[str]:
        """The paragraphs that come first: what was played, and what came of it."""
        raise NotImplementedError

    def _grid(self, lang: str | None) -> TextGrid:
        raise NotImplementedError

    def _answers_html(self, lang: str | None, **table_attributes: str) -> Html:
        if not self._answers:
            return Html()
        grid = render_html_grid(*self._answers.table(language(lang)))
        table = tag("div", grid, class_="dy-figures dy-rule-answers", style="overflow-x:auto", **table_attributes)
        note = tag("p", tag("small", say("lab.answers_note", lang)))
        return join([tag("p", tag("strong", say("lab.answers_title", lang))), table, note])

    def _to_text(self, *figures: str) -> str:
        """The paragraphs, any `figures`, and the answers, as plain text."""
        return "\n".join([*filter(None, self._paragraphs(None)), *figures, *self._answers.lines(language())])

    def _appendix_html(self, lang: str | None) -> Html:
        """HTML that follows the table."""
        return Html()

    def to_csv(self, path: PathLike, *, lang: str | None = None) -> None:
        """Writes `frame`, in the UTF-8 that Excel opens.

        With `lang` it writes for people instead: the words, which name the rules, and the table as it is shown. In
        Russian that has the semicolons and decimal commas that a Russian Excel expects. A `.tsv` file always has tabs.
        """
        check_suffix(path, ".csv", ".tsv")
        tab = "\t" if as_path(path).suffix.lower() == ".tsv" else None
        if lang is None:
            flat = self.frame.reset_index()
            content = encode_csv(
                ([*map(_csv_cell, row)] for row in [flat.columns, *flat.itertuples(index=False)]), tab or ","
            )
        else:
            content = to_readable_csv(self, language(lang), tab)
        warn_about_backup(write_user_file(path, content))

    def _readable_rows(self, lang: str) -> list[Sequence[str]]:
        table = self._grid(lang)
        header, answers = self._answers.table(lang)
        return [
            *([words] for words in self._paragraphs(lang) if words),
            [],
            table.header,
            *table.rows,
            [],
            [table.note],
            *([[], header, *answers] if answers else []),
        ]

    def html(self, lang: str | None = None) -> Html:
        """The words, the plot and the table, as a notebook shows them."""
        return self._render_html(_plot_img_tag(self.plot(lang), "only", lang), lang)

    def panel_html(self, lang: str) -> Html:
        """Like `html`, with a wide and a narrow plot. The panel's CSS shows the one that fits."""
        images = (_plot_img_tag(self._plot(lang, kind == "narrow"), kind, lang) for kind in ("wide", "narrow"))
        return self._render_html(join(images), lang, tabindex="0")  # so that the keys can scroll the table

    def _render_html(self, image: Html, lang: str | None, **table_attributes: str) -> Html:
        words = join(tag("p", paragraph) for paragraph in self._paragraphs(lang) if paragraph)
        header, rows, note = self._grid(lang)
        grid = render_html_grid(header, rows, highlights=self._highlights)
        table = tag("div", grid, class_="dy-figures", style="overflow-x:auto", **table_attributes)
        footnote = tag("p", tag("small", note)) if note else ""
        answers = self._answers_html(lang, **table_attributes)
        return cell_output_html(words, image, table, footnote, answers, self._appendix_html(lang))

    def _repr_html_(self) -> Html:
        return self.html()

    def __repr__(self) -> str:
        return self._to_text(self.frame.to_string(max_rows=40, max_cols=9, float_format="{:.3f}".format))


def to_readable_csv(result: LabResult, lang: str, delimiter: str | None = None) -> bytes:
    """The result's paragraphs and table as shown, in UTF-8 for Excel. Russian uses semicolons by default."""
    return encode_readable_csv(result._readable_rows(lang), lang, delimiter)
