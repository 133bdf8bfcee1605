"""Sealed answers and dealt secrets: what another seat can see or work out is the same whatever they are."""

from collections import Counter

import pytest
from helpers import OWNERS, example_rules, facts, play_randomly, played, won

from dynasty_nb import BANK, Game, Position, Rules, bots, card, rule, shelf
from dynasty_nb.engine.randomness import RandomSource

GOODS = ["furs", "honey", "flax", "grain"]


@rule("setup")
def goals(table):
    for seat in table.seats:
        table.deal_secret(seat, "goal", GOODS)


@rule("setup")
def different_goals(table):
    left = list(GOODS)
    for seat in table.seats:
        left.remove(table.deal_secret(seat, "goal", left))


@rule("setup")
def two_piles(table):
    goals, rivers = list(GOODS), ["Volga", "Oka", "Don"]
    for seat in table.seats:
        goals.remove(table.deal_secret(seat, "goal", goals))
        rivers.remove(table.deal_secret(seat, "river", rivers))


@rule("score")
def goal_counts(table, seat, score):
    goal = table.secrets(seat)["goal"]
    return score + 300 * sum(table.edition.cities[city].good == goal for city in table.cities(seat))


@card(replaces="treasure")
def paid_at_once(table, winner):
    for seat in table.seats:
        bid = table.choose(seat, [0, 20, 50], f"Bid, with {table.coins} about?", secret=True, kind="number")
        table.pay(seat, BANK, bid)
        table.mark(seat, bid)
        table.memory[seat] = bid


def all_that_it_shows(view):
    sample = view.sample(1)
    shown = [view.events, view.coins, view.scores, view.memory, view.marks, view.secrets, view.dealt_secrets]
    shown += [view.question, view.question and view.question.prompt, view.legal_moves(), view.options()]
    shown += [bots.lookahead.final_scores(view), bots.win_chances(view)]
    shown += [facts(play_randomly(sample, 6)), [sample.secrets(seat) for seat in sample.seats]]
    return shown + ([bots.hints(view), bots.make("steady").choose(view)] if view.seat == view.to_move else [])


@pytest.mark.parametrize("extras", [[goals, goal_counts], [different_goals, goal_counts], [shelf.secret_goals]])
def test_nothing_that_a_seat_sees_depends_on_the_others_secrets(extras, monkeypatch):
    def deal(picks):
        monkeypatch.setattr(RandomSource, "pick_secret", lambda self, number, options: picks[number % 3] % options)
        return won("city", rules=Rules(extras=extras), owners={"tver": 0, "novgorod": 1, "moscow": 2}, time=11)

    one, other = deal([0, 1, 0]), deal([0, 2, 1])
    assert one.secrets(0) == other.secrets(0) and one.secrets(1) != other.secrets(1)
    assert all_that_it_shows(one.view(0)) == all_that_it_shows(other.view(0))
    assert all_that_it_shows(one.public_view()) == all_that_it_shows(other.public_view())
    assert one.view(1).events != other.view(1).events and one.events == other.events


@pytest.mark.parametrize(("dealer", "share"), [(goals, 1 / 4), (different_goals, 0), (two_piles, 0)])
def test_a_sample_keeps_the_seats_own_secret_and_draws_the_others_afresh(dealer, share):
    view = won("treasure", rules=Rules(extras=[dealer])).view(1)
    samples = [view.sample(seed) for seed in range(400)]
    assert all(sample.secrets(1) == view.secrets for sample in samples)
    counts = Counter(sample.secrets(0)["goal"] for sample in samples)
    for good in GOODS:
        assert counts[good] / 400 == pytest.approx(share if good == view.secrets["goal"] else (1 - share) / 3, abs=0.07)


def test_secrets_leave_the_deals_and_dice_as_they_were():
    plain, secretive = (play_randomly(Game(3, Rules(extras=extras), seed=3), 150) for extras in ([], [goals]))
    assert [event for event in secretive.events if event.kind != "secret"] == plain.events
    assert secretive.hands == plain.hands


def test_a_secret_is_the_same_after_undo_and_in_a_save_and_scores_are_true_at_the_end():
    game = played(Game(2, Rules(extras=[goals, goal_counts]), seed=5), "tver", "pskov")
    dealt = [game.secrets(0), game.secrets(1)]
    game.undo()
    assert game.secrets(0) == {}
    play_randomly(played(game, "ryazan")).save("game.json")
    opened = Game.load("game.json", extras=game.rules.extras)
    assert [opened.secrets(0), opened.secrets(1)] == dealt
    assert game.view(0).scores == game.public_view().scores == game.scores != game.coins


