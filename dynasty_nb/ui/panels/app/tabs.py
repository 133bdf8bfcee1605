"""The app's four places, and the tabs in each.

To add a tab, add it to `TABS` and to a place in `PLACES`, and its label `tab_<name>` to text/messages/ui.toml.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from ....engine import Edition
from ....workspace.autosaves import SavedGame
from ...widgets import Context, Panel
from ...widgets.model import EditionChoice, ModelT
from ..agreement.model import AgreementModel
from ..agreement.panel import AgreementPanel
from ..browser_fallbacks import LabUnavailablePanel
from ..course.model import CourseModel
from ..course.panel import CoursePanel
from ..dispute.model import DisputeListModel
from ..dispute.panel import DisputeListPanel
from ..editor.model import EditorModel
from ..editor.panel import EditorPanel
from ..lobby.model import LobbyModel
from ..lobby.panel import LobbyPanel
from ..my_files.panel import MyFilesPanel
from ..print_kit.model import PrintModel
from ..print_kit.panel import make_print_panel
from ..puzzles.model import PuzzlesModel
from ..puzzles.panel import PuzzlesPanel
from ..referee.app_score_sheet import UNNAMED_PLAYERS
from ..referee.model import RefereeModel
from ..referee.panel import RefereePanel
from ..replay.model import ReplayModel
from ..replay.panel import ReplayPanel
from ..rule_book.model import RuleBookModel
from ..rule_book.panel import RuleBookPanel
from .front_page import FrontPage


class App(Protocol):
    """What a tab may ask of the app. `AppPanel` describes each method."""

    def keep_model(self, new: ModelT) -> ModelT: ...
    def navigate(self, route: str) -> None: ...
    def resume(self, saved: SavedGame) -> None: ...
    def return_to_room(self) -> None: ...


def _club_choice(context: Context) -> EditionChoice:
    return EditionChoice(context.workspace.club_edition)


def _make_referee(context: Context, app: App) -> Panel:
    edition = context.workspace.club_edition or Edition.default()
    return RefereePanel(context, app.keep_model(RefereeModel(UNNAMED_PLAYERS, None, edition)))


def _make_lab(context: Context, app: App) -> Panel:
    if site := context.workspace.site:
        return LabUnavailablePanel(context, site)
    from ..lab import LabModel, LabPanel  # imported late, as the website lacks what it needs to start a process

    return LabPanel(context, app.keep_model(LabModel(edition=Edition.default())))


def listed_tabs(place: str, context: Context) -> list[str]:
    """The tabs of a place that get a button. The website has no lab, though a link to it still says how to get one."""
    return [tab for tab in PLACES[place] if not (tab in TABS_NOT_ON_SITE and context.workspace.site)]


PLACES = {  # in the order shown
    "learn": ("learn", "puzzles"),
    "play": ("play", "referee", "replay"),
    "rules": ("rules", "disputes", "agreement"),
    "workshop": ("editor", "print", "lab", "files"),
}
TABS_NOT_ON_SITE = ("lab",)
# A function is called when its tab is first opened, and again after a change of language.
TABS: dict[str, Callable[[Context, App], Panel]] = {
    "home": lambda context, app: FrontPage(context, app.navigate, app.resume, app.return_to_room),
    "learn": lambda context, app: CoursePanel(
        context, app.keep_model(CourseModel()), lambda: app.navigate("play/first")
    ),
    "puzzles": lambda context, app: PuzzlesPanel(context, app.keep_model(PuzzlesModel())),
    "play": lambda context, app: LobbyPanel(
        context, app.keep_model(LobbyModel(_club_choice(context))), offers_language=False
    ),
    "rules": lambda context, app: RuleBookPanel(
        context, app.keep_model(RuleBookModel(edition=context.workspace.club_edition))
    ),
    "disputes": lambda context, app: DisputeListPanel(context, app.keep_model(DisputeListModel())),
    "agreement": lambda context, app: AgreementPanel(
        context, app.keep_model(AgreementModel(None, _club_choice(context)))
    ),
    "referee": _make_referee,
    "editor": lambda context, app: EditorPanel(context, app.keep_model(EditorModel())),
    "print": lambda context, app: make_print_panel(
        context, app.keep_model(PrintModel(EditionChoice(Edition.default())))
    ),
    "lab": _make_lab,
    "replay": lambda context, app: ReplayPanel(context, app.keep_model(ReplayModel(extras=context.workspace.extras))),
    "files": lambda context, app: MyFilesPanel(context),
}
