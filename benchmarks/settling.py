"""How much `compare(games="auto")` settles in a minute on two cores, and how often such a run is wrong."""

import sys

import numpy as np

from dynasty_nb import Rules, compare
from dynasty_nb.lab.comparison import SEEDS_BETWEEN_CHECKS
from dynasty_nb.lab.measures import Measure
from dynasty_nb.lab.statistics import ALPHA, estimate_difference, is_settled

TABLES, MEASURES, MOST_GAMES = 2000, 10, 2000


def wrong_share(truth):
    """Of simulated tables whose measures all differ by `truth`, in units of the negligible difference."""
    rng, measure, wrong = np.random.default_rng(0), Measure(0.2), 0
    false = {"down"} | ({"up"} if truth <= 0 else set()) | ({"negligible"} if truth > 1 else set())
    for _ in range(TABLES):
        pairs = rng.normal([[0], [truth * measure.negligible]], 0.7, (MEASURES, 2, MOST_GAMES))
        looks = range(SEEDS_BETWEEN_CHECKS, MOST_GAMES, SEEDS_BETWEEN_CHECKS)
        settled = (n for n in looks if all(is_settled(*pair[:, :n], measure, MEASURES) for pair in pairs))
        games = next(settled, MOST_GAMES)
        wrong += any(estimate_difference(*pair[:, :games], measure, MEASURES).verdict in false for pair in pairs)
    return wrong / TABLES


if __name__ == "__main__":
    result = compare(Rules(), Rules(raise_price=50), "auto", seconds=60, jobs=2, progress=False)
    settled = int((result.frame["verdict"] != "inconclusive").sum())
    print(f"{settled} of {len(result.frame)} measures settled in {result.games} games a side\n{result}", flush=True)
    shares = {truth: wrong_share(truth) for truth in (0, 1.01)}
    print(f"Tables with a wrong verdict, by the true difference: {shares}")
    sys.exit(max(shares.values()) > ALPHA)
