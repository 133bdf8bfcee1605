"""The end of a game: who won and why, and where each player's money came from."""

from __future__ import annotations

from ....engine import View
from ....render.colours import GOLD
from ....render.html import NBSP, Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.icons import draw_icon
from ....render.shapes import Picture
from ....render.svg import render_svg
from ....render.text_layout import format_signed
from ....teach.money_sources import coins_by_source, explain_result, source_name


def winner_html(view: View, renderer: HtmlRenderer) -> Html:
    """Returns who won, and why."""
    who, why = explain_result(view, renderer.narrator)
    crown = tag("span", render_svg(Picture(24, 24, [draw_icon("crown", 12, 12, 24, GOLD)])), class_="dy-crown")
    return join(crown, tag("span", who, class_="dy-victor"), tag("span", why, class_="dy-why"))


def ledger_html(view: View, renderer: HtmlRenderer) -> Html:
    """Returns each player's place, secrets and coins by source. A score that a rule sets is shown too."""
    by_source = coins_by_source(view)
    scores = view.scores
    rows = []
    for seat in sorted(view.seats, key=lambda seat: -scores[seat]):
        place = 1 + sum(score > scores[seat] for score in scores)
        items = []
        for source, coins in by_source[seat].items():
            if coins:
                amount = tag("b", format_signed(coins), class_="dy-gain" if coins > 0 else "dy-loss")
                items.append(tag("span", source_name(source, renderer.narrator), NBSP, amount))
        result = str(view.coins[seat])
        if scores != view.coins:
            result = renderer.say("story.score", score=scores[seat])
            items.append(tag("span", tag("b", renderer.say("story.in_coins", coins=view.coins[seat]))))
        secrets = renderer.narrator.describe_secrets([each for each in view.revealed_secrets if each.seat == seat])
        items += [tag("span", secret, class_="dy-revealed") for secret in secrets.values()]
        heading = join(place, ". ", renderer.player_chip(seat, 16), " ", tag("b", result))
        rows.append(join(tag("div", heading), tag("div", join(items, separator=" "), class_="dy-sources")))
    return join(tag("b", renderer.say("story.sources")), tag("div", rows, class_="dy-ledger"))
