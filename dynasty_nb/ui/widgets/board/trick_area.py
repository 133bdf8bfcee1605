"""The trick area: the action at stake, each seat's card and dice, and the previous trick."""

from __future__ import annotations

from collections.abc import Sequence

from ....engine import Event, View
from ....render.animation import AnimationSchedule
from ....render.cards import draw_trick_slot, latest_trick_index, trick_slots
from ....render.html import NBSP, Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.svg import render_svg
from ....teach import previews
from .announcements import describe_play, describe_slot
from .tooltips import card_tooltip_html, delay_until_animated


def _caption(view: View, latest: Sequence[Event], renderer: HtmlRenderer, shows_outcomes: bool) -> tuple[str, str]:
    """Returns the trick's heading, and a line on what the winner gains."""
    say = renderer.say
    narrator = renderer.narrator
    if (won := next((event for event in latest if event.kind == "trick"), None)) and won.seat is not None:
        paid = [event for event in latest if event.is_income or event.is_tax]
        lines = [line.text for line in narrator.narrate(paid)]
        heading = say("story.won", who=renderer.names[won.seat], action=narrator.action_name(won.action or ""))
        return f"{heading}.", lines[0] if len(lines) == 1 else ""
    if not view.trick:
        return say("table.no_trick"), say("table.how_tricks_go")
    if not shows_outcomes:
        return say("table.leader", who=renderer.names[view.trick[0].seat]), ""
    if (action := view.stake) is None:
        is_by_rule = view.rules.has_hook("stake")
        return say("this_trick"), say("stake_by_rule" if is_by_rule else "stake_own")
    gain = ""
    if view.seat is not None and narrator.viewer in (None, view.seat):  # a replay also shows other players' views
        gain = previews.describe_stake(view, view.seat, action, narrator)
    return say("stake", action=narrator.action_name(action)), say("if_won", gain=gain) if gain else ""


def _previous_trick_html(earlier: Sequence[Event], renderer: HtmlRenderer) -> Html:
    won = next((event for event in reversed(earlier) if event.kind == "trick"), None)
    if won is None:
        return Html()
    cards = []
    for play in won.plays:
        card = renderer.narrator.format_card_sign(play.move)
        card = tag("b", card) if play.seat == won.seat else tag("s", card) if play.strength is None else card
        chip = renderer.player_chip(play.seat, 0)
        cards.append(tag("span", chip, NBSP, card, role="img", aria_label=describe_play(play, renderer)))
    title = renderer.say("last_trick", colour=renderer.narrator.colour_name(won.plays[0].card.colour))
    return tag("div", title, ": ", join(cards, separator=" "), class_="dy-before")


def trick_area_html(
    view: View, schedule: AnimationSchedule, renderer: HtmlRenderer, shows_outcomes: bool = True
) -> Html:
    """Draws the trick. With `shows_outcomes`, it tells who is winning, what is at stake and what that brings."""
    start = latest_trick_index(schedule.events)
    heading, detail = _caption(view, schedule.events[start:], renderer, shows_outcomes)
    if any(event.kind == "trick" for event in schedule.events[start:]):
        heading = delay_until_animated(heading, schedule)
        detail = delay_until_animated(detail, schedule)
    slots = []
    for slot in trick_slots(view, schedule, shows_outcomes):
        tip = card_tooltip_html(slot.play.card.action, renderer) if slot.play else ""
        picture = draw_trick_slot(slot, renderer.narrator)._replace(description=describe_slot(slot, renderer))
        slots.append(tag("div", render_svg(picture), tip, class_="dy-tipped"))
    lines = [tag("b", heading, class_="dy-stake"), " ", tag("div", detail, class_="dy-sum")]
    caption = tag("div", lines, class_="dy-trick-caption")
    before = _previous_trick_html(schedule.events[:start], renderer)
    cards = tag("div", slots, class_="dy-laid")
    classes = f"dy-trick dy-seats-{len(view.seats)}"
    return tag("div", caption, cards, before, class_=classes, role="group", aria_label=renderer.say("this_trick"))
