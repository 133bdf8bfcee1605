"""The other rules that half of the tables can be given, and the measures by which games are compared."""

from __future__ import annotations

from statistics import fmean, quantiles

from pydantic import BaseModel

from .. import shelf
from ..bots.incremental import Computation
from ..engine import Edition, Game, Rules
from ..lab.measures import measure_label
from ..lab.plan import Plan
from ..lab.variants import variant_phrases
from ..playtesting.rows import measure_played_game
from ..room.room import FILLING_BOT
from ..text import say

BOT_GAMES = 200
USUAL_RULES = ""
# By the ids under which they are stored. Each leaves the deals as they are, and the game is still won by coins.
RULE_CHOICES = {
    USUAL_RULES: Rules(),
    "raise_price": Rules(raise_price=50),
    "treasure": Rules(treasure=300),
    "auction": Rules(raising="auction"),
    **{rule.id: Rules(extras=[rule]) for rule in (shelf.trumps, shelf.must_beat, shelf.tithe, shelf.clock)},
}
MEASURES = ("tricks", "raises", "lead_changes", "margin", "tax_end")


class Spread(BaseModel):
    """A measure in the bots' games: its `mean`, and the range that eight games in ten are within."""

    mean: float
    low: float
    high: float


def describe_rule(rule: str, lang: str) -> str:
    """A few words for one of the `RULE_CHOICES`."""
    rules = RULE_CHOICES[rule]
    if rules.extras:
        phrase = say("lab.house_rule", lang, name=rules.extras[0].name)
    else:
        phrase = variant_phrases(rules, Edition.short(), lang)[0]
    return phrase[0].upper() + phrase[1:]


def label_measure(measure: str, lang: str) -> str:
    """The title of one of the `MEASURES`."""
    return say("class.raises", lang) if measure == "raises" else measure_label(measure, lang)


def measure_game(game: Game) -> dict[str, float]:
    """The `MEASURES` of a finished game. All but the coins paid for raises are the lab's."""
    raises = sum(event.amount for event in game.events if event.kind == "pay" and event.rule == "raise")
    row = measure_played_game(game, tuple(game.names)) | {"raises": raises}
    return {name: float(row[name]) for name in MEASURES}


def compute_bot_games(rule: str, players: int) -> Computation[dict[str, Spread]]:
    """Plays the games of `simulate(BOT_GAMES, ...)`, one at a time, and sums up each measure."""
    plan = Plan.from_arguments([FILLING_BOT] * players, RULE_CHOICES[rule], Edition.short(), seed=0)
    games = []
    for number in range(BOT_GAMES):
        games.append(measure_game(plan.play(number)))
        yield None
    spreads = {}
    for name in MEASURES:
        values = [game[name] for game in games]
        low, *_, high = quantiles(values, n=10, method="inclusive")
        spreads[name] = Spread(mean=fmean(values), low=low, high=high)
    return spreads
