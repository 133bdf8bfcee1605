"""The bot plays each rule as it is worded, and without it plays as the notebook says."""

import pytest
from helpers import played

from dynasty_nb import Game, Position
from dynasty_nb.teach.strategy import player
from dynasty_nb.teach.strategy.player import ThumbPlayer
from dynasty_nb.text import say
from dynasty_nb.text.advice import TOPICS

RIVALS_CARDS = ["green 1 campaign", "green 3 bakhchisarai", "green 4 campaign", "green 6 gift"]
OWNERS = {"tver": 0, "pskov": 1, "murom": 2}


def last_to_play(led, *hand, **position):
    """Seat 0 is to play, after the led card and a discard."""
    rivals = [RIVALS_CARDS[: len(hand) - 1], RIVALS_CARDS[2 : len(hand) + 1]]
    position = {"owners": OWNERS, "coins": [900] * 3} | position
    return Game(3, setup=Position(hands=[hand, *rivals], trick=[led, "green 6 yarlyk"], to_move=0, **position))


def leading(*hand, **position):
    return Game(3, setup=Position(hands=[hand, RIVALS_CARDS[:2], RIVALS_CARDS[2:]], owners=OWNERS, **position))


def aiming(card, owners=OWNERS):
    cards = [card, "red 1 time", "red 2 city"]
    return played(Game(3, setup=Position(hands=[[each] for each in cards], owners=owners)), *cards)


AHEAD = [500, 400, 300]
BEHIND = [400, 300, 500]
SURROUNDED = {"ryazan": 0, "kaluga": 0, "murom": 0, "bryansk": 1, "vladimir": 2, "nizhny": 2}
# The topic, a position, and the moves with the rule and without it.
CASES = [
    ("worth", last_to_play("blue 3 city", "blue 1 city", time=11), "blue 1 city", "blue 1 city +3"),
    ("worth", last_to_play("red 4 city", "red 1 time", time=3), "red 1 time +4", "red 1 time"),
    ("worth", last_to_play("red 4 city", "red 1 time", time=4), "red 1 time", "red 1 time"),
    ("raise", last_to_play("blue 3 campaign", "blue 1 city", "blue 2 time"), "blue 2 time +2", "blue 1 city"),
    ("raise", last_to_play("blue 6 treasure", "blue 5 yarlyk"), "blue 5 yarlyk +1", "blue 5 yarlyk"),
    ("raise", last_to_play("blue 6 treasure", "blue 4 time"), "blue 4 time", "blue 4 time"),
    ("raise", last_to_play("blue 3 city", "blue 2 time", coins=[199, 0, 0]), "blue 2 time", "blue 2 time"),
    ("raise", last_to_play("blue 3 city", "blue 4 time", "blue 6 city"), "blue 4 time", "blue 4 time"),
    ("lead", leading("red 2 city", "red 5 gift"), "red 5 gift", "red 2 city"),
    ("lead", leading("red 6 yarlyk", "blue 6 city"), "blue 6 city", "blue 6 city"),
    ("moscow", aiming("blue 6 city"), "novgorod", "moscow"),
    ("moscow", aiming("blue 6 city", SURROUNDED), "bryansk", "moscow"),
    ("moscow", aiming("yellow 3 key"), "moscow", "moscow"),
    ("yarlyk", last_to_play("red 4 yarlyk", "red 3 time", time=8), "red 3 time", "red 3 time +2"),
    ("yarlyk", last_to_play("red 4 yarlyk", "red 3 time", time=9), "red 3 time +2", "red 3 time +2"),
    ("yarlyk", last_to_play("red 4 yarlyk", "red 3 time", time=11), "red 3 time +2", "red 3 time +2"),
    ("yarlyk", last_to_play("red 4 yarlyk", "red 3 time", time=12), "red 3 time", "red 3 time +2"),
    ("clock", leading("red 1 time", "red 5 gift", time=10, coins=AHEAD), "red 1 time", "red 5 gift"),
    ("clock", leading("red 1 time", "red 5 gift", time=9, coins=AHEAD), "red 5 gift", "red 5 gift"),
    ("clock", leading("yellow 6 time", "red 5 gift", time=12, coins=BEHIND), "red 5 gift", "yellow 6 time"),
    (
        "clock",
        last_to_play("blue 6 city", "red 1 time", "red 2 city", time=12, coins=AHEAD),
        "red 2 city",
        "red 1 time",
    ),
    (
        "clock",
        last_to_play("blue 6 city", "red 3 time", "red 2 city", time=12, coins=BEHIND),
        "red 3 time",
        "red 2 city",
    ),
]


@pytest.mark.parametrize(("topic", "game", "with_rule", "without_rule"), CASES)
def test_a_rule_changes_the_move_where_it_says_and_nowhere_else(topic, game, with_rule, without_rule):
    view = game.view(0)
    assert ThumbPlayer().choose(view) == with_rule
    assert ThumbPlayer({*TOPICS} - {topic}).choose(view) == without_rule


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_wording_has_the_bots_prices(lang):
    prices = {
        "strategy.rule_worth": player.CITY_COINS_PER_STEP,
        "strategy.without_worth": player.AVERAGE_CITY_COINS,
        "strategy.rule_yarlyk": player.YARLYK_COINS,
        "strategy.without_yarlyk": player.YARLYK_COINS,
        "strategy_page.read_worth": player.CAMPAIGN_COINS,
    }
    assert [key for key, price in prices.items() if f" {price} " not in say(key, lang)] == []
