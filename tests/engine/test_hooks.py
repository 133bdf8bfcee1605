"""The hooks into the trick, the targets and the score; cards that replace others; and a rule's numbers."""

import inspect
import math
import pickle
import warnings
from fractions import Fraction

import cloudpickle
import numpy as np
import pytest
from helpers import facts, play_randomly, played, trick, won

from dynasty_nb import BANK, DynastyError, Edition, Game, IllegalMove, Position, Rules, card, event, rule, shelf
from dynasty_nb.engine.hooks.step_limit import limit_rule_steps


def under(*extras, **settings):
    return Rules(extras=extras, **settings)


@rule("strength")
def trumps(table, seat, card, total):
    """Red is trumps."""
    return card.total + 10 if card.colour == "red" else total


@card(replaces="treasure")
def hoard(table, winner, *, amount=150):
    """The winner receives {amount} coins."""
    table.pay(BANK, winner, amount)


def test_a_trump_counts_may_be_raised_and_wins():
    game = played(trick("yellow 1 treasure", ["red 5 gift"], rules=under(trumps)), "yellow 1 treasure")
    options = game.view(1).options()
    assert [(each.move, each.strength, each.price, each.odds) for each in options] == [
        ("red 5 gift", 15, 0, 1),
        ("red 5 gift +1", 16, 100, 1),
    ]
    game.play("red 5 gift")
    (won_,) = [each for each in game.events if each.kind == "trick"]
    assert (won_.seat, won_.amount, won_.strengths, game.coins) == (1, 15, (1, 15), (300, 400))


def test_a_trump_does_not_excuse_from_following_colour():
    hands = ["yellow 1 treasure", "blue 1 city"], ["red 5 gift", "yellow 2 city"]
    game = played(trick(*hands, rules=under(trumps)), "yellow 1 treasure")
    assert {move.card for move in game.legal_moves()} == {"yellow 2 city"}
    assert game.view(1).refusal("red 5 gift").rule == "follow"


def test_an_auction_goes_by_strength():
    game = trick("red 3 time", "yellow 1 treasure", "red 2 city", rules=under(trumps, raising="auction"))
    played(game, "red 3 time", "yellow 1 treasure", "red 2 city")
    assert (game.to_move, game.legal_moves()) == (2, ["+1", "+2", "+3", "pass"])
    assert [option.strength for option in game.view(2).options()] == [13, 14, 15, 12]


def test_where_the_lowest_wins_no_raise_is_offered_in_an_auction():
    lowest = rule("strength")(lambda table, seat, card, total: None if total is None else -total / 2)
    game = played(trick("red 5 gift", "red 2 city", rules=under(lowest, raising="auction")), "red 5 gift", "red 2 city")
    assert game.coins == (280, 320) and [each.strengths for each in game.events if each.kind == "trick"] == [(-2.5, -1)]


def test_a_card_that_does_not_count_cannot_be_raised_and_the_refusal_names_the_rule():
    @rule("strength")
    def no_sixes(table, seat, card, total):
        """A six is worth nothing."""
        return None if card.total == 6 else total

    game = trick("red 3 time", "red 2 city", rules=under(no_sixes))
    assert game.legal_moves() == ["red 3 time", "red 3 time +1", "red 3 time +2"]
    with pytest.raises(IllegalMove, match=r"“No sixes”.*A six is worth nothing") as refusal:
        game.play("red 3 time +3")
    assert refusal.value.rule == "no_sixes"


def test_if_no_card_counts_the_trick_is_the_leaders():
    nothing_counts = rule("strength")(lambda table, seat, card, total: None)
    with pytest.warns(UserWarning, match="even that card is a discard"):
        assert won("treasure", rules=under(nothing_counts)).coins == (400, 300, 300)


def test_a_cards_rule_narrows_or_widens_and_is_named_when_it_refuses():
    @rule("cards")
    def highest(table, seat, cards):
        """Play your highest card."""
        return max(table.hand(seat), key=lambda card: card.value)

    game = trick(["red 1 time", "red 3 time"], ["red 2 city", "blue 6 city"], rules=under(highest))
    assert game.view(0).refusal("red 1 time").rule == "highest"
    assert "Play your highest card." in str(game.view(0).refusal("red 1 time +1"))
    assert played(game, "red 3 time").legal_moves() == ["blue 6 city"]


