"""The exercises that have one right answer.

Right answers and usual mistakes are computed from the engine and the default edition. Hints contain no values, so the
gradebook needs only a hint's id to show it in the teacher's language.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import networkx as nx

from ...engine import DynastyError, Edition, Game, Position, Rules
from ...engine.dice import attack_odds, battle_odds
from ...engine.errors import format_value
from ...text import say
from .marks import Mark, correct_mark, wrong_mark
from .number_parsing import is_acceptable, is_too_rounded, parse_answer

ROUNDING_TOLERANCE = Fraction(1, 50)  # relative: so near the right answer that only the rounding can be at fault


class NumberExercise(NamedTuple):
    """The `solution`, and the usual `mistakes` by the ids of their hints. `hint` is for any other wrong answer."""

    solution: Fraction | int
    hint: str
    mistakes: Mapping[str, Fraction | int]
    is_chance: bool = False

    def mark(self, answer: object) -> Mark:
        readings = parse_answer(answer)
        exact = Fraction(self.solution)
        if not readings:
            return wrong_mark("not_a_number", say("exercise.given", value=format_value(answer)))
        if any(is_acceptable(number, exact) for number in readings):
            return correct_mark()
        for mistake, value in self.mistakes.items():
            if any(is_acceptable(number, Fraction(value)) for number in readings):
                return wrong_mark(mistake)
        if self.is_chance and not 0 <= readings[0] <= 1:
            return wrong_mark("not_a_chance")
        if exact.denominator == 1 and readings[0].denominator != 1:
            return wrong_mark(self.hint, say("exercise.is_whole"))
        is_near = exact.denominator != 1 and (
            abs(readings[0] - exact) <= ROUNDING_TOLERANCE * exact or is_too_rounded(readings[0], exact)
        )
        return wrong_mark("rounding" if is_near else self.hint)


class CityExercise(NamedTuple):
    """Like a `NumberExercise`, but the answers are ids of cities."""

    solution: str
    hint: str
    mistakes: Mapping[str, str]

    def mark(self, answer: Any) -> Mark:
        edition = Edition.default()
        try:
            city = edition.find_city(answer.strip(" .!«»\"'") if isinstance(answer, str) else answer)
        except DynastyError as unknown:
            spelling = say("error.suggestion", choice=unknown.problems[0].suggestion)
            return wrong_mark("not_a_city", say("exercise.given", value=format_value(answer)), after=spelling)
        mistakes = [mistake for mistake, usual in self.mistakes.items() if usual == city]
        return correct_mark() if city == self.solution else wrong_mark(mistakes[0] if mistakes else self.hint)


def _odds(*, held: bool, capital: bool, tie: str = "reroll") -> Fraction:
    return attack_odds(Rules().replace(clash_tie=tie), held=held, capital=capital)


def _defender_clash() -> NumberExercise:
    won = _odds(held=True, capital=False, tie="defender")
    mistakes = {"ties_rerolled": _odds(held=True, capital=False), "other_side": 1 - won, "only_ties": 1 - 2 * won}
    return NumberExercise(won, "defender_clash", mistakes | {"count_for_chance": won * 36}, is_chance=True)


def _narrow_band() -> NumberExercise:
    """The band's width is proportional to 1 / sqrt(tries)."""
    tries = 100
    narrower = 2
    mistakes = {"band_in_proportion": tries * narrower, "band_backwards": tries // narrower}
    return NumberExercise(tries * narrower**2, "narrow_band", mistakes)


def _held_moscow() -> NumberExercise:
    clash = _odds(held=True, capital=False, tie="defender")
    last_roll = _odds(held=False, capital=True)
    mistakes = {
        "moscow_ties_rerolled": _odds(held=True, capital=True),
        "clash_only": clash,
        "last_roll_only": last_roll,
        "chances_added": clash + last_roll,
        "ties_to_attacker": (1 - clash) * last_roll,
        "only_a_six": clash / 6,
    }
    return NumberExercise(_odds(held=True, capital=True, tie="defender"), "held_moscow", mistakes, is_chance=True)


def _three_tries() -> NumberExercise:
    once = _odds(held=False, capital=True)
    tries = 3
    mistakes = {
        "all_fail": (1 - once) ** tries,
        "tries_added": once * tries,
        "all_succeed": once**tries,
        "not_all_succeed": 1 - once**tries,
        "exactly_one": tries * once * (1 - once) ** (tries - 1),
        "one_try": once,
        "moscow_not_free": 1 - (1 - _odds(held=True, capital=True)) ** tries,
    }
    return NumberExercise(1 - (1 - once) ** tries, "three_tries", mistakes, is_chance=True)


def _neva_prize() -> NumberExercise:
    battles = Edition.default().battles
    neva = battles["neva"]
    best = max(battles.values(), key=lambda battle: battle_odds(battle) * battle.prize)
    average = battle_odds(best) * best.prize
    mistakes: dict[str, Fraction | int] = {
        "same_prize": best.prize,
        "average_for_prize": average,
        "prize_scaled_down": average * battle_odds(neva),
        "rounded_early": round(average) / battle_odds(neva),
        "only_the_rise": average / battle_odds(neva) - neva.prize,
    }
    return NumberExercise(average / battle_odds(neva), "neva_prize", mistakes)


def _break_even() -> NumberExercise:
    price = Fraction(Rules().raise_price)
    tied = 3
    mistakes = {"two_in_tie": price * 2, "sure_win": price, "stake_shrunk": price / tied}
    return NumberExercise(price * tied, "break_even", mistakes)


def _board() -> nx.Graph:
    return Edition.default().board


def _board_without_capital() -> nx.Graph:
    return nx.restricted_view(_board(), [Edition.default().capital], [])


def _routes() -> NumberExercise:
    routes = _board().number_of_edges()
    return NumberExercise(routes, "routes", {"counted_twice": 2 * routes, "cities_for_routes": len(_board())})


def _detour() -> NumberExercise:
    length = nx.shortest_path_length(_board_without_capital(), "tver", "ryazan")
    mistakes = {
        "through_moscow": nx.shortest_path_length(_board(), "tver", "ryazan"),
        "cities_counted": length + 1,
        "stops_counted": length - 1,
    }
    return NumberExercise(length, "detour", mistakes)


def _diameter() -> NumberExercise:
    longest = nx.diameter(_board())
    return NumberExercise(longest, "diameter", {"from_moscow": nx.radius(_board()), "cities_counted": longest + 1})


def _mean_distance() -> NumberExercise:
    total = sum(nx.shortest_path_length(_board(), "tver").values())
    others = len(_board()) - 1
    mistakes = {
        "itself_counted": Fraction(total, others + 1),
        "sum_for_mean": total,
        "upside_down": Fraction(others, total),
    }
    return NumberExercise(Fraction(total, others), "mean_distance", mistakes)


def _crossroads() -> CityExercise:
    with_moscow, without = map(nx.betweenness_centrality, (_board(), _board_without_capital()))
    first, second, *_ = sorted(with_moscow, key=with_moscow.get, reverse=True)
    return CityExercise(max(without, key=without.get), "crossroads", {"moscow_removed": first, "old_runner_up": second})


def _starts_needed() -> NumberExercise:
    """By the lesson's rule that the margin of error is 1 / sqrt(tries)."""
    margin = Fraction(1, 100)
    return NumberExercise(1 / margin**2, "starts_needed", {"root_forgotten": 1 / margin, "root_for_square": 10})


def _attack_worth() -> NumberExercise:
    """In the position that the lesson on bots shows."""
    position = Position(owners={"tver": 0, "moscow": 1}, hands=[["blue 6 city"], ["blue 2 time"]])
    game = Game(2, setup=position, seed=0)
    for move in ("blue 6 city", "blue 2 time"):
        game.play(move)
    worths = {str(option.move): ((option.odds or 0), option.gain or 0) for option in game.view(0).options()}
    odds, gain = worths[Edition.default().capital]
    best = max(chance * profit for chance, profit in worths.values())
    mistakes = {"chance_forgotten": gain, "gain_forgotten": odds, "other_city": best}
    return NumberExercise(odds * gain, "attack_worth", mistakes)


_EXERCISE_FACTORIES: dict[str, Callable[[], NumberExercise | CityExercise]] = {
    "defender_clash": _defender_clash,
    "narrow_band": _narrow_band,
    "held_moscow": _held_moscow,
    "three_tries": _three_tries,
    "neva_prize": _neva_prize,
    "break_even": _break_even,
    "routes": _routes,
    "detour": _detour,
    "diameter": _diameter,
    "mean_distance": _mean_distance,
    "crossroads": _crossroads,
    "starts_needed": _starts_needed,
    "attack_worth": _attack_worth,
}
ANSWER_EXERCISES = tuple(_EXERCISE_FACTORIES)


@cache
def get_exercise(exercise: str) -> NumberExercise | CityExercise:
    """The solution and usual mistakes of one of the `ANSWER_EXERCISES`, computed on first use."""
    return _EXERCISE_FACTORIES[exercise]()
