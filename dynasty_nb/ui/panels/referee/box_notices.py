"""What to tell someone who is about to delete or replace a box with which the referee keeps a score."""

from __future__ import annotations

from pathlib import Path

from ....engine import Edition
from ....referee.score_editions import scores_using
from ....referee.score_sheet import ScoreEntry
from ....text.narrator import display_names
from ...widgets import PanelTools
from .seats import player_names


def _describe_use(tools: PanelTools, entry: ScoreEntry) -> str:
    names = display_names(player_names(entry), tools.lang)
    return tools.say("referee.box_in_use", names=names, tricks=entry.score.tricks)


def deletion_notice(tools: PanelTools, path: Path) -> str:
    """What deleting this file means for the referee's scores. Empty if none uses it."""
    uses = [_describe_use(tools, entry) for entry in scores_using(tools.workspace, path)]
    return " ".join([*uses, tools.say("referee.if_box_deleted")]) if uses else ""


def count_lost_cities(tools: PanelTools, path: Path, new: Edition) -> int:
    """How many of the players' cities would be missing if this file held the `new` edition."""
    return sum(city not in new.cities for entry in scores_using(tools.workspace, path) for city in entry.score.owners)


def replacement_notice(tools: PanelTools, path: Path, new: Edition) -> str:
    """What writing the `new` edition to this file means for the referee's scores. Empty if none uses it."""
    uses = [_describe_use(tools, entry) for entry in scores_using(tools.workspace, path)]
    if not uses:
        return ""
    lost = count_lost_cities(tools, path, new)
    return " ".join([*uses, tools.say("referee.if_cities_lost" if lost else "referee.if_box_replaced", count=lost)])
