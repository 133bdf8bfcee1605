"""A position on the screen: the timeline, the map, the mats, the trick and the hand."""

from __future__ import annotations

from collections.abc import Callable

from ....engine import View
from ....render.animation import AnimationSchedule, AnimationTracker
from ....render.cards import latest_trick_index
from ....render.html import BR, Html, join, tag
from ....render.html_fragments import HtmlRenderer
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
    """Shows a position, and has empty containers for its panel to fill.

    `toolbar` is at the top right. `notes` lies over the map, or beside it while a city is being chosen. `handover_area`
    lies over the battles. `status` is above the prompt and `controls` is below it. `summary` replaces an empty hand. On
    a phone, `dock` stays at the bottom of the screen.
    """

    def __init__(self, tools: PanelTools, on_move: Callable[[str], object]) -> None:
        self._tools = tools
        self._pace = DEFAULT_PACE
        self._renderer: HtmlRenderer | None = None
        self._renderer_key: tuple[object, ...] = ()
        self._house_rules_html = Html()
        self._animation_tracker = AnimationTracker()
        picker = MovePicker(tools, on_move, shows_gains=True)
        self._picker = picker
        self._log = GameLogWidget(tools)
        self._timeline = tools.html("", "dy-timeline", "dy-tipped")
        self._mats = tools.html("", "dy-mats")
        self._battles = tools.html("", "dy-battles")
        self._trick_area = tools.html("", "dy-felt")
        self._house_rules_bar = tools.html("", "dy-house", HIDDEN)
        self.status = tools.html("", "dy-status")
        self.toolbar = tools.box([], "dy-tools")
        self.notes = tools.box([], "dy-notes")
        self.handover_area = tools.box([], "dy-gate")
        self.controls = tools.box([], "dy-column")
        self.summary = tools.box([], "dy-column", "dy-summing-up")
        prompt = tools.box([self.status, picker.prompt], "dy-words")
        ask = tools.box([prompt, picker.choices, self.controls], "dy-ask")
        hand_area = tools.box([picker.hand.widget, self.summary], "dy-near")
        self.dock = tools.box([self.handover_area, self._trick_area, hand_area, ask, self.notes], "dy-dock")
        footer = tools.box([self._house_rules_bar, self._log.headline_row], "dy-column", "dy-under")
        # The Tab key visits the parts in this order.
        parts = [self.toolbar, self._timeline, picker.map.widget, self._mats, self._battles, self.dock, footer]
        self._beat_style = tools.html("", HIDDEN)
        self.widget = tools.box([*parts, self._log.full_log, self._beat_style], "dy-board", f"dy-board-{id(self):x}")

    def set_pace(self, seconds: float) -> None:
        """Sets the speed of animations from the seconds that a bot waits before moving. 0 turns them off."""
        self._pace = seconds
        rule = f".dy .dy-board.dy-board-{id(self):x}{{--beat:{self._beat_seconds:g}s}}"
        self._beat_style.value = tag("style", Html(rule))

    @property
    def _beat_seconds(self) -> float:
        return min(self._pace / BEATS_PER_PACE, 1)

    def renderer_for(self, view: View) -> HtmlRenderer:
        """Returns the renderer for the view's edition, rules and players, reusing the last one if they are the same."""
        wanted = (view.edition, view.rules, view.names)
        if self._renderer is None or self._renderer_key != wanted:
            self._renderer = HtmlRenderer(Narrator(*wanted, self._tools.lang, self._tools.context.viewer))
            self._renderer_key = wanted
            self._house_rules_html = house_rules_bar_html(view, self._renderer)
        return self._renderer

    def show(self, view: View, active: bool, suggested: str | None = None, shows_backs: bool = True) -> float:
        """Draws the view, and offers its moves if `active`. Returns the seconds that the animation takes.

        If the view has no seat and `shows_backs` is set, the hand of the player to move is drawn face down.
        """
        renderer = self.renderer_for(view)
        schedule = self._animation_tracker.schedule(view.events, with_motion=bool(self._pace))
        picker = self._picker
        with batch_updates(self.widget):
            self._draw_components(view, schedule, renderer)
            if view.seat is None:
                picker.hand.show_backs(view.hand_sizes[view.to_move] if shows_backs and view.to_move is not None else 0)
            else:
                picker.hand.show(sort_hand(view), renderer)
            picker.show(view, renderer, active, suggested)
        time_to_look = BEATS_PER_PACE if any(schedule.new_events("trick", "capture", "pay")) else 0
        return (schedule.last_beat + time_to_look) * self._beat_seconds

    def _draw_components(self, view: View, schedule: AnimationSchedule, renderer: HtmlRenderer) -> None:
        narrator = renderer.narrator
        latest = schedule.events[latest_trick_index(schedule.events) :]
        self._trick_area.value = trick_area_html(view, schedule, renderer)
        self._picker.map.show(view.edition, view.owners, renderer.names, schedule)
        self._mats.value = render_svg(draw_mats(view, narrator, turn=view.to_move, latest=latest, cues=schedule))
        self._battles.value = render_svg(draw_battles(view, renderer.lang))
        steps = view.timeline[view.time + 1 :][:TIMELINE_STEPS_IN_TOOLTIP]
        ahead = [(BR, narrator.describe_step(step)) for step in steps]
        tooltip = tooltip_html([(renderer.say("table.ahead"), ahead)]) if ahead else ""
        self._timeline.value = render_svg(draw_timeline(view, narrator, schedule)) + tooltip
        face_up = face_up_cards_html(schedule.events, renderer) if self._house_rules_html else None
        self._house_rules_bar.value = join(self._house_rules_html, face_up)
        set_visible(self._house_rules_bar, self._house_rules_html)
        self._log.show(schedule, renderer)
