"""The panel that owns a match played on one screen. It starts and stops the match, and offers the review."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from weakref import WeakSet

import ipywidgets as w

from ....bots.coach import Mistake
from ....engine import DynastyError, Edition, Extra, Game
from ....files.saves import SaveData, read_game
from ....match import Match
from ....match.jobs import Callback
from ....match.level_advice import FIRST_LEVEL
from ....match.seats import SeatOccupant, substitute_bot_warnings
from ....render.html import Html
from ....teach.tutorial.first_game import is_first_game, new_first_game_seed
from ....text.narrator import display_names
from ....workspace.autosaves import SavedGame
from ...widgets import ButtonGroup, Context, Panel, PanelSlot, PanelTools, SubpageSlot
from ...widgets.board.board import read_preferred_pace
from ...widgets.model import Subpage
from .model import MatchModel, ReviewMove, ViewerModel
from .next_level import NextLevelWidget
from .panel import TablePanel
from .review import ReviewWidget
from .saved_games import resume_button
from .viewer import GameViewer


class MatchPanel(Panel):
    """A game at the table, with a rematch, a saved game to resume, the review and the replay."""

    def __init__(
        self,
        context: Context,
        model: MatchModel,
        on_new_game: Callback | None = None,
        on_back: Callback | None = None,
        on_start: Callable[[Match], object] | None = None,  # starts a suggested match elsewhere, and not in this panel
    ) -> None:
        """`on_new_game` replaces the default rematch. With `on_back`, the toolbar has a Back button."""
        super().__init__(context, "match")
        tools = self.tools
        self._model = model
        self._on_new_game = on_new_game or self._rematch
        self._on_back = on_back
        self._on_start = on_start or (lambda match: self._replace_match(match, None))
        self._slot = PanelSlot(tools)
        self._practice = practice_slot(tools, self._slot.container, model.practice)
        self._replay = SubpageSlot(tools, self._practice.widget, model.replay, self._build_viewer, back_button=False)
        tools.body.children = [self._replay.widget]
        if model.pace is None:
            model.pace = read_preferred_pace(tools)
        self._show_table()
        tools.on_close.append(lambda: self._match.stop())

    @property
    def game(self) -> Game:
        """The game on the table."""
        return self._model.match.game

    def _show_table(self) -> None:
        model = self._model
        match = model.match
        lang = self.tools.lang
        if match.turn == 0:  # from its first turn on, the match itself holds these settings
            model.client.pace = model.pace or 0.0
            model.client.auto = model.auto
        context = replace(self.tools.context, matches=WeakSet())  # a match knows every hand
        table = TablePanel(context, model.client, model.table, self._on_new_game, self._on_back, self._open_replay)
        tools = table.tools  # so that these widgets are closed with the table, and their errors are shown there
        review = ReviewWidget(tools, model.review, match, self._replay_decision, "history.try_again")
        resume = ButtonGroup(tools, "dy-column")
        table.add_review(review.button, review.results)
        table.owner_area.children = [NextLevelWidget(tools, match, self._on_start).widget, resume.widget]

        def refresh() -> None:
            review.refresh()
            if match.has_person_moved:
                model.resumable = None
            resume.show([resume_button(tools, model.resumable, self._resume)] if model.resumable else [])

        refresh()
        tools.on_close.append(match.subscribe(lambda: tools.run_guarded(refresh)))
        notes = substitute_bot_warnings(match.seats, match.absent, display_names(match.game.names, lang), lang)
        if alert := " ".join([model.warning, *notes]).strip():
            tools.show_alert(alert)
        model.warning = ""
        self._slot.put(table, debounce=self._slot.panel is not None)
        self._match = match  # the one that this panel has started
        self.tools.context.matches.add(match)
        match.start(self.tools.workspace.autosaves)

    def _replace_match(self, match: Match, resumable: SavedGame | None) -> None:
        earlier = self._match
        self._model.replace_match(match)
        self._model.resumable = resumable
        self._show_table()
        earlier.stop()

    def _rematch(self) -> None:
        resumable = None if self.game.over else self.tools.workspace.autosaves.find_resumable(self.game)
        self._replace_match(self._model.match.rematch(), resumable)

    def _resume(self, saved: SavedGame) -> None:
        match = resume_match(self.tools.context, saved, self.game.rules.extras, self._model.match.seats)
        self._replace_match(match, None)

    def _replay_decision(self, mistake: Mistake) -> None:
        """Opens a practice game at the mistake, so that this table keeps the finished game and its review."""
        practice = MatchModel(self._model.match.replayed_from(mistake.number), pace=self._model.client.pace)
        game = practice.match.game
        assert game.to_move is not None
        practice.table.review_move = ReviewMove(mistake.better, game.view(game.to_move).events)
        self._practice.open(practice)

    def _build_viewer(self, model: ViewerModel) -> GameViewer:
        return GameViewer(self.tools.context, model, practice_slot, on_back=lambda: self._replay.go_back())

    def _open_replay(self, at_move: int) -> None:
        model = self._model
        if self.game.over:  # another screen may have taken a move back
            viewer = ViewerModel(self.game, model.match.metadata, at_move)
            viewer.viewer = model.client.viewer
            viewer.graph = replace(model.table.graph)
            self._replay.open(viewer)

    def on_shown(self) -> None:
        """Passes the call on to the table, the practice game and the replay."""
        self._replay.notify_shown()
        self._slot.notify_shown()
        self._practice.notify_shown()

    def static_html(self) -> Html:
        """Returns the table's picture."""
        return self._slot.panel.static_html() if self._slot.panel else Html()

    def __repr__(self) -> str:
        return f"<{TablePanel.__name__}>"


def practice_slot(tools: PanelTools, home: w.Widget, state: Subpage[MatchModel]) -> SubpageSlot[MatchModel]:
    """Makes a slot that shows a practice game in place of `home`, with a Back button in the table's toolbar."""

    def build(model: MatchModel) -> MatchPanel:
        return MatchPanel(tools.context, model, on_back=lambda: slot.go_back())

    slot = SubpageSlot(tools, home, state, build, back_button=False)
    return slot


def resume_match(
    context: Context, saved: SavedGame, extras: Sequence[Extra] = (), known: Sequence[SeatOccupant] = ()
) -> Match:
    """The match of an autosave. If another of the user's pages is playing it, both show that same match."""
    running = next((match for match in context.matches if match.is_running_in(saved.path)), None)
    return running or Match.restored(*read_game(saved.path, (*saved.known_extras, *extras)), known, saved.path)


def first_game_match(context: Context) -> Match:
    """Resumes the unfinished first game, or else starts one: the learner and two novices on the short edition."""
    for saved in context.workspace.autosaves.recent():
        is_resumable = saved.is_unfinished and not saved.metadata.may_be_copy
        if is_resumable and isinstance(saved.save, SaveData) and is_first_game(saved.save):
            with suppress(DynastyError):  # the list of saved games reports the error
                return resume_match(context, saved)
    return Match.new(["You", FIRST_LEVEL, FIRST_LEVEL], None, Edition.short(), new_first_game_seed(), context.lang)
