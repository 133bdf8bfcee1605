"""This checkout's speed against a release's, timed in turn in one run. Exits with 1 if more than a tenth is lost.

python benchmarks/against_release.py [--commit e0e1302] [--runs 5] [--rounds 21] [--only steady undo]
Each side runs in a process of its own, through the public API and in CPU time. Rounds are short and
many, so that a busy machine slows both alike. One process can be a few per cent luckier than the next, so there are
several runs, each with new ones. Ratios are taken within a round, and are medians over all rounds.
"""

import argparse
import io
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LEAST_RATIO = 0.9


def workloads() -> dict[str, Callable[[], int]]:
    """Each does the same work on both sides, and returns how many things it did."""
    from dynasty_nb import BANK, Edition, Game, Rules, bots, card, rule, shelf, simulate

    @card(deck=["red 3", "blue 5"])
    def plague(table, winner):
        for seat in table.seats:
            table.pay(seat, BANK, 30 * len(table.cities(seat)))

    @rule("trick")
    def tally(table, winner):
        table.memory.setdefault("won", [0] * len(table.seats))[winner] += 1

    def at_random(rules: Rules, games: int) -> int:
        choice = random.Random(0).choice
        decisions = 0
        for seed in range(games):
            game = Game(4, rules, seed=seed)
            while not game.over:
                game.play(choice(game.legal_moves()))
                decisions += 1
        return decisions

    def steady(rules: Rules, games: int) -> int:
        return int(simulate(games, rules=rules, seed=next(fresh_seeds), progress=False).frame.moves.sum())

    def strong() -> int:
        player = bots.make("strong", next(fresh_seeds), simulations=600)
        return len([player.choose(view) for view in views[::20]])

    def repeated(action: Callable[[], object], times: int) -> int:
        for _ in range(times):
            action()
        return times

    fresh_seeds = iter(range(10**6))
    # No bot plays this game, as bots differ between releases.
    middle = Game(3, seed=1)
    choice = random.Random(0).choice
    views = []
    for _ in range(120):
        views.append(middle.view(middle.to_move))
        middle.play(choice(sorted(move for move in middle.legal_moves() if not move.points)))
    return {
        "random play": lambda: at_random(Rules(), 20),
        "random play, auction": lambda: at_random(Rules(raising="auction"), 12),
        "random play, a rule with memory": lambda: at_random(Rules(extras=[tally]), 8),
        "simulate, steady": lambda: steady(Rules(), 10),
        "simulate, steady, auction": lambda: steady(Rules(raising="auction"), 8),
        "simulate, steady, a user's card": lambda: steady(Rules(extras=[plague]), 8),
        "simulate, steady, shelf.trumps": lambda: steady(Rules(extras=[shelf.trumps]), 4),
        "simulate, steady, shelf.tithe": lambda: steady(Rules(extras=[shelf.tithe]), 4),
        "simulate, steady, shelf.most_cities": lambda: steady(Rules(extras=[shelf.most_cities]), 4),
        "strong": strong,
        "copy": lambda: repeated(middle.copy, 30_000),
        "view": lambda: repeated(lambda: middle.view(0), 15_000),
        "undo": lambda: repeated(lambda: middle.copy().undo(), 50),
        "new game": lambda: repeated(lambda: Game(3, edition=Edition.default(), seed=1), 500),
    }


def serve() -> None:
    """Lists the workloads, then answers each name that it is sent with a speed."""
    work = workloads()
    print("|".join(work), flush=True)
    for name in sys.stdin:
        start = time.process_time()
        print(work[name.strip()]() / (time.process_time() - start), flush=True)


def speed(side: subprocess.Popen, name: str) -> float:
    print(name, file=side.stdin, flush=True)
    return float(side.stdout.readline())


def timed_in_turn(release: str, rounds: int, only: list[str]) -> Iterator[tuple[str, float, float]]:
    """One run: for each workload and round, its name, the release's speed and this checkout's."""
    command = [sys.executable, __file__, "--serve"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    old, new = (
        subprocess.Popen(command, env=os.environ | {"PYTHONPATH": str(path)}, text=True, **pipes)
        for path in (release, ROOT)
    )
    with old, new:
        names, _ = (side.stdout.readline().strip().split("|") for side in (old, new))
        for name in names:
            if not any(text in name for text in only):
                continue
            speed(old, name), speed(new, name)  # imports
            for _ in range(rounds):
                yield name, speed(old, name), speed(new, name)


def extract_release(commit: str, folder: Path | str, *paths: str) -> None:
    archive = subprocess.check_output(["git", "archive", "--format=zip", commit, *paths], cwd=ROOT)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)


def main(commit: str, runs: int, rounds: int, only: list[str]) -> int:
    speeds = defaultdict(list)
    ratios = []
    with tempfile.TemporaryDirectory() as release:
        extract_release(commit, release, "dynasty_nb")
        for _ in range(runs):
            for name, before, after in timed_in_turn(release, rounds, only):
                speeds[name].append((before, after, after / before))
    for name, rows in speeds.items():
        before, after, ratio = map(statistics.median, zip(*rows, strict=True))
        ratios.append(ratio)
        print(f"{name:34} {before:11,.0f}/s then {after:11,.0f}/s now {ratio:6.2f} x")
    return int(min(ratios) < LEAST_RATIO)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commit", default="e0e1302")
    parser.add_argument("--only", nargs="+", default=[""], metavar="TEXT", help="just the rows with such a name")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    sys.exit(serve() if options.serve else main(options.commit, options.runs, options.rounds, options.only))
