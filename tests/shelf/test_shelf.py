import pickle
import re
from pathlib import Path

import pytest
from helpers import SAMPLES, facts, odd_box, play_out, play_randomly, played, trick, won
from pettingzoo.test import api_test

from dynasty_nb import BANK, DynastyError, Edition, Game, Position, Rules, aec, card, cli, find_rule, rule, shelf, ui
from dynasty_nb.text.narrator import Narrator

every_rule = pytest.mark.parametrize("extra", shelf.ALL, ids=str)


def under(*extras):
    return Rules(extras=extras)


@card(replaces="treasure")
def hoard(table, winner, *, amount=150):
    """The winner receives {amount} coins."""
    table.pay(BANK, winner, amount)


@every_rule
def test_its_source_is_short_and_makes_the_same_rule_in_a_cell(extra):
    names = {"rule": rule, "card": card, "BANK": BANK}
    exec(extra.source, names)
    own, *parts = (names[each.function.__name__] for each in (extra, *extra.parts))
    assert all(len(function.splitlines()) <= 15 for function in extra.source.split("\n\n\n"))
    assert (own.text, own.numbers, own.is_from_shelf) == (extra.text, extra.numbers, False)
    ours, theirs = (play_randomly(Game(4, under(*each), Edition.short(), 1)) for each in ([extra], [own, *parts]))
    assert [move.replace("shelf.", "") for move in ours.moves] == theirs.moves
    assert ours.scores == theirs.scores


@every_rule
def test_it_is_worded_in_both_languages_and_marked_as_ours(extra):
    assert not re.search("[a-z{]", extra.name.ru + extra.text.ru) and not re.search(
        "[а-я{]", extra.name.en + extra.text.en
    )
    found = find_rule(extra.name.ru, under(extra), lang="ru")
    assert [[each.standing for each in entry.clauses] for entry in found if entry.id == extra.id] == [["shelf"]]
    assert "ready-made rule, not from the article" in ui.rule_sheet(under(extra)).html


@every_rule
@pytest.mark.parametrize("players", [2, 5])
def test_bots_finish_a_game_under_it_on_any_box(extra, players):
    rules = under(extra.using(colour="purple") if extra is shelf.trumps else extra).replace(hand_size=3)
    assert play_out(Game(players, rules, odd_box(), 1)).winners


def test_must_beat_counts_trumps():
    hands = ["yellow 1 treasure", "blue 1 city"], ["red 1 time", "blue 6 city"]
    game = played(trick(*hands, rules=under(shelf.trumps, shelf.must_beat)), "yellow 1 treasure")
    assert {move.card for move in game.legal_moves()} == {"red 1 time"}
    assert game.view(1).refusal("blue 6 city").rule == "shelf.must_beat"


@pytest.mark.parametrize(("coins", "is_safe"), [([300, 5, 300], True), ([5, 5, 300], False)])
def test_only_the_one_poorest_is_protected(coins, is_safe):
    game = won("city", rules=under(shelf.protect_poorest), owners={"tver": 0, "moscow": 1}, coins=coins)
    assert ("moscow" not in game.legal_moves()) == is_safe


@pytest.mark.parametrize(
    ("coins", "count", "scores"),
    [([1, 2, 3, 4], 2, (4, 6, 4, 6)), ([1, 2, 3], 2, (4, 4, 4)), ([1, 2, 3, 4, 5, 6], 3, (5, 7, 9, 5, 7, 9))],
)
def test_teams(coins, count, scores):
    assert Game(len(coins), under(shelf.teams.using(count=count)), setup=Position(coins=coins)).scores == scores


def test_most_cities_tithe_and_clock():
    owners = {"tver": 0, "pskov": 1, "murom": 1}
    assert won("time", rules=under(shelf.most_cities), time=12, coins=[900, 0, 0], owners=owners).winners == (1,)
    assert [won("merchant", rules=under(shelf.tithe), coins=[own, 300, 0]).coins[0] for own in (301, 300)] == [337, 340]
    assert [won("treasure", rules=under(shelf.clock.using(every=every))).time for every in (1, 2)] == [1, 0]


@pytest.mark.parametrize("make", [lambda: shelf.clock.using(every=0), lambda: shelf.teams.using(count=2.5)])
def test_numbers_out_of_range_are_refused(make):
    with pytest.raises(DynastyError, match=r"shelf\.\w+\.\w+: .* whole number from"):
        make()


def test_a_trump_colour_that_the_box_lacks_is_refused():
    with pytest.raises(DynastyError, match=r"“Trumps”.*“red”.*purple, black"):
        Game(2, under(shelf.trumps), odd_box())


