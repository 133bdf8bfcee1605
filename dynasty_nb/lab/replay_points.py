"""A position in a game that a worker has played, which the user can look at or replay."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ..engine import Edition, Game, Rules, View
from ..engine.game import MAX_NAME_LENGTH
from ..render.html import Html, join, tag
from ..render.html_repr import game_html
from ..text import language


def replay_moves(names: Sequence[str], rules: Rules, edition: Edition, seed: str, moves: Sequence[str]) -> Game:
    """Rebuilds the game that a `GameJob` with this seed has played."""
    game = Game([name.strip()[:MAX_NAME_LENGTH] or "?" for name in names], rules, edition, seed)
    for move in moves:
        game.play(move)
    return game


class ReplayPoint(NamedTuple):
    """The `game` after `move_count` moves, as seen from `seat`, or by a spectator if that is None."""

    game: Game
    move_count: int
    seat: int | None = None

    @property
    def view(self) -> View:
        then = self.game.after(self.move_count)
        return then.public_view() if self.seat is None else then.view(self.seat)

    def open_replay(self, lang: str | None = None, caption: Sequence[str] = ()) -> object:
        from ..ui import replay_position

        return replay_position(self.game, self.move_count, self.seat, bot_report_html(caption, None), lang)


def bot_report_html(lines: Sequence[str], point: ReplayPoint | None, lang: str | None = None) -> Html:
    """Sentences about a bot, followed by the position that they refer to."""
    words = join(tag("div", line, style="white-space:pre-wrap;margin-bottom:6px") for line in lines)
    return words + (game_html(point.view, language(lang)) if point else "")
