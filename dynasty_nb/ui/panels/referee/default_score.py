"""The score sheet of the referee in the app, which other tabs also show."""

from ....referee.score_sheet import Entry, ScoreSheet, open_score_sheet
from ....workspace import Workspace
from ...widgets.forms import FULL_GAME

UNNAMED_PLAYERS = ("",) * 3


def app_score(workspace: Workspace) -> ScoreSheet:
    """The score that the app's referee keeps."""
    return open_score_sheet(workspace, Entry(UNNAMED_PLAYERS, workspace.clubs_box or FULL_GAME), None)
