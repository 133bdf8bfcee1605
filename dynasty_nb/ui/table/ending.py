"""The end of a game: who won and why, and where each player's money came from."""

from __future__ import annotations

from ...draw.lettering import signed
from ...draw.pieces import Pieces, text
from ...engine.view import View
from ...teach.ledger import ledger, verdict


def verdict_html(view: View, pieces: Pieces) -> str:
    who, why = verdict(view, pieces.narrator)
    return f'<span class="dy-victor">{text(who)}</span><span class="dy-why">{text(why)}</span>'


def ledger_html(view: View, pieces: Pieces) -> str:
    sums, rows = ledger(view), []
    for seat in sorted(view.seats, key=lambda seat: -view.scores[seat]):
        place = 1 + sum(score > view.scores[seat] for score in view.scores)
        items = [
            f'<span>{text(pieces.say(f"story.from_{source}"))}&nbsp;<b class="dy-{"gain" if coins > 0 else "loss"}">'
            f"{signed(coins)}</b></span>"
            for source, coins in sums[seat].items()
            if coins
        ]
        total = f"{place}. {pieces.player(seat, 16)} <b>{view.scores[seat]}</b>"
        rows.append(f'<div>{total}</div><div class="dy-sources">{" ".join(items)}</div>')
    return f'<b>{text(pieces.say("story.sources"))}</b><div class="dy-ledger">{"".join(rows)}</div>'
