"""The trick in one place: what is at stake, each seat's card and dice, and the trick before."""

from __future__ import annotations

from collections.abc import Sequence

from ....engine.events import Event
from ....engine.view import View
from ....render.animation import AnimationSchedule
from ....render.cards import draw_trick_slot, latest_trick_index, trick_slots
from ....render.fragments import HtmlRenderer
from ....render.html import NBSP, Html, join, tag
from ....render.svg import render_svg
from ....teach import previews
from .tooltips import card_tooltip_html, delay_until_animated


def _caption(view: View, latest: Sequence[Event], pieces: HtmlRenderer, sums: bool) -> tuple[str, str]:
    """A heading, and the sum behind it."""
    say = pieces.say
    narrator = pieces.narrator
    if won := next((event for event in latest if event.kind == "trick"), None):
        paid = [event for event in latest if event.is_income or event.is_tax]
        told = [line.text for line in narrator.narrate(paid)]
        heading = say("story.won", who=pieces.names[won.seat or 0], action=narrator.action_name(won.action or ""))
        return f"{heading}.", told[0] if len(told) == 1 else ""
    if not view.trick:
        return say("table.no_trick"), say("table.how_tricks_go")
    if (action := view.stake) is None:
        is_by_rule = any(extra.kind == "stake" for extra in view.rules.extras)
        return say("this_trick"), say("stake_by_rule" if is_by_rule else "stake_own")
    gain = previews.describe_stake(view, view.seat, action, narrator) if sums and view.seat is not None else ""
    return say("stake", action=narrator.action_name(action)), say("if_won", gain=gain) if gain else ""


def _previous_trick_html(earlier: Sequence[Event], pieces: HtmlRenderer) -> Html:
    won = next((event for event in reversed(earlier) if event.kind == "trick"), None)
    if won is None:
        return Html()
    cards = []
    for play in won.plays:
        card = pieces.narrator.format_card_value(play.move)
        card = tag("b", card) if play.seat == won.seat else tag("s", card) if play.strength is None else card
        cards.append(tag("span", pieces.player_chip(play.seat, 0), NBSP, card))
    return tag("div", pieces.say("last_trick"), ": ", join(cards, separator=" "), class_="dy-before")


def trick_area_html(view: View, cues: AnimationSchedule, pieces: HtmlRenderer, sums: bool = True) -> Html:
    """`sums` says what the seat would gain by winning."""
    start = latest_trick_index(cues.events)
    heading, detail = _caption(view, cues.events[start:], pieces, sums)
    if any(event.kind == "trick" for event in cues.events[start:]):
        heading = delay_until_animated(heading, cues)
        detail = delay_until_animated(detail, cues)
    places = []
    for place in trick_slots(view, cues):
        tip = card_tooltip_html(place.play.card.action, pieces) if place.play else ""
        places.append(tag("div", render_svg(draw_trick_slot(place, pieces.narrator)), tip, class_="dy-tipped"))
    caption = [tag("b", heading, class_="dy-stake"), tag("div", detail, class_="dy-sum")]
    before = _previous_trick_html(cues.events[:start], pieces)
    return tag(
        "div", caption, tag("div", places, class_="dy-laid"), before, class_=f"dy-trick dy-seats-{len(view.seats)}"
    )
