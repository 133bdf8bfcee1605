"""How often each level of bot beats two of the level below, and "steady" three random bots, with seats rotated.

It also counts the games that "steady" ends at a loss, and seats it against two that pay no heed to the end.

python benchmarks/strength.py [--games 600] [--jobs 2] [--only levels]
Full games under the default rules, and for the levels up to "steady" short ones too. It fails unless each level's
interval lies above 45%. The match with "strong" takes about 40 minutes of CPU time, and has `--games` games.
"""

import argparse
import statistics
import sys
import time
from functools import cache
from itertools import pairwise

from dynasty_nb import Edition, Game, bots, simulate
from dynasty_nb.bots.evaluator import Evaluator
from dynasty_nb.bots.policy import Policy
from dynasty_nb.bots.runner import play_game
from dynasty_nb.lab.statistics import wilson_interval

LEAST_SHARE = 0.45
LEVEL_GAMES = 1000
PARTS = ("levels", "steady", "strong")


def steady_game(game: Game) -> Game:
    play_game(game, [bots.make("steady")] * len(game.seats), game.names, 1000)
    return game


def ends_a_lost_game(game: Game) -> bool:
    """Whether a loser led the last Time card, while holding a card of another kind."""
    leader = next(event.other for event in reversed(game.events) if event.kind == "trick")
    return leader not in game.winners and any(card.action != "time" for card in game.hands[leader])


def endings(games: int) -> None:
    played = [steady_game(Game(3, seed=seed)) for seed in range(games)]
    lengths = [game.tricks for game in played]
    print(f"steady ends {sum(map(ends_a_lost_game, played))} of {games} games at a loss while holding another card")
    print(f"its games take {statistics.fmean(lengths):.1f} tricks, and {max(lengths)} at most")


@cache
def _heedless_policy() -> Policy:
    opening = Game(3).public_view()
    policy = Policy(opening, Evaluator(opening))
    policy.endgame.first_step = len(opening.timeline)
    return policy


def heedless(view):
    return _heedless_policy().best_move(view)


def match(line_up: list, games: int, jobs: int, edition: Edition | None = None) -> float:
    """Prints the first bot's share of wins, and returns the low end of its interval."""
    frame = simulate(games, line_up, edition=edition, seed="strength", jobs=jobs, progress=False).frame
    wins = (frame["skill"] + 1 / len(line_up)).sum()
    low, high = wilson_interval(wins, len(frame))
    rivals = [getattr(bot, "__name__", bot) for bot in line_up[1:]]
    print(f"{line_up[0]} against {rivals}: {wins / len(frame):.1%} of {len(frame)} (95%: {low:.1%} to {high:.1%})")
    return low


def thinking_time() -> None:
    game, strong, seconds = Game(3, seed=1), bots.make("strong"), []
    while not game.over:
        start, choice = time.process_time(), len(game.legal_moves()) > 1
        game.play(strong.choose(game.view(game.to_move)))
        seconds += [time.process_time() - start] * choice
    print(f"strong thinks for {statistics.median(seconds):.3f} s (median), {max(seconds):.3f} s at most")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    lows = []
    if "levels" in options.only:
        for length, edition in (("Full", Edition.default()), ("Short", Edition.short())):
            print(f"{length} games:")
            for weaker, level in pairwise(bots.NAMES[:-1]):
                lows.append(match([level, weaker, weaker], LEVEL_GAMES, options.jobs, edition))
    if "steady" in options.only:
        endings(300)
        match(["steady", heedless, heedless], 3000, 1)
        match(["steady", "random", "random", "random"], 2000, options.jobs)
    if "strong" in options.only:
        thinking_time()
        lows.append(match(["strong", "steady", "steady"], options.games, options.jobs))
    if any(low <= LEAST_SHARE for low in lows):
        sys.exit(f"A level does not clearly win over {LEAST_SHARE:.0%} against the one below.")
