"""Hints, the standings and the review of a game, as HTML."""

from __future__ import annotations

from collections.abc import Sequence

from ...bots.coach import Hint, Mistake
from ...draw.pieces import Pieces, faint, table, text
from ...engine.view import View
from ...teach.previews import hint_reason, kind_asked


def _signed(coins: float) -> str:
    return f"{round(coins):+}".replace("-", "−")


def hints_html(view: View, found: Sequence[Hint], pieces: Pieces) -> str:
    narrator, kind = pieces.narrator, kind_asked(view)
    lines = [
        f"<b>{text(narrator.move(hint.move, kind))} ({_signed(hint.gain)})</b> "
        f"{text(hint_reason(view, hint, narrator))}"
        for hint in found
    ]
    return "<br>".join([*lines, faint(pieces.say("hint_legend"))])


def standings_html(view: View, pieces: Pieces) -> str:
    places = {seat: 1 + sum(score > view.scores[seat] for score in view.scores) for seat in view.seats}
    ranked = sorted(view.seats, key=places.__getitem__)
    return table([str(places[seat]), pieces.player(seat, 30), f"<b>{view.scores[seat]}</b>"] for seat in ranked)


def mistake_text(mistake: Mistake, seat: int, pieces: Pieces) -> str:
    played, better = pieces.narrator.move(mistake.played), pieces.narrator.move(mistake.better)
    figures = {"loss": round(mistake.loss), "margin": round(mistake.margin)}
    return pieces.say("mistake", trick=mistake.trick, who=pieces.names[seat], played=played, better=better, **figures)
