"""Finds the first move at which two games with the same seed and different rules differ."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from ..bots.incremental import Computation, run_to_completion
from ..engine import Game
from ..engine.randomness import seed_global_random
from ..render.html import Html, join, tag
from ..render.html_repr import summary_html
from ..text import language, say
from ..text.narrator import Narrator
from .plan import Plan
from .result import MULTILINE_CELL_STYLE, render_html_grid


class Divergence(NamedTuple):
    """The games `base` and `variant` just before they differ, and their next moves, `base_move` and `variant_move`."""

    base: Game
    variant: Game
    base_move: str
    variant_move: str

    def _repr_html_(self) -> Html:
        return self.html()

    def html(self, lang: str | None = None) -> Html:
        """The position, and what followed on each side."""
        lang = language(lang)
        columns = []
        for game, move in ((self.base.copy(), self.base_move), (self.variant.copy(), self.variant_move)):
            narrator = Narrator.from_game(game, lang)
            seen = len(game.events)
            assert game.to_move is not None
            lines = [f"{narrator.names[game.to_move]}: {narrator.format_move(move)}."]
            with seed_global_random(game.seed):
                game.play(move)
            lines += [line.text for line in narrator.narrate(game.events[seen:])]
            columns.append("\n".join([*lines, say("lab.coins_after", lang, coins=game.coins)]))
        title = say(
            "lab.parting", lang, move=len(self.base.moves) + 1, trick=self.base.tricks + (self.base.phase != "target")
        )
        table = render_html_grid([say("lab.base", lang), say("lab.variant", lang)], [columns], MULTILINE_CELL_STYLE)
        return join(tag("p", title), table, summary_html(self.base, lang))


def _observable_state(game: Game) -> tuple[object, ...]:
    rolls = sum(event.kind == "roll" for event in game.events)
    return game.phase, game.to_move, game.coins, game.tax, game.owners, game.battles, game.yarlyk, rolls


def _positions(plan: Plan, number: int) -> list[Game]:
    """The game before each of its moves, and at its end."""
    positions: list[Game] = []
    finished = plan.play(number, lambda game: positions.append(game.copy()))
    return [*positions, finished]


def find_divergence(base: Plan, variant: Plan, number: int) -> Divergence:
    """The first move that differs between the two plans' games with this number, or that has a different effect."""
    return run_to_completion(find_divergence_in_steps(base, variant, number))


def find_divergence_in_steps(base: Plan, variant: Plan, number: int) -> Computation[Divergence]:
    """Like `find_divergence`, with a pause after each game."""
    sides = []
    for plan in (base, variant):
        sides.append(pairwise(_positions(plan, number)))
        yield None
    steps = zip(*sides, strict=False)
    for (base_before, base_after), (variant_before, variant_after) in steps:
        found = Divergence(base_before, variant_before, base_after.moves[-1], variant_after.moves[-1])
        if found.base_move != found.variant_move or _observable_state(base_after) != _observable_state(variant_after):
            break
    return found
