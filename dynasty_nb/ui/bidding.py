"""The bidding panel: the hand as cards, with each raise and its price under its card."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..draw.style import CARD_COLOURS
from ..engine.bidding import price
from ..engine.errors import IllegalMove
from ..engine.moves import Card
from ..engine.refusals import understand
from ..engine.setup import Setup
from ..engine.state import State
from ..teach import previews
from ..text import explain_problem
from ..text.log import Narrator
from .buttons import Buttons, Choice
from .panel import Panel, reveal


def why_not(state: State, move: str, lang: str) -> tuple[str, str] | None:
    """The reason and the rule that refuse a move, if any do."""
    try:
        understand(state, move)
    except IllegalMove as refusal:
        return explain_problem(refusal.problems[0]._replace(suggestion=None), lang), refusal.rule
    return None


def in_hand_order(cards: tuple[Card, ...], setup: Setup) -> list[Card]:
    return sorted(cards, key=lambda card: (setup.edition.colours.index(card.colour), card.value))


class BiddingPanel:
    def __init__(self, panel: Panel, on_move: Callable[[str], object], sums: bool) -> None:
        self._panel, self._on_move, self._sums = panel, on_move, sums
        self._columns: list[Buttons] = []
        self.widget = panel._box([], "dy-hand")

    def show(self, state: State, seat: int | None, narrator: Narrator, active: bool, suggested: str | None) -> None:
        cards = [] if seat is None else in_hand_order(state.hands[seat], state.setup)
        self._columns += [Buttons(self._panel, "dy-stack") for _ in range(len(self._columns), len(cards))]
        self.widget.children = tuple(column.box for column in self._columns)
        for at, column in enumerate(self._columns):
            if at >= len(cards):
                column.show([])
            elif active:
                column.show(self._ways_to_play(state, cards[at], narrator, suggested))
            else:
                column.show([_face(cards[at], narrator)])
            reveal(column.box, at < len(cards))

    def _ways_to_play(self, state: State, card: Card, narrator: Narrator, suggested: str | None) -> list[Choice]:
        seat, say = state.to_move, self._panel._say
        face = _face(card, narrator)._replace(action=partial(self._on_move, card))
        if card not in state.legal:
            refusal = why_not(state, card, narrator.lang)
            return [face._replace(classes=f"{face.classes} dy-refused", tip=refusal[0] if refusal else "")]
        if state.trick and card.colour != state.trick[0].colour:
            face = face._replace(label=f"{face.label}\n{say('discard')}")
        elif self._sums and (not state.trick or state.setup.rules.action_from == "winner"):
            coins = previews.coins_at_stake(state, seat, card.action)
            face = face._replace(label=f"{face.label}\n{coins}", tip=previews.stake(state, seat, card.action, narrator))
        choices = [face._replace(classes=f"{face.classes} dy-legal" + " dy-suggested" * (card == suggested))]
        for bid in state.legal:
            if isinstance(bid, Card) and bid.points and bid.card == card:
                cost, classes = (
                    price(state, seat, bid.points),
                    "dy-raise dy-legal" + " dy-suggested" * (bid == suggested),
                )
                tip = say("raise_tip", card=narrator.move(bid), total=bid.total, cost=cost)
                choices.append(Choice(f"+{bid.points}\n{cost}", partial(self._on_move, bid), classes, tip))
        return choices


def _face(card: Card, narrator: Narrator) -> Choice:
    colour = card.colour if card.colour in CARD_COLOURS else "other"
    return Choice(f"{narrator.value(card)}\n{narrator.action(card.action)}", None, f"dy-card dy-{colour}")
