"""The score sheet of the referee in the app, which other tabs also show."""

from ....referee.score_sheet import ScoreEntry, ScoreSheet, open_score_sheet
from ....workspace import Workspace
from ...widgets.forms import FULL_GAME_KEY

UNNAMED_PLAYERS = ("",) * 3


def app_score_sheet(workspace: Workspace) -> ScoreSheet:
    """The score sheet of the app's Referee tab."""
    return open_score_sheet(workspace, ScoreEntry(UNNAMED_PLAYERS, workspace.club_edition or FULL_GAME_KEY), None)
