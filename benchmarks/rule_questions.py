"""Does "steady" answer a rule's questions well, whatever the order of the options? Exits with 1 if not.

python benchmarks/rule_questions.py [--games 2000] [--jobs 2] [--only NAME ...]
One "steady" plays two copies of itself that answer the rule's questions at random, with seats rotated. Three "steady"
then play some games twice: under the rule as docs/example_rules.py has it, and with every list of options reversed.
"""

import argparse
import ast
import sys
import time
from pathlib import Path

from dynasty_nb import Game, bots, simulate
from dynasty_nb.lab.statistics import wilson_interval

SOURCE = Path(__file__).parent.parent / "docs" / "example_rules.py"
NAMES = ("contract", "dynasties", "loan", "city_deal")
ORDER_GAMES = 20


class RandomAnswers:
    """Plays as "steady" does, except when a rule asks."""

    def __init__(self) -> None:
        self.steady = bots.make("steady")
        self.guesser = bots.make("random")

    def choose(self, view):
        return (self.guesser if view.question and view.question.id else self.steady).choose(view)


def load_examples(reverse_options: bool) -> dict:
    tree = ast.parse(SOURCE.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if reverse_options and isinstance(node, ast.Call) and getattr(node.func, "attr", None) == "choose":
            node.args[1] = ast.parse(f"list({ast.unparse(node.args[1])})[::-1]", mode="eval").body
    names = {"__name__": "__main__"}
    exec(compile(tree, SOURCE, "exec"), names)
    return names["EXAMPLES"]


def count_wins(rules, games: int, jobs: int) -> float:
    rival = RandomAnswers()
    frame = simulate(games, ["steady", rival, rival], rules, seed="answers", jobs=jobs, progress=False).frame
    return sum(
        sum(seated[seat] == "steady" for seat in winners) / len(winners)
        for seated, winners in zip(frame.bots, frame.winners, strict=True)
        if winners
    )


def list_moves(rules, seed: int) -> list[str]:
    game = Game(3, rules, seed=seed)
    steady = bots.make("steady")
    while not game.over:
        game.play(steady.choose(game.view(game.to_move)))
    return game.moves


if __name__ == "__main__":
    examples = load_examples(reverse_options=False)
    reversed_examples = load_examples(reverse_options=True)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--jobs", type=int, default=-1)
    parser.add_argument("--only", nargs="+", choices=examples, default=NAMES)
    options = parser.parse_args()
    has_failed = False
    for name in options.only:
        start = time.process_time()
        same = sum(
            list_moves(examples[name], seed) == list_moves(reversed_examples[name], seed) for seed in range(ORDER_GAMES)
        )
        seconds = (time.process_time() - start) / (2 * ORDER_GAMES)
        wins = count_wins(examples[name], options.games, options.jobs)
        low, high = wilson_interval(wins, options.games)
        print(
            f"{name:12} won {wins / options.games:.1%} ({low:.1%} to {high:.1%})   "
            f"same in reverse {same} of {ORDER_GAMES}   {seconds:.2f} s a game",
            flush=True,
        )
        has_failed |= low <= 1 / 3 or same < ORDER_GAMES
    sys.exit(int(has_failed))
