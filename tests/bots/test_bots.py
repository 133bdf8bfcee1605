from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from helpers import any_rules, examples, odd_box, play_out, play_randomly, played, won
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import Edition, Game, Rules, bots, simulate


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
