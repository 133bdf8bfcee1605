import pickle
import random
from collections import Counter

from helpers import any_rules, examples, facts, play_randomly, reachable
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import Reference

from dynasty_nb import BANK, Edition, Game
from dynasty_nb.engine.randomness import RandomSource
from dynasty_nb.engine.state import State

players, seeds, lengths = st.integers(2, 6), st.integers(0, 10**6), st.integers(0, 300)
extras = st.lists(st.sampled_from(list(examples().values())), unique=True, max_size=3)
games = st.builds(
    lambda count, rules, own, seed, moves: play_randomly(
        Game(count, rules.replace(extras=own), seed=seed), moves, seed
    ),
    *(players, any_rules, extras, seeds, lengths),
)


@settings(max_examples=200)
@given(players, any_rules, seeds)
def test_engine_agrees_move_by_move_with_a_second_implementation(count, rules, seed):
    rng, edition = random.Random(seed), Edition.default()
    game = Game(count, rules, seed=seed)
    dice = (game._state.chance.get_die(number) for number in range(10**6))
    deals = (game._state.chance.get_deal(number, edition.deck, count, rules.hand_size) for number in range(10**6))
    other = Reference(count, rules, edition.to_data(), dice, deals)
    course, move = other.course(), None
    while True:
        phase, seat, legal = course.send(move)
        assert (game.phase, game.to_move, sorted(game.legal_moves())) == (phase, seat, sorted(legal))
        assert (list(game.coins), game.owners, game.yarlyk, game.time) == (
            other.coins,
            other.owners,
            other.yarlyk,
            other.time,
        )
        assert (list(game.battles), list(game.tax)) == (other.battles, [edition.tax[at] for at in other.markers])
        if game.over:
            break
        game.play(move := str(rng.choice(game.legal_moves())))


@given(games)
def test_coins_are_never_negative_and_are_accounted_for_by_events(game):
    coins = [game.rules.start_coins] * len(game.seats)
    for event in game.events:
        if event.kind == "pay":
            for seat, change in ((event.seat, -event.amount), (event.other, event.amount)):
                if seat != BANK:
                    coins[seat] += change
                    assert coins[seat] >= 0
    assert tuple(coins) == game.coins


@given(games)
def test_cards_are_conserved(game):
    since_deal = []
    for event in game.events:
        since_deal = [] if event.kind == "deal" else since_deal + [event] * (event.rule in ("lead", "follow"))
    cards = Counter(card for hand in game.hands for card in hand) + Counter(event.detail.card for event in since_deal)
    assert not cards - Counter(game.deck)
    assert cards.total() == (game.phase != "start") * len(game.seats) * game.rules.hand_size


@given(games, st.integers(1, 12))
def test_undo_and_copy_are_exact(game, steps):
    twin, before, history = game.copy(), facts(game), []
    for step in range(steps):
        if not twin.over:
            history.append(facts(twin))
            play_randomly(twin, 1, step)
    ahead, undone = facts(twin), []
    assert facts(game) == before
    while history:
        undone.append(twin.undo())
        assert facts(twin) == history.pop()
    for move in reversed(undone):
        twin.play(move)
    assert facts(twin) == ahead


@settings(max_examples=40)
@given(games)
def test_a_loaded_save_is_the_same_game_with_the_same_future(game):
    game.save("партия 1.json")
    loaded = Game.load("партия 1.json", extras=game.rules.extras)
    assert facts(loaded) == facts(game)
    assert facts(play_randomly(loaded, 60)) == facts(play_randomly(game, 60))


def test_a_long_game_can_be_pickled():
    game = play_randomly(Game(6, seed=1), 400)
    assert facts(play_randomly(pickle.loads(pickle.dumps(game)))) == facts(play_randomly(game))


@settings(max_examples=40)
@given(games, st.data())
def test_views_hold_no_hidden_cards_and_no_dice(game, data):
    seat = data.draw(st.sampled_from(game.seats))
    found = reachable(game.view(seat))
    assert not any(isinstance(thing, Game | RandomSource | random.Random) for thing in found)
    assert sum(isinstance(thing, State) for thing in found) == 1
    shown = {event.detail.card for event in game.events if event.rule in ("lead", "follow")}
    hidden = {card for rival in game.rivals(seat) for card in game.hands[rival]} - shown
    assert not hidden & {thing for thing in found if isinstance(thing, str)}


@given(games, st.data())
def test_a_sample_agrees_with_all_that_the_seat_has_seen(game, data):
    seat = data.draw(st.sampled_from(game.seats))
    view = game.view(seat)
    sample = view.sample(data.draw(seeds))
    assert (sample.hands[seat], sample.coins, sample.trick, sample.events) == (
        view.hand,
        game.coins,
        game.trick,
        game.events,
    )
    assert list(map(len, sample.hands)) == list(map(len, game.hands))
    assert not Counter(card for rival in game.rivals(seat) for card in sample.hands[rival]) - Counter(view.unseen())
    lacks = set()
    for event in game.events:
        if event.kind == "deal":
            lacks = set()
        elif event.rule == "lead":
            colour = event.detail.colour
        elif event.rule == "follow" and event.detail.colour != colour and game.rules.follow_colour:
            lacks.add((event.seat, colour))
    assert not lacks & {(rival, card.colour) for rival in game.seats for card in sample.hands[rival]}
    assert play_randomly(sample, 20).tricks >= game.tricks
