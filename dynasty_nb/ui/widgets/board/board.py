"""A position on the screen: the timeline, the map, the mats, the trick and the hand."""

from __future__ import annotations

from collections.abc import Callable

import ipywidgets as w

from ....engine import View
from ....match.jobs import Callback
from ....render.animation import AnimationSchedule, AnimationTracker
from ....render.cards import latest_trick_index
from ....render.html import BR, Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.map.marks import city_marks
from ....render.player_mats import draw_mats
from ....render.scenes import sort_hand
from ....render.svg import render_svg
from ....render.timeline_and_battles import draw_battles, draw_timeline
from ....text.narrator import Narrator
from ....workspace.preferences import DEFAULT_PACE
from ..buttons import ButtonSpec, ReusableButton
from ..tools import ASSET, HIDDEN, PanelTools, add_classes, batch_updates, is_hidden, set_flags, set_visible
from .announcements import announcements_html
from .game_log import GameLogWidget
from .house_rules_bar import face_up_cards_html, house_rules_bar_html, teams_html
from .move_picker import MovePicker
from .summaries import brief_timeline_html, purses_html
from .tooltips import tooltip_html
from .trick_area import trick_area_html

BEATS_PER_PACE = 2
TIMELINE_STEPS_IN_TOOLTIP = 3


def read_preferred_pace(tools: PanelTools) -> float:
    """The pace that the player last chose at a table, or else the usual one."""
    preferred = tools.read_preferences().pace
    return DEFAULT_PACE if preferred is None else preferred


