"""The novice and the casual bot: how strong they are, what they overlook, and what they never do."""

import pickle
from collections import Counter
from itertools import pairwise

import pytest
from helpers import example_rules, examples, odd_box, play_out, played, trick, won

from dynasty_nb import DynastyError, Edition, Game, Rules, bots, shelf, simulate, tournament

BEGINNERS = ("novice", "casual")
SHORT = Edition.short()


def choices(level, game):
    return Counter(bots.make(level, seed).choose(game.view(game.to_move)) for seed in range(60))


def board(game):
    return game.coins, game.owners, game.yarlyk, game.tax, game.time, game.battles, game.memory, game.marks


def is_idle(view, action):
    after = bots.lookahead.try_action(view, view.seat, action, dice=[6, 1, 6])
    return after.question is None and board(after) == board(view)


def ends_far_behind(game, move):
    """Whether the lead, if all follow with their first card, ends the game with the seat a fifth behind."""
    seat, after = game.to_move, played(game.copy(), move)
    while after.tricks == game.tricks and not after.over:
        after.play(after.legal_moves()[0])
    is_ended = after.over and after.time == game.time + 1
    return is_ended and after.scores[seat] < 0.8 * max(after.scores) and game.scores[seat] < 0.8 * max(game.scores)


def find_absurdity(game, move):
    """It uses only the public options and the real engine, and nothing of the bots'."""
    view = game.view(game.to_move)
    options = view.options()
    chosen = next(option for option in options if option.move == move)
    cheaper = [option for option in options if option.price < chosen.price and option.stake == chosen.stake]
    pays = chosen.price and move.points
    is_last = view.still_to_play == 1 and game.rules.raising != "auction"
    if pays and not chosen.chance:
        return "pays for a lost trick"
    if pays and any(option.chance == 1 for option in cheaper):
        return "pays more than is needed"
    if pays and is_idle(view, chosen.stake):
        return "pays for nothing"
    if view.question and not view.question.id and game.rules.city_tokens != "one":
        free = [option for option in options if option.chance == 1 and option.move not in view.owners and option.gain]
        if any(move == "pass" or (chosen.chance < 1 and chosen.gain <= option.gain) for option in free):
            return "declines a free city"
    if view.phase == "bid" and is_last and not chosen.chance and not game.rules.extras:
        free = [option.stake for option in options if option.chance and not option.price]
        if {"treasure", "sarai", "kazan"} & set(free) and view.time < len(view.timeline) - 2:
            return "gives a rich trick away"
    is_lead = view.phase == "bid" and not view.trick and game.rules.action_from == "lead"
    has_choice = any(card.action != "time" for card in view.hand)
    if is_lead and move.action == "time" and has_choice and ends_far_behind(game, move):
        other = next(card for card in view.hand if card.action != "time")
        return None if ends_far_behind(game, other) else "ends a lost game"  # a rule may end it anyway
    return None


def absurdities(names, rules, seeds, edition=SHORT):
    """Also counts the moves that were "paid" for."""
    found = Counter()
    for seed in seeds:
        game = Game(2 + seed % 3, rules, edition, seed)
        players = [bots.make(names[(seed + seat) % len(names)], seed) for seat in game.seats]
        while not game.over:
            view = game.view(game.to_move)
            move = players[view.seat].choose(view)
            assert move in view.legal_moves()
            if not (view.question and view.question.id):
                found.update(filter(None, [find_absurdity(game, move), getattr(move, "points", 0) and "paid"]))
            game.play(move)
    return found


def test_the_check_finds_each_kind_of_absurd_move_in_random_play():
    rich, poor = (absurdities(["random"], Rules(raise_price=price), range(20)) for price in (10, 5000))
    assert len(rich + poor) == 7


@pytest.mark.parametrize(
    "rules",
    [
        Rules(),
        Rules(raising="auction", raise_price=30),
        Rules(raise_price=5, start_coins=20, gift=200),
        Rules(action_from="winner", follow_colour=False, raise_price=30),
        Rules(raising="auction", raise_paid_by="winner", city_tokens="one", campaign="as_city", raise_price=30),
    ],
    ids=["default", "auction", "cheap", "winner", "mixed"],
)
def test_beginners_raise_but_make_no_absurd_move(rules):
    assert set(absurdities(BEGINNERS, rules, range(9))) == {"paid"}


