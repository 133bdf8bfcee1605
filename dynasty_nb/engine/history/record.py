"""`GameRecord`: the plain data from which a game can be played again. A save holds one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..config import get_config
from ..edition import Edition
from ..errors import IllegalMove, check_int, error
from ..game import CarryOver, Game, check_player_names, start_game
from ..position import Position, check_deal
from ..randomness import Seed
from ..rules import Rules


class GameRecord(NamedTuple):
    """A game's starting conditions and every roll, deal and move since: enough to play it again exactly."""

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
    carry_over: CarryOver | None


def make_record(game: Game) -> GameRecord:
    """The record of the game so far. A sampled game is refused, as its seed does not lead to its state."""
    origin = game._origin
    state = game._state
    chance = game._state.chance
    if origin.is_sample:
        raise error("sample_not_saved")
    return GameRecord(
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
        carry_over=origin.carry_over,
    )


def replay_record(record: GameRecord) -> Game:
    """Plays the record's moves in a new game. Raises an error if one is illegal, or if the final coins differ."""
    game = _build_initial_game(record)
    cause = "extras_differ" if game.rules.extras else "save_damaged"
    for number, move in enumerate(record.moves, 1):
        try:
            game.play(move)
        except IllegalMove:
            raise error(cause, place=f"moves › #{number}") from None
    if game.coins != tuple(record.coins):
        raise error(cause, place="coins")
    return game


def _build_initial_game(record: GameRecord) -> Game:
    names = check_player_names(record.names)
    config = get_config(record.edition, record.rules)
    position = None if record.position is None else Position(**record.position)
    dice = record.rolls[: record.scripted_rolls]
    deals = record.deals[: record.scripted_deals]
    game = start_game(names, config, record.seed, dice, deals, position, record.carry_over)
    # The past comes from the record, and only the future from the seed.
    chance = game._state.chance
    for number, face in enumerate(record.rolls):
        chance.get_die(number)
        chance.dice[number] = check_int(face, "rolls", 1, 6)
    for number, deal in enumerate(record.deals):
        chance.get_deal(number, config.deck, len(names), config.rules.hand_size)
        chance.deals[number] = check_deal(config, len(names), deal, "deals")
    return game
