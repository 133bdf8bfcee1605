"""Reads and checks the edition and agreement that a club builds into its site."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ...engine import DynastyError, Edition, Game, Rules, error
from ...engine.game import MIN_PLAYERS
from ...files.editions import is_workbook
from ...files.file_kinds import detect_file_kind
from ...files.paths import error_source, locate_file
from ...files.reading import read_bytes
from ...workspace.agreement import AGREEMENT_NAME
from ...workspace.backups import is_backup
from ...workspace.edition_file import DEFAULT_EDITION_FILE
from .downloads import Files

_OPTIONS = {"agreement": "--rules", "edition": "--edition"}


@dataclass(frozen=True)
class Club:
    """A club's rules and edition. `files` appear in every visitor's workspace; `edition_file` names the edition's."""

    rules: Rules
    edition: Edition
    files: Files
    edition_file: str | None


def _edition_file_name(path: Path, content: bytes) -> str:
    """The file's own name, unless the workspace would hide that name or reserves it."""
    name = path.stem + (".xlsx" if is_workbook(path, content) else ".toml")
    is_taken = name in (AGREEMENT_NAME, DEFAULT_EDITION_FILE) or name.startswith((".", "~")) or is_backup(Path(name))
    return f"club-box{Path(name).suffix}" if is_taken else name


def read_club(agreement_path: Path | None, edition_path: Path | None) -> Club:
    """Loads the club's files. For a path that is None, the default rules or edition are used."""
    for kind, path in (("agreement", agreement_path), ("edition", edition_path)):
        if path and (found := detect_file_kind(locate_file(path))) != kind and found in _OPTIONS:
            with error_source(path):
                raise error("site_wrong_option", right=_OPTIONS[found], given=_OPTIONS[kind])
    rules = Rules()
    edition = Edition.default()
    files = {}
    name = None
    if agreement_path:
        try:
            rules = Rules.load(agreement_path)
        except DynastyError as failure:
            if failure.problems[0].id != "extras_missing":
                raise
            with error_source(agreement_path):
                raise error("site_coded_rules", names=failure.problems[0].args["names"]) from None
        files[AGREEMENT_NAME] = read_bytes(locate_file(agreement_path))
    if edition_path:
        edition = Edition.load(edition_path)
        content = read_bytes(locate_file(edition_path))
        files[name := _edition_file_name(edition_path, content)] = content
    Game(MIN_PLAYERS, rules, edition, seed=0)  # raises if these rules cannot be played with this edition
    return Club(rules, edition, files, name)
