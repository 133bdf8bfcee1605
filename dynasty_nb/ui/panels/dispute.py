"""One dispute: the same position, cards and dice under each reading, side by side."""

from __future__ import annotations

from functools import partial

from ...draw.pieces import Pieces, text
from ...draw.summaries import view_of_mover
from ...engine.game import Game
from ...engine.rules import PathLike
from ...teach.disputes import contested_cities, dispute_named
from ...teach.stage import is_played_out
from ..board.bidding import why_not
from ..board.map_view import MapView
from ..kit.agreed import AgreedRules
from ..kit.buttons import Buttons, Choice
from ..kit.kit import Kit
from ..kit.panel import Panel
from . import dispute_text


class _Column:
    def __init__(self, kit: Kit, wording: str) -> None:
        self.map, self.outcome, self.turn = MapView(kit), kit.html("", "dy-outcome"), kit.html("", "dy-turn")
        self.moves, self.choose = Buttons(kit, "dy-row"), Buttons(kit, "dy-row", once=False)
        parts = [self.choose.box, self.map.widget, self.turn, self.moves.box, self.outcome]
        self.widget = kit.box([kit.html(wording), kit.box(parts, "dy-column")], "dy-reading")


class DisputePanel(Panel):
    """The readings of one switch, side by side."""

    def __init__(self, id: str, agreement: PathLike | None, lang: str | None) -> None:
        super().__init__(lang, "dispute")
        kit = self._kit
        self._dispute, self._agreed = dispute_named(id), AgreedRules(kit, agreement)
        self._agreement = self._agreed.agreement
        self._columns = [_Column(kit, wording) for wording in dispute_text.wordings(self._dispute, kit.lang)]
        kit.body.children = [
            self._agreed.widget,
            kit.html(dispute_text.background(self._dispute, kit.lang)),
            kit.row(kit.button("own_moves", self._restart), kit.button("show_example", self._show_example)),
            kit.box([column.widget for column in self._columns], "dy-readings"),
            kit.html(dispute_text.verdicts(self._dispute, kit.lang)),
        ]
        self._show_example()
        self._offer_readings(None)
        kit.follow(lambda: self._offer_readings(getattr(self._agreed.read(), self._dispute.id)), *self._agreed.sources)

    def _offer_readings(self, chosen: object) -> None:
        for column, value in zip(self._columns, self._dispute.readings, strict=True):
            label, classes = ("chosen", "dy-choose dy-chosen") if value == chosen else ("choose", "dy-choose")
            agree = partial(self._agreement.change, **{self._dispute.id: value})
            column.choose.show(
                [Choice(self._kit.say(label), agree, classes, self._kit.say("choose_tip", file=self._agreement.path))]
            )

    def _show_example(self) -> None:
        self._games = self._dispute.played(self._kit.lang)
        self._show({})

    def _restart(self) -> None:
        self._games = self._dispute.start(self._kit.lang)
        self._show({})

    def _is_open(self, game: Game) -> bool:
        return not is_played_out(game, self._dispute.tricks)

    def _play(self, source: Game, move: str) -> None:
        """Plays the move under every reading that is at the same turn; one that refuses it says why."""
        turn, refusals = (source.to_move, source.phase, source.tricks), {}
        for at, game in enumerate(self._games):
            if (game.to_move, game.phase, game.tricks) == turn:
                if refusal := why_not(view_of_mover(game), move, self._kit.lang):
                    refusals[at] = refusal
                else:
                    game.play(move)
        self._show(refusals)

    def _show(self, refusals: dict[int, tuple[str, str]]) -> None:
        for at, (column, game) in enumerate(zip(self._columns, self._games, strict=True)):
            pieces, is_open = Pieces.of(game, self._kit.lang), self._is_open(game)
            column.map.show(game.edition, game.owners, pieces.names)
            column.map.mark(ringed=contested_cities(self._games))
            column.outcome.value = dispute_text.outcome(game, self._games, self._kit.lang)
            turn = self._kit.say(f"turn_{game.phase}", who=pieces.names[game.to_move or 0]) if is_open else ""
            refused = f'<div class="dy-wrong">{pieces.with_rule(*refusals[at])}</div>' if at in refusals else ""
            column.turn.value = refused + text(turn)
            moves = game.legal_moves() if is_open else []
            column.moves.show(
                [Choice(pieces.narrator.move(move), partial(self._play, game, move), "dy-option") for move in moves]
            )

    def _picture(self) -> str:
        return dispute_text.whole(self._dispute, self._kit.lang)
