"""Bots take every rule into account, and a rule that changes nothing changes no move."""

import random
from functools import cache

import pytest
from helpers import any_rules, examples, played, trick, won
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import BANK, Edition, Game, Position, Rules, bots, card, compare, rule, shelf, simulate
from dynasty_nb.engine.hooks import HOOKS

ANSWERING = ("cards", "strength", "price", "stake", "targets", "income", "tax", "score")


def idle(hook):
    if hook == "replaces":
        return card(replaces="merchant")(lambda table, winner: table.income(winner, profit=table.profit(winner)))
    if hook == "deal":
        return rule(hook)(lambda table: table.hand(0) and None)
    return rule(hook)(lambda table, *arguments: arguments[-1] if hook in ANSWERING else None)


def moves_of(bot, rules, seed, players=3):
    game = Game(players, rules, Edition.short(), seed)
    player = bots.make(bot, seed, **({"simulations": 60} if bot == "strong" else {}))
    while not game.over and game.tricks < 60:
        game.play(player.choose(game.view(game.to_move)))
    return game.moves


plain_moves = cache(moves_of)


@pytest.mark.parametrize("hook", [*HOOKS, "replaces"])
@pytest.mark.parametrize(
    ("bot", "seeds"), [("random", 1), ("steady", 10), pytest.param("strong", 1, marks=pytest.mark.slow)]
)
def test_a_rule_that_changes_nothing_changes_no_move_of_any_bot(hook, bot, seeds):
    rules = Rules(extras=[idle(hook)])
    for seed in range(seeds):
        assert moves_of(bot, rules, seed) == plain_moves(bot, Rules(), seed), seed


@pytest.mark.slow
@pytest.mark.parametrize("hook", [*HOOKS, "replaces"])
def test_nor_does_it_change_a_hint(hook):
    views = [
        Game(3, rules, seed=3, setup=Position(to_move=0)).view(0) for rules in (Rules(), Rules(extras=[idle(hook)]))
    ]
    assert bots.hints(views[0], 1) == bots.hints(views[1], 1)


@pytest.mark.slow
@settings(max_examples=25)
@given(
    any_rules, st.integers(2, 5), st.integers(0, 99), st.lists(st.sampled_from(["plague", "great_fire"]), unique=True)
)
def test_nor_do_all_such_rules_together_under_any_switches_and_cards(rules, players, seed, names):
    own = [examples()[name] for name in names]
    idlers = [idle(hook) for hook in (*HOOKS, "replaces")]
    assert moves_of("steady", rules.replace(extras=own), seed, players) == moves_of(
        "steady", rules.replace(extras=[*own, *idlers]), seed, players
    )


def test_the_lab_finds_no_difference_for_such_a_rule():
    idlers = Rules(extras=[idle("capture"), idle("end"), idle("score")])
    result = compare(Rules(), idlers, games=6, edition=Edition.short(), skill=False, progress=False)
    assert result.came_into_play == 0 and (result.frame["diff"] == 0).all()


@rule("end")
def bounty(table):
    for seat in table.seats:
        table.pay(BANK, seat, 10_000 * len(table.cities(seat)))


@rule("trick")
def prize(table, winner):
    table.pay(BANK, winner, 500)


def choice(game, bot="steady"):
    return bots.make(bot).choose(game.view(game.to_move))


@pytest.mark.parametrize("bot", ["steady", "strong"])
def test_it_spends_200_to_win_a_trick_that_a_rule_pays_500_for(bot):
    games = [played(trick("red 3 time", "red 2 city", rules=Rules(extras=own)), "red 3 time") for own in ([], [prize])]
    assert [choice(game, bot) for game in games] == ["red 2 city", "red 2 city +2"]


@pytest.mark.parametrize("extra", [bounty, shelf.most_cities], ids=str)
def test_it_pays_for_a_city_that_the_score_counts(extra):
    def answer(*extras):
        game = trick("green 2 key", "green 2 time", rules=Rules(extras=extras), time=12)
        return choice(played(game, "green 2 key")).points

    assert (answer(), answer(extra)) == (0, 1)


def test_the_lab_sees_what_a_bounty_on_cities_does():
    result = compare(Rules(), Rules(extras=[bounty]), games=10, edition=Edition.short(), skill=False, progress=False)
    assert (result.base.frame.moves != result.variant.frame.moves).mean() > 0.5
    assert result.frame.loc["margin", "variant"] > 5000


