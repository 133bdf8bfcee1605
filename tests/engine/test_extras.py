import random

import pytest
from clicks import click, find_all, finish, twice, words
from helpers import example_cells, examples, facts, play_out, play_randomly, played, trick, won

from dynasty_nb import BANK, DynastyError, Edition, Game, Rules, bots, card, play, rule, simulate, ui


def under(*names):
    return Rules(extras=[examples()[name] for name in names])


def test_each_example_fits_fifteen_lines():
    assert len(examples()) == 12 and max(len(source.splitlines()) for source in example_cells()) <= 15


def test_plague():
    assert won("plague", rules=under("plague"), owners={"tver": 0, "pskov": 0, "murom": 2}).coins == (240, 300, 270)


@pytest.mark.parametrize(("purse", "tax"), [(500, 8), (100, 4)])
def test_progressive_tax(purse, tax):
    assert won("merchant", rules=under("progressive_tax"), yarlyk=1, coins=[purse, 300, 300]).coins[1] == 300 + tax


def test_great_realm_counts_only_connected_cities():
    owners = {"tver": 0, "ustyug": 0, "chernigov": 0, "murom": 1, "nizhny": 1}
    assert won("time", rules=under("great_realm"), time=12, owners=owners).winners == (1,)


def test_alms():
    assert won("treasure", rules=under("alms"), coins=[0, 50, 60]).coins == (100, 60, 60)
    assert won("treasure", rules=under("alms"), coins=[0, 50, 50]).coins == (100, 50, 50)


def test_toll():
    assert won("key", "moscow", rules=under("toll"), owners={"tver": 0, "moscow": 2}).coins == (250, 300, 350)
    assert won("key", "moscow", rules=under("toll")).coins == (300, 300, 300)


def test_great_fire_and_its_memory_follow_undo_and_copy():
    game = won("time", rules=under("great_fire"), time=4)
    assert sorted(game.legal_moves()) == ["murom", "pass", "ryazan", "tver"]
    twin = played(game.copy(), "murom")
    assert "murom" not in twin.owners and twin.memory == {"burnt": "murom"} and not game.memory
    twin.undo()
    assert not twin.memory and facts(twin) == facts(game)


def test_setup_price_and_income_hooks():
    dowry = rule("setup")(lambda table: table.pay(BANK, 1, 7))
    assert trick("red 1 time", "red 2 city", rules=Rules(extras=[dowry])).coins == (300, 307)
    squared = rule("price")(lambda table, seat, points, price: price * points)
    assert trick("red 1 time", "red 2 city", rules=Rules(extras=[squared])).legal_moves() == [
        "red 1 time",
        "red 1 time +1",
    ]
    doubled = rule("income")(lambda table, seat, amount: 2 * amount)
    assert won("merchant", rules=Rules(extras=[doubled]), yarlyk=1).coins == (372, 308, 300)


@card(deck=["red 6"])
def raid(table, winner):
    """Rob a rival of a roll's worth of tens, and give it to anyone."""
    victim = table.choose(winner, table.rivals(winner))
    table.pay(victim, table.choose(winner, table.seats) if (loot := 10 * table.roll(winner)) else BANK, loot)


def test_a_card_may_ask_twice_and_roll_between():
    game = won("raid", "seat 2", rules=Rules(extras=[raid]), dice=[4])
    assert game.phase == "target" and played(game.view(0).sample(1), "seat 1").coins == (300, 340, 260)
    assert bots.make("steady").choose(game.view(0)) == "seat 0"
    assert played(game, "seat 0").coins == (340, 300, 260)


@pytest.mark.parametrize("name", ["steady", "strong"])
@pytest.mark.parametrize(("payer", "payee", "move"), [(BANK, 1, "red 2 city +2"), (1, BANK, "red 2 city")])
def test_bots_value_an_unknown_card_by_trying_it(name, payer, payee, move):
    @card(deck=["red 3"])
    def lot(table, winner):
        if winner == 1:
            table.pay(payer, payee, 900)

    game = played(trick("red 3 lot", "red 2 city", rules=Rules(extras=[lot])), "red 3 lot")
    assert bots.make(name).choose(game.view(1)) == move


@card(deck=["red 3"])
def broken(table, winner):
    table.pay(BANK, winner, 50)
    table.memory["spoilt"] = table.roll(winner) / 0


