"""Cards, tracks, the timeline and the log as HTML.

Styles are inline and inherit the page's text colour, so they survive an untrusted notebook and suit both themes.
"""

from __future__ import annotations

import base64
import html
from collections.abc import Collection, Iterable, Sequence

from ..engine.edition import Edition
from ..engine.events import Event
from ..engine.game import Game
from ..engine.moves import Card, Play
from ..engine.public import Public
from ..engine.rules import Rules
from ..engine.view import View
from ..text import say
from ..text.log import DIE_FACES, Line, Narrator
from ..text.rulebook import Entry, entries, entry_id
from .style import GOLD, PAPER, PLAYERS, card_colour, good_glyph

RULE_LINE = "1px solid rgba(128,128,128,0.35)"
DIFFERS = "background-color:rgba(255,200,0,0.4);font-weight:bold"
_CHIP = "color:#fff;border-radius:9px;padding:0 6px;white-space:nowrap"
_STANDINGS = {"stated": "#23772c", "inferred": "#1c56b8", "invented": "#9a5b00", "house": "#7b3fa0", "own": "#0f7c7c"}


def text(value: object) -> str:
    """Text that stays text. A dollar sign is wrapped, so that MathJax does not pair it with another."""
    return html.escape(str(value), quote=False).replace("$", "<span>$</span>")


def span(content: str, style: str, title: str = "") -> str:
    tip = f' title="{html.escape(title)}"' if title else ""
    return f'<span style="{style}"{tip}>{content}</span>'


def faint(value: object) -> str:
    return span(text(value), "opacity:0.72;font-size:11px")


def image(png: bytes, description: str, width: int = 480) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img alt="{html.escape(description)}" width="{width}" style="max-width:100%" src="{source}">'


def beside(*blocks: str) -> str:
    style = "display:inline-block;vertical-align:top;margin:0 12px 6px 0;max-width:100%"
    return "".join(f'<div style="{style}">{block}</div>' for block in blocks)


def standing(id: str, lang: str) -> str:
    style = f"{_CHIP};background-color:{_STANDINGS[id]};font-size:10px"
    return span(text(say(f"rule.{id}", lang)), style)


def rule_text(entry: Entry, lang: str) -> str:
    return " ".join(f"{text(clause.text)}&nbsp;{standing(clause.standing, lang)}" for clause in entry.clauses)


def table(rows: Iterable[Sequence[str]]) -> str:
    """A grid of ready HTML, made of divs: notebooks restyle real tables."""
    cell = (
        f"display:table-cell;padding:1px 4px 1px 0;border-bottom:{RULE_LINE};white-space:nowrap;vertical-align:middle"
    )
    lines = ("".join(f'<div style="{cell}">{content}</div>' for content in row) for row in rows)
    body = "".join(f'<div style="display:table-row">{line}</div>' for line in lines)
    return f'<div style="display:table;width:100%;font-size:12px;line-height:17px">{body}</div>'


