"""For each house rule: does "steady" gain by knowing it, and how fast are its games? Exits with 1 on a regression.

python benchmarks/house_rules.py [--games 2000] [--jobs 2] [--only NAME ...]
One "steady" that is told of the rule plays two that are not, with seats rotated; under teams, two play two. A bot that
is not told values its moves as in the plain game, makes the best that is legal, and picks at random when the rule asks.
Speed is decisions a second in `simulate`, in CPU time, as a share of the plain game's in the same round.
"""

import argparse
import statistics
import sys
import time

from dynasty_nb import BANK, Game, Rules, bots, card, rule, shelf, simulate
from dynasty_nb.bots.steady import get_policy
from dynasty_nb.lab.statistics import wilson_interval

LEAST_SPEED = 0.13  # below the slowest rule in docs/benchmarks.md by more than the noise
ROUNDS, GAMES_IN_ROUND = 7, 20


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
    def __init__(self, players: int) -> None:
        self.players, self.guesser = players, bots.make("random")

    def choose(self, view):
        legal, plain = view.legal_moves(), bots.lookahead.without(view)
        if view.question and view.question.action in EXAMPLES:
            return self.guesser.choose(view)
        options = plain.options()
        scores = get_policy(Game(self.players).public_view()).score_options(plain, options)
        ranked = sorted(zip(scores, range(0, -len(options), -1), options, strict=True), reverse=True)
        return next((option.move for *_, option in ranked if option.move in legal), legal[0])


def players_for(name: str) -> int:
    return 4 if name == "shelf.teams" else 3


def edge(name: str, games: int, jobs: int) -> str:
    untold = Untold(players_for(name))
    line_up = ["steady", untold] * 2 if name == "shelf.teams" else ["steady", untold, untold]
    frame = simulate(games, line_up, Rules(extras=[EXAMPLES[name]]), seed="told", jobs=jobs, progress=False).frame
    wins = sum(
        sum(seated[seat] == "steady" for seat in winners) / len(winners)
        for seated, winners in zip(frame.bots, frame.winners, strict=True)
        if winners
    )
    low, high = wilson_interval(wins, len(frame))
    return f"{wins / len(frame):.1%} ({low:.1%} to {high:.1%}), by chance {line_up.count('steady') / len(line_up):.1%}"


def speed(name: str) -> float:
    def decisions_a_second(rules: Rules, seed: int) -> float:
        start = time.process_time()
        runs = simulate(GAMES_IN_ROUND, ["steady"] * players_for(name), rules, seed=seed, progress=False)
        return runs.frame.moves.sum() / (time.process_time() - start)

    ruled = Rules(extras=[EXAMPLES[name]])
    return statistics.median(
        decisions_a_second(ruled, seed) / decisions_a_second(Rules(), seed) for seed in range(ROUNDS)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="0 for speed alone")
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--only", nargs="+", choices=EXAMPLES, default=list(EXAMPLES))
    options = parser.parse_args()
    speeds = {name: speed(name) for name in options.only}  # first, while no worker shares the machine
    for name, share in speeds.items():
        told = f"   told wins {edge(name, options.games, options.jobs)}" if options.games else ""
        print(f"{name:22} speed {share:.2f}{told}", flush=True)
    sys.exit(int(min(speeds.values()) < LEAST_SPEED))
