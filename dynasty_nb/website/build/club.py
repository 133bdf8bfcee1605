"""Reads and checks the edition, and the agreement or variant, that a club builds into its site."""

from __future__ import annotations

import ast
import sys
from dataclasses import dataclass
from pathlib import Path

from ...engine import DynastyError, Edition, Game, Rules, error
from ...engine.game import MIN_PLAYERS
from ...files.editions import is_workbook
from ...files.file_kinds import detect_file_kind
from ...files.paths import error_source, locate_file
from ...files.reading import read_bytes
from ...files.variants.imports import PACKAGE
from ...files.variants.runner import is_python_file, read_source, run_variant
from ...files.website import VARIANT_FILE
from ...workspace.agreement import AGREEMENT_NAME
from ...workspace.backups import is_backup
from ...workspace.edition_file import DEFAULT_EDITION_FILE
from .downloads import Files

_OPTIONS = {"agreement": "--rules", "edition": "--edition"}
_DESKTOP_PACKAGES = ("aec", "classroom", "cli", "jupyter", "lab", "playtesting", "server", "workers")
_NOT_IN_PYODIDE = ("curses", "dbm", "idlelib", "msvcrt", "readline", "tkinter", "turtle", "winreg", "winsound")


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


def _is_in_browser(module: str) -> bool:
    top, _, rest = module.partition(".")
    if top == PACKAGE:
        return rest.partition(".")[0] not in _DESKTOP_PACKAGES
    return top in sys.stdlib_module_names and top not in _NOT_IN_PYODIDE


def _check_imports(source: str) -> None:
    """Refuses a variant that runs here, but would fail in a visitor's browser."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            if missing := [prefix + each.name for each in node.names if not _is_in_browser(prefix + each.name)]:
                raise error("site_variant_import", line=node.lineno, names=missing)


def read_club(agreement_path: Path | None, edition_path: Path | None) -> Club:
    """Loads the club's files. For a path that is None, the default rules or edition are used.

    An `agreement_path` that ends in .py is run, so it must come from the command line.
    """
    is_variant = agreement_path is not None and is_python_file(agreement_path)
    for kind, path in (("agreement", None if is_variant else agreement_path), ("edition", edition_path)):
        if path and (found := detect_file_kind(locate_file(path))) != kind and found in _OPTIONS:
            with error_source(path):
                raise error("site_wrong_option", right=_OPTIONS[found], given=_OPTIONS[kind])
    rules = Rules()
    edition = Edition.default()
    files = {}
    name = None
    if agreement_path and is_variant:
        source = read_source(locate_file(agreement_path))
        with error_source(agreement_path):
            rules = run_variant(source, agreement_path.name)
            _check_imports(source)
        files[VARIANT_FILE] = source.encode()
    elif agreement_path:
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
