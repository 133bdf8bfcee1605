"""The bidding panel: the hand as cards, with each raise and its price under its card."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ...draw.style import CARD_COLOURS
from ...engine.moves import Card
from ...engine.options import Option
from ...engine.view import View
from ...teach import previews
from ...text import explain_problem
from ...text.log import Narrator
from ..kit.buttons import Buttons, Choice
from ..kit.kit import Kit, reveal


def why_not(view: View, move: str, lang: str) -> tuple[str, str] | None:
    """The reason and the rule that refuse a move, if any do."""
    refusal = view.refusal(move)
    return (explain_problem(refusal.problems[0]._replace(suggestion=None), lang), refusal.rule) if refusal else None


def in_hand_order(view: View) -> list[Card]:
    return sorted(view.hand, key=lambda card: (view.edition.colours.index(card.colour), card.value))


class BiddingPanel:
    def __init__(self, kit: Kit, on_move: Callable[[str], object], sums: bool) -> None:
        self._kit, self._on_move, self._sums = kit, on_move, sums
        self._columns: list[Buttons] = []
        self.widget = kit.box([], "dy-hand")

    def show(self, view: View, narrator: Narrator, active: bool, suggested: str | None) -> None:
        """If `active`, it offers the seat's bids; or it steps aside, if the seat is to pick a target."""
        cards = [] if active and view.phase in ("start", "target") else in_hand_order(view)
        options = view.options() if active and view.phase == "bid" else []
        self._columns += [Buttons(self._kit, "dy-stack") for _ in range(len(self._columns), len(cards))]
        self.widget.children = tuple(column.box for column in self._columns)
        for at, column in enumerate(self._columns):
            if at >= len(cards):
                column.show([])
            elif options:
                ways = [option for option in options if isinstance(option.move, Card) and option.move.card == cards[at]]
                column.show(self._ways_to_play(view, cards[at], ways, narrator, suggested))
            else:
                column.show([_face(cards[at], narrator)])
            reveal(column.box, at < len(cards))

    def _ways_to_play(
        self, view: View, card: Card, ways: list[Option], narrator: Narrator, suggested: str | None
    ) -> list[Choice]:
        seat, say = view.seat or 0, self._kit.say
        face = _face(card, narrator)._replace(action=partial(self._on_move, card))
        if not ways:
            refusal = why_not(view, card, narrator.lang)
            return [face._replace(classes=f"{face.classes} dy-refused", tip=refusal[0] if refusal else "")]
        unraised, *raises = ways
        if unraised.strength is None:
            face = face._replace(label=f"{face.label}\n{say('discard')}")
        elif self._sums and view.stake is None and (action := unraised.stake):
            coins = previews.coins_at_stake(view, seat, action)
            face = face._replace(label=f"{face.label}\n{coins}", tip=previews.stake(view, seat, action, narrator))
        choices = [face._replace(classes=f"{face.classes} dy-legal" + " dy-suggested" * (card == suggested))]
        for way in raises:
            bid, classes = way.move, "dy-raise dy-legal" + " dy-suggested" * (way.move == suggested)
            tip = say("raise_tip", card=narrator.move(bid), total=way.strength, cost=way.price)
            choices.append(Choice(f"+{bid.points}\n{way.price}", partial(self._on_move, bid), classes, tip))
        return choices


def _face(card: Card, narrator: Narrator) -> Choice:
    colour = card.colour if card.colour in CARD_COLOURS else "other"
    return Choice(f"{narrator.value(card)}\n{narrator.action(card.action)}", None, f"dy-card dy-{colour}")
