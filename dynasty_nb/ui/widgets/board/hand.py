"""The hand: a picture of each card, under a transparent button."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ....engine.moves import Card
from ....render.cards import WIDTH, draw_card_back, draw_card_face
from ....render.fragments import HtmlRenderer
from ....render.svg import render_svg
from ..buttons import ButtonSpec, ReusableButton
from ..tools import PanelTools, set_visible
from .tooltips import card_tooltip_html

HAND_WIDTH = 532  # for the hand, in a card's units; cards that need more are fanned
MIN_VISIBLE_WIDTH = 36


class _CardSlot:
    def __init__(self, tools: PanelTools) -> None:
        self.button = ReusableButton(tools, once=False)
        self.face = tools.html("", "dy-face")
        self.widget = tools.box([self.button.widget, self.face], "dy-place", "dy-tipped")


class HandWidget:
    """A card keeps its place until the next deal, so the focus stays on it and little has to be sent."""

    def __init__(self, tools: PanelTools, on_card: Callable[[Card], object]) -> None:
        self._tools = tools
        self._on_card = on_card
        self._slots: list[_CardSlot] = []
        self._cards: list[Card | None] = []
        self._clicked_index: int | None = None  # which of two equal cards is the lifted one
        self.widget = tools.box([], "dy-hand")

    def _set_faces(self, faces: Sequence[str | None]) -> None:
        """None is for a card that has been played, which is no secret and need only be hidden."""
        self._slots += [_CardSlot(self._tools) for _ in range(len(self._slots), len(faces))]
        self.widget.children = tuple(place.widget for place in self._slots)
        for at, place in enumerate(self._slots):
            face = faces[at] if at < len(faces) else ""
            if face is not None:
                place.face.value = face
            set_visible(place.widget, face)

    def show_backs(self, count: int) -> None:
        """Leaves nothing of the earlier cards in the browser."""
        self._cards = []
        self._set_faces([render_svg(draw_card_back())] * count)
        self.update_buttons()

    def show(self, cards: Sequence[Card], pieces: HtmlRenderer) -> None:
        gone = Counter(filter(None, self._cards))
        gone.subtract(cards)
        if min(gone.values(), default=0) < 0:
            self._cards = list(cards)
        else:
            for card in gone.elements():
                self._cards[self._slot_index(card)] = None
        self._narrator = pieces.narrator
        in_sight = max(MIN_VISIBLE_WIDTH, (HAND_WIDTH - WIDTH) // max(1, len(cards) - 1))
        self._set_faces(
            [
                render_svg(draw_card_face(card, pieces.narrator, in_sight)) + card_tooltip_html(card.action, pieces)
                if card
                else None
                for card in self._cards
            ]
        )

    def _slot_index(self, card: Card) -> int:
        places = [at for at, each in enumerate(self._cards) if each == card]
        return self._clicked_index if self._clicked_index in places else places[0]

    def _on_click(self, at: int, card: Card) -> None:
        self._clicked_index = at
        self._on_card(card)

    def update_buttons(
        self, legal: Collection[Card] | None = None, selected: Card | None = None, suggested: Card | None = None
    ) -> None:
        """With no `legal` cards given, it is not the time to play any."""
        self.widget._dom_classes = ("dy-hand",) if legal is None else ("dy-hand", "dy-playing")
        for at, place in enumerate(self._slots):
            if at >= len(self._cards):
                place.button.show(None)
                continue
            if (card := self._cards[at]) is None:
                place.button.ignore_clicks()
                continue
            classes = "dy-card" + " dy-refused" * (legal is not None and card not in legal)
            classes += " dy-lifted" * (card == selected and at == self._slot_index(card)) + " dy-suggested" * (
                card == suggested
            )
            place.button.show(
                ButtonSpec(self._narrator.format_move(card), partial(self._on_click, at, card), classes, tooltip=None)
            )
