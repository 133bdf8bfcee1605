"""One dispute: the same position, cards and dice under each reading, side by side."""

from __future__ import annotations

from functools import partial

from ....engine.game import Game
from ....engine.rules import PathLike
from ....render.fragments import Pieces, faint, text
from ....render.html_repr import view_of_mover
from ....teach.tutorial.disputes import dispute_named
from ....teach.tutorial.scenarios import is_played_out
from ...widgets.board.bidding import why_not
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Panel
from ...widgets.rules_source import AgreedRules
from ...widgets.tools import Kit, reveal
from . import dispute_html


class _Column:
    def __init__(self, kit: Kit, wording: str) -> None:
        self.outcome, self.turn = kit.html("", "dy-outcome"), kit.html("", "dy-turn")
        self.moves, self.choose = Buttons(kit, "dy-row"), Buttons(kit, "dy-row", once=False)
        self.played = kit.box([self.turn, self.moves.box, self.outcome], "dy-column")
        self.widget = kit.box([kit.html(wording), kit.box([self.choose.box, self.played], "dy-column")], "dy-reading")


class DisputePanel(Panel):
    """The readings of one switch, side by side."""

    def __init__(self, id: str, agreement: PathLike | None, lang: str | None, story: bool = True) -> None:
        """Without its `story`, it shows no position until the user asks to try moves."""
        super().__init__(lang, "dispute")
        kit = self._kit
        self._dispute, self._agreed = dispute_named(id), AgreedRules(kit, agreement)
        self._agreement = self._agreed.agreement
        self._columns = [_Column(kit, wording) for wording in dispute_html.wordings(self._dispute, kit.lang)]
        self._story, self._undecided = story, kit.html("", "dy-undecided")
        self._tools = Buttons(kit, "dy-row", once=False)
        kit.body.children = [
            self._agreed.widget,
            kit.html(dispute_html.background(self._dispute, kit.lang) if story else "", "dy-prose"),
            kit.box([column.widget for column in self._columns], "dy-readings"),
            kit.row(self._tools.box, self._undecided),
            kit.html(dispute_html.verdicts_html(self._dispute, kit.lang) if story else "", "dy-prose", "dy-matters"),
        ]
        self._show_example()
        self._offer_readings(None)
        kit.follow(self._catch_up, *self._agreed.sources)

    def _catch_up(self) -> None:
        value = getattr(self._agreed.read(), self._dispute.id)
        self._offer_readings(value if self._dispute.id in self._agreement.decided() else None)

    def _offer_readings(self, chosen: object) -> None:
        self._undecided.value = faint(self._kit.say("not_chosen")) if chosen is None else ""
        for column, value in zip(self._columns, self._dispute.readings, strict=True):
            label, classes = ("chosen", "dy-choose dy-chosen") if value == chosen else ("choose", "dy-choose")
            agree = partial(self._agreement.change, **{self._dispute.id: value})
            column.choose.show(
                [Choice(self._kit.say(label), agree, classes, self._kit.say("choose_tip", file=self._agreement.path))]
            )

    def _show_example(self) -> None:
        self._tools.show([Choice(self._kit.say("own_moves"), self._restart, "dy-own_moves")])
        for column in self._columns:
            reveal(column.played, self._story)
        if self._story:
            self._games = self._dispute.played(self._kit.lang)
            self._show({})

    def _restart(self) -> None:
        say, back = self._kit.say, "show_example" if self._story else "put_away"
        again = Choice(say("learn.start_over"), self._restart, "dy-own_moves")
        self._tools.show([again, Choice(say(back), self._show_example, "dy-show_example")])
        for column in self._columns:
            reveal(column.played, True)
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
            column.outcome.value = dispute_html.outcome(self._dispute, game, self._games, self._kit.lang)
            turn = self._kit.say(f"turn_{game.phase}", who=pieces.names[game.to_move or 0]) if is_open else ""
            refused = f'<div class="dy-wrong">{pieces.with_rule(*refusals[at])}</div>' if at in refusals else ""
            column.turn.value = refused + text(turn)
            moves = game.legal_moves() if is_open else []
            column.moves.show(
                [Choice(pieces.narrator.move(move), partial(self._play, game, move), "dy-option") for move in moves]
            )

    def _picture(self) -> str:
        if self._story:
            return dispute_html.whole(self._dispute, self._kit.lang)
        return dispute_html.readings_html(self._dispute, self._kit.lang, with_outcomes=False)
