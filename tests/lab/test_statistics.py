"""Every interval stays within its measure's range, has some width, and holds the truth as often as it says."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dynasty_nb import Edition, Rules, compare, shelf, simulate, sweep, tune
from dynasty_nb.lab.measures import CUSTOM_MEASURE, MEASURES
from dynasty_nb.lab.statistics import bounded_interval, estimate_difference, mean_interval

QUICK = {"edition": Edition.short(), "progress": False}
TAX = Edition.short().tax
OWN = {"never": lambda game: False, "always": lambda game: True, "seven": lambda game: 7, "debt": lambda game: -7}
RANGES = {
    "tricks": (0, 1000),
    "seat_advantage": (-1 / 3, 2 / 3),
    "skill": (-1 / 3, 2 / 3),
    "lead_changes": (0, np.inf),
    "margin": (0, np.inf),
    "seven": (0, np.inf),
    "debt": (-np.inf, np.inf),
    "tax_mid": (TAX[0], TAX[-1]),
    "tax_end": (TAX[0], TAX[-1]),
}


def assert_possible(name, mean, low, high):
    lowest, highest = RANGES.get(name, (0, 1))
    assert lowest - 1e-9 <= low <= mean <= high <= highest + 1e-9 and high - low > 0.01, name


@pytest.mark.parametrize("games", [2, 3, 6])
@pytest.mark.parametrize("seed", range(3))
def test_a_summary_of_a_few_games_is_possible_and_not_certain(games, seed):
    summary = simulate(games, ["steady", "random", "random"], seed=seed, measures=OWN, **QUICK).summary
    assert list(summary.index) == [*MEASURES, *OWN]
    for row in summary.itertuples():
        assert_possible(*row)


def test_so_are_a_sweep_and_a_comparison():
    curves = sweep("gift", [0, 50], list(MEASURES), 2, **QUICK).frame
    for name in MEASURES:
        for row in curves[name][["mean", "low", "high"]].itertuples(index=False):
            assert_possible(name, *row)
    for name, row in compare(Rules(), Rules(gift=90), 2, measures=OWN, **QUICK).frame.iterrows():
        lowest, highest = (0, 100) if name.startswith("tax") else RANGES.get(name, (0, 1))
        assert row.low < row["diff"] + 1e-9 and row.low < row.high
        assert name == "tricks" or max(-row.low, row.high) <= highest - lowest, name


def test_equal_values_leave_the_doubt_that_they_should():
    summary = simulate(6, max_tricks=3, **QUICK).summary
    assert list(summary.loc["unfinished"]) == pytest.approx([1, 0.61, 1], abs=0.01)
    assert summary.low["tricks"] < summary.high["tricks"] == 3
    nothing = np.zeros(400)
    assert estimate_difference(nothing[:6], nothing[:6], CUSTOM_MEASURE).verdict == "inconclusive"
    assert estimate_difference(nothing, nothing, CUSTOM_MEASURE).verdict == "negligible"


def test_an_edge_is_bounded_by_its_teams_fair_share():
    _, low, high = simulate(2, rules=Rules(extras=[shelf.teams]), **QUICK).summary.loc["seat_advantage"]
    assert -0.25 <= low < high <= 0.75


def test_one_game_neither_confirms_a_value_nor_rules_it_out():
    assert tune("gift", (0, 1), {OWN["seven"]: 7}, 1, **QUICK).verdict == "unsure"


@pytest.mark.parametrize("games", [6, 60])
def test_the_intervals_hold_the_truth_about_as_often_as_they_say(games):
    rng = np.random.default_rng(0)
    cases = [
        (0.9, lambda: bounded_interval(pd.Series(rng.random(games) < 0.9), 0, 1)),
        (0.05, lambda: bounded_interval(pd.Series(rng.beta(1, 19, games)), 0, 1)),
        (0.5, lambda: mean_interval(pd.Series(rng.poisson(0.5, games)), MEASURES["lead_changes"])),
    ]
    for truth, interval in cases:
        assert np.mean([low <= truth <= high for _, low, high in (interval() for _ in range(200))]) >= 0.88


@pytest.mark.parametrize("lang", [None, "en", "ru"])
def test_a_tsv_file_has_tabs(lang):
    runs = simulate(2, **QUICK)
    runs.to_csv("a.csv", lang=lang)
    runs.to_csv("a.TSV", lang=lang)

    def cells(name, delimiter):
        return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines(), delimiter=delimiter))

    assert cells("a.TSV", "\t") == cells("a.csv", ";" if lang == "ru" else ",")
    assert max(map(len, cells("a.TSV", "\t"))) >= 3
