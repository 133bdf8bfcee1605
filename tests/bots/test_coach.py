"""Hints and the review go by the chance to win, and their coins are those that the table pays."""

import copy
import pickle
import re
from statistics import fmean

import pytest
from clicks import click, find, words
from helpers import play_out, play_randomly, played, trick, won

from dynasty_nb import Edition, Game, Position, Rules, bots, play, shelf, simulate
from dynasty_nb.bots.coach import compute_hints
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.bots.rollouts import find_candidates, run_rollouts
from dynasty_nb.engine.lookahead.trials import Trial


def last_step(*coins, rules=None):
    hands = [["yellow 6 time", "blue 4 merchant"], ["yellow 2 city", "blue 2 time"]]
    owners = {"moscow": 0, "novgorod": 0, "murom": 1}
    return Game(2, rules, seed=0, setup=Position(time=12, coins=coins, owners=owners, hands=hands))


def last_battle(*coins):
    """Seat 0 has won Campaign, and can end the game with its next lead."""
    hands = [["red 6 campaign", "yellow 6 time"], ["blue 1 city", "blue 3 city"]]
    return played(trick(*hands, time=12, coins=coins), "red 6 campaign", "blue 1 city")


def hint_at_the_table(game, lang="en"):
    table = play(["You", *["steady"] * (len(game.seats) - 1)], resume=game, lang=lang)
    click(table, "hint")
    return words(table, "advice")


def test_a_sure_win_is_the_first_hint_and_no_mistake():
    game = last_step(1050, 1000)
    best, *others = bots.hints(game.view(0))
    assert (best.move, best.win_chance) == ("yellow 6 time", 1) and all(hint.win_chance < 1 for hint in others)
    assert play_out(played(game, best)).winners == (0,) and bots.review(game, 0) == []


def test_a_player_who_is_behind_is_not_told_to_end_the_game():
    for coins in (990, 900, 100):
        found = bots.hints(last_step(coins, 1000).view(0), 10)
        assert found[0].move.card == "blue 4 merchant" and found[0].win_chance > 0
        assert {hint.win_chance for hint in found if hint.move.action == "time"} == {0}


def test_ending_a_lost_game_is_a_mistake_by_the_chance_that_it_throws_away():
    game = play_out(played(last_step(990, 1000), "yellow 6 time"))
    (mistake,) = bots.review(game, 0)
    assert (mistake.played, mistake.better.card, mistake.win_chance) == ("yellow 6 time", "blue 4 merchant", 0)
    samples = (played(last_step(990, 1000).view(0).sample(seed), mistake.better) for seed in range(300))
    assert mistake.chance_lost == pytest.approx(fmean(0 in play_out(each).winners for each in samples), abs=0.08)


@pytest.mark.parametrize(("behind", "battle", "odds"), [(150, "neva", 2 / 3), (450, "kulikovo", 1 / 3)])
def test_the_last_battle_is_the_likeliest_that_is_enough(behind, battle, odds):
    game = last_battle(1000 - behind, 1000)
    best = bots.hints(game.view(0))[0]
    assert best.move == battle == bots.make("steady").choose(game.view(0))
    assert best.win_chance == pytest.approx(odds, abs=0.02)


def test_the_review_blames_the_richer_battle_when_only_the_odds_matter():
    (mistake,) = bots.review(played(last_battle(850, 1000), "kulikovo"), 0)
    assert mistake.better == "neva" and mistake.chance_lost == pytest.approx(1 / 3, abs=0.02)
    assert (mistake.loss, mistake.margin) == (pytest.approx(400 / 3 - 500 / 3), 0)


@pytest.mark.parametrize("coins", [[20_000, 300, 300], [300, 20_000, 300]], ids=["won", "lost"])
def test_in_a_game_that_is_decided_coins_break_the_tie(coins):
    found = run_to_completion(compute_hints(won("campaign", coins=coins).view(0), 4))
    assert [(each.hint.move, each.grade) for each in found] == [
        ("kulikovo", "equal"),
        ("ice", "poorer"),
        ("molodi", "poorer"),
        ("neva", "poorer"),
    ]
    assert found[0].hint.gain - found[1].hint.gain == pytest.approx(500 / 3 - 300 / 2)
    assert bots.review(won("campaign", "kulikovo", coins=coins), 0) == []
    (mistake,) = bots.review(won("campaign", "neva", coins=coins), 0)
    assert (mistake.better, mistake.loss, mistake.margin) == ("kulikovo", pytest.approx(100 / 3), 0)
    assert 0 <= mistake.chance_lost < 0.01


def test_hints_come_in_the_order_of_their_chances():
    game = Game(3, edition=Edition.short(), seed=2)
    while not game.over:
        if len(game.moves) % 12 == 0:
            chances = [hint.win_chance for hint in bots.hints(game.view(game.to_move), 6)]
            assert all(0 <= max(chances[at:]) <= min(chance + 0.01, 1) for at, chance in enumerate(chances))
        game.play(bots.make("steady").choose(game.view(game.to_move)))


def test_hints_and_mistakes_unpack_as_before_and_keep_their_chances_in_a_copy():
    hint = bots.hints(last_step(990, 1000).view(0))[0]
    mistake = bots.review(play_out(played(last_step(990, 1000), "yellow 6 time")), 0)[0]
    assert tuple(hint) == (hint.move, hint.gain, hint.chance) and len(mistake) == 6
    for clone in (copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))):
        assert (clone(hint).win_chance, clone(mistake).chance_lost) == (hint.win_chance, mistake.chance_lost)
    assert "win_chance=" in repr(hint) and "chance_lost=" in repr(mistake)


