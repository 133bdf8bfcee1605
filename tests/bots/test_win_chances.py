"""`bots.win_chances`, against what really happens."""

import fit_win_model
import numpy as np
import pytest
from helpers import odd_box, play_out, play_randomly, played, trick

from dynasty_nb import DynastyError, Edition, Game, Rules, bots, shelf
from dynasty_nb.bots.win_probability import is_calibrated


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction"), Rules(extras=[shelf.pass_left])])
def test_in_every_phase_the_chances_of_any_view_add_up_to_one(players, rules):
    game = Game(players, rules, Edition.short(), seed=1)
    for number in range(0, 24, 3):
        for view in (game.view(0), game.public_view()):
            chances = bots.win_chances(view)
            assert len(chances) == players and min(chances) > 0 and sum(chances) == pytest.approx(1)
        play_randomly(game, 3, number)


def test_the_chances_do_not_depend_on_hidden_cards_or_future_dice():
    view = play_randomly(Game(3, seed=5), 7).view(0)
    assert bots.win_chances(view) == bots.win_chances(view.sample(1).view(0))


def test_a_finished_game_has_its_result_and_so_has_one_whose_last_trick_is_led():
    game = trick("yellow 6 time", "blue 1 city", "red 2 city", coins=[90, 90, 80], time=12)
    assert bots.win_chances(played(game, "yellow 6 time").public_view()) == (0.5, 0.5, 0)
    assert bots.win_chances(play_out(game).view(2)) == (0.5, 0.5, 0)


@pytest.mark.parametrize("owners", [{"tver": 0, "polotsk": 1}, {"moscow": 0, "novgorod": 0, "murom": 1}])
def test_near_the_end_a_seats_own_cards_count(owners):
    hands = (["yellow 6 time", "blue 4 merchant"], ["yellow 2 city", "blue 2 time"])
    view = trick(*hands, owners=owners, coins=[1000, 1100], time=12).view(0)
    won = np.mean([0 in play_out(view.sample(seed)).winners for seed in range(200)])
    assert bots.win_chances(view)[0] == pytest.approx(won, abs=0.12)


def test_coins_cities_and_the_clock_all_count():
    def chance(**position):
        return bots.win_chances(trick("red 2 city", "blue 1 city", **position).public_view())[0]

    assert chance(coins=[600, 300], time=11) > chance(coins=[600, 300]) > chance(coins=[300, 300])
    assert chance(owners={"moscow": 0, "tver": 0, "ryazan": 1}) > chance()


def test_partners_have_the_chance_of_their_team():
    game = Game(4, Rules(extras=[shelf.teams]), Edition.short(), seed=3)
    for _ in range(3):
        chances = bots.win_chances(play_randomly(game, 21).public_view())
        assert chances[:2] == chances[2:] and sum(chances[:2]) == pytest.approx(1)
    assert sorted(bots.win_chances(play_out(game).public_view())) == [0, 0, 1, 1]


def test_where_cities_win_a_fortune_in_coins_does_not():
    owners, rules = {"tver": 0, "murom": 1, "pskov": 1, "ryazan": 1}, Rules(extras=[shelf.most_cities])
    game = trick("red 2 city", "blue 1 city", owners=owners, coins=[3000, 300], time=12, rules=rules)
    assert bots.win_chances(game.public_view())[1] > 0.7


def test_only_our_boxes_under_the_default_rules_are_called_calibrated():
    assert all(is_calibrated(Game(4, edition=box).view(0)) for box in (None, Edition.short(), Edition.long()))
    others = [Game(3, Rules(gift=0)), Game(3, Rules(extras=[shelf.trumps])), Game(3, edition=odd_box())]
    assert not any(is_calibrated(game.view(0)) for game in others)
    assert all(sum(bots.win_chances(game.view(0))) == pytest.approx(1) for game in others)


def test_a_game_in_place_of_a_view_is_refused():
    with pytest.raises(DynastyError, match="view"):
        bots.win_chances(Game())


def test_the_check_notices_chances_that_are_too_bold():
    said = np.linspace(0.005, 0.995, 100)
    assert max(fit_win_model.errors_by_tenth(np.c_[said, 0.1 + 0.8 * said])) > fit_win_model.LIMIT


@pytest.mark.slow
def test_the_chances_are_calibrated_on_held_out_games():
    """The whole check takes too long, so this pools the short games of all sizes."""
    found = [fit_win_model.forecasts(players, "short", 300, asks_mover=False) for players in fit_win_model.PLAYERS]
    rows = np.concatenate([between_tricks for between_tricks, _ in found])
    assert max(map(abs, fit_win_model.errors_by_tenth(rows))) < fit_win_model.LIMIT