def test_it_does_not_outbid_or_attack_its_partner():
    def answers(*extras):
        hands = "yellow 1 treasure", "red 1 time", "yellow 2 city", "red 2 city"
        game = played(
            trick(*hands, rules=Rules(treasure=500, extras=extras), coins=[600] * 4),
            "yellow 1 treasure +2",
            "red 1 time",
        )
        owners = {"tver": 0, "moscow": 2, "yaroslavl": 1}
        attack = trick("green 2 key", "red 1 time", "red 2 city", "red 3 time", rules=game.rules, owners=owners)
        return choice(game).points, choice(played(attack, *(hand[0] for hand in attack.hands)))

    assert answers()[0] > 1 and answers()[1] == "moscow"
    assert answers(shelf.teams)[0] == 0 and answers(shelf.teams)[1] != "moscow"


def test_where_the_poorest_wins_it_throws_its_coins_away():
    poorest = rule("score")(lambda table, seat, score: -score)
    assert choice(played(trick("blue 6 city", "blue 2 time", rules=Rules(extras=[poorest])), "blue 6 city")).points == 3


def test_it_picks_the_city_that_a_capture_rule_pays_for():
    shrine = rule("capture")(lambda table, seat, city, loser: table.pay(BANK, seat, 2000 * (city == "yaroslavl")))
    assert [choice(won("key", rules=Rules(extras=own))) for own in ([], [shrine])] == ["moscow", "yaroslavl"]


@pytest.mark.parametrize(("amount", "points"), [(0, 0), (900, 2)])
def test_it_values_a_replaced_card_by_its_number(amount, points):
    rules = Rules(treasure=900 - amount, extras=[examples()["hoard"].using(amount=amount)])
    assert (
        choice(played(trick("yellow 1 treasure", "yellow 2 city", rules=rules), "yellow 1 treasure +2")).points
        == points
    )


def test_it_passes_its_weakest_card_and_keeps_a_trump():
    def passed(*extras):
        hands = [["red 1 time", "blue 2 time", "blue 6 city"], ["red 2 city", "red 3 time", "red 5 gift"]]
        return choice(Game(2, Rules(extras=[*extras, shelf.pass_left]), deals=[hands], setup=Position(to_move=0)))

    assert (passed(), passed(shelf.trumps)) == ("red 1 time", "blue 2 time")


def test_it_plays_its_best_card_to_a_rule_that_pays_for_it():
    @rule("deal")
    def sell(table):
        card = table.choose(0, table.hand(0))
        table.pay(BANK, 0, 100 * card.value)

    assert choice(game := Game(3, Rules(extras=[sell]), seed=1, setup=Position(to_move=0))).value == max(
        card.value for card in game.hands[0]
    )


@pytest.mark.parametrize("hook", ["targets", "score", "end", "trick", "capture", "income"])
def test_a_faulty_rule_does_not_stop_a_bot_thinking(hook):
    broken = rule(hook)(lambda table, *_: 1 / 0)
    view = Game(3, Rules(extras=[broken]), seed=2, setup=Position(owners={"tver": 0})).view(0)
    for bot in (bots.make("steady"), bots.make("strong", simulations=100)):
        assert bot.choose(view) in view.legal_moves()


@pytest.mark.slow
def test_the_whole_shelf_gives_the_same_games_in_workers():
    rules = Rules(extras=shelf.ALL)
    alone, shared = (simulate(2, ["steady"] * 4, rules, Edition.short(), jobs=jobs, progress=False) for jobs in (1, 2))
    assert alone.frame.equals(shared.frame) and alone.frame.finished.all()


def test_the_lab_counts_a_team_as_one_player():
    frame = simulate(6, ["steady"] * 4, Rules(extras=[shelf.teams]), Edition.short(), progress=False).frame
    assert list(frame.margin) == [abs(a - b + c - d) for a, b, c, d in frame.coins]
    assert set(frame.leader_wins) <= {0, 1} and frame.lead_changes.sum() > 0


def test_the_first_game_under_a_rule_that_uses_random_is_like_any_other():
    lottery = Rules(extras=[rule("trick")(lambda table, winner: table.pay(BANK, winner, random.randrange(500)))])
    first, again = (simulate(1, rules=lottery, edition=Edition.short(), progress=False).frame for _ in range(2))
    assert first.equals(again)
