"""In a first game, a note on each thing as it first happens."""

from __future__ import annotations

from typing import Self

from ....engine.view import View
from ....match.jobs import Action
from ....render.fragments import text
from ....teach.tutorial.first_game import note, topics_met
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import Kit

SECONDS_TO_READ_A_WORD = 0.4


class Explainer:
    """A note stays until the learner puts it away or makes a move. Bots wait while it is read, but never for ever."""

    def __init__(self, kit: Kit, on_read: Action) -> None:
        self._kit, self._on_read = kit, on_read
        self._read: set[str] = set()
        self._shown: str | None = None
        self._note, self._button = kit.html("", "dy-explained"), Buttons(kit, "dy-row")
        self.widget = kit.box([self._note, self._button.box], "dy-notes", "dy-explainer")

    def begin(self, view: View) -> None:
        """In a game that is resumed, what came before the learner's last move has been explained already."""
        own_moves = [at for at, event in enumerate(view.events) if event.kind == "move" and event.seat == view.seat]
        self._read = {topic for topic, at in topics_met(view).items() if own_moves and at <= own_moves[-1]}
        self._shown = None

    def go_on_from(self, earlier: Self) -> None:
        self._read = set(earlier._read)

    def put_away(self) -> None:
        self._read.update(filter(None, [self._shown]))

    def learner_moved(self) -> None:
        """Whoever plays on without reading has no more use for the first two notes."""
        self.put_away()
        self._read.update(("welcome", "start"))

    def _got_it(self) -> None:
        self.put_away()
        self._on_read()

    def show(self, view: View | None) -> float:
        """Shows the oldest unread note; with no view, none. Returns the seconds that a new one takes to read."""
        unread = [topic for topic in topics_met(view) if topic not in self._read] if view else []
        earlier, self._shown = self._shown, next(iter(unread), None)
        if view is None or self._shown is None:
            self._note.value = ""
            self._button.show([])
            return 0
        title, words = note(self._shown, view, self._kit.lang)
        self._note.value = f'<div role="status" data-topic="{self._shown}"><b>{text(title)}.</b> {text(words)}</div>'
        label = self._kit.say("learn.got_it_next" if unread[1:] else "learn.got_it", count=len(unread) - 1)
        self._button.show([Choice(label, self._got_it, "dy-got-it")])
        return 0 if self._shown == earlier else SECONDS_TO_READ_A_WORD * len(words.split())
