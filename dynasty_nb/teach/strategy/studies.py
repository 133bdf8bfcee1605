"""The strategy notebook's six questions. Each is answered from what happened in games, not from a bot's opinion."""

from __future__ import annotations

import dataclasses
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product

import pandas as pd

from ...bots.factory import BotLike
from ...engine import Card, Game, Seed, View
from ...engine.rules import MARKETS
from ...lab.measures import CUSTOM_MEASURE, win_share
from ...lab.plan import Plan, Row
from ...lab.runner import Progress, run_plans
from ...lab.statistics import Estimate, mean_interval
from ...text.advice import TOPICS
from .checks import FAIR_SHARE, play_against
from .curves import MIN_GAMES_FOR_POINT, Curves, Layout
from .earnings import trace_earnings
from .player import ThumbPlayer

Point = tuple[str, str | float]  # a curve, and a tick on it
Observer = Callable[[Game], Iterator[tuple[Point, float]]]
PERIODS = {"13–11": 11, "10–8": 8, "7–5": 5, "4–2": 2, "1": 1}  # the fewest steps left in each
RAISE_LIMITS = (0, 1, 2, 3, 5)
_CHEAP_ACTIONS = ("time", "yarlyk", "gift")


@dataclasses.dataclass(frozen=True)
class _StudyPlan(Plan):
    """Also records, for each point, the sum and the count of the values that `observe` finds in a game."""

    observe: Observer = lambda game: iter(())

    @property
    def cache_key(self) -> None:
        return None

    def extra_columns(self, game: Game, measured: Row) -> Row:
        values = defaultdict(list)
        for point, value in self.observe(game):
            values[point].append(value)
        return {"observed": {point: (sum(each), len(each)) for point, each in values.items()}}


def estimate_mean(tallies: Sequence[tuple[float, int]], is_share: bool) -> Estimate:
    """The mean of all values, from each game's sum and count. One game's values are alike, so they count as one."""
    sums, counts = (pd.Series(column) for column in zip(*tallies, strict=True))
    mean = sums.sum() / counts.sum()
    _, low, high = mean_interval(mean + (sums - mean * counts) / counts.mean(), CUSTOM_MEASURE)
    return mean, max(low, 0), min(high, 1) if is_share else high


def _study(
    layout: Layout, observe: Observer, bot: BotLike, games: int, seed: Seed | None, jobs: int | None, progress: Progress
) -> Curves:
    plan = _StudyPlan(**vars(Plan.from_arguments(bot, None, None, seed)), observe=observe)
    frame = run_plans([plan], games, jobs, progress, lambda frames: frames[0])
    tallies = defaultdict(list)
    for observed in frame.get("observed", ()):
        for point, tally in observed.items():
            tallies[point].append(tally)
    points = {
        point: estimate_mean(each, layout.is_share)
        for point, each in tallies.items()
        if len(each) >= MIN_GAMES_FOR_POINT
    }
    return Curves(layout, points, len(frame))


def _period(steps_left: int) -> str:
    return next(name for name, fewest in PERIODS.items() if steps_left >= fewest)


def _observe_cards(game: Game) -> Iterator[tuple[Point, float]]:
    for trick in trace_earnings(game):
        action = "trade" if trick.led.action in ("merchant", *MARKETS) else trick.led.action
        yield (action, _period(trick.steps_left)), trick.coins


