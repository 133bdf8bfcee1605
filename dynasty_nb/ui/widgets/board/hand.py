"""The hand: a picture of each card, under a transparent button."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ....engine import Card
from ....render.cards import WIDTH, draw_card_back, draw_card_face
from ....render.html_fragments import HtmlRenderer
from ....render.svg import render_svg
from ..buttons import ButtonSpec, ReusableButton, css_classes
from ..tools import PanelTools, set_visible
from .tooltips import card_tooltip_html

HAND_WIDTH = 532  # in the units of a card's picture; cards overlap if they need more
MIN_VISIBLE_WIDTH = 36


class _CardSlot:
    def __init__(self, tools: PanelTools) -> None:
        self.button = ReusableButton(tools, once=False)
        self.face = tools.html("", "dy-face")
        self.widget = tools.box([self.button.widget, self.face], "dy-place", "dy-tipped")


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
        for at, slot in enumerate(self._slots):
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
        self._narrator = renderer.narrator
        visible_width = max(MIN_VISIBLE_WIDTH, (HAND_WIDTH - WIDTH) // max(1, len(cards) - 1))

        def face(card: Card) -> str:
            picture = draw_card_face(card, renderer.narrator, visible_width)
            return render_svg(picture) + card_tooltip_html(card.action, renderer)

        self._set_faces([face(card) if card else None for card in self._cards])

    def _slot_index(self, card: Card) -> int:
        indexes = [at for at, each in enumerate(self._cards) if each == card]
        return self._clicked_index if self._clicked_index in indexes else indexes[0]

    def _on_click(self, at: int, card: Card) -> None:
        self._clicked_index = at
        self._on_card(card)

    def update_buttons(
        self, legal: Collection[Card] | None = None, selected: Card | None = None, suggested: Card | None = None
    ) -> None:
        """Marks the illegal, selected and suggested cards. `legal` is None when no card is being asked for."""
        self.widget._dom_classes = ("dy-hand",) if legal is None else ("dy-hand", "dy-playing")
        for at, slot in enumerate(self._slots):
            if at >= len(self._cards):
                slot.button.show(None)
            elif (card := self._cards[at]) is None:
                slot.button.ignore_clicks()
            else:
                refused = legal is not None and card not in legal
                lifted = card == selected and at == self._slot_index(card)
                classes = css_classes("dy-card", refused=refused, lifted=lifted, suggested=card == suggested)
                label = self._narrator.format_move(card)
                slot.button.show(ButtonSpec(label, partial(self._on_click, at, card), classes, tooltip=None))
