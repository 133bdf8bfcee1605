"""The hand: a picture of each card, under a transparent button."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ....engine.moves import Card
from ....render.cards import WIDTH, card_back, card_face
from ....render.fragments import Pieces
from ....render.svg import svg
from ..buttons import Choice, ReusedButton
from ..tools import Kit, reveal
from .tooltips import card_tip

ROOM = 532  # for the hand, in a card's units; cards that need more are fanned
LEAST_IN_SIGHT = 36


class _Place:
    def __init__(self, kit: Kit) -> None:
        self.button, self.face = ReusedButton(kit, once=False), kit.html("", "dy-face")
        self.box = kit.box([self.button.widget, self.face], "dy-place", "dy-tipped")


class Hand:
    """A card keeps its place until the next deal, so the focus stays on it and little has to be sent."""

    def __init__(self, kit: Kit, on_card: Callable[[Card], object]) -> None:
        self._kit, self._on_card = kit, on_card
        self._places: list[_Place] = []
        self._cards: list[Card | None] = []
        self._clicked: int | None = None  # which of two equal cards is the lifted one
        self.widget = kit.box([], "dy-hand")

    def _lay_out(self, faces: Sequence[str | None]) -> None:
        """None is for a card that has been played, which is no secret and need only be hidden."""
        self._places += [_Place(self._kit) for _ in range(len(self._places), len(faces))]
        self.widget.children = tuple(place.box for place in self._places)
        for at, place in enumerate(self._places):
            face = faces[at] if at < len(faces) else ""
            if face is not None:
                place.face.value = face
            reveal(place.box, face)

    def show_backs(self, count: int) -> None:
        """Leaves nothing of the earlier cards in the browser."""
        self._cards = []
        self._lay_out([svg(card_back())] * count)
        self.offer()

    def show(self, cards: Sequence[Card], pieces: Pieces) -> None:
        gone = Counter(filter(None, self._cards))
        gone.subtract(cards)
        if min(gone.values(), default=0) < 0:
            self._cards = list(cards)
        else:
            for card in gone.elements():
                self._cards[self._place_of(card)] = None
        self._narrator = pieces.narrator
        in_sight = max(LEAST_IN_SIGHT, (ROOM - WIDTH) // max(1, len(cards) - 1))
        self._lay_out(
            [
                svg(card_face(card, pieces.narrator, in_sight)) + card_tip(card.action, pieces) if card else None
                for card in self._cards
            ]
        )

    def _place_of(self, card: Card) -> int:
        places = [at for at, each in enumerate(self._cards) if each == card]
        return self._clicked if self._clicked in places else places[0]

    def _click(self, at: int, card: Card) -> None:
        self._clicked = at
        self._on_card(card)

    def offer(
        self, legal: Collection[Card] | None = None, lifted: Card | None = None, suggested: Card | None = None
    ) -> None:
        """With no `legal` cards given, it is not the time to play any."""
        self.widget._dom_classes = ("dy-hand",) if legal is None else ("dy-hand", "dy-playing")
        for at, place in enumerate(self._places):
            if at >= len(self._cards):
                place.button.show(None)
                continue
            if (card := self._cards[at]) is None:
                place.button.disarm()
                continue
            classes = "dy-card" + " dy-refused" * (legal is not None and card not in legal)
            classes += " dy-lifted" * (card == lifted and at == self._place_of(card)) + " dy-suggested" * (
                card == suggested
            )
            place.button.show(Choice(self._narrator.move(card), partial(self._click, at, card), classes, tip=None))
