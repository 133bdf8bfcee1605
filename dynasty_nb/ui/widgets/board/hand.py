"""The hand: a picture of each card, under a transparent button."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from ....engine import Card
from ....render.cards import WIDTH, draw_card_back, draw_card_face, draw_short_card_face
from ....render.html import join
from ....render.html_fragments import HtmlRenderer
from ....render.svg import render_svg
from ..buttons import ButtonSpec, ReusableButton, css_classes
from ..tools import PanelTools, set_flags, set_visible
from .announcements import describe_card
from .tooltips import card_tooltip_html

HAND_WIDTH = 532  # in the units of a card's picture; cards overlap if they need more
MIN_VISIBLE_WIDTH = 36
MAX_CARDS_IN_FULL = HAND_WIDTH // WIDTH


class _CardSlot:
    def __init__(self, tools: PanelTools) -> None:
        self.button = ReusableButton(tools, once=False)
        self.face = tools.html("", "dy-face")
        self.spoken_name = tools.html("", "dy-spoken-name")  # panel.js makes it the button's accessible name
        self.widget = tools.box([self.button.widget, self.face, self.spoken_name], "dy-place", "dy-tipped")


class HandWidget:
    """A player's cards. Each keeps its slot until the next deal, so it keeps the focus and need not be sent again."""

    def __init__(self, tools: PanelTools, on_card: Callable[[Card], object]) -> None:
        self._tools = tools
        self._on_card = on_card
        self._slots: list[_CardSlot] = []
        self._cards: list[Card | None] = []
        self._clicked_index: int | None = None  # which of two equal cards is the selected one
        self.widget = tools.box([], "dy-hand")

    def _set_faces(self, faces: Sequence[str | None]) -> None:
        """Sets each slot's picture. None hides a played card without erasing it, as it is no longer secret."""
        self._slots += [_CardSlot(self._tools) for _ in range(len(self._slots), len(faces))]
        self.widget.children = tuple(slot.widget for slot in self._slots)
        shown = [at for at, face in enumerate(faces) if face]
        set_flags(self.widget, no_cards=not shown, many_cards=self._cards and len(shown) > MAX_CARDS_IN_FULL)
        for at, slot in enumerate(self._slots):
            set_flags(slot.widget, last=at in shown[-1:])
            face = faces[at] if at < len(faces) else ""
            if face is not None:
                slot.face.value = face
            set_visible(slot.widget, face)

    def show_backs(self, count: int) -> None:
        """Shows `count` cards face down, and erases the earlier faces from the browser."""
        self._cards = []
        self._set_faces([render_svg(draw_card_back())] * count)
        self.update_buttons()

    def show(self, cards: Sequence[Card], renderer: HtmlRenderer) -> None:
        """Shows these cards face up. Call `update_buttons` afterwards."""
        gone = Counter(filter(None, self._cards))
        gone.subtract(cards)
        if min(gone.values(), default=0) < 0:
            self._cards = list(cards)
        else:
            for card in gone.elements():
                self._cards[self._slot_index(card)] = None
        self._renderer = renderer
        visible_width = max(MIN_VISIBLE_WIDTH, (HAND_WIDTH - WIDTH) // max(1, len(cards) - 1))

        def face(card: Card) -> str:
            pictures = [draw_card_face(card, renderer.narrator, visible_width)]
            if len(cards) > MAX_CARDS_IN_FULL:  # the stylesheet shows one of the two
                pictures.append(draw_short_card_face(card, renderer.narrator))
            unlabelled = (render_svg(picture._replace(description="")) for picture in pictures)
            return join(unlabelled, card_tooltip_html(card.action, renderer))

        self._set_faces([face(card) if card else None for card in self._cards])

    def _slot_index(self, card: Card) -> int:
        indexes = [at for at, each in enumerate(self._cards) if each == card]
        return self._clicked_index if self._clicked_index in indexes else indexes[0]

    def _on_click(self, at: int, card: Card) -> None:
        self._clicked_index = at
        self._on_card(card)

    def update_buttons(
        self, refusals: Mapping[Card, str] | None = None, selected: Card | None = None, suggested: Card | None = None
    ) -> None:
        """Marks the cards. `refusals` says why each illegal one is so, and is None when no card is being asked for."""
        set_flags(self.widget, playing=refusals is not None)
        for at, slot in enumerate(self._slots):
            if at >= len(self._cards):
                slot.button.show(None)
                slot.spoken_name.value = ""
            elif (card := self._cards[at]) is None:
                slot.button.ignore_clicks()
            else:
                name = describe_card(card, self._renderer)
                reason = (refusals or {}).get(card)
                refused = reason is not None
                slot.spoken_name.value = (
                    self._renderer.say("table.card_refused", card=name, reason=reason) if refused else name
                )
                lifted = card == selected and at == self._slot_index(card)
                classes = css_classes("dy-card", refused=refused, lifted=lifted, suggested=card == suggested)
                label = self._renderer.narrator.format_move(card)
                slot.button.show(ButtonSpec(label, partial(self._on_click, at, card), classes, tooltip=None))
