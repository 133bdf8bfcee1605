"""The table: a whole game, for any mix of people and bots. It draws what the session shows it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from ....bots.coach import Advice, Mistake
from ....engine.edition import Edition
from ....engine.errors import DynastyError
from ....engine.game import Game
from ....engine.view import View
from ....files.saves import Save, read_game
from ....match.jobs import Action
from ....match.match import Session
from ....match.seats import stand_ins
from ....render.charts import coin_chart
from ....render.fragments import Pieces, text
from ....render.html_repr import game_html
from ....render.svg import svg
from ....teach.previews import kind_asked
from ....teach.tutorial.first_game import fresh_seed, is_first_game
from ....text import explain, is_you
from ....text.narrator import shown_names
from ....workspace import Workspace
from ....workspace.autosaves import Saved
from ...widgets.board.board import Board
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Detour, Panel
from ..rule_book.panel import RuleBookPanel
from .first_game_notes import Explainer
from .game_over import ledger_html, verdict_html
from .hints_and_review import Review, hints_html
from .menu import Menu
from .saved_games import resume_choice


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
        resumable: Saved | None = None,
        on_new_game: Action | None = None,
        on_back: Action | None = None,
        warning: str = "",
        better: str | None = None,
    ) -> None:
        """A `pace` of None is the one last chosen. With `on_back`, the toolbar has a way back.

        `resumable` is offered until the first move. `better` is the review's move for the first decision.
        """
        super().__init__(lang, "table")
        kit = self._kit
        self._session, self._suggest, self._shown_turn = session, suggest, 0
        self._better, self._better_after = better, session.game.moves
        self._on_new_game = on_new_game or self._new_game
        self._menu = Menu(kit, pace, auto, self._follow_menu, self._on_new_game)
        self._advice, self._unsaved = kit.html("", "dy-advice"), kit.html("", "dy-warning")
        self._ending, self._chart = kit.html("", "dy-ending"), kit.html("", "dy-chart")
        self._steps, self._gate = Buttons(kit, "dy-column"), Buttons(kit, "dy-column")
        self._review = Review(kit, self._replay_decision, "review_legend")
        self._undo_button = kit.button("undo", lambda: self._session.undo(), once=True)
        self._hint_button = kit.button("hint", self._hint)
        put_away = kit.button("put_away", self._hint, "dy-quiet")
        self._board = board = Board(kit, self._play)
        board.tools.children = [
            *([kit.button("back", on_back, "dy-primary", once=True)] if on_back else []),
            *(self._undo_button, self._hint_button, kit.button("rules", self._open_rule_book)),
            *(self._menu.button, self._menu.widget),
        ]
        board.notes.children = [self._advice, put_away]
        self._explainer = Explainer(kit, lambda: self._session.hurry())
        board.dock.children += (self._explainer.widget,)
        board.gate.children = [self._gate.box, kit.html(text(kit.say("table.tab_first")), "dy-tip")]
        board.asking.children = [self._review.widget, self._steps.box, self._chart]
        board.summing_up.children = [self._ending]
        self._book = Detour(kit, kit.box([self._unsaved, board.widget], "dy-column"), keeps_panel=True)
        self._detour = Detour(kit, self._book.widget)
        kit.body.children = [self._detour.widget]
        kit.on_close.append(self._stop)
        self._resumable = resumable
        self._seat(session, warning)

    @property
    def game(self) -> Game:
        """The game on the table."""
        return self._session.game

    @property
    def _is_suggesting(self) -> bool:
        return self._suggest or is_first_game(self.game)

    def _stop(self) -> None:
        self._session.stop()

    def _give_up_session(self) -> tuple[Session, dict[str, Any]]:
        """The session and the table's options, for another table to go on with."""
        self._kit.on_close.remove(self._stop)
        self._stop()
        return self._session, {"suggest": self._suggest, "auto": self._menu.auto, "pace": self._menu.pace}

    def _go_on_from(self, earlier: Self) -> None:
        self._better, self._better_after = earlier._better, earlier._better_after
        self._explainer.go_on_from(earlier._explainer)
        self._show()
        self._review.go_on_from(earlier._review)
        move_table(earlier._detour, self._detour, self._kit.lang)

    def _shown_again(self) -> None:
        self._session.hide_hand()
        self._detour.shown_again()

    def _seat(self, session: Session, warning: str = "") -> None:
        self._stop()
        notes = stand_ins(
            session.seats, session.absent, shown_names(session.game.names, self._kit.lang), self._kit.lang
        )
        self._kit.warn(" ".join([warning, *notes]).strip())
        if (session.game.rules, session.game.edition) != (self.game.rules, self.game.edition):
            self._book.clear()
        self._session = session
        if is_first_game(session.game):
            self._explainer.begin(session.view)
        self._follow_menu()
        session.start(self._kit.background, self._show, self._kit.workspace.autosaves)

    def _follow_menu(self) -> None:
        self._session.pace = self._menu.pace
        self._board.set_pace(self._menu.pace)
        if self._session.auto != self._menu.auto:
            self._session.auto = self._menu.auto

    def _open_rule_book(self) -> None:
        if self._book.panel is None:
            self._book.put(RuleBookPanel(self.game.rules, self.game.edition, self._kit.lang))
        self._book.go_there()
        self._session.hide_hand()

    def _replay_decision(self, mistake: Mistake) -> None:
        """At a table of its own, so that this one keeps the finished game and its review."""
        session, back = self._session.replayed_from(mistake.number), self._detour.clear
        table = TablePanel(session, self._kit.lang, pace=self._menu.pace, on_back=back, better=mistake.better)
        self._detour.put(table, has_way_back=True)

    def _new_game(self) -> None:
        self._resumable = None if self.game.over else self._kit.workspace.autosaves.worth_resuming(self.game)
        self._seat(self._session.rematch())

    def _resume(self, saved: Saved) -> None:
        game, notes = read_game(saved.path, self.game.rules.extras)
        self._resumable = None
        self._seat(Session.restored(game, notes, self._session.seats, saved.path))

    def _play(self, move: str) -> None:
        self._resumable = None
        self._menu.close()
        self._explainer.learner_moved()
        self._session.play(move, self._shown_turn)

    def _show(self) -> None:
        kit, session, view = self._kit, self._session, self._session.view
        pieces, active, self._shown_turn = self._board.pieces(view), session.may_move, session.turn
        better = self._better if self.game.moves == self._better_after else None
        suggested = (session.suggestion() if self._is_suggesting else better) if active else None
        backs = view.hand_sizes[view.to_move] if session.people and view.to_move is not None else 0
        is_guided = is_first_game(self.game) and not view.over
        session.linger = self._board.show(view, active, suggested, backs=backs)
        session.linger += self._explainer.show(view if is_guided else None)
        self._advice.value = ""
        self._unsaved.value = (
            text(kit.say("unsaved", reason=explain(session.unsaved, kit.lang))) if session.unsaved else ""
        )
        self._undo_button.disabled, self._hint_button.disabled = not session.can_undo, not active
        self._ending.value = ledger_html(view, pieces) if view.over else ""
        self._chart.value = svg(coin_chart(view, pieces.names, kit.lang)) if view.over else ""
        self._review.offer(session)
        self._offer_steps(view, pieces)
        status = self._status(view, pieces, suggested)
        self._board.status.value = f'<span role="status" data-moves="{len(self.game.moves)}">{status}</span>'

    def _offer_steps(self, view: View, pieces: Pieces) -> None:
        kit, session, steps, gate = self._kit, self._session, [], []
        if view.to_move is None:
            steps.append(Choice(kit.say("new_game"), self._on_new_game, "dy-play-again"))
        elif session.stuck:
            steps.append(Choice(kit.say("steady_moves"), session.stand_in, "dy-primary dy-stand-in"))
            kit.warn(explain(session.stuck, kit.lang))
        elif session.waits_for_person and not session.may_move:
            # The gate is where no other button ever is, so no stray click on one of those shows a hand.
            label = kit.say("show_cards", who=pieces.names[view.to_move])
            gate.append(Choice(label, session.hand_over, "dy-unlock dy-primary"))
        if saved := self._resumable:
            steps.append(resume_choice(kit, saved, self._resume))
        self._steps.show(steps)
        self._gate.show(gate)

    def _status(self, view: View, pieces: Pieces, suggested: str | None) -> str:
        say, session = self._kit.say, self._session
        if view.to_move is None:
            return verdict_html(view, pieces) + (f"<i>{text(say('practice'))}</i>" if session.practice else "")
        who = pieces.names[view.to_move]
        if session.may_move:
            status = say("table.your_turn" if is_you(who) else "table.named_turn", who=who)
            if suggested:
                source = "suggestion" if self._is_suggesting else "review_suggests"
                status += " " + say(source, move=pieces.narrator.move(suggested, kind_asked(view)))
            return text(status)
        waiting_for = "forced" if view.to_move in session.people else "thinking"
        return text(
            say("stuck" if session.stuck else "hand_over" if session.waits_for_person else waiting_for, who=who)
        )

    def _hint(self) -> None:
        """A second click puts the hint away."""

        def show(found: Sequence[Advice]) -> None:
            if self._advice.value:
                self._advice.value = f'<div role="status">{hints_html(view, found, self._board.pieces(view))}</div>'

        if self._advice.value:
            self._advice.value = ""
        elif self._session.may_move:
            self._menu.close()
            view, self._advice.value = self._session.view, text(self._kit.say("working"))
            self._session.find_hints(show)

    def _picture(self) -> str:
        return game_html(self._session.lasting_view, self._kit.lang)


def first_session(lang: str) -> Session:
    """The learner and two bots, on the short timeline: the first game that was left unfinished, or else a new one."""
    for saved in Workspace.here().autosaves.recent():
        if (
            saved.unfinished
            and isinstance(saved.save, Save)
            and is_first_game(saved.save)
            and not saved.notes.may_be_copy
        ):
            with suppress(DynastyError):  # the list of saved games tells what is wrong with it
                return Session.restored(*read_game(saved.path), resumed=saved.path)
    return Session.new(3, None, Edition.short(), fresh_seed(), lang)


def move_table(earlier: Detour, detour: Detour, lang: str) -> None:
    """If a game is being played in a panel's detour, it goes on in the same panel in another language."""
    if isinstance(earlier.panel, TablePanel):
        session, options = earlier.panel._give_up_session()
        detour.put(table := TablePanel(session, lang, on_back=detour.clear, **options), has_way_back=True)
        table._go_on_from(earlier.panel)
