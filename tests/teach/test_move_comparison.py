import pytest
from helpers import any_rules, play_randomly, played
from hypothesis import given, settings
from hypothesis import strategies as st

from dynasty_nb import Edition, Game, Position, Rules, shelf
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.engine.fastpath.log_reader import find_next_trick_winner
from dynasty_nb.teach.move_comparison import compute_advantage, compute_difference, compute_drawback, playouts
from dynasty_nb.teach.move_comparison.this_trick import _is_unopposed
from dynasty_nb.teach.puzzles.puzzle import find_legal_move
from dynasty_nb.text.narrator import Narrator

OWNERS = {"tver": 0, "ryazan": 1}


def explain(played, better, how=compute_difference, lang="en", names=("You", "Olga"), rules=None, moves=(), **position):
    game = Game(names, rules, seed=1, setup=Position(**{"owners": OWNERS, "to_move": 0} | position))
    for move in moves:
        game.play(move)
    view = game.view(0)
    pair = find_legal_move(view, played), find_legal_move(view, better)
    return run_to_completion(how(view, *pair, Narrator.from_game(game, lang)))


def test_a_wasted_raise_is_named_with_what_it_cost():
    assert explain("red 2 city +2", "red 2 city", trick=["red 6 campaign"], hands=[["red 2 city"], []]) == (
        "The move made pays 200 coins for a trick that is already lost. The better move pays nothing. "
        "After the better move, you end this hand with about 200 coins more."
    )


def test_a_raise_that_pays_says_what_the_action_brings_and_what_the_rival_loses():
    owners = {"tver": 0, "moscow": 1, "novgorod": 1, "ustyug": 1}
    position = {"trick": ["red 3 merchant"], "hands": [["red 2 city"], []], "owners": owners}
    text = explain("red 2 city", "red 2 city +2", **position)
    assert "costs 200 coins, and wins Merchant for sure. If the trick is won: profit 40." in text
    assert text.endswith("Olga ends this hand with about 240 coins less.")
    assert "Olga заканчивает раздачу беднее примерно на 240 монет" in explain(
        "red 2 city", "red 2 city +2", lang="ru", **position
    )


@pytest.mark.parametrize(("coins", "result"), [([500, 300], "win"), ([300, 500], "lose")])
def test_a_move_that_ends_the_game_says_who_wins(coins, result):
    hands = [["yellow 6 time", "blue 6 treasure"], ["red 1 yarlyk", "red 2 city"]]
    text = explain("yellow 6 time", "blue 6 treasure", time=12, coins=coins, hands=hands)
    assert text.startswith(f"The move made ends the game, and you {result}.")


def test_two_moves_that_both_win_the_game_differ_in_coins():
    position = {"time": 12, "coins": [900, 300], "trick": ["red 3 time"], "hands": [["red 2 city"], []]}
    assert explain("red 2 city +2", "red 2 city", **position).endswith("you end this hand with about 200 coins more.")


def test_two_cards_that_both_lose_differ_in_what_is_kept_and_a_drawback_does_not_name_the_better():
    position = {"trick": ["green 6 gift"], "hands": [["blue 6 treasure", "red 1 yarlyk"], ["blue 1 city"]]}
    moves = ("blue 6 treasure", "red 1 yarlyk")
    assert "the better one keeps blue ♠6 Treasure and gives up red ♥1 Yarlyk" in explain(*moves, **position)
    drawback = explain(*moves, compute_drawback, **position)
    assert "The card blue ♠6 Treasure is then gone." in drawback and "♥1" not in drawback


def test_a_low_card_that_wins_because_the_rival_has_shown_to_lack_its_colour_says_so():
    hands = [["green 6 gift", "green 1 merchant", "red 1 yarlyk"], ["blue 1 city", "red 5 gift", "red 2 city"]]
    game = Game(["You", "Olga"], seed=1, setup=Position(owners=OWNERS, hands=hands))

    def text():
        view = game.view(0)
        moves = (find_legal_move(view, move) for move in ("red 1 yarlyk", "green 1 merchant"))
        return run_to_completion(compute_difference(view, *moves, Narrator.from_game(game, "en")))

    assert "no rival has" not in text()
    game.play("green 6 gift")
    game.play("blue 1 city")
    assert "wins Merchant for sure. Earlier tricks show that no rival has this colour left." in text()


def test_a_card_that_is_kept_is_named_with_the_later_trick_that_it_takes():
    hands = [["red 6 campaign", "red 5 gift"], ["blue 1 city"]]
    text = explain("red 6 campaign", "red 5 gift", compute_drawback, trick=["red 1 yarlyk"], hands=hands)
    assert "If red ♥6 Campaign is kept, it takes a later trick about 9 times in 10." in text


def test_winning_a_trick_can_be_bad_for_the_lead_that_follows():
    low_cards = ["red 1 yarlyk", "blue 1 city", "green 1 merchant", "yellow 1 treasure"]
    hands = [["red 3 merchant", *low_cards], ["blue 2 time", "blue 3 city", "blue 4 time", "blue 6 city"]]
    text = explain("red 3 merchant", "red 1 yarlyk", compute_drawback, trick=["red 2 campaign"], hands=hands)
    assert "Taking this trick would mean leading the next, and losing it" in text and "is kept" not in text


def test_a_raise_for_the_key_is_explained_by_moscow():
    position = {"trick": ["green 2 key"], "hands": [["green 1 merchant"], []]}
    text = explain("green 1 merchant", "green 1 merchant +2", **position)
    assert text.endswith("the chance of ending this hand with Moscow rises from about 0% to 100%.")


