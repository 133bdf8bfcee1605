"""The panel that shows the new-game form, and then its table."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ....bots import NAMES
from ....engine import Edition, Game
from ....match import Match
from ....render.html import Html
from ....render.html_repr import edition_html
from ....room import RoomSetup
from ....text.narrator import display_names, learner_seat
from ....workspace.autosaves import SavedGame
from ...widgets import Context, Panel, PanelSlot
from ..room.model import RoomModel
from ..room.panel import RoomPanel
from ..table.match_panel import MatchPanel, resume_match
from ..table.model import MatchModel
from ..table.saved_games import SavedGamesModel
from .form import NewGameForm
from .model import LobbyModel, SeatModel


class LobbyPanel(Panel):
    """Shows the new-game form, and then the table of the game that it starts, or the room that it opens."""

    def __init__(self, context: Context, model: LobbyModel, offers_language: bool = True) -> None:
        """Unless it `offers_language`, the form has no control for that, as in the app, which has its own."""
        super().__init__(context, "lobby")
        self._model = model
        self._on_language = self._change_language if offers_language else None
        self._slot = PanelSlot(self.tools)
        self.tools.body.children = [self._slot.container]
        if model.room and not model.room.room.is_closed:
            self._show_room(model.room)
        else:
            self._show(model.game)

    @property
    def game(self) -> Game | None:
        """The game on the table; None while the form is shown."""
        if self._model.room:
            return self._model.room.room.game
        return self._model.game.match.game if self._model.game else None

    def _show(self, game: MatchModel | None) -> None:
        context = self.tools.context
        if game is None:
            self._slot.put(
                NewGameForm(context, self._model, self._start, self.resume, self._on_language, self.open_room)
            )
        else:
            self._slot.put(MatchPanel(context, game, on_new_game=partial(self._show, None), on_start=self.start_match))
        self._model.game = game
        self._model.room = None

    def open_room(self, setup: RoomSetup | None) -> None:
        """Opens a room for this setup, or with None returns to the host's last room as it was."""
        context = self.tools.context
        assert context.open_room is not None
        room = context.open_room(setup, context.workspace)
        self._show_room(RoomModel(room, room.seating.host))

    def _show_room(self, model: RoomModel) -> None:
        self._slot.put(RoomPanel(self.tools.context, model, on_closed=partial(self._show, None)))
        self._model.room = model
        self._model.game = None

    def _change_language(self, lang: str) -> None:
        self.tools.context = replace(self.tools.context, lang=lang)
        self._show(None)

    def _start(self, match: Match) -> None:
        self._show(MatchModel(match, self._model.suggest, self._model.auto, self._model.pace))
        self._model.rules.edited_keys.clear()  # the edits stay for the next game only until the agreement changes
        self._model.saved_games = SavedGamesModel()

    def resume(self, saved: SavedGame) -> None:
        """Goes on with a saved game."""
        self.start_match(resume_match(self.tools.context, saved))

    def start_match(self, match: Match) -> None:
        """Starts a match that was set up elsewhere, and copies its players into the form for the next game."""
        self._start(match)
        names = display_names(match.game.names, self.tools.lang)
        if match.people == [learner_seat(names)]:
            names[match.people[0]] = ""  # an empty name is shown as "You" in the current language
        self._model.seats = [
            SeatModel("person", name) if bot is None else SeatModel(str(bot) if bot in NAMES else "steady")
            for name, bot in zip(names, match.seats, strict=True)
        ]

    def on_shown(self) -> None:
        """Passes the call on to the form or the table."""
        self._slot.notify_shown()

    def static_html(self) -> Html:
        """Returns a picture of the short edition."""
        return edition_html(Edition.short(), self.tools.lang)
