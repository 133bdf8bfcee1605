"""How often "steady" beats three random bots, and "strong" beats two "steady" ones, with seats rotated.

python benchmarks/strength.py [--games 600] [--jobs 2]
Full games under the default rules. The match with "strong" takes about 40 minutes of CPU time.
"""

import argparse
import statistics
import time

from dynasty_nb import Game, bots, simulate
from dynasty_nb.lab.statistics import wilson


def match(line_up: list[str], games: int, jobs: int) -> None:
    frame = simulate(games, line_up, seed="strength", jobs=jobs, progress=False).frame
    wins = (frame["skill"] + 1 / len(line_up)).sum()
    low, high = wilson(wins, len(frame))
    print(f"{line_up[0]} against {line_up[1:]}: {wins / len(frame):.1%} of {len(frame)} (95%: {low:.1%} to {high:.1%})")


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
    options = parser.parse_args()
    thinking_time()
    match(["steady", "random", "random", "random"], 2000, options.jobs)
    match(["strong", "steady", "steady"], options.games, options.jobs)
