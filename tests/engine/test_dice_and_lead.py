"""The `roll` and `lead` hooks, the odds under a replaced card, and warnings of a wrong colour or a discarded lead."""

from fractions import Fraction
from itertools import product

import pytest
from helpers import example_rules, played, trick, won

from dynasty_nb import DynastyError, Edition, Game, Rules, bots, card, rule, shelf
from dynasty_nb.engine.hooks.step_limit import RuleWarning
from dynasty_nb.text.rulebook import build_entries

FACES = range(1, 7)
NEIGHBOURS = {"tver": 0, "moscow": 1, "novgorod": 2}


def under(*extras, **settings):
    return Rules(extras=extras, **settings)


def dice_rule(**changes):
    return rule("roll")(lambda table, seat, purpose, target, face: changes.get(purpose, lambda same: same)(face))


def odds(game):
    return {option.move: (option.odds, option.gain) for option in game.view(game.to_move).options()}


def share_taken(rules, city):
    """Plays the attack with every roll of three dice. Those that begin a second clash are left out."""
    taken = []
    for dice in product(FACES, repeat=3):
        game = won("city", city, rules=rules, owners=NEIGHBOURS, dice=dice)
        if sum(event.kind == "roll" and event.seat == NEIGHBOURS[city] for event in game.events) == 1:
            taken.append(game.owners[city] == 0)
    return Fraction(sum(taken), len(taken))


@pytest.mark.parametrize("clash_tie", ["reroll", "defender"])
@pytest.mark.parametrize(
    "changes",
    [
        {"defend": lambda face: face + 1},
        {"attack": lambda face: max(face, 3), "capital": lambda face: face + 2},
        {"attack": lambda face: 7 - face, "defend": lambda face: face / 2},
    ],
)
def test_the_odds_are_those_of_every_roll(changes, clash_tie):
    rules = under(dice_rule(**changes), clash_tie=clash_tie)
    game = won("city", rules=rules, owners=NEIGHBOURS)
    assert odds(game)["moscow"][0] == bots.lookahead.attack_odds(game.view(1), 0, "moscow")
    assert odds(game)["moscow"][0] == share_taken(rules, "moscow")


def test_a_fortress_needs_no_rewritten_city():
    game = won(
        "city", rules=under(shelf.fortress), owners=NEIGHBOURS, memory={"forts": ["novgorod"]}, dice=[4, 3, 2, 2]
    )
    assert odds(game)["novgorod"][0] == Fraction(10, 31) and odds(game)["moscow"][0] == Fraction(1, 6)
    game.play("novgorod")
    rolls = [(event.amount, event.detail) for event in game.events if event.kind == "roll"]
    assert (rolls, game.owners["novgorod"]) == ([(4, None), (3, 4), (2, None), (2, 3)], 2)


def test_the_odds_of_battles_are_those_of_every_roll():
    rules = under(dice_rule(battle=lambda face: face + 1))
    for battle, (chance, _) in odds(won("campaign", rules=rules)).items():
        wins = sum(battle not in won("campaign", battle, rules=rules, dice=[face]).battles for face in FACES)
        assert chance == Fraction(wins, 6) != odds(won("campaign"))[battle][0]


def test_the_odds_of_a_tie_are_those_of_every_roll():
    rules = under(rule("roll")(lambda table, seat, purpose, target, face: face + 2 * (purpose == "tie" and seat == 1)))

    def following(dice=()):
        return played(trick("red 5 gift", "red 4 city", rules=rules, dice=dice), "red 5 gift")

    ends = [played(following(dice), "red 4 city +1") for dice in product(FACES, repeat=2) if dice[0] != dice[1] + 2]
    wins = sum(next(event.seat for event in end.events if event.kind == "trick") for end in ends)
    assert odds(following())["red 4 city +1"][0] == Fraction(wins, len(ends)) == Fraction(26, 32)


def test_an_endless_tie_is_an_error_that_leaves_the_game_as_it_was():
    @rule("roll")
    def all_threes(table, seat, purpose, target, face):
        return 3

    attack = won("city", rules=under(all_threes), owners=NEIGHBOURS)
    tie = played(trick("red 5 gift", "red 4 city", rules=under(all_threes)), "red 5 gift")
    for game, move in ((attack, "novgorod"), (tie, "red 4 city +1")):
        before = game.events
        with pytest.raises(DynastyError, match=r"(?s)all_threes.*could never end"):
            game.play(move)
        assert game.events == before