def test_targets_are_compared_by_their_exact_odds():
    game = Game(["You", "Olga"], seed=1, setup=Position(owners=OWNERS, hands=[["blue 6 city"], ["red 1 time"]]))
    for move in ("blue 6 city", "red 1 time"):
        game.play(move)
    view, narrator = game.view(0), Narrator.from_game(game, "en")
    moscow, novgorod = (find_legal_move(view, city) for city in ("moscow", "novgorod"))
    assert run_to_completion(compute_difference(view, moscow, novgorod, narrator)).startswith(
        "The move made adds 120 to the profit with a chance of 1 in 3. The better move adds 60 to the profit for sure."
    )
    advantage = run_to_completion(compute_advantage(view, novgorod, find_legal_move(view, "yaroslavl"), narrator))
    assert advantage.text.endswith(
        "Compared with Yaroslavl, you end this hand with a profit that is higher by about 20."
    )
    assert advantage.ends_in_comparison


@pytest.mark.parametrize(
    "rules", [Rules(raising="auction", action_from="winner"), Rules(extras=[shelf.teams, shelf.pass_left])]
)
def test_any_two_moves_get_an_explanation_in_both_languages(rules, monkeypatch):
    monkeypatch.setattr(playouts, "SAMPLES", 3)
    monkeypatch.setattr(playouts, "SLOW_RULE_SAMPLES", 3)
    game = Game(4, rules, Edition.short(), seed=2)
    phases = set()
    while not game.over:
        view = game.view(game.to_move)
        if len(moves := view.legal_moves()) > 1:
            phases.add(view.phase)
            lang = "ru" if len(game.moves) % 2 else "en"
            text = run_to_completion(compute_difference(view, moves[-1], moves[0], Narrator.from_game(game, lang)))
            assert text.endswith(".") and text[0].isupper() and "«»" not in text and "None" not in text
        play_randomly(game, 5, seed=len(game.moves))
    assert {"start", "bid", "target"} <= phases


def test_holding_every_card_of_a_colour_is_not_something_that_earlier_tricks_show():
    deck = Edition.default().deck
    hands = [[card for card in deck if card.colour == colour] for colour in ("red", "blue")]
    text = explain("red 1 yarlyk", "red 3 merchant", rules=Rules(hand_size=12), hands=hands)
    assert "wins Merchant almost always" in text and "Earlier tricks" not in text


def test_under_the_auction_a_low_card_has_not_yet_given_the_trick_up():
    hands = [["red 1 yarlyk", "red 2 city"], ["blue 1 city"]]
    text = explain("red 1 yarlyk", "red 2 city", rules=Rules(raising="auction"), trick=["red 3 merchant"], hands=hands)
    assert text.startswith("The move made cannot take the trick without a raise.") and "the same" not in text


def test_if_only_the_winner_pays_a_raise_that_may_lose_may_cost_nothing():
    position = {"rules": Rules(raise_paid_by="winner"), "trick": ["red 3 merchant"], "hands": [["red 2 city"], []]}
    assert explain("red 2 city +1", "red 2 city +2", **position).startswith(
        "The move made wins Merchant about 5 times in 10, and then costs 100 coins."
    )


def test_a_time_card_that_may_be_outbid_for_another_action_is_not_said_to_end_the_game():
    hands = [["yellow 6 time", "blue 6 treasure"], ["red 1 yarlyk", "red 2 city"]]
    for coins in range(500, 504):  # each has other samples
        position = {"rules": Rules(action_from="winner"), "time": 12, "coins": [coins, 0], "hands": hands}
        assert "ends the game" not in explain("blue 6 treasure", "yellow 6 time", **position)


def test_a_partner_is_not_called_a_rival():
    teams = {"names": ["You", "Olga", "Ivan", "Anna"], "rules": Rules(extras=[shelf.teams])}
    trick = ["red 1 yarlyk", "red 6 campaign", "red 3 merchant"]
    last_card = {"trick": trick, "hands": [["red 2 city"], [], [], []]}
    assert explain("red 2 city +1", "red 2 city", **teams, **last_card) == (
        "The move made pays 100 coins, and still cannot take the trick. The better move pays nothing."
    )
    assert explain("red 2 city", "red 2 city +1", compute_advantage, **teams, **last_card) == (
        "This move leaves the trick to another player.",
        False,
    )
    hands = [["green 2 key"], ["red 1 time"], ["red 2 city"], ["red 3 time"]]
    position = {"owners": {"tver": 0, "moscow": 1, "novgorod": 2}, "hands": hands}
    text = explain("novgorod", "moscow", **teams, **position, moves=[hand[0] for hand in hands])
    assert text.startswith("The move made adds") and "The better move takes a rival's city" in text


@settings(max_examples=40)
@given(any_rules, st.integers(2, 3), st.integers(0, 999))
def test_a_lead_that_is_called_unopposed_does_take_the_trick(rules, players, seed):
    game = Game(players, rules, Edition.short(), seed)
    while not game.over and len(game.moves) < 60:
        view = game.view(game.to_move)
        for move in view.legal_moves():
            if _is_unopposed(view, move):
                after = played(game.copy(), move)
                while after.tricks == game.tricks:
                    after.play(after.legal_moves()[-1])
                assert find_next_trick_winner(view, after.view(view.seat)) == view.seat
        play_randomly(game, 1, seed=len(game.moves))


def test_a_likelier_win_in_this_hand_is_given_no_figure_that_could_contradict_the_chance_to_win():
    hands = [["yellow 6 time", "red 3 merchant"], ["red 5 gift", "blue 4 time"]]
    position = {"time": 12, "coins": [60, 50], "hands": hands, "owners": {"tver": 0, "moscow": 1, "novgorod": 1}}
    text = explain("red 3 merchant", "yellow 6 time", compute_drawback, **position)
    assert text.endswith("After the best move, a win before the next deal is much likelier.") and "%" not in text
