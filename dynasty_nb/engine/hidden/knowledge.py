"""What a seat has seen happen to the cards since the deal."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from ..errors import DynastyError
from ..events import Log, links_since_deal
from ..moves import Card
from ..state import State, Turn
from ..tricks import playable_cards

Barred = frozenset[Card]
NONE_BARRED: Barred = frozenset()


class Handling(NamedTuple):
    """A `card` that left the hand of a `giver`, reached that of a `taker`, or both; None where the seat did not see it.

    `log` is the log before it, and `secret` its number among the secrets. A card that was played has the `led` card
    that it followed, and under `cards` rules the `turn` as it then stood.
    """

    card: Card | None
    giver: int | None
    taker: int | None
    log: Log
    secret: int | None = None
    led: Card | None = None
    turn: Turn | None = None


def _handlings(state: State, seat: int | None) -> list[Handling]:
    turns = iter(state.clues.turns if state.clues else ())
    secrets = state.clues.secrets[seat] if state.clues and seat is not None else {}
    found, led = [], None
    for log, event in links_since_deal(state.log):
        if event.counted is not None:
            led = None if event.rule == "lead" else led
            found.append(Handling(event.detail.card, event.seat, None, log, None, led, next(turns, None)))
            led = led or event.detail
        elif shown := event.shown_card:
            found.append(Handling(shown, event.seat, None, log))
        elif event.kind in ("give", "draw"):
            giver, taker = (event.seat, event.other) if event.kind == "give" else (None, event.seat)
            card = secrets.get(event.detail.number)
            found.append(Handling(card if isinstance(card, Card) else None, giver, taker, log, event.detail.number))
    return found


class Knowledge:
    """One seat's, or with no seat an onlooker's."""

    def __init__(self, state: State, seat: int | None) -> None:
        self._state, self.handlings = state, _handlings(state, seat)
        seen = Counter(() if seat is None else state.hands[seat])
        seen.update(each.card for each in self.handlings if each.card and each.taker is None)
        self.unseen = list((Counter(state.setup.deck) - seen).elements())
        self._seat = seat

    @cached_property
    def barred(self) -> list[Barred]:
        """For each handling, the cards that its player cannot have held then, or the play would have been refused."""
        return [NONE_BARRED if each.giver == self._seat else self._barred_by(each) for each in self.handlings]

    def _barred_by(self, played: Handling) -> Barred:
        setup = self._state.setup
        if played.turn is None:
            if played.led and played.card and setup.rules.follow_colour and played.card.colour != played.led.colour:
                return setup.of_colour[played.led.colour]
            return NONE_BARRED
        assert played.card is not None
        then = self.situation(played)
        return frozenset(card for card in setup.every_raise if not allows(then, played.card, (played.card, card)))

    def situation(self, played: Handling) -> State:
        """The game as it stood before a card was played under `cards` rules."""
        assert played.turn is not None
        return self._state.as_at(played.turn, played.log)


def allows(situation: State, card: Card, hand: tuple[Card, ...]) -> bool:
    """Whether the seat to move could have played the card from such a hand. A rule that fails tells nothing."""
    situation.hands[situation.to_move] = hand
    try:
        return card in playable_cards(situation, situation.to_move)
    except DynastyError:
        return True
