"""What lies around the board: mats, the timeline, battles, tokens and money."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...engine.config import Setup
from ...engine.edition import Battle, Edition
from ...text import say
from ...text.narrator import Narrator
from ..colours import DARK_GOLD, EDGE, PLAYERS, SEPIA
from ..icons import action_sign, die, good_sign, good_signs, icon, player_sign
from ..shapes import Box, Outline, Paint, Picture, Shape, Text, circle, rectangle, through
from ..text_layout import fitted
from .pages import BLACK, GREY, TALLEST_PIECE, WHITE, WIDEST_PIECE
from .typesetting import boxed

TOKEN = 14
MOST_CITY_TOKENS = 30  # for each player
_CELL, _CELLS_IN_LINE, _MAT_HEAD = 21, 7, 13
_NOTES_EACH = {1: 5, 5: 2, 10: 6, 50: 3, 100: 7, 500: 2, 1000: 2}  # for each player


def _track_lines(sign: Shape, name: str, values: Sequence[str]) -> Iterator[list[Shape]]:
    """A long track goes on in further lines. Each value stays in sight above the token."""
    for first in range(0, len(values), _CELLS_IN_LINE):
        shapes = [sign, *boxed(name, Box(16, 7, 38, 19), 3.8, 2, "start", bold=True)] if first == 0 else []
        for at, value in enumerate(values[first : first + _CELLS_IN_LINE]):
            x, (words, size) = 39 + at * _CELL, fitted(value, _CELL - 3, 4, 2, bold=True)
            shapes.append(rectangle(x, 0.3, _CELL - 0.8, _CELL - 0.8, Paint(stroke=SEPIA, width=0.3), 1.5))
            shapes.append(Text(x + _CELL / 2 - 0.4, 4.8, words, size, BLACK, "middle", bold=True))
            if first + at == 0:
                shapes.append(circle(x + _CELL / 2 - 0.4, 12.8, 5, Paint(stroke=GREY, width=0.25, dashes=(0.8, 0.8))))
        yield shapes


def mat(edition: Edition, seat: int, lang: str) -> list[Picture]:
    """A player's profit and tax tracks. They take several pieces if they are too many for a page."""
    lines: list[list[Shape]] = []
    for id, good in edition.goods.items():
        sign = good_sign(good_signs(edition)[id], 9.5, 10, 9)
        lines += _track_lines(sign, good.name(lang), [str(value) for value in good.track])
    seal = icon("yarlyk", 9.5, 10, 9, DARK_GOLD)
    lines += _track_lines(seal, say("ui.tax", lang), [f"{rate}%" for rate in edition.tax])
    name, most, pieces = say("log.player", lang, number=seat + 1), int((TALLEST_PIECE - _MAT_HEAD - 3) // _CELL), []
    for first in range(0, len(lines), most):
        own = lines[first : first + most]
        height = _MAT_HEAD + len(own) * _CELL + 3
        shapes: list[Shape] = [
            rectangle(1.5, 1.5, WIDEST_PIECE - 3, height - 3, Paint(stroke=PLAYERS[seat].colour, width=0.8), 3),
            player_sign(seat, 9.5, 7.7, 6.5),
            Text(16, 9.5, name, 4.6, BLACK, bold=True, serif=True),
            *boxed(say("kit.mat_note", lang), Box(44, 4, WIDEST_PIECE - 4, 12), 2.9, 2.2, "start"),
            *(Picture(0, 0, line).at(0, _MAT_HEAD + at * _CELL) for at, line in enumerate(own)),
        ]
        pieces.append(Picture(WIDEST_PIECE, height, shapes, name))
    return pieces


def timeline(narrator: Narrator, in_row: int = 4) -> list[Picture]:
    """In strips, each read from the left."""
    steps, width, height, strips = narrator.setup.timeline, WIDEST_PIECE / in_row, 44, []
    for first in range(0, len(steps), in_row):
        shapes: list[Shape] = []
        for at, step in enumerate(steps[first : first + in_row]):
            x, number = at * width, first + at + 1
            event = say("kit.first_step", narrator.lang) if number == 1 else narrator.event(step)
            year, size = fitted("" if step.year is None else str(step.year), 17, 5.5, 2, bold=True)
            shapes += [
                rectangle(x + 1.5, 1.5, width - 3, height - 3, Paint(stroke=SEPIA, width=0.4), 3),
                Text(x + 4, 7, f"{number}.", 3.4, GREY),
                Text(x + 4, 15, year, size, BLACK, bold=True, serif=True),
                circle(x + width - 15, 11.5, 8, Paint(stroke=SEPIA, width=0.4)),
                action_sign(step.event, narrator.action(step.event), x + width - 15, 11.5, 10, SEPIA, WHITE),
                *boxed(step.name(narrator.lang), Box(x + 4, 20.5, x + width - 3, 30), 3.4, 2, "start", bold=True),
                *boxed(event[:1].upper() + event[1:], Box(x + 4, 30, x + width - 3, 42), 3, 1.8, "start"),
            ]
            if number < len(steps):
                arrow = [(x + width - 5.8, 9.5), (x + width - 2.6, 11.5), (x + width - 5.8, 13.5)]
                shapes.append(Outline(through(arrow) + "z", Paint(SEPIA)))
        description = "; ".join(map(narrator.step, steps[first : first + in_row]))
        strips.append(Picture(WIDEST_PIECE, height, shapes, description))
    return strips


def battle_token(battle: Battle, lang: str) -> Picture:
    width, height, step = WIDEST_PIECE / 4, 40, 7
    name = battle.name(lang) + ("" if battle.year is None else f", {battle.year}")
    prize, size = fitted(say("kit.prize", lang, prize=battle.prize), width - 7, 4.4, 2, bold=True)
    left = (width - step * (len(battle.faces) - 1)) / 2
    shapes: list[Shape] = [
        rectangle(1.5, 1.5, width - 3, height - 3, Paint(stroke=SEPIA, width=0.6), 3),
        icon("campaign", 7.5, 8.5, 7, SEPIA),
        *boxed(name, Box(12.5, 3.5, width - 2.5, 17), 3.3, 1.9, "start", bold=True),
        *(die(face, left + at * step, 22.5, 6.4) for at, face in enumerate(battle.faces)),
        Text(width / 2, 34, prize, size, BLACK, "middle", bold=True),
    ]
    description = say("table.battle", lang, name=battle.name, faces=battle.faces, prize=battle.prize)
    return Picture(width, height, shapes, description)


def tokens_each(setup: Setup) -> int:
    """One for each good, one for the tax, and those for cities."""
    edition = setup.edition
    return len(edition.goods) + 1 + (1 if setup.one_city_token else min(len(edition.cities), MOST_CITY_TOKENS))


def tokens(setup: Setup, players: int) -> list[Picture]:
    """The players', and then the white one for time."""
    middle = TOKEN / 2
    white: list[Shape] = [circle(middle, middle, 6, Paint(WHITE, BLACK, 0.4)), icon("time", middle, middle, 7.5, BLACK)]
    own = [Picture(TOKEN, TOKEN, [player_sign(seat, middle, middle, 10)]) for seat in range(players)]
    return [*(token for token in own for _ in range(tokens_each(setup))), Picture(TOKEN, TOKEN, white)]


def notes_needed(setup: Setup, players: int) -> dict[int, int]:
    """How many notes of each value. A box or rules with larger sums than ours get larger notes too."""
    edition, rules, counts = setup.edition, setup.rules, dict(_NOTES_EACH)
    best_profit = sum(max(good.track) for good in edition.goods.values())
    largest = max(rules.start_coins, rules.treasure, best_profit, *(each.prize for each in edition.battles.values()))
    while sum(value * count for value, count in counts.items()) < 3 * largest:
        top = max(counts)
        counts[top * (5 if str(top).startswith("1") else 2)] = 2
    return {value: count * players for value, count in counts.items()}


def money(setup: Setup, players: int) -> list[Picture]:
    width, height, notes = WIDEST_PIECE / 6, 17, []
    for value, count in notes_needed(setup, players).items():
        figure, size = fitted(str(value), width - 13, 7.5, 1.5, bold=True)
        rim = Paint(stroke=DARK_GOLD if value >= 100 else EDGE, width=0.3 * len(str(value)[:4]))
        shapes: list[Shape] = [
            rectangle(1.5, 1.5, width - 3, height - 3, rim, 1.5),
            icon("coin", 6.3, height / 2, 5.5, DARK_GOLD),
            Text(width / 2 + 3.3, height / 2 + 0.36 * size, figure, size, BLACK, "middle", bold=True, serif=True),
        ]
        notes += [Picture(width, height, shapes)] * count
    return notes
