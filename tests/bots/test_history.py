"""A game's history: its coins and chances, and whether a turning point was luck or a decision."""

import pytest
from helpers import NASTY_NAMES, facts, play_out, play_randomly, played, trick
from matplotlib.figure import Figure

from dynasty_nb import DynastyError, Edition, Game, Position, Rules, bots, shelf
from dynasty_nb.bots.history import compute_history, list_points
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.render.charts import HistoryChart, describe_turning_point
from dynasty_nb.text.narrator import Narrator

SHORT = Edition.short()


def history_of(game):
    return run_to_completion(compute_history(game))


def texts(game, **options):
    return " ".join(label.get_text() for label in game.plot_history(**options).texts)


def late_trick(first, second, *moves, coins=(500, 500), **position):
    """Two tricks from the end of a level game. The first is `moves`, and the second ends the game."""
    hands = [*first, "red 1 time"], [*second, "blue 2 time"]
    game = played(trick(*hands, time=12, coins=coins, **position), *moves)
    return play_out(game)


def first_turning_point(game):
    point = history_of(game).turning_points[0]
    assert point.trick == 1
    return point


@pytest.mark.parametrize("rules", [Rules(), Rules(raising="auction", extras=[shelf.pass_left, shelf.tithe])])
def test_each_point_has_the_coins_and_the_public_chances_between_two_tricks(rules):
    game = play_randomly(Game(3, rules, SHORT, seed=1))
    before = facts(game)
    history = history_of(game)
    assert [point.tricks for point in history.points] == list(range(game.tricks + 1)) and facts(game) == before
    for point, chances in zip(history.points, history.chances, strict=True):
        then = game.after(point.moves)
        assert (then.tricks, then.coins, then.trick) == (point.tricks, point.coins, ())
        assert chances == bots.win_chances(then.public_view())
    assert history.points[0].coins == (300,) * 3 and history.is_estimate == (rules != Rules())
    swings = {
        trick: max(abs(one - other) for one, other in zip(*history.chances[trick - 1 : trick + 1], strict=True))
        for trick in range(1, game.tricks + 1)
    }
    assert [point.trick for point in history.turning_points] == sorted(sorted(swings, key=swings.get)[-3:])


def test_a_battle_won_against_the_odds_is_luck_of_the_dice():
    campaign = next(card for card in SHORT.deck if card.action == "campaign" and card.colour == "green")
    game = late_trick([campaign], ["blue 1 city"], campaign, "blue 1 city", "kulikovo", dice=[6], battles=["kulikovo"])
    point = first_turning_point(game)
    assert (point.cause, point.seat, point.moves) == ("dice", 0, 3) and point.after > point.before + 0.3


def test_a_rivals_city_that_is_taken_by_one_pip_is_luck_of_the_dice():
    realms = ["novgorod"], ["bryansk", "kaluga", "smolensk", "moscow"], ["ustyug", "vologda", "beloozero"]
    hands = ["yellow 2 merchant", "green 6 gift"], ["blue 6 treasure", "red 4 city"], ["red 2 city", "yellow 2 city"]
    owners = {city: seat for seat, cities in enumerate(realms) for city in cities}
    state = {"coins": [610, 624, 436], "time": 4, "yarlyk": 0, "tax": [20, 10, 10], "to_move": 2}
    game = Game(3, edition=SHORT, setup=Position(owners=owners, hands=hands, **state), dice=[6, 5])
    played(game, "red 2 city", "green 6 gift", "red 4 city", "novgorod")
    point = first_turning_point(play_out(game))
    assert (point.cause, point.seat) == ("dice", 1)


@pytest.mark.parametrize(("dice", "winner"), [([6, 1], 0), ([1, 6], 1)])
def test_a_tie_is_luck_of_the_dice_whoever_wins_it(dice, winner):
    rules = Rules(max_value=0, kazan=300)
    game = late_trick(["red 5 kazan"], ["red 5 gift"], "red 5 kazan", "red 5 gift", dice=dice, rules=rules)
    point = first_turning_point(game)
    assert (point.cause, point.seat) == ("dice", winner)


@pytest.mark.parametrize(("answer", "winner"), [("red 2 city", 0), ("red 6 campaign", 1)])
def test_holding_the_highest_card_is_luck_of_the_deal(answer, winner):
    rules = Rules(max_value=0, kazan=300)
    game = late_trick(["red 5 kazan"], [answer], "red 5 kazan", answer, rules=rules)
    point = first_turning_point(game)
    assert (point.cause, point.seat, point.decision) == ("deal", winner, None)


@pytest.mark.parametrize(("answer", "cause"), [("red 6 campaign", "deal"), ("red 2 city", "decision")])
def test_with_a_choice_of_cards_only_giving_the_trick_away_is_a_decision(answer, cause):
    hands = ["red 5 kazan", "green 1 merchant"], ["red 6 campaign", "red 2 city"]
    game = late_trick(*hands, "red 5 kazan", answer, rules=Rules(max_value=0, kazan=300))
    assert first_turning_point(game).cause == cause


