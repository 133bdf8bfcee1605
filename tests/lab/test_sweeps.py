import re

import numpy as np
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
    given = {"rules": Rules(extras=[hoard]), **QUICK}
    if callable(number):
        del given["edition" if "edition" in same else "rules"]
    result = sweep(number, [value], ["tricks", "margin"], 3, **given)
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

    found = tune("start_coins", (0, 1000), {noted_purse: 333}, 6, **QUICK)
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
    opening = sweep(number, [5], games=1, rules=rules, **QUICK)._paragraphs("en")[0]
    assert {"77", "13"} - set(re.findall(r"\d+", opening)) == {left_out}


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: sweep(lambda v: Rules(gift=v), [0], rules=Rules(treasure=1)), "rules= would be ignored"),
        (lambda: tune(lambda v: Edition.long(), (0, 1), {"tricks": 5}, **QUICK), "edition= would be ignored"),
        (lambda: sweep("hoard.amount", [0]), "No house rule called “hoard” is in play"),
        (lambda: sweep(hoard, [0]), 'like "hoard.amount"'),
        (lambda: sweep(lambda v: hoard.using(amount=v), [0]), "Write Rules(extras=[hoard])"),
        (lambda: sweep("gift", [0], rules=Edition.short()), "Pass it as edition="),
        (lambda: tune("gift", (0, 9), {"leader_wins": 50}), "Did you mean “0.5”"),
        (lambda: simulate(1, ["steady"]), 'bots="steady"'),
        (lambda: simulate(1, measures=["margin"]), "always measured"),
        (lambda: simulate(1, measures=[lambda game: (1, 2)], **QUICK), "returned (1, 2)"),
    ],
)
def test_a_likely_slip_gets_its_remedy(ask, message):
    with pytest.raises(DynastyError, match=re.escape(message)):
        ask()


def test_a_function_is_described_by_what_its_sides_have_in_common():
    opening = sweep(lambda v: Rules(gift=v, treasure=77), [1, 2], games=1, **QUICK)._paragraphs("en")[0]
    assert opening.endswith("Treasure — 77; the short game.") and "Gift" not in opening


def test_whole_floats_do_for_a_whole_number():
    assert list(sweep("start_coins", np.linspace(0, 100, 3), purse, 1, **QUICK).frame["mean"]) == [0, 50, 100]


def test_too_few_games_are_not_taken_for_no_change():
    told = sweep("gift", [20, 21], ["tricks", purse], 6, **QUICK)._paragraphs("en")[1]
    assert told == "More games are needed to tell whether “Length, tricks” changes. “purse” hardly changes."


def test_an_interval_wider_than_the_target_confirms_nothing():
    def noisy(game):
        return 100 * (-1) ** int(game.seed[-1])

    assert tune("gift", (0, 1), {noisy: (-5, 5)}, 4, **QUICK).verdict == "unsure"


def test_tune_asks_for_more_games_only_if_another_value_could_not_be_ruled_out():
    def noisy_at_one(game):
        return 10 + game.rules.gift * (10 + 100 * (-1) ** int(game.seed[-1]))

    near, far = (tune("gift", (0, 1), {measure: (-1, 1)}, 4, **QUICK) for measure in (noisy_at_one, purse))
    assert near.verdict == far.verdict == "none"
    assert "more games may yet show" in repr(near) and "more games may yet show" not in repr(far)
