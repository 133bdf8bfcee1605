"""The end of a game: each player's lines add up to their coins, and a score is never passed off as coins."""

import re

import pytest
from clicks import find, markup, words
from helpers import examples, odd_box, play_randomly, played, trick

from dynasty_nb import BANK, Edition, Game, Rules, play, rule, shelf, ui


@rule("income", en="<b>Luck</b>")
def luck(table, seat, amount):
    return 0 if seat else amount + 7


@rule("tax")
def half_tax(table, seat, income, tax):
    return tax // 2


@rule("end", en="Trade")
def trade(table):
    table.pay(BANK, 1, 33)


@rule("score")
def halves(table, seat, score):
    return score / 2 + 0.25


def rows(panel):
    """For each player in order of rank: the figure by the name, the lines' amounts, and what follows them."""
    found = re.findall(r'<b>([^<]*)</b></div><div class="dy-sources">(.*?)</div>', find(panel, "ending").value)
    amounts = re.compile(r'class="dy-(?:gain|loss)">(.*?)</b>')
    return [
        (result, [int(each.replace("−", "-")) for each in amounts.findall(lines)], lines) for result, lines in found
    ]


@pytest.mark.parametrize(
    ("extras", "edition"),
    [
        *(([extra], Edition.short()) for extra in shelf.ALL),
        ([luck, shelf.tithe, half_tax, trade, halves], Edition.short()),
        ([luck], odd_box()),
        ("of the notebook", Edition.short()),
    ],
    ids=lambda value: getattr(value, "capital", str(value)),
)
def test_the_lines_add_up_to_the_coins_under_any_rule(extras, edition):
    extras = list(examples().values()) if isinstance(extras, str) else extras
    game = play_randomly(Game(3, Rules(extras=extras), edition, seed=1))
    ranked = sorted(game.seats, key=lambda seat: -game.scores[seat])
    for seat, (result, amounts, lines) in zip(ranked, rows(table := play(resume=game)), strict=True):
        assert sum(amounts) == game.coins[seat] and amounts[0] == game.rules.start_coins
        if game.scores == game.coins:
            assert result == str(game.coins[seat])
        else:
            assert result == f"(score {game.scores[seat]})" and f"= {game.coins[seat]} coin" in lines
    assert "<b>Luck" not in markup(table)


def last_two_tricks(*extras, coins=(400, 250)):
    hands = ["red 3 merchant", "red 1 time"], ["blue 1 city", "blue 2 time"]
    game = trick(*hands, time=12, coins=coins, rules=Rules(extras=extras))
    return played(game, "red 3 merchant", "blue 1 city", "red 1 time", "blue 2 time")


@pytest.mark.parametrize("open_panel", [lambda game: play(resume=game), ui.replay])
def test_a_tithe_has_its_line_and_a_score_is_named(open_panel):
    panel = open_panel(last_two_tricks(shelf.tithe, shelf.most_cities, trade))
    assert "(score 1) Start +400 Trade +40 Tithe on the leader −4 = 436 coins" in words(panel, "ending")
    assert words(panel, "ending").endswith("(score 1) Start +250 Trade +33 = 283 coins")
    assert "1 pts" in words(panel, "mats")


def test_the_verdict_says_whether_its_figure_is_coins_or_a_score():
    def status(game, lang="en"):
        return words(play(resume=game, lang=lang), "status")

    assert "each with a score of 1!" in status(last_two_tricks(shelf.most_cities))
    assert "with 290 coins each!" in status(last_two_tricks(coins=(250, 290)))
    assert "со счётом 220,25!" in status(last_two_tricks(halves), "ru")


def test_the_house_rule_that_decided_the_game_is_named():
    @rule("end", en="Legacy")
    def legacy(table):
        table.pay(BANK, 1, 500)

    assert "between them: Legacy, 500 coins" in words(play(resume=last_two_tricks(legacy)), "status")
