"""The printed pieces other than the board and the cards: mats, the timeline, battles, tokens and money."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...engine import Edition
from ...engine.config import GameConfig
from ...engine.edition import Battle
from ...text import say
from ...text.narrator import Narrator
from ..colours import DARK_GOLD, EDGE, PLAYER_STYLES, SEPIA
from ..icons import assign_good_icons, draw_action_icon, draw_die, draw_good_icon, draw_icon, draw_player_icon
from ..shapes import Paint, PathShape, Picture, Rect, Shape, Text, circle, polyline_path, rectangle
from ..text_layout import fit_text
from .pages import BLACK, GREY, MAX_PIECE_HEIGHT, MAX_PIECE_WIDTH, WHITE
from .typesetting import fit_text_in_rect

TOKEN_SIZE = 14
MAX_CITY_TOKENS = 30  # for each player
_CELL_SIZE = 21
_CELLS_PER_ROW = 7
_MAT_HEADER_HEIGHT = 13
_BANKNOTES_PER_PLAYER = {1: 5, 5: 2, 10: 6, 50: 3, 100: 7, 500: 2, 1000: 2}  # the count, by denomination


def _draw_track_rows(icon: Shape, name: str, values: Sequence[str]) -> Iterator[list[Shape]]:
    """A track, wrapped into rows. Each value is at the top of its cell, where a token does not cover it."""
    for first in range(0, len(values), _CELLS_PER_ROW):
        shapes = [icon, *fit_text_in_rect(name, Rect(16, 7, 38, 19), 3.8, 2, "start", bold=True)] if first == 0 else []
        for at, value in enumerate(values[first : first + _CELLS_PER_ROW]):
            x = 39 + at * _CELL_SIZE
            text, size = fit_text(value, _CELL_SIZE - 3, 4, 2, bold=True)
            shapes.append(rectangle(x, 0.3, _CELL_SIZE - 0.8, _CELL_SIZE - 0.8, Paint(stroke=SEPIA, width=0.3), 1.5))
            shapes.append(Text(x + _CELL_SIZE / 2 - 0.4, 4.8, text, size, BLACK, "middle", bold=True))
            if first + at == 0:
                shapes.append(
                    circle(x + _CELL_SIZE / 2 - 0.4, 12.8, 5, Paint(stroke=GREY, width=0.25, dashes=(0.8, 0.8)))
                )
        yield shapes


def draw_mat(edition: Edition, seat: int, lang: str) -> list[Picture]:
    """A player's profit and tax tracks, split into several pieces if they do not fit on a page."""
    lines: list[list[Shape]] = []
    for id, good in edition.goods.items():
        icon = draw_good_icon(assign_good_icons(edition)[id], 9.5, 10, 9)
        lines += _draw_track_rows(icon, good.name(lang), [str(value) for value in good.track])
    seal = draw_icon("yarlyk", 9.5, 10, 9, DARK_GOLD)
    lines += _draw_track_rows(seal, say("ui.tax", lang), [f"{rate}%" for rate in edition.tax])
    name = say("log.player", lang, number=seat + 1)
    max_rows = int((MAX_PIECE_HEIGHT - _MAT_HEADER_HEIGHT - 3) // _CELL_SIZE)
    pieces = []
    for first in range(0, len(lines), max_rows):
        own = lines[first : first + max_rows]
        height = _MAT_HEADER_HEIGHT + len(own) * _CELL_SIZE + 3
        shapes: list[Shape] = [
            rectangle(
                1.5, 1.5, MAX_PIECE_WIDTH - 3, height - 3, Paint(stroke=PLAYER_STYLES[seat].colour, width=0.8), 3
            ),
            draw_player_icon(seat, 9.5, 7.7, 6.5),
            Text(16, 9.5, name, 4.6, BLACK, bold=True, serif=True),
            *fit_text_in_rect(say("kit.mat_note", lang), Rect(44, 4, MAX_PIECE_WIDTH - 4, 12), 2.9, 2.2, "start"),
            *(Picture(0, 0, line).to_group(0, _MAT_HEADER_HEIGHT + at * _CELL_SIZE) for at, line in enumerate(own)),
        ]
        pieces.append(Picture(MAX_PIECE_WIDTH, height, shapes, name))
    return pieces


def draw_timeline_strips(narrator: Narrator, in_row: int = 4) -> list[Picture]:
    """The timeline, cut into strips of `in_row` steps."""
    steps = narrator.config.timeline
    width = MAX_PIECE_WIDTH / in_row
    height = 44
    strips = []
    for first in range(0, len(steps), in_row):
        shapes: list[Shape] = []
        for at, step in enumerate(steps[first : first + in_row]):
            x = at * width
            number = first + at + 1
            event = say("kit.first_step", narrator.lang) if number == 1 else narrator.describe_timeline_event(step)
            year, size = fit_text("" if step.year is None else str(step.year), 17, 5.5, 2, bold=True)
            shapes += [
                rectangle(x + 1.5, 1.5, width - 3, height - 3, Paint(stroke=SEPIA, width=0.4), 3),
                Text(x + 4, 7, f"{number}.", 3.4, GREY),
                Text(x + 4, 15, year, size, BLACK, bold=True, serif=True),
                circle(x + width - 15, 11.5, 8, Paint(stroke=SEPIA, width=0.4)),
                draw_action_icon(step.event, narrator.action_name(step.event), x + width - 15, 11.5, 10, SEPIA, WHITE),
                *fit_text_in_rect(
                    step.name(narrator.lang), Rect(x + 4, 20.5, x + width - 3, 30), 3.4, 2, "start", bold=True
                ),
                *fit_text_in_rect(event[:1].upper() + event[1:], Rect(x + 4, 30, x + width - 3, 42), 3, 1.8, "start"),
            ]
            if number < len(steps):
                arrow = [(x + width - 5.8, 9.5), (x + width - 2.6, 11.5), (x + width - 5.8, 13.5)]
                shapes.append(PathShape(polyline_path(arrow) + "z", Paint(SEPIA)))
        description = "; ".join(map(narrator.describe_step, steps[first : first + in_row]))
        strips.append(Picture(MAX_PIECE_WIDTH, height, shapes, description))
    return strips


def draw_battle_token(battle: Battle, lang: str) -> Picture:
    """A piece to cut out, with the battle's name and year, the dice that win it, and its prize."""
    width = MAX_PIECE_WIDTH / 4
    height = 40
    step = 7
    name = battle.name(lang) + ("" if battle.year is None else f", {battle.year}")
    prize, size = fit_text(say("kit.prize", lang, prize=battle.prize), width - 7, 4.4, 2, bold=True)
    left = (width - step * (len(battle.faces) - 1)) / 2
    shapes: list[Shape] = [
        rectangle(1.5, 1.5, width - 3, height - 3, Paint(stroke=SEPIA, width=0.6), 3),
        draw_icon("campaign", 7.5, 8.5, 7, SEPIA),
        *fit_text_in_rect(name, Rect(12.5, 3.5, width - 2.5, 17), 3.3, 1.9, "start", bold=True),
        *(draw_die(face, left + at * step, 22.5, 6.4) for at, face in enumerate(battle.faces)),
        Text(width / 2, 34, prize, size, BLACK, "middle", bold=True),
    ]
    description = say("table.battle", lang, name=battle.name, faces=battle.faces, prize=battle.prize)
    return Picture(width, height, shapes, description)


def tokens_per_player(config: GameConfig) -> int:
    """The tokens that a player needs: one for each good, one for the tax track, and those that mark cities."""
    edition = config.edition
    return len(edition.goods) + 1 + (1 if config.has_one_city_token else min(len(edition.cities), MAX_CITY_TOKENS))


def draw_tokens(config: GameConfig, players: int) -> list[Picture]:
    """Every player's tokens, followed by the white time token."""
    middle = TOKEN_SIZE / 2
    white: list[Shape] = [
        circle(middle, middle, 6, Paint(WHITE, BLACK, 0.4)),
        draw_icon("time", middle, middle, 7.5, BLACK),
    ]
    own = [Picture(TOKEN_SIZE, TOKEN_SIZE, [draw_player_icon(seat, middle, middle, 10)]) for seat in range(players)]
    return [*(token for token in own for _ in range(tokens_per_player(config))), Picture(TOKEN_SIZE, TOKEN_SIZE, white)]


def count_banknotes(config: GameConfig, players: int) -> dict[int, int]:
    """The number of notes of each denomination. Larger denominations are added if the game's sums need them."""
    edition = config.edition
    rules = config.rules
    counts = dict(_BANKNOTES_PER_PLAYER)
    best_profit = sum(max(good.track) for good in edition.goods.values())
    largest = max(rules.start_coins, rules.treasure, best_profit, *(each.prize for each in edition.battles.values()))
    while sum(value * count for value, count in counts.items()) < 3 * largest:
        top = max(counts)
        counts[top * (5 if str(top).startswith("1") else 2)] = 2
    return {value: count * players for value, count in counts.items()}


def draw_money(config: GameConfig, players: int) -> list[Picture]:
    """A picture for every banknote to be cut out, in the numbers that `count_banknotes` gives."""
    width = MAX_PIECE_WIDTH / 6
    height = 17
    notes = []
    for value, count in count_banknotes(config, players).items():
        label, size = fit_text(str(value), width - 13, 7.5, 1.5, bold=True)
        border = Paint(stroke=DARK_GOLD if value >= 100 else EDGE, width=0.3 * len(str(value)[:4]))
        shapes: list[Shape] = [
            rectangle(1.5, 1.5, width - 3, height - 3, border, 1.5),
            draw_icon("coin", 6.3, height / 2, 5.5, DARK_GOLD),
            Text(width / 2 + 3.3, height / 2 + 0.36 * size, label, size, BLACK, "middle", bold=True, serif=True),
        ]
        notes += [Picture(width, height, shapes)] * count
    return notes
