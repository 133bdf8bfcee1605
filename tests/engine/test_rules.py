"""Each rule by example."""

import pytest
from helpers import play_randomly, played, trick, won

from dynasty_nb import Edition, Game, Position, Rules

RICH = {"tver": 0, "yaroslavl": 0, "novgorod": 0, "ryazan": 1, "murom": 2}  # profit 140, two kinds of goods


def test_set_up():
    game = Game(3, seed=1)
    assert (game.phase, game.coins, game.tax, game.time, game.yarlyk) == ("start", (300,) * 3, (10,) * 3, 0, None)
    assert len(game.legal_moves()) == 17 and "moscow" not in game.legal_moves()
    played(game, "novgorod", "tver", "pskov")
    assert [game.profit(seat) for seat in game.seats] == [60, 40, 50]
    assert (game.phase, game.to_move, list(map(len, game.hands))) == ("bid", 0, [6, 6, 6])


def test_a_marker_stays_on_the_last_value_of_its_track():
    edition = Edition.default().with_city("murom", steps=9)
    assert Game(2, edition=edition, setup=Position(owners={"murom": 0, "moscow": 0})).profit(0) == 200 + 120


def test_the_highest_card_of_the_colour_wins_the_led_action_and_leads():
    game = trick(["yellow 1 treasure", "red 1 time"], ["yellow 2 city", "red 2 city"], ["blue 6 city", "red 5 gift"])
    played(game, "yellow 1 treasure", "yellow 2 city", "blue 6 city")
    assert (game.coins, game.to_move) == ((300, 400, 300), 1)


def test_action_from_winner():
    cards = "yellow 1 treasure", "yellow 2 merchant"
    assert played(trick(*cards, rules=Rules(action_from="winner")), *cards).coins == (300, 340)


@pytest.mark.parametrize(("follow", "legal"), [(True, ["red 6 yarlyk"]), (False, ["red 6 yarlyk", "blue 1 city"])])
def test_following_colour(follow, legal):
    game = trick(["red 1 time", "red 2 city"], ["red 6 yarlyk", "blue 1 city"], rules=Rules(follow_colour=follow))
    assert played(game, "red 1 time").legal_moves() == legal


@pytest.mark.parametrize(
    ("rules", "coins", "raises"),
    [(Rules(), 250, 2), (Rules(), 900, 3), (Rules(raise_price=0), 0, 3), (Rules(max_value=2), 900, 0)],
)
def test_raises_stop_at_the_limit_and_at_the_purse(rules, coins, raises):
    game = trick("red 3 merchant", "red 1 time", rules=rules, coins=[coins, 0])
    assert game.legal_moves() == ["red 3 merchant", *(f"red 3 merchant +{k + 1}" for k in range(raises))]


@pytest.mark.parametrize(("payer", "coins"), [("all", (200, 200)), ("winner", (300, 200))])
def test_who_pays_for_a_raise(payer, coins):
    game = trick("yellow 1 treasure", "yellow 2 city", rules=Rules(raise_paid_by=payer))
    assert played(game, "yellow 1 treasure +1", "yellow 2 city +2").coins == coins


def test_ties_are_rolled_clockwise_from_the_leader_until_one_is_highest():
    game = trick("red 6 yarlyk", "red 6 campaign", "red 5 gift", dice=[5, 2, 5, 1, 3], to_move=1, battles=[])
    played(game, "red 6 campaign", "red 5 gift +1", "red 6 yarlyk")
    assert [(e.seat, e.amount) for e in game.events if e.kind == "roll"] == [(1, 5), (2, 2), (0, 5), (1, 1), (0, 3)]
    assert game.to_move == 0


def test_auction():
    cards = "yellow 1 treasure", "yellow 3 key", "yellow 2 city"
    game = played(trick(*cards, rules=Rules(raising="auction")), *cards)
    assert (game.phase, game.to_move, game.legal_moves()) == ("raise", 0, ["+2", "+3", "pass"])
    assert played(game, "+2").to_move == 1
    assert played(game, "pass").legal_moves() == ["+1", "+2", "+3", "pass"]
    assert played(game, "+2").legal_moves() == ["+1", "pass"]
    assert played(game, "pass").coins == (100, 300, 200)


def test_hands_are_dealt_again_when_empty():
    second = [["blue 1 city"], ["blue 2 time"]]
    game = Game(2, deals=[[["yellow 1 treasure"], ["red 1 time"]], second])
    assert list(map(list, played(game, "tver", "pskov", "yellow 1 treasure", "red 1 time").hands)) == second


def test_city_offers_the_neighbours_and_cannot_be_declined():
    assert sorted(won("city").legal_moves()) == ["moscow", "novgorod", "yaroslavl"]
    assert won("city", "novgorod").cities(0) == ["novgorod", "tver"]
    assert won("city", "novgorod", rules=Rules(city_tokens="one")).cities(0) == ["novgorod"]


@pytest.mark.parametrize(
    ("tie", "dice", "owner"),
    [("reroll", [4, 3], 0), ("reroll", [3, 4], 1), ("reroll", [2, 2, 6, 1], 0), ("defender", [2, 2, 6, 1], 1)],
)
def test_clash(tie, dice, owner):
    game = won("city", "novgorod", dice=dice, rules=Rules(clash_tie=tie), owners={"tver": 0, "novgorod": 1})
    assert game.owners["novgorod"] == owner


