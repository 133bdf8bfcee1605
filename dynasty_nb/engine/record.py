"""Saved games: JSON that holds the edition, rules, deals, rolls and moves, under a checksum."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from .agreement import read_rules
from .edition import Edition
from .errors import IllegalMove, error
from .extras import Extra
from .files import MAX_FILE_BYTES, PathLike, check_format, naming, read_json, write_atomically
from .game import Game
from .position import Position, checked_deal, checked_number
from .rules import SETTINGS

FORMAT = 1
MAX_MOVES = 50_000
# JSON tools may reorder an object's keys, and the order of these matters to a seed, so they are saved as pairs.
_ORDERED = ("goods", "cities", "battles", "effects", "deck")


class TableNotes(BaseModel):
    """What the table adds to a save, so that it can seat the players again."""

    model_config = ConfigDict(strict=True)
    bots: list[str | None] = []
    practice: bool = False
    over: bool = False


class Record(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")
    format: int
    players: list[str]
    seed: int | str
    edition: dict[str, Any]
    rules: dict[str, Any]
    position: dict[str, Any] | None
    rolls: list[int]  # those made, or the whole script if it is longer
    scripted_rolls: int
    deals: list[list[list[str]]]
    scripted_deals: int
    moves: list[str]
    coins: list[int]
    table: TableNotes


def checksum(data: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def save_game(game: Game, path: PathLike, notes: TableNotes | None = None) -> None:
    if game._origin.sampled:
        raise error("sample_not_saved")
    state, chance, edition, moves = game._state, game._state.chance, game.edition.to_data(), game.moves
    data = {
        "format": FORMAT,
        "players": game.names,
        "seed": game.seed,
        "edition": edition | {section: list(edition[section].items()) for section in _ORDERED},
        "rules": {name: getattr(game.rules, name) for name in SETTINGS} | {"extras": [e.id for e in game.rules.extras]},
        "position": game._origin.position,
        "rolls": chance.dice[: max(state.rolled, chance.scripted_dice)],
        "scripted_rolls": chance.scripted_dice,
        "deals": chance.deals[: max(state.dealt, chance.scripted_deals)],
        "scripted_deals": chance.scripted_deals,
        "moves": moves,
        "coins": game.coins,
        "table": (notes or TableNotes()).model_dump(),
    }
    lines = [f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in data.items()]
    content = ("{\n" + ",\n".join([*lines, f'"checksum": "{checksum(data)}"']) + "\n}\n").encode()
    if len(moves) > MAX_MOVES:
        raise error("over_limit", place="moves", count=len(moves), limit=MAX_MOVES)
    if len(content) > MAX_FILE_BYTES:
        raise error("file_too_big", limit=MAX_FILE_BYTES // 1_000_000)
    write_atomically(path, content)


def read_record(path: PathLike) -> Record:
    data = read_json(path)
    check_format(data, FORMAT)
    if "moves" not in data and "checksum" not in data:
        raise error("not_a_save")
    for key in ("moves", "rolls", "deals"):
        if isinstance(data.get(key), list) and len(data[key]) > MAX_MOVES:
            raise error("over_limit", place=key, count=len(data[key]), limit=MAX_MOVES)
    if data.pop("checksum", None) != checksum(data):
        raise error("save_altered")
    try:
        return Record.model_validate(data)
    except ValidationError as failure:
        raise error("save_damaged", place=" › ".join(map(str, failure.errors()[0]["loc"]))) from None


def load_game(path: PathLike, extras: Sequence[Extra] = ()) -> tuple[Game, TableNotes]:
    with naming(path):
        record = read_record(path)
        game = _opening(record, extras)
        cause = "extras_differ" if game.rules.extras else "save_damaged"
        for number, move in enumerate(record.moves, 1):
            try:
                game.play(move)
            except IllegalMove:
                raise error(cause, place=f"moves › #{number}") from None
        if list(game.coins) != record.coins:
            raise error(cause, place="coins")
        return game, record.table


def _opening(record: Record, extras: Sequence[Extra]) -> Game:
    try:
        sections = {section: dict(record.edition[section]) for section in _ORDERED}
    except (KeyError, TypeError, ValueError):
        raise error("save_damaged", place="edition") from None
    game = Game(
        record.players,
        read_rules(record.rules, extras),
        Edition.from_data(record.edition | sections),
        record.seed,
        dice=record.rolls[: record.scripted_rolls],
        deals=record.deals[: record.scripted_deals],
        setup=None if record.position is None else Position(**record.position),
    )
    # The past comes from the record, and only the future from the seed.
    setup, chance, players = game._state.setup, game._state.chance, len(record.players)
    for number, face in enumerate(record.rolls):
        chance.die(number)
        chance.dice[number] = checked_number(face, "rolls", 1, 6)
    for number, deal in enumerate(record.deals):
        chance.deal(number, setup.deck, players, setup.rules.hand_size)
        chance.deals[number] = checked_deal(setup, players, deal, "deals")
    return game