def test_a_failing_rule_is_named_with_its_line_and_changes_nothing():
    game = played(trick("red 3 broken", "red 1 time", rules=Rules(extras=[broken])), "red 3 broken")
    before = facts(game)
    with pytest.raises(
        DynastyError, match=f"“broken” failed at line {broken.function.__code__.co_firstlineno + 3}.*ZeroDivision"
    ):
        game.play("red 1 time")
    assert facts(game) == before and not game.memory


def test_an_interrupted_rule_changes_nothing():
    @rule("trick")
    def endless(table, winner):
        raise KeyboardInterrupt

    game = played(trick("yellow 1 treasure", "red 1 time", rules=Rules(extras=[endless])), "yellow 1 treasure")
    before = facts(game)
    with pytest.raises(KeyboardInterrupt):
        game.play("red 1 time")
    assert facts(game) == before


def test_undo_does_not_run_earlier_rules_again():
    lottery = rule("trick")(lambda table, winner: table.pay(BANK, winner, random.randrange(10**6)))
    game = play_randomly(Game(3, Rules(extras=[lottery]), seed=1), 40)
    before = facts(game)
    play_randomly(game, 9)
    for _ in range(9):
        game.undo()
    assert facts(game) == before


def test_running_the_cell_again_replaces_the_rule_and_leaves_other_games_alone():
    def define(amount):
        @card(deck=["red 3"])
        def bounty(table, winner):
            table.pay(BANK, winner, amount)

        return bounty

    first, second = define(1), define(2)
    assert [won("bounty", rules=Rules(extras=own)).coins[0] for own in ([first], [second], [first, second])] == [
        301,
        302,
        302,
    ]
    assert len(Game().deck) == 48


def test_a_save_names_the_rules_that_it_needs():
    game = play_randomly(Game(3, under("plague", "toll"), seed=2), 90)
    game.save("game.json")
    with pytest.raises(DynastyError, match=r"extras=\[toll\]"):
        Game.load("game.json", extras=[examples()["plague"]])
    assert facts(Game.load("game.json", extras=list(examples().values()))) == facts(game)


@pytest.mark.slow
def test_rules_from_a_cell_run_in_worker_processes():
    alone, shared = (
        simulate(8, rules=under(*examples()), edition=Edition.short(), jobs=jobs, progress=False) for jobs in (1, 2)
    )
    assert alone.frame.equals(shared.frame) and alone.frame.finished.all()


@pytest.mark.parametrize(
    ("lang", "name", "text"), [("en", "Plague", "for each city they hold"), ("ru", "Чума", "за каждый свой город")]
)
def test_a_rule_appears_everywhere_with_nothing_more(lang, name, text):
    rules = under("plague")
    assert text in words(ui.rule_book(rules, lang=lang)) and text in ui.rule_sheet(rules, lang=lang).html
    assert name in words(ui.lab(rules, lang=lang))
    table = play(["You", "steady"], resume=trick("red 3 plague", "blue 1 city", rules=rules), lang=lang)
    assert text in words(table, "face")
    twice(table, "card", name)
    click(table, "whole-story")
    opening = f"«{name}»: " if lang == "ru" else f"{name}: "
    assert opening in words(table, "log") and text in words(table, "log")


@pytest.mark.slow
def test_a_whole_game_under_all_the_examples():
    rules = under(*examples()).replace(extras=[*examples().values(), raid])
    assert play_out(Game(3, rules, Edition.short(), 1), bots.make("strong", simulations=30), "steady").winners
    table = play(3, rules, Edition.short(), 1)
    finish(table)
    assert find_all(table, "review")


def test_editions_vary_in_a_cell():
    box = Edition.default().with_city("kiev", good="honey", routes=["Чернигов"]).without_city("ustyug")
    box = (
        box.with_route("tver", "pskov")
        .without_route("tver", "moscow")
        .with_card("red 5 key")
        .without_card("red 1 time")
    )
    box = box.with_battle("ugra", faces=[6], prize=900).without_battle("ice")
    assert set(box.board["tver"]) == {"novgorod", "yaroslavl", "pskov"} and list(box.board["kiev"]) == ["chernigov"]
    assert (
        "red 5 key" in box.deck
        and "red 1 time" not in box.deck
        and list(box.battles) == ["neva", "kulikovo", "molodi", "ugra"]
    )
    assert play_out(Game(3, edition=box, seed=1)).over and len(Edition.default().cities) == 18
