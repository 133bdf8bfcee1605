"""The game's log: one sentence for the latest event, its last lines, and the full log behind a button."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from ....engine import Event
from ....match.jobs import Callback
from ....render.animation import AnimationSchedule
from ....render.cards import latest_trick_index
from ....render.html import Html, tag
from ....render.html_fragments import HtmlRenderer
from ....text.last_event import make_headline
from ..buttons import ButtonGroup, ButtonSpec
from ..tools import HIDDEN, PanelTools, is_hidden, set_visible
from .tooltips import delay_until_animated

TRICKS_PER_CHUNK = 5  # each chunk of the log is a widget, so that a move sends only the last
MAX_LAST_LINES = 6


def _last_lines_html(schedule: AnimationSchedule, renderer: HtmlRenderer) -> Html:
    """The newest line comes first, so that the stylesheet can leave out the oldest. A screen reader has heard them."""
    events = schedule.events
    lines: list[str] = []
    end = len(events)
    while end and len(lines) < MAX_LAST_LINES:
        start = latest_trick_index(events[:end])
        start = start if start < end else 0
        texts = [line.text for line in renderer.narrator.narrate(events[start:end])]
        lines += [delay_until_animated(text, schedule) if end == len(events) else text for text in reversed(texts)]
        end = start
    return tag("div", (tag("div", line) for line in lines[:MAX_LAST_LINES]), aria_hidden="true")


class GameLogWidget:
    """The log's widgets, which the owner places: `headline_row`, `last_lines`, `full_log` and `phone_headline`."""

    def __init__(self, tools: PanelTools, on_toggle: Callback) -> None:
        self._tools = tools
        self._on_toggle = on_toggle
        self._latest: tuple[Sequence[Event], HtmlRenderer] | None = None
        self._rendered_chunks: list[tuple[Sequence[Event], HtmlRenderer]] = []
        self._headline = tools.html("", "dy-headline")
        self.phone_headline = tools.html("", "dy-latest", "dy-on-phone")
        self.last_lines = tools.html("", "dy-last-lines")
        self._toggle_button = ButtonGroup(tools, once=False)
        self._chunks = tools.box([], "dy-column")
        self.headline_row = tools.box([self._headline, self._toggle_button.widget], "dy-story")
        self.full_log = tools.box([self._chunks], "dy-scroll", HIDDEN)
        self._update_toggle_label()

    def show(self, schedule: AnimationSchedule, renderer: HtmlRenderer) -> None:
        """Updates the headline and the last lines, and the full log if it is open."""
        events = schedule.events
        self._latest = (events, renderer)
        sentence = delay_until_animated(make_headline(events, renderer.narrator), schedule)
        self._headline.value = sentence
        self.phone_headline.value = sentence
        self.last_lines.value = _last_lines_html(schedule, renderer)
        if not is_hidden(self.full_log):
            self._render_log(events, renderer)
        elif renderer.narrator.config.rules.extras and self._rendered_chunks:
            self._render_log([], renderer)  # erases what is private before the next player takes the screen

    def _update_toggle_label(self) -> None:
        label = self._tools.say("table.whole_story" if is_hidden(self.full_log) else "table.hide_story")
        self._toggle_button.show([ButtonSpec(label, self.toggle, "dy-whole-story dy-quiet")])

    def toggle(self) -> None:
        """Opens or closes the full log."""
        is_opening = is_hidden(self.full_log)
        if is_opening and self._latest:
            self._render_log(*self._latest)
        set_visible(self.full_log, is_opening)
        self._update_toggle_label()
        self._on_toggle()

    def _render_log(self, events: Sequence[Event], renderer: HtmlRenderer) -> None:
        leads = [at for at, event in enumerate(events) if event.rule == "lead"]
        bounds = [0, *leads[TRICKS_PER_CHUNK::TRICKS_PER_CHUNK], len(events)]
        chunks = [(events[start:end], renderer) for start, end in pairwise(bounds)]
        self._chunks.children += tuple(self._tools.html("", "dy-log") for _ in chunks[len(self._chunks.children) :])
        for at, widget in enumerate(self._chunks.children):
            if at >= len(chunks):
                widget.value = ""
            elif chunks[at : at + 1] != self._rendered_chunks[at : at + 1]:
                widget.value = renderer.log_html(chunks[at][0]) or renderer.say("table.no_story")
        self._rendered_chunks = chunks
