"""The table: a whole game, for any mix of people and bots. It draws what the session shows it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from ....bots.coach import GradedHint, Mistake
from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....engine.game import Game
from ....engine.view import View
from ....files.saves import SaveData, read_game
from ....match.jobs import Callback
from ....match.match import Session
from ....match.seats import substitute_bot_warnings
from ....render.charts import draw_coin_chart
from ....render.fragments import HtmlRenderer, text
from ....render.html_repr import game_html
from ....render.svg import render_svg
from ....teach.previews import target_kind
from ....teach.tutorial.first_game import is_first_game, new_first_game_seed
from ....text import format_error, is_you
from ....text.narrator import display_names
from ....workspace import Workspace
from ....workspace.autosaves import SavedGame
from ...widgets.board.board import BoardWidget
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.panel import Panel, SubpageSlot
from ..rule_book.panel import RuleBookPanel
from .first_game_notes import FirstGameNotes
from .game_over import ledger_html, winner_html
from .hints_and_review import ReviewWidget, hints_html
from .menu import TableMenu
from .saved_games import resume_button


class TablePanel(Panel):
    """A game at the table."""

    def __init__(
        self,
        session: Session,
        lang: str | None,
        *,
        suggest: bool = False,
        auto: bool = False,
        pace: float | None = None,
        resumable: SavedGame | None = None,
        on_new_game: Callback | None = None,
        on_back: Callback | None = None,
        warning: str = "",
        better: str | None = None,
    ) -> None:
        """A `pace` of None is the one last chosen. With `on_back`, the toolbar has a way back.

        `resumable` is offered until the first move. `better` is the review's move for the first decision.
        """
        super().__init__(lang, "table")
        tools = self._tools
        self._session = session
        self._suggest = suggest
        self._shown_turn = 0
        self._review_move = better
        self._review_position = session.game.moves
        self._on_new_game = on_new_game or self._new_game
        self._menu = TableMenu(tools, pace, auto, self._apply_menu_settings, self._on_new_game)
        self._hints = tools.html("", "dy-advice")
        self._save_warning = tools.html("", "dy-warning")
        self._ledger = tools.html("", "dy-ending")
        self._chart = tools.html("", "dy-chart")
        self._action_buttons = ButtonGroup(tools, "dy-column")
        self._handover_button = ButtonGroup(tools, "dy-column")
        self._review = ReviewWidget(tools, self._replay_decision, "review_legend")
        self._undo_button = tools.button("undo", lambda: self._session.undo(), once=True)
        self._hint_button = tools.button("hint", self._toggle_hints)
        put_away = tools.button("put_away", self._toggle_hints, "dy-quiet")
        self._board = board = BoardWidget(tools, self._play)
        board.toolbar.children = [
            *([tools.button("back", on_back, "dy-primary", once=True)] if on_back else []),
            *(self._undo_button, self._hint_button, tools.button("rules", self._open_rule_book)),
            *(self._menu.button, self._menu.widget),
        ]
        board.notes.children = [self._hints, put_away]
        self._first_game_notes = FirstGameNotes(tools, lambda: self._session.hurry())
        board.dock.children += (self._first_game_notes.widget,)
        board.handover_area.children = [
            self._handover_button.widget,
            tools.html(text(tools.say("table.tab_first")), "dy-tip"),
        ]
        board.controls.children = [self._review.widget, self._action_buttons.widget, self._chart]
        board.summary.children = [self._ledger]
        self._rule_book_page = SubpageSlot(
            tools, tools.box([self._save_warning, board.widget], "dy-column"), keeps_panel=True
        )
        self._subpage = SubpageSlot(tools, self._rule_book_page.widget)
        tools.body.children = [self._subpage.widget]
        tools.on_close.append(self._stop)
        self._resumable = resumable
        self._attach_session(session, warning)

    @property
    def game(self) -> Game:
        """The game on the table."""
        return self._session.game

    @property
    def _is_suggesting(self) -> bool:
        return self._suggest or is_first_game(self.game)

    def _stop(self) -> None:
        self._session.stop()

    def _release_session(self) -> tuple[Session, dict[str, Any]]:
        """The session and the table's options, for another table to go on with."""
        self._tools.on_close.remove(self._stop)
        self._stop()
        return self._session, {"suggest": self._suggest, "auto": self._menu.auto, "pace": self._menu.pace}

    def _go_on_from(self, earlier: Self) -> None:
        self._review_move = earlier._review_move
        self._review_position = earlier._review_position
        self._first_game_notes.go_on_from(earlier._first_game_notes)
        self._show()
        self._review.go_on_from(earlier._review)
        transfer_table(earlier._subpage, self._subpage, self._tools.lang)

    def _shown_again(self) -> None:
        self._session.hide_hand()
        self._subpage.notify_shown()

    def _attach_session(self, session: Session, warning: str = "") -> None:
        self._stop()
        notes = substitute_bot_warnings(
            session.seats, session.absent, display_names(session.game.names, self._tools.lang), self._tools.lang
        )
        self._tools.show_alert(" ".join([warning, *notes]).strip())
        if (session.game.rules, session.game.edition) != (self.game.rules, self.game.edition):
            self._rule_book_page.clear()
        self._session = session
        if is_first_game(session.game):
            self._first_game_notes.reset(session.view)
        self._apply_menu_settings()
        session.start(self._tools.background, self._show, self._tools.workspace.autosaves)

    def _apply_menu_settings(self) -> None:
        self._session.pace = self._menu.pace
        self._board.set_pace(self._menu.pace)
        if self._session.auto != self._menu.auto:
            self._session.auto = self._menu.auto

    def _open_rule_book(self) -> None:
        if self._rule_book_page.panel is None:
            self._rule_book_page.put(RuleBookPanel(self.game.rules, self.game.edition, self._tools.lang))
        self._rule_book_page.show_subpage()
        self._session.hide_hand()

    def _replay_decision(self, mistake: Mistake) -> None:
        """At a table of its own, so that this one keeps the finished game and its review."""
        session = self._session.replayed_from(mistake.number)
        back = self._subpage.clear
        table = TablePanel(session, self._tools.lang, pace=self._menu.pace, on_back=back, better=mistake.better)
        self._subpage.put(table, has_way_back=True)

    def _new_game(self) -> None:
        self._resumable = None if self.game.over else self._tools.workspace.autosaves.find_resumable(self.game)
        self._attach_session(self._session.rematch())

    def _resume(self, saved: SavedGame) -> None:
        game, notes = read_game(saved.path, self.game.rules.extras)
        self._resumable = None
        self._attach_session(Session.restored(game, notes, self._session.seats, saved.path))

    def _play(self, move: str) -> None:
        self._resumable = None
        self._menu.close()
        self._first_game_notes.on_player_move()
        self._session.play(move, self._shown_turn)

    def _show(self) -> None:
        tools = self._tools
        session = self._session
        view = self._session.view
        pieces = self._board.renderer_for(view)
        active = session.may_move
        self._shown_turn = session.turn
        better = self._review_move if self.game.moves == self._review_position else None
        suggested = (session.suggestion() if self._is_suggesting else better) if active else None
        backs = view.hand_sizes[view.to_move] if session.people and view.to_move is not None else 0
        is_guided = is_first_game(self.game) and not view.over
        session.linger = self._board.show(view, active, suggested, backs=backs)
        session.linger += self._first_game_notes.show(view if is_guided else None)
        self._hints.value = ""
        self._save_warning.value = (
            text(tools.say("unsaved", reason=format_error(session.unsaved, tools.lang))) if session.unsaved else ""
        )
        self._undo_button.disabled = not session.can_undo
        self._hint_button.disabled = not active
        self._ledger.value = ledger_html(view, pieces) if view.over else ""
        self._chart.value = render_svg(draw_coin_chart(view, pieces.names, tools.lang)) if view.over else ""
        self._review.reset(session)
        self._show_action_buttons(view, pieces)
        status = self._status_html(view, pieces, suggested)
        self._board.status.value = f'<span role="status" data-moves="{len(self.game.moves)}">{status}</span>'

    def _show_action_buttons(self, view: View, pieces: HtmlRenderer) -> None:
        tools = self._tools
        session = self._session
        steps = []
        gate = []
        if view.to_move is None:
            steps.append(ButtonSpec(tools.say("new_game"), self._on_new_game, "dy-play-again"))
        elif session.stuck:
            steps.append(ButtonSpec(tools.say("steady_moves"), session.stand_in, "dy-primary dy-stand-in"))
            tools.show_alert(format_error(session.stuck, tools.lang))
        elif session.waits_for_person and not session.may_move:
            # The gate is where no other button ever is, so no stray click on one of those shows a hand.
            label = tools.say("show_cards", who=pieces.names[view.to_move])
            gate.append(ButtonSpec(label, session.hand_over, "dy-unlock dy-primary"))
        if saved := self._resumable:
            steps.append(resume_button(tools, saved, self._resume))
        self._action_buttons.show(steps)
        self._handover_button.show(gate)

    def _status_html(self, view: View, pieces: HtmlRenderer, suggested: str | None) -> str:
        say = self._tools.say
        session = self._session
        if view.to_move is None:
            return winner_html(view, pieces) + (f"<i>{text(say('practice'))}</i>" if session.practice else "")
        who = pieces.names[view.to_move]
        if session.may_move:
            status = say("table.your_turn" if is_you(who) else "table.named_turn", who=who)
            if suggested:
                source = "suggestion" if self._is_suggesting else "review_suggests"
                status += " " + say(source, move=pieces.narrator.format_move(suggested, target_kind(view)))
            return text(status)
        waiting_for = "forced" if view.to_move in session.people else "thinking"
        return text(
            say("stuck" if session.stuck else "hand_over" if session.waits_for_person else waiting_for, who=who)
        )

    def _toggle_hints(self) -> None:
        """A second click puts the hint away."""

        def show(found: Sequence[GradedHint]) -> None:
            if self._hints.value:
                self._hints.value = (
                    f'<div role="status">{hints_html(view, found, self._board.renderer_for(view))}</div>'
                )

        if self._hints.value:
            self._hints.value = ""
        elif self._session.may_move:
            self._menu.close()
            view = self._session.view
            self._hints.value = text(self._tools.say("working"))
            self._session.find_hints(show)

    def _picture(self) -> str:
        return game_html(self._session.lasting_view, self._tools.lang)


def first_game_session(lang: str) -> Session:
    """The learner and two bots, on the short timeline: the first game that was left unfinished, or else a new one."""
    for saved in Workspace.current().autosaves.recent():
        if (
            saved.is_unfinished
            and isinstance(saved.save, SaveData)
            and is_first_game(saved.save)
            and not saved.metadata.may_be_copy
        ):
            with suppress(DynastyError):  # the list of saved games tells what is wrong with it
                return Session.restored(*read_game(saved.path), resumed=saved.path)
    return Session.new(3, None, Edition.short(), new_first_game_seed(), lang)


def transfer_table(earlier: SubpageSlot, subpage: SubpageSlot, lang: str) -> None:
    """If a game is being played in a panel's detour, it goes on in the same panel in another language."""
    if isinstance(earlier.panel, TablePanel):
        session, options = earlier.panel._release_session()
        subpage.put(table := TablePanel(session, lang, on_back=subpage.clear, **options), has_way_back=True)
        table._go_on_from(earlier.panel)
