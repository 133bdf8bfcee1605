"""The printable rule sheet: just the rules agreed."""

from __future__ import annotations

from html import escape

from ....engine.edition import Edition
from ....engine.rules import NUMBER_LIMITS, SETTINGS, PathLike, Rules
from ....files.writing import check_suffix
from ....render.fragments import text
from ....text import say
from ....text.rulebook import Clause, RuleEntry, article_value_note, build_entries, describe_setting
from ....workspace.backups import warn_about_backup, write_user_file

_STYLE = """
@page { size: A4; margin: 14mm; }
body { font: 10pt/1.3 Georgia, serif; max-width: 190mm; margin: 0 auto; padding: 0 4mm; color: #000; background: #fff; }
h1 { font-size: 17pt; margin: 8pt 0; }
.rules { columns: 2 70mm; column-gap: 8mm; }
p { margin: 0 0 5pt; break-inside: avoid; }
"""


def html_page(title: str, style: str, body: str, lang: str, header: str | None = None) -> str:
    """A whole page that needs nothing else. It begins with its title, unless it is given another `header`."""
    header = f"<h1>{text(title)}</h1>" if header is None else header
    head = '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'
    head += f'<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{style}</style>'
    body = f"<body>\n{header}\n{body}\n</body>"
    return f'<!doctype html>\n<html lang="{lang}">\n<head>{head}</head>\n{body}\n</html>\n'


class RuleSheet:
    """Just the rules agreed, to read in a cell or to print."""

    def __init__(self, rules: Rules, edition: Edition, lang: str) -> None:
        self._lang = lang
        self._rules = rules
        self._entries = build_entries(edition, rules, lang)

    def _clause_html(self, clause: Clause) -> str:
        # Words and lines, not coloured badges: the sheet is printed in black and white.
        words = f"★&nbsp;<u>{text(clause.text)}</u>" if clause.is_changed else text(clause.text)
        standing = say(f"rule.{clause.standing}", self._lang)
        return f'{words} <small style="opacity:0.65;white-space:nowrap">[{standing}]</small>'

    def _entry_html(self, entry: RuleEntry) -> str:
        return f"<p><b>{text(entry.title)}.</b> {' '.join(map(self._clause_html, entry.clauses))}</p>"

    def _changes_html(self) -> str:
        lang = self._lang
        changes = self._rules.changes()
        points = [
            describe_setting(name, changes[name], lang)
            + (f" {article_value_note(name, lang)}" if name in NUMBER_LIMITS else "")
            for name in SETTINGS
            if name in changes
        ]
        points += [extra.name(lang) for extra in self._rules.extras]
        if not points:
            return f"<p>{text(say('ui.sheet_unchanged', lang))}</p>"
        heading = f"<b>★ {text(say('ui.we_changed', lang))}.</b>"
        return f"<p>{heading} {text('; '.join(points))}. {text(say('ui.sheet_marks', lang))}</p>"

    def _body_html(self) -> str:
        notes = text(f"{say('rule.legend', self._lang)} {say('rule.credit', self._lang)}")
        return (
            f'{self._changes_html()}<div class="rules">'
            + "\n".join(map(self._entry_html, self._entries))
            + f"</div>\n<p><small>{notes}</small></p>"
        )

    @property
    def html(self) -> str:
        """The sheet as a whole page."""
        return html_page(say("ui.sheet_title", self._lang), _STYLE, self._body_html(), self._lang)

    def save(self, path: PathLike) -> None:
        """Writes a page to open in a browser and print."""
        check_suffix(path, ".html", ".htm")
        warn_about_backup(write_user_file(path, self.html))

    def _repr_html_(self) -> str:
        return f'<div class="tex2jax_ignore mathjax_ignore">{self._body_html()}</div>'

    def __repr__(self) -> str:
        def marked(entry: RuleEntry) -> str:
            return " ".join(f"★ {clause.text}" if clause.is_changed else clause.text for clause in entry.clauses)

        return "\n".join(f"{entry.title}. {marked(entry)}" for entry in self._entries)
