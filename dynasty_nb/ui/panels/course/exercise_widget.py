"""An exercise on the screen: its words, only the pieces that it needs, and the verdict beside the hand."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from ....engine.game import Game
from ....render import player_mats
from ....render.animation import Showings
from ....render.cards import latest_trick
from ....render.fragments import Pieces, beside, text
from ....render.scenes import excerpt, hand_picture, in_hand_order, stacked
from ....render.svg import image, svg
from ....render.timeline_and_battles import battles_picture, next_event, timeline_picture
from ....teach.tutorial.scenarios import LEARNER, story
from ....text.narrator import Narrator
from ...widgets.board.move_picker import Chooser
from ...widgets.board.trick_area import felt_html
from ...widgets.buttons import Buttons
from ...widgets.tools import Kit, reveal, sent_together


def progress_bar(marks: Sequence[str], now: int) -> str:
    """A dash for each exercise. A mark is "solved", "missed" or nothing."""
    dashes = (
        f'<span class="dy-{mark or "open"}{" dy-now" if at == now else ""}"></span>' for at, mark in enumerate(marks)
    )
    return f'<div class="dy-progress" aria-hidden="true">{"".join(dashes)}</div>' if len(marks) > 1 else ""


def still_scene(game: Game, shows: Collection[str], lang: str, words: str, with_hand: bool) -> str:
    """The same pieces as a picture, beside some `words` of HTML."""
    view, narrator = game.view(LEARNER), Narrator.of(game, lang)
    parts = excerpt(view, narrator, shows) + ([hand_picture(view, narrator)] if with_hand and view.hand else [])
    return beside(image(stacked(parts)), f'<div style="max-width:380px">{words}</div>')


class Scene:
    """Its owner fills the `answers`, which come before the verdict, and the `ways_on`, which come after it."""

    def __init__(self, kit: Kit, on_move: Callable[[str], object]) -> None:
        self._kit, self._showings = kit, Showings()
        self._chooser = chooser = Chooser(kit, on_move, sums=False)
        self._timeline, self._felt = kit.html("", "dy-timeline"), kit.html("", "dy-felt")
        self._battles, self._mats = kit.html("", "dy-battles"), kit.html("", "dy-mats")
        self._heading, self._intro = kit.html("", "dy-status"), kit.html("", "dy-intro")
        self._task, self._feedback = kit.html("", "dy-task"), kit.html("", "dy-feedback")
        self.answers, self.ways_on = Buttons(kit, "dy-row", "dy-answers"), Buttons(kit, "dy-row", "dy-ways-on")
        self._pieces = kit.box(
            [self._timeline, chooser.map.widget, self._felt, self._battles, self._mats], "dy-column", "dy-pieces"
        )
        self._near = kit.box([chooser.hand.widget], "dy-near")
        verdict = kit.box([self._feedback, self.ways_on.box], "dy-column", "dy-verdict")
        dock = kit.box([self._task, self._near, chooser.choices, self.answers.box, verdict], "dy-column", "dy-desk")
        self.widget = kit.box(
            [kit.box([self._heading, self._intro], "dy-column", "dy-page"), self._pieces, dock], "dy-scene"
        )

    def tell(self, id: str, progress: str, heading: str, paragraphs: Sequence[str], task: str = "") -> None:
        """`progress` is HTML, and the rest is plain text."""
        self._heading.value = f'<div data-step="{id}">{progress}{text(heading)}</div>'
        self._intro.value = "".join(f"<p>{text(paragraph)}</p>" for paragraph in paragraphs if paragraph)
        self._task.value = text(task)

    def say(self, look: str = "", *lines: str) -> None:
        """A verdict that looks "right", "wrong" or "hinted"; with no look, none. Its `lines` are HTML."""
        mark = {"right": "✓ ", "wrong": "✗ "}.get(look, "")
        body = "".join(f"<div>{line}</div>" for line in (mark + lines[0], *lines[1:])) if lines else ""
        self._feedback.value = f'<div role="status" class="dy-{look}">{body}</div>' if body else ""

    def clear(self) -> None:
        """Shows no pieces."""
        reveal(self._pieces, False)
        reveal(self._near, False)

    def show(self, game: Game, shows: Collection[str], active: bool, with_hand: bool) -> None:
        """If `active`, the learner's moves are offered."""
        view, cues, chooser = game.view(LEARNER), self._showings.cues(story(game)), self._chooser
        pieces = Pieces.of(view, self._kit.lang)
        narrator, latest = pieces.narrator, cues.events[latest_trick(cues.events) :]
        with sent_together(self.widget):
            reveal(self._pieces, True)
            reveal(chooser.map.widget, "map" in shows)
            if "map" in shows:
                chooser.map.show(view.edition, view.owners, pieces.names, cues)
            self._timeline.value = self._felt.value = self._battles.value = self._mats.value = ""
            if "timeline" in shows:
                self._timeline.value = svg(timeline_picture(view, narrator, cues)) + text(next_event(view, narrator))
            if "trick" in shows:
                self._felt.value = felt_html(view, cues, pieces, sums=False)
            if "battles" in shows:
                self._battles.value = svg(battles_picture(view, pieces.lang))
            if player_mats.are_among(shows):
                self._mats.value = svg(player_mats.mats_picture(view, narrator, latest=latest, cues=cues, shows=shows))
            has_hand = with_hand and view.phase == "bid" and bool(view.hand)
            reveal(self._near, has_hand)
            chooser.hand.show(in_hand_order(view) if has_hand else [], pieces)
            if active:
                chooser.ask(view, pieces, None)
            else:
                chooser.rest()
