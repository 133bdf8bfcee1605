"""A reminder of the house rules in force, and of who plays with whom."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, takewhile

from ....engine.events import Event
from ....engine.hooks import Extra
from ....engine.hooks.parameters import is_colour, spelt
from ....engine.view import View
from ....render.fragments import Pieces, rule_text, text
from ....teach.previews import teams_at
from ....text.narrator import colour_symbol
from .tooltips import tips

# The table fits a laptop's window with one line of reminders. These are widths in letters.
_LINE, _RIM, _TEAMS = 66, 3, 24


def _label(extra: Extra, view: View, pieces: Pieces) -> str:
    colours = [
        f"{colour_symbol(value, view.edition)} {spelt(value, pieces.lang)}"
        for value in extra.numbers.values()
        if isinstance(value, str) and value in view.edition.colours and (extra.is_ours or is_colour(value))
    ]
    name = extra.name(pieces.lang)
    return f"{name}: {', '.join(colours)}" if colours else name


def _chip(label: str, extras: Sequence[Extra], pieces: Pieces) -> str:
    wordings = [(extra.name(pieces.lang), rule_text(pieces.entry(extra.id), pieces.lang)) for extra in extras]
    return f'<span class="dy-tipped dy-house-chip">{text(label)}{tips(wordings)}</span>'


def _chips(view: View, pieces: Pieces, room: int) -> list[str]:
    """A chip for each rule that there is room for, and one for all the rest. Trumps and the goal come first."""
    extras = sorted(view.rules.extras, key=lambda extra: (extra.kind != "strength", extra.kind != "score"))
    labels = [_label(extra, view, pieces) for extra in extras]
    fitting = sum(width <= room for width in accumulate(len(label) + _RIM for label in labels))
    shown = max(fitting, 1)
    chips = [_chip(label, [extra], pieces) for label, extra in zip(labels[:shown], extras, strict=False)]
    if rest := extras[shown:]:
        chips.append(_chip(pieces.say("table.more_rules", count=len(rest)), rest, pieces))
    return chips


def turned_up_html(events: Sequence[Event], pieces: Pieces) -> str:
    """The cards that rules have turned up in this deal, which would lie open on a real table."""
    of_this_deal = takewhile(lambda event: event.kind != "deal", reversed(events))
    cards = [event.detail for event in of_this_deal if event.kind == "draw" and event.seat is None]
    named = [pieces.narrator.move(card) for card in reversed(cards)]
    return f" <b>{text(pieces.say('table.turned_up', cards=named))}</b>" if cards else ""


def house_html(view: View, pieces: Pieces) -> str:
    teams = ["".join(pieces.player(seat, 0) for seat in team) for team in teams_at(view)]
    chips = _chips(view, pieces, _LINE - _TEAMS * bool(teams))
    if teams:
        against = f" {text(pieces.say('table.against'))} "
        chips.append(f'<span class="dy-teams">{against.join(teams)}</span>')
    return " ".join(chips)
