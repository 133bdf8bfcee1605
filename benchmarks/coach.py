"""How long a hint and the review of a short game take, in CPU time.

python benchmarks/coach.py [--only default contract] [--players 3] [--games 1] [--every 1]
A novice in the first seat plays short games against "steady" bots. It asks for a hint at every fifth of its
decisions, and for the review at the end.
A hint should take under a second, and a review under five.
"""

import argparse
import statistics
import time
from collections.abc import Callable

from dynasty_nb import Edition, Game, Rules, bots, shelf

RULES = {"default": Rules(), "auction": Rules(raising="auction")} | {
    rule.id.removeprefix("shelf."): Rules(extras=[rule]) for rule in shelf.ALL
}


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    call(*arguments)
    return time.process_time() - start


def measure(rules: Rules, players: int, seed: int, every: int) -> tuple[list[float], float]:
    """The seconds of each hint in one game, and of its review."""
    game = Game(players, rules, Edition.short(), seed)
    seated = [bots.make("novice", seed), *[bots.make("steady")] * (players - 1)]
    decisions = []
    while not game.over:
        view = game.view(game.to_move)
        if view.seat == 0 and len(view.legal_moves()) > 1:
            decisions.append(view)
        game.play(seated[view.seat].choose(view))
    # Counted from the end, where the most moves are tried.
    return [seconds(bots.hints, view) for view in decisions[::-every]], seconds(bots.review, game, 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=RULES, default=list(RULES))
    parser.add_argument("--players", nargs="+", type=int, choices=range(2, 7), default=[2, 3, 6])
    parser.add_argument("--games", type=int, default=1, help="for each set of rules and number of players")
    parser.add_argument("--every", type=int, default=5, help="1 times a hint at every decision")
    options = parser.parse_args()
    print("| Rules | Hints | Hint: median | Hint: worst | Review: median | Review: worst |\n|---|--:|--:|--:|--:|--:|")
    for name in options.only:
        games = [
            measure(RULES[name], players, seed, options.every)
            for players in options.players
            for seed in range(options.games)
        ]
        hints = [each for found, _ in games for each in found]
        reviews = [review for _, review in games]
        figures = (statistics.median(hints), max(hints), statistics.median(reviews), max(reviews))
        print(f"| {name} | {len(hints)} |", *(f"{each:.2f} s |" for each in figures), flush=True)


if __name__ == "__main__":
    main()
