"""The table: a whole game, for any mix of people and bots. It draws what the session shows it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import ipywidgets as w

from ...bots.coach import Hint, Mistake
from ...draw.charts import coin_chart
from ...draw.pieces import image, text
from ...draw.summaries import game_html
from ...engine.game import Game
from ...files.saves import read_game
from ...files.workspace.autosaves import Saved
from ...session.background import Action
from ...session.session import Session
from ...text import explain
from ..board.board import Board
from ..kit.buttons import Buttons, Choice
from ..kit.kit import reveal
from ..kit.panel import Detour, Panel
from ..learn.rule_book import RuleBookPanel
from . import coaching

PACES = {"slow": 1.4, "usual": 0.6, "instant": 0.0}


class TablePanel(Panel):
    """A game at the table."""

    def __init__(
        self,
        session: Session,
        lang: str | None,
        *,
        suggest: bool = False,
        auto: bool = False,
        pace: float = PACES["usual"],
        offer_resume: bool = False,
        on_new_game: Action | None = None,
        warning: str = "",
    ) -> None:
        super().__init__(lang, "table")
        kit = self._kit
        self._session, self._suggest, self._shown_turn = session, suggest, 0
        paces = {kit.say(f"pace_{name}"): seconds for name, seconds in PACES.items()}
        paces |= {} if pace in paces.values() else {kit.say("pace_own", seconds=float(pace)): pace}
        self._pace = kit.watch(w.Dropdown(options=paces, value=pace), self._set_pace, "dy-pace")
        self._auto = w.Checkbox(auto, description=kit.say("auto"), indent=False, tooltip=kit.say("auto_tip"))
        self._status, self._advice = kit.html("", "dy-status"), kit.html("", "dy-advice")
        self._unsaved, self._ending = kit.html("", "dy-warning"), kit.html("", "dy-ending")
        self._offers, self._steps = Buttons(kit, "dy-column", "dy-offers"), Buttons(kit, "dy-row")
        self._undo_button = kit.button("undo", lambda: self._session.undo(), once=True)
        self._hint_button = kit.button("hint", self._hint)
        self._board = Board(kit, self._play, [self._offers.box, self._advice], [self._ending, self._steps.box])
        toolbar = [
            self._status,
            self._undo_button,
            self._hint_button,
            kit.button("rules", self._open_rule_book),
            kit.watch(self._auto, self._set_auto, "dy-auto"),
            self._pace,
            kit.button("new_game", on_new_game or self._new_game, once=True),
        ]
        home = kit.box([kit.box(toolbar, "dy-toolbar"), self._unsaved, self._board.widget], "dy-column")
        self._detour = Detour(kit, home)
        kit.body.children = [self._detour.widget]
        kit.on_close.append(lambda: self._session.stop())
        kit.warn(warning)
        self._resumable = kit.workspace.autosaves.worth_resuming(session.game) if offer_resume else None
        self._seat(session)

    @property
    def game(self) -> Game:
        """The game on the table."""
        return self._session.game

    def _seat(self, session: Session) -> None:
        self._session.stop()
        self._session = session
        self._set_pace()
        self._set_auto()
        session.start(self._kit.background, self._show, self._kit.workspace.autosaves)

    def _set_pace(self) -> None:
        self._session.pace = self._pace.value

    def _set_auto(self) -> None:
        self._session.auto = self._auto.value

    def _open_rule_book(self) -> None:
        self._detour.put(RuleBookPanel(self.game.rules, self.game.edition, self._kit.lang))

    def _new_game(self) -> None:
        self._resumable = None if self.game.over else self._kit.workspace.autosaves.worth_resuming(self.game)
        self._seat(self._session.rematch())

    def _resume(self, saved: Saved) -> None:
        game, notes = read_game(saved.path, self.game.rules.extras)
        session, self._resumable = Session.restored(game, notes, self._session.seats, saved.path), None
        self._seat(session)
        if notes.bots and session.notes.bots != notes.bots:
            self._kit.warn(self._kit.say("stand_in"))

    def _play(self, move: str) -> None:
        self._resumable = None
        self._session.play(move, self._shown_turn)

    def _show(self) -> None:
        kit, session, view = self._kit, self._session, self._session.view
        pieces, active, self._shown_turn = self._board.pieces(view), session.may_move, session.turn
        suggested = session.suggestion() if active and self._suggest else None
        self._board.show(view, active, suggested)
        self._advice.value = text(kit.say("suggestion", move=pieces.narrator.move(suggested))) if suggested else ""
        self._unsaved.value = (
            text(kit.say("unsaved", reason=explain(session.unsaved, kit.lang))) if session.unsaved else ""
        )
        self._undo_button.disabled, self._hint_button.disabled = not session.can_undo, not active
        offers, steps, mover = [], [], view.to_move
        if saved := self._resumable:
            label = kit.say("resume", game=saved.describe(kit.lang))
            offers.append(Choice(label, partial(self._resume, saved), "dy-resume dy-wide"))
        if mover is None:
            status = kit.say("won", names=[pieces.names[winner] for winner in view.winners])
            status += f" {kit.say('practice')}" if session.practice else ""
            self._board.tricks.value = image(coin_chart(view, pieces.names, kit.lang), kit.say("coin_chart"), 400)
            offers += [Choice(kit.say("review"), self._review, "dy-review dy-primary")] if session.people else []
        elif session.stuck:
            status = kit.say("stuck")
            steps.append(Choice(kit.say("steady_moves"), session.stand_in, "dy-primary dy-stand-in"))
            kit.warn(explain(session.stuck, kit.lang))
        elif session.waits_for_person and not active:
            status, label = (kit.say(key, who=pieces.names[mover]) for key in ("hand_over", "show_cards"))
            steps.append(Choice(label, session.hand_over, "dy-unlock dy-primary"))
        else:
            key = f"turn_{view.phase}" if active else "forced" if mover in session.people else "thinking"
            status = kit.say(key, who=pieces.names[mover])
        self._ending.value = coaching.standings_html(view, pieces) if view.over else ""
        self._offers.show(offers)
        self._steps.show(steps)
        reveal(self._steps.box, not view.over)
        self._status.value = f'<span role="status" data-moves="{len(self.game.moves)}">{text(status)}</span>'

    def _hint(self) -> None:
        def show(found: Sequence[Hint]) -> None:
            self._advice.value = coaching.hints_html(view, found, self._board.pieces(view))

        if self._session.may_move:
            view, self._advice.value = self._session.view, text(self._kit.say("working"))
            self._session.find_hints(show)

    def _review(self) -> None:
        def show(found: Sequence[tuple[Mistake, int]]) -> None:
            pieces = self._board.pieces(self._session.view)
            self._advice.value = text(self._kit.say("review_legend" if found else "no_mistakes"))
            labels = {mistake.number: coaching.mistake_text(mistake, seat, pieces) for mistake, seat in found}
            self._offers.show([Choice(label, partial(again, at), "dy-mistake dy-wide") for at, label in labels.items()])

        def again(moves: int) -> None:
            self._seat(self._session.replayed_from(moves))

        self._offers.show([])
        self._advice.value = text(self._kit.say("working"))
        self._session.find_mistakes(show)

    def _picture(self) -> str:
        return game_html(self._session.lasting_view, self._kit.lang)