class Pieces:
    def __init__(self, edition: Edition, rules: Rules, names: Sequence[str], lang: str) -> None:
        self.lang, self.narrator = lang, Narrator(edition, rules, names, lang)
        self.names = self.narrator.names
        self._entries = {entry.id: entry for entry in entries(edition, rules, lang)}

    @staticmethod
    def of(game: Game | View, lang: str) -> Pieces:
        return Pieces(game.edition, game.rules, game.names, lang)

    def say(self, key: str, **values: object) -> str:
        return say(f"ui.{key}", self.lang, **values)

    def entry(self, rule: str) -> Entry:
        return self._entries.get(rule) or self._entries[entry_id(rule)]

    def player(self, seat: int, longest: int = 14) -> str:
        name, style = self.names[seat], PLAYERS[seat]
        shown = name if len(name) <= longest else f"{name[: longest - 3]}…{name[-2:]}"
        chip = f"{_CHIP};background-color:{style.colour}"
        return span(f"{style.glyph} {text(shown)}", chip, name)

    def card(self, bid: Card, counts: bool = True, won: bool = False) -> str:
        colour, action = card_colour(bid.colour), self.narrator.action(bid.action)
        style = (
            f"display:inline-block;width:62px;padding:3px 0;margin:1px 3px 1px 0;text-align:center;color:{colour};"
            f"background-color:{'#ffeaa0' if won else PAPER};border:2px {'solid' if counts else 'dashed'} {colour};"
            f"border-radius:6px;font-size:9px;line-height:15px;white-space:nowrap;overflow:hidden;vertical-align:top"
        )
        value = span(
            self.narrator.value(bid),
            "font-size:16px;font-weight:bold" + ("" if counts else ";text-decoration:line-through"),
        )
        return span(f"{value}<br>{text(action)}", style, action)

    def hand(self, cards: Iterable[Card]) -> str:
        return "".join(map(self.card, cards))

    def trick(self, plays: Sequence[Play], winner: int | None = None) -> str:
        blocks = []
        for play in plays:
            card = self.card(play.move, play.strength is not None, play.seat == winner)
            style = "display:inline-block;font-size:9px;line-height:13px;margin-right:2px;vertical-align:top"
            blocks.append(span(f"{self.player(play.seat, 9)}<br>{card}", style))
        return "".join(blocks)

    def dice(self, rolls: Sequence[Event]) -> str:
        faces = []
        for roll in rolls[-8:]:
            style = PLAYERS[roll.seat or 0]
            look = f"font-size:24px;line-height:24px;color:{style.colour};background-color:{PAPER};border-radius:4px"
            faces.append(span(DIE_FACES[roll.amount], look, f"{self.names[roll.seat or 0]}: {roll.amount}"))
        return " ".join(faces)

    def purses(self, game: Public, others: Collection[Public] = (), turn: bool = True) -> str:
        """Each player's coins, profit tracks, tax and Yarlyk. What differs in `others` is lit."""
        edition = game.edition
        goods = list(edition.goods.items()) if len(edition.goods) <= 8 and not others else []
        heads = [span(good_glyph(edition, id), "font-size:13px", good.name(self.lang)) for id, good in goods]
        rows = [["", faint(self.say("coins")), *heads, faint(self.say("profit")), faint(self.say("tax"))]]
        for seat in game.seats:
            steps = game.tracks(seat)
            tracks = [self._track(good.track, steps.get(id, 0)) for id, good in goods]
            figures = [
                span(text(value), DIFFERS if any(_figures(other, seat)[at] != value for other in others) else "")
                for at, value in enumerate(_figures(game, seat))
            ]
            seal = span(
                text(self.narrator.action("yarlyk")),
                f"background-color:{GOLD};color:#000;border-radius:3px;padding:0 3px;font-size:10px",
            )
            pointer = "▸" if turn and seat == game.to_move and not others else ""
            name = span(pointer, "display:inline-block;width:8px") + self.player(seat, 10)
            rows.append(
                [name, f"<b>{figures[0]}</b>", *tracks, figures[1], f"{figures[2]} {seal * (game.yarlyk == seat)}"]
            )
        return table(rows)

    def _track(self, track: Sequence[int], steps: int) -> str:
        at = min(steps, len(track) - 1)
        bar = f'<div style="height:2px;width:{100 * at // (len(track) - 1)}%;background-color:{GOLD}"></div>'
        return (
            span(str(track[at]), "font-size:11px" + ("" if at else ";opacity:0.45"), " → ".join(map(str, track))) + bar
        )

    def timeline(self, game: Public) -> str:
        steps, first = game.timeline, max(0, game.time - 10)
        dots = [
            span(
                "◉" if at == game.time else "●" if at < game.time else "○",
                "opacity:0.5" * (at < game.time),
                self.narrator.step(step),
            )
            for at, step in enumerate(steps[first : first + 22], first)
        ]
        ahead = (
            "" if game.time + 1 == len(steps) else self.say("next_event", step=self.narrator.step(steps[game.time + 1]))
        )
        now = text(steps[game.time].year or self.narrator.action("time"))
        line = f"<b>{now}</b> {'‑'.join(dots)} {faint(f'{game.time + 1}/{len(steps)}')}"
        return f'<div style="font-size:12px;line-height:16px">{line}<br>{text(ahead)}</div>'

    def battles(self, game: Public) -> str:
        chips = []
        for id in game.battles:
            battle = game.edition.battles[id]
            faces = span(
                "".join(DIE_FACES[face] for face in battle.faces), "font-size:16px", ", ".join(map(str, battle.faces))
            )
            chips.append(
                span(
                    f"{text(battle.name(self.lang))} {faces} <b>{battle.prize}</b>",
                    "white-space:nowrap;margin-right:8px",
                )
            )
        return f'<div style="font-size:11px;line-height:17px">{" ".join(chips) or faint(self.say("no_battles"))}</div>'

    def with_rule(self, sentence: str, rule: str) -> str:
        """A sentence that opens, on a click, into the rule behind it."""
        entry = self.entry(rule)
        body = f"<b>{text(entry.title)}.</b> {rule_text(entry, self.lang)}"
        return (
            f'<details><summary style="cursor:pointer" title="{self.say("show_rule")}">{text(sentence)}</summary>'
            f'<div style="padding:2px 0 4px 12px;font-size:11px">{body}</div></details>'
        )

    def log(self, lines: Iterable[Line]) -> str:
        ruled = f"border-top:{RULE_LINE};margin-top:2px"
        return "".join(
            f'<div style="{ruled * line.opens_trick}">{self.with_rule(line.text, line.rule)}</div>' for line in lines
        )


def _figures(game: Public, seat: int) -> tuple[int, int, str]:
    return game.coins[seat], game.profit(seat), f"{game.tax[seat]}%"