@card(replaces="city")
def siege(table, winner, *, tries=0):
    """The defender adds 1 to the die. Ties are rolled again: without limit, or so many times in all."""
    city = table.choose(winner, table.targets(winner))
    owner = table.owners.get(city)
    margin = 0 if owner is not None else 1
    rolled = 0
    while not margin and (not tries or rolled < tries):
        margin = table.roll(winner) - table.roll(owner) - 1
        rolled += 1
    if margin > 0:
        table.take(winner, city)


def test_a_replaced_card_shows_the_odds_and_gain_that_trials_find():
    plain = odds(won("city", owners=NEIGHBOURS))
    found = odds(won("city", rules=under(siege), owners=NEIGHBOURS))
    assert found == {city: (Fraction(10, 31) if city in NEIGHBOURS else 1, gain) for city, (_, gain) in plain.items()}
    twice = odds(won("city", rules=under(siege.using(tries=2)), owners=NEIGHBOURS))
    assert twice["novgorod"][0] == Fraction(10, 36) * (1 + Fraction(5, 36))
    assert odds(won("campaign", rules=example_rules()["second_try"])) == odds(won("campaign"))


def test_a_city_that_is_only_fortified_has_no_odds():
    assert odds(won("fortress", rules=example_rules()["fortress"])) == {"tver": (None, None)}


@pytest.mark.parametrize(("action", "targets"), [("treasure", ()), ("city", ("novgorod",))])
def test_a_rule_gives_the_lead_away_after_the_action(action, targets):
    game = won(action, *targets, rules=example_rules()["poorest_leads"], coins=[300, 300, 10])
    (event,) = [event for event in game.events if event.kind == "leader"]
    assert (game.to_move, event.rule, event.seat, event.other) == (2, "poorest_leads", 2, 0)
    assert won(action, *targets, rules=under(rule("lead")(lambda table, winner, leader: None))).to_move == 0


def test_a_lead_rule_must_return_a_seat():
    with pytest.raises(DynastyError, match="5"):
        won("treasure", rules=under(rule("lead")(lambda table, winner, leader: 5)))


def test_warns_when_the_led_card_is_made_a_discard():
    only_red = rule("strength")(lambda table, seat, card, total: total if card.colour == "red" else None)
    with pytest.warns(RuleWarning, match="even that card is a discard"):
        trick("blue 6 city", "red 2 city", rules=under(only_red))


def test_warns_of_a_colour_or_a_purpose_that_does_not_exist():
    with pytest.warns(RuleWarning, match="“Green”.*Did you mean “green”"):

        @rule("strength")
        def capitalised(table, seat, card, total):
            return 9 if card.colour == "Green" else total

    @rule("strength")
    def purple(table, seat, card, total):
        return 9 if card.colour in ("red", "purple") else total

    with pytest.warns(RuleWarning, match="“purple”, and no card has that colour"):
        Game(2, under(purple))
    with pytest.warns(RuleWarning, match="“defence”.*Did you mean “defend”"):

        @rule("roll")
        def walls(table, seat, purpose, target, face):
            return face + (purpose == "defence")


def test_warns_of_a_city_or_an_action_that_is_compared_by_its_name():
    @rule("roll")
    def walls(table, seat, purpose, target, face):
        return face + (target == "Tver")

    @rule("strength")
    def traders(table, seat, card, total):
        return 9 if card.action in ("Merchant", "gift") else total

    for extra, meant in ((walls, "tver"), (traders, "merchant")):
        with pytest.warns(RuleWarning, match=f"never equal. Did you mean “{meant}”"):
            Game(2, under(extra))


@pytest.mark.parametrize(
    ("function", "entries"),
    [
        (lambda table, seat, purpose, target, face: face + (purpose == "attack" and target in table.marks), {"clash"}),
        (lambda table, seat, purpose, target, face: face + (target == "tver"), {"clash", "moscow", "campaign"}),
        (lambda table, seat, purpose, target, face: face if purpose != "tie" else face + seat, {"tie"}),
    ],
)
def test_the_rule_book_points_to_a_dice_rule_only_from_the_rolls_that_it_may_change(function, entries):
    book = build_entries(Edition.default(), under(rule("roll", en="Ladders")(function)), "en")
    assert {entry.id for entry in book if any("“Ladders”" in clause.text for clause in entry.clauses)} == entries
