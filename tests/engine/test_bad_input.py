"""Bad input is refused with its cause and the nearest valid choice, and changes nothing."""

import dataclasses

import pytest
from helpers import facts, played, trick, won

from dynasty_nb import DynastyError, Edition, Game, IllegalMove, Position, Rules, bots, play, simulate, use_language


def following():
    return played(trick(["red 1 time", "red 2 city"], ["red 3 merchant", "blue 1 city"], coins=[0, 150]), "red 1 time")


def auction():
    return played(trick("red 1 time", "red 3 merchant", rules=Rules(raising="auction")), "red 1 time", "red 3 merchant")


@pytest.mark.parametrize(
    ("make", "move", "rule", "words"),
    [
        (Game, "moscow", "start", "Nobody may start in Moscow"),
        (Game, "tvr", "start", "Did you mean “tver”"),
        (Game, None, "start", "A city is needed"),
        (following, "blue 1 city", "follow", "you must play red"),
        (
            following,
            "red 3 merchant +2",
            "raise",
            "costs 200 coins, and you have 150. Did you mean “red 3 merchant +1”",
        ),
        (following, "red 3 merchant +4", "raise", "above 6"),
        (following, "red 3 merchnt", "deal", "Did you mean “red 3 merchant”"),
        (
            lambda: played(trick("red 1 time", "blue 1 city"), "red 1 time"),
            "blue 1 city +1",
            "follow",
            "cannot be raised",
        ),
        (auction, "+1", "raise", "at least 2 points"),
        (lambda: won("city"), "pskov", "city", "No route"),
        (lambda: won("city"), "tver", "target", "already yours"),
        (lambda: won("city"), "pass", "target", "cannot be declined"),
        (lambda: won("campaign", battles=["ice"]), "neva", "campaign", "won already"),
        (lambda: won("time", time=12), "tver", "end", "game is over"),
    ],
)
def test_illegal_moves(make, move, rule, words):
    game = make()
    before = facts(game)
    with pytest.raises(IllegalMove) as refusal:
        game.play(move)
    assert refusal.value.rule == rule and words in str(refusal.value)
    assert facts(game) == before


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Rules(rase_price=5), "Did you mean “raise_price”"),
        (lambda: Rules(campaign="rely"), "Did you mean “relay”"),
        (lambda: Rules(gift=-1), "gift: “-1” must be a whole number"),
        (lambda: Rules(follow_colour="no"), "not one of the choices"),
        (lambda: Rules(extras=[print]), "@card"),
        (lambda: Game(7), "from 2 to 6"),
        (lambda: Game(6, Rules(hand_size=9)), "need 54 cards, and the deck has 48. Did you mean “hand_size=8”"),
        (lambda: Game(dice=[7]), "from 1 to 6"),
        (lambda: Game(2, deals=[[["red 1 time"], ["red 1 time"]]]), "used 2 times"),
        (lambda: Game(setup=Position(owners={"tvr": 0})), "Did you mean “tver”"),
        (lambda: Game(setup=Position(tax=[10, 25, 10])), "not one of the choices"),
        (lambda: Game(setup=Position(coins=[1, 2])), "one entry per player"),
        (lambda: Position(owner={}), "Did you mean “owners”"),
        (lambda: Game().undo(), "nothing to undo"),
        (lambda: Game().view(3), "no seat 3"),
        (lambda: bots.make("stedy"), "Did you mean “steady”"),
        (lambda: simulate(0), "games"),
        (lambda: play(["You"]), "from 2 to 6"),
        (lambda: play(Rules()), "rules=..."),
        (lambda: Game.load(None), "path:"),
        (lambda: Edition.default().save(5), "path:"),
        (lambda: Game(["\ud800", "Ann"]), "cannot be a player's name"),
        (lambda: play(lang="de"), "not one of the choices"),
        (lambda: play(rules="nowhere.toml"), "There is no file"),
        (lambda: Edition.default().without_route("tver", "pskov"), "No route joins"),
    ],
)
def test_bad_arguments(attempt, words):
    with pytest.raises(DynastyError) as failure:
        attempt()
    assert words in str(failure.value)
    use_language("ru")
    assert any("а" <= letter <= "я" for letter in str(failure.value))


def test_moves_may_be_typed_loosely():
    assert played(Game(2), " ТВЕРЬ ", "Nizhny  Novgorod").owners == {"tver": 0, "nizhny": 1}
    for typed in ("Красная 3 Купец+1", "RED 3 merchant +1"):
        assert played(following(), typed).moves[-1] == "red 3 merchant +1"


def test_rules_are_immutable_values():
    assert Rules(gift=5) == Rules().replace(gift=5) and len({Rules(), Rules()}) == 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        Rules().gift = 5
