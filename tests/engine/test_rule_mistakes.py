"""A beginner's mistakes in a rule of their own: each is named, with its remedy."""

# ruff: noqa: RET503, RET505
# The mistakes are the subject.

import runpy
import warnings

import pytest

import dynasty_nb
from dynasty_nb import BANK, DynastyError, Edition, Game, Position, Rules, card, compare, event, rule, shelf
from dynasty_nb.engine.hooks.step_limit import RuleWarning


def begun(*extras):
    return Game(3, Rules(extras=extras), seed=1, setup=Position(to_move=0))


def play_a_trick(game):
    while not game.tricks:
        game.play(game.legal_moves()[0])


def ones_only(table, seat, card, total):
    if card.value == 1:
        return 7


def sum_dropped(table, seat, card, total):
    card.total + 1


def list_dropped(table, seat, cards):
    cards = cards[:1]


def increase_dropped(table, seat, score):
    if seat:
        score += 100


def swapped(table, card, seat, total):
    return total


@pytest.mark.parametrize(
    ("hook", "function", "advice"),
    [
        ("strength", ones_only, "End it with `return total`"),
        ("strength", sum_dropped, "does not return it"),
        ("cards", list_dropped, "does not return it"),
        ("score", increase_dropped, "does not return it"),
        ("strength", swapped, r"handed them as \(table, seat, card, total\)"),
    ],
)
def test_a_mistake_that_raises_no_error_gets_a_warning(hook, function, advice):
    with pytest.warns(RuleWarning, match=advice):
        rule(hook)(function)


def test_sound_rules_get_no_warning():
    def both_ways(table, seat, card, total):
        if card.value == 1:
            return None
        else:
            return total

    def in_place(table, seat, cities):
        cities += ["moscow"]

    def sudden_death(table, seat, score):
        if table.owners.get("moscow") == seat:
            return 10**6

    def bookkeeping(table, seat, amount):
        table.memory[seat] = amount

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        own = [rule("strength")(both_ways), rule("targets")(in_place), rule("score")(sudden_death)]
        Rules(extras=[*shelf.ALL, *own, rule("income")(bookkeeping)])
    assert not caught


def test_a_rule_that_cancels_an_earlier_one_gets_a_warning():
    with pytest.warns(RuleWarning, match="Put “shelf.teams” after “shelf.most_cities”"):
        Rules(extras=[shelf.teams, shelf.most_cities])


def add_to_coins(table, winner):
    table.coins[winner] += 10


def keep_count(table, winner):
    table.count = 1


def keep_count_on_a_newer_python(table, winner):
    words = "'Table' object has no attribute 'count' and no __dict__ for setting new attributes"
    raise AttributeError(words, name="count", obj=table)


def crown(table, winner):
    table.winners = [winner]


@pytest.mark.parametrize(
    ("hook", "function", "advice"),
    [
        ("trick", add_to_coins, "change it with table.pay"),
        ("trick", keep_count, "your own data in table.memory"),
        ("trick", keep_count_on_a_newer_python, "your own data in table.memory"),
        ("trick", crown, "The best score wins"),
        ("trick", lambda table, winner: table.end_game(winner), "The best score wins"),
        ("trick", lambda table, winner: table.pay("bank", winner, 5), "Did you mean “BANK”"),
        ("strength", lambda table, seat, card, total: card.color and total, "Did you mean “colour”"),
        ("strength", lambda table, seat, card, total: total + 1, "has None for its `total`"),
    ],
)
def test_a_common_failure_comes_with_its_remedy(hook, function, advice):
    with pytest.raises(DynastyError, match=advice):
        game = begun(rule(hook)(function))
        while not game.over:
            game.play(game.legal_moves()[0])


@pytest.mark.parametrize("decorator", [card, event, rule])
def test_a_decorator_without_brackets_is_explained(decorator):
    with pytest.raises(DynastyError, match=f"@{decorator.__name__} needs brackets"):
        decorator(keep_count)


def test_a_shelf_rule_that_is_called_or_quoted_is_explained():
    with pytest.raises(DynastyError, match=r"shelf.trumps.using\("):
        shelf.trumps(colour="blue")
    with pytest.raises(DynastyError, match="with no quotes"):
        Rules(extras=["trumps"])


def test_numbers_can_be_asked_for(tmp_path):
    @rule("deal")
    def wager(table):
        table.pay(0, BANK, table.choose(0, [0, 1, 50], may_pass=True, kind="number") or 0)

    game = Game(3, Rules(extras=[wager]), seed=1)
    while not game.question:
        game.play(game.legal_moves()[0])
    assert game.legal_moves() == ["0", "1", "50", "pass"] and game.question.kind == "other"
    game.play("50")
    game.save(tmp_path / "game.json")
    assert Game.load(tmp_path / "game.json", extras=[wager]).coins == game.coins == (250, 300, 300)


def test_numbers_that_cannot_be_seats_get_a_warning():
    with pytest.warns(RuleWarning, match='kind="number"'):
        play_a_trick(begun(rule("trick")(lambda table, winner: table.choose(winner, [10, 20]))))


def test_a_colour_is_named_in_the_language_of_the_sentence_around_it():
    @rule("cards")
    def no_lead(table, seat, cards, *, colour="red"):
        """You may not lead {colour}."""

    assert no_lead.text.ru == "You may not lead red." and "красный" in shelf.trumps.text.ru


def test_margins_in_different_units_are_not_compared():
    cities = Rules(extras=[shelf.most_cities])
    options = {"games": 2, "edition": Edition.short(), "skill": False, "progress": False, "jobs": 1}
    result = compare(Rules(), cities, **options)
    assert "margin" not in result.frame.index and "are not compared" in result._repr_html_()
    assert "margin" in compare(cities, Rules(treasure=1, extras=cities.extras), **options).frame.index


def test_a_star_import_brings_the_shelf():
    names = {}
    exec("from dynasty_nb import *", names)
    assert names["shelf"] is dynasty_nb.shelf


@pytest.mark.parametrize("edited", ["def bonus(table, seat, (", "def bonus(table):\n    return 1\n", "# gone\n"])
def test_a_rule_still_works_when_its_file_has_been_edited_since_it_was_loaded(edited, tmp_path):
    path = tmp_path / "mine.py"
    path.write_text("def bonus(table, seat, score):\n    return score + seat\n")
    function = runpy.run_path(str(path))["bonus"]
    path.write_text(edited)
    game = begun(shelf.most_cities, rule("score")(function))
    assert not game.owners and game.scores == (0, 1, 2)
