"""Words as HTML: text that stays text, rules with their standing, players' names and the story of a game.

Styles are inline and inherit the page's text colour, so they survive an untrusted notebook and suit both themes.
"""

from __future__ import annotations

import base64
import html
import json
from collections.abc import Iterable, Sequence

from ..engine.game import Game
from ..engine.view import View
from ..text import say
from ..text.narrator import LogLine, Narrator
from ..text.rulebook import Clause, RuleEntry, entries_by_rule, entry_id
from .colours import PLAYER_STYLES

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


def text(value: object) -> str:
    """Text that stays text. A dollar sign is wrapped, so that MathJax does not pair it with another."""
    return html.escape(str(value), quote=False).replace("$", "<span>$</span>")


def span(content: str, style: str, title: str = "") -> str:
    tip = f' title="{html.escape(title)}"' if title else ""
    return f'<span style="{style}"{tip}>{content}</span>'


def muted_html(value: object) -> str:
    return span(text(value), "opacity:0.78;font-size:12px")


def columns_html(*blocks: str) -> str:
    style = "display:inline-block;vertical-align:top;margin:0 12px 6px 0;max-width:100%"
    return "".join(f'<div style="{style}">{block}</div>' for block in blocks)


def command_button(label: str, command: str, **arguments: object) -> str:
    """A button for a cell's output, which has JupyterLab run one of its commands. Elsewhere it does nothing."""
    link = f'data-commandlinker-command="{command}"'
    link += f' data-commandlinker-args="{html.escape(json.dumps(arguments))}"' if arguments else ""
    return f'<button {link} style="{_BUTTON_STYLE}">{text(label)}</button>'


def download_link(label: str, name: str, content: bytes) -> str:
    """The file is in the link itself, so it needs no server to hand it out."""
    address = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    return f'<a download="{html.escape(name)}" href="{address}">{text(label)}</a>'


def standing_badge(id: str, lang: str) -> str:
    style = f"{_CHIP_STYLE};background-color:{_STANDING_COLOURS[id]};font-size:10px"
    return span(text(say(f"rule.{id}", lang)), style)


def clauses_html(clauses: Iterable[Clause], lang: str) -> str:
    """A built-in clause that is not as the default rules have it is lit."""

    def worded(clause: Clause) -> str:
        return span(text(clause.text), DIFFERENCE_STYLE) if clause.is_changed and clause.name else text(clause.text)

    def marked(clause: Clause) -> str:
        gap = " " if clause.standing == "shelf" else "&nbsp;"  # that mark and a word would not fit a phone's line
        return f"{worded(clause)}{gap}{standing_badge(clause.standing, lang)}"

    return " ".join(map(marked, clauses))


def rule_entry_html(entry: RuleEntry, lang: str) -> str:
    return clauses_html(entry.clauses, lang)


def grid_html(rows: Iterable[Sequence[str]]) -> str:
    """A grid of ready HTML, made of divs: notebooks restyle real tables."""
    cell = (
        f"display:table-cell;padding:1px 4px 1px 0;border-bottom:{DIVIDER_BORDER};"
        f"white-space:nowrap;vertical-align:middle"
    )
    lines = ("".join(f'<div style="{cell}">{content}</div>' for content in row) for row in rows)
    body = "".join(f'<div style="display:table-row">{line}</div>' for line in lines)
    return f'<div style="display:table;width:100%;font-size:12px;line-height:17px">{body}</div>'


class HtmlRenderer:
    """For one game's box, rules and players, in one language."""

    def __init__(self, narrator: Narrator) -> None:
        self.narrator = narrator
        self.lang = narrator.lang
        self.names = narrator.names
        self._entries = entries_by_rule(narrator.config.edition, narrator.config.rules, narrator.lang)

    @staticmethod
    def for_game(game: Game | View, lang: str) -> HtmlRenderer:
        return HtmlRenderer(Narrator.from_game(game, lang))

    def say(self, key: str, **values: object) -> str:
        return say(key if "." in key else f"ui.{key}", self.lang, **values)

    def rule_entry(self, rule: str) -> RuleEntry:
        return self._entries.get(rule) or self._entries[entry_id(rule)]

    def player_chip(self, seat: int, longest: int = 14) -> str:
        """A chip with the player's sign and name; with `longest` at 0, just the sign."""
        name = self.names[seat]
        style = PLAYER_STYLES[seat]
        shown = name[:longest] if len(name) <= longest or not longest else f"{name[: longest - 3]}…{name[-2:]}"
        chip = f"{_CHIP_STYLE};background-color:{style.colour}"
        return span(f"{style.glyph} {text(shown)}".strip(), chip, name)

    def expandable_rule(self, sentence: str, rule: str) -> str:
        """A sentence that opens, on a click, into the rule behind it."""
        entry = self.rule_entry(rule)
        body = f"<b>{text(entry.title)}.</b> {rule_entry_html(entry, self.lang)}"
        return (
            f'<details><summary style="cursor:pointer" title="{self.say("show_rule")}">{text(sentence)}</summary>'
            f'<div style="padding:2px 0 4px 12px;font-size:0.92em">{body}</div></details>'
        )

    def log_html(self, lines: Iterable[LogLine]) -> str:
        ruled = f"border-top:{DIVIDER_BORDER};margin-top:2px"
        return "".join(
            f'<div style="{ruled * line.starts_trick}">{self.expandable_rule(line.text, line.rule)}</div>'
            for line in lines
        )
