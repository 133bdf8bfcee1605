"""Each piece of `engine.fastpath` gives the same result as the plain code that it stands in for."""

import pytest
from helpers import any_rules, examples, facts, odd_box, play_out, play_randomly
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import BANK, DynastyError, Edition, Game, Rules, bots, card, event, rule, shelf
from dynasty_nb.bots.runner import play_game
from dynasty_nb.bots.steady import get_policy
from dynasty_nb.engine.fastpath.bids import list_fixed_bids, list_plain_bids
from dynasty_nb.engine.fastpath.idle_rules import are_income_rules_idle, are_trick_rules_idle
from dynasty_nb.engine.fastpath.log_reader import (
    count_cards_laid,
    find_next_trick_winner,
    get_last_move,
    get_moves_and_outcomes,
)
from dynasty_nb.engine.fastpath.option_cache import list_cached_options
from dynasty_nb.engine.fastpath.rule_payments import find_rule_payments
from dynasty_nb.engine.hooks.purity import reads_only_card
from dynasty_nb.engine.lookahead import try_action, try_trick, without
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


@rule("strength")
def low_wins(table, seat, card, total):
    return None if total is None or card.points == 2 else 7 - total


@rule("trick")
def late_prize(table, winner):
    if table.tricks % 3 == 0 and winner:
        table.pay(BANK, winner, 400)


@rule("trick")
def spy_on_trick(table, winner):
    table.pay(BANK, winner, 40 * sum(held.value for held in table.hand(table.rivals(winner)[0])) % 500)


@rule("income")
def spy_on_income(table, seat, amount):
    if table.coins[seat] % 3:
        return amount + 90 * sum(held.value for held in table.hand(table.rivals(seat)[0])) % 700
    return amount * table.roll(seat)


@rule("tax")
def double_tax(table, seat, income, tax):
    return tax * 2


@rule("setup")
def deal_factors(table):
    for seat in table.seats:
        table.deal_secret(seat, "factor", [-900, -300, 0, 300, 900])


@rule("score")
def count_factors(table, seat, score):
    return score + table.secrets(seat)["factor"] * len(table.realms[seat])


@rule("targets")
def secret_peace(table, seat, cities):
    """A bot values its rival's targets with no trial."""
    return cities if table.secrets(seat).get("factor", 0) > 0 else []


@card(deck=["red 3", "blue 5", "green 4"])
def sealed_raid(table, winner):
    """A built-in question comes while the answer is still sealed."""
    stake = table.choose(table.rivals(winner)[0], [0, 200], secret=True, kind="number")
    table.perform(winner, "key")
    table.pay(BANK, winner, stake * (len(table.cities(winner)) % 2))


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


@settings(max_examples=15)
@given(games, st.sampled_from([[], [shelf.trumps], [low_wins, shelf.must_beat], [shelf.trumps, low_wins]]))
def test_fixed_bids_are_the_legal_bids(game, extras):
    game = Game(len(game.seats), game.rules.replace(extras=extras), game.edition, game.seed)
    assert game._state.config.has_fixed_bids
    for _ in random_positions(game, 50):
        if game.phase == "bid":
            bids = list_bids(game._state, game.to_move)
            assert list_fixed_bids(game._state, game.to_move) == bids
            after = game.copy()
            after.play(bids[-1])
            assert after.events[len(game.events)].strengths == (bids.strengths[-1],)


BONUS = 1


def test_a_strength_is_reused_only_if_it_can_depend_on_nothing_but_the_card():
    outer = [1]
    assert reads_only_card(shelf.trumps.using(bonus=3)) and reads_only_card(low_wins)
    for function in (
        lambda table, seat, card, total: table.time,
        lambda table, seat, card, total: seat,
        lambda table, seat, card, total: sum(seat for _ in range(2)),
        lambda table, seat, card, total: BONUS,
        lambda table, seat, card, total: outer[0],
        lambda table, seat, card, total, box=outer: box[0],
        lambda table, seat, card, total: __import__("random").random(),
        lambda *arguments: arguments[1],
    ):
        assert not reads_only_card(rule("strength")(function))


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