def test_a_stake_rule_chooses_the_action():
    own_if_six = rule("stake")(lambda table, seat, card, action: "Клад" if card.total == 6 else action)
    game = played(trick("red 3 time", "red 5 gift", rules=under(own_if_six)), "red 3 time")
    assert [option.stake for option in game.view(1).options()] == ["time", "treasure"]
    assert (played(game, "red 5 gift +1").coins, game.time) == ((300, 300), 0)


def test_a_card_may_let_the_winner_pick_an_action():
    @card(deck=["red 6"])
    def joker(table, winner):
        table.perform(winner, table.choose(winner, ["treasure", "city"]))

    game = won("joker", rules=under(joker))
    assert game.question.kind == "action" and played(game.copy(), "Клад").coins == (400, 300, 300)
    assert played(game, "city").question.action == "city" and game.view(0).options()[0].odds


def test_a_targets_rule_narrows_or_widens_with_odds_and_gains():
    @rule("targets")
    def far_east(table, seat, cities):
        """Only Murom and Moscow, or your own city."""
        return {"Муром", "moscow", "tver"}

    game = won("city", rules=under(far_east))
    assert game.legal_moves() == list(game.targets(0)) == ["moscow", "murom"]
    assert [(option.odds, option.gain > 0) for option in game.view(0).options()] == [
        (Fraction(1, 3), True),
        (0.5, True),
    ]
    assert [game.view(0).refusal(city).rule for city in ("novgorod", "tver", "ustyug")] == [
        "far_east",
        "target",
        "city",
    ]
    nowhere = rule("targets")(lambda table, seat, cities: [])
    assert "lapse" in [each.kind for each in won("city", rules=under(nowhere)).events]


def test_the_score_decides_and_equal_scores_share_the_win():
    poorest = rule("score")(lambda table, seat, score: -score)
    game = won("time", rules=under(poorest), time=12, coins=[5, 900, 5])
    assert (game.scores, game.winners) == ((-5, -900, -5), (0, 2))


def test_within_a_score_rule_the_scores_are_those_of_the_rules_before():
    doubled = rule("score")(lambda table, seat, score: np.int64(2 * table.scores[seat]))
    game = Game(2, under(shelf.most_cities, doubled), setup=Position(owners={"tver": 0}))
    assert game.scores == (2, 0) and {type(score) for score in game.scores} == {int}


def test_neighbours():
    assert [Game(3).neighbours(seat) for seat in (0, 2)] == [(1, 2), (0, 1)]


NONSENSE = {
    "strength": ["high", True, math.nan, math.inf, [1], 10**400],
    "score": ["high", True, math.nan, (1, 2), 1j],
    "cards": [7, [], ["blue 6 city"], [None], False, {"red 1 time": 1}],
    "targets": [7, ["atlantis"], [1], True],
    "stake": [7, "jackpot", ["city"]],
    "price": ["dear", -1],
}


@pytest.mark.parametrize(("hook", "answer"), [(hook, each) for hook in NONSENSE for each in NONSENSE[hook]], ids=str)
def test_nonsense_is_reported_with_the_rules_name_and_line_and_the_game_stands(hook, answer):
    def muddled(table, *arguments):
        if table.trick or table.tricks:
            return answer  # the line
        return arguments[-1]

    line = muddled.__code__.co_firstlineno + 2
    game = trick("red 2 city", "red 3 time", rules=under(rule(hook)(muddled)))
    with pytest.raises(DynastyError, match=rf"“muddled” failed at line {line} \(“return answer  # the line”\)"):
        for move in ("red 2 city +2", "red 3 time"):
            before = facts(game)
            game.play(move)
    assert facts(game) == before


@pytest.mark.parametrize(
    ("attempt", "reason"),
    [
        (lambda table: table.pay(BANK, 0, 1), "may only return"),
        (lambda table: table.roll(0), "may only return"),
        (lambda table: table.memory.update(seen=1), "may only return"),
        (lambda table: table.hand(1), "hand is hidden"),
    ],
)
@pytest.mark.parametrize("hook", ["cards", "strength", "stake", "targets", "score"])
def test_a_rule_that_answers_can_neither_change_the_game_nor_see_a_rivals_hand(hook, attempt, reason):
    meddler = rule(hook)(lambda table, *arguments: [attempt(table), arguments[-1]][1])
    with pytest.raises(DynastyError, match=reason):
        game = trick("red 2 city", "red 3 time", rules=under(meddler))
        assert game.targets(0) and game.scores


def spin(table, *arguments):
    while True:
        try:  # noqa: SIM105
            len(table.coins)
        except:  # noqa: E722
            pass


