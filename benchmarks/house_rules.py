"""For each house rule: does "steady" gain by knowing it, and how fast are its games? Exits with 1 on a regression.

python benchmarks/house_rules.py [--games 2000] [--jobs 2] [--only NAME ...]
One "steady" that is told of the rule plays two that are not, with seats rotated; under teams, two play two. A bot that
is not told values its moves as in the plain game, makes the best that is legal, and picks at random when the rule asks.
Speed is decisions a second in `simulate`, in CPU time, as a multiple of Catanatron's and as a share of the plain game's
in the same round. The first round, which fills the caches, is left out. It needs the `bench` extra.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

from speed import catan

from dynasty_nb import BANK, Game, Rules, bots, card, rule, shelf, simulate
from dynasty_nb.bots.evaluator import FormulaEvaluator
from dynasty_nb.bots.policy import Policy
from dynasty_nb.lab.statistics import wilson_interval

LEAST_SPEED = 1.5  # times Catanatron's, for the median of the shelf's rules
LEAST_SHARE = 0.13  # of the plain game's speed, for any rule but the `SLOW_RULES`
SLOW_RULES = (shelf.fortress.id, shelf.contract.id, shelf.secret_goals.id)
ROUNDS, GAMES_IN_ROUND = 11, 50


@rule("end")
def city_bounty(table):
    for seat in table.seats:
        table.pay(BANK, seat, 10_000 * len(table.cities(seat)))


@rule("trick")
def trick_prize(table, winner):
    table.pay(BANK, winner, 500)


@rule("capture")
def toll(table, seat, city, loser):
    if loser is not None:
        table.pay(seat, loser, 300)


@card(replaces="merchant")
def rich_merchant(table, winner):
    table.income(winner, 3 * table.profit(winner))


@rule("score")
def fewest_coins(table, seat, score):
    return -score


@rule("stake")
def sixes_dig(table, seat, card, action):
    return "treasure" if card.value == 6 else action


@rule("price")
def rising_price(table, seat, points, price):
    return price + 25 * points * (points - 1)


@rule("trick")
def nothing_at_all(table, winner):
    pass


EXAMPLES = {
    each.id: each
    for each in (
        *shelf.ALL,
        rising_price,
        nothing_at_all,
        city_bounty,
        trick_prize,
        toll,
        rich_merchant,
        fewest_coins,
        sixes_dig,
    )
}


class Untold:
    def __init__(self, name: str) -> None:
        self.rule_name = name
        self.guesser = bots.make("random")
        self.policy = None  # made in the worker, as it cannot be pickled

    def make_policy(self) -> Policy:
        """It knows of a new card only that it is in the deck."""
        extra = EXAMPLES[self.rule_name]
        game = Game(players_for(self.rule_name), Rules(extras=[extra] if extra.deck else []))
        plain = bots.lookahead.without(game.public_view())
        return Policy(plain, FormulaEvaluator(plain))

    def choose(self, view):
        legal, plain = view.legal_moves(), bots.lookahead.without(view)
        if view.question and view.question.action in EXAMPLES:
            return self.guesser.choose(view)
        options = plain.options()
        self.policy = self.policy or self.make_policy()
        scores = self.policy.score_options(plain, options)
        ranked = sorted(zip(scores, range(0, -len(options), -1), options, strict=True), reverse=True)
        return next((option.move for *_, option in ranked if option.move in legal), legal[0])


def players_for(name: str) -> int:
    return 4 if name == "shelf.teams" else 3


def edge(name: str, games: int, jobs: int) -> str:
    untold = Untold(name)
    line_up = ["steady", untold] * 2 if name == "shelf.teams" else ["steady", untold, untold]
    frame = simulate(games, line_up, Rules(extras=[EXAMPLES[name]]), seed="told", jobs=jobs, progress=False).frame
    wins = sum(
        sum(seated[seat] == "steady" for seat in winners) / len(winners)
        for seated, winners in zip(frame.bots, frame.winners, strict=True)
        if winners
    )
    low, high = wilson_interval(wins, len(frame))
    return f"{wins / len(frame):.1%} ({low:.1%} to {high:.1%}), by chance {line_up.count('steady') / len(line_up):.1%}"


def decisions_a_second(work: Callable[[], int]) -> float:
    start = time.process_time()
    return work() / (time.process_time() - start)


def speed(name: str) -> tuple[float, float]:
    """As a multiple of Catanatron's, and as a share of the plain game's."""
    games = GAMES_IN_ROUND // 10 if name in SLOW_RULES else GAMES_IN_ROUND

    def play(rules: Rules, seed: int) -> int:
        return simulate(games, ["steady"] * players_for(name), rules, seed=seed, progress=False).frame.moves.sum()

    ratios = []
    for seed in range(ROUNDS + 1):
        catanatron = decisions_a_second(lambda: sum(catan() for _ in range(5)))
        ruled = decisions_a_second(partial(play, Rules(extras=[EXAMPLES[name]]), seed))
        ratios.append((ruled / catanatron, ruled / decisions_a_second(partial(play, Rules(), seed))))
    multiples, shares = zip(*ratios[1:], strict=True)
    return statistics.median(multiples), statistics.median(shares)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="0 for speed alone")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--only", nargs="+", choices=EXAMPLES, default=list(EXAMPLES))
    options = parser.parse_args()
    speeds = {name: speed(name) for name in options.only}  # first, while no worker shares the machine
    for name, (multiple, share) in speeds.items():
        told = f"   told wins {edge(name, options.games, options.jobs)}" if options.games else ""
        print(f"{name:22} speed {multiple:.2f} x Catanatron, {share:.2f} x plain{told}", flush=True)
    is_slow = any(share < LEAST_SHARE for name, (_, share) in speeds.items() if name not in SLOW_RULES)
    if all(each.id in speeds for each in shelf.ALL):
        median = statistics.median(speeds[each.id][0] for each in shelf.ALL)
        print(f"{'median of the shelf':22} speed {median:.2f} x Catanatron")
        is_slow |= median < LEAST_SPEED
    sys.exit(int(is_slow))
