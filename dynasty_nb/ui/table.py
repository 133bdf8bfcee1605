"""The table: a whole game, for any mix of people and bots."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import ipywidgets as w

from .. import bots
from ..bots.coach import Hint, Mistake
from ..draw.charts import coin_chart
from ..draw.pieces import image, text
from ..draw.summaries import game_html
from ..engine.errors import DynastyError
from ..engine.game import Game
from ..engine.record import Record, load_game
from ..text import explain
from . import coaching
from .autosave import Autosave, Saved, recent_saves
from .board import Board
from .buttons import Buttons, Choice
from .panel import Action, Detour, Panel, reveal
from .rule_book_panel import RuleBookPanel
from .sitting import Sitting

PACES = {"slow": 1.4, "usual": 0.6, "instant": 0.0}


class TablePanel(Panel):
    def __init__(
        self,
        sitting: Sitting,
        lang: str | None,
        *,
        suggest: bool = False,
        pace: float = PACES["usual"],
        offer_resume: bool = False,
        resumed: Path | None = None,
        on_new_game: Action | None = None,
    ) -> None:
        super().__init__(lang, "table")
        self._suggest = suggest
        paces = {self._say(f"pace_{name}"): seconds for name, seconds in PACES.items()}
        paces |= {} if pace in paces.values() else {self._say("pace_own", seconds=float(pace)): pace}
        self._pace = w.Dropdown(options=paces, value=pace).add_class("dy-pace")
        self._auto = w.Checkbox(
            sitting.auto, description=self._say("auto"), indent=False, tooltip=self._say("auto_tip")
        )
        self._status, self._advice = self._html("", "dy-status"), self._html("", "dy-advice")
        self._unsaved, self._ending = self._html("", "dy-warning"), self._html("", "dy-ending")
        self._offers, self._steps = Buttons(self, "dy-column", "dy-offers"), Buttons(self, "dy-row")
        self._undo_button, self._hint_button = (
            self._button("undo", self._undo, once=True),
            self._button("hint", self._hint),
        )
        self._board = Board(self, self._play, [self._offers.box, self._advice], [self._ending, self._steps.box])
        toolbar = [
            self._status,
            self._undo_button,
            self._hint_button,
            self._button("rules", lambda: self._detour.put(RuleBookPanel(self.game._state.setup, self._lang))),
            self._watch(self._auto, self._refresh, "dy-auto"),
            self._pace,
            self._button("new_game", on_new_game or self._new_game, once=True),
        ]
        home = self._box([self._box(toolbar, "dy-toolbar"), self._unsaved, self._board.widget], "dy-column")
        self._detour = Detour(self, home)
        self._body.children = [self._detour.widget]
        self._resumable = self._worth_resuming(sitting.game) if offer_resume else None
        self._seat(sitting, resumed)

    @property
    def game(self) -> Game:
        """The game on the table."""
        return self._sitting.game

    def _worth_resuming(self, game: Game) -> Saved | None:
        """The latest unfinished game, or better, the latest of those with the same players and rules."""

        def is_alike(record: object) -> bool:
            wanted = game.rules.changes() | {"extras": [extra.id for extra in game.rules.extras]}
            return (
                isinstance(record, Record)
                and (*record.players,) == game.names
                and record.rules | wanted == record.rules
            )

        saves = [saved for saved in recent_saves() if saved.unfinished]
        return next((saved for saved in saves if is_alike(saved.record)), saves[0] if saves else None)

    def _seat(self, sitting: Sitting, resumed: Path | None = None) -> None:
        self._sitting, self._autosave = sitting, Autosave(resumed)
        self._unlocked: int | None = None  # the person who has said that they are the one at the screen
        self._worth_saving = bool(sitting.game.moves) or not sitting.people
        self._moved()

    def _new_game(self) -> None:
        game = self.game
        self._resumable = None if game.over else self._worth_resuming(game)
        self._seat(Sitting(Game(game.names, game.rules, game.edition), self._sitting.seats))

    def _resume(self, saved: Saved) -> None:
        game, notes = load_game(saved.path, self.game.rules.extras)
        sitting, self._resumable = Sitting.restored(game, notes, self._sitting.seats), None
        self._seat(sitting, saved.path)
        if notes.bots and sitting.notes.bots != notes.bots:
            self._warn(self._say("stand_in"))

    def _play(self, move: str) -> None:
        if self.game._state.log is not self._shown_log:
            self._warn(self._say("outdated"))
        else:
            self.game.play(move)
            self._worth_saving, self._resumable = True, None
        self._moved()

    def _undo(self) -> None:
        self._sitting.undo()
        self._moved()

    def _moved(self) -> None:
        try:
            if self._worth_saving:
                self._autosave.write(self._sitting)
            self._unsaved.value = ""
        except DynastyError as failure:
            self._unsaved.value = text(self._say("unsaved", reason=explain(failure, self._lang)))
        self._refresh()

    def _refresh(self) -> None:
        sitting, game = self._sitting, self.game
        sitting.auto, self._shown_log = self._auto.value, game._state.log
        self._turn = turn = object()  # answers that come back for an earlier turn are dropped
        self._show()
        if not game.over and not sitting.waits_for_person:
            think = sitting.thinker()

            def outcome() -> str | DynastyError:
                try:
                    return think()
                except DynastyError as failure:
                    return failure

            self._background(outcome, partial(self._bot_moves, turn), pause=self._pace.value)

    def _bot_moves(self, turn: object, move: str | DynastyError) -> None:
        if turn is not self._turn:
            return
        if self.game._state.log is self._shown_log:
            try:
                if isinstance(move, DynastyError):
                    raise move
                self.game.play(move)
            except DynastyError:
                self._status.value = text(self._say("stuck"))
                self._steps.show([Choice(self._say("steady_moves"), self._steady_moves, "dy-primary dy-stand-in")])
                raise
        self._moved()

    def _steady_moves(self) -> None:
        self._bot_moves(self._turn, self._suggestion())

    def _suggestion(self) -> str:
        return bots.make("steady").choose(self.game.view(self.game._state.to_move))

    def _show(self) -> None:
        sitting, game, people = self._sitting, self.game, self._sitting.people
        pieces, mover, waiting = self._board.pieces(game), game.to_move, sitting.waits_for_person
        if len(people) == 1:
            self._unlocked = people[0]
        elif waiting and mover != self._unlocked:
            self._unlocked = None
        active = waiting and mover == self._unlocked
        suggested = self._suggestion() if active and self._suggest else None
        self._board.show(
            game, self._unlocked if mover is not None and (active or len(people) == 1) else None, active, suggested
        )
        self._advice.value = text(self._say("suggestion", move=pieces.narrator.move(suggested))) if suggested else ""
        self._undo_button.disabled, self._hint_button.disabled = not sitting.can_undo, not active
        offers, steps = [], []
        if saved := self._resumable:
            label = self._say("resume", game=saved.describe(self._lang))
            offers.append(Choice(label, partial(self._resume, saved), "dy-resume dy-wide"))
        if mover is None:
            status = self._say("won", names=[pieces.names[winner] for winner in game.winners])
            status += f" {self._say('practice')}" if sitting.practice else ""
            self._board.tricks.value = image(coin_chart(game, pieces.names, self._lang), self._say("coin_chart"), 400)
            offers += [Choice(self._say("review"), self._review, "dy-review dy-primary")] if people else []
        elif waiting and not active:
            status = self._say("hand_over", who=pieces.names[mover])
            steps.append(Choice(self._say("show_cards", who=pieces.names[mover]), self._unlock, "dy-unlock dy-primary"))
        else:
            key = f"turn_{game.phase}" if waiting else "forced" if mover in people else "thinking"
            status = self._say(key, who=pieces.names[mover])
        self._ending.value = coaching.standings_html(game, pieces) if game.over else ""
        self._offers.show(offers)
        self._steps.show(steps)
        reveal(self._steps.box, not game.over)
        self._status.value = f'<span role="status" data-moves="{len(game.moves)}">{text(status)}</span>'

    def _unlock(self) -> None:
        self._unlocked = self.game.to_move
        self._show()

    def _hint(self) -> None:
        def show(found: Sequence[Hint]) -> None:
            if turn is self._turn:
                self._advice.value = coaching.hints_html(game, found, self._board.pieces(game))

        turn, game = self._turn, self.game.copy()
        if game.to_move is not None and game.to_move == self._unlocked:
            self._advice.value = text(self._say("working"))
            self._background(partial(bots.hints, game.view(game.to_move)), show)

    def _review(self) -> None:
        def work() -> list[tuple[Mistake, int]]:
            found = [(mistake, seat) for seat in people for mistake in bots.review(game, seat)]
            return sorted(found, key=lambda pair: -pair[0].loss)[:3]

        def show(found: list[tuple[Mistake, int]]) -> None:
            if turn is self._turn:
                pieces = self._board.pieces(game)
                self._advice.value = text(self._say("review_legend" if found else "no_mistakes"))
                labels = {mistake.number: coaching.mistake_text(mistake, seat, pieces) for mistake, seat in found}
                self._offers.show(
                    [Choice(label, partial(again, at), "dy-mistake dy-wide") for at, label in labels.items()]
                )

        def again(moves: int) -> None:
            self._seat(Sitting(game._after(game.moves[:moves]), self._sitting.seats, practice=True))

        turn, game, people = self._turn, self.game.copy(), self._sitting.people
        self._offers.show([])
        self._advice.value = text(self._say("working"))
        self._background(work, show)

    def _picture(self) -> str:
        people = self._sitting.people
        return game_html(self.game, self._lang, people[0] if len(people) == 1 else None)
