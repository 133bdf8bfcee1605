"""Each player's mat: coins, goods, the tax track and the Yarlyk."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..engine.events import BANK, Event, coin_changes
from ..engine.public_state import Public
from ..text import say
from ..text.narrator import Narrator
from .animation import STILL, Cues, cued
from .colours import DARK_GOLD, EDGE, GAIN, GOLD, INK, LOSS, PAPER, PLAYERS, SAND, SEPIA
from .icons import good_sign, good_signs, icon, player_sign
from .shapes import Group, Motion, Paint, Picture, Point, Shape, Text, circle, rectangle
from .text_layout import fitted, signed, width_of

WIDTH, GAP = 378, 4
MOST_IN_ONE_COLUMN = 3
MOST_TAX_STEPS, TAX_STEP = 5, 22
DIFFERS = "#ffe27a"
EVERYTHING = ("profit", "tax")


class _Mats:
    def __init__(
        self, game: Public, narrator: Narrator, cues: Cues, others: Collection[Public], shows: Collection[str]
    ) -> None:
        self._game, self._narrator, self._cues, self._others, self._shows = game, narrator, cues, others, shows
        self.seats = game.seats[:1] if "own_mat" in shows else game.seats
        self._columns = 1 if len(game.seats) <= MOST_IN_ONE_COLUMN else 2
        self._width = (WIDTH + GAP) / self._columns - GAP
        self._height = 58 if self._columns > 1 else 48 if set(shows) & set(EVERYTHING) else 31
        self.height = -(-len(self.seats) // self._columns) * (self._height + GAP) - GAP

    def corner(self, seat: int) -> Point:
        row, column = divmod(seat, self._columns)
        return column * (self._width + GAP), row * (self._height + GAP)

    def _say(self, key: str, **values: object) -> str:
        return say(f"table.{key}", self._narrator.lang, **values)

    def _last_beat(self, seat: int, kind: str) -> float | None:
        return max((beat for beat, event in self._cues.new(kind) if seat in (event.seat, event.other)), default=None)

    def _lit(self, differs: bool, x: float, y: float, width: float, height: float) -> list[Shape]:
        return [Group([rectangle(x, y, width, height, Paint(DIFFERS), 4)], name="dy-differs")] if differs else []

    def _purse(self, seat: int, change: int) -> tuple[list[Shape], float]:
        """The shapes at the right of the first line, and where they start."""
        game, wide = self._game, self._columns == 1
        size, right, y = (19, self._width - 9, 22) if wide else (16, self._width - 6, 18)
        coins, paid_on = game.coins[seat], self._last_beat(seat, "pay")
        before = coins - coin_changes([event for _, event in self._cues.new("pay")], len(game.seats))[seat]
        figure = Text(right, y, str(coins), size, INK, "end", bold=True, serif=True)
        left = right - width_of(str(max(coins, before)), size, bold=True) - 19
        shapes = self._lit(
            any(other.coins[seat] != coins for other in self._others), left - 3, 3, right - left + 6, y + 1
        )
        shapes.append(icon("coin", left + 8, y - size / 3, size - 3, DARK_GOLD))
        landed_on = None if paid_on is None or before == coins else paid_on + 1.5
        if landed_on is not None:
            shapes.append(Group([figure._replace(words=str(before))], motion=Motion("vanish", landed_on)))
        shapes.append(Group([figure], motion=cued("appear", landed_on), title=self._say("coins", coins=coins)))
        if wide:
            score, score_left = self._score(seat, left - 4, y)
            shapes, left = shapes + score, score_left if score else left
        if change:
            x, y = (left - 5, y - 1) if wide else (right, 52)
            delta = Text(x, y, signed(change), 13 if wide else 11.5, GAIN if change > 0 else LOSS, "end", bold=True)
            shapes.append(Group([delta], motion=cued("appear", landed_on)))
        return shapes, left - (56 if wide else 2)

    def _score(self, seat: int, right: float, y: float) -> tuple[list[Shape], float]:
        """The score, if it is not the coins, and where it starts."""
        if (score := self._game.scores[seat]) == self._game.coins[seat]:
            return [], right
        words = self._say("points", score=score)
        shape = Group([Text(right, y, words, 11, INK, "end", bold=True)], title=self._say("score"))
        return [shape], right - width_of(words, 11, bold=True) - 2

    def _goods(self, seat: int, right: float) -> list[Shape]:
        """A sign for each step of each track, or where they are too many, each good with its count."""
        game, y = self._game, 35 if self._columns == 1 else 30
        profit, steps = game.profit(seat), game.tracks(seat)
        held = [(id, steps[id]) for id in game.edition.goods if steps.get(id)]
        size = 12 if self._columns == 1 else 11
        figure = self._say("profit", profit=profit)
        if 16 + 14 * len(held) + width_of(figure, size) > right:
            figure = str(profit)
        room, x = right - 16 - width_of(figure, size), 12.0
        one_each = sum(count for _, count in held) * 14 <= room
        counted = sum(16 + width_of(str(count), 11) for _, count in held) <= room
        shapes: list[Shape] = []
        for id, count in held:
            good, sign = game.edition.goods[id], good_signs(game.edition)[id]
            width = 14 * count if one_each else 16 + width_of(str(count), 11) if counted else 14
            if x + width > 12 + room:
                break
            marks = [good_sign(sign, x + 7 + 14 * at, y, 14) for at in range(count if one_each else 1)]
            marks += [Text(x + 14, y + 4, str(count), 11, SEPIA)] if counted and not one_each else []
            shapes.append(Group(marks, title=self._say("track", good=good.name, profit=good.value(count))))
            x += width
        differs = any(other.profit(seat) != profit for other in self._others)
        x += 4 * bool(held)
        return [
            *self._lit(differs, x - 2, y - 9, width_of(figure, size) + 4, 17),
            *shapes,
            Text(x, y + 4.5, figure, size, SEPIA),
        ]

    def _tax(self, seat: int) -> tuple[list[Shape], float]:
        """The track and the Yarlyk, and where they start."""
        game, rates, holds = self._game, self._game.edition.tax, self._game.yarlyk == seat
        at = rates.index(game.tax[seat])
        first = max(0, min(at - MOST_TAX_STEPS // 2, len(rates) - MOST_TAX_STEPS))
        shown = rates[first : first + MOST_TAX_STEPS]
        width = TAX_STEP * len(shown) + 12
        left, y = (self._width - 6 - width, 36) if self._columns == 1 else (11, 48)
        label = self._say("tax") if self._columns == 1 else ""
        label_left = left - width_of(label, 11) - 3
        seal_x = label_left - 11 if label else left + width + 9
        differs = any((other.tax[seat], other.yarlyk == seat) != (game.tax[seat], holds) for other in self._others)
        marker = rectangle(
            left + TAX_STEP * (at - first), y - 8, TAX_STEP, 15, Paint(GOLD if holds else SAND, EDGE, 0.6), 5
        )
        moved_on = self._last_beat(seat, "marker")
        track: list[Shape] = [Group([marker], motion=cued("slide", moved_on, (-TAX_STEP if at else TAX_STEP, 0)))]
        for step, rate in enumerate(shown):
            is_now, x = first + step == at, left + TAX_STEP * (step + 0.5)
            track.append(Text(x, y + 3.5, str(rate), 11, INK if is_now else SEPIA, "middle", bold=is_now))
        track.append(Text(left + width - 11, y + 3.5, "%", 10, SEPIA))
        track += [Text(left - 3, y + 3.5, label, 11, SEPIA, "end")] if label else []
        ends = min(left, seal_x - 9) - 2, max(left + width, seal_x + 9) + 2
        shapes = self._lit(differs, ends[0], y - 10, ends[1] - ends[0], 19)
        shapes.append(Group(track, title=self._say("tax_marker", rate=game.tax[seat])))
        if holds:
            motion = cued("appear", self._last_beat(seat, "yarlyk"))
            shapes.append(
                Group([icon("yarlyk", 0, 0, 18, DARK_GOLD)], seal_x, y - 1, motion=motion, title=self._say("holder"))
            )
        return shapes, label_left - 20

    def mat(self, seat: int, change: int, has_turn: bool) -> Group:
        colour, name, wide = PLAYERS[seat].colour, self._narrator.names[seat], self._columns == 1
        purse, purse_left = self._purse(seat, change)
        tax, tax_left = self._tax(seat) if "tax" in self._shows else ([], self._width)
        words, size = fitted(name, purse_left - 28, 14.5 if wide else 13, 11, bold=True)
        y = 20 if wide else 17
        score, goods_right = ([], tax_left) if wide else self._score(seat, self._width - 4, 34.5)
        shapes = [
            rectangle(1, 1, self._width - 2, self._height - 2, Paint(colour, colour if has_turn else "", 2), 7),
            rectangle(
                6,
                1,
                self._width - 7,
                self._height - 2,
                Paint(PAPER, colour if has_turn else EDGE, 2 if has_turn else 0.7),
                7,
            ),
            player_sign(seat, 18, y - 5, 11),
            Group([Text(27, y, words, size, colour, bold=True)], title=name),
            *purse,
            *score,
            *(self._goods(seat, goods_right) if "profit" in self._shows else ()),
            *tax,
        ]
        return Group(shapes, *self.corner(seat))

    def _purse_spot(self, seat: int | None, opposite: int | None) -> Point:
        """The bank is off the mats, to the left of whoever deals with it."""
        x, y = self.corner((opposite if seat == BANK else seat) or 0)
        return (x + 30, y + self._height) if seat == BANK else (x + self._width - 62, y + 16)

    def flying_coins(self) -> list[Shape]:
        shapes: list[Shape] = []
        for beat, payment in self._cues.new("pay"):
            if payment.amount and {payment.seat, payment.other} <= {BANK, *self.seats}:
                (from_x, from_y), (x, y) = (
                    self._purse_spot(payment.seat, payment.other),
                    self._purse_spot(payment.other, payment.seat),
                )
                words = self._say("tax_flying", amount=payment.amount) if payment.is_tax else str(payment.amount)
                width = width_of(words, 13, bold=True) + 32
                coin: list[Shape] = [
                    rectangle(-width / 2, -12, width, 24, Paint(INK, GOLD), 12),
                    circle(12 - width / 2, 0, 9, Paint(GOLD)),
                    icon("coin", 12 - width / 2, 0, 18, DARK_GOLD),
                    Text(25 - width / 2, 4.5, words, 13, GOLD, bold=True),
                ]
                shapes.append(Group(coin, x, y, motion=Motion("fly", beat, (from_x - x, from_y - y))))
        return shapes

    def description(self, seat: int) -> str:
        game = self._game
        figures = [self._say("coins", coins=game.coins[seat])]
        figures += [self._say("mat_profit", profit=game.profit(seat))] if "profit" in self._shows else []
        figures += [self._say("mat_tax", rate=game.tax[seat])] if "tax" in self._shows else []
        holder = f" {self._say('holder')}" if game.yarlyk == seat and "tax" in self._shows else ""
        return f"{self._narrator.names[seat]}: {', '.join(figures)}.{holder}"


def are_among(shows: Collection[str]) -> bool:
    """Whether a lesson that shows these pieces needs any mat."""
    return bool({"coins", "own_mat", *EVERYTHING} & set(shows))


def mats_picture(
    game: Public,
    narrator: Narrator,
    *,
    turn: int | None = None,
    latest: Sequence[Event] = (),
    cues: Cues = STILL,
    others: Collection[Public] = (),
    shows: Collection[str] = EVERYTHING,
) -> Picture:
    """The mat of the seat whose `turn` it is has a rim, and each shows what the `latest` events paid or cost.

    What differs in `others` is lit. Beside the coins, it `shows` "profit" and "tax" if they are named; with "own_mat",
    only the first seat has one.
    """
    mats, changes = _Mats(game, narrator, cues, others, shows), coin_changes(latest, len(game.seats))
    shapes = [*(mats.mat(seat, changes[seat], seat == turn) for seat in mats.seats), *mats.flying_coins()]
    return Picture(WIDTH, mats.height, shapes, " ".join(map(mats.description, mats.seats)))
