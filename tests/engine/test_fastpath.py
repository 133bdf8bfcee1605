"""Each piece of `engine.fastpath` gives the same result as the plain code that it stands in for."""

import pytest
from helpers import any_rules, examples, facts, odd_box, play_out, play_randomly
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import BANK, Edition, Game, Rules, bots, card, event, rule, shelf
from dynasty_nb.bots.runner import play_game
from dynasty_nb.bots.steady import get_policy
from dynasty_nb.engine.fastpath.bids import list_plain_bids
from dynasty_nb.engine.fastpath.log_reader import get_moves_and_outcomes
from dynasty_nb.engine.fastpath.option_cache import list_cached_options
from dynasty_nb.engine.options import list_options
from dynasty_nb.engine.tricks import list_bids

games = st.builds(Game, st.integers(2, 6), any_rules, st.just(Edition.short()), st.integers(0, 999))
plain_games = st.builds(
    lambda game: Game(len(game.seats), game.rules.replace(follow_colour=True), game.edition, game.seed), games
)


@card(deck=["red 3", "blue 5"])
def peek(table, winner):
    """Its value depends on a hidden hand, and on coins, which change while the board stays the same."""
    rival = table.rivals(winner)[0]
    table.pay(BANK, winner, table.coins[rival] % 170 + 15 * sum(held.value for held in table.hand(rival)))


@card(deck=["green 3", "yellow 5"])
def gamble(table, winner):
    if table.roll(winner) == 6:
        table.end_game()


@event(year=1250)
def levy(table, winner):
    table.pay(BANK, winner, table.coins[winner] % 7 * 60)


def random_positions(game, moves=80):
    for number in range(moves):
        if not game.over:
            yield game
            play_randomly(game, 1, number)


def best_by_score(view):
    scores = get_policy(view).score_options(view, view.options())
    return view.legal_moves()[scores.index(max(scores))]


@settings(max_examples=30)
@given(plain_games)
def test_bids_from_tables_are_the_legal_bids(game):
    for _ in random_positions(game):
        if game.phase == "bid":
            assert list_plain_bids(game._state, game.to_move) == list_bids(game._state, game.to_move)


@settings(max_examples=30)
@given(plain_games)
def test_cached_options_are_those_worked_out_afresh(game):
    for _ in random_positions(game):
        assert list_cached_options(game._state) == list_options(game._state)


@settings(max_examples=20)
@given(games)
def test_rules_that_change_nothing_turn_the_fast_path_off_and_give_the_same_game(game):
    """The `income` rule turns off `simple_actions`."""
    idle = [rule(hook)(lambda table, *arguments: arguments[-1]) for hook in ("strength", "income")]
    plain = Game(len(game.seats), game.rules.replace(extras=idle), game.edition, game.seed)
    assert plain._state.config.has_action_hooks and not plain._state.config.has_plain_tricks
    for _ in zip(random_positions(game, 100), random_positions(plain, 100), strict=True):
        assert game.view(game.to_move).options() == plain.view(plain.to_move).options()
    assert facts(game) == facts(plain)


@settings(max_examples=30)
@given(games)
def test_the_bid_search_finds_the_best_score_under_any_switches(game):
    for _ in random_positions(game):
        view = game.view(game.to_move)
        assert get_policy(view).best_move(view) == best_by_score(view)


@pytest.mark.parametrize("players", [2, 3, 5])
@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(raise_price=0),
        Rules(raise_price=30, raise_paid_by="winner", start_coins=40),
        Rules(action_from="winner", follow_colour=False, city_tokens="one"),
        Rules(extras=[examples()["plague"]]),
        Rules(extras=[peek, levy]),
    ],
)
def test_the_bid_search_finds_the_best_score_through_a_whole_game(rules, players):
    game = Game(players, rules, Edition.short(), seed=players)
    while not game.over:
        view = game.view(game.to_move)
        assert get_policy(view).best_move(view) == best_by_score(view)
        game.play(best_by_score(view))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("rules", "edition"),
    [
        (Rules(), Edition.short()),
        (Rules(raising="auction"), Edition.short()),
        (Rules(action_from="winner", follow_colour=False), Edition.short()),
        (Rules(extras=[peek]), Edition.short()),
        (Rules(extras=[gamble]), Edition.short()),
        (Rules(), odd_box()),
    ],
)
def test_steady_plays_the_same_from_an_unchecked_view_and_so_sees_no_hidden_card_or_die(rules, edition, seed):
    game = Game(3, rules, edition, seed)
    checked = play_out(game.copy())
    play_game(game, [bots.make("steady")] * 3, game.names, 1000)
    assert game.moves == checked.moves


@pytest.mark.parametrize("rules", [Rules(), Rules(extras=[shelf.pass_left])])
def test_the_log_reader_gives_the_moves_and_outcomes(rules):
    game = play_randomly(Game(3, rules, seed=1), 60)
    for each in (game, play_randomly(game.view(0).sample(), 20)):
        assert get_moves_and_outcomes(each) == (each.moves, each.outcomes)
