import csv
import gc
import math
import random
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from helpers import ARTICLE_SWITCHES, examples, odd_box, played, trick

from dynasty_nb import BANK, DynastyError, Edition, Rules, compare, rule, simulate, sweep
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.lab import studies
from dynasty_nb.lab.measures import MEASURES, measure_game
from dynasty_nb.lab.statistics import differences_frame, estimate_difference, wilson_interval

QUICK = {"edition": Edition.short(), "progress": False}


def whimsical(view):
    return random.choice(view.legal_moves())


@pytest.mark.slow
def test_results_do_not_depend_on_jobs_and_seats_rotate():
    alone, shared = (simulate(18, [whimsical, "steady", "random"], seed=3, jobs=jobs, **QUICK) for jobs in (1, 2))
    assert alone.frame.equals(shared.frame)
    assert [bots.index("whimsical") for bots in alone.frame.bots[:4]] == [0, 1, 2, 0]
    assert alone.game(5).coins == alone.frame.coins[5]


def test_start_cities_are_drawn_at_random_by_default():
    assert simulate(30, **QUICK).frame.starts.nunique() > 25
    assert simulate(5, starts="bots", **QUICK).frame.starts.nunique() == 1


def test_a_capped_game_is_counted_as_unfinished():
    frame = simulate(5, max_tricks=3, **QUICK).frame
    assert (len(frame), frame.finished.any(), set(frame.winners), set(frame.tricks)) == (5, False, {()}, {3})


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_interrupt_keeps_the_finished_games(jobs):
    def interrupt(done, games):
        if done >= 4:
            raise KeyboardInterrupt

    kept = simulate(400, edition=Edition.short(), jobs=jobs, progress=interrupt).frame
    assert 4 <= len(kept) < 400 and kept.equals(simulate(len(kept), **QUICK).frame)


def test_measures_of_a_known_game():
    game = trick(
        ["yellow 1 treasure", "red 6 campaign", "red 1 time"],
        ["blue 1 city", "blue 2 time", "blue 3 city"],
        battles=[],
        time=12,
    )
    played(game, "yellow 1 treasure", "blue 1 city", "red 6 campaign", "blue 2 time", "red 1 time", "blue 3 city")
    found = measure_game(game, game.events)
    expected = {"seat_advantage": 0.5, "leader_wins": 1, "lead_changes": 0, "margin": 100, "idle": 1 / 3, "tax_mid": 10}
    assert {name: found[name] for name in expected} == expected


def test_a_planted_effect_is_found():
    head_start = rule("setup")(lambda table: table.pay(BANK, 0, 2000))
    result = compare(Rules(), Rules(extras=[head_start]), 60, skill=False, **QUICK)
    assert result.frame.verdict["seat_advantage"] == "up" and result.came_into_play == 1
    assert {"base", "variant", "diff", "low", "high", "verdict"} <= set(result.frame)


def test_sides_may_have_their_own_editions():
    result = compare(Edition.default(), (Rules(gift=0), Edition.short()), 30, progress=False)
    assert result.frame.verdict["tricks"] == "down" and result.frame.base["skill"] > 0


def test_the_same_rules_differ_in_nothing():
    result = compare(Rules(), Rules(), 12, **QUICK)
    assert set(result.frame.verdict) == {"negligible"} and result.came_into_play == 0 and result.example() is None


def test_the_example_opens_where_the_games_part():
    parting = compare(Rules(), Rules(clash_tie="defender"), 25, skill=False, **QUICK).example()
    assert parting.base.moves == parting.variant.moves and parting.base.phase == "target"
    assert (
        played(parting.base.copy(), parting.base_move).events
        != played(parting.variant.copy(), parting.variant_move).events
    )
    assert "The games first differ at move" in parting.html()


@pytest.mark.slow
def test_false_alarms_are_no_more_frequent_than_promised(monkeypatch):
    """Two independent sets of real games, again and again: at most 5% of the tables may say up or down anywhere."""
    # It is slow, and no verdict depends on it.
    monkeypatch.setattr("dynasty_nb.lab.statistics._games_needed", lambda *_: np.nan)
    pool, rng = simulate(1200, ["random"] * 3, **QUICK).frame, np.random.default_rng(0)
    names, alarms = [name for name in MEASURES if name != "skill"], 0
    rows = pool[names].to_numpy(float)
    for _ in range(2000):
        first, second = (dict(zip(names, rows[rng.integers(0, len(rows), 100)].T, strict=True)) for _ in range(2))
        alarms += bool({"up", "down"} & set(differences_frame(first, second, names).verdict))
    assert 0 < alarms / 2000 <= 0.05


