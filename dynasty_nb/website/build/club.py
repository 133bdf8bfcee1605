"""A club's own box and agreement, checked to be of use to its visitors."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ...engine.edition import Edition
from ...engine.errors import DynastyError, error
from ...engine.game import MIN_PLAYERS, Game
from ...engine.rules import Rules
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
    """Its `files` are as every visitor finds them among their own, and `box` names one of those."""

    rules: Rules
    edition: Edition
    files: Files
    edition_file: str | None


def _edition_file_name(path: Path, content: bytes) -> str:
    """Its own, unless the workspace would hide that or has another use for it."""
    name = path.stem + (".xlsx" if is_workbook(path, content) else ".toml")
    is_taken = name in (AGREEMENT_NAME, DEFAULT_EDITION_FILE) or name.startswith((".", "~")) or is_backup(Path(name))
    return f"club-box{Path(name).suffix}" if is_taken else name


def read_club(agreement: Path | None, box: Path | None) -> Club:
    """Either may be None, for ours."""
    for kind, path in (("agreement", agreement), ("edition", box)):
        if path and (found := detect_file_kind(locate_file(path))) != kind and found in _OPTIONS:
            with error_source(path):
                raise error("site_wrong_option", right=_OPTIONS[found], given=_OPTIONS[kind])
    rules = Rules()
    edition = Edition.default()
    files = {}
    name = None
    if agreement:
        try:
            rules = Rules.load(agreement)
        except DynastyError as failure:
            if failure.problems[0].id != "extras_missing":
                raise
            with error_source(agreement):
                raise error("site_coded_rules", names=failure.problems[0].args["names"]) from None
        files[AGREEMENT_NAME] = read_bytes(locate_file(agreement))
    if box:
        edition = Edition.load(box)
        content = read_bytes(locate_file(box))
        files[name := _edition_file_name(box, content)] = content
    Game(MIN_PLAYERS, rules, edition, seed=0)  # refuses an agreement that cannot be played with this box
    return Club(rules, edition, files, name)
