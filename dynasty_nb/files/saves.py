"""Saved games: JSON that holds the edition, rules, deals, rolls and moves, under a checksum.

Format 2 adds `carried`, for a game that continues another under other rules; format 3, the shelf's rules and the
`numbers` of rules; format 4, a position's `memory` and `marks`, and secrets that were dealt again. A game is written in
the earliest format that holds it.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..engine import DynastyError, Edition, Extra, Game, Rules, error
from ..engine.errors import MAX_NUMBER
from ..engine.game import CarryOver
from ..engine.history.record import GameRecord, make_record, replay_record
from ..engine.rules import SETTINGS
from .agreements import parse_rules_spec
from .editions import edition_from_data
from .extra_refs import extras_to_data, needs_newer_format, resolve_extras
from .literals import format_literal, parse_literal
from .paths import error_source
from .reading import check_format, read_json
from .writing import check_suffix, write_data

FORMAT = 4
_SAME_IN_ONE_GAME = ("seed", "players", "position", "rules", "edition", "carried", "earlier")
_GROWING_IN_ONE_GAME = ("moves", "rolls", "deals")
MAX_MOVES = 50_000
# JSON tools may reorder an object's keys, and the order of these matters to a seed, so they are saved as pairs.
_ORDERED_SECTIONS = ("goods", "cities", "battles", "effects", "deck")
# The fields of a `GameRecord` that a save holds unchanged, under the same names.
_PLAIN_FIELDS = ("rolls", "scripted_rolls", "deals", "scripted_deals", "moves", "coins")
_LITERAL_FIELDS = ("memory", "marks")  # of a position


class _StrictModel(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class SaveMetadata(BaseModel):
    """What a table needs to seat the players again. Unknown keys are ignored.

    `own_bots` are the seats of bots that were written in a cell. In a `practice` game someone has seen the dice ahead,
    as after an undo; one that `is_copy` was also branched off another game. Older saves lack `own_bots` and `is_copy`.
    """

    model_config = ConfigDict(strict=True, frozen=True)
    bots: list[str | None] = []
    practice: bool = False
    over: bool = False
    own_bots: list[int] | None = None
    is_copy: bool | None = None

    @property
    def may_be_copy(self) -> bool:
        """Whether it is a copy. An older save does not say, so any practice game counts."""
        return self.practice if self.is_copy is None else self.is_copy


class _CarryOverData(_StrictModel):
    tricks: int = Field(ge=0, le=MAX_NUMBER)
    set_up: list[str]
    redeals_secrets: bool = False


class _GameData(_StrictModel):
    players: list[str]
    seed: int | str
    rules: dict[str, object]
    position: dict[str, Any] | None
    rolls: list[int]
    scripted_rolls: int
    deals: list[list[list[str]]]
    scripted_deals: int
    moves: list[str]
    coins: list[int]
    carried: _CarryOverData | None = None


class SaveData(_GameData):
    """A save that has been validated but not yet replayed.

    `table.memory` may hold any object, so it is not stored. It is rebuilt by replaying the `earlier` games in order.
    """

    format: int
    edition: dict[str, Any]
    earlier: list[_GameData] = []
    table: SaveMetadata


class LoadedGame(NamedTuple):
    """A save after it has been replayed, with the `metadata` that a table needs to seat its players again."""

    game: Game
    metadata: SaveMetadata


def checksum(data: dict[str, object]) -> str:
    """The SHA-256 of a save's data. It does not depend on the order of keys or on the layout of the file."""
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def rules_to_data(rules: Rules) -> dict[str, object]:
    """Every setting, and the ids and numbers of the extras."""
    return {name: getattr(rules, name) for name in SETTINGS} | extras_to_data(rules.extras)


def has_same_rules(save: SaveData, rules: Rules) -> bool:
    """Whether the save has these rules. A save that is older than a switch was played with that switch's default."""
    return _DEFAULT_RULES_DATA | save.rules == rules_to_data(rules)


_DEFAULT_RULES_DATA = rules_to_data(Rules())


def _encode_position(position: dict[str, Any] | None) -> dict[str, Any] | None:
    if position is None:
        return None
    literals = {name: format_literal(position[name]) for name in _LITERAL_FIELDS if name in position}
    if None in literals.values():
        raise error("position_not_saved")
    return position | literals


def _decode_position(position: dict[str, Any] | None) -> dict[str, Any] | None:
    if position is None:
        return None
    try:
        return position | {name: parse_literal(position[name]) for name in _LITERAL_FIELDS if name in position}
    except ValueError:
        raise error("save_damaged", place="position") from None


def _earliest_format(record: GameRecord) -> int:
    carried = record.carry_over
    if (carried and carried.redeals_secrets) or not set(_LITERAL_FIELDS).isdisjoint(record.position or ()):
        return 4
    return 3 if needs_newer_format(record.rules.extras) else 2 if carried else 1


