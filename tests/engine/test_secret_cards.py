"""Rules that move cards: what each seat learns of it, and samples that agree with that."""

import pickle
from collections import Counter

import pytest
from helpers import facts, play_randomly, played, reachable, trick, won
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import DynastyError, Game, Position, Rules, bots, card, rule, shelf
from dynasty_nb.engine.history.branch import continue_with_rules


@rule("deal")
def pass_in_turn(table):
    for seat in table.seats:
        table.give_card(seat, table.neighbours(seat).left, table.choose(seat, table.hand(seat)))


@rule("deal")
def swap(table):
    table.memory["shown"] = table.draw()
    for seat in table.seats:
        table.draw(seat)
        table.discard(seat, table.choose(seat, table.hand(seat)))


@card(deck=["red 6", "blue 6", "green 6", "yellow 6"])
def pickpocket(table, winner):
    victim = table.choose(winner, table.rivals(winner))
    if hand := table.hand(victim):
        table.give_card(victim, winner, hand[table.roll(winner) % len(hand)])
        table.give_card(winner, victim, table.choose(winner, table.hand(winner)))


@rule("cards")
def lowest_first(table, seat, cards):
    return min(cards, key=lambda card: card.value) if table.coins[seat] >= 300 else cards


MOVERS = [shelf.pass_left, shelf.pass_left.using(count=2), pass_in_turn, swap, pickpocket]
games = st.builds(
    lambda players, mover, others, seed, moves: play_randomly(
        Game(players, Rules(extras=[mover, *others]), seed=seed), moves, seed
    ),
    st.integers(2, 5),
    st.sampled_from(MOVERS),
    st.lists(st.sampled_from([shelf.trumps, shelf.must_beat, lowest_first]), unique=True, max_size=2),
    st.integers(0, 10**6),
    st.integers(3, 70),
)


def dealt(*extras, seed=1):
    return Game(3, Rules(extras=extras), seed=seed, setup=Position(to_move=0))


def strings_in(root):
    return {thing for thing in reachable(root) if isinstance(thing, str)}


def test_a_passed_card_is_known_to_its_giver_and_its_taker_alone():
    game = dealt(shelf.pass_left)
    before = game.hands
    assert (game.question.kind, game.question.targets, game.view(1).question.targets) == ("card", before[0], ())
    for seat in game.seats:
        game.play(before[seat][0])
        assert before[0][0] not in strings_in(game.view(2)) | strings_in(game.public_view())
    assert game.hands == tuple((*before[seat][1:], before[seat - 1][0]) for seat in game.seats)
    given = [
        [each.detail for each in view.events if each.kind == "give"] for view in (game.view(0), game.public_view())
    ]
    assert given == [[before[0][0], "secret", before[2][0]], ["secret"] * 3]
    assert game.moves == [hand[0] for hand in before] and game.undo() == before[2][0] and game.hands == before


def test_a_sample_puts_a_passed_card_where_it_went():
    game = dealt(shelf.pass_left)
    given = game.hands[0][0]
    played(game, *(hand[0] for hand in game.hands))
    assert all(given in game.view(0).sample(seed).hands[1] for seed in range(40))
    assert sum(given in game.view(2).sample(seed).hands[1] for seed in range(40)) < 20


def test_a_sample_in_the_middle_of_passing_guesses_the_secret_picks():
    game = dealt(shelf.pass_left)
    given = game.hands[0][0]
    played(game, given, game.hands[1][0])
    own, rivals = ([play_randomly(game.view(seat).sample(n), 1) for n in range(40)] for seat in (0, 2))
    assert all(sample.hands[1][-1] == given for sample in own)
    assert len({sample.hands[1][-1] for sample in rivals}) > 10


def test_a_sample_follows_a_card_that_was_passed_on():
    game = dealt(pass_in_turn)
    given = game.hands[0][0]
    played(game, given, given, game.hands[2][0])
    while given not in [play.card for play in game.trick] and given in game.hands[2]:
        game.play(given if given in game.legal_moves() else game.legal_moves()[0])
    assert given not in game.hands[2]
    for seed in range(20):
        sample = game.view(0).sample(seed)
        assert [each.detail for each in sample.view(1).events if each.kind == "give"][:2] == [given, given]


def test_a_sample_knows_what_a_forced_play_has_shown():
    hands = ["red 3 time", "blue 1 city"], ["red 2 city", "blue 2 time"], ["red 1 time", "blue 6 city"]
    game = played(trick(*hands, rules=Rules(extras=[shelf.must_beat])), "red 3 time", "red 2 city")
    held = {game.view(0).sample(seed).hands[1][0] for seed in range(300)}
    assert {card.value for card in held if card.colour == "red"} <= {1, 2, 3} and len(held) > 30


