"""`Game.to_frame`."""

import random

import pytest
from helpers import example_rules

from dynasty_nb import BANK, Edition, Game, Position, Rules, rule
from dynasty_nb.engine.history.branch import continue_with_rules

WITH_SECRETS_AND_DEALS = ("sealed_bids", "city_deal", "poorest_leads", "secret_goal")


@pytest.mark.parametrize(
    ("settings", "setup"),
    [
        ({}, None),
        ({"raising": "auction", "raise_paid_by": "winner"}, None),
        ({"city_tokens": "one"}, Position(owners={"tver": 0, "moscow": 1}, coins=[5, 900, 70])),
        ({"extras": [each for name in WITH_SECRETS_AND_DEALS for each in example_rules()[name].extras]}, None),
    ],
)
def test_each_row_is_the_game_as_it_stood_after_that_trick(settings, setup):
    game = Game(["Ann", "Olga", "Ann"], Rules(raise_price=20, **settings), Edition.short(), 3, setup=setup)
    names = ["Ann 1", "Olga", "Ann 2"]
    chance = random.Random(0)
    rows = []
    assert game.to_frame().empty
    while not game.over:
        game.play(chance.choice(game.legal_moves()))
        if game.question:
            assert len(game.to_frame()) == len(rows)
        elif game.tricks > len(rows):
            trick = [event for event in game.events if event.kind == "trick"][-1]
            raises = [play.move.points for play in sorted(trick.plays, key=lambda play: play.seat)]
            leader = names[trick.plays[0].seat]
            rows.append([leader, names[trick.seat], trick.action, *raises, *game.coins, *map(game.profit, game.seats)])
    frame = game.to_frame()
    assert frame.to_numpy().tolist() == rows and frame["raises"].to_numpy().any()
    assert list(frame["coins"].columns) == names and list(frame.index) == list(range(1, game.tricks + 1))


def test_a_new_deal_does_not_count_and_a_continued_game_keeps_its_numbers():
    @rule("deal")
    def wages(table):
        table.pay(BANK, 0, 1000)

    hands = [["yellow 1 treasure"], ["red 2 city"]]
    game = Game(2, Rules(extras=[wages]), seed=1, setup=Position(hands=hands))
    game.play("yellow 1 treasure"), game.play("red 2 city")
    assert game.coins[0] == 1400 and game.to_frame()["coins"].to_numpy().tolist() == [[400, 300]]
    branch = continue_with_rules(game, Rules())
    while branch.tricks < 2 or branch.question:
        branch.play(branch.legal_moves()[0])
    assert list(branch.to_frame().index) == [2]
