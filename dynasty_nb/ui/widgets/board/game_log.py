"""One sentence for the last thing that happened, and the whole story behind a button."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, pairwise

from ....engine.events import Event
from ....engine.moves import Card
from ....render.animation import Cues
from ....render.fragments import Pieces, text
from ....text.headline import headline
from ..buttons import Buttons, Choice
from ..tools import HIDDEN, Kit, is_hidden, reveal
from .tooltips import after_motion

TRICKS_IN_CHAPTER = 5  # each chapter is a widget, so that a move sends only the last


def _names_own_card(event: Event) -> bool:
    return isinstance(event.detail, Card) and event.shown_card is None


class Story:
    """Show both its `line` and its `scroll`."""

    def __init__(self, kit: Kit) -> None:
        self._kit = kit
        self._latest: tuple[Sequence[Event], Pieces] | None = None
        self._told: list[tuple[Sequence[Event], Pieces]] = []
        self._sentence, self._switch = kit.html("", "dy-headline"), Buttons(kit, once=False)
        self._chapters = kit.box([], "dy-column")
        self.line = kit.box([self._sentence, self._switch.box], "dy-story")
        self.scroll = kit.box([self._chapters], "dy-scroll", HIDDEN)
        self._label_switch()

    def show(self, cues: Cues, pieces: Pieces) -> None:
        events, self._latest = cues.events, (cues.events, pieces)
        sentence = after_motion(text(headline(events, pieces.narrator)), cues)
        self._sentence.value = f'<span role="status">{sentence}</span>'
        if not is_hidden(self.scroll):
            self._tell(events, pieces)
        elif pieces.narrator.setup.rules.extras and any(
            map(_names_own_card, chain.from_iterable(told for told, _ in self._told))
        ):
            self._tell([], pieces)  # or it would still be in the browser when the next player takes the screen

    def _label_switch(self) -> None:
        label = self._kit.say("table.whole_story" if is_hidden(self.scroll) else "table.hide_story")
        self._switch.show([Choice(label, self._toggle, "dy-whole-story dy-quiet")])

    def _toggle(self) -> None:
        is_opening = is_hidden(self.scroll)
        if is_opening and self._latest:
            self._tell(*self._latest)
        reveal(self.scroll, is_opening)
        self._label_switch()

    def _tell(self, events: Sequence[Event], pieces: Pieces) -> None:
        leads = [at for at, event in enumerate(events) if event.rule == "lead"]
        bounds = [0, *leads[TRICKS_IN_CHAPTER::TRICKS_IN_CHAPTER], len(events)]
        chapters = [(events[start:end], pieces) for start, end in pairwise(bounds)]
        self._chapters.children += tuple(self._kit.html("", "dy-log") for _ in chapters[len(self._chapters.children) :])
        for at, widget in enumerate(self._chapters.children):
            if at >= len(chapters):
                widget.value = ""
            elif chapters[at : at + 1] != self._told[at : at + 1]:
                widget.value = pieces.log(pieces.narrator.lines(chapters[at][0])) or text(pieces.say("table.no_story"))
        self._told = chapters
