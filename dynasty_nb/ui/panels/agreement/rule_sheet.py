"""A printable sheet of the agreed rules, without the other readings."""

from __future__ import annotations

from ....engine import Edition, PathLike, Rules
from ....engine.rules import NUMBER_LIMITS, SETTINGS
from ....files.writing import check_suffix
from ....render.html import NBSP, Html, html_page, join, tag
from ....render.html_fragments import cell_output_html, titled_html
from ....text import say
from ....text.rulebook import Clause, RuleEntry, article_value_note, build_entries, describe_setting
from ....workspace.backups import warn_about_backup, write_user_file

_STYLE = Html("""
@page { size: A4; margin: 14mm; }
body { font: 9.5pt/1.25 Georgia, serif; max-width: 190mm; margin: 0 auto; padding: 0 4mm; }
body { color: #000; background: #fff; }
h1 { font-size: 17pt; margin: 8pt 0; }
.rules { columns: 2 70mm; column-gap: 8mm; }
p { margin: 0 0 5pt; break-inside: avoid; }
""")


class RuleSheet:
    """The agreed rules, to read in a cell or to print."""

    def __init__(self, rules: Rules, edition: Edition, lang: str) -> None:
        self._lang = lang
        self._rules = rules
        self._entries = build_entries(edition, rules, lang)

    def _clause_html(self, clause: Clause) -> Html:
        # No coloured badges, as the sheet is printed in black and white.
        text = join("★", NBSP, tag("u", clause.text)) if clause.is_changed else clause.text
        standing = say(f"rule.{clause.standing}", self._lang)
        return join(text, " ", tag("small", "[", standing, "]", style="opacity:0.65;white-space:nowrap"))

    def _entry_html(self, entry: RuleEntry) -> Html:
        return tag("p", titled_html(entry.title, join(map(self._clause_html, entry.clauses), separator=" ")))

    def _changes_html(self) -> Html:
        lang = self._lang
        changes = self._rules.changes()
        points = []
        for name in (name for name in SETTINGS if name in changes):
            point = describe_setting(name, changes[name], lang)
            points.append(f"{point} {article_value_note(name, lang)}" if name in NUMBER_LIMITS else point)
        points += [extra.name(lang) for extra in self._rules.extras]
        if not points:
            return tag("p", say("ui.sheet_unchanged", lang))
        heading = f"★ {say('ui.we_changed', lang)}"
        return tag("p", titled_html(heading, "; ".join(points), ". ", say("ui.sheet_marks", lang)))

    def _body_html(self) -> Html:
        notes = f"{say('rule.legend', self._lang)} {say('rule.credit', self._lang)}"
        rules = tag("div", join(map(self._entry_html, self._entries), separator="\n"), class_="rules")
        return join(self._changes_html(), rules, "\n", tag("p", tag("small", notes)))

    @property
    def html(self) -> str:
        """The sheet as a whole page."""
        return str(html_page(say("ui.sheet_title", self._lang), _STYLE, self._body_html(), self._lang))

    def save(self, path: PathLike) -> None:
        """Writes a page to open in a browser and print."""
        check_suffix(path, ".html", ".htm")
        warn_about_backup(write_user_file(path, self.html))

    def _repr_html_(self) -> Html:
        return cell_output_html(self._body_html())

    def __repr__(self) -> str:
        def marked(entry: RuleEntry) -> str:
            return " ".join(f"★ {clause.text}" if clause.is_changed else clause.text for clause in entry.clauses)

        return "\n".join(f"{entry.title}. {marked(entry)}" for entry in self._entries)
