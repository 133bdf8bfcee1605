"""A reminder of the house rules in force, of who plays with whom, and of the viewer's own secrets."""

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
_PHONE_SHORTFALL = 24  # on a phone the rules' names may be cut short, but they leave room for a secret or a mark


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


def _secret_chip_html(secret: str, rule: str, renderer: HtmlRenderer) -> Html:
    tip = tooltip_html([(secret, join(renderer.say("table.own_secrets"), " ", renderer.rule_html(rule)))])
    return tag("span", secret, tip, class_="dy-tipped dy-house-chip dy-secret-chip")


def _table_mark_html(view: View, renderer: HtmlRenderer) -> Html:
    """It is shown only on a phone, where the mats that have it are out of sight."""
    if (label := view.marks.get(None)) is None:
        return Html()
    text = renderer.narrator.rule_text(label)
    tip = tag("div", text, class_="dy-tip", role="tooltip")
    return tag("span", text, tip, class_="dy-tipped dy-house-chip dy-table-mark")


def _fit_chips(view: View, renderer: HtmlRenderer, room: int) -> list[Html]:
    """A chip for each secret, each other rule that there is room for, and the rest. Trumps and the goal come first."""
    secrets = renderer.narrator.describe_secrets(view.dealt_secrets)
    notices = [*secrets.values(), *([view.marks[None](renderer.lang)] if None in view.marks else [])]
    if notices:
        room -= _PHONE_SHORTFALL + sum(len(notice) + _CHIP_PADDING for notice in notices)
    extras = [extra for extra in view.rules.extras if extra.id not in secrets]
    extras.sort(key=lambda extra: (extra.kind != "strength", extra.kind != "score"))
    labels = [_chip_label(extra, view, renderer) for extra in extras]
    fitting = sum(width <= room for width in accumulate(len(label) + _CHIP_PADDING for label in labels))
    shown = fitting if notices and len(extras) > 1 else max(fitting, 1)
    chips = [_secret_chip_html(secret, rule, renderer) for rule, secret in secrets.items()]
    chips += [_chip_html(label, [extra], renderer) for label, extra in zip(labels[:shown], extras, strict=False)]
    if rest := extras[shown:]:
        chips.append(_chip_html(renderer.say("table.more_rules", count=len(rest)), rest, renderer))
    return chips


def face_up_cards_html(events: Sequence[Event], renderer: HtmlRenderer) -> Html:
    """The cards that rules have turned up in this deal, which would lie open on a real table."""
    of_this_deal = takewhile(lambda event: event.kind != "deal", reversed(events))
    cards = [event.card for event in of_this_deal if event.kind == "draw" and event.seat is None and event.card]
    named = [renderer.narrator.format_move(card) for card in reversed(cards)]
    return join(" ", tag("b", renderer.say("table.turned_up", cards=named))) if cards else Html()


def teams_html(view: View, renderer: HtmlRenderer) -> Html:
    """Who plays with whom. It is empty if there are no teams."""
    teams = [join(renderer.player_chip(seat, 0) for seat in team) for team in find_teams(view)]
    against = f" {renderer.say('table.against')} "
    return tag("span", join(teams, separator=against), class_="dy-teams") if teams else Html()


def house_rules_bar_html(view: View, teams: Html, renderer: HtmlRenderer) -> Html:
    """Returns the table's mark and a chip with a tooltip for each house rule, followed by the `teams`, if any."""
    chips = _fit_chips(view, renderer, _LINE_WIDTH - _TEAMS_WIDTH if teams else _LINE_WIDTH)
    return join(filter(None, [_table_mark_html(view, renderer), *chips, teams]), separator=" ")
