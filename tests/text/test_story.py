"""The story and the headline under house rules."""

import pytest
from helpers import example_rules, played, trick, won

from dynasty_nb import BANK, Edition, Game, Position, Rules, card, rule, shelf
from dynasty_nb.text.last_event import make_headline
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.text.rulebook import build_entries

NAMES = ["Olga", "Igor", "Vera"]


def headline(game, lang="en"):
    return make_headline(game.events, Narrator.from_game(game, lang))


def asking(options, names=NAMES, **keywords):
    @rule("deal", en="Poll", ru="Опрос")
    def poll(table):
        table.choose(0, options, may_pass=True, **keywords)

    return Game(names, Rules(extras=[poll]), seed=1, setup=Position(to_move=0))


@pytest.mark.parametrize(
    ("options", "keywords", "answer", "english", "russian"),
    [
        (["moscow"], {}, "moscow", "picks Moscow", "выбирает Москву"),
        (["neva"], {}, "neva", "picks Battle of the Neva", "выбирает «Невская битва»"),
        ([1, 2], {}, "seat 1", "picks Igor", "делает выбор — Igor"),
        (["gift"], {}, "gift", "picks Gift", "выбирает «Подарок»"),
        (["honey"], {}, "honey", "picks “Honey”", "выбирает «Мёд»"),
        ([0, 2], {"kind": "number"}, "2", "picks 2", "называет число 2"),
        (["sell"], {"options_ru": ["продать"]}, "sell", "picks “sell”", "выбирает «продать»"),
        (["sell"], {}, "pass", "passes", "пасует"),
    ],
)
def test_the_story_names_what_was_picked_and_under_which_rule(options, keywords, answer, english, russian):
    game = played(asking(options, **keywords), answer)
    assert game.story("en").splitlines()[-1] == headline(game) == f"Poll: Olga {english}."
    assert game.story("ru").splitlines()[-1] == f"«Опрос»: Olga {russian}."


def test_a_card_picked_from_a_hand_is_named_only_to_its_owner():
    game = Game(NAMES, Rules(extras=[shelf.pass_left]), seed=1, setup=Position(to_move=0))
    game.play(picked := game.legal_moves()[0])
    assert game.story() == game.view(1).story() and game.story().endswith("Pass left: Olga picks a card in secret.")
    assert f"Pass left: Olga picks {picked.colour}" in game.view(0).story()


def test_a_sealed_answer_is_told_only_to_its_seat_until_all_have_answered():
    low, high = (won("yarlyk", bid, rules=example_rules()["sealed_bids"]) for bid in ("20", "100"))
    assert low.story() == high.story() == low.view(1).story() == high.view(1).story()
    assert low.story().endswith("Sealed bids: Player 1 answers in secret.")
    assert high.view(0).story().endswith("Sealed bids: Player 1 picks 100.")
    assert "Player 1 picks 100.\nSealed bids: Player 2 picks 50." in played(high, "50", "0").story()


def test_a_dealt_secret_is_told_only_to_its_seat():
    games = [Game(NAMES, Rules(extras=[shelf.secret_goals]), seed=seed, setup=Position(to_move=0)) for seed in range(9)]
    assert len({game.secrets(0)["goal"] for game in games}) > 1 == len({game.story() for game in games})
    for game in games:
        good = game.edition.goods[game.secrets(1)["goal"]].name
        assert game.view(1).story().splitlines()[:2] == [
            "Secret goal: Olga is dealt a secret.",
            f"Secret goal: Igor is secretly dealt “{good.en}”.",
        ]
        assert f"Igor втайне получает «{good.ru}»" in game.view(1).story("ru")


def test_a_changed_die_is_told_with_what_it_counted_for():
    rules = Rules(extras=[shelf.fortress])
    position = {"owners": {"tver": 0, "yaroslavl": 1}, "memory": {"forts": ["yaroslavl"]}}
    game = won("city", "yaroslavl", rules=rules, dice=[4, 4], **position)
    assert "Clash: Player 1 ⚃ 4, Player 2 ⚃ 4 (counts as 5)." in game.story()
    assert headline(game).endswith("fails to take Yaroslavl (dice: 4 against 4+1).")
    lucky = rule("roll")(lambda table, seat, purpose, target, face: face + 1)
    assert "rolls ⚃ 4, which counts as 5." in won("campaign", "neva", rules=Rules(extras=[lucky]), dice=[4]).story()


def test_a_new_leader_is_told_and_the_rule_book_points_to_the_rule():
    rules = example_rules()["poorest_leads"]
    game = won("treasure", rules=rules)
    assert headline(game).endswith("receives 100 coins. Poorest leads: Player 2 leads the next trick.")
    for extras, entries in ((rules.extras, ["trick"]), ([shelf.fortress], ["clash"])):
        book = build_entries(Edition.default(), Rules(extras=extras), "en")
        assert [entry.id for entry in book if "See also" in entry.text] == entries


def test_what_a_deal_rule_rolls_and_pays_is_not_credited_to_the_trick_before():
    @rule("deal", en="Luck")
    def luck(table):
        table.pay(BANK, 0, table.roll(0))

    rules = Rules(extras=[luck])
    news = "Luck: Player 1 receives 5 coins, untaxed."
    assert headline(won("treasure", rules=rules, dice=[5])).endswith(f"trick and receives 100 coins. {news}")
    assert headline(won("key", "novgorod", rules=rules, dice=[5])).endswith(f"takes Novgorod. {news}")


def test_a_rule_that_pays_nothing_adds_no_line():
    game = played(Game(NAMES, example_rules()["loan"], setup=Position(to_move=0)), "borrow")
    assert game.story().splitlines()[1:] == ["Loan: Olga picks “borrow”.", "Loan: Olga receives 300 coins, untaxed."]


def test_default_names_in_a_rules_line_are_translated_as_on_the_screen():
    @card(replaces="gift")
    def toast(table, winner):
        table.say(f"{table.names[0]} and {table.names[1]}!", f"{table.names[0]} и {table.names[1]}!")
        table.say("Strong words.")

    hands = [["red 5 gift"], ["red 1 time"]]
    game = Game(["Player 1", "Strong"], Rules(extras=[toast]), setup=Position(hands=hands))
    assert "\nИгрок 1 и Мастер!\nStrong words." in played(game, "red 5 gift", "red 1 time").story("ru")


def test_the_story_has_the_cards_of_an_unfinished_trick():
    assert played(trick("red 5 gift", "red 1 time"), "red 5 gift").story() == "Player 1 plays red ♥5."
