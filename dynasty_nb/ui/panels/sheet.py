"""The printable rule sheet: just the rules agreed."""

from __future__ import annotations

from html import escape

from ...draw.pieces import text
from ...engine.edition import Edition
from ...engine.rules import PathLike, Rules
from ...files.writing import check_ending, write_atomically
from ...text import say
from ...text.rulebook import Entry, entries

_STYLE = """
@page { size: A4; margin: 14mm; }
body { font: 10pt/1.3 Georgia, serif; max-width: 190mm; margin: 0 auto; padding: 0 4mm; color: #000; background: #fff; }
h1 { font-size: 17pt; margin: 8pt 0; }
.rules { columns: 2 70mm; column-gap: 8mm; }
p { margin: 0 0 5pt; break-inside: avoid; }
"""


def page(title: str, style: str, body: str, lang: str) -> str:
    """A whole page that needs nothing else."""
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{style}</style>'
    body = f"<body>\n<h1>{text(title)}</h1>\n{body}\n</body>"
    return f'<!doctype html>\n<html lang="{lang}">\n<head>{head}</head>\n{body}\n</html>\n'


class RuleSheet:
    """Just the rules agreed, to read in a cell or to print."""

    def __init__(self, rules: Rules, edition: Edition, lang: str) -> None:
        self._lang, self._entries = lang, entries(edition, rules, lang)

    def _paragraph(self, entry: Entry) -> str:
        # Words, not coloured badges: the sheet is printed in black and white.
        mark = '<small style="opacity:0.65;white-space:nowrap">[{}]</small>'.format
        clauses = (
            f"{text(clause.text)} {mark(say(f'rule.{clause.standing}', self._lang))}" for clause in entry.clauses
        )
        return f"<p><b>{text(entry.title)}.</b> {' '.join(clauses)}</p>"

    def _body(self) -> str:
        notes = text(f"{say('rule.legend', self._lang)} {say('rule.credit', self._lang)}")
        return (
            '<div class="rules">'
            + "\n".join(map(self._paragraph, self._entries))
            + f"</div>\n<p><small>{notes}</small></p>"
        )

    @property
    def html(self) -> str:
        """The sheet as a whole page."""
        return page(say("ui.sheet_title", self._lang), _STYLE, self._body(), self._lang)

    def save(self, path: PathLike) -> None:
        """Writes a page to open in a browser and print."""
        check_ending(path, ".html", ".htm")
        write_atomically(path, self.html)

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self._body()}</div>'

    def __repr__(self) -> str:
        return "\n".join(f"{entry.title}. {entry.text}" for entry in self._entries)
