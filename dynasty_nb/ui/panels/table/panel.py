"""The table: a whole game, for any mix of people and bots. It draws its `SeatClient`'s view."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import ipywidgets as w

from ....bots import factory
from ....bots.coach import GradedHint, compute_hints
from ....engine import View
from ....match import SeatClient
from ....match.jobs import Callback, Job
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.html_repr import game_html
from ....teach.previews import target_kind
from ....text import format_error
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, SubpageSlot, set_visible
from ...widgets.board.board import BoardWidget
from ...widgets.board.history_graph import HistoryGraph
from ...widgets.tools import set_flags
from ..rule_book.model import RuleBookModel
from ..rule_book.panel import RuleBookPanel
from .first_game_notes import FirstGameNotes
from .game_over import ledger_html, winner_html
from .hints import hints_html
from .menu import TableMenu
from .model import TableModel

GRAPH_HEIGHT = 226


class TablePanel(Panel):
    """One screen's view of a match. It has only the client, so it cannot draw a hidden card.

    Closing it leaves the match running. Whoever owns the match may put widgets into `owner_area`, which is under the
    prompt, and at the end of the game under the buttons for what to do next.
    """

    def __init__(
        self,
        context: Context,
        client: SeatClient,
        model: TableModel | None = None,
        on_new_game: Callback | None = None,
        on_back: Callback | None = None,
        on_replay: Callable[[int], object] | None = None,
    ) -> None:
        """A button appears only if its callback is given. `on_replay` opens a finished game after so many moves."""
        super().__init__(replace(context, viewer=client.viewer), "table")
        tools = self.tools
        client.hide_hand()
        self._client = client
        self._model = model or TableModel()
        self._shown_turn = 0
        self._reading_turn: int | None = None  # the latest turn at which a bot was held for a note to be read
        self._shows_problem = False
        self._hint_job: Job[list[GradedHint]] | None = None
        self._on_new_game = on_new_game
        self._on_replay = on_replay
        self._graph: HistoryGraph | None = None  # made when the game ends
        board = BoardWidget(tools, self._play)
        self._board = board
        self._menu = TableMenu(tools, client, board, self._open_rule_book, on_new_game)
        self.owner_area = tools.box([], "dy-column")
        self._hints = tools.html("", "dy-advice")
        self._save_warning = tools.html("", "dy-warning")
        self._ledger = tools.html("", "dy-ending")
        self._action_buttons = ButtonGroup(tools, "dy-next-steps")
        self._handover_button = ButtonGroup(tools, "dy-column")
        self._undo_button = tools.button("undo", client.request_undo, once=True)
        set_visible(self._undo_button, client.seats)
        self._hint_button = tools.button("hint", self._toggle_hints)
        put_away = tools.button("put_away", self._toggle_hints, "dy-quiet")
        board.toolbar.children = [
            *([tools.button("back", on_back, "dy-primary", once=True)] if on_back else []),
            *(self._undo_button, self._hint_button, tools.button("rules", self._open_rule_book)),
            *(self._menu.button, self._menu.widget),
        ]
        board.notes.children = [self._hints, put_away]
        self._first_game_notes = FirstGameNotes(tools, self._model, client.view, client.release_bots)
        board.dock.children += (self._first_game_notes.widget,)
        keyboard_tip = tools.html(tools.say("table.tab_first"), "dy-tip")
        board.handover_area.children = [self._handover_button.widget, keyboard_tip]
        board.controls.children = [self._action_buttons.widget, self.owner_area]
        board.summary.children = [self._ledger]
        home = tools.box([self._save_warning, board.widget], "dy-column")
        self._rule_book = SubpageSlot(tools, home, self._model.rule_book, lambda book: RuleBookPanel(context, book))
        tools.body.children = [self._rule_book.widget]
        tools.on_close.append(client.subscribe(lambda: tools.run_guarded(self._show)))
        tools.run_guarded(self._show)

    def add_review(self, button: w.Widget, results: w.Widget) -> None:
        """Makes the review's button the first of the next steps, and puts its results under the graph."""
        self._board.controls.children = (button, *self._board.controls.children)
        self._board.wide_area.children = [results]

    def on_shown(self) -> None:
        """Closes the menu, and hides the hand, as another player may now be at a shared screen."""
        self._menu.close()
        self._client.hide_hand()

    def _open_rule_book(self) -> None:
        self._menu.close()
        view = self._client.view
        self._model.rule_search = self._model.rule_search or RuleBookModel(view.rules, view.edition)
        self._rule_book.open(self._model.rule_search)
        self._client.hide_hand()

    def _play(self, move: str) -> None:
        self._menu.close()
        self._first_game_notes.on_player_move()
        self._client.play(move, self._shown_turn)

    def _suggested_move(self, view: View) -> str | None:
        model = self._model
        if model.suggest or model.is_guided:
            return factory.make("steady").choose(view)
        if model.review_move and model.review_move.events == view.events:
            return model.review_move.move
        return None

    def _show(self) -> None:
        tools = self.tools
        client = self._client
        view = client.view
        renderer = self._board.renderer_for(view)
        active = client.may_move
        self._shown_turn = client.turn
        suggested = self._suggested_move(view) if active else None
        self._board.set_pace(client.pace)
        seconds = self._board.show(view, active, suggested, shows_backs=bool(client.seats))
        reading_seconds = self._first_game_notes.show(view if self._model.is_guided and not view.over else None)
        if reading_seconds:
            self._reading_turn = client.turn
        client.hold_bots(seconds + reading_seconds)
        self._hide_hints()
        reason = client.save_failure and format_error(client.save_failure, tools.lang)
        self._save_warning.value = tools.say("unsaved", reason=reason) if reason else ""
        if client.problem:
            tools.show_alert(format_error(client.problem, tools.lang))
        elif self._shows_problem:  # it may have been solved at another screen
            tools.show_alert("")
        self._shows_problem = client.problem is not None
        self._undo_button.disabled = not client.can_undo
        self._hint_button.disabled = not active
        set_visible(self._hint_button, client.allows_hints)
        self._show_ending(view, renderer)
        self._show_action_buttons(view, renderer)
        status = self._status_html(view, renderer)
        if suggested:
            move = renderer.narrator.format_move(suggested, target_kind(view))
            status += " " + tools.say("suggestion", move=move)
        self._board.status.value = tag("span", status, data_news=client.turn, data_moves=client.move_count) + " "

    def _show_ending(self, view: View, renderer: HtmlRenderer) -> None:
        board = self._board
        set_flags(board.widget, ended=view.over)
        set_visible(board.graph_area, view.over)
        self._ledger.value = ledger_html(view, renderer) if view.over else ""
        if view.over:
            if self._graph is None:
                self._graph = HistoryGraph(self.tools, self._model.graph, self._on_replay, GRAPH_HEIGHT, once=True)
                board.graph_area.children = [self._graph.graph, self._graph.turning_points]
            self._graph.show(view, self._client.move_count, self._client.compute_history(), renderer.narrator)
        elif self._graph:
            self._graph.cancel()

    def _show_action_buttons(self, view: View, renderer: HtmlRenderer) -> None:
        say = self.tools.say
        client = self._client
        actions = []
        handover = []
        if view.to_move is None:
            if self._on_new_game:
                actions.append(ButtonSpec(say("new_game"), self._on_new_game, "dy-play-again"))
            if self._on_replay:
                actions.append(ButtonSpec(say("history.watch"), partial(self._on_replay, 0), "dy-watch-replay"))
        elif client.status in ("stuck", "slow") and client.controls_bots:
            actions.append(ButtonSpec(say("steady_moves"), client.stand_in, "dy-primary dy-stand-in"))
        elif client.status == "hand_over":
            # No other button is ever in this place, so a stray click cannot reveal a hand.
            label = say("show_cards", who=renderer.names[view.to_move])
            handover.append(ButtonSpec(label, client.hand_over, "dy-unlock dy-primary"))
        self._action_buttons.show(actions)
        self._handover_button.show(handover)
        set_visible(self._board.handover_area, handover)

    def _status_html(self, view: View, renderer: HtmlRenderer) -> Html:
        say = self.tools.say
        client = self._client
        if view.to_move is None:
            return winner_html(view, renderer) + (tag("i", say("practice")) if client.is_practice else "")
        key: str = client.status
        if client.may_move:
            key = "table.your_turn" if view.to_move == client.viewer else "table.named_turn"
        elif key == "thinking" and self._first_game_notes.is_open and self._reading_turn == client.turn:
            key = "waits_for_reader"
        elif key == "thinking" and (question := view.question) and question.id:
            key = "table.choosing_in_secret" if question.is_secret else "table.choosing"
            return join(say(key, who=renderer.names[view.to_move], rule=renderer.narrator.action_name(question.action)))
        return join(say(key, who=renderer.names[view.to_move]))

    def _hide_hints(self) -> None:
        if self._hint_job:
            self._hint_job.cancel()
        self._show_hints("")

    def _show_hints(self, content: str) -> None:
        self._hints.value = content
        set_visible(self._board.notes, content)
        set_flags(self._board.widget, with_note=content or self._first_game_notes.is_open)

    def _toggle_hints(self) -> None:
        """Starts computing hints, or hides those that are shown."""

        def show(found: Sequence[GradedHint]) -> None:
            hints = hints_html(view, found, self._board.renderer_for(view))
            self._show_hints(tag("div", hints, data_news="hint"))

        if self._hints.value:
            self._hide_hints()
        elif not self._client.refresh() and self._client.may_move and self._client.allows_hints:
            self._menu.close()
            view = self._client.view
            self._show_hints(self.tools.say("working"))
            self._hint_job = Job(compute_hints(view), show)
            self.tools.background.start(self._hint_job)

    def static_html(self) -> Html:
        """The position, with no hand that another person at this screen may not see."""
        return game_html(self._client.static_view, self.tools.lang, self._client.viewer)
