"""The notes in a first game, which explain each thing when it first happens."""

from __future__ import annotations

from ....engine import View
from ....match.jobs import Callback
from ....render.html import tag
from ....render.html_fragments import titled_html
from ....teach.tutorial.first_game import find_topics, topic_note
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, set_visible
from .model import TableModel

READING_SECONDS_PER_WORD = 0.4


def _explained_topics(view: View) -> set[str]:
    """In a game that is resumed, what came before the learner's last move has been explained already."""
    own_moves = [at for at, event in enumerate(view.events) if event.kind == "move" and event.seat == view.seat]
    return {topic for topic, at in find_topics(view).items() if own_moves and at <= own_moves[-1]}


class FirstGameNotes:
    """Shows one note at a time, until the learner dismisses it or moves. Bots pause for its reading time."""

    def __init__(self, tools: PanelTools, model: TableModel, view: View, on_read: Callback) -> None:
        if model.read_topics is None:
            model.read_topics = _explained_topics(view) if model.is_guided else set()
        self._tools = tools
        self._on_read = on_read
        self._read_topics = model.read_topics
        self._shown_topic: str | None = None
        self._note = tools.html("", "dy-explained")
        self._button = ButtonGroup(tools, "dy-row")
        self.widget = tools.box([self._note, self._button.widget], "dy-notes", "dy-explainer", HIDDEN)

    @property
    def is_open(self) -> bool:
        """Whether a note is shown."""
        return self._shown_topic is not None

    def on_player_move(self) -> None:
        """Marks the current note as read, and also the two opening notes, which a first move makes obsolete."""
        self._read_topics.update(filter(None, (self._shown_topic, "welcome", "start")))

    def _on_dismiss_click(self) -> None:
        self._read_topics.update(filter(None, [self._shown_topic]))
        self._on_read()

    def show(self, view: View | None) -> float:
        """Shows the oldest unread note; with no view, none. Returns the seconds that a new one takes to read."""
        unread = [topic for topic in find_topics(view) if topic not in self._read_topics] if view else []
        earlier = self._shown_topic
        self._shown_topic = next(iter(unread), None)
        set_visible(self.widget, unread)
        if view is None or self._shown_topic is None:
            self._note.value = ""
            self._button.show([])
            return 0
        title, text = topic_note(self._shown_topic, view, self._tools.lang)
        self._note.value = tag("div", titled_html(title, text), data_news="note", data_topic=self._shown_topic)
        label = self._tools.say("learn.got_it_next" if unread[1:] else "learn.got_it", count=len(unread) - 1)
        self._button.show([ButtonSpec(label, self._on_dismiss_click, "dy-got-it")])
        return 0 if self._shown_topic == earlier else READING_SECONDS_PER_WORD * len(text.split())
