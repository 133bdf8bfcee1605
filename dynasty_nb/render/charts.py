"""A line chart of each player's coins over a game."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..engine.events import coin_changes
from ..engine.public_state import PublicState
from ..text import say
from .colours import EDGE, PAPER, PLAYER_STYLES, SAND, SEPIA
from .icons import draw_player_icon
from .player_mats import WIDTH
from .shapes import Paint, PathShape, Picture, Shape, Text, polyline_path, rectangle
from .text_layout import truncate_text

HEIGHT = 150
_LEFT = 46
_RIGHT = WIDTH - 96
_TOP = 26
_BOTTOM = HEIGHT - 22
_NAME_HEIGHT = 13


def coin_history(game: PublicState) -> list[tuple[int, ...]]:
    """Everyone's coins at the start and after each trick, computed backwards from the log."""
    coins = game.coins
    history = []
    is_trick_end = True
    for event in reversed(game.events):
        if is_trick_end:
            history.append(coins)
        is_trick_end = event.rule == "lead"
        if event.kind == "pay":
            coins = tuple(now - change for now, change in zip(coins, coin_changes([event], len(coins)), strict=True))
    return history[::-1] or [coins]


def _ticks(maximum: int) -> range:
    """At most five round axis values, starting at 0."""
    power = 10 ** max(0, math.floor(math.log10(max(maximum, 1) / 4)))
    return range(0, maximum + 1, next(step * power for step in (1, 2, 5, 10) if maximum / (step * power) < 5))


def draw_coin_chart(game: PublicState, names: Sequence[str], lang: str) -> Picture:
    """A line for each player through `coin_history`, labelled with the player's name."""
    history = coin_history(game)
    title = say("ui.coin_chart", lang)
    richest = max(1, *map(max, history))
    tricks = max(1, len(history) - 1)

    def x_of(trick: int) -> float:
        return _LEFT + (_RIGHT - _LEFT) * trick / tricks

    def y_of(coins: int) -> float:
        return _BOTTOM - (_BOTTOM - _TOP) * coins / richest

    shapes: list[Shape] = [
        rectangle(0.5, 0.5, WIDTH - 1, HEIGHT - 1, Paint(PAPER, EDGE), 7),
        Text(10, 16, title, 12, SEPIA),
    ]
    for coins in _ticks(richest):
        shapes.append(PathShape(polyline_path([(_LEFT, y_of(coins)), (_RIGHT, y_of(coins))]), Paint(stroke=SAND)))
        shapes.append(Text(_LEFT - 5, y_of(coins) + 4, str(coins), 10.5, SEPIA, "end"))
    shapes += [Text(x_of(trick), HEIGHT - 7, str(trick), 10.5, SEPIA, "middle") for trick in _ticks(tricks)]
    name_y = -math.inf
    for place, seat in enumerate(sorted(game.seats, key=lambda seat: -game.coins[seat])):
        line = polyline_path((x_of(trick), y_of(coins[seat])) for trick, coins in enumerate(history))
        lowest = HEIGHT - 10 - _NAME_HEIGHT * (len(game.seats) - 1 - place)
        name_y = min(lowest, max(y_of(game.coins[seat]), name_y + _NAME_HEIGHT))
        colour = PLAYER_STYLES[seat].colour
        shapes += [
            PathShape(line, Paint(stroke=colour, width=1.8)),
            draw_player_icon(seat, _RIGHT + 10, name_y, 9),
            Text(_RIGHT + 18, name_y + 4, truncate_text(names[seat], 74, 11), 11, colour),
        ]
    return Picture(WIDTH, HEIGHT, shapes, title)