@pytest.mark.parametrize(
    ("held", "dice", "owner"),
    [({}, [5], 0), ({}, [4], None), ({"moscow": 1}, [2, 1, 5], 0), ({"moscow": 1}, [6, 1, 4], 1)],
)
def test_moscow(held, dice, owner):
    assert won("city", "moscow", dice=dice, owners={"tver": 0} | held).owners.get("moscow") == owner


def test_key_needs_no_dice_and_may_be_declined():
    game = won("key", "moscow", owners={"tver": 0, "moscow": 1})
    assert game.owners["moscow"] == 0 and not any(event.kind == "roll" for event in game.events)
    assert won("key", "pass").cities(0) == ["tver"]


def test_the_last_city():
    assert len(won("city", owners={"tver": 1}).legal_moves()) == 17
    assert "novgorod" not in won("key", rules=Rules(last_city="safe"), owners={"tver": 0, "novgorod": 1}).legal_moves()
    hemmed_in = {"chernigov": 0, "smolensk": 1, "bryansk": 2}
    assert won("key", rules=Rules(last_city="safe"), owners=hemmed_in).phase == "bid"


@pytest.mark.parametrize(
    ("action", "bonus", "gain"),
    [
        ("merchant", "per_kind", 140),
        ("kazan", "per_kind", 180),
        ("sarai", "per_kind", 200),
        ("bakhchisarai", "per_kind", 160),
        ("sarai", "per_city", 230),
    ],
)
def test_trade(action, bonus, gain):
    assert won(action, rules=Rules(market_bonus=bonus), owners=RICH).coins[0] == 300 + gain


def test_campaign():
    assert won("campaign", "kulikovo", dice=[5], yarlyk=1).coins == (800, 300, 300)
    assert "kulikovo" not in won("campaign", "kulikovo", dice=[5]).battles
    assert "kulikovo" in won("campaign", "kulikovo", dice=[4]).battles
    assert won("campaign", battles=[]).phase == "bid"
    assert len(won("campaign", "neva", dice=[6], battles=["neva"], rules=Rules(campaign="relay")).battles) == 4
    assert "novgorod" in won("campaign", battles=[], rules=Rules(campaign="as_city")).legal_moves()


def test_treasure_and_gift_are_untaxed_and_nobody_goes_into_debt():
    assert won("treasure", yarlyk=1).coins == (400, 300, 300)
    assert won("gift", yarlyk=1, coins=[0, 50, 5]).coins == (25, 30, 0)


@pytest.mark.parametrize(
    ("rules", "holder", "before", "after"),
    [
        (Rules(), None, (10, 10, 10), (10, 10, 10)),
        (Rules(), 1, (10, 30, 10), (10, 30, 10)),
        (Rules(), 0, (10, 10, 10), (20, 10, 10)),
        (Rules(), 0, (50, 10, 10), (50, 10, 10)),
        (Rules(tax_rises="on_takeover"), 1, (10, 10, 10), (20, 10, 10)),
        (Rules(tax_rises="on_takeover"), None, (10, 10, 10), (10, 10, 10)),
        (Rules(tax_rises="for_payers"), 0, (10, 10, 50), (10, 20, 50)),
        (Rules(tax_reset="on_loss"), 1, (20, 30, 40), (20, 10, 40)),
        (Rules(tax_reset="at_max"), 0, (50, 10, 10), (10, 10, 10)),
    ],
)
def test_yarlyk(rules, holder, before, after):
    game = won("yarlyk", rules=rules, yarlyk=holder, tax=before)
    assert (game.yarlyk, game.tax) == (0, after)


def test_tax():
    assert won("kazan", owners=RICH, yarlyk=1, tax=[10, 30, 10], rules=Rules(kazan=21)).coins == (428, 354, 300)
    assert won("merchant", owners=RICH, yarlyk=1, tax=[50, 30, 10], rules=Rules(tax_rises="for_payers")).coins == (
        370,
        370,
        300,
    )
    assert won("merchant", owners=RICH, yarlyk=0).coins == (440, 300, 300)


def test_timeline_events():
    assert won("time", time=0, coins=[300, 5, 20]).coins == (280, 0, 0)
    assert won("time", "moscow", time=1).owners["moscow"] == 0
    assert won("time", time=2, yarlyk=2).coins == (390, 300, 310)
    returned = won("time", time=3, yarlyk=2, tax=[10, 10, 40], rules=Rules(tax_reset="on_loss"))
    assert (returned.yarlyk, returned.tax) == (None, (10, 10, 10))
    assert won("time", time=6).coins == (300, 300, 300)
    assert won("time", time=9, yarlyk=2).coins == (336, 336, 358)


def test_the_end_and_a_shared_win():
    game = won("time", time=12, coins=[5, 9, 9])
    assert (game.over, game.phase, game.to_move, game.winners, game.legal_moves()) == (True, "over", None, (1, 2), [])


def test_the_short_game():
    assert [step.year for step in Edition.short().timeline] == [1240, 1301, 1392, 1478, 1535, 1555, 1598]
    assert play_randomly(Game(2, edition=Edition.short(), seed=1)).time == 6
