"""A reminder of the house rules in force, and of who plays with whom."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, takewhile

from ....engine import Event, Extra, View
from ....engine.hooks.parameters import format_parameter, is_colour
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....teach.previews import find_teams
from ....text.narrator import colour_symbol
from .tooltips import tooltip_html

# The bar must stay on one line for the table to fit a laptop's window. These widths are in characters.
_LINE_WIDTH = 66
_CHIP_PADDING = 3
_TEAMS_WIDTH = 24


def _chip_label(extra: Extra, view: View, renderer: HtmlRenderer) -> str:
    colours = [
        f"{colour_symbol(value, view.edition)} {format_parameter(value, renderer.lang)}"
        for value in extra.numbers.values()
        if isinstance(value, str) and value in view.edition.colours and (extra.is_from_shelf or is_colour(value))
    ]
    name = extra.name(renderer.lang)
    return f"{name}: {', '.join(colours)}" if colours else name


def _chip_html(label: str, extras: Sequence[Extra], renderer: HtmlRenderer) -> Html:
    wordings = [(extra.name(renderer.lang), renderer.rule_html(extra.id)) for extra in extras]
    return tag("span", label, tooltip_html(wordings), class_="dy-tipped dy-house-chip")


def _fit_chips(view: View, renderer: HtmlRenderer, room: int) -> list[Html]:
    """A chip for each rule that there is room for, and one for all the rest. Trumps and the goal come first."""
    extras = sorted(view.rules.extras, key=lambda extra: (extra.kind != "strength", extra.kind != "score"))
    labels = [_chip_label(extra, view, renderer) for extra in extras]
    fitting = sum(width <= room for width in accumulate(len(label) + _CHIP_PADDING for label in labels))
    shown = max(fitting, 1)
    chips = [_chip_html(label, [extra], renderer) for label, extra in zip(labels[:shown], extras, strict=False)]
    if rest := extras[shown:]:
        chips.append(_chip_html(renderer.say("table.more_rules", count=len(rest)), rest, renderer))
    return chips


def face_up_cards_html(events: Sequence[Event], renderer: HtmlRenderer) -> Html:
    """The cards that rules have turned up in this deal, which would lie open on a real table."""
    of_this_deal = takewhile(lambda event: event.kind != "deal", reversed(events))
    cards = [event.card for event in of_this_deal if event.kind == "draw" and event.seat is None and event.card]
    named = [renderer.narrator.format_move(card) for card in reversed(cards)]
    return join(" ", tag("b", renderer.say("table.turned_up", cards=named))) if cards else Html()


def house_rules_bar_html(view: View, renderer: HtmlRenderer) -> Html:
    """Returns a chip with a tooltip for each house rule, followed by the teams, if any."""
    teams = [join(renderer.player_chip(seat, 0) for seat in team) for team in find_teams(view)]
    chips = _fit_chips(view, renderer, _LINE_WIDTH - _TEAMS_WIDTH if teams else _LINE_WIDTH)
    if teams:
        against = f" {renderer.say('table.against')} "
        chips.append(tag("span", join(teams, separator=against), class_="dy-teams"))
    return join(chips, separator=" ")