@pytest.mark.parametrize(
    ("answer", "coins", "cause", "winner"),
    [("red 4 city +2", 500, "decision", 1), ("red 4 city", 500, "decision", 0), ("red 4 city", 50, "deal", 0)],
)
def test_raising_or_not_is_a_decision_only_for_one_who_can_pay(answer, coins, cause, winner):
    rules = Rules(kazan=900)
    game = late_trick(["red 5 kazan"], ["red 4 city"], "red 5 kazan", answer, rules=rules, coins=(50, coins))
    point = first_turning_point(game)
    assert (point.cause, point.seat) == (cause, winner)
    if cause == "decision":
        assert (point.decision.seat, point.decision.move, point.moves) == (1, answer, 1)
        _, text = describe_turning_point(point, Narrator.from_game(game, "en"))
        assert ("That did better than red ♥4 City" if winner else "It would have gone better with red ♥4+2") in text


@pytest.mark.parametrize(("spare", "cause"), [(["blue 4 merchant"], "decision"), ([], "deal")])
def test_ending_a_lost_game_is_a_decision_unless_the_card_is_forced(spare, cause):
    hands = ["yellow 6 time", *spare], ["yellow 2 city", *["blue 1 city"][: len(spare)]]
    game = played(trick(*hands, time=12, coins=[990, 1000]), "yellow 6 time", "yellow 2 city")
    point = first_turning_point(game)
    title, text = describe_turning_point(point, Narrator.from_game(game, "en"))
    assert title == {"decision": "Trick 1: a decision", "deal": "Trick 1: luck of the deal"}[cause]
    told = "Player 1 plays yellow ★6 Time. It would have gone better with blue ♠4 Merchant."
    assert text.startswith(told) == ("plays" in text) == (cause == "decision")
    assert text.endswith(f"Player 1: {bots.win_chances(game.after(0).public_view())[0]:.0%} → 0% to win.")


def test_a_turning_point_that_is_luck_still_names_the_raise_and_the_tie():
    game = late_trick(
        ["red 5 kazan"], ["red 4 city"], "red 5 kazan", "red 4 city +1", dice=[1, 6], rules=Rules(kazan=900)
    )
    _, text = describe_turning_point(first_turning_point(game)._replace(decision=None), Narrator.from_game(game, "en"))
    assert text.startswith("Player 2 pays 100 coins to raise. A tie goes to the dice. Player 2 wins")


def test_a_dice_roll_that_changed_little_does_not_hide_the_decision():
    moves = "red 5 gift", "red 4 city +1"
    game = late_trick(["red 5 gift"], ["red 4 city"], *moves, dice=[1, 6], rules=Rules(raise_price=400, gift=1))
    assert first_turning_point(game).cause == "decision"


def test_the_plot_of_an_unfinished_game_does_not_depend_on_hidden_cards():
    def plot(spare):
        hands = ["red 5 kazan", "red 1 time"], ["red 2 city", spare]
        game = trick(*hands, time=12, coins=[50, 50], rules=Rules(kazan=300))
        return played(game, "red 5 kazan", "red 2 city")

    could_have_won, could_not = plot("red 6 campaign"), plot("blue 1 city")
    assert history_of(could_have_won) == history_of(could_not) and texts(could_have_won) == texts(could_not)
    assert [first_turning_point(play_out(game)).cause for game in (could_have_won, could_not)] == ["decision", "deal"]


def test_an_unfinished_game_has_turning_points_in_finished_hands_unless_a_rule_keeps_secrets():
    assert history_of(play_out(Game(3, edition=SHORT, seed=1)).after(60)).turning_points
    with_secrets = history_of(play_randomly(Game(2, Rules(extras=[shelf.secret_goals]), SHORT, seed=1), 16))
    assert len(with_secrets.chances) > 5 and not with_secrets.turning_points


def test_plot_history_draws_any_game_on_the_axes_given():
    game = play_out(Game(NASTY_NAMES, edition=SHORT, seed=1))
    game.save("game.json")
    axes = Figure().subplots()
    assert game.plot_history(axes) is axes and axes.figure.savefig("game.png") is None
    english = texts(Game.load("game.json"))
    assert all(each in english for each in ("Chance to win", "Coins", "luck of the dice", *NASTY_NAMES))
    assert "estimate" not in english and "грубая оценка" in texts(Game(2, Rules(gift=5)), lang="ru")
    laid = Game(2, setup=Position(trick=["red 5 gift"], hands=[[], ["red 4 city"]]))
    sample = play_randomly(game.after(20).view(0).sample(), 12)
    for other in (Game(6), laid, played(laid.copy(), "red 4 city"), sample):
        assert "Coins" in texts(other)
        assert all(other.after(point.moves).coins == point.coins for point in list_points(other, len(other.moves)))
    with pytest.raises(DynastyError, match="ax"):
        game.plot_history("ru")


def test_a_place_on_the_graph_leads_back_to_its_move():
    history = history_of(play_out(Game(3, edition=SHORT, seed=1)))
    chart = HistoryChart(history, 420, 200)
    assert all(chart.move_at(chart.x_of_move(point.moves), 190) == point.moves for point in history.points)
