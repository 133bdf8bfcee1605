"""Small pieces of HTML: rules with their standing, players' names and a game's log.

Styles are inline and inherit the page's text colour, so they survive an untrusted notebook and suit both themes.
"""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable, Sequence

from ..engine import Event, Game, View
from ..text import say
from ..text.narrator import Narrator
from ..text.rulebook import Clause, RuleEntry, entries_by_rule, entry_id
from .colours import BEHIND_WHITE_TEXT, PLAYER_STYLES
from .html import NBSP, Content, Html, join, tag

DIVIDER_BORDER = "1px solid rgba(128,128,128,0.35)"
DIFFERENCE_STYLE = "background-color:rgba(255,200,0,0.4);font-weight:bold"
_CHIP_STYLE = "color:#fff;border-radius:9px;padding:0 6px;white-space:nowrap"
_BUTTON_STYLE = (
    "background-color:#6b4a12;color:#fff;border:0;border-radius:7px;padding:10px 16px;font-size:15px;cursor:pointer"
)
_STANDING_COLOURS = {
    "stated": "#23772c",
    "inferred": "#1c56b8",
    "invented": "#9a5b00",
    "house": "#7b3fa0",
    "own": "#0f7c7c",
}
_STANDING_COLOURS["shelf"] = _STANDING_COLOURS["invented"]


def muted_html(words: str) -> Html:
    """Returns the text in small, faint type."""
    return tag("span", words, style="opacity:0.78;font-size:12px")


def titled_html(title: str, *body: Content) -> Html:
    """The title in bold, with a full stop, and then the body on the same line."""
    return join(tag("b", title, "."), " ", body)


def details_html(summary: str, *body: Content) -> Html:
    """Returns a body that is hidden until the summary is clicked."""
    return tag("details", tag("summary", summary), body)


def cell_output_html(*content: Content) -> Html:
    """Wraps a cell's output so that Jupyter does not typeset dollar signs in it as formulas."""
    return tag("div", content, class_="tex2jax_ignore mathjax_ignore")


def columns_html(*blocks: Html) -> Html:
    """Puts the blocks side by side, wrapping on a narrow screen."""
    style = "display:inline-block;vertical-align:top;margin:0 12px 6px 0;max-width:100%"
    return join(tag("div", block, style=style) for block in blocks)


def command_button(label: str, command: str, **arguments: object) -> Html:
    """A button for a cell's output, which has JupyterLab run one of its commands. Elsewhere it does nothing."""
    encoded = json.dumps(arguments) if arguments else None
    return tag(
        "button", label, data_commandlinker_command=command, data_commandlinker_args=encoded, style=_BUTTON_STYLE
    )


def download_link(label: str, name: str, content: bytes) -> Html:
    """Returns a link that contains the file itself, so downloading it needs no server."""
    address = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    return tag("a", label, download=name, href=address)


def standing_badge(id: str, lang: str) -> Html:
    """Returns the coloured label that says where a rule comes from, such as "stated" or "inferred"."""
    style = f"{_CHIP_STYLE};background-color:{_STANDING_COLOURS[id]};font-size:10px"
    return tag("span", say(f"rule.{id}", lang), style=style)


def seat_sign_html(seat: int) -> Html:
    """Returns a seat's sign on its colour, as at the table. A screen reader skips it."""
    style = PLAYER_STYLES[seat]
    return tag("i", style.glyph, class_="dy-seat-sign", style=f"background-color:{style.colour}", aria_hidden="true")


def clause_text_html(clause: Clause) -> Html:
    """Returns the clause's text, highlighted if it is a built-in one that differs from the default."""
    return tag("span", clause.text, style=DIFFERENCE_STYLE) if clause.is_changed and clause.name else join(clause.text)


def clauses_html(clauses: Iterable[Clause], lang: str) -> Html:
    """Returns the clauses, each with its badge."""

    def marked(clause: Clause) -> Html:
        gap = " " if clause.standing == "shelf" else NBSP  # this long badge must be able to wrap on a phone
        return join(clause_text_html(clause), gap, standing_badge(clause.standing, lang))

    return join(map(marked, clauses), separator=" ")


def rule_entry_html(entry: RuleEntry, lang: str) -> Html:
    """Returns the text of a rule book entry, without its title."""
    return clauses_html(entry.clauses, lang)


def grid_html(rows: Iterable[Sequence[Content]]) -> Html:
    """A grid made of divs: notebooks restyle real tables."""
    cell = (
        f"display:table-cell;padding:1px 4px 1px 0;border-bottom:{DIVIDER_BORDER};"
        f"white-space:nowrap;vertical-align:middle"
    )
    body = (tag("div", (tag("div", content, style=cell) for content in row), style="display:table-row") for row in rows)
    return tag("div", body, style="display:table;width:100%;font-size:12px;line-height:17px")


class HtmlRenderer:
    """Makes HTML and messages for one game's edition, rules and players, in one language."""

    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator
        self.lang = narrator.lang
        self.names = narrator.names
        self._entries = entries_by_rule(narrator.config.edition, narrator.config.rules, narrator.lang)

    @staticmethod
    def for_game(game: Game | View, lang: str) -> HtmlRenderer:
        """Makes a renderer for a game or a view."""
        return HtmlRenderer(Narrator.from_game(game, lang))

    def say(self, key: str, **values: object) -> str:
        """Returns a message in the renderer's language. A key with no section means `ui.<key>`."""
        return say(key if "." in key else f"ui.{key}", self.lang, **values)

    def rule_entry(self, rule: str) -> RuleEntry:
        """Returns the rule book's entry for a rule or a card's action, given its id."""
        return self._entries.get(rule) or self._entries[entry_id(rule)]

    def rule_html(self, rule: str) -> Html:
        """Returns the text of a rule or a card's action, given its id."""
        return rule_entry_html(self.rule_entry(rule), self.lang)

    def player_chip(self, seat: int, longest: int = 14) -> Html:
        """A chip with the player's sign and name; with `longest` at 0, just the sign."""
        name = self.names[seat]
        style = PLAYER_STYLES[seat]
        shown = name[:longest] if len(name) <= longest or not longest else f"{name[: longest - 3]}…{name[-2:]}"
        chip = f"{_CHIP_STYLE};background-color:{BEHIND_WHITE_TEXT.get(style.colour, style.colour)}"
        return tag("span", f"{style.glyph} {shown}".strip(), style=chip, title=name or None)

    def expandable_rule(self, sentence: str, rule: str) -> Html:
        """A sentence that opens, on a click, into the rule behind it."""
        entry = self.rule_entry(rule)
        body = titled_html(entry.title, rule_entry_html(entry, self.lang))
        return tag(
            "details",
            tag("summary", sentence, style="cursor:pointer", title=self.say("show_rule")),
            tag("div", body, style="padding:2px 0 4px 12px;font-size:0.92em"),
        )

    def log_html(self, events: Sequence[Event]) -> Html:
        """Returns the events as lines of a log, each of which expands to show its rule."""
        ruled = f"border-top:{DIVIDER_BORDER};margin-top:2px"
        return join(
            tag("div", self.expandable_rule(line.text, line.rule), style=ruled if line.starts_trick else "")
            for line in self.narrator.narrate(events)
        )
