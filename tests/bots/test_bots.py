from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from helpers import any_rules, examples, odd_box, play_out, play_randomly, played, won
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import Edition, Game, Rules, bots, simulate
from dynasty_nb.bots import runner
from dynasty_nb.bots.rollouts import candidate_moves
from dynasty_nb.bots.steady import get_policy


def odds(game, target):
    return next(option.odds for option in game.view(0).options() if option.move == target)


def make(name, seed=0):
    return bots.make(name, seed, **({"simulations": 60} if name == "strong" else {}))


@pytest.mark.parametrize("name", bots.NAMES)
@settings(max_examples=12)
@given(st.integers(2, 6), any_rules, st.integers(0, 999))
def test_every_bot_plays_legally_under_any_rules(name, players, rules, seed):
    game, bot = play_randomly(Game(players, rules, Edition.short(), seed), seed % 40), make(name)
    for _ in range(60):
        if not game.over:
            move = bot.choose(game.view(game.to_move))
            assert move in game.legal_moves()
            game.play(move)


@pytest.mark.parametrize("name", bots.NAMES)
def test_every_bot_finishes_on_another_box(name):
    assert play_out(Game(3, edition=odd_box(), seed=1), make(name)).winners


@pytest.mark.parametrize("name", bots.NAMES)
@pytest.mark.parametrize(
    "rules",
    [Rules(), Rules(raising="auction"), pytest.param(Rules(extras=list(examples().values())), marks=pytest.mark.slow)],
)
def test_no_choice_depends_on_hidden_cards_or_future_dice(name, rules):
    game, differed = Game(3, rules, seed=5), 0
    for number in range(70):
        seat = game.to_move
        other = game.view(seat).sample(number)
        differed += other.hands != game.hands
        assert make(name).choose(game.view(seat)) == make(name).choose(other.view(seat))
        play_randomly(game, 1, number)
    assert differed > 40


@settings(max_examples=40)
@given(st.integers(2, 6), any_rules, st.integers(0, 999))
def test_steadys_short_cuts_give_the_move_that_scores_best(players, rules, seed):
    game = Game(players, rules, seed=seed)
    for number in range(80):
        if not game.over:
            view = game.view(game.to_move)
            assert make("steady").choose(view) == candidate_moves(view, 1)[0]
            play_randomly(game, 1, number)


def test_steady_beats_three_random_bots():
    frame = simulate(200, ["steady", "random", "random", "random"], progress=False).frame
    assert (frame.skill + 1 / 4).mean() >= 0.95


@pytest.mark.parametrize(
    ("tie", "target", "held", "exact"),
    [
        ("reroll", "novgorod", True, Fraction(1, 2)),
        ("defender", "novgorod", True, Fraction(15, 36)),
        ("reroll", "moscow", False, Fraction(1, 3)),
        ("reroll", "moscow", True, Fraction(1, 6)),
        ("defender", "moscow", True, Fraction(5, 36)),
    ],
)
def test_odds_of_cities_match_enumeration(tie, target, held, exact):
    outcomes = defaultdict(int)
    for dice in product(range(1, 7), repeat=3):
        if not (held and tie == "reroll" and dice[0] == dice[1]):  # a tie starts the same clash again
            game = won(
                "city", dice=dice, rules=Rules(clash_tie=tie), owners={"tver": 0} | {target: 1} if held else {"tver": 0}
            )
            assert odds(game, target) == exact
            outcomes[played(game, target).owners.get(target) == 0] += 1
    assert Fraction(outcomes[True], sum(outcomes.values())) == exact


@pytest.mark.parametrize("battle", Edition.default().battles)
def test_odds_of_battles_match_enumeration(battle):
    wins = sum(battle not in won("campaign", battle, dice=[face]).battles for face in range(1, 7))
    assert odds(won("campaign"), battle) == Fraction(wins, 6)


@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction"), Rules(action_from="winner", follow_colour=False)])
def test_steady_makes_the_same_moves_at_a_glance_as_from_its_own_view(rules):
    quick, slow = (Game(3, rules, Edition.short(), seed=5) for _ in range(2))
    runner.play_game(quick, [bots.make("steady")] * 3, quick.names, 1000)
    while not slow.over:
        slow.play(bots.make("steady").choose(slow.view(slow.to_move)))
    assert quick.moves == slow.moves


@pytest.mark.parametrize("players", [2, 3, 5])
@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(raise_price=0),
        Rules(raise_price=30, raise_paid_by="winner", start_coins=40),
        Rules(action_from="winner", follow_colour=False, city_tokens="one"),
        Rules(extras=[examples()["plague"]]),
    ],
)
def test_steadys_short_cuts_find_the_move_with_the_best_score(rules, players):
    game = Game(players, rules, Edition.short(), seed=players)
    while not game.over:
        view = game.view(game.to_move)
        scores = get_policy(view).score_options(view, view.options())
        assert get_policy(view).best_move(view) == view.legal_moves()[scores.index(max(scores))]
        game.play(view.legal_moves()[scores.index(max(scores))])