@pytest.mark.slow
@pytest.mark.parametrize("extra", shelf.ALL, ids=lambda extra: extra.id)
def test_nor_do_they_under_a_rule_from_the_shelf(extra):
    assert set(absurdities(BEGINNERS, Rules(extras=[extra], raise_price=20), range(3))) == {"paid"}


@pytest.mark.slow
@pytest.mark.parametrize("name", [*example_rules(), "the notebook's"])
def test_nor_under_users_own_rules(name):
    rules = example_rules().get(name) or Rules(extras=list(examples().values()))
    assert set(absurdities(BEGINNERS, rules, [0])) <= {"paid"}


def test_nor_in_another_box():
    assert set(absurdities(BEGINNERS, Rules(raise_price=10), range(2), odd_box())) == {"paid"}


@pytest.mark.parametrize(("weaker", "level"), list(pairwise(bots.NAMES[:-1])))
@pytest.mark.slow
def test_each_level_beats_two_of_the_one_below(weaker, level):
    frame = simulate(120, [level, weaker, weaker], edition=SHORT, seed="levels", jobs=1, progress=False).frame
    assert (frame.skill + 1 / 3).mean() >= 0.45


def test_a_novice_mostly_leads_low_where_a_casual_player_fights():
    game = trick(["red 1 time", "blue 6 treasure"], ["red 2 city", "blue 1 city"])
    assert choices("novice", game)["red 1 time"] > 50 and set(choices("casual", game)) == {"blue 6 treasure"}


def test_a_novice_takes_a_trick_with_a_higher_card_than_it_needs():
    game = played(trick(["red 1 time", "blue 1 city"], ["red 2 city", "red 6 yarlyk"]), "red 1 time")
    assert set(choices("novice", game)) == {"red 6 yarlyk"} and "red 2 city" in choices("casual", game)


def test_a_novice_goes_for_the_prize_and_a_casual_player_may_think_of_the_odds():
    game = won("city", owners={"tver": 0})
    assert set(choices("novice", game)) == {"moscow"} and set(choices("casual", game)) > {"moscow"}


def test_a_novice_may_miss_that_it_is_just_behind_but_not_that_it_is_far_behind():
    def lead(coins):
        hands = ["red 1 time", "blue 6 treasure"], ["red 2 city", "blue 1 city"]
        return choices("novice", trick(*hands, time=12, coins=[coins, 1000]))

    assert "red 1 time" in lead(990) and set(lead(900)) == {"blue 6 treasure"}


def test_neither_pays_to_beat_its_partner():
    hands = "red 5 gift", "blue 1 city", "red 4 city", "blue 2 time"
    game = played(trick(*hands, rules=Rules(extras=[shelf.teams], raise_price=25)), *hands[:2])
    assert set(choices("novice", game) + choices("casual", game)) == {"red 4 city"}


@pytest.mark.parametrize("name", BEGINNERS)
def test_a_seed_gives_the_same_moves_also_after_pickling_and_another_seed_others(name):
    def moves(bot):
        return play_out(Game(3, edition=SHORT, seed=1), bot).moves

    bot = bots.make(name, 1)
    assert moves(bot) == moves(bot) == moves(pickle.loads(pickle.dumps(bot))) != moves(bots.make(name, 2))


@pytest.mark.parametrize("name", bots.STYLES)
def test_a_style_is_a_bot_by_name(name):
    game = play_out(Game(2, edition=SHORT, seed=1), pickle.loads(pickle.dumps(bots.make(name))))
    assert any(getattr(move, "points", 0) for move in game.moves) == (name != "never_raise")
    with pytest.raises(DynastyError, match=f"novice.*casual.*{name}"):
        bots.make("nobody")


@pytest.mark.slow
def test_they_play_in_a_tournament():
    entrants = ["novice", "casual", "never_raise"]
    assert set(tournament(entrants, 3, edition=SHORT, jobs=1, progress=False).frame.index) == set(entrants)
