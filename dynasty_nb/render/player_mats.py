"""Each player's mat: coins, goods, the tax track, the Yarlyk and any rule's mark."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..engine import BANK, Event, View
from ..engine.events import coin_changes
from ..engine.lookahead.guesses import known_scores
from ..engine.public_state import PublicState
from ..text import say
from ..text.narrator import Narrator
from .animation import NO_ANIMATION, AnimationSchedule, motion_at
from .colours import DARK_GOLD, EDGE, GAIN, GOLD, INK, LOSS, PAPER, PLAYER_STYLES, SAND, SEPIA
from .icons import assign_good_icons, draw_good_icon, draw_icon, draw_player_icon
from .mark_plates import draw_wide_plate
from .shapes import Group, Motion, Paint, Picture, Point, Shape, Text, circle, rectangle
from .text_layout import fit_text, format_signed, text_width

WIDTH = 378
GAP = 4
MAX_MATS_PER_COLUMN = 3
MAX_TAX_STEPS = 5
TAX_STEP_WIDTH = 22
DIFFERENCE_COLOUR = "#ffe27a"
ALL_SECTIONS = ("profit", "tax")


class _MatRenderer:
    def __init__(
        self,
        game: PublicState,
        narrator: Narrator,
        cues: AnimationSchedule,
        others: Collection[PublicState],
        shows: Collection[str],
    ) -> None:
        self._game = game
        self._narrator = narrator
        self._schedule = cues
        self._others = others
        self._sections = shows
        self.seats = game.seats[:1] if "own_mat" in shows else game.seats
        self._columns = 1 if len(game.seats) <= MAX_MATS_PER_COLUMN else 2
        self._width = (WIDTH + GAP) / self._columns - GAP
        self._height = 58 if self._columns > 1 else 48 if set(shows) & set(ALL_SECTIONS) else 31
        self._scores = known_scores(game) if isinstance(game, View) else game.scores
        marks = game.marks
        self._marks = {
            seat: draw_wide_plate([narrator.rule_text(marks[seat])], self._width - 13, 11.5, padding=1)
            for seat in self.seats
            if seat in marks
        }
        self._row_heights = [
            self._height + max((self._marks[seat].height for seat in row if seat in self._marks), default=0)
            for row in (self.seats[first : first + self._columns] for first in self.seats[:: self._columns])
        ]
        self.height = sum(height + GAP for height in self._row_heights) - GAP

    def top_left(self, seat: int) -> Point:
        row, column = divmod(seat, self._columns)
        return column * (self._width + GAP), sum(height + GAP for height in self._row_heights[:row])

    def _say(self, key: str, **values: object) -> str:
        return say(f"table.{key}", self._narrator.lang, **values)

    def _last_beat(self, seat: int, kind: str) -> float | None:
        return max(
            (beat for beat, event in self._schedule.new_events(kind) if seat in (event.seat, event.other)), default=None
        )

    def _draw_highlight(self, differs: bool, x: float, y: float, width: float, height: float) -> list[Shape]:
        if not differs:
            return []
        return [Group([rectangle(x, y, width, height, Paint(DIFFERENCE_COLOUR), 4)], css_class="dy-differs")]

    def _draw_coins(self, seat: int, change: int) -> tuple[list[Shape], float]:
        """The coin count at the top right of a mat, and the x of its left edge."""
        game = self._game
        wide = self._columns == 1
        size, right, y = (19, self._width - 9, 22) if wide else (16, self._width - 6, 18)
        coins = game.coins[seat]
        pay_beat = self._last_beat(seat, "pay")
        before = coins - coin_changes([event for _, event in self._schedule.new_events("pay")], len(game.seats))[seat]
        amount = Text(right, y, str(coins), size, INK, "end", bold=True, serif=True)
        left = right - text_width(str(max(coins, before)), size, bold=True) - 19
        shapes = self._draw_highlight(
            any(other.coins[seat] != coins for other in self._others), left - 3, 3, right - left + 6, y + 1
        )
        shapes.append(draw_icon("coin", left + 8, y - size / 3, size - 3, DARK_GOLD))
        arrival_beat = None if pay_beat is None or before == coins else pay_beat + 1.5
        if arrival_beat is not None:
            shapes.append(Group([amount._replace(text=str(before))], motion=Motion("vanish", arrival_beat)))
        shapes.append(Group([amount], motion=motion_at("appear", arrival_beat), title=self._say("coins", coins=coins)))
        if wide:
            score, score_left = self._draw_score(seat, left - 4, y)
            shapes = shapes + score
            left = score_left if score else left
        if change:
            x, y = (left - 5, y - 1) if wide else (right, 52)
            delta = Text(
                x, y, format_signed(change), 13 if wide else 11.5, GAIN if change > 0 else LOSS, "end", bold=True
            )
            shapes.append(Group([delta], motion=motion_at("appear", arrival_beat)))
        return shapes, left - (56 if wide else 2)

    def _draw_score(self, seat: int, right: float, y: float) -> tuple[list[Shape], float]:
        """The score if it differs from the coin count, and the x of its left edge."""
        if (score := self._scores[seat]) == self._game.coins[seat]:
            return [], right
        text = self._say("points", score="?" if score is None else score)
        title = self._say("secret_score" if score is None else "score")
        shape = Group([Text(right, y, text, 11, INK, "end", bold=True)], title=title)
        return [shape], right - text_width(text, 11, bold=True) - 2

    def _draw_goods(self, seat: int, right: float) -> list[Shape]:
        """The profit, after an icon for each step on each good's track, or an icon and a count if space is short."""
        game = self._game
        y = 35 if self._columns == 1 else 30
        profit = game.profit(seat)
        steps = game.tracks(seat)
        held = [(id, steps[id]) for id in game.edition.goods if steps.get(id)]
        size = 12 if self._columns == 1 else 11
        amount = self._say("profit", profit=profit)
        if 16 + 14 * len(held) + text_width(amount, size) > right:
            amount = str(profit)
        room = right - 16 - text_width(amount, size)
        x = 12.0
        fits_all_icons = sum(count for _, count in held) * 14 <= room
        fits_counts = sum(16 + text_width(str(count), 11) for _, count in held) <= room
        shapes: list[Shape] = []
        for id, count in held:
            good = game.edition.goods[id]
            icon = assign_good_icons(game.edition)[id]
            width = 14 * count if fits_all_icons else 16 + text_width(str(count), 11) if fits_counts else 14
            if x + width > 12 + room:
                break
            icons = [draw_good_icon(icon, x + 7 + 14 * index, y, 14) for index in range(count if fits_all_icons else 1)]
            icons += [Text(x + 14, y + 4, str(count), 11, SEPIA)] if fits_counts and not fits_all_icons else []
            shapes.append(Group(icons, title=self._say("track", good=good.name, profit=good.value(count))))
            x += width
        differs = any(other.profit(seat) != profit for other in self._others)
        if held:
            x += 4
        return [
            *self._draw_highlight(differs, x - 2, y - 9, text_width(amount, size) + 4, 17),
            *shapes,
            Text(x, y + 4.5, amount, size, SEPIA),
        ]

    def _draw_tax(self, seat: int) -> tuple[list[Shape], float]:
        """The tax track and the Yarlyk, and the x of their left edge."""
        game = self._game
        rates = game.edition.tax
        has_yarlyk = game.yarlyk == seat
        index = rates.index(game.tax[seat])
        first = max(0, min(index - MAX_TAX_STEPS // 2, len(rates) - MAX_TAX_STEPS))
        shown = rates[first : first + MAX_TAX_STEPS]
        width = TAX_STEP_WIDTH * len(shown) + 12
        left, y = (self._width - 6 - width, 36) if self._columns == 1 else (11, 48)
        label = self._say("tax") if self._columns == 1 else ""
        label_left = left - text_width(label, 11) - 3
        seal_x = label_left - 11 if label else left + width + 9
        differs = any((other.tax[seat], other.yarlyk == seat) != (game.tax[seat], has_yarlyk) for other in self._others)
        marker_paint = Paint(GOLD if has_yarlyk else SAND, EDGE, 0.6)
        marker = rectangle(left + TAX_STEP_WIDTH * (index - first), y - 8, TAX_STEP_WIDTH, 15, marker_paint, 5)
        move_beat = self._last_beat(seat, "marker")
        track: list[Shape] = [
            Group([marker], motion=motion_at("slide", move_beat, (-TAX_STEP_WIDTH if index else TAX_STEP_WIDTH, 0)))
        ]
        for step, rate in enumerate(shown):
            is_now = first + step == index
            x = left + TAX_STEP_WIDTH * (step + 0.5)
            track.append(Text(x, y + 3.5, str(rate), 11, INK if is_now else SEPIA, "middle", bold=is_now))
        track.append(Text(left + width - 11, y + 3.5, "%", 10, SEPIA))
        track += [Text(left - 3, y + 3.5, label, 11, SEPIA, "end")] if label else []
        ends = min(left, seal_x - 9) - 2, max(left + width, seal_x + 9) + 2
        shapes = self._draw_highlight(differs, ends[0], y - 10, ends[1] - ends[0], 19)
        shapes.append(Group(track, title=self._say("tax_marker", rate=game.tax[seat])))
        if has_yarlyk:
            motion = motion_at("appear", self._last_beat(seat, "yarlyk"))
            seal = draw_icon("yarlyk", 0, 0, 18, DARK_GOLD)
            shapes.append(Group([seal], seal_x, y - 1, motion=motion, title=self._say("holder")))
        return shapes, label_left - 20

    def draw_mat(self, seat: int, change: int, has_turn: bool) -> Group:
        colour = PLAYER_STYLES[seat].colour
        name = self._narrator.names[seat]
        wide = self._columns == 1
        coins, coins_left = self._draw_coins(seat, change)
        tax, tax_left = self._draw_tax(seat) if "tax" in self._sections else ([], self._width)
        text, size = fit_text(name, coins_left - 28, 14.5 if wide else 13, 11, bold=True)
        y = 20 if wide else 17
        score, goods_right = ([], tax_left) if wide else self._draw_score(seat, self._width - 4, 34.5)
        face_paint = Paint(PAPER, colour, 2) if has_turn else Paint(PAPER, EDGE, 0.7)
        height = self._row_heights[seat // self._columns]
        mark = self._marks.get(seat)
        shapes = [
            rectangle(1, 1, self._width - 2, height - 2, Paint(colour, colour if has_turn else "", 2), 7),
            rectangle(6, 1, self._width - 7, height - 2, face_paint, 7),
            draw_player_icon(seat, 18, y - 5, 11),
            Group([Text(27, y, text, size, colour, bold=True)], title=name),
            *coins,
            *score,
            *(self._draw_goods(seat, goods_right) if "profit" in self._sections else ()),
            *tax,
            *([mark.to_group(9, self._height - 3)] if mark else []),
        ]
        return Group(shapes, *self.top_left(seat))

    def _coins_position(self, seat: int, counterpart: int) -> Point:
        """Where a payment's animation starts or ends. The bank's position is at the lower left of its counterpart."""
        x, y = self.top_left(counterpart if seat == BANK else seat)
        return (x + 30, y + self._height) if seat == BANK else (x + self._width - 62, y + 16)

    def draw_payments(self) -> list[Shape]:
        shapes: list[Shape] = []
        for beat, payment in self._schedule.new_events("pay"):
            payer = payment.seat
            payee = payment.other
            if payment.amount and payer is not None and payee is not None and {payer, payee} <= {BANK, *self.seats}:
                from_x, from_y = self._coins_position(payer, payee)
                x, y = self._coins_position(payee, payer)
                text = self._say("tax_flying", amount=payment.amount) if payment.is_tax else str(payment.amount)
                width = text_width(text, 13, bold=True) + 32
                coin: list[Shape] = [
                    rectangle(-width / 2, -12, width, 24, Paint(INK, GOLD), 12),
                    circle(12 - width / 2, 0, 9, Paint(GOLD)),
                    draw_icon("coin", 12 - width / 2, 0, 18, DARK_GOLD),
                    Text(25 - width / 2, 4.5, text, 13, GOLD, bold=True),
                ]
                shapes.append(Group(coin, x, y, motion=Motion("fly", beat, (from_x - x, from_y - y))))
        return shapes

    def describe(self, seat: int) -> str:
        game = self._game
        figures = [self._say("coins", coins=game.coins[seat])]
        figures += [self._say("mat_profit", profit=game.profit(seat))] if "profit" in self._sections else []
        figures += [self._say("mat_tax", rate=game.tax[seat])] if "tax" in self._sections else []
        holder = f" {self._say('holder')}" if game.yarlyk == seat and "tax" in self._sections else ""
        mark = f" {self._marks[seat].description.rstrip('.')}." if seat in self._marks else ""
        return f"{self._narrator.names[seat]}: {', '.join(figures)}.{holder}{mark}"


def needs_mats(shows: Collection[str]) -> bool:
    """Whether any of the parts of the table named in `shows` is drawn on a mat."""
    return bool({"coins", "own_mat", *ALL_SECTIONS} & set(shows))


def draw_mats(
    game: PublicState,
    narrator: Narrator,
    *,
    turn: int | None = None,
    latest: Sequence[Event] = (),
    cues: AnimationSchedule = NO_ANIMATION,
    others: Collection[PublicState] = (),
    shows: Collection[str] = ALL_SECTIONS,
) -> Picture:
    """The players' mats, each with its change in coins over the `latest` events, and under them the table's mark.

    The mat of seat `turn` is outlined, and values that differ in any of the `others` games are highlighted. Coins are
    always drawn; `shows` may add "profit" and "tax", and "own_mat" limits the picture to the first seat.
    """
    mats = _MatRenderer(game, narrator, cues, others, shows)
    changes = coin_changes(latest, len(game.seats))
    shapes = [*(mats.draw_mat(seat, changes[seat], seat == turn) for seat in mats.seats), *mats.draw_payments()]
    description = " ".join(map(mats.describe, mats.seats))
    if (label := game.marks.get(None)) is None:
        return Picture(WIDTH, mats.height, shapes, description)
    mark = draw_wide_plate([narrator.rule_text(label)], WIDTH - 2, padding=4)
    shapes.insert(0, mark.to_group(1, mats.height + GAP))
    return Picture(WIDTH, mats.height + GAP + mark.height + 1, shapes, f"{description} {mark.description}")
