"""A position on the screen: the timeline, the map, the mats, the trick and the hand."""

from __future__ import annotations

from collections.abc import Callable

from ....engine.view import View
from ....render.animation import AnimationSchedule, AnimationTracker
from ....render.cards import latest_trick_index
from ....render.fragments import HtmlRenderer
from ....render.html import BR, Html, join, tag
from ....render.player_mats import draw_mats
from ....render.scenes import sort_hand
from ....render.svg import render_svg
from ....render.timeline_and_battles import draw_battles, draw_timeline
from ....text.narrator import Narrator
from ..tools import HIDDEN, PanelTools, batch_updates, set_visible
from .game_log import GameLogWidget
from .house_rules_bar import face_up_cards_html, house_rules_bar_html
from .move_picker import MovePicker
from .tooltips import tooltip_html
from .trick_area import trick_area_html

DEFAULT_PACE = 0.6
BEATS_PER_PACE = 2
TIMELINE_STEPS_IN_TOOLTIP = 3


class BoardWidget:
    """A panel puts its own widgets into the board's empty boxes, and its own words into `status`.

    `toolbar` is at the top right; `notes` lie over the map, or beside it if it has targets; `handover_area` lies over
    the battles; `controls` is under the prompt, and `summary` takes the place of an empty hand. On a phone the `dock`
    stays in sight.
    """

    def __init__(self, tools: PanelTools, on_move: Callable[[str], object]) -> None:
        self._tools = tools
        self._pace = DEFAULT_PACE
        self._renderer: HtmlRenderer | None = None
        self._renderer_key: tuple[object, ...] = ()
        self._house_rules_html = Html()
        self._animation_tracker = AnimationTracker()
        self._chooser = MovePicker(tools, on_move, sums=True)
        self._story = GameLogWidget(tools)
        self._timeline = tools.html("", "dy-timeline", "dy-tipped")
        self._mats = tools.html("", "dy-mats")
        self._battles = tools.html("", "dy-battles")
        self._trick_area = tools.html("", "dy-felt")
        self._house_rules_bar = tools.html("", "dy-house", HIDDEN)
        self.status = tools.html("", "dy-status")
        self.toolbar, self.notes, self.handover_area = (
            tools.box([], f"dy-{name}") for name in ("tools", "notes", "gate")
        )
        self.controls = tools.box([], "dy-column")
        self.summary = tools.box([], "dy-column", "dy-summing-up")
        chooser = self._chooser
        words = tools.box([self.status, chooser.prompt], "dy-words")
        ask = tools.box([words, chooser.choices, self.controls], "dy-ask")
        near = tools.box([chooser.hand.widget, self.summary], "dy-near")
        self.dock = tools.box([self.handover_area, self._trick_area, near, ask, self.notes], "dy-dock")
        parts = [  # in the order of the Tab key
            self.toolbar,
            self._timeline,
            chooser.map.widget,
            self._mats,
            self._battles,
            self.dock,
            tools.box([self._house_rules_bar, self._story.headline_row], "dy-column", "dy-under"),
            self._story.full_log,
        ]
        self._beat_style = tools.html("", "dy-hidden")
        self.widget = tools.box([*parts, self._beat_style], "dy-board", f"dy-board-{id(self):x}")

    def set_pace(self, seconds: float) -> None:
        """The seconds that a bot waits, which motion follows. With 0 nothing moves."""
        self._pace = seconds
        rule = f".dy .dy-board.dy-board-{id(self):x}{{--beat:{self._beat_seconds:g}s}}"
        self._beat_style.value = tag("style", Html(rule))

    @property
    def _beat_seconds(self) -> float:
        return min(self._pace / BEATS_PER_PACE, 1)

    def renderer_for(self, view: View) -> HtmlRenderer:
        wanted = (view.edition, view.rules, view.names)
        if self._renderer is None or self._renderer_key != wanted:
            self._renderer = HtmlRenderer(Narrator(*wanted, self._tools.lang, self._tools.context.viewer))
            self._renderer_key = wanted
            self._house_rules_html = house_rules_bar_html(view, self._renderer)
        return self._renderer

    def show(self, view: View, active: bool, suggested: str | None = None, backs: int = 0) -> float:
        """Shows all that the view has, and if `active`, offers its moves. Returns the seconds that its motion takes.

        An onlooker sees the `backs` of so many cards.
        """
        pieces = self.renderer_for(view)
        cues = self._animation_tracker.schedule(view.events, with_motion=bool(self._pace))
        chooser = self._chooser
        with batch_updates(self.widget):
            self._draw_components(view, cues, pieces)
            if view.seat is None:
                chooser.hand.show_backs(backs)
            else:
                chooser.hand.show(sort_hand(view), pieces)
            if active:
                chooser.activate(view, pieces, suggested)
            else:
                chooser.deactivate()
        time_to_look = BEATS_PER_PACE if any(cues.new_events("trick", "capture", "pay")) else 0
        return (cues.last_beat + time_to_look) * self._beat_seconds

    def _draw_components(self, view: View, cues: AnimationSchedule, pieces: HtmlRenderer) -> None:
        narrator = pieces.narrator
        latest = cues.events[latest_trick_index(cues.events) :]
        self._trick_area.value = trick_area_html(view, cues, pieces)
        self._chooser.map.show(view.edition, view.owners, pieces.names, cues)
        self._mats.value = render_svg(draw_mats(view, narrator, turn=view.to_move, latest=latest, cues=cues))
        self._battles.value = render_svg(draw_battles(view, pieces.lang))
        steps = view.timeline[view.time + 1 :][:TIMELINE_STEPS_IN_TOOLTIP]
        ahead = [(BR, narrator.describe_step(step)) for step in steps]
        what_comes = tooltip_html([(pieces.say("table.ahead"), ahead)]) if ahead else ""
        self._timeline.value = render_svg(draw_timeline(view, narrator, cues)) + what_comes
        face_up = face_up_cards_html(cues.events, pieces) if self._house_rules_html else None
        self._house_rules_bar.value = join(self._house_rules_html, face_up)
        set_visible(self._house_rules_bar, self._house_rules_html)
        self._story.show(cues, pieces)
