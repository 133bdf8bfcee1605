"""The built-in measures of a game, which are computed from its events."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple, cast

from ..engine import BANK, DynastyError, Game, Rules, View
from ..engine.config import get_config
from ..engine.events import NO_EFFECT_KINDS, EventTuple, TrickDetail, is_state_change
from ..engine.history.memory_changes import find_memory_changes
from ..engine.lookahead import final_scores
from ..text import fill_template, say

TIME_INTERVALS = 10  # `tax_over_time` has this many equal parts of the game, and the start


class Measure(NamedTuple):
    """`negligible` is the largest difference that does not matter: in its units, or as a share of the base."""

    negligible: float
    relative: bool = False
    is_share: bool = False
    max_difference: float = math.inf  # the largest possible difference, if it is not a share

    def negligible_at(self, size: float) -> float:
        """The largest difference that does not matter, in the measure's units, when its value is about `size`."""
        return self.negligible * size if self.relative else self.negligible


MEASURES = {
    "tricks": Measure(0.05, relative=True),
    "seat_advantage": Measure(0.05, is_share=True),
    "leader_wins": Measure(0.05, is_share=True),
    "lead_changes": Measure(0.10, relative=True),
    "margin": Measure(0.10, relative=True),
    "skill": Measure(0.05, is_share=True),
    "idle": Measure(0.02, is_share=True),
    "tax_mid": Measure(2.0, max_difference=100),
    "tax_end": Measure(2.0, max_difference=100),
    "unfinished": Measure(0.02, is_share=True),
}
SIGNED_MEASURES = ("seat_advantage", "skill")  # the others are never negative
CUSTOM_MEASURE = Measure(0.05, relative=True)


def get_measure(name: str) -> Measure:
    """The built-in measure of that name, or else what is assumed of any user's measure."""
    return MEASURES.get(name, CUSTOM_MEASURE)


def measure_label(measure: str, lang: str | None = None) -> str:
    """The translated title of a built-in measure. A user's measure is shown by its own name."""
    return say(f"lab.{measure}", lang) if measure in MEASURES else str(measure)


def format_measure(value: float, measure: str, lang: str | None = None, sign: str = "") -> str:
    """A share in per cent, any other value with fewer decimals the larger it is, and NaN as a dash."""
    if math.isnan(value):
        return "—"
    is_share = get_measure(measure).is_share
    spec = ".1%" if is_share else ".0f" if abs(value) >= 100 else ".1f" if abs(value) >= 1 else ".2f"
    return fill_template([f"{{value:{sign}{spec}}}"] * 2, lang, value=float(value)).replace("-", "−")


def win_share(winners: Sequence[int], seat: int) -> float:
    """The seat's part of the win: 1 divided among the `winners`, 0 for a loser, and NaN if nobody has won."""
    return (seat in winners) / len(winners) if winners else math.nan


def is_decided_by_rules(rules: Rules) -> bool:
    """Whether a user's rule decides the winner, so that the richest player may not be the one who is ahead."""
    return rules.has_hook("score", "end")


def _score_history(game: Game, coin_history: list[list[int]], views: Sequence[View]) -> list[Sequence[float]]:
    """The scores if the game had ended at each trick, and the final ones. Coins are used where a rule fails."""

    def scores_at(view: View, coins: list[int]) -> Sequence[float]:
        try:
            return final_scores(view, coins)
        except DynastyError:
            return coins

    return [*map(scores_at, views, coin_history[:-1]), game.scores]


def _infer_teams(scores: Sequence[Sequence[float]]) -> list[int]:
    """For each seat, the first seat of its team. Seats whose scores were always equal count as a team."""
    histories = list(zip(*scores, strict=True))
    teams = list(map(histories.index, histories))
    return teams if any(teams) else list(range(len(histories)))


def _find_quiet_tricks(game: Game, events: Sequence[EventTuple], idle: Collection[int]) -> set[int]:
    """Those `idle` tricks in which a user's card did something else: it marked, spoke, moved cards or changed memory.

    What `trick` rules do in this way is left out, as one that keeps a count would make every card look useful.
    """
    config = get_config(game.edition, game.rules)
    own = {id: id for id in config.custom} | {action: extra.id for action, extra in config.replacements.items()}
    silent = set()
    found = set()
    number = 0
    card = None
    for kind, rule, _, _, _, detail in events if own else ():
        if kind == "trick":
            number += 1
            card = own.get(cast(TrickDetail, detail)[0]) if number in idle else None
            if card:
                silent.add(number)
        elif kind == "deal":
            card = None
        elif rule == card and kind not in NO_EFFECT_KINDS:
            found.add(number)
    return found | (silent & find_memory_changes(game)) if silent - found else found