def test_an_inconclusive_verdict_says_how_many_games_would_settle_it():
    rng = np.random.default_rng(1)
    few = estimate_difference(rng.normal(size=40), rng.normal(size=40), MEASURES["seat_advantage"])
    assert few.verdict == "inconclusive" and few.games_needed > 40
    many = estimate_difference(rng.normal(size=50_000), rng.normal(size=50_000), MEASURES["seat_advantage"])
    assert many.verdict == "negligible" and math.isnan(many.games_needed)
    assert wilson_interval(50, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)


def test_a_sweep_follows_a_users_measure():
    def spent(game):
        return sum(event.amount for event in game.events if event.kind == "pay" and event.rule == "raise")

    frame = sweep("raise_price", [0, 50], spent, 10, **QUICK).frame
    assert frame["mean"][0] == 0 and 0 < frame.low[50] < frame["mean"][50] < frame.high[50]


@pytest.mark.parametrize("name", ["=1+1", "<b>Ann</b>", "$x^$"])
def test_names_stay_text_in_tables_plots_and_csv(name):
    result = compare(
        Rules(), Rules(gift=90), 4, measures={name: lambda game: game.tricks}, edition=odd_box(), progress=False
    )
    assert "<b>" not in result.html("ru") and "Вывод" in result.html("ru")
    result.to_csv("out.csv")
    cell = list(csv.reader(Path("out.csv").read_text(encoding="utf-8-sig").splitlines()))[-1][0]
    assert cell == ("'=1+1" if name == "=1+1" else name)


def test_a_failing_bot_or_measure_is_named():
    with pytest.raises(DynastyError, match=r"“<lambda>” failed.*card is needed"):
        simulate(1, [lambda view: "moscow", "steady"], **QUICK)
    with pytest.raises(DynastyError, match=r"“bad” failed: ZeroDivision"):
        simulate(1, measures={"bad": lambda game: 1 / 0}, **QUICK)


@pytest.mark.slow
def test_the_same_call_runs_on_a_dask_cluster():
    distributed = pytest.importorskip("distributed")
    rules = Rules(extras=[examples()["plague"]])
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"
        ) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        frame = simulate(100, [whimsical] * 3, rules, jobs=-1, **QUICK).frame
        done = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert done > 0 and frame.equals(simulate(100, [whimsical] * 3, rules, **QUICK).frame)


def test_the_shipped_study_covers_every_reading_of_the_switches_that_it_has():
    """A switch that was added since may be absent."""
    ranking = studies.dispute_ranking()
    studied = set(ranking.frame.index.get_level_values("switch"))
    assert set(ranking.frame.index) == {(name, str(value)) for name in studied for value in SWITCHES[name][1:]}
    assert studied >= ARTICLE_SWITCHES


@pytest.mark.slow
def test_the_shipped_study_was_played_by_these_bots_and_this_engine():
    fresh = studies.run_study(2 * studies.CHECKSUM_GAMES, progress=False)
    shipped = pd.read_csv(studies.STUDY_PATH)
    assert list(fresh) == list(shipped)
    fresh = fresh[fresh.switch.isin(shipped.switch)]
    assert list(fresh.witness) == list(shipped.witness), "Make it again: python -m dynasty_nb.lab.studies"


@pytest.mark.parametrize("was_enabled", [True, False])
def test_the_garbage_collector_is_left_as_it_was_found_even_if_a_rule_fails(was_enabled):
    @rule("trick")
    def faulty(table, winner):
        return 1 / 0

    gc.enable() if was_enabled else gc.disable()
    try:
        with pytest.raises(DynastyError, match="faulty"):
            simulate(1, rules=Rules(extras=[faulty]), **QUICK)
        assert gc.isenabled() == was_enabled
    finally:
        gc.enable()
