"""An exercise on the screen: its text, the parts of the board that it needs, and the feedback."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from ....engine import Game
from ....render.animation import AnimationTracker
from ....render.cards import latest_trick_index
from ....render.html import Content, Html, join, tag
from ....render.html_fragments import HtmlRenderer, columns_html
from ....render.map.marks import city_marks
from ....render.player_mats import draw_mats, needs_mats
from ....render.scenes import draw_excerpt, draw_hand, sort_hand, vstack
from ....render.svg import render_img_tag, render_svg
from ....render.timeline_and_battles import draw_battles, draw_timeline, next_timeline_event_text
from ....teach.tutorial.scenarios import LEARNER, events_without_deals
from ....text.narrator import Narrator
from ...widgets import ButtonGroup, PanelTools, is_hidden, set_visible
from ...widgets.board.move_picker import MovePicker
from ...widgets.board.trick_area import trick_area_html
from ...widgets.tools import batch_updates, set_flags


def progress_bar_html(marks: Sequence[str], now: int) -> Html:
    """Returns a dash for each exercise. A mark is "solved", "missed" or empty, and `now` is the current index."""
    dashes = (
        tag("span", class_=f"dy-{mark or 'open'}{' dy-now' if at == now else ''}") for at, mark in enumerate(marks)
    )
    return tag("div", dashes, class_="dy-progress", aria_hidden="true") if len(marks) > 1 else Html()


def static_exercise_html(game: Game, shows: Collection[str], lang: str, text: Content, with_hand: bool) -> Html:
    """Returns the parts of the board named in `shows` as a static picture, beside the text."""
    view = game.view(LEARNER)
    narrator = Narrator.from_game(game, lang)
    parts = draw_excerpt(view, narrator, shows, shows_outcomes=False)
    if with_hand and view.hand:
        parts.append(draw_hand(view, narrator))
    return columns_html(render_img_tag(vstack(parts)), tag("div", text, style="max-width:380px"))


class ExerciseWidget:
    """Shows one exercise. The owner fills the buttons: `answers` above the feedback, and `navigation` below it."""

    def __init__(self, tools: PanelTools, on_move: Callable[[str], object]) -> None:
        self._tools = tools
        self._animation_tracker = AnimationTracker()
        self.widget = tools.box([], "dy-scene")
        picker = MovePicker(tools, self.widget, on_move, shows_outcomes=False)
        self._picker = picker
        tools.on_close.append(picker.prompt.close)  # it is not shown, as an exercise has its own task
        self._timeline = tools.html("", "dy-timeline")
        self._goods = tools.html("", "dy-spoken")  # the map's legend, for a screen reader
        self._trick_area = tools.html("", "dy-felt")
        self._battles = tools.html("", "dy-battles")
        self._mats = tools.html("", "dy-mats")
        self._heading = tools.html("", "dy-status")
        self._intro = tools.html("", "dy-intro")
        self._task = tools.html("", "dy-task")
        self._feedback = tools.html("", "dy-feedback")
        self.answers = ButtonGroup(tools, "dy-row", "dy-answers")
        self.navigation = ButtonGroup(tools, "dy-row", "dy-ways-on")
        components = [self._timeline, picker.map.widget, self._goods, self._trick_area, self._battles, self._mats]
        self._components = tools.box(components, "dy-column", "dy-pieces")
        self._hand_area = tools.box([picker.hand.widget], "dy-near")
        feedback = tools.box([self._feedback, self.navigation.widget], "dy-column", "dy-verdict")
        controls = [self._task, self._hand_area, picker.choices, self.answers.widget, feedback]
        page = tools.box([self._heading, self._intro], "dy-column", "dy-page")
        self.widget.children = [page, self._components, tools.box(controls, "dy-column", "dy-desk")]

    def show_text(self, id: str, progress: Html, heading: str, paragraphs: Sequence[str], task: str = "") -> None:
        """Sets the exercise's text. When `id` changes, the browser scrolls to the heading."""
        self._heading.value = tag("div", progress, heading, data_step=id)
        self._intro.value = join(tag("p", paragraph) for paragraph in paragraphs if paragraph)
        self._task.value = tag("span", task, data_news=id) if task else ""

    def show_feedback(self, style: str = "", *lines: str) -> None:
        """Shows lines in the style "right", "wrong" or "hinted". With no lines, clears the feedback.

        Fill `answers` first: on a phone, a verdict replaces the task once there are none left to try.
        """
        mark = {"right": "✓ ", "wrong": "✗ "}.get(style, "")
        body = join(tag("div", line) for line in (mark + lines[0], *lines[1:])) if lines else ""
        self._feedback.value = tag("div", body, data_news="feedback", class_=f"dy-{style}") if body else ""
        set_flags(self.widget, with_feedback=body, judged=body and mark and is_hidden(self.answers.widget))

    def clear(self) -> None:
        """Hides the board and the hand."""
        set_visible(self._components, False)
        set_flags(self.widget, text_only=True)
        set_visible(self._hand_area, False)

    def show(self, game: Game, shows: Collection[str], active: bool, with_hand: bool) -> None:
        """Draws the parts of the board named in `shows`, and offers the learner's moves if `active`."""
        view = game.view(LEARNER)
        schedule = self._animation_tracker.schedule(events_without_deals(game))
        picker = self._picker
        renderer = HtmlRenderer.for_game(view, self._tools.lang)
        narrator = renderer.narrator
        latest = schedule.events[latest_trick_index(schedule.events) :]
        with batch_updates(self.widget):
            set_visible(self._components, True)
            set_flags(self.widget, text_only=False)
            set_visible(picker.map.widget, "map" in shows)
            for part in (self._timeline, self._goods, self._trick_area, self._battles, self._mats):
                part.value = ""
            if "map" in shows:
                picker.map.show(view.edition, view.owners, renderer.names, schedule, city_marks(view, narrator))
                goods = view.edition.goods.values()
                self._goods.value = ", ".join(f"{good.name(renderer.lang)} +{good.value(1)}" for good in goods)
            if "timeline" in shows:
                coming = next_timeline_event_text(view, narrator)
                self._timeline.value = join(render_svg(draw_timeline(view, narrator, schedule)), coming)
            if "trick" in shows:
                self._trick_area.value = trick_area_html(view, schedule, renderer, shows_outcomes=False)
            if "battles" in shows:
                self._battles.value = render_svg(draw_battles(view, renderer.lang))
            if needs_mats(shows):
                self._mats.value = render_svg(draw_mats(view, narrator, latest=latest, cues=schedule, shows=shows))
            has_hand = with_hand and view.phase == "bid" and bool(view.hand)
            set_visible(self._hand_area, has_hand)
            picker.hand.show(sort_hand(view) if has_hand else [], renderer)
            picker.show(view, renderer, active)
