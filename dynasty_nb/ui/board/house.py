"""A reminder of the house rules in force, and of who plays with whom."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from ...draw.pieces import Pieces, rule_text, text
from ...engine.events import Event
from ...engine.extras import Extra
from ...engine.extras.numbers import is_colour, spelt
from ...engine.view import View
from ...teach.previews import teams_at
from ...text.log import colour_symbol
from .tips import tip


def _chip(extra: Extra, view: View, pieces: Pieces) -> str:
    colours = [
        f"{colour_symbol(value, view.edition)} {spelt(value, pieces.lang)}"
        for value in extra.numbers.values()
        if isinstance(value, str) and value in view.edition.colours and (extra.is_ours or is_colour(value))
    ]
    name = extra.name(pieces.lang)
    label = f"{name}: {', '.join(colours)}" if colours else name
    wording = tip(name, rule_text(pieces.entry(extra.id), pieces.lang))
    return f'<span class="dy-tipped dy-house-chip">{text(label)}{wording}</span>'


def turned_up_html(events: Sequence[Event], pieces: Pieces) -> str:
    """The cards that rules have turned up in this deal, which would lie open on a real table."""
    of_this_deal = takewhile(lambda event: event.kind != "deal", reversed(events))
    cards = [event.detail for event in of_this_deal if event.kind == "draw" and event.seat is None]
    named = [pieces.narrator.move(card) for card in reversed(cards)]
    return f" <b>{text(pieces.say('table.turned_up', cards=named))}</b>" if cards else ""


def house_html(view: View, pieces: Pieces) -> str:
    chips = [_chip(extra, view, pieces) for extra in view.rules.extras]
    if teams := ["".join(pieces.player(seat, 0) for seat in team) for team in teams_at(view)]:
        against = f" {text(pieces.say('table.against'))} "
        chips.append(f'<span class="dy-teams">{against.join(teams)}</span>')
    return " ".join(chips)
