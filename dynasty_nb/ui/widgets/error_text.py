"""The wording of errors for people who use a panel and write no code."""

from __future__ import annotations

from pathlib import Path

from ...engine import DynastyError, error
from ...engine.errors import Problem, is_extra_failure, redact_rule_failure
from ...text import catalogue, format_error, say
from ...workspace import Workspace
from .context import Context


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


def redact_for_room(failure: DynastyError, context: Context) -> DynastyError:
    """In a room, a rule's failure is shown without its exception's text, and to a guest without the host's code."""
    if context.room_role is None or not is_extra_failure(failure):
        return failure
    return redact_rule_failure(failure) if context.room_role == "host" else error("room_rule_failed")


def format_unexpected(failure: Exception, context: Context) -> str:
    """What to say of a fault in our own code. In a room its text is left out, as it could name a card or a file."""
    if context.room_role:
        return say("room.unexpected", context.lang, kind=type(failure).__name__)
    key = "unexpected" if context.in_notebook else "unexpected_in_app"
    if context.workspace.site:
        key = "unexpected_on_site"
    return say(f"ui.{key}", context.lang, reason=f"{type(failure).__name__}: {failure}")