@pytest.mark.parametrize("hook", ["strength", "deal"])
def test_a_watched_rule_that_never_returns_is_stopped_at_its_loop(hook):
    game = played(Game(2, under(rule(hook)(spin))), "tver")
    with limit_rule_steps(), pytest.raises(DynastyError, match=r"“spin” failed at line \d+.*did not return") as failure:
        game.play("pskov")
    first = inspect.getsourcelines(spin)[1]
    assert first < failure.value.problems[0].args["line"] <= first + 3 and game.moves == ["tver"]


def test_an_end_rule_that_returns_winners_is_warned_of_and_still_runs():
    @rule("end")
    def crown(table):
        table.pay(BANK, 0, 5)
        return [2]

    with pytest.warns(UserWarning, match='“crown” returns winners.*"score"'):
        assert won("time", rules=under(crown), time=12).winners == (0,)


@pytest.mark.parametrize("amount", [0, 1, 500])
def test_an_end_rule_that_returns_what_it_paid_is_not_warned_of(amount):
    one, all_ = (
        rule("end")(lambda table: table.pay(BANK, 0, amount)),
        rule("end")(lambda table: [table.pay(BANK, seat, amount) for seat in table.seats]),
    )
    with warnings.catch_warnings(action="error"):
        assert won("time", rules=under(one, all_), time=12).coins[0] == 300 + 2 * amount


def test_a_replaced_card_keeps_the_deck_and_does_the_new_thing():
    assert (
        Game(3, under(hoard), seed=1, setup=Position(to_move=0)).hands == Game(seed=1, setup=Position(to_move=0)).hands
    )
    assert won("treasure", rules=under(hoard)).coins[0] == 450
    assert won("treasure", rules=under(hoard.using(amount=200))).coins[0] == 500
    assert trick("yellow 1 hoard", "red 1 time", rules=under(hoard)).hands[0] == ("yellow 1 treasure",)


def test_a_changed_merchant_may_keep_its_name_and_build_on_the_usual_one():
    @card(replaces="Купец")
    def merchant(table, winner):
        table.perform(winner, "merchant")
        table.pay(BANK, winner, 7)

    assert won("merchant", rules=under(merchant)).coins[0] == 347 and merchant.name.ru == "Купец"
    assert won("time", rules=under(merchant), time=9).coins[0] == 340  # the event is not the card


def test_campaign_as_city_follows_a_replaced_city():
    loot = card(replaces="city")(lambda table, winner: table.pay(BANK, winner, 1))
    assert won("campaign", rules=under(loot, campaign="as_city"), battles=[]).coins[0] == 301


def test_what_cannot_be_replaced_is_refused():
    with pytest.raises(DynastyError, match=r"no card “tresure”.*“treasure”"):
        Game(rules=under(card(replaces="tresure")(hoard.function)))
    with pytest.raises(DynastyError, match="both replace"):
        Game(rules=under(hoard, card(replaces="treasure")(lambda table, winner: None)))


def test_numbers_show_in_the_wording_in_both_languages():
    @event(year=1300, text_en="A {colour} levy of {rate}, {unknown}.")
    def levy(table, winner, rate=1.5, *, colour="red", twice=False, notes=[]):  # noqa: B006
        """Сбор {rate}, цвет {colour}."""

    changed = levy.using(colour="Синий", twice=True)
    assert levy.numbers == {"rate": 1.5, "colour": "red", "twice": False}
    assert changed.text == ("A blue levy of 1.5, {unknown}. (twice = yes)", "Сбор 1,5, цвет синий. (twice = да)")
    assert changed.using(colour="red", twice=False) == levy != changed
    assert repr(hoard.using(amount=np.int64(5))) == "hoard.using(amount=5)"


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"amont": 1}, "no number “amont”.*Did you mean “amount”"),
        ({"amount": "many"}, "hoard.amount.*150"),
        ({"amount": math.nan}, "must be a number"),
        ({"amount": 10**400}, "must be a number"),
        ({"amount": None}, "hoard.amount"),
        ({"amount": True}, "hoard.amount"),
    ],
)
def test_bad_numbers_are_refused(numbers, message):
    with pytest.raises(DynastyError, match=message):
        hoard.using(**numbers)


def test_games_under_such_rules_travel_to_other_processes():
    game = play_randomly(Game(3, under(hoard.using(amount=1), trumps, *shelf.ALL), Edition.short(), 1), 5)
    assert facts(play_randomly(pickle.loads(cloudpickle.dumps(game)))) == facts(play_randomly(game))
