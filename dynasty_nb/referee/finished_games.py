"""The games that the referee has scored to their end: what is noted as they go, and the file that is kept of each.

A file has the players, the rules, the edition, the result, and three figures for each trick, which is all that
`playtests` needs. It is named by the game's id, so finishing a game again replaces it.
"""

from __future__ import annotations

import json
import secrets
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, ValidationError, model_validator

from ..engine import DynastyError, Edition, Rules, error
from ..engine.config import GameConfig
from ..engine.game import MAX_NAME_LENGTH, MAX_PLAYERS, MIN_PLAYERS
from ..files.editions import edition_from_data
from ..files.paths import error_source, list_files
from ..files.reading import check_format, read_json
from ..files.saves import rules_to_data
from ..files.writing import write_data
from ..workspace import Workspace
from ..workspace.backups import is_backup
from .board import BoardState, Ending, GameNotes, TrickNotes
from .board_views import board_scores
from .scorekeeper import TrickResult

FORMAT = 1
ID_KEY = "refereed_game"
Count = Annotated[StrictInt, Field(ge=0, le=10**15)]
Number = Annotated[StrictInt | StrictFloat, Field(ge=-1e18, le=1e18)]
GameId = Annotated[str, Field(pattern="^[0-9a-f]{16}$")]
Names = Annotated[
    tuple[Annotated[str, Field(max_length=MAX_NAME_LENGTH)], ...], Field(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)
]
StoredTrickNotes = tuple[tuple[Number, ...] | None, Number, StrictBool | None]
_DEFAULT_RULES = rules_to_data(Rules())


class FinishedGame(BaseModel):
    """One finished game. `rules` and `edition` are JSON, and `tax` is the mean marker at the end.

    `tricks` counts those that the referee scored, and `course` has a `TrickNotes` for each, or is None if any is
    missing. The other fields are as in `GameNotes` and `Ending`.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)
    id: GameId = Field(alias="refereed_game")
    names: Names
    rules: str
    edition: str
    is_mixed: StrictBool
    starts: tuple[str, ...] | None
    tricks: Count
    coins: tuple[Count, ...]
    scores: tuple[Number, ...] | None
    tax: Number
    course: tuple[StoredTrickNotes, ...] | None

    @model_validator(mode="after")
    def _check_lengths(self) -> Self:
        by_seat: list[Sequence[object] | None] = [self.coins, self.scores]
        if not self.is_mixed:
            by_seat += [self.starts, *(scores for scores, _, _ in self.course or ())]
        if any(each is not None and len(each) != len(self.names) for each in by_seat):
            raise ValueError("players")
        if self.course is not None and len(self.course) != self.tricks:
            raise ValueError("tricks")
        return self

    def read_rules(self) -> dict[str, Any]:
        """The rules, for `parse_rules_spec`."""
        return _parse_object(self.rules)

    def read_edition(self) -> Edition:
        return edition_from_data(_parse_object(self.edition))

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, **self.model_dump(by_alias=True)}).encode()


def _parse_object(text: str) -> dict[str, Any]:
    try:
        if isinstance(data := json.loads(text), dict):
            return data
    except (ValueError, RecursionError):
        pass
    raise error("refereed_game_damaged")


def _describe_setting(config: GameConfig, players: int) -> tuple[str, str, int]:
    """The rules and the edition as JSON, which keeps the order of their keys, and a checksum of all three."""
    changes = {name: value for name, value in rules_to_data(config.rules).items() if _DEFAULT_RULES.get(name) != value}
    rules = json.dumps(changes)
    edition = json.dumps(config.edition.to_data())
    return rules, edition, zlib.crc32(f"{players}{rules}{edition}".encode())


def add_notes(config: GameConfig, names: Sequence[str], result: TrickResult) -> BoardState:
    """The result's board, with the notes on the game brought up to date."""
    board = result.board
    assert board is not None
    if not board.is_set_up:
        return board
    rules, edition, setting = _describe_setting(config, len(names))
    notes = board.notes or GameNotes(secrets.token_hex(8), rules, setting, result.starts)
    has_begun = notes.last_trick is not None or len(notes.starts or names) != len(names)
    notes = notes._replace(
        rules=rules,
        setting=setting,
        is_mixed=notes.is_mixed or (has_begun and setting != notes.setting),
        last_trick=result.notes,
        ending=Ending(edition, board_scores(config, names, board)) if board.is_over else None,
    )
    return board._replace(notes=notes)


def correct_ending(config: GameConfig, names: Sequence[str], board: BoardState) -> BoardState:
    """A finished game's board that was corrected by hand, with its final scores worked out again."""
    notes = board.notes
    if not (board.is_over and notes and notes.ending):
        return board
    scores: tuple[float, ...] | None = None
    if _describe_setting(config, len(names))[2] == notes.setting:
        scores = board_scores(config, names, board)
    elif not _parse_object(notes.rules).get("extras"):  # the rules or the box have been changed since the game
        scores = board.coins
    return board._replace(notes=notes._replace(ending=notes.ending._replace(scores=scores)))


def summarize_game(names: Sequence[str], boards: Sequence[BoardState]) -> FinishedGame | None:
    """The game that has ended with the last of these states. None if it has not, or its players have since changed."""
    last = boards[-1]
    notes = last.notes
    if not (last.is_over and notes and notes.ending):
        return None
    noted: dict[int, TrickNotes] = {
        board.tricks: board.notes.last_trick
        for board in boards
        if board.notes and board.notes.id == notes.id and board.notes.last_trick
    }
    is_whole = notes.starts is not None and len(noted) == last.tricks
    try:
        return FinishedGame(
            refereed_game=notes.id,
            names=tuple(names),
            rules=notes.rules,
            edition=notes.ending.edition,
            is_mixed=notes.is_mixed,
            starts=notes.starts,
            tricks=last.tricks,
            coins=last.coins,
            scores=notes.ending.scores,
            tax=sum(last.tax) / max(1, len(last.tax)),
            course=tuple(noted[number] for number in sorted(noted)) if is_whole else None,
        )
    except ValidationError:
        return None


def finished_games_folder(workspace: Workspace) -> Path:
    """Where every finished game's file is."""
    return workspace.home / "refereed"


def finished_game_path(workspace: Workspace, id: str) -> Path:
    return finished_games_folder(workspace) / f"{id}.json"


def list_finished_games(workspace: Workspace) -> list[Path]:
    """The files of the finished games, without the backups that an upload may have left."""
    return [path for path in list_files(finished_games_folder(workspace), ".json") if not is_backup(path)]


def write_finished_game(path: Path, game: FinishedGame) -> None:
    """Writes the game. A score sheet forgets its oldest entries, so a `course` that only the file still has is kept."""
    with suppress(DynastyError):
        earlier = read_finished_game(path)
        if game.course is None and earlier.tricks == game.tricks:
            game = game.model_copy(update={"course": earlier.course})
        if game == earlier:
            return
    write_data(path, game.to_bytes())


def read_finished_game(path: Path) -> FinishedGame:
    """Reads and checks a finished game's file."""
    with error_source(path):
        data = read_json(path)
        check_format(data, FORMAT)
        data.pop("format", None)
        try:
            return FinishedGame.model_validate(data)
        except ValidationError:
            raise error("refereed_game_damaged") from None
