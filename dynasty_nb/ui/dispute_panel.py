"""One dispute: the same position, cards and dice under each reading, side by side."""

from __future__ import annotations

from functools import partial

from ..draw.pieces import Pieces, text
from ..engine.files import PathLike
from ..engine.game import Game
from ..teach.disputes import contested_cities, dispute_named
from ..teach.stage import is_played_out
from . import dispute_text
from .agreement_file import AgreementFile
from .bidding import why_not
from .buttons import Buttons, Choice
from .map_view import MapView
from .panel import Panel


class _Column:
    def __init__(self, panel: Panel, wording: str) -> None:
        self.map, self.outcome, self.turn = MapView(panel), panel._html("", "dy-outcome"), panel._html("", "dy-turn")
        self.moves, self.choose = Buttons(panel, "dy-row"), Buttons(panel, "dy-row", once=False)
        parts = [self.choose.box, self.map.widget, self.turn, self.moves.box, self.outcome]
        self.widget = panel._box([panel._html(wording), panel._box(parts, "dy-column")], "dy-reading")


class DisputePanel(Panel):
    def __init__(self, id: str, agreement: PathLike | None, lang: str | None) -> None:
        super().__init__(lang, "dispute")
        self._dispute, self._agreement = dispute_named(id), AgreementFile.at(agreement)
        self._columns = [_Column(self, wording) for wording in dispute_text.wordings(self._dispute, self._lang)]
        self._body.children = [
            self._html(dispute_text.background(self._dispute, self._lang)),
            self._row(self._button("own_moves", self._restart), self._button("show_example", self._show_example)),
            self._box([column.widget for column in self._columns], "dy-readings"),
            self._html(dispute_text.verdicts(self._dispute, self._lang)),
        ]
        self._agreement.listeners.add(self)
        self._show_example()
        self._offer_readings(None)
        self._agreement_changed()

    def _agreement_changed(self) -> None:
        self._guarded(lambda: self._offer_readings(getattr(self._agreement.rules, self._dispute.id)))

    def _offer_readings(self, chosen: object) -> None:
        for column, value in zip(self._columns, self._dispute.readings, strict=True):
            label, classes = ("chosen", "dy-choose dy-chosen") if value == chosen else ("choose", "dy-choose")
            agree = partial(self._agreement.change, **{self._dispute.id: value})
            column.choose.show(
                [Choice(self._say(label), agree, classes, self._say("choose_tip", file=self._agreement.path))]
            )

    def _show_example(self) -> None:
        self._games = self._dispute.played(self._lang)
        self._show({})

    def _restart(self) -> None:
        self._games = self._dispute.start(self._lang)
        self._show({})

    def _is_open(self, game: Game) -> bool:
        return not is_played_out(game, self._dispute.tricks)

    def _play(self, source: Game, move: str) -> None:
        """Plays the move under every reading that is at the same turn; one that refuses it says why."""
        turn, refusals = (source.to_move, source.phase, source.tricks), {}
        for at, game in enumerate(self._games):
            if (game.to_move, game.phase, game.tricks) == turn:
                if refusal := why_not(game._state, move, self._lang):
                    refusals[at] = refusal
                else:
                    game.play(move)
        self._show(refusals)

    def _show(self, refusals: dict[int, tuple[str, str]]) -> None:
        for at, (column, game) in enumerate(zip(self._columns, self._games, strict=True)):
            pieces, is_open = Pieces(game._state.setup, game.names, self._lang), self._is_open(game)
            column.map.show(game.edition, game.owners, marked=contested_cities(self._games))
            column.outcome.value = dispute_text.outcome(game, self._games, self._lang)
            turn = self._say(f"turn_{game.phase}", who=pieces.names[game.to_move or 0]) if is_open else ""
            refused = f'<div class="dy-wrong">{pieces.with_rule(*refusals[at])}</div>' if at in refusals else ""
            column.turn.value = refused + text(turn)
            moves = game.legal_moves() if is_open else []
            column.moves.show(
                [Choice(pieces.narrator.move(move), partial(self._play, game, move), "dy-option") for move in moves]
            )

    def _picture(self) -> str:
        return dispute_text.whole(self._dispute, self._lang)
