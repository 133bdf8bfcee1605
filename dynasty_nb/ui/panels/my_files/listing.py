"""Finds the user's files of each kind, and describes them."""

from __future__ import annotations

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ....engine import DynastyError
from ....files.paths import file_stamp
from ....match.seats import fill_names
from ....referee.finished_games import finished_games_folder, list_finished_games, read_finished_game
from ....text import format_datetime, say
from ....text.narrator import display_names
from ....workspace import Workspace
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.autosaves import SavedGame
from ..referee.app_score_sheet import app_score_sheet
from .import_export import DRAFT_SUFFIX, ExportFile, exportable_drafts, exportable_files

FILE_KINDS = ("games", "boxes", "drafts", "agreement", "score", "refereed", "progress", "others")  # in the order shown


class ListedFile(NamedTuple):
    """A file as its row shows it."""

    file: ExportFile
    title: str
    details: str


def _describe_file(file: ExportFile, lang: str, title: str = "") -> list[ListedFile]:
    """Empty if the file does not exist."""
    stamp = file_stamp(file.path)
    if not stamp:
        return []
    return [ListedFile(file, title or file.name, format_datetime(datetime.fromtimestamp(stamp[0] / 1e9), lang))]


def _describe_game(saved: SavedGame, lang: str) -> ListedFile:
    file = ExportFile(saved.path, f"game-{saved.modified:%Y%m%d-%H%M%S}.json")
    when = format_datetime(saved.modified, lang)
    if isinstance(saved.save, DynastyError):
        return ListedFile(file, say("files.damaged_game", lang), when)
    details = say(
        f"files.game_{'unfinished' if saved.is_unfinished else 'over'}", lang, when=when, moves=saved.move_count
    )
    if saved.metadata.practice:
        details = say("files.game_practice", lang, game=details)
    return ListedFile(file, ", ".join(display_names(saved.save.players, lang)), details)


def _describe_refereed_games(workspace: Workspace, lang: str) -> list[ListedFile]:
    """The newest first."""
    listed = []
    stamps = {path: stamp[0] for path in list_finished_games(workspace) if (stamp := file_stamp(path))}
    for path in sorted(stamps, key=stamps.__getitem__, reverse=True):
        modified = datetime.fromtimestamp(stamps[path] / 1e9)
        file = ExportFile(path, f"refereed-{modified:%Y%m%d-%H%M%S}.json")
        when = format_datetime(modified, lang)
        try:
            game = read_finished_game(path)
        except DynastyError:
            listed.append(ListedFile(file, say("files.damaged_refereed", lang), when))
            continue
        details = say("files.refereed_details", lang, when=when, coins=game.coins)
        listed.append(ListedFile(file, ", ".join(display_names(fill_names(game.names), lang)), details))
    return listed


def list_user_files(workspace: Workspace, lang: str) -> dict[str, list[ListedFile]]:
    """The files of each of the `FILE_KINDS`."""

    def named(*paths: Path, title: str = "") -> list[ListedFile]:
        return [each for path in paths for each in _describe_file(ExportFile(path, path.name), lang, title)]

    agreement = workspace.agreement(AGREEMENT_NAME)
    own_agreement = named(agreement.path, *agreement.other_paths, title=say("files.own_agreement", lang))[:1]
    score = app_score_sheet(workspace)
    players = ""
    with suppress(DynastyError):  # a damaged score can still be downloaded
        score.reload_if_changed()
        players = ", ".join(display_names(fill_names(score.current.names), lang))
    games = [_describe_game(saved, lang) for saved in workspace.autosaves.recent()]
    files = {
        "games": games + named(*workspace.saves.by_label().values()),
        "boxes": named(*workspace.editions.by_label().values()),
        "drafts": [
            ListedFile(draft, draft.name.removesuffix(DRAFT_SUFFIX), format_datetime(written, lang))
            for draft, written in exportable_drafts(workspace)
        ],
        "agreement": own_agreement + named(*workspace.other_agreements.by_label().values()),
        "score": _describe_file(ExportFile(score.path, "score.json"), lang, players),
        "refereed": _describe_refereed_games(workspace, lang),
        "progress": named(workspace.progress.path, title=say("files.own_progress", lang))
        + named(workspace.puzzle_progress.path, title=say("files.own_puzzles", lang)),
        "others": [],
    }
    if site := workspace.site:  # its user has no other way to reach the remaining files
        listed = {each.file.path for group in files.values() for each in group}
        folders = (site.folder, score.path.parent, finished_games_folder(workspace))
        found = [file for folder in folders for file in exportable_files(folder)]
        files["others"] = [each for file in found if file.path not in listed for each in _describe_file(file, lang)]
    return files
