"""“steady” ends the games that it wins, and no others."""

import pytest
from helpers import any_rules, played, trick
from hypothesis import given, settings
from hypothesis import strategies as st
from strength import ends_a_lost_game, steady_game

from dynasty_nb import Edition, Game, Rules, bots, card, event, rule, shelf

HANDS = (["yellow 6 time", "blue 1 city"], ["blue 4 merchant", "red 6 campaign"])


def choice(game):
    return bots.make("steady").choose(game.view(game.to_move))


@card(deck=["red 3"])
def coup(table, winner):
    table.end_game()


@rule("score")
def fewest_coins(table, seat, score):
    return -score


@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction"), Rules(action_from="winner")])
def test_it_ends_the_game_if_it_is_ahead_and_only_then(rules):
    rich = (["yellow 6 time", "blue 6 treasure"], HANDS[1])
    assert choice(trick(*rich, coins=[90, 80], time=12, rules=rules)) == "yellow 6 time"
    assert choice(trick(*rich, coins=[90, 80], time=11, rules=rules)) == "blue 6 treasure"
    assert choice(trick(["yellow 1 time", "blue 6 city"], HANDS[1], coins=[80, 90], time=12, rules=rules)).value == 6


def test_it_goes_by_the_score_and_by_any_card_that_ends_the_game():
    by_score = Rules(extras=[fewest_coins])
    assert choice(trick(*HANDS, coins=[80, 90], time=12, rules=by_score)) == "yellow 6 time"
    assert choice(trick(*HANDS, coins=[90, 80], time=12, rules=by_score)).card == "blue 1 city"
    hands, with_a_coup = (["red 3 coup", "blue 6 treasure"], HANDS[1]), Rules(extras=[coup])
    assert choice(trick(*hands, coins=[90, 80], rules=with_a_coup)) == "red 3 coup"
    assert choice(trick(*hands, coins=[80, 90], rules=with_a_coup)) == "blue 6 treasure"


def test_it_sees_that_a_users_timeline_event_ends_the_game():
    rules = Rules(extras=[event(year=1365)(lambda table, winner: table.end_game())])
    hands = (["yellow 6 time", "blue 6 treasure"], HANDS[1])
    assert choice(trick(*hands, coins=[90, 80], time=4, rules=rules)) == "yellow 6 time"
    assert choice(trick(*hands, coins=[90, 80], time=5, rules=rules)) == "blue 6 treasure"


def test_it_ends_the_game_for_a_partner_who_is_ahead():
    hands = (*HANDS, ["red 1 time", "red 2 city"], ["green 2 key", "green 4 city"])
    game = trick(*hands, coins=[0, 100, 500, 100], time=12, rules=Rules(extras=[shelf.teams]))
    assert choice(game) == "yellow 6 time"


@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction")])
def test_it_pays_nothing_for_a_trick_that_ends_the_game_whoever_wins_it(rules):
    game = trick(["red 4 city", "red 3 time"], ["red 1 time", "red 2 city"], coins=[500, 900], time=12, rules=rules)
    assert steady_game(played(game, "red 3 time")).coins == (500, 900)


def test_it_discards_time_when_behind_and_keeps_it_when_ahead():
    def discard(coins, time_card, other):
        hands = (["green 6 gift", "green 2 key"], [time_card, other])
        return choice(played(trick(*hands, coins=[500, coins], time=12), "green 6 gift"))

    assert discard(100, "yellow 6 time", "blue 1 city") == "yellow 6 time"
    assert discard(900, "yellow 1 time", "blue 6 city") == "blue 6 city"


@pytest.mark.parametrize("players", [2, 3, 6])
def test_at_most_one_game_in_twenty_is_ended_by_a_loser_who_had_a_choice(players):
    games = [steady_game(Game(players, edition=Edition.short(), seed=seed)) for seed in range(60)]
    assert sum(map(ends_a_lost_game, games)) <= 3


def test_such_an_ending_would_be_counted():
    assert ends_a_lost_game(played(trick(*HANDS, coins=[80, 90], time=12), "yellow 6 time", "blue 4 merchant"))


@settings(max_examples=25)
@given(st.integers(2, 6), any_rules, st.integers(0, 999))
def test_no_game_is_endless(players, rules, seed):
    assert steady_game(Game(players, rules, Edition.short(), seed)).over
