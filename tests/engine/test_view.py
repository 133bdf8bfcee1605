"""What a view tells a bot or a panel is what the engine then does."""

import random
from fractions import Fraction

import pytest
from helpers import any_rules, examples, facts, play_randomly, played, trick, won
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import DynastyError, Edition, Game, IllegalMove, Position, Rules, bots
from dynasty_nb.bots import lookahead
from dynasty_nb.engine.lookahead.trials import find_seats_without

positions = st.builds(
    lambda players, rules, seed, moves: play_randomly(Game(players, rules, Edition.short(), seed), moves, seed),
    *(st.integers(2, 6), any_rules, st.integers(0, 999), st.integers(0, 70)),
)


@settings(max_examples=150)
@given(positions)
def test_each_option_says_what_playing_it_does(game):
    seat = game.to_move or 0
    view = game.view(seat)
    assert [option.move for option in view.options()] == game.legal_moves()
    for option in view.options():
        after = played(game.copy(), option)
        new = after.events[len(game.events) :]
        if game.phase in ("bid", "raise"):
            ended = next((event for event in new if event.kind == "trick"), None)
            plays = ended.plays if ended else after.trick
            best = [play.seat for play in plays if play.strength == max(each.strength or 0 for each in plays)]
            assert option.strength == next(play.strength for play in plays if play.seat == seat)
            assert option.odds == Fraction(seat in best, len(best)) == pytest.approx(option.chance)
            is_winner = ended is not None and ended.seat == seat
            if game.rules.raise_paid_by == "all" or is_winner:
                assert option.price == sum(e.amount for e in new if (e.kind, e.rule, e.seat) == ("pay", "raise", seat))
            assert not is_winner or option.stake == ended.action
        elif after.owners.get(option.move) == seat:
            assert option.gain == after.profit(seat) - game.profit(seat)


def test_a_bot_can_ask_which_action_wants_a_target():
    assert Game().view(0).question is None and trick("red 1 time", "red 2 city").view(0).question is None
    assert won("campaign", battles=["ice"]).view(1).question == (0, "campaign", "battle", ("ice",), False)
    assert won("time", time=1).view(0).question[:3] == (0, "annex", "city")
    burning = won("time", rules=Rules(extras=[examples()["great_fire"]]), time=4).view(0)
    assert burning.question.action == "great_fire" and burning.question.may_pass
    assert {option.odds for option in burning.options()} == {None}


def test_the_stake_follows_the_reading():
    def after_the_lead(rules):
        return played(trick("red 3 merchant", "red 4 city", rules=rules), "red 3 merchant")

    assert [after_the_lead(Rules()).view(seat).stake for seat in (0, 1)] == ["merchant", "merchant"]
    game = after_the_lead(Rules(action_from="winner"))
    assert [game.view(seat).stake for seat in (0, 1)] == ["merchant", None] and game.view(1).options()[
        0
    ].stake == "city"


def test_strengths_are_attributes_and_no_tuple_has_grown():
    rules = Rules(raising="auction")
    game = trick("red 3 merchant", "blue 6 city", "red 2 city", rules=rules)
    played(game, "red 3 merchant", "blue 6 city", "red 2 city", "+2")
    assert [tuple(play) for play in game.trick][1:] == [(1, "blue 6 city", 0, None), (2, "red 2 city", 2, 4)]
    assert [play.strength for play in game.trick] == [3, None, 4] and game.view(1).leading == (2,)
    events = played(game, "pass").events
    assert [event.counted for event in events[:4]] == [True, False, True, None] and {*map(len, events)} == {6}
    won_trick = next(event for event in events if event.kind == "trick")
    assert (won_trick.strengths, won_trick.action, won_trick.plays[2].move) == (
        (3, None, 4),
        "merchant",
        "red 2 city +2",
    )
    assert game.outcomes == [event for event in events if event.kind != "move"] and game.scores == game.coins


def test_cards_laid_by_a_position_carry_their_strengths():
    game = Game(3, setup=Position(trick=["red 3 merchant +1", "blue 1 city"], hands=[[], [], ["red 1 time"]]))
    assert [(event.kind, event.strengths) for event in game.events] == [("laid", (4,)), ("laid", (None,))]