def test_a_hint_is_played_as_its_move_by_a_game_a_trial_and_a_bot():
    game = last_battle(850, 1000)
    view, best = game.view(0), bots.hints(game.view(0))[0]
    assert view.refusal(best) is None and "neva" not in bots.lookahead.try_target(view, best, [6]).battles
    assert played(game, best).moves[-1] == "neva"

    def coached(view):
        return bots.hints(view, 1)[0] if view.phase == "start" or view.tricks == 3 else view.legal_moves()[0]

    assert len(simulate(1, [coached, "random"], edition=Edition.short(), progress=False).frame) == 1


@pytest.mark.parametrize("rules", [Rules(), Rules(extras=[shelf.tithe])], ids=["plain", "tithe"])
@pytest.mark.parametrize("card", ["green 6 gift", "blue 6 treasure", "yellow 5 merchant", "red 5 kazan"])
def test_the_coins_that_a_hint_names_are_those_that_the_table_pays(card, rules):
    others = ["blue 1 city", "green 1 merchant"] if card.startswith(("red", "yellow")) else ["red 1 time", "red 2 city"]
    game = trick(card, *others, rules=rules, coins=[90, 80, 10], yarlyk=1)
    told = re.search(r"If you take the trick: (.*?)\.", hint_at_the_table(game.copy()))[1]
    assert int(re.findall(r"\d+", told)[-1]) == played(game, card, *others).coins[0] - 90


def test_a_hint_shows_the_chance_and_says_why():
    assert hint_at_the_table(last_step(1050, 1000)).startswith(
        "Best: yellow ★6 Time (about 100%). It ends the game, and you win. Worse: "
    )
    assert hint_at_the_table(last_battle(850, 1000)).startswith(
        "Best: Battle of the Neva (about 67%). A win pays 200 coins, and its chance is 2 in 3. "
        "Worse: Battle on the Ice (about 50%)."
    )
    assert "Этот ход заканчивает партию, и вы побеждаете" in hint_at_the_table(last_step(1050, 1000), "ru")


def test_the_last_card_of_a_lost_game_is_told_as_such_with_no_raise_on_offer():
    game = trick(["red 2 city", "red 6 yarlyk"], ["red 3 time", "red 5 gift"], coins=[500, 900], time=12, to_move=1)
    told = hint_at_the_table(played(game, "red 3 time"))
    assert "The game ends with this trick, and you lose." in told and "+" not in told


def test_a_hint_does_not_call_a_trick_worthless_that_pays_everyone():
    game = trick(["red 2 city", "blue 1 city"], ["red 3 time", "red 5 gift"], coins=[0, 0], time=9, to_move=1)
    assert "You let a rival have Time, and pay nothing. In brackets" in hint_at_the_table(played(game, "red 3 time"))


def test_under_other_rules_the_chance_is_called_an_estimate():
    assert "estimate" not in hint_at_the_table(last_step(1050, 1000))
    assert "estimate" in hint_at_the_table(last_step(1050, 1000, rules=Rules(gift=30)))


def test_the_review_at_the_table_shows_how_the_chance_fell():
    table = play(["You", "steady"], resume=play_out(played(last_step(990, 1000), "yellow 6 time")))
    click(table, "review")
    assert re.search(
        r"★6 Time \(chance to win: about 0%, against \d\d% with the better move\)\. Better: ",
        find(table, "mistake").tooltip,
    )


@pytest.fixture
def decisions(monkeypatch):
    """The number of decisions in each rollout."""
    counts, play_out = [], Trial.play_out

    def counting(*arguments):
        end, count = play_out(*arguments)
        counts.append(count)
        return end, count

    monkeypatch.setattr(Trial, "play_out", counting)
    return counts


def test_a_hint_among_many_moves_keeps_to_its_budget_and_is_as_good_as_a_deep_search(decisions):
    view = Game(4, seed=2, setup=Position(time=11, coins=[900, 950, 800, 700], to_move=0)).view(0)
    best = bots.hints(view)[0]
    assert len(view.legal_moves()) > 15 and sum(decisions) < 18_000
    deep = run_to_completion(run_rollouts(view, find_candidates(view, 24), "deep", 60))
    chances = {move: fmean(each.win_chances) for move, each in deep.items()}
    assert chances[best.move] > max(chances.values()) - 0.05


@pytest.mark.slow
def test_a_review_under_a_slow_rule_keeps_to_its_budget(decisions):
    game = play_out(Game(3, Rules(extras=[shelf.contract]), Edition.short(), 1), "novice", "steady")
    assert bots.review(game, 0) and sum(decisions) < 60_000


def test_hints_do_not_depend_on_hidden_cards():
    game = play_randomly(Game(3, seed=5), 7)
    assert bots.hints(game.view(game.to_move)) == bots.hints(game.view(game.to_move).sample(1).view(game.to_move))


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


def test_the_chance_of_the_last_card_in_a_trick_is_exact():
    game = played(trick("red 5 gift", "red 5 kazan", coins=[0, 0]), "red 5 gift")
    assert bots.hints(game.view(1))[0].chance == 0.5


def test_the_chance_of_a_card_is_not_sampled_with_the_same_dice_in_every_position():
    games = (trick("red 5 gift", "red 5 kazan", "blue 1 city", coins=[0, 0, coins]) for coins in range(6))
    assert len({bots.hints(played(game, "red 5 gift").view(1))[0].chance for game in games}) > 1
