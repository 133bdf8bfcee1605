"""The graph of a game, and a button for each of its turning points."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from ....bots.history import GameHistory, list_points
from ....bots.incremental import Computation
from ....engine import View
from ....match.jobs import Job
from ....render.charts import HistoryChart, describe_turning_point
from ....render.html import tag
from ....render.svg import render_svg
from ....text.narrator import Narrator
from ..browser_script import BrowserScript
from ..buttons import ButtonGroup, ButtonSpec
from ..model import GraphModel
from ..tools import ASSET, PanelTools, set_flags

WIDTH = 420


class HistoryGraph:
    """The owner places the `graph` and the `turning_points`. A click on either gives `on_moment` a number of moves."""

    def __init__(
        self,
        tools: PanelTools,
        model: GraphModel,
        on_moment: Callable[[int], object] | None,
        height: int,
        once: bool = False,
    ) -> None:
        """`once` guards it against the second half of a double click. With no `on_moment` it is only to be read."""
        self._tools = tools
        self._model = model
        self._on_moment = on_moment or bool
        self._opens_moments = on_moment is not None
        self._height = height
        self._chart: HistoryChart | None = None
        self._job: Job[GameHistory] | None = None
        self._marked_move: int | None = None
        self._picture = tools.html("", "dy-chart")
        self._cursor = tools.html("", "dy-cursor")  # apart from the picture, so that a step does not send that again
        pointer = tools.make(BrowserScript, "dy-pointer", ASSET, job="pointer")
        pointer.on_msg(lambda _, gesture, __: tools.handle_click(partial(self._on_gesture, gesture), once))
        self.graph = tools.box([self._picture, self._cursor, pointer], "dy-graph")
        self._buttons = ButtonGroup(tools, "dy-turning-points", once=once)
        self._note = tools.html("", "dy-graph-note")
        self.turning_points = tools.box([self._buttons.widget, self._note], "dy-column")
        for widget in (self.graph, self.turning_points):
            set_flags(widget, read_only=on_moment is None)

    def show(self, view: View, move_count: int, computation: Computation[GameHistory], narrator: Narrator) -> None:
        """Draws the coins at once. The rest comes from the `computation`, unless the model has it for this game."""
        model = self._model

        def show_result(history: GameHistory) -> None:
            model.history = history
            self._draw(history, view, narrator)

        self.cancel()
        if model.events != view.events:
            model.events = view.events
            model.history = None
        self._draw(model.history or GameHistory(list_points(view, move_count)), view, narrator)
        if model.history is None:
            self._job = Job(computation, show_result)
            self._tools.background.start(self._job)

    def cancel(self) -> None:
        """Stops working out the chances, and ignores clicks until the next `show`."""
        if self._job:
            self._job.cancel()
        self._chart = None
        self._buttons.show([])

    def _draw(self, history: GameHistory, view: View, narrator: Narrator) -> None:
        self._chart = HistoryChart(history, WIDTH, self._height)
        self._picture.value = render_svg(self._chart.draw(narrator))
        specs = []
        for number, point in enumerate(history.turning_points, 1):
            title, text = describe_turning_point(point, narrator)
            classes = f"dy-turning-point dy-wide dy-by-{point.cause}"
            specs.append(ButtonSpec(f"{number}. {title}\n{text}", partial(self._on_moment, point.moves), classes, None))
        self._buttons.show(specs)
        key = "not_over" if not view.over else "how_to_open" if specs else "no_turning_points"
        self._note.value = self._tools.say(f"history.{key}") if history.chances and self._opens_moments else ""
        if self._marked_move is not None:
            self.mark(self._marked_move)

    def describe_moment(self, moves: int, narrator: Narrator) -> str:
        """The turning point that is shown after so many moves; empty if there is none."""
        points = self._model.history.turning_points if self._model.history else ()
        return " ".join(". ".join(describe_turning_point(point, narrator)) for point in points if point.moves == moves)

    def mark(self, moves: int) -> None:
        """Marks the moment after so many moves with a line."""
        self._marked_move = moves
        if chart := self._chart:
            area = chart.plot_area
            left = chart.x_of_move(moves) / chart.width
            style = f"left:{left:.2%};top:{area.top / chart.height:.1%};height:{area.height / chart.height:.1%}"
            self._cursor.value = tag("div", style=style)

    def _on_gesture(self, gesture: dict[str, Any]) -> None:
        if chart := self._chart:
            x, y = gesture["path"][-1]
            self._on_moment(chart.move_at(x * chart.width, y * chart.height))
