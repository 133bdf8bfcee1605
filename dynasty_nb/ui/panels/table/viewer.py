"""The replay of one game. The table opens it at the end of a game, and the Replay tab for a save."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import ipywidgets as w

from ....bots.history import compute_history, list_points
from ....engine import Game, View
from ....engine.history.branch import continue_with_rules
from ....match import Match
from ....match.jobs import Callback
from ....text.narrator import learner_seat
from ...widgets import Context, Panel, PanelTools, SubpageSlot
from ...widgets.board.board import BoardWidget
from ...widgets.board.history_graph import HistoryGraph
from ...widgets.board.playback import Playback
from ...widgets.forms import RulesForm
from ...widgets.model import Subpage
from .game_over import ledger_html
from .model import MatchModel, ViewerModel
from .review import ReviewWidget

MOVES_PER_CHECKPOINT = 50
GRAPH_HEIGHT = 176
PracticeSlotMaker = Callable[[PanelTools, w.Widget, Subpage[MatchModel]], SubpageSlot[MatchModel]]


class GameViewer(Panel):
    """One game with its controls, its graph, its review, and a way to play on from any move."""

    def __init__(
        self, context: Context, model: ViewerModel, practice_slot: PracticeSlotMaker, on_back: Callback | None = None
    ) -> None:
        """With `on_back`, it has a Back button, and leaves the review to the table that it goes back to."""
        game = model.game
        viewer = learner_seat(game.names) if model.viewer is None else model.viewer
        super().__init__(replace(context, viewer=viewer), "viewer")
        tools = self.tools
        self._model = model
        self._moves = game.moves
        self._match = Match.restored(game, model.metadata)
        self._checkpoints = []
        replayed = game.after(0)
        for at in range(0, len(self._moves) + 1, MOVES_PER_CHECKPOINT):
            self._checkpoints.append(replayed.copy())
            for move in self._moves[at : at + MOVES_PER_CHECKPOINT]:
                replayed.play(move)
        trick_ends = [point.moves for point in list_points(game, len(self._moves))]
        playback = Playback(tools, model.at_move, len(self._moves), trick_ends, self._show)
        self._playback = playback
        board = BoardWidget(tools, bool)
        self._board = board
        board.widget.add_class("dy-replayed")
        self._graph = HistoryGraph(tools, model.graph, playback.go_to, GRAPH_HEIGHT)
        self._ledger = tools.html("", "dy-ending")
        back = [tools.button("back", on_back, "dy-primary", once=True)] if on_back else []
        board.toolbar.children = [*back, *playback.buttons]
        self._turning_point = tools.html("", "dy-moment", "dy-on-phone")  # there, the list of them is out of sight
        board.controls.children = [playback.slider, self._turning_point]
        board.graph_area.children = [self._graph.graph]
        board.summary.children = [self._ledger]
        self._form = RulesForm(tools, model.rules)
        self._form.set_colours(game.edition.colours)
        self._form.widget.add_class("dy-asked-for")
        self._form.set_open(model.rules.is_open)
        change_rules = tools.button("change_rules", lambda: self._form.set_open(not model.rules.is_open))
        self._play_on = tools.button("play_on", self._play_from_here, once=True)
        branch = tools.box([change_rules, self._form.widget, self._play_on], "dy-row", "dy-branch")
        parts = [board.widget, self._graph.turning_points, branch]
        if on_back is None:
            review = ReviewWidget(
                tools,
                model.review,
                self._match,
                lambda found: playback.go_to(found.number),
                "history.show_position",
                is_own_game=bool(model.metadata.bots),  # only a table records who played
            )
            parts += [review.button, review.results]
        self._subpage = practice_slot(tools, tools.box(parts, "dy-column"), model.branch)
        tools.body.children = [self._subpage.widget]
        view = game.public_view()
        self._graph.show(view, len(self._moves), compute_history(game), board.renderer_for(view).narrator)
        self._show(model.at_move)

    @property
    def game(self) -> Game:
        """The game as it stood at the slider."""
        at = self._model.at_move
        game = self._checkpoints[at // MOVES_PER_CHECKPOINT].copy()
        for move in self._moves[at - at % MOVES_PER_CHECKPOINT : at]:
            game.play(move)
        return game

    def on_shown(self) -> None:
        """Passes the call on to the game that is continued from here, if any."""
        self._subpage.notify_shown()

    def _visible_view(self) -> View:
        """Returns the view at the slider. In an unfinished game it shows no hand that is secret from a person."""
        earlier = self.game
        people = self._match.people
        seat = earlier.to_move if self._match.game.over else people[0] if len(people) == 1 else None
        return earlier.public_view() if seat is None else earlier.view(seat)

    def _show(self, at_move: int) -> float:
        is_next_move = at_move == self._model.at_move + 1
        self._model.at_move = at_move
        view = self._visible_view()
        say = self.tools.say
        renderer = self._board.renderer_for(view)
        seconds = self._board.show(view, active=False, animates=is_next_move)
        self._graph.mark(at_move)
        if view.over:
            turn = renderer.narrator.describe_result(view.winners)
        else:
            turn = say("hands_hidden") if view.seat is None else renderer.narrator.hand_title(view.seat)
        self._ledger.value = ledger_html(view, renderer) if view.over else ""
        trick = max(1, view.tricks + (view.phase != "target" and bool(view.trick)))
        key = "replay_after" if view.tricks and not view.trick else "replay_at"
        self._board.status.value = say(key, move=at_move, moves=len(self._moves), trick=trick, turn=turn)
        self._turning_point.value = self._graph.describe_moment(at_move, renderer.narrator)
        self._play_on.disabled = view.over
        return seconds

    def _play_from_here(self) -> None:
        self._playback.pause()
        before = self.game
        # Without a new deal, the players of an unfinished game could see one another's cards here.
        is_secret = not self._match.game.over and self._model.metadata.bots.count(None) > 1
        match = Match.restored(
            continue_with_rules(before, self._form.rules, deal_afresh=is_secret), self._model.metadata
        )
        match.practice = True
        match.is_copy = True
        has_lost_cities = match.game.rules.city_tokens == "one" and any(len(realm) > 1 for realm in before.realms)
        notes = [key for key, holds in (("one_city_kept", has_lost_cities), ("dealt_afresh", is_secret)) if holds]
        self._subpage.open(MatchModel(match, warning=" ".join(map(self.tools.say, notes))))