class BoardWidget:
    """Shows a position, and has empty containers for its panel to fill.

    `toolbar` is at the top right. `notes` lies over the map, or beside it while a city is being chosen. `handover_area`
    lies over the battles. Both are hidden until the panel shows them. `status` is above the prompt and `controls` is
    below it. `summary` replaces the hand at the end of the game. `graph_area` and `wide_area` have a place only in the
    layouts of a table's ending and of a replay, in ending.css.

    On a phone the timeline and the mats are summed up in a line each, and a tap shows them in full over the map. A tap
    beside them, the log or the panel's menu calls `close_overlays`, and that calls each of `on_close_overlays`.
    """

    def __init__(self, tools: PanelTools, on_move: Callable[[str], object]) -> None:
        self._tools = tools
        self._pace = DEFAULT_PACE
        self._renderer: HtmlRenderer | None = None
        self._renderer_key: tuple[object, ...] = ()
        self._teams_html = Html()
        self._animation_tracker = AnimationTracker()
        self._are_details_open = False
        self.on_close_overlays: list[Callback] = []
        self.widget = tools.box([], "dy-board", f"dy-board-{id(self):x}")
        picker = MovePicker(tools, self.widget, on_move, shows_outcomes=True)
        self._picker = picker
        self.log = GameLogWidget(tools, lambda: set_flags(self.widget, story_open=not is_hidden(self.log.full_log)))
        self._timeline = tools.html("", "dy-timeline", "dy-tipped")
        self._brief_timeline = tools.html("", "dy-brief-timeline")
        self._purses = tools.html("", "dy-purses")
        self._mats = tools.html("", "dy-mats")
        self._battles = tools.html("", "dy-battles")
        self._trick_area = tools.html("", "dy-felt")
        self._hand_heading = tools.html("", "dy-spoken")
        self._house_rules_bar = tools.html("", "dy-house", HIDDEN)
        self._announcements = tools.html("", "dy-announcements")
        self._beat_style = tools.html("", ASSET)
        self.status = tools.html("", "dy-status")
        self.toolbar = tools.box([], "dy-tools")
        self.notes = tools.box([], "dy-notes", HIDDEN)
        self.handover_area = tools.box([], "dy-gate", HIDDEN)
        self.controls = tools.box([], "dy-column", "dy-board-controls")
        self.summary = tools.box([], "dy-column", "dy-summing-up")
        self.graph_area = tools.box([], "dy-column", "dy-graph-area")
        self.wide_area = tools.box([], "dy-column", "dy-wide-area")
        self._details_buttons = [
            self._overlay_button(key, self._toggle_details) for key in ("show_timeline", "show_mats")
        ]
        prompt = tools.box([self.status, picker.prompt], "dy-words")
        ask = tools.box([prompt, picker.choices, self.controls, self.log.last_lines, self.log.phone_headline], "dy-ask")
        hand_area = tools.box([self._hand_heading, picker.hand.widget, self.summary], "dy-near")
        self.dock = tools.box([self.handover_area, self._trick_area, hand_area, ask, self.notes], "dy-dock")
        # The Tab key and a screen reader visit the parts in this order.
        self.widget.children = [
            self._announcements,
            self.toolbar,
            tools.box([self._brief_timeline, self._details_buttons[0]], "dy-time-line", "dy-on-phone"),
            tools.box([self._purses, self._details_buttons[1]], "dy-players-line", "dy-on-phone"),
            tools.box([self._timeline, self._mats, self._battles], "dy-board-details"),
            picker.map.widget,
            self.dock,
            self.graph_area,
            self.wide_area,
            tools.box([self._house_rules_bar, self.log.headline_row], "dy-column", "dy-under"),
            self.log.full_log,
            add_classes(self._overlay_button("close", self.close_overlays), "dy-backdrop"),
            self._beat_style,
        ]

    def _overlay_button(self, key: str, action: Callback) -> w.Button:
        """A transparent button that covers its parent."""
        spec = ButtonSpec(self._tools.say(f"table.{key}"), action, f"dy-cover dy-{key}", tooltip=None)
        return ReusableButton(self._tools, once=False, spec=spec).widget

    def _toggle_details(self) -> None:
        was_open = self._are_details_open
        self.close_overlays()
        self._show_details(not was_open)

    def _show_details(self, is_open: bool) -> None:
        self._are_details_open = is_open
        set_flags(self.widget, details_open=is_open)
        for button in self._details_buttons:
            set_flags(button, lifted=is_open)

    def close_overlays(self) -> None:
        """Closes all that lies over the board on a phone."""
        self._show_details(False)
        if not is_hidden(self.log.full_log):
            self.log.toggle()
        for callback in self.on_close_overlays:
            callback()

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
            self._teams_html = teams_html(view, self._renderer)
        return self._renderer

    def show(
        self, view: View, active: bool, suggested: str | None = None, shows_backs: bool = True, animates: bool = True
    ) -> float:
        """Draws the view, and offers its moves if `active`. Returns the seconds that the animation takes.

        If the view has no seat and `shows_backs` is set, the hand of the player to move is drawn face down.
        """
        renderer = self.renderer_for(view)
        schedule = self._animation_tracker.schedule(view.events, with_motion=animates and bool(self._pace))
        picker = self._picker
        with batch_updates(self.widget):
            self._draw_components(view, schedule, renderer)
            set_flags(self.widget, over=view.over, with_house_rules=self._house_rules_bar.value)
            set_flags(self.widget, with_mat_marks=any(seat in view.marks for seat in view.seats))
            seat = view.seat
            self._hand_heading.value = renderer.narrator.hand_title(seat) if seat is not None and view.hand else ""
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
        self._picker.map.show(view.edition, view.owners, renderer.names, schedule, city_marks(view, narrator))
        self._mats.value = render_svg(draw_mats(view, narrator, turn=view.to_move, latest=latest, cues=schedule))
        self._purses.value = purses_html(view, latest, schedule, renderer)
        self._brief_timeline.value = brief_timeline_html(view, renderer)
        self._announcements.value = announcements_html(schedule.events, renderer)
        self._battles.value = render_svg(draw_battles(view, renderer.lang))
        steps = view.timeline[view.time + 1 :][:TIMELINE_STEPS_IN_TOOLTIP]
        ahead = [(BR, narrator.describe_step(step)) for step in steps]
        tooltip = tooltip_html([(renderer.say("table.ahead"), ahead)]) if ahead else ""
        self._timeline.value = render_svg(draw_timeline(view, narrator, schedule)) + tooltip
        house_rules = house_rules_bar_html(view, self._teams_html, renderer)
        face_up = face_up_cards_html(schedule.events, renderer) if house_rules else None
        self._house_rules_bar.value = join(house_rules, face_up)
        set_visible(self._house_rules_bar, house_rules)
        self.log.show(schedule, renderer)
