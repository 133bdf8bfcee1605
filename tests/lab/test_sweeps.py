import re

import pytest

from dynasty_nb import BANK, DynastyError, Edition, Rules, card, shelf, simulate, sweep, tune

QUICK = {"edition": Edition.short(), "progress": False}


@card(replaces="treasure")
def hoard(table, winner, *, amount=150):
    """The winner receives {amount} coins."""
    table.pay(BANK, winner, amount)


def purse(game):
    return game.rules.start_coins


@pytest.mark.parametrize(
    ("number", "value", "same"),
    [
        ("gift", 70, {"rules": Rules(gift=70, extras=[hoard])}),
        ("campaign", "relay", {"rules": Rules(campaign="relay", extras=[hoard])}),
        ("hoard.amount", 900, {"rules": Rules(extras=[hoard.using(amount=900)])}),
        ("players", 5, {"rules": Rules(extras=[hoard]), "bots": ["steady"] * 5}),
        (lambda coins: Rules(treasure=coins), 7, {"rules": Rules(treasure=7)}),
        (
            Edition.short().without_city,
            "tver",
            {"rules": Rules(extras=[hoard]), "edition": Edition.short().without_city("tver")},
        ),
    ],
)
def test_anything_can_be_swept_for_several_measures(number, value, same):
    result = sweep(number, [value], ["tricks", "margin"], 3, rules=Rules(extras=[hoard]), **QUICK)
    expected = simulate(3, **(QUICK | same)).summary["mean"]
    assert [result.frame[name]["mean"][value] for name in ("tricks", "margin")] == list(expected[["tricks", "margin"]])
    assert "Отрыв победителя" in result.html("ru")


@pytest.mark.parametrize(
    ("number", "values", "message"),
    [
        ("gift", range(10**9), "more than 1000 values"),
        ("hoard.amuont", [1], "hoard.amount"),
        ("players", [9], "from 2 to 6"),
        (lambda value: 1 / value, [0], "failed on 0: ZeroDivisionError"),
        (lambda value: None, [0], "A side is one set of rules"),
    ],
)
def test_a_sweep_that_cannot_be_made_says_why(number, values, message):
    with pytest.raises(DynastyError, match=message):
        sweep(number, values, rules=Rules(extras=[hoard]), **QUICK)


def test_tune_finds_a_known_value_and_confirms_it_on_other_seeds():
    seeds = []

    def noted_purse(game):
        seeds.append(game.seed)
        return purse(game)

    found = tune("start_coins", (0, 1000), {noted_purse: 333}, 2, **QUICK)
    assert abs(found.value - 333) <= 5 and found.rules == Rules(start_coins=found.value) and found.verdict == "met"
    assert not set(seeds[-2:]) & set(seeds[:-2])
    assert f"The value {found.value} meets the aim" in found.html()


def test_tune_meets_several_targets_with_fractions():
    target = {purse: (600, 640), "tricks": (1, 999)}
    found = tune(lambda share: Rules(start_coins=int(1000 * share)), (0.0, 1.0), target, 2, **QUICK)
    assert 0.6 <= found.value <= 0.64


def test_tune_says_when_the_range_holds_no_such_value():
    found = tune("start_coins", (0, 100), {purse: 500}, 2, **QUICK)
    assert (found.value, found.rules, found.closest, found.verdict) == (None, None, 100, "none")
    assert "No value that we tried from 0 to 100" in found.html()


@pytest.mark.parametrize(("number", "left_out"), [("gift", "77"), ("clock.every", "13")])
def test_the_number_that_is_varied_is_not_listed_among_what_stays_the_same(number, left_out):
    rules = Rules(gift=77, extras=[shelf.clock.using(every=13)])
    opening = sweep(number, [5], games=1, rules=rules, **QUICK)._words("en")[0]
    assert {"77", "13"} - set(re.findall(r"\d+", opening)) == {left_out}
