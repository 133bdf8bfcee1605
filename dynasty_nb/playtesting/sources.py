"""Finds the real games among what the user has given, measures each, and says why any is left out."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..engine import DynastyError, Edition, Extra, Game, Name, PathLike, Rules, error
from ..engine.errors import format_value
from ..engine.history.record import make_record
from ..files.agreements import parse_rules_spec
from ..files.paths import list_files
from ..files.reading import read_json, refuse_python_file
from ..files.saves import SaveData, read_save, replay_save
from ..lab.plan import Row
from ..match.seats import fill_names
from ..referee.finished_games import ID_KEY, FinishedGame, list_finished_games, read_finished_game
from ..referee.score_sheet import find_finished_games, read_score_sheet
from ..text import LANGUAGES, format_error, say
from ..workspace import Workspace
from ..workspace.backups import WRITE_LOG_NAME
from .rows import measure_played_game, measure_refereed_game

GameSource = Game | PathLike


class Playtest(NamedTuple):
    """A real game's `row`. `source` is its file, or its place among the arguments."""

    source: str
    rules: Rules
    edition: Edition
    row: Row
    has_bots: bool = False


class LeftOut(NamedTuple):
    """A game or a file that was not measured, with its `players` if they are known."""

    source: str
    players: Sequence[str]
    reason: Name


def find_defined_extras() -> list[Extra]:
    """The rules that the notebook has defined."""
    return [value for value in vars(sys.modules["__main__"]).values() if isinstance(value, Extra)]


def _list_game_files(folder: Path) -> list[Path]:
    """The JSON files of a folder. If it is Dynasty's data folder, also those of the folders for its games."""
    inner = [folder / name for name in ("games", "refereed") if (folder / name).is_dir()]
    files = (file for each in (folder, *inner) for file in list_files(each, ".json"))
    return [file for file in files if file.name != WRITE_LOG_NAME]


class GameCollector:
    """`extras` are the users' rules that the files may name; of two with one id, the later is used."""

    def __init__(self, workspace: Workspace, extras: Iterable[Extra]) -> None:
        self._workspace = workspace
        self._extras = list({extra.id: extra for extra in extras}.values())
        self._seen: dict[Hashable, str] = {}
        self.found: list[Playtest] = []
        self.left_out: list[LeftOut] = []

    def add_workspace(self) -> None:
        """Adds the games that people have finished at the table or with the referee."""
        for saved in reversed(self._workspace.autosaves.recent()):
            source = str(saved.path)
            bots = saved.metadata.bots
            if isinstance(saved.save, DynastyError):
                self._report_failure(source, (), saved.save)
            elif saved.is_unfinished:
                self._leave_out(source, saved.save.players, "unfinished")
            elif bots and None not in bots:
                self._leave_out(source, saved.save.players, "only_bots")
            elif saved.metadata.is_copy:
                self._leave_out(source, saved.save.players, "copy")
            else:
                self._add_save(source, saved.save)
        for path in list_finished_games(self._workspace):
            self._add_file(path)

    def add(self, given: object, place: str) -> None:
        """Adds a game, a file, or the JSON files of a folder."""
        if isinstance(given, Game):
            self._attempt(place, given.names, partial(self._add_game, place, given, ()))
        elif not isinstance(given, str | os.PathLike):
            raise error("wrong_type", place=place, value=format_value(given), example='["evening.json", game]')
        elif not os.path.isdir(path := self._workspace.locate(given)):  # noqa: PTH112 (this one never raises)
            self._add_file(path)
        elif files := _list_game_files(path):
            for file in files:
                self._add_file(file)
        else:
            self._leave_out(str(path), (), "empty_folder")

    def _leave_out(self, source: str, players: Sequence[str], reason: str, **values: object) -> None:
        texts = (say(f"playtests.{reason}", lang, **values) for lang in LANGUAGES)
        self.left_out.append(LeftOut(source, players, Name(*texts)))

    def _report_failure(self, source: str, players: Sequence[str], failure: DynastyError) -> None:
        first = failure.problems[0]
        if first.id == "extras_missing":
            self._leave_out(source, players, "rules_missing", names=first.args["names"])
        else:
            texts = (format_error(DynastyError(first), lang) for lang in LANGUAGES)
            self.left_out.append(LeftOut(source, players, Name(*texts)))

    def _attempt(self, source: str, players: Sequence[str], add: Callable[[], None]) -> None:
        try:
            add()
        except DynastyError as failure:
            self._report_failure(source, players, failure)

    def _keep(self, key: Hashable, players: Sequence[str], playtest: Playtest) -> None:
        if key in self._seen:
            self._leave_out(playtest.source, players, "duplicate", other=Path(self._seen[key]).name)
        else:
            self._seen[key] = playtest.source
            self.found.append(playtest)

    def _add_file(self, path: Path) -> None:
        def add() -> None:
            refuse_python_file(path)
            data = read_json(path)
            if ID_KEY in data:
                self._add_refereed(str(path), read_finished_game(path))
            elif "entries" in data:
                self._add_score_sheet(path)
            else:
                self._add_save(str(path), read_save(path))

        self._attempt(str(path), (), add)

    def _add_score_sheet(self, path: Path) -> None:
        entries, _ = read_score_sheet(path)
        games = find_finished_games(entries)
        for game in games:
            self._add_refereed(str(path), game)
        for entry, following in zip(entries, [*entries[1:], None], strict=True):
            score = entry.score
            is_last = following is None or not following.score.is_set_up
            if is_last and (score.is_set_up or len(entries) == 1 or not (games or following)):
                if not score.is_over:
                    self._leave_out(str(path), fill_names(entry.names), "unfinished")
                elif score.notes is None or all(game.id != score.notes.id for game in games):
                    self._leave_out(str(path), fill_names(entry.names), "not_recorded")

    def _add_save(self, source: str, save: SaveData) -> None:
        self._attempt(
            source, save.players, lambda: self._add_game(source, replay_save(save, self._extras), save.table.bots)
        )

    def _add_game(self, source: str, game: Game, bots: Sequence[str | None]) -> None:
        if not game.over:
            self._leave_out(source, game.names, "unfinished")
            return
        record = make_record(game)
        if record.position is not None or record.carry_over:
            self._leave_out(source, game.names, "from_position")
            return
        seated = dict(enumerate(bots))
        row = measure_played_game(game, tuple(seated.get(seat) or name for seat, name in enumerate(game.names)))
        key = (game.seed, row["fingerprint"], game.rules, game.edition)
        self._keep(key, game.names, Playtest(source, game.rules, game.edition, row, has_bots=any(bots)))

    def _add_refereed(self, source: str, game: FinishedGame) -> None:
        names = tuple(fill_names(game.names))

        def add() -> None:
            rules = parse_rules_spec(game.read_rules()).to_rules(self._extras)
            row = measure_refereed_game(game, rules, names)
            self._keep(game.id, names, Playtest(source, rules, game.read_edition(), row))

        if game.is_mixed:
            self._leave_out(source, names, "mixed")
        else:
            self._attempt(source, names, add)