def card_worth(
    games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> Curves:
    """The coins that each kind of card has brought to the winner of its trick, by the steps that were left."""
    layout = Layout("cards", "steps_left", ("key", "city", "trade", "campaign", "time", "yarlyk"), tuple(PERIODS))
    return _study(layout, _observe_cards, "steady", games, seed, jobs, progress)


def raise_limits(
    games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> Curves:
    """A bot's share of wins, by the most that it pays for a trick, at two kinds of table. `games` is for each point."""
    rivals: dict[str, BotLike] = {"no_raises": ThumbPlayer({*TOPICS} - {"raise"}), "steady": "steady"}
    layout = Layout("raises", "pay_up_to", tuple(rivals), RAISE_LIMITS, is_share=True, reference=FAIR_SHARE)
    bots = [ThumbPlayer(pay_up_to=limit) for limit in RAISE_LIMITS]
    scores = play_against([*product(bots, rivals.values())], games, seed, jobs, progress)
    points: dict[Point, Estimate] = {
        (curve, limit): score[:3] for (limit, curve), score in zip(product(RAISE_LIMITS, rivals), scores, strict=True)
    }
    return Curves(layout, points, scores[0].games)


class _RandomLeader(ThumbPlayer):
    def choose_lead(self, view: View, cards: Sequence[Card]) -> Card:
        return random.choice(cards)  # the lab seeds `random` for each game


def _observe_leads(game: Game) -> Iterator[tuple[Point, float]]:
    for trick in trace_earnings(game):
        curve = "cheap" if trick.led.action in _CHEAP_ACTIONS else "rich"
        yield (curve, trick.led.value), trick.winner == trick.leader


def leads_won(games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True) -> Curves:
    """How often the leader wins the trick, by the value of the card. The bots lead at random, to try every card."""
    layout = Layout("leads", "led_value", ("cheap", "rich"), range(1, 7), is_share=True)
    return _study(layout, _observe_leads, _RandomLeader(), games, seed, jobs, progress)


def _observe_targets(game: Game) -> Iterator[tuple[Point, float]]:
    for trick in trace_earnings(game):
        if trick.target:
            means = "city" if trick.led.action == "city" else "key"
            target = "moscow" if trick.target == game.edition.capital else "held" if trick.was_held else "free"
            yield (f"{means}_{target}", _period(trick.steps_left)), trick.coins


def moscow_worth(
    games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> Curves:
    """The coins that an attempt on Moscow, or on another city, has brought. The bots try for Moscow if they can."""
    layout = Layout("moscow", "steps_left", ("key_moscow", "city_free", "city_moscow", "city_held"), tuple(PERIODS))
    return _study(layout, _observe_targets, ThumbPlayer({*TOPICS} - {"moscow"}), games, seed, jobs, progress)


def _observe_yarlyks(game: Game) -> Iterator[tuple[Point, float]]:
    for trick in trace_earnings(game):
        if trick.led.action == "yarlyk":
            yield (f"tax_{min(trick.tax, 30)}", _period(trick.steps_left)), trick.coins


def yarlyk_worth(
    games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> Curves:
    """The tax that a Yarlyk trick has brought until the next one, by the winner's marker and the steps left."""
    layout = Layout("yarlyk", "steps_left", ("tax_30", "tax_20", "tax_10"), tuple(PERIODS))
    return _study(layout, _observe_yarlyks, "steady", games, seed, jobs, progress)


def _sole_best(values: Sequence[int]) -> int | None:
    return values.index(max(values)) if values.count(max(values)) == 1 else None


def _observe_standings(game: Game) -> Iterator[tuple[Point, float]]:
    winners = game.winners
    for trick in trace_earnings(game):
        richest = _sole_best(trick.purses)
        earner = _sole_best(trick.profits)
        period = _period(trick.steps_left)
        if richest is None or earner is None:
            continue
        if richest == earner:
            yield ("both", period), win_share(winners, richest)
        else:
            yield ("richest", period), win_share(winners, richest)
            yield ("earner", period), win_share(winners, earner)


def who_wins_from_here(
    games: int = 600, seed: Seed | None = 0, *, jobs: int | None = None, progress: Progress = True
) -> Curves:
    """How often the richest player, and the one with most profit, went on to win, by the steps that were left."""
    layout = Layout("standings", "steps_left", ("both", "richest", "earner"), tuple(PERIODS), is_share=True)
    return _study(layout, _observe_standings, "steady", games, seed, jobs, progress)
