"""Reads cards however they were typed: any case, stray spaces, English or Russian names."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from .errors import brief, error, nearest
from .moves import CARD_NOTATION, Card, make_card, raised
from .words import Lookup, fold, known


def parse_card(typed: object, own_actions: Mapping[str, Any]) -> Card | None:
    """The card, perhaps raised, that the text spells. `own_actions` maps ids to things with a `name`."""
    found = CARD_NOTATION.fullmatch(fold(typed)[:600])
    if not found:
        return None
    colour, action = found["colour"].strip(), found["action"].strip()
    own = Lookup({id: thing.name for id, thing in own_actions.items()})
    action = own.find(action) or known("action").find(action) or action
    return make_card(known("colour").find(colour) or colour, int(found["value"]), action, int(found["points"] or 0))


def find_card(typed: object, deck: Sequence[Card], own_actions: Mapping[str, Any], *, may_raise: bool = False) -> Card:
    """The deck's card that the text names."""
    card = typed if isinstance(typed, Card) else parse_card(typed, own_actions)
    if card is None or card.card not in deck or (card.points and not may_raise):
        raise error("not_in_deck", value=brief(typed), suggestion=nearest(card or typed, deck))
    return raised(card.card, card.points)
