"""The end of a game: who won and why, and where each player's money came from."""

from __future__ import annotations

from ....engine.view import View
from ....render.fragments import HtmlRenderer, text
from ....render.text_layout import format_signed
from ....teach.ledger import coins_by_source, explain_result, source_name


def winner_html(view: View, pieces: HtmlRenderer) -> str:
    who, why = explain_result(view, pieces.narrator)
    return f'<span class="dy-victor">{text(who)}</span><span class="dy-why">{text(why)}</span>'


def ledger_html(view: View, pieces: HtmlRenderer) -> str:
    """Where a rule sets the score, that stands by the name, and the lines end in the coins that they add up to."""
    sums = coins_by_source(view)
    scores = view.scores
    rows = []
    for seat in sorted(view.seats, key=lambda seat: -scores[seat]):
        place = 1 + sum(score > scores[seat] for score in scores)
        items = [
            f'<span>{text(source_name(source, pieces.narrator))}&nbsp;<b class="dy-{"gain" if coins > 0 else "loss"}">'
            f"{format_signed(coins)}</b></span>"
            for source, coins in sums[seat].items()
            if coins
        ]
        result = str(view.coins[seat])
        if scores != view.coins:
            result = pieces.say("story.score", score=scores[seat])
            items.append(f"<span><b>{text(pieces.say('story.in_coins', coins=view.coins[seat]))}</b></span>")
        heading = f"{place}. {pieces.player_chip(seat, 16)} <b>{text(result)}</b>"
        rows.append(f'<div>{heading}</div><div class="dy-sources">{" ".join(items)}</div>')
    return f'<b>{text(pieces.say("story.sources"))}</b><div class="dy-ledger">{"".join(rows)}</div>'
