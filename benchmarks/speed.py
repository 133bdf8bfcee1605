"""Our engine beside Catanatron and OpenSpiel's Hearts, in CPU time and through public APIs.

Run with the `bench` extra installed: python benchmarks/speed.py
The contenders take turns, round after round, so that a busy machine slows all alike. Medians are reported.
"""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import catanatron
import pyspiel

from dynasty_nb import Edition, Game, Rules, rule, simulate

ROUNDS, SECONDS = 21, 0.7
rng = random.Random(0)


@rule("end")
def idle(table):
    """Does nothing, once a game."""


def dynasty(rules: Rules) -> int:
    game, decisions = Game(4, rules, seed=rng.getrandbits(32)), 0
    while not game.over:
        game.play(rng.choice(game.legal_moves()))
        decisions += 1
    return decisions


def new_catan() -> catanatron.Game:
    return catanatron.Game([catanatron.RandomPlayer(colour) for colour in catanatron.Color], seed=rng.getrandbits(30))


def catan() -> int:
    game, decisions = new_catan(), 0
    while game.winning_color() is None and game.state.num_turns < 1000:
        game.execute(rng.choice(game.state.playable_actions))
        decisions += 1
    return decisions


def hearts(game: pyspiel.Game) -> int:
    state, decisions = game.new_initial_state(), 0
    while not state.is_terminal():
        decisions += not state.is_chance_node()
        state.apply_action(rng.choice(state.legal_actions()))
    return decisions


def steady() -> int:
    return int(simulate(games=50, bots=["steady"] * 3, seed=rng.getrandbits(32), progress=False).frame.moves.sum())


def copies(game: Game | catanatron.Game) -> Callable[[], int]:
    def run() -> int:
        for _ in range(1000):
            game.copy()
        return 1000

    return run


def after(moves: int) -> Game:
    """A random game that is still going after so many moves. Its deck has one Time card, so that it lasts."""
    edition = Edition.default()
    for card in [card for card in edition.deck if card.action == "time"][1:]:
        edition = edition.without_card(card)
    game = Game(4, edition=edition, seed=1)
    for _ in range(moves):
        game.play(rng.choice(game.legal_moves()))
    return game


def rate(work: Callable[[], int]) -> float:
    start, done = time.process_time(), 0
    while time.process_time() - start < SECONDS:
        done += work()
    return done / (time.process_time() - start)


def import_seconds() -> float:
    code = "import time; t = time.process_time(); import dynasty_nb; print(time.process_time() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def main() -> None:
    mid_catan, hearts_game = new_catan(), pyspiel.load_game("hearts")
    for _ in range(400):
        mid_catan.execute(rng.choice(mid_catan.state.playable_actions))
    plain, hooked = Rules(), Rules(extras=[idle])
    groups = {
        "decisions": {
            "Catanatron, random play": catan,
            "OpenSpiel Hearts, random play": lambda: hearts(hearts_game),
            "Dynasty, random play": lambda: dynasty(plain),
            "Dynasty, random play, one idle hook": lambda: dynasty(hooked),
            "Dynasty, simulate, three steady bots": steady,
        },
        "copies": {
            "Catanatron, after 400 moves": copies(mid_catan),
            "Dynasty, after 20 moves": copies(after(20)),
            "Dynasty, after 200 moves": copies(after(200)),
            "Dynasty, after 1,000 moves": copies(after(1000)),
        },
    }
    steady()
    for unit, contenders in groups.items():
        rounds = [[rate(work) for work in contenders.values()] for _ in range(ROUNDS)]
        for at, name in enumerate(contenders):
            speed = statistics.median(rates[at] for rates in rounds)
            ratio = statistics.median(rates[at] / rates[0] for rates in rounds)
            print(f"{name:40} {speed:12,.0f} {unit}/s {ratio:8.1f} x Catanatron")
    print(f"{'import dynasty_nb':40} {statistics.median(import_seconds() for _ in range(ROUNDS)):12.3f} s")


if __name__ == "__main__":
    main()
