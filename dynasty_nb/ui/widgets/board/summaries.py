"""The players and the timeline in one line each, for a phone."""

from __future__ import annotations

from collections.abc import Sequence

from ....engine import Event, View
from ....engine.events import coin_changes
from ....engine.lookahead.guesses import known_scores
from ....render.animation import AnimationSchedule
from ....render.colours import DARK_GOLD, PLAYER_STYLES
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.icons import draw_icon
from ....render.shapes import Picture
from ....render.svg import render_svg
from ....render.text_layout import format_signed
from ..buttons import css_classes
from .tooltips import delay_until_animated

MAX_NAMES_BESIDE_SCORES = 4


def _purse_html(
    view: View, seat: int, score: float | None, change: int, schedule: AnimationSchedule, renderer: HtmlRenderer
) -> Html:
    style = PLAYER_STYLES[seat]
    coins = view.coins[seat]
    has_room = score == coins or len(view.seats) <= MAX_NAMES_BESIDE_SCORES
    name = tag("span", renderer.names[seat], class_="dy-purse-name" if has_room else "dy-spoken")
    heading = [tag("span", style.glyph, aria_hidden="true"), name]
    style_rules = f"--seat:{style.colour}"
    if view.over:
        place = 1 + sum(other > view.scores[seat] for other in view.scores)
        style_rules += f";--place:{place}"
        if has_room:
            heading.insert(0, tag("span", f"{place}.", class_="dy-rank"))
    if score != coins:
        heading.append(tag("span", renderer.say("table.points", score="?" if score is None else score)))
    figures = [tag("b", coins, role="img", aria_label=renderer.say("table.coins", coins=coins))]
    if view.yarlyk == seat:
        seal = draw_icon("yarlyk", 8, 8, 18, DARK_GOLD)
        figures.append(render_svg(Picture(16, 16, [seal], renderer.say("table.holder"))))
    if change:
        signed = delay_until_animated(format_signed(change), schedule)
        figures.append(tag("small", signed, class_="dy-gain" if change > 0 else "dy-loss"))
    classes = css_classes("dy-purse", to_move=seat == view.to_move)
    label = view.marks.get(seat)
    mark = tag("p", renderer.narrator.rule_text(label)) if label else None
    return tag(
        "div",
        tag("div", heading),
        tag("div", figures, class_="dy-purse-coins"),
        mark,
        class_=classes,
        style=style_rules,
    )


def purses_html(view: View, latest: Sequence[Event], schedule: AnimationSchedule, renderer: HtmlRenderer) -> Html:
    """Each player's sign, name, coins, Yarlyk and mark, with their change in coins over the `latest` events."""
    changes = coin_changes(latest, len(view.seats))
    scores = known_scores(view)
    return join(_purse_html(view, seat, scores[seat], changes[seat], schedule, renderer) for seat in view.seats)


def brief_timeline_html(view: View, renderer: HtmlRenderer) -> Html:
    """The year, how much of the timeline has passed, and its next event."""
    steps = view.timeline
    place = f"{view.time + 1}/{len(steps)}"
    bar = tag("span", class_="dy-time-bar", style=f"--steps:{len(steps)};--passed:{view.time + 1}")
    now = tag("div", tag("b", steps[view.time].year or place), bar, class_="dy-time-now")
    if view.time + 1 == len(steps):
        return now
    coming = renderer.say("table.next_in_brief", step=renderer.narrator.describe_timeline_event(steps[view.time + 1]))
    return join(now, tag("div", coming, class_="dy-time-next"))
