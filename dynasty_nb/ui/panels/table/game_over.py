"""The end of a game: who won and why, and where each player's money came from."""

from __future__ import annotations

from ....engine.view import View
from ....render.fragments import HtmlRenderer
from ....render.html import NBSP, Html, join, tag
from ....render.text_layout import format_signed
from ....teach.ledger import coins_by_source, explain_result, source_name


def winner_html(view: View, pieces: HtmlRenderer) -> Html:
    who, why = explain_result(view, pieces.narrator)
    return join(tag("span", who, class_="dy-victor"), tag("span", why, class_="dy-why"))


def ledger_html(view: View, pieces: HtmlRenderer) -> Html:
    """Where a rule sets the score, that stands by the name, and the lines end in the coins that they add up to."""
    sums = coins_by_source(view)
    scores = view.scores
    rows = []
    for seat in sorted(view.seats, key=lambda seat: -scores[seat]):
        place = 1 + sum(score > scores[seat] for score in scores)
        items = []
        for source, coins in sums[seat].items():
            if coins:
                amount = tag("b", format_signed(coins), class_="dy-gain" if coins > 0 else "dy-loss")
                items.append(tag("span", source_name(source, pieces.narrator), NBSP, amount))
        result = str(view.coins[seat])
        if scores != view.coins:
            result = pieces.say("story.score", score=scores[seat])
            items.append(tag("span", tag("b", pieces.say("story.in_coins", coins=view.coins[seat]))))
        heading = join(place, ". ", pieces.player_chip(seat, 16), " ", tag("b", result))
        rows.append(join(tag("div", heading), tag("div", join(items, separator=" "), class_="dy-sources")))
    return join(tag("b", pieces.say("story.sources")), tag("div", rows, class_="dy-ledger"))