@pytest.mark.parametrize(
    ("action", "rules"), [("yarlyk", example_rules()["sealed_bids"]), ("treasure", Rules(extras=[paid_at_once]))]
)
def test_a_sealed_answer_is_hidden_until_the_action_ends(action, rules):
    low, high = (won(action, bid, rules=rules) for bid in ("0", "50"))
    assert low.events == high.events and low.events[-1].detail == "secret" and low.question.is_secret
    assert (low.view(0).events[-1].detail, high.view(0).events[-1].detail) == ("0", "50")
    assert all_that_it_shows(low.view(2)) == all_that_it_shows(high.view(2))
    if action == "yarlyk":  # the other rule tells the next player what has been paid
        assert all_that_it_shows(low.view(1)) == all_that_it_shows(high.view(1))
    played(high, "20", "0")
    assert [event.detail for event in high.view(2).events if event.question_id] == ["50", "20", "0"]
    assert high.coins[0] == 250
    high.undo()
    assert [event.detail for event in high.view(2).events if event.question_id] == ["secret", "secret"]


def test_a_sample_draws_the_sealed_answers_afresh():
    view = won("yarlyk", "50", rules=example_rules()["sealed_bids"]).view(1)
    ends = [played(view.sample(seed), "0", "0") for seed in range(40)]
    assert {300 - end.coins[0] for end in ends} == {0, 20, 50, 100}


def test_options_that_depend_on_a_secret_are_shown_only_to_the_seat_that_is_asked():
    @card(replaces="treasure")
    def use_goal(table, winner):
        goal = table.secrets(winner)["goal"]
        table.choose(winner, [goal], f"Sell {goal}?", may_pass=True)

    game = won("treasure", rules=Rules(extras=[goals, use_goal]))
    assert game.view(0).question.targets == (game.secrets(0)["goal"],)
    assert (game.view(1).question.targets, game.view(1).question.prompt) == ((), None)


def test_a_score_rule_may_read_a_secret_that_is_not_dealt_yet():
    assert Game(2, Rules(extras=[goals, goal_counts]), setup=Position()).view(0).scores == (300, 300)


def test_a_card_that_is_offered_beside_words_stays_hidden():
    @rule("deal")
    def pledge(table):
        table.choose(0, ["keep", *table.hand(0)])

    game = played(Game(2, Rules(extras=[pledge]), seed=1), "tver", "pskov")
    assert game.view(1).question.targets == ()
    game.play(picked := game.hands[0][0])
    assert (game.view(0).events[-1].detail, game.view(1).events[-1].detail) == (picked, "secret")


def test_what_was_dealt_or_passed_after_a_sealed_answer_leaves_no_trace():
    @rule("deal")
    def bribe(table):
        if table.choose(0, [0, 50], secret=True, kind="number"):
            table.give_card(0, 1, table.hand(0)[0])
            table.draw(1)
            table.deal_secret(1, "goal", GOODS)
        table.choose(2, ["yes", "no"], secret=True)
        table.choose(1, ["yes", "no"], secret=True)

    start = Game(3, Rules(extras=[bribe]), seed=1, setup=Position(owners=OWNERS))
    bids = ("0", "50")
    games = [played(start.copy(), bid, "no") for bid in bids]
    one, other = (game.view(1) for game in games)
    assert one.events[-1].detail.number == other.events[-1].detail.number
    for seed in range(8):
        assert facts(played(one.sample(seed), "no")) == facts(played(other.sample(seed), "no"))
    for game, bid in zip(games, bids, strict=True):
        game.play("yes")
        assert [event.detail for event in game.events if event.question_id] == [bid, "no", "yes"]
        assert len(game.view(1).hand) == (8 if bid == "50" else 6)


def test_a_sample_fits_the_dice_and_the_cards_that_came_after_a_sealed_answer():
    @rule("deal")
    def widow(table):
        bids = {seat: table.choose(seat, [0, 50], secret=True, kind="number") for seat in table.seats}
        seat = max(bids, key=bids.get)
        if table.roll(seat) > 3:
            table.draw(seat)
            table.draw(seat)
            for _ in range(2):
                table.discard(seat, table.choose(seat, table.hand(seat)))

    game = played(Game(3, Rules(extras=[widow]), seed=1, dice=[6], setup=Position(owners=OWNERS)), "0", "50", "0")
    for _ in range(2):
        view = game.view(1)
        for seed in range(10):
            sample = view.sample(seed)
            assert sample.legal_moves() == view.legal_moves()
            held = [card for hand in played(sample, view.legal_moves()[-1]).hands for card in hand]
            assert len(held) == len(set(held))
        game.play(view.legal_moves()[-1])


def test_a_sample_that_fits_no_guess_still_has_every_hand_for_its_open_question(monkeypatch):
    monkeypatch.setattr("dynasty_nb.engine.hidden.sampling.MAX_ATTEMPTS", 0)
    view = won("yarlyk", rules=example_rules()["sealed_bids"]).view(0)
    assert played(view.sample(), "50", "0", "0").coins[0] == 250


def test_changing_the_secrets_that_were_read_changes_nothing_in_the_game():
    game = played(Game(2, Rules(extras=[goals])), "tver", "ryazan")
    game.secrets(0).clear()
    assert game.secrets(0)["goal"] in GOODS
