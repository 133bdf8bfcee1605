"""The graph of a game: chances to win above coins, trick by trick, with its turning points."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import takewhile

from ..bots.history import GameHistory, TurningPoint
from ..bots.racing import CHANCE_TOLERANCE
from ..engine import PASS, Event
from ..text import say
from ..text.last_event import make_headline
from ..text.narrator import Narrator
from ..text.win_chances import as_percent
from .colours import DARK_GOLD, EDGE, GOLD, INK, PAPER, PLAYER_STYLES, SAND, SEPIA
from .diagrams import draw_paragraph
from .icons import draw_player_icon
from .scenes import add_background, vstack
from .shapes import Group, Paint, PathShape, Picture, Rect, Shape, Text, circle, polyline_path, rectangle
from .text_layout import fit_text, text_width, truncate_text

FONT_SIZE = 11
MARKER_RADIUS = 8
_ICON_SIZE = 9
_MARGIN = 8
_CHANCES_SHARE = 0.62  # of the height that the two plots have between them


def _ticks(maximum: int, most: int) -> range:
    """At most so many round axis values, starting at 0."""
    power = 10 ** max(0, math.floor(math.log10(max(maximum, 1) / most)))
    return range(0, maximum + 1, next(step * power for step in (1, 2, 5, 10, 20) if maximum / (step * power) < most))


def _draw_marker(is_luck: bool, label: str, x: float, y: float, radius: float = MARKER_RADIUS) -> Group:
    """A square like a die for luck, and a golden disc for a decision."""
    plate = circle(x, y, radius, Paint(GOLD, DARK_GOLD))
    if is_luck:
        plate = rectangle(x - radius, y - radius, 2 * radius, 2 * radius, Paint("#ffffff", INK), radius / 3)
    return Group([plate, Text(x, y + 4, label, FONT_SIZE, INK, "middle", bold=True)] if label else [plate])


def _describe_decision(decision: Event, narrator: Narrator) -> str:
    move = decision.move
    if move is None or move == PASS or decision.question_id or decision.rule == "raise":
        return narrator.narrate([decision])[0].text
    key = "raises" if move.points else "plays" if decision.card else "picks"
    return say(f"history.{key}", narrator.lang, who=narrator.name(decision.seat), move=narrator.format_move(move))


def describe_turning_point(point: TurningPoint, narrator: Narrator) -> tuple[str, str]:
    """A title that names the cause, and a text on who did what and how the chance changed."""
    lang = narrator.lang
    outcome = make_headline(list(takewhile(lambda event: event.kind != "deal", point.events)), narrator)
    chances = {"before": as_percent(point.before), "after": as_percent(point.after)}
    sentences = []
    if point.decision:
        sentences.append(_describe_decision(point.decision, narrator))
        if point.alternative and not point.decision.question_id:
            key = "instead" if abs(point.advantage) <= CHANCE_TOLERANCE else "beat" if point.advantage > 0 else "missed"
            sentences.append(say(f"history.{key}", lang, move=narrator.format_move(point.alternative)))
    else:
        raises = (event for event in point.events if event.kind == "pay" and event.rule == "raise")
        sentences += [say("history.paid", lang, who=narrator.name(each.seat), amount=each.amount) for each in raises]
    if any(event.kind == "roll" and event.rule == "tie" for event in point.events):
        sentences.append(say("history.tie", lang))
    key = "own_change" if point.seat == narrator.viewer else "change"
    sentences += [outcome, say(f"history.{key}", lang, who=narrator.name(point.seat), **chances)]
    return say(f"history.title_{point.cause}", lang, trick=point.trick), " ".join(sentences)


class HistoryChart:
    """Lays out a history in a picture of this size, and converts between its moves and places in the picture."""

    def __init__(self, history: GameHistory, width: float, height: float) -> None:
        self._history = history
        self.width = width
        self.height = height
        self._richest = max(1, *(max(point.coins) for point in history.points))
        left = _MARGIN + 4 + text_width(max("100%", str(self._richest), key=len), FONT_SIZE)
        right = width - 2 * _MARGIN - _ICON_SIZE
        top = 42
        bottom = height - 20
        gap = 22
        middle = top + (bottom - top - gap) * _CHANCES_SHARE
        self._chances = Rect(left, top, right, middle)
        self._coins = Rect(left, middle + gap, right, bottom)
        self.plot_area = Rect(left, top, right, bottom)

    def _x_of_index(self, index: float) -> float:
        return self.plot_area.left + self.plot_area.width * index / max(1, len(self._history.points) - 1)

    def _x_of_trick(self, trick: int) -> float:
        return self._x_of_index(trick - self._history.points[0].tricks)

    def x_of_move(self, moves: int) -> float:
        """Where the game is after so many moves. Within a trick, that is between two points."""
        counts = [point.moves for point in self._history.points]
        at = bisect_right(counts, moves) - 1
        if not 0 <= at < len(counts) - 1:
            return self._x_of_index(max(at, 0))
        return self._x_of_index(at + (moves - counts[at]) / (counts[at + 1] - counts[at]))

    def _marker_places(self) -> list[tuple[float, float]]:
        """Each turning point's marker is on its seat's line, or above or below that if it would cover another."""
        places: list[tuple[float, float]] = []
        area = self._chances
        size = 2 * MARKER_RADIUS + 1
        for point in self._history.turning_points:
            x = self._x_of_trick(point.trick)
            y = max(area.bottom - area.height * point.after, area.top + MARKER_RADIUS - 3)
            step = size if y < area.centre[1] else -size
            while any(abs(x - other_x) < size and abs(y - other_y) < size for other_x, other_y in places):
                y += step
            places.append((x, y))
        return places

    def move_at(self, x: float, y: float) -> int:
        """The moment that a click here means: a turning point's on its marker, or else the nearest end of a trick."""
        for point, place in zip(self._history.turning_points, self._marker_places(), strict=True):
            if math.dist(place, (x, y)) <= 1.5 * MARKER_RADIUS:
                return point.moves
        return min(self._history.points, key=lambda point: abs(self._x_of_trick(point.tricks) - x)).moves

    def _draw_plot(
        self, area: Rect, rows: Sequence[Sequence[float]], top: float, labels: dict[float, str]
    ) -> list[Shape]:
        """A line for each seat, ending in its sign. A line that lies on another, as a partner's does, is dashed."""

        def y_of(value: float) -> float:
            return area.bottom - area.height * value / top

        shapes: list[Shape] = []
        for value, label in labels.items():
            y = y_of(value)
            shapes.append(PathShape(polyline_path([(area.left, y), (area.right, y)]), Paint(stroke=SAND)))
            shapes.append(Text(area.left - 4, y + 4, label, FONT_SIZE, SEPIA, "end"))
        lines = list(zip(*rows, strict=True))
        for seat, line in enumerate(lines):
            covered = lines[:seat].count(line)
            paint = Paint(stroke=PLAYER_STYLES[seat].colour, width=1.8, dashes=(5 / covered, 7) if covered else ())
            path = polyline_path((self._x_of_index(at), y_of(value)) for at, value in enumerate(line))
            shapes.append(PathShape(path, paint))
        y = -math.inf
        for place, seat in enumerate(sorted(range(len(lines)), key=lambda seat: -lines[seat][-1])):
            lowest = area.bottom - _ICON_SIZE * (len(lines) - 1 - place)
            y = min(lowest, max(y_of(lines[seat][-1]), y + _ICON_SIZE))
            shapes.append(draw_player_icon(seat, area.right + 14, y, _ICON_SIZE - 1))
        return shapes

    def _draw_names(self, names: Sequence[str]) -> list[Shape]:
        shapes: list[Shape] = []
        x: float = _MARGIN
        for seat, name in enumerate(names):
            room = (self.width - _MARGIN - x) / (len(names) - seat) - 18
            label = truncate_text(name, room, FONT_SIZE)
            shapes += [draw_player_icon(seat, x + 5, 12, _ICON_SIZE), Text(x + 13, 16, label, FONT_SIZE, INK)]
            x += 18 + min(room, text_width(label, FONT_SIZE) + 6)
        return shapes

    def _draw_turning_points(self, lang: str) -> list[Shape]:
        """Their markers, and a key to the two kinds."""
        shapes: list[Shape] = []
        area = self._chances
        points = self._history.turning_points
        for number, (point, (x, y)) in enumerate(zip(points, self._marker_places(), strict=True), 1):
            shapes.append(_draw_marker(point.cause != "decision", str(number), x, y))
        x = area.right
        for kind in ("decision", "luck") if points else ():
            word = say(f"history.{kind}", lang)
            x -= text_width(word, FONT_SIZE)
            shapes.append(Text(x, area.top - 7, word, FONT_SIZE, SEPIA))
            shapes.append(_draw_marker(kind == "luck", "", x - 8, area.top - 11, 4.5))
            x -= 20
        return shapes

    def _draw_trick_axis(self, lang: str) -> list[Shape]:
        points = self._history.points
        word = say("history.tricks", lang)
        y = self.height - 6
        shapes: list[Shape] = [Text(_MARGIN, y, word, FONT_SIZE, SEPIA)]
        for trick in _ticks(points[-1].tricks, 9):
            if trick >= points[0].tricks and (x := self._x_of_trick(trick)) > 18 + text_width(word, FONT_SIZE):
                shapes.append(Text(x, y, str(trick), FONT_SIZE, SEPIA, "middle"))
        return shapes

    def draw(self, narrator: Narrator) -> Picture:
        """The graph. While the history has no chances yet, their plot says so."""
        history = self._history
        lang = narrator.lang
        key = "chances_pending" if not history.chances else "chances_estimate" if history.is_estimate else "chances"
        title, size = fit_text(say(f"history.{key}", lang), self.width - 175, 12, 9, bold=True)
        coins = [point.coins for point in history.points]
        coin_labels: dict[float, str] = {tick: str(tick) for tick in _ticks(self._richest, int(self.height // 70))}
        shapes: list[Shape] = [
            rectangle(0.5, 0.5, self.width - 1, self.height - 1, Paint(PAPER, EDGE), 7),
            *self._draw_names(narrator.names),
            Text(_MARGIN, self._chances.top - 8, title, size, INK, bold=True),
            *self._draw_plot(self._chances, history.chances, 1, {0: "0", 0.5: "50%", 1: "100%"}),
            Text(_MARGIN, self._coins.top - 6, say("history.coins", lang), 12, INK, bold=True),
            *self._draw_plot(self._coins, coins, self._richest, coin_labels),
            *self._draw_trick_axis(lang),
            *self._draw_turning_points(lang),
        ]
        return Picture(self.width, self.height, shapes, say("history.graph", lang))


def draw_history(history: GameHistory, narrator: Narrator, width: float = 720, height: float = 360) -> Picture:
    """The graph, with a caption under it for each turning point."""
    parts = [HistoryChart(history, width, height).draw(narrator)]
    for number, point in enumerate(history.turning_points, 1):
        caption = draw_paragraph(". ".join(describe_turning_point(point, narrator)), width - 28, size=12)
        marker = _draw_marker(point.cause != "decision", str(number), 12, 9)
        parts.append(Picture(width, max(caption.height, 18), [marker, caption.to_group(28, 1)], caption.description))
    return add_background(vstack(parts))
