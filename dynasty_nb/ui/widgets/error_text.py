"""The wording of errors for people who use a panel and write no code."""

from __future__ import annotations

from pathlib import Path

from ...engine import DynastyError
from ...engine.errors import Problem
from ...text import catalogue, format_error
from ...workspace import Workspace


def format_for_players(failure: DynastyError, workspace: Workspace, lang: str) -> str:
    """Formats an error, preferring the messages that mention no code. Their ids end in `_on_screen` or `_on_site`."""
    endings = ("_on_site", "_on_screen") if workspace.site else ("_on_screen",)

    def reworded(found: Problem) -> Problem:
        ids = (found.id + ending for ending in endings)
        return next((Problem(id, found.args) for id in ids if id in catalogue("error")), found)

    source = failure.source
    if workspace.site:  # the website's user sees no folders, and knows a saved game by its players
        source = "" if Path(source).parent == workspace.autosaves.folder else Path(source).name
    return format_error(DynastyError(*map(reworded, failure.problems), source=source), lang)
