"""Hints, the standings and the review of a game, as HTML."""

from __future__ import annotations

from collections.abc import Sequence

from ..bots.coach import Hint, Mistake
from ..draw.pieces import Pieces, faint, table, text
from ..engine.game import Game
from ..teach.previews import hint_reason


def _signed(coins: float) -> str:
    return f"{round(coins):+}".replace("-", "−")


def hints_html(game: Game, found: Sequence[Hint], pieces: Pieces) -> str:
    state, narrator = game._state, pieces.narrator
    kind = state.question.kind if state.question else "city"
    lines = [
        f"<b>{text(narrator.move(hint.move, kind))} ({_signed(hint.gain)})</b> "
        f"{text(hint_reason(state, hint, narrator))}"
        for hint in found
    ]
    return "<br>".join([*lines, faint(pieces.say("hint_legend"))])


def standings_html(game: Game, pieces: Pieces) -> str:
    places = {seat: 1 + sum(coins > game.coins[seat] for coins in game.coins) for seat in game.seats}
    ranked = sorted(game.seats, key=places.__getitem__)
    return table([str(places[seat]), pieces.player(seat, 30), f"<b>{game.coins[seat]}</b>"] for seat in ranked)


def mistake_text(mistake: Mistake, seat: int, pieces: Pieces) -> str:
    played, better = pieces.narrator.move(mistake.played), pieces.narrator.move(mistake.better)
    figures = {"loss": round(mistake.loss), "margin": round(mistake.margin)}
    return pieces.say("mistake", trick=mistake.trick, who=pieces.names[seat], played=played, better=better, **figures)
