"""Fits the weights of `bots.win_chances`, and checks its calibration on other games.

python tools/fit_win_model.py fit [--games 3000]     writes dynasty_nb/bots/win_model.json
python tools/fit_win_model.py check [--games 3000]   fails if any tenth is more than 5 points off
The games are between "steady" bots under the default rules: so many for each number of players and each length of game.
In every other one the start cities are drawn at random. Fit again after any change to "steady" or to the model's terms.
"""

import argparse
import json
import random
import sys
from collections.abc import Iterator

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import minimize
from scipy.special import log_softmax

from dynasty_nb import Edition, Game, bots
from dynasty_nb.bots.steady import get_policy
from dynasty_nb.bots.win_model import WEIGHTS_PATH
from dynasty_nb.engine.fastpath.unchecked_view import UncheckedView

PLAYERS = range(2, 7)
# Each length of game, and the tricks between two positions that are taken from it.
LENGTHS = {"short": (Edition.short(), 2), "full": (Edition.default(), 4), "long": (Edition.long(), 10)}
LIMIT = 0.05


def positions(players: int, length: str, seed: str) -> Iterator[Game]:
    """One game as it goes on, at the start of every few tricks and at its end."""
    (edition, stride), draw = LENGTHS[length], random.Random(seed)
    game, draws_starts = Game(players, edition=edition, seed=seed), draw.random() < 0.5
    while draws_starts and game.phase == "start":
        game.play(draw.choice(game.legal_moves()))
    glance, tricks = UncheckedView(game), draw.randint(1, stride)
    while not game.over:
        glance.play_out([get_policy(glance).best_move] * players, tricks)
        tricks += stride
        yield game


def shares(game: Game) -> list[float]:
    return [(seat in game.winners) / len(game.winners) for seat in game.seats]


def fit(players: int, games: int) -> dict[str, list[float]]:
    """By maximum likelihood."""
    seat_terms, time_terms, won = [], [], []
    for length in LENGTHS:
        for number in range(games):
            for game in positions(players, length, f"fit/{players}/{length}/{number}"):
                if game.over:
                    won += [shares(game)] * (len(seat_terms) - len(won))
                else:
                    model = get_policy(view := game.public_view()).win_model
                    seat_terms.append(model.seat_features(view))
                    time_terms.append(model.time_features(view.time))
    by_seat, by_time, outcomes = np.array(seat_terms), np.array(time_terms), np.array(won)
    free = by_seat.shape[-1] - 1  # the score's weight is 1

    def loss(weights: np.ndarray) -> float:
        logits = by_seat @ np.r_[1, weights[:free]] / np.exp(by_time @ weights[free:])[:, None]
        return -(outcomes * log_softmax(logits, axis=1)).sum(axis=1).mean()

    best = minimize(loss, np.r_[np.zeros(free), 2, np.zeros(by_time.shape[-1] - 1)]).x.round(3).tolist()
    return {"seat": best[:free], "time": best[free:]}


def forecasts(players: int, length: str, games: int, asks_mover: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Rows of a chance and what came of it: an onlooker's between tricks, and the mover's at one move of each game.

    The mover's take most of the time, and are left out unless it `asks_mover`.
    """
    between, at_a_move = [], []
    for number in range(games):
        said = []
        for game in positions(players, length, f"check/{players}/{length}/{number}"):
            if not game.over:
                said.append(bots.win_chances(game.public_view()))
        between += [pair for chances in said for pair in zip(chances, shares(game), strict=True)]
        if asks_mover:
            then = game.after(random.Random(number).randrange(len(game.moves)))
            at_a_move += zip(bots.win_chances(then.view(then.to_move)), shares(game), strict=True)
    return np.array(between), np.array(at_a_move)


def errors_by_tenth(rows: np.ndarray) -> list[float]:
    """For each tenth of the chances said, the share that won less the mean chance."""
    tenths = np.minimum((rows[:, 0] * 10).astype(int), 9)
    return [float(np.mean(rows[tenths == tenth] @ [-1, 1])) for tenth in range(10)]


def check(games: int, jobs: int) -> bool:
    cells = [(players, length) for players in PLAYERS for length in LENGTHS]
    found = dict(zip(cells, Parallel(jobs)(delayed(forecasts)(*cell, games) for cell in cells), strict=True))
    tables = {f"{players} players, {length} game": rows for (players, length), (rows, _) in found.items()}
    # There is only one such position a game, so these are too few to split by players as well.
    for length in LENGTHS:
        tables[f"at any move, {length} game"] = np.concatenate([found[players, length][1] for players in PLAYERS])
    worst = 0.0
    for name, rows in tables.items():
        errors = errors_by_tenth(rows)
        worst = max(worst, *map(abs, errors))
        print(f"{name:24}", *(f"{100 * error:+5.1f}" for error in errors))
    print(f"The worst tenth is {100 * worst:.1f} points off.")
    return worst <= LIMIT


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["fit", "check"])
    parser.add_argument("--games", type=int)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    if options.task == "check":
        sys.exit(not check(options.games or 3000, options.jobs))
    fitted = Parallel(options.jobs)(delayed(fit)(players, options.games or 3000) for players in PLAYERS)
    lines = [f' "{players}": {json.dumps(weights)}' for players, weights in zip(PLAYERS, fitted, strict=True)]
    WEIGHTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
