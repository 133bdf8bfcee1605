import numpy as np
import pytest
from helpers import played

from dynasty_nb import DynastyError, Game, simulate, use_language
from dynasty_nb.teach import strategy
from dynasty_nb.teach.strategy.checks import RuleCheck, Score, play_against
from dynasty_nb.teach.strategy.earnings import trace_earnings
from dynasty_nb.teach.strategy.player import ThumbPlayer
from dynasty_nb.teach.strategy.studies import estimate_mean


def test_coins_are_traced_to_the_tricks_that_brought_them():
    hands = [
        ["blue 6 city", "yellow 5 merchant", "red 1 yarlyk", "green 1 campaign"],
        ["blue 1 city", "yellow 1 time", "red 6 yarlyk", "green 1 merchant"],
    ]
    game = played(Game(2, seed=0, deals=[hands]), "tver", "pskov")
    played(game, "blue 6 city", "blue 1 city", "novgorod", "yellow 5 merchant", "yellow 1 time")
    played(game, "red 1 yarlyk", "red 6 yarlyk", "green 1 merchant", "green 1 campaign +1")
    city, untaxed, yarlyk, taxed = trace_earnings(game)
    assert (city.target, city.was_held, city.coins) == ("novgorod", False, 60 + 54)
    assert (untaxed.coins, yarlyk.coins, taxed.coins) == (100, 10, 90)
    assert (taxed.leader, taxed.winner, taxed.purses, taxed.profits) == (1, 0, (300, 300), (100, 50))


def test_the_traced_standings_are_those_of_the_game():
    game = simulate(1, seed=3, progress=False).game(0)
    tricks = trace_earnings(game)
    frame = game.to_frame()
    assert [list(trick.profits) for trick in tricks[1:]] == frame["profit"].to_numpy()[:-1].tolist()
    assert (tricks[0].steps_left, tricks[-1].steps_left, tricks[-1].purses) == (13, 1, game.coins)
    taxes = sum(event.amount for event in game.events if event.is_tax)
    assert sum(trick.coins for trick in tricks if trick.led.action == "yarlyk") == taxes > 0


def test_equal_bots_share_every_deal_exactly_and_a_better_one_is_found_in_every_seat():
    pairs = [(ThumbPlayer(), ThumbPlayer()), ("steady", "random"), ("random", "steady")]
    equal, better, worse = play_against(pairs, 29, 1, None, False)
    assert (equal.share, equal.games, equal.verdict) == (pytest.approx(1 / 3), 30, "no_difference")
    assert better.share > 0.85 and (better.verdict, worse.verdict) == ("wins", "loses")


@pytest.mark.parametrize(
    ("low", "high", "english", "russian"),
    [(0.34, 0.4, "wins games", "помогает"), (0.33, 0.4, "no difference", "разницы"), (0.2, 0.33, "loses", "мешает")],
)
def test_the_verdict_follows_the_interval(low, high, english, russian):
    check = RuleCheck("raise", Score((low + high) / 2, low, high, 300))
    assert english in repr(check) and f"{low:.1%} to {high:.1%}" in check._repr_html_()
    use_language("ru")
    assert russian in repr(check)


def test_repeating_a_games_values_does_not_narrow_the_interval():
    values = np.random.default_rng(0).normal(100, 20, 50)
    once = estimate_mean([(value, 1) for value in values], is_share=False)
    assert estimate_mean([(10 * value, 10) for value in values], is_share=False) == pytest.approx(once)
    assert estimate_mean([(0, 1), (30, 3)], is_share=False)[0] == 7.5


def test_a_study_is_the_same_for_a_seed_and_leaves_out_what_it_has_seldom_seen():
    short = strategy.leads_won(2, progress=False)
    assert short.frame["mean"].isna().all() and "fewer than 30 games" in short.html()
    first, second = (strategy.leads_won(32, progress=False).frame for _ in range(2))
    assert first.equals(second) and first["mean"]["rich", 6] > first["high"]["rich", 1]


@pytest.mark.parametrize("arguments", [{"topic": "luck"}, {"games": 0}, {"games": "many"}, {"seed": []}, {"jobs": "x"}])
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(DynastyError):
        strategy.check_rule(**{"topic": "raise", "games": 3} | arguments)
