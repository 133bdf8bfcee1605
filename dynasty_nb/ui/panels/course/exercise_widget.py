"""An exercise on the screen: its words, only the pieces that it needs, and the verdict beside the hand."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from ....engine.game import Game
from ....render import player_mats
from ....render.animation import AnimationTracker
from ....render.cards import latest_trick_index
from ....render.fragments import HtmlRenderer, columns_html
from ....render.html import Content, Html, join, tag
from ....render.scenes import draw_excerpt, draw_hand, sort_hand, vstack
from ....render.svg import render_img_tag, render_svg
from ....render.timeline_and_battles import draw_battles, draw_timeline, next_timeline_event_text
from ....teach.tutorial.scenarios import LEARNER, events_without_deals
from ....text.narrator import Narrator
from ...widgets.board.move_picker import MovePicker
from ...widgets.board.trick_area import trick_area_html
from ...widgets.buttons import ButtonGroup
from ...widgets.tools import PanelTools, batch_updates, set_visible


def progress_bar_html(marks: Sequence[str], now: int) -> Html:
    """A dash for each exercise. A mark is "solved", "missed" or nothing."""
    dashes = (
        tag("span", class_=f"dy-{mark or 'open'}{' dy-now' if at == now else ''}") for at, mark in enumerate(marks)
    )
    return tag("div", dashes, class_="dy-progress", aria_hidden="true") if len(marks) > 1 else Html()


def static_exercise_html(game: Game, shows: Collection[str], lang: str, words: Content, with_hand: bool) -> Html:
    """The same pieces as a picture, beside some `words`."""
    view = game.view(LEARNER)
    narrator = Narrator.from_game(game, lang)
    parts = draw_excerpt(view, narrator, shows) + ([draw_hand(view, narrator)] if with_hand and view.hand else [])
    return columns_html(render_img_tag(vstack(parts)), tag("div", words, style="max-width:380px"))


class ExerciseWidget:
    """Its owner fills the `answers`, which come before the verdict, and the `navigation`, which come after it."""

    def __init__(self, tools: PanelTools, on_move: Callable[[str], object]) -> None:
        self._tools = tools
        self._animation_tracker = AnimationTracker()
        self._chooser = chooser = MovePicker(tools, on_move, sums=False)
        self._timeline = tools.html("", "dy-timeline")
        self._trick_area = tools.html("", "dy-felt")
        self._battles = tools.html("", "dy-battles")
        self._mats = tools.html("", "dy-mats")
        self._heading = tools.html("", "dy-status")
        self._intro = tools.html("", "dy-intro")
        self._task = tools.html("", "dy-task")
        self._feedback = tools.html("", "dy-feedback")
        self.answers = ButtonGroup(tools, "dy-row", "dy-answers")
        self.navigation = ButtonGroup(tools, "dy-row", "dy-ways-on")
        self._components = tools.box(
            [self._timeline, chooser.map.widget, self._trick_area, self._battles, self._mats], "dy-column", "dy-pieces"
        )
        self._hand_area = tools.box([chooser.hand.widget], "dy-near")
        verdict = tools.box([self._feedback, self.navigation.widget], "dy-column", "dy-verdict")
        dock = tools.box(
            [self._task, self._hand_area, chooser.choices, self.answers.widget, verdict], "dy-column", "dy-desk"
        )
        self.widget = tools.box(
            [tools.box([self._heading, self._intro], "dy-column", "dy-page"), self._components, dock], "dy-scene"
        )

    def show_text(self, id: str, progress: Html, heading: str, paragraphs: Sequence[str], task: str = "") -> None:
        self._heading.value = tag("div", progress, heading, data_step=id)
        self._intro.value = join(tag("p", paragraph) for paragraph in paragraphs if paragraph)
        self._task.value = task

    def show_feedback(self, look: str = "", *lines: str) -> None:
        """A verdict that looks "right", "wrong" or "hinted"; with no look, none."""
        mark = {"right": "✓ ", "wrong": "✗ "}.get(look, "")
        body = join(tag("div", line) for line in (mark + lines[0], *lines[1:])) if lines else ""
        self._feedback.value = tag("div", body, role="status", class_=f"dy-{look}") if body else ""

    def clear(self) -> None:
        """Shows no pieces."""
        set_visible(self._components, False)
        set_visible(self._hand_area, False)

    def show(self, game: Game, shows: Collection[str], active: bool, with_hand: bool) -> None:
        """If `active`, the learner's moves are offered."""
        view = game.view(LEARNER)
        cues = self._animation_tracker.schedule(events_without_deals(game))
        chooser = self._chooser
        pieces = HtmlRenderer.for_game(view, self._tools.lang)
        narrator = pieces.narrator
        latest = cues.events[latest_trick_index(cues.events) :]
        with batch_updates(self.widget):
            set_visible(self._components, True)
            set_visible(chooser.map.widget, "map" in shows)
            if "map" in shows:
                chooser.map.show(view.edition, view.owners, pieces.names, cues)
            self._timeline.value = self._trick_area.value = self._battles.value = self._mats.value = ""
            if "timeline" in shows:
                coming = next_timeline_event_text(view, narrator)
                self._timeline.value = join(render_svg(draw_timeline(view, narrator, cues)), coming)
            if "trick" in shows:
                self._trick_area.value = trick_area_html(view, cues, pieces, sums=False)
            if "battles" in shows:
                self._battles.value = render_svg(draw_battles(view, pieces.lang))
            if player_mats.needs_mats(shows):
                self._mats.value = render_svg(
                    player_mats.draw_mats(view, narrator, latest=latest, cues=cues, shows=shows)
                )
            has_hand = with_hand and view.phase == "bid" and bool(view.hand)
            set_visible(self._hand_area, has_hand)
            chooser.hand.show(sort_hand(view) if has_hand else [], pieces)
            if active:
                chooser.activate(view, pieces, None)
            else:
                chooser.deactivate()
