"""Playing on from a position under other rules."""

import json
from collections import Counter
from pathlib import Path

import pytest
from helpers import SAMPLES, facts, play_randomly

from dynasty_nb import BANK, DynastyError, Game, Position, Rules, event, rule
from dynasty_nb.engine.history.branch import continue_with_rules


@rule("setup")
def dowry(table):
    table.pay(BANK, 1, 70)
    table.memory["won"] = Counter()


@rule("trick")
def tally(table, winner):
    table.memory["won"][winner] += 1


RULES = Rules(extras=[dowry, tally])


def between_tricks(game, tricks):
    while game.tricks < tricks or game.trick:
        play_randomly(game, 1, len(game.moves))
    return game


def test_set_up_is_not_run_again_and_memory_and_tricks_are_kept():
    game = between_tricks(Game(3, RULES, seed=1), 9)
    branch = continue_with_rules(game, RULES.replace(gift=50))
    assert (branch.coins, branch.memory, branch.tricks, branch.hands) == (game.coins, game.memory, 9, game.hands)
    assert between_tricks(branch, 14).memory["won"].total() == 14 and game.memory["won"].total() == 9
    assert (branch.after(0).coins, branch.after(0).tricks) == (game.coins, 9)


def test_it_starts_again_from_the_lead_of_the_trick_under_way():
    game = between_tricks(Game(3, RULES, seed=1), 9)
    later = play_randomly(game.copy(), 2)
    assert facts(continue_with_rules(later, RULES.replace(gift=50))) == facts(
        continue_with_rules(game, RULES.replace(gift=50))
    )
    over = play_randomly(game)
    assert continue_with_rules(over, RULES.replace(gift=50)).tricks == over.tricks - 1


def test_a_set_up_rule_that_is_new_runs_once():
    game = between_tricks(Game(3, seed=1), 4)
    once = continue_with_rules(game, RULES)
    assert once.coins[1] == continue_with_rules(once, RULES.replace(gift=0)).coins[1] == game.coins[1] + 70


def test_a_position_and_its_save_still_run_set_up():
    game = Game(2, RULES, setup=Position(coins=[0, 0], to_move=0))
    game.save("game.json")
    assert game.coins == Game.load("game.json", extras=RULES.extras).coins == (0, 70)
    assert json.loads(Path("game.json").read_text())["format"] == 1


def branched_twice():
    first = between_tricks(continue_with_rules(between_tricks(Game(3, RULES, seed=1), 3), RULES.replace(gift=50)), 6)
    return between_tricks(continue_with_rules(first, RULES.replace(raising="auction")), 8)


def test_a_branch_of_a_branch_is_saved_whole():
    game = branched_twice()
    game.save("game.json")
    loaded = Game.load("game.json", extras=RULES.extras)
    assert loaded.memory == game.memory and facts(play_randomly(loaded)) == facts(play_randomly(game))
    with pytest.raises(DynastyError, match=r"extras=\[dowry, tally\]"):
        Game.load("game.json")


def test_the_format_2_sample_opens_whole():
    game = Game.load(SAMPLES / "save-2.json", extras=RULES.extras)
    assert (game.tricks, game.memory["won"].total(), game.rules) == (8, 8, RULES.replace(raising="auction"))
    assert facts(game) == facts(branched_twice())


def test_a_branch_with_nothing_in_memory_needs_no_rule_that_it_has_dropped():
    gift = rule("setup")(lambda table: table.pay(BANK, 0, 5))
    branch = continue_with_rules(between_tricks(Game(3, Rules(extras=[gift]), seed=1), 5), Rules())
    branch.save("game.json")
    assert facts(Game.load("game.json")) == facts(branch)


@pytest.mark.parametrize(("time", "year"), [(1, 1240), (2, 1257), (5, 1327)])
def test_the_time_token_stays_in_its_year_when_an_event_is_dropped_or_added(time, year):
    rules = Rules(extras=[event(year=1250)(lambda table, winner: None)])
    without = continue_with_rules(Game(2, rules, setup=Position(time=time, to_move=0)), Rules())
    again = continue_with_rules(without, rules)
    assert without.timeline[without.time].year == again.timeline[again.time].year == year