def _carry_over_to_data(carried: CarryOver) -> dict[str, object]:
    data = _CarryOverData(
        tricks=carried.tricks, set_up=list(carried.setup_rules_run), redeals_secrets=carried.redeals_secrets
    )
    return data.model_dump(exclude_defaults=True)


def _record_to_data(record: GameRecord) -> dict[str, object]:
    if len(record.moves) > MAX_MOVES:
        raise error("over_limit", place="moves", count=len(record.moves), limit=MAX_MOVES)
    carried = record.carry_over
    return {
        "players": record.names,
        "seed": record.seed,
        "rules": rules_to_data(record.rules),
        "position": _encode_position(record.position),
        **{name: getattr(record, name) for name in _PLAIN_FIELDS},
        **({"carried": _carry_over_to_data(carried)} if carried else {}),
    }


def is_continuation_of(save: SaveData, game: Game) -> bool:
    """Whether the save began as the game did, and has all its moves so far."""
    if save.seed != game.seed or tuple(save.players) != game.names or save.moves[: len(game.moves)] != game.moves:
        return False
    try:
        return _decode_position(save.position) == make_record(game).position
    except DynastyError:  # a sample has no record
        return False


def game_to_data(game: Game, metadata: SaveMetadata | None = None) -> dict[str, Any]:
    """A save's data, with the earlier games whose rules' memory the game depends on."""
    records = [make_record(game)]
    edition = game.edition.to_data()
    while (carried := records[0].carry_over) and carried.memory_source:
        records.insert(0, make_record(carried.memory_source))
    *earlier, own = map(_record_to_data, records)
    return {
        "format": max(map(_earliest_format, records)),
        "edition": edition | {section: list(edition[section].items()) for section in _ORDERED_SECTIONS},
        **own,
        **({"earlier": earlier} if earlier else {}),
        "table": (metadata or SaveMetadata()).model_dump(exclude_none=True),
    }


def write_game(game: Game, path: Path, metadata: SaveMetadata | None = None) -> None:
    """Saves a game."""
    check_suffix(path, ".json")
    data = game_to_data(game, metadata)
    lines = [f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in data.items()]
    write_data(path, "{\n" + ",\n".join([*lines, f'"checksum": "{checksum(data)}"']) + "\n}\n")


def read_save(path: Path) -> SaveData:
    """Reads and validates a save without replaying it."""
    with error_source(path):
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
            return SaveData.model_validate(data)
        except ValidationError as failure:
            raise error("save_damaged", place=" › ".join(map(str, failure.errors()[0]["loc"]))) from None


def _starts_with(whole: list[object], start: list[object]) -> bool:
    return whole[: len(start)] == start


def continues(later: SaveData, earlier: SaveData) -> bool:
    """Whether the two are the same game, and the later has all the moves, dice and deals of the earlier."""
    return (
        all(getattr(later, name) == getattr(earlier, name) for name in _SAME_IN_ONE_GAME)
        and all(_starts_with(getattr(later, name), getattr(earlier, name)) for name in _GROWING_IN_ONE_GAME)
        and later.table.practice >= earlier.table.practice
        and later.table.is_copy == earlier.table.is_copy
    )


def edition_from_save(save: SaveData) -> Edition:
    """Checks and reads the edition stored in a save, whose ordered sections are lists of pairs."""
    try:
        sections = {section: dict(save.edition[section]) for section in _ORDERED_SECTIONS}
    except (KeyError, TypeError, ValueError):
        raise error("save_damaged", place="edition") from None
    return edition_from_data(save.edition | sections)


def read_game(path: Path, extras: Sequence[Extra] = ()) -> LoadedGame:
    """Reads a save and replays it. `extras` must include each user's rule that it names."""
    save = read_save(path)
    with error_source(path):
        return LoadedGame(replay_save(save, extras), save.table)


def replay_save(save: SaveData, extras: Sequence[Extra] = ()) -> Game:
    """Replays a save that has been read. `extras` must include each user's rule that it names."""
    edition = edition_from_save(save)
    parts = [*save.earlier, save]
    specs = [parse_rules_spec(part.rules) for part in parts]
    resolve_extras([ref for spec in specs for ref in spec.extras], extras)  # one error for all that are missing
    game = None
    for part, spec in zip(parts, specs, strict=True):
        carry_over = None
        if carried := part.carried:
            carry_over = CarryOver(carried.tricks, tuple(carried.set_up), game, carried.redeals_secrets)
        record = GameRecord(
            names=part.players,
            seed=part.seed,
            edition=edition,
            rules=spec.to_rules(extras),
            position=_decode_position(part.position),
            carry_over=carry_over,
            **{name: getattr(part, name) for name in _PLAIN_FIELDS},
        )
        game = replay_record(record)
    assert game is not None
    return game