def test_only_the_seat_to_move_has_options_and_an_onlooker_has_no_hand():
    game = trick("red 3 merchant", "red 4 city")
    for view in (game.view(1), game.public_view()):
        assert view.options() == [] and "not this seat's turn" in str(view.refusal("red 3 merchant"))
    assert (game.public_view().hand, game.public_view().hand_sizes) == ((), (1, 1))
    assert game.view(0).refusal("red 3 merchant") is None and game.view(0).refusal("red 4 city").rule == "deal"


def test_each_game_with_no_seed_gets_a_new_one_from_the_source_that_the_tests_pin(luck):
    source = random.Random(luck)
    assert [Game(2).seed, Game(2).seed] == [source.getrandbits(48), source.getrandbits(48)]


@pytest.mark.parametrize("seed", [0, 7, "0/0", "trial()"])
def test_no_seed_makes_a_sample_or_a_trial_with_the_real_cards_or_dice(seed):
    def chance(game):
        played(game, "tver", "pskov", "murom")
        return game.hands, [event.amount for event in play_randomly(game).events if event.kind == "roll"][:12]

    real_hands, real_dice = chance(Game(3, seed=seed))
    hands, dice = chance(Game(3, seed=seed).view(0).sample(seed))
    assert dice != real_dice and all(map(tuple.__ne__, hands, real_hands))
    assert chance(Game(3, seed=1).view(0).sample(seed)) == (hands, dice)


def test_a_pupils_bot_can_look_ahead_as_ours_do():
    game = won("city", owners={"tver": 0, "novgorod": 1})
    view, before = game.view(0), facts(game)
    lucky, unlucky = (lookahead.try_target(view, "Новгород", dice) for dice in ([6, 1], [1, 6]))
    assert (lucky.owners["novgorod"], unlucky.owners["novgorod"], lucky.used_dice) == (0, 1, True)
    assert [event.kind for event in lucky.new_events] == ["move", "roll", "roll", "capture"]
    asked = lookahead.try_action(view, 1, "key")
    assert (asked.seat, asked.question.action, asked.hand, asked.used_dice) == (1, "key", (), False)
    assert lookahead.strengths_against(view, "red 3 merchant") == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]
    assert facts(game) == before
    with pytest.raises(IllegalMove):
        lookahead.try_target(view, "murom")
    with pytest.raises(DynastyError, match="No action is asking"):
        lookahead.try_target(Game().view(0), "tver")


def test_a_play_out_is_the_sample_played_to_the_end_of_the_hand():
    view, steady = play_randomly(Game(3, seed=2), 4).view(1), bots.make("steady")
    end, decisions = lookahead.imagine(view, 5).play_out(str(view.legal_moves()[0]), steady.choose)
    sample = played(view.sample(5), view.legal_moves()[0])
    for _ in range(decisions - 1):
        sample.play(steady.choose(sample.view(sample.to_move)))
    assert (end.events, end.tricks) == (sample.events, 6)


def test_an_events_properties_give_its_detail_only_for_the_right_kinds():
    events = play_randomly(Game(3, seed=1)).events
    kinds = {"city": {"capture", "fail"}, "battle": {"victory", "defeat"}, "move": {"move"}, "card": {"move"}}
    for name, expected in (kinds | {"income_parts": {"pay"}}).items():
        having = [event for event in events if getattr(event, name)]
        assert {event.kind for event in having} == expected
        assert all(getattr(event, name) == event.detail for event in having)
    assert {event.rule for event in events if event.card} == {"lead", "follow"}
    assert all(sum(dict(event.income_parts).values()) == event.amount for event in events if event.is_income)


@settings(max_examples=60)
@given(positions)
def test_a_seat_that_is_said_to_lack_a_colour_has_no_card_of_it(game):
    for colour in game.edition.colours:
        for seat in find_seats_without(game.view(0), colour):
            assert seat != 0 and all(card.colour != colour for card in game.view(seat).hand)