@pytest.mark.parametrize(
    "rules",
    [
        *(Rules(extras=[each]) for each in (*shelf.ALL[:8], low_wins, late_prize, double_tax)),
        Rules(extras=[shelf.trumps, shelf.must_beat], action_from="winner", follow_colour=False, raise_price=30),
        Rules(extras=[shelf.protect_poorest, levy], campaign="as_city", raise_paid_by="winner"),
    ],
    ids=repr,
)
def test_the_bid_search_finds_the_best_score_under_house_rules(rules):
    game = Game(4, rules, Edition.short(), seed=2)
    while not game.over:
        view = game.view(game.to_move)
        get_policy(view).best_move(without(view))  # must leave nothing wrong in the caches
        best = best_by_score(view)
        assert get_policy(view).best_move(view) == best
        game.play(best)


@pytest.mark.parametrize("extra", [shelf.clock.using(every=3), late_prize, spy_on_trick], ids=repr)
def test_trick_rules_are_idle_when_a_trial_changes_nothing(extra):
    for game in random_positions(Game(3, Rules(extras=[extra]), seed=1), 40):
        view = game.view(game.to_move)
        for winner in game.seats if game.phase == "bid" else ():
            is_idle = [event.kind for event in try_trick(view, winner, view.hand[0]).new_events] == ["trick"]
            assert are_trick_rules_idle(view, [winner]) == is_idle


def test_trick_rules_only_take_notes_when_a_trial_pays_nobody():
    found = set()
    for game in random_positions(Game(3, Rules(extras=[shelf.contract], hand_size=2), seed=1), 60):
        view, memory = game.view(game.to_move), game.memory
        for winner in game.seats if game.phase == "bid" else ():
            is_idle = try_trick(view, winner, view.hand[0]).coins == view.coins
            assert are_trick_rules_idle(view, [winner], allows_notes=True) == is_idle and view.memory == memory
            found.add(is_idle)
    assert found == {False, True}


@pytest.mark.parametrize("extra", [shelf.tithe, double_tax, spy_on_income], ids=repr)
def test_the_payments_of_rules_are_those_that_trials_find(extra):
    found = set()
    for game in random_positions(Game(3, Rules(extras=[extra]), seed=1), 150):
        view = game.view(seat := game.to_move)
        for action in ("time", "kazan", "merchant") if game.phase == "bid" else ():
            payments = find_rule_payments(view, seat, action)
            found.add(payments and any(payments))
            if payments is not None:
                ruled, plain = (try_action(each, seat, action).coins for each in (view, without(view)))
                assert list(payments or (0, 0, 0)) == [one - other for one, other in zip(ruled, plain, strict=True)]
        if game.phase == "bid" and are_income_rules_idle(view, seat, view.profit(seat)):
            assert payments == ()
    assert None in found and (True in found) == (extra is not spy_on_income)


@pytest.mark.parametrize(
    "extras",
    [
        [shelf.secret_goals],
        [deal_factors, count_factors],
        [deal_factors, secret_peace],
        [sealed_raid, shelf.most_cities],
        [spy_on_trick],
        [spy_on_income],
        shelf.ALL[:8],
    ],
    ids=repr,
)
@pytest.mark.parametrize("seed", range(2))
def test_steady_plays_as_from_real_views_under_rules_that_read_secrets_hands_and_dice(extras, seed):
    game = Game(3, Rules(extras=extras), Edition.short(), seed)
    checked = game.copy()
    play_game(game, [bots.make("steady")] * 3, game.names, 25, answers=[])
    for move in game.moves:
        assert bots.make("steady").choose(checked.view(checked.to_move)) == move
        checked.play(move)
    assert facts(game) == facts(checked) and game.undo() == checked.undo() and facts(game) == facts(checked)


def test_a_bots_move_in_which_a_users_rule_fails_is_taken_back():
    @rule("trick")
    def faulty(table, winner):
        table.pay(BANK, winner, 100 // (3 - table.tricks))

    game = Game(3, Rules(extras=[faulty, shelf.trumps]), seed=1)
    with pytest.raises(DynastyError, match="faulty"):
        play_game(game, [bots.make("steady")] * 3, game.names, 1000)
    assert game.tricks == 2 and facts(game) == facts(game.after(len(game.moves)))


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
    for each in random_positions(Game(3, rules, seed=1), 20):
        assert count_cards_laid(each) == len(each.trick)
        later = play_randomly(each.copy(), 5)
        winners = (event.seat for event in later.events[len(each.events) :] if event.kind == "trick")
        assert each.question or find_next_trick_winner(each.view(0), later.view(0)) == next(winners, None)
        assert not each.moves or get_last_move(each) == each.moves[-1]
