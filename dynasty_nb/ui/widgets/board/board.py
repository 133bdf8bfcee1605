"""A position on the screen: the timeline, the map, the mats, the trick and the hand."""

from __future__ import annotations

from collections.abc import Callable

from ....engine.view import View
from ....render.animation import Cues, Showings
from ....render.cards import latest_trick
from ....render.fragments import Pieces, text
from ....render.player_mats import mats_picture
from ....render.scenes import in_hand_order
from ....render.svg import svg
from ....render.timeline_and_battles import battles_picture, timeline_picture
from ..tools import HIDDEN, Kit, reveal, sent_together
from .game_log import Story
from .house_rules_bar import house_html, turned_up_html
from .move_picker import Chooser
from .tooltips import tip
from .trick_area import felt_html

USUAL_PACE = 0.6
BEATS_IN_PACE = 2
EVENTS_IN_TIP = 3


class Board:
    """A panel puts its own widgets into the board's empty boxes, and its own words into `status`.

    `tools` is at the top right; `notes` lie over the map, or beside it if it has targets; `gate` lies over the
    battles; `asking` is under the prompt, and `summing_up` takes the place of an empty hand. On a phone the `dock`
    stays in sight.
    """

    def __init__(self, kit: Kit, on_move: Callable[[str], object]) -> None:
        self._kit, self._pace = kit, USUAL_PACE
        self._pieces: Pieces | None = None
        self._pieces_for: tuple[object, ...] = ()
        self._house_rules = ""
        self._showings = Showings()
        self._chooser, self._story = Chooser(kit, on_move, sums=True), Story(kit)
        self._timeline, self._mats = kit.html("", "dy-timeline", "dy-tipped"), kit.html("", "dy-mats")
        self._battles, self._felt = kit.html("", "dy-battles"), kit.html("", "dy-felt")
        self._house = kit.html("", "dy-house", HIDDEN)
        self.status = kit.html("", "dy-status")
        self.tools, self.notes, self.gate = (kit.box([], f"dy-{name}") for name in ("tools", "notes", "gate"))
        self.asking, self.summing_up = kit.box([], "dy-column"), kit.box([], "dy-column", "dy-summing-up")
        chooser = self._chooser
        words = kit.box([self.status, chooser.prompt], "dy-words")
        ask = kit.box([words, chooser.choices, self.asking], "dy-ask")
        near = kit.box([chooser.hand.widget, self.summing_up], "dy-near")
        self.dock = kit.box([self.gate, self._felt, near, ask, self.notes], "dy-dock")
        parts = [  # in the order of the Tab key
            self.tools,
            self._timeline,
            chooser.map.widget,
            self._mats,
            self._battles,
            self.dock,
            kit.box([self._house, self._story.line], "dy-column", "dy-under"),
            self._story.scroll,
        ]
        self._beat = kit.html("", "dy-hidden")
        self.widget = kit.box([*parts, self._beat], "dy-board", f"dy-board-{id(self):x}")

    def set_pace(self, seconds: float) -> None:
        """The seconds that a bot waits, which motion follows. With 0 nothing moves."""
        self._pace = seconds
        self._beat.value = f"<style>.dy .dy-board.dy-board-{id(self):x}{{--beat:{self._beat_seconds:g}s}}</style>"

    @property
    def _beat_seconds(self) -> float:
        return min(self._pace / BEATS_IN_PACE, 1)

    def pieces(self, view: View) -> Pieces:
        wanted = (view.edition, view.rules, view.names)
        if self._pieces is None or self._pieces_for != wanted:
            self._pieces, self._pieces_for = Pieces.of(view, self._kit.lang), wanted
            self._house_rules = house_html(view, self._pieces)
        return self._pieces

    def show(self, view: View, active: bool, suggested: str | None = None, backs: int = 0) -> float:
        """Shows all that the view has, and if `active`, offers its moves. Returns the seconds that its motion takes.

        An onlooker sees the `backs` of so many cards.
        """
        pieces, cues = self.pieces(view), self._showings.cues(view.events, with_motion=bool(self._pace))
        chooser = self._chooser
        with sent_together(self.widget):
            self._show_pieces(view, cues, pieces)
            if view.seat is None:
                chooser.hand.show_backs(backs)
            else:
                chooser.hand.show(in_hand_order(view), pieces)
            if active:
                chooser.ask(view, pieces, suggested)
            else:
                chooser.rest()
        time_to_look = BEATS_IN_PACE if any(cues.new("trick", "capture", "pay")) else 0
        return (cues.length + time_to_look) * self._beat_seconds

    def _show_pieces(self, view: View, cues: Cues, pieces: Pieces) -> None:
        narrator, latest = pieces.narrator, cues.events[latest_trick(cues.events) :]
        self._felt.value = felt_html(view, cues, pieces)
        self._chooser.map.show(view.edition, view.owners, pieces.names, cues)
        self._mats.value = svg(mats_picture(view, narrator, turn=view.to_move, latest=latest, cues=cues))
        self._battles.value = svg(battles_picture(view, pieces.lang))
        ahead = [text(narrator.step(step)) for step in view.timeline[view.time + 1 :][:EVENTS_IN_TIP]]
        what_comes = tip(pieces.say("table.ahead"), "".join(f"<br>{step}" for step in ahead)) if ahead else ""
        self._timeline.value = svg(timeline_picture(view, narrator, cues)) + what_comes
        self._house.value = self._house_rules and self._house_rules + turned_up_html(cues.events, pieces)
        reveal(self._house, self._house_rules)
        self._story.show(cues, pieces)