def measure_game(
    game: Game, events: Sequence[EventTuple], views: Sequence[View] = (), in_full: bool = False
) -> dict[str, object]:
    """The built-in measures. A game that `is_decided_by_rules` needs the `views` from before each trick's end."""
    players = len(game.seats)
    coins = [game.rules.start_coins] * players
    rates = [game.edition.tax[0]] * players
    coin_history = []
    taxes: list[float] = []
    tax = float(rates[0])  # as each trick is won, and at the end
    idle = set()  # the tricks, counted from 1, that did nothing
    busy = True
    for kind, rule, seat, other, amount, _ in events:
        if kind == "trick":
            if not busy:
                idle.add(len(taxes))
            coin_history.append(coins.copy())
            taxes.append(tax)
            busy = False
            continue
        if kind == "pay":
            assert seat is not None and other is not None
            if seat != BANK:
                coins[seat] -= amount
            if other != BANK:
                coins[other] += amount
        elif kind == "marker" and seat is not None:
            rates[seat] = amount
            tax = sum(rates) / players
        elif kind == "deal" and not busy:  # what `deal` rules do next is no effect of the last trick
            idle.add(len(taxes))
            busy = True
        busy = busy or is_state_change(kind, rule, amount)
    if not busy and game.phase != "target":
        idle.add(len(taxes))
    if game.rules.extras:
        idle -= _find_quiet_tricks(game, events, idle)
    coin_history.append(coins)
    taxes.append(tax)
    scores: Sequence[Sequence[float]] = _score_history(game, coin_history, views) if views else coin_history
    measured = measure_course(scores, taxes, game.winners, len(idle), bool(views), in_full)
    if in_full:
        measured["idle_tricks"] = idle
    return measured


def measure_course(
    scores: Sequence[Sequence[float]],
    taxes: Sequence[float],
    winners: Sequence[int],
    idle_tricks: float,
    may_have_teams: bool,
    in_full: bool = False,
) -> dict[str, object]:
    """The built-in measures, from the scores and the mean tax marker as each trick was won, and then at the end."""
    seats = range(len(scores[-1]))
    teams = _infer_teams(scores) if may_have_teams else seats
    sides = sorted(set(teams))
    fair_shares = tuple(1 / (len(sides) * teams.count(team)) for team in teams)
    team_scores = [[each[side] for side in sides] for each in scores] if may_have_teams else scores
    leaders = [each.index(top) for each in team_scores if each.count(top := max(each)) == 1]
    ranked = sorted(team_scores[-1])

    def leader_wins(part: int) -> float:
        then = scores[(len(scores) - 1) * part // TIME_INTERVALS]
        ahead = [seat for seat in seats if then[seat] == max(then)]
        return sum(win_share(winners, seat) for seat in ahead) / sum(side in ahead for side in sides)

    tax_over_time = tuple(taxes[(len(taxes) - 1) * part // TIME_INTERVALS] for part in range(TIME_INTERVALS + 1))
    measured: dict[str, object] = {
        "seat_advantage": win_share(winners, 0) - fair_shares[0],
        "leader_wins": leader_wins(TIME_INTERVALS // 2),
        "lead_changes": sum(map(int.__ne__, leaders, leaders[1:])),
        "margin": ranked[-1] - ranked[-2] if winners else math.nan,
        "idle": idle_tricks / max(1, len(scores) - 1),
        "tax_mid": tax_over_time[TIME_INTERVALS // 2],
        "tax_end": tax_over_time[-1],
        "unfinished": float(not winners),
        "tax_over_time": tax_over_time,
    }
    if in_full:
        leader_over_time = tuple(map(leader_wins, range(TIME_INTERVALS + 1)))
        measured |= {"leader_over_time": leader_over_time, "fair_shares": fair_shares, "sides": len(sides)}
    return measured
