from collections import defaultdict
from fractions import Fraction
from itertools import product

import pytest
from clicks import click, words
from helpers import any_rules, examples, odd_box, play_out, play_randomly, played, trick, won
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import Edition, Game, Rules, bots, play, simulate
from dynasty_nb.bots import match
from dynasty_nb.bots.coach import think_of_hints
from dynasty_nb.bots.search import candidates
from dynasty_nb.bots.steady import policy_for
from dynasty_nb.bots.thinking import finish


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
            assert make("steady").choose(view) == candidates(view, 1)[0]
            play_randomly(game, 1, number)


def test_hints_do_not_depend_on_hidden_cards():
    game = play_randomly(Game(3, seed=5), 7)
    assert bots.hints(game.view(game.to_move)) == bots.hints(game.view(game.to_move).sample(1).view(game.to_move))


def test_steady_beats_three_random_bots():
    frame = simulate(200, ["steady", "random", "random", "random"], progress=False).frame
    assert (frame.skill + 1 / 4).mean() >= 0.95


def test_strong_sees_what_steady_does_not():
    """Ahead on the last step, it ends the game."""
    game = trick(["yellow 6 time", "blue 6 treasure"], ["blue 4 merchant", "red 6 campaign"], coins=[90, 80], time=12)
    assert bots.make("steady").choose(game.view(0)) == "blue 6 treasure"
    assert bots.make("strong").choose(game.view(0)) == "yellow 6 time"


def test_hints_put_the_plainly_best_move_first():
    game = played(trick("yellow 1 treasure", "yellow 2 city"), "yellow 1 treasure")
    best, second, _ = bots.hints(game.view(1))
    assert (best.move, best.chance) == ("yellow 2 city", 1) and round(best.gain - second.gain) == 100


def test_no_hint_pays_for_a_trick_that_is_lost():
    game = played(trick("yellow 5 merchant", "yellow 2 city"), "yellow 5 merchant")
    assert {hint.move for hint in bots.hints(game.view(1))} == {"yellow 2 city", "yellow 2 city +3"}


def test_the_review_finds_a_blunder_and_no_blame_where_there_is_none():
    def reviewed(move):
        return bots.review(played(trick("yellow 1 treasure", "yellow 2 city"), "yellow 1 treasure", move), 1)

    (mistake,) = reviewed("yellow 2 city +3")
    assert (mistake.number, mistake.better, round(mistake.loss)) == (
        1,
        "yellow 2 city",
        300,
    ) and mistake.loss > mistake.margin
    assert reviewed("yellow 2 city") == []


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


@pytest.mark.parametrize("coins", range(0, 1200, 50))
def test_a_hint_ranks_battles_by_their_exact_odds(coins):
    view = won("campaign", coins=[coins, 300, 300]).view(0)
    found = finish(think_of_hints(view, 4))
    assert [(each.hint.move, each.is_as_good) for each in found] == [
        ("kulikovo", True),
        ("ice", False),
        ("molodi", False),
        ("neva", False),
    ]
    assert found[0].hint.gain - found[1].hint.gain == pytest.approx(500 / 3 - 300 / 2)


def test_a_hint_says_why_and_calls_equal_moves_equal():
    table = play(["You", "steady", "steady"], resume=won("campaign", battles=["neva", "ice", "molodi"]))
    click(table, "hint")
    assert words(table, "advice") == (
        "Best: Battle on the Ice. With a chance of 1 in 2 at 300 coins, it brings 150 on average. "
        "About as good: Battle of Molodi. With a chance of 1 in 2 at 300 coins, it brings 150 on average. "
        "About 17 coins worse: Battle of the Neva. With a chance of 2 in 3 at 200 coins, it brings 133 on average."
    )


def test_the_chance_of_the_last_card_in_a_trick_is_exact():
    game = played(trick("red 5 gift", "red 5 kazan", coins=[0, 0]), "red 5 gift")
    assert bots.hints(game.view(1))[0].chance == 0.5


def test_the_review_finds_no_fault_with_the_best_battle_and_the_exact_one_with_the_worst():
    assert bots.review(won("campaign", "kulikovo", coins=[0, 0, 0]), 0) == []
    (mistake,) = bots.review(won("campaign", "neva", coins=[0, 0, 0]), 0)
    assert (mistake.better, mistake.loss, mistake.margin) == ("kulikovo", pytest.approx(100 / 3), 0)


def test_the_chance_of_a_card_is_not_sampled_with_the_same_dice_in_every_position():
    games = (trick("red 5 gift", "red 5 kazan", "blue 1 city", coins=[0, 0, coins]) for coins in range(6))
    assert len({bots.hints(played(game, "red 5 gift").view(1))[0].chance for game in games}) > 1


@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction"), Rules(action_from="winner", follow_colour=False)])
def test_steady_makes_the_same_moves_at_a_glance_as_from_its_own_view(rules):
    quick, slow = (Game(3, rules, Edition.short(), seed=5) for _ in range(2))
    match.play_out(quick, [bots.make("steady")] * 3, quick.names, 1000)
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
        scores = policy_for(view).scores(view, view.options())
        assert policy_for(view).best(view) == view.legal_moves()[scores.index(max(scores))]
        game.play(view.legal_moves()[scores.index(max(scores))])