def test_a_trump_shows_that_its_player_lacks_the_colour():
    hands = ["blue 1 city", "red 1 time"], ["red 2 city", "green 2 key"], ["blue 2 time", "red 3 time"]
    game = played(trick(*hands, rules=Rules(extras=[shelf.trumps])), "blue 1 city", "red 2 city")
    assert "blue" not in {game.view(0).sample(seed).hands[1][0].colour for seed in range(100)}


@settings(max_examples=150)
@given(games, st.data())
def test_a_sample_looks_the_same_to_its_seat_and_plays_on(game, data):
    seat = data.draw(st.sampled_from(game.seats))
    view = game.view(seat)
    sample = view.sample(data.draw(st.integers(0, 99)))
    twin = sample.view(seat)
    for name in ("hand", "hand_sizes", "events", "question", "trick", "memory"):
        assert getattr(twin, name) == getattr(view, name), name
    assert twin.legal_moves() == view.legal_moves()
    assert not Counter(card for rival in game.rivals(seat) for card in sample.hands[rival]) - Counter(view.unseen())
    assert len(play_randomly(sample, 12).moves) == 12 or sample.over


@settings(max_examples=60)
@given(games, st.data())
def test_a_view_holds_no_card_that_its_seat_has_not_seen(game, data):
    seat = data.draw(st.sampled_from(game.seats))
    earlier = [game.after(moves) for moves in range(len(game.moves) + 1)]
    seen = {card for each in earlier for card in each.hands[seat]} | {each.shown_card for each in game.events}
    seen |= {each.detail for each in game.view(seat).events if seat in (each.seat, each.other) and each.kind != "trick"}
    assert not strings_in(game.view(seat)) & set(game.deck) - seen


@settings(max_examples=40)
@given(games)
def test_saves_pickles_and_undo_keep_the_secrets(game):
    game.save("game.json")
    twins = [Game.load("game.json", extras=game.rules.extras), game.copy(), game.copy()]
    twins[1].play(twins[1].undo())
    if all(extra.is_from_shelf for extra in game.rules.extras):
        twins[2] = pickle.loads(pickle.dumps(game))
    ahead = play_randomly(game.copy(), 30)
    for twin in twins:
        assert facts(play_randomly(twin, 30)) == facts(ahead) and twin.view(0).events == ahead.view(0).events


def test_drawn_cards_come_from_those_left_out_and_leave_the_deals_as_they_were():
    game, plain = dealt(swap), dealt()
    assert game.hands[0][:6] == plain.hands[0] and game.hands[1:] == plain.hands[1:]
    play_randomly(game, 3)
    out = [each.shown_card for each in game.events if each.shown_card]
    assert len(out) == 4 and len({*out, *(card for hand in game.hands for card in hand)}) == 22
    assert not set(out) & set(game.view(1).unseen())


def test_an_empty_stock_gives_none():
    found = []
    Game(
        2,
        Rules(hand_size=24, extras=[rule("deal")(lambda table: found.append(table.draw(0)))]),
        setup=Position(to_move=0),
    )
    assert found == [None]


def test_uneven_hands_are_dealt_again_when_the_first_runs_out():
    game = dealt(rule("deal")(lambda table: table.give_card(0, 1, table.hand(0)[0])))
    assert game.view(0).hand_sizes == (5, 7, 6) and continue_with_rules(game, Rules()).view(0).hand_sizes == (6, 6, 6)
    while sum(each.kind == "deal" for each in game.events) < 2:
        play_randomly(game, 1)
    assert game.tricks == 5


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda table: [table.give_card(0, 1, each) for each in table.hand(0)], "no card to play"),
        (lambda table: table.give_card(0, 1, table.hand(2)[0]), "not a card of that player's hand"),
        (lambda table: table.discard(0, "a pie"), "no card “a pie”"),
    ],
)
def test_a_faulty_deal_rule_leaves_the_game_as_it_was(function, reason):
    game = played(Game(3, Rules(extras=[rule("deal")(function)]), seed=1), "tver", "pskov")
    before = facts(game)
    with pytest.raises(DynastyError, match=f"failed at line.*{reason}"):
        game.play("murom")
    assert facts(game) == before


def test_a_pick_among_the_cards_on_the_table_is_no_secret():
    again = card(deck=["red 6"])(lambda table, winner: table.choose(winner, [play.card for play in table.trick]))
    game = won("<lambda>", "red 6 <lambda>", rules=Rules(extras=[again]))
    assert [each.detail for each in game.public_view().events if each.rule == "target"] == ["red 6 <lambda>"]


def test_a_trial_imagines_the_hands_that_an_action_reaches_for():
    game = dealt(pickpocket)
    after = bots.lookahead.try_target(bots.lookahead.try_action(game.view(0), 0, "pickpocket"), "seat 1")
    assert after.used_dice and after.hand_sizes == (7, 5, 6) and not set(after.hands[1]) <= set(game.hands[1])
