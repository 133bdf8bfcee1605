"""A game as the facts from which it can be played again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..config import prepare
from ..edition import Edition
from ..errors import IllegalMove, checked_number, error
from ..game import Carried, Game, blank_game, checked_names
from ..position import Position, checked_deal
from ..randomness import Seed
from ..rules import Rules


class Record(NamedTuple):
    names: Sequence[str]
    seed: Seed
    edition: Edition
    rules: Rules
    position: dict[str, Any] | None
    rolls: Sequence[int]  # those made, or the whole script if it is longer
    scripted_rolls: int
    deals: Sequence[Sequence[Sequence[str]]]
    scripted_deals: int
    moves: Sequence[str]
    coins: Sequence[int]  # at the end, to notice rules that now play differently
    carried: Carried | None


def record_of(game: Game) -> Record:
    origin, state, chance = game._origin, game._state, game._state.chance
    if origin.sampled:
        raise error("sample_not_saved")
    return Record(
        names=game.names,
        seed=game.seed,
        edition=game.edition,
        rules=game.rules,
        position=origin.position,
        rolls=chance.dice[: max(state.rolled, chance.scripted_dice)],
        scripted_rolls=chance.scripted_dice,
        deals=chance.deals[: max(state.dealt, chance.scripted_deals)],
        scripted_deals=chance.scripted_deals,
        moves=game.moves,
        coins=game.coins,
        carried=origin.carried,
    )


def replay(record: Record) -> Game:
    game = _opening(record)
    cause = "extras_differ" if game.rules.extras else "save_damaged"
    for number, move in enumerate(record.moves, 1):
        try:
            game.play(move)
        except IllegalMove:
            raise error(cause, place=f"moves › #{number}") from None
    if game.coins != tuple(record.coins):
        raise error(cause, place="coins")
    return game


def _opening(record: Record) -> Game:
    names, setup = checked_names(record.names), prepare(record.edition, record.rules)
    position = None if record.position is None else Position(**record.position)
    dice, deals = record.rolls[: record.scripted_rolls], record.deals[: record.scripted_deals]
    game = blank_game()._open(names, setup, record.seed, dice, deals, position, record.carried)
    # The past comes from the record, and only the future from the seed.
    chance = game._state.chance
    for number, face in enumerate(record.rolls):
        chance.die(number)
        chance.dice[number] = checked_number(face, "rolls", 1, 6)
    for number, deal in enumerate(record.deals):
        chance.deal(number, setup.deck, len(names), setup.rules.hand_size)
        chance.deals[number] = checked_deal(setup, len(names), deal, "deals")
    return game
