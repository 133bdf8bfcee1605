"""The move at which one seed, under two sets of rules, becomes two games."""

from __future__ import annotations

from html import escape
from typing import Any, NamedTuple

from ..engine.game import Game
from ..render.html_repr import summary_html
from ..text import language, say
from ..text.narrator import Narrator
from .plan import Plan
from .result import MULTILINE_CELL_STYLE, render_html_grid


class Divergence(NamedTuple):
    """One seed as the games `base` and `variant`, stopped before they part with `base_move` and `variant_move`."""

    base: Game
    variant: Game
    base_move: str
    variant_move: str

    def _repr_html_(self) -> str:
        return self.html()

    def html(self, lang: str | None = None) -> str:
        """The position, and what followed on each side."""
        lang = language(lang)
        columns = []
        for game, move in ((self.base.copy(), self.base_move), (self.variant.copy(), self.variant_move)):
            narrator = Narrator.from_game(game, lang)
            seen = len(game.events)
            lines = [f"{narrator.names[game.to_move or 0]}: {narrator.format_move(move)}."]
            game.play(move)
            lines += [line.text for line in narrator.narrate(game.events[seen:])]
            columns.append("\n".join([*lines, say("lab.coins_after", lang, coins=game.coins)]))
        title = say(
            "lab.parting", lang, move=len(self.base.moves) + 1, trick=self.base.tricks + (self.base.phase != "target")
        )
        table = render_html_grid([say("lab.base", lang), say("lab.variant", lang)], [columns], MULTILINE_CELL_STYLE)
        return f"<p>{escape(title)}</p>{table}{summary_html(self.base, lang)}"


def _observable_state(game: Game) -> tuple[Any, ...]:
    rolls = sum(event.kind == "roll" for event in game.events)
    return game.phase, game.to_move, game.coins, game.tax, game.owners, game.battles, game.yarlyk, rolls


def find_divergence(base: Plan, variant: Plan, number: int) -> Divergence:
    first = base.new_game(number)
    second = variant.new_game(number)
    for one, other in zip(base.play(number).moves, variant.play(number).moves, strict=False):
        parting = Divergence(first.copy(), second.copy(), one, other)
        first.play(one)
        second.play(other)
        if _observable_state(first) != _observable_state(second) or one != other:
            break
    return parting
