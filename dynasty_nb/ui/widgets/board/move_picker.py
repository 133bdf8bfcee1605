"""Choosing a move: a first click lifts a card or a target and offers what it can do, and a second one plays it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from ....engine.moves import PASS, Card
from ....engine.options import Option
from ....engine.view import View
from ....render.fragments import Pieces
from ....teach import previews
from ..buttons import Buttons
from ..tools import Kit
from . import bidding, target_picker
from .hand import Hand
from .map_widget import MapView


@dataclass
class _Turn:
    view: View
    pieces: Pieces
    suggested: str | None
    options: list[Option]
    targets: dict[str, previews.Target] = field(default_factory=dict)
    lifted: str | None = None


class Chooser:
    """It has the `map` and the `hand`, the `prompt`, and the buttons of the `choices`."""

    def __init__(self, kit: Kit, on_move: Callable[[str], object], sums: bool) -> None:
        self._kit, self._on_move, self._sums = kit, on_move, sums
        self._turn: _Turn | None = None
        self.map, self.hand = MapView(kit, self._city_clicked, listed_elsewhere=True), Hand(kit, self._card_clicked)
        self._actions = target_picker.ActionPanel(kit, self._clicked, self._lift, self._play)
        self._offers = Buttons(kit, "dy-options", "dy-totals", once=False)
        self.prompt, self._refusal = kit.html("", "dy-prompt"), kit.html("", "dy-refusal")
        self.choices = kit.box([self._offers.box, self._actions.widget, self._refusal], "dy-column")

    def rest(self) -> None:
        """Offers no move."""
        self._turn, self.prompt.value, self._refusal.value = None, "", ""
        self.hand.offer()
        self.map.mark()
        self._offers.show([])
        self._actions.clear()

    def ask(self, view: View, pieces: Pieces, suggested: str | None) -> None:
        """Offers the moves of the view's seat."""
        self._turn = turn = _Turn(view, pieces, suggested, view.options())
        if view.phase in ("start", "target"):
            turn.targets = {option.move: previews.target(view, option, pieces.narrator) for option in turn.options}
        self._lift(None)

    def _city_clicked(self, city: str) -> None:
        if self._turn and target_picker.asks_for_city(self._turn.view):
            self._clicked(city)

    def _card_clicked(self, card: Card) -> None:
        if self._turn and (self._turn.view.phase == "bid" or target_picker.cards_to_pick(self._turn.view)):
            self._clicked(card)

    def _clicked(self, move: str) -> None:
        if (turn := self._turn) is None:
            return
        if refusal := bidding.why_not(turn.view, move, self._kit.lang):
            self._lift(None)
            self._refusal.value = turn.pieces.with_rule(*refusal)
        elif move == turn.lifted:
            self._play(move)
        else:
            self._lift(move)

    def _play(self, move: str) -> None:
        self._on_move(move)
        self._kit.hush()

    def _lift(self, move: str | None) -> None:
        if turn := self._turn:
            turn.lifted, self._refusal.value = move, ""
            self._show_cards(turn)
            self._show_targets(turn)

    def _show_cards(self, turn: _Turn) -> None:
        view, ways = turn.view, turn.options if turn.view.phase == "raise" else []
        lifted = turn.lifted if isinstance(turn.lifted, Card) else None
        if view.phase == "bid" or target_picker.cards_to_pick(view):
            legal = {option.move.card for option in turn.options if isinstance(option.move, Card)}
            lifted = lifted if lifted in view.hand else None
            self.hand.offer(legal, lifted, turn.suggested.card if isinstance(turn.suggested, Card) else None)
            ways = bidding.ways_to_play(lifted, turn.options) if lifted and view.phase == "bid" else []
        else:
            self.hand.offer()
        self._offers.show(bidding.offers(view, ways, turn.pieces, self._play, turn.suggested))
        if not turn.targets:
            self.prompt.value = bidding.prompt(view, lifted, ways, turn.pieces, self._sums)

    def _show_targets(self, turn: _Turn) -> None:
        view = turn.view
        on_map = {
            move: each for move, each in turn.targets.items() if target_picker.asks_for_city(view) and move != PASS
        }
        badges = {city: [line for line in (each.gain, each.chance) if line] for city, each in on_map.items()}
        self.map.mark(on_map, badges, [city for city in [turn.lifted or turn.suggested] if city in on_map])
        self._actions.show(view, turn.targets, turn.lifted, turn.suggested)
        if turn.targets:
            self.prompt.value = target_picker.prompt(view, turn.pieces)