def test_the_log_and_the_rule_book_follow():
    game = played(
        trick("yellow 1 hoard", "red 1 time", rules=under(shelf.trumps, hoard)), "yellow 1 hoard", "red 1 time"
    )
    assert [line.text for line in Narrator.from_game(game, "en").narrate(game.events)][:2] == [
        "Player 1 plays yellow ★1. Player 2 plays red ♥1 (counts as 11). Player 2 wins: Hoard.",
        "Hoard: Player 2 receives 150 coins, untaxed.",
    ]
    sheet = repr(ui.rule_sheet(under(shelf.most_cities, hoard.using(amount=7))))
    assert (
        "★ See also “Most cities win”: a house rule overrides the usual ones." in sheet
        and "Instead of the usual Treasure: The winner receives 7" in sheet
    )
    assert "Treasure. ★ Treasure now follows the rule “Hoard” instead.\n" in sheet
    assert "most cities" in find_rule("who wins the game", under(shelf.most_cities))[0].answer.text


def test_pettingzoo():
    lowest = rule("strength")(lambda table, seat, card, total: None if total is None else -total)
    api_test(aec.env(4, under(*shelf.ALL, lowest), Edition.short()), num_cycles=150)


def test_files_name_the_shelf_apart_from_a_users_namesake_and_keep_the_numbers():
    @rule("strength")
    def trumps(table, seat, card, total, *, bonus=0.5):
        return total and total + bonus

    rules = under(shelf.trumps.using(colour="blue"), trumps.using(bonus=2.25), hoard.using(amount=200))
    game = play_randomly(Game(3, rules, seed=1), 80)
    rules.save("ours.toml")
    game.save("game.json")
    assert 'extras = ["shelf.trumps", "trumps", "hoard"]' in Path("ours.toml").read_text(encoding="utf-8")
    assert Rules.load("ours.toml", extras=[hoard.using(amount=1), trumps]) == rules
    assert facts(Game.load("game.json", extras=[hoard, trumps])) == facts(game)
    with pytest.raises(DynastyError, match=r"extras=\[trumps, hoard\]"):
        Game.load("game.json", extras=[shelf.trumps])
    with pytest.raises(DynastyError, match="“hoard” has no numbers"):
        Rules.load("ours.toml", extras=[trumps, card(replaces="gift")(renamed("hoard"))])


def renamed(name):
    def function(table, winner):
        pass

    function.__name__ = name
    return function


def test_the_stored_samples_open_with_no_extras(capsys):
    rules = Rules(gift=50, extras=[shelf.trumps.using(colour="blue", bonus=3), *shelf.ALL[1:8]])
    game = Game.load(SAMPLES / "save-3.json")
    assert Rules.load(SAMPLES / "agreement-2.toml") == game.rules == rules == pickle.loads(pickle.dumps(rules))
    assert game.over and game.scores == (3, 5, 3, 5)
    cli.main(["check", str(SAMPLES / "agreement-2.toml")])
    assert "The trump colour is blue." in capsys.readouterr().out


@pytest.mark.parametrize(
    "lines",
    [
        'numbers.shelf.trumps.colour = "Синий"\nnumbers.shelf.trumps.bonus = "3"',
        '[numbers."shelf.trumps"]\ncolour = "blue"\nBonus = 3.0',
    ],
)
def test_numbers_may_be_typed_in_any_way_that_toml_allows(lines):
    Path("ours.toml").write_text(f'extras = ["Shelf.Trumps "]\n{lines}\n', encoding="utf-8")
    assert Rules.load("ours.toml") == under(shelf.trumps.using(colour="blue", bonus=3))


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('extras = ["shelf.trump"]', "no rule “shelf.trump”.*Did you mean “shelf.trumps”"),
        ('extras = ["trumps"]', r"extras=\[trumps\].*Did you mean “shelf.trumps”"),
        ("numbers.shelf.clock.every = 3", "“shelf.clock” is not among the extras"),
        ('extras = ["shelf.clock"]\nnumbers.shelf.clock.every = 0', "shelf.clock.every: .*from 1 to 100"),
        ('extras = ["shelf.clock"]\nnumbers.shelf.clock.evry = 3', "Did you mean “every”"),
        ('extras = ["shelf.clock"]\nnumbers.shelf.clock.every = [3]', "shelf.clock.every"),
        ("numbers = 3", "numbers: "),
    ],
)
def test_mistakes_in_an_agreement_are_named(lines, message):
    Path("ours.toml").write_text(lines, encoding="utf-8")
    with pytest.raises(DynastyError, match=message):
        Rules.load("ours.toml")
