"""How "steady" and the coach answer a rule's questions, and the manual's twelve example rules."""

import re
import warnings

import pytest
from helpers import EXAMPLE_RULES, example_rules, facts, play_randomly, played, won

from dynasty_nb import BANK, Edition, Game, Position, Rules, bots, card, rule, shelf
from dynasty_nb.bots.steady import get_policy

STEADY = bots.make("steady")


def answer(game):
    return STEADY.choose(game.view(game.to_move))


def started(rules, players=3, **arguments):
    return played(Game(players, rules, seed=1, **arguments), *["tver", "ryazan", "murom"][:players])


@pytest.mark.parametrize("name", example_rules())
def test_an_example_rule_is_played_to_the_end_and_saved(name):
    rules = example_rules()[name]
    with warnings.catch_warnings(action="error"):
        game = play_randomly(Game(3, rules, Edition.default().short(), seed=2), 60)
        while not game.over:
            game.play(answer(game))
    game.save("game.json")
    opened = Game.load("game.json", extras=rules.extras)
    assert (facts(opened), opened.marks) == (facts(game), game.marks)
    causes = {(event.question_id or event).rule for event in game.events}
    assert causes & {extra.id for extra in rules.extras}


def test_there_are_twelve_examples_of_at_most_fifteen_lines():
    examples = re.split(r"(?m)^# .*\n", EXAMPLE_RULES.read_text(encoding="utf-8"))[1:]
    lengths = [len(re.findall(r"(?m)^ *(?!EXAMPLES)[^\s]", example)) for example in examples]
    assert len(lengths) == len(example_rules()) == 12 and max(lengths) <= 15


@pytest.mark.parametrize("rules", [example_rules()["contract"], Rules(extras=[shelf.contract])], ids=["cell", "shelf"])
def test_it_bids_more_tricks_with_better_cards(rules):
    deck = sorted(Game(2).deck, key=lambda card: card.value)
    strong, weak = (started(rules, 2, deals=[hands]) for hands in ([deck[-6:], deck[:6]], [deck[:6], deck[-6:]]))
    assert int(answer(strong)) >= 4 and int(answer(weak)) <= 2
    assert int(bots.hints(strong.view(0))[0].move) >= 4


def test_it_refuses_a_dear_loan_and_takes_one_that_is_partly_forgiven():
    loan, debts_count = example_rules()["loan"].extras
    half_counts = rule("score")(lambda table, seat, score: score - table.memory.get("debts", {}).get(seat, 0) // 2)
    assert answer(started(Rules(extras=[loan, debts_count]))) == "pass"
    assert answer(started(Rules(extras=[loan.using(interest=1), half_counts]))) == "borrow"
    assert answer(started(Rules(extras=[loan.using(interest=30), half_counts]))) == "pass"


def test_it_picks_a_house_that_has_a_power():
    dynasties, traders, warlords = example_rules()["dynasties"].extras
    assert answer(started(Rules(extras=[dynasties, traders]))) == "traders"
    assert answer(started(Rules(extras=[dynasties, warlords]))) == "warlords"
    assert get_policy(view := started(Rules(extras=[dynasties])).view(0)).evaluate_answers(view).is_guess


def test_it_sells_a_city_only_for_more_than_it_is_worth():
    def offered(price, time):
        return answer(won("city_deal", "ryazan", price, rules=example_rules()["city_deal"], coins=[600] * 3, time=time))

    assert [offered("100", 0), offered("100", 12), offered("0", 12)] == ["refuse", "accept", "refuse"]


def test_it_buys_a_city_that_is_worth_more_to_it_than_to_the_owner():
    prize = rule("end")(lambda table: table.pay(BANK, 0, 500 * ("ryazan" in table.cities(0))))
    rules = Rules(extras=[*example_rules()["city_deal"].extras, prize])
    game = won("city_deal", rules=rules, coins=[600] * 3, time=12)
    while game.question:
        game.play(answer(game))
    assert game.moves[-3:] == ["ryazan", "200", "accept"]


def test_it_fortifies_the_city_that_a_rival_can_reach():
    owners = {"pskov": 0, "novgorod": 0, "tver": 1, "murom": 2}
    assert answer(won("shelf.fortress", rules=Rules(extras=[shelf.fortress]), owners=owners)) == "novgorod"


def test_it_attacks_the_city_with_no_fortress():
    def attacked(forts):
        owners = {"pskov": 0, "novgorod": 1, "polotsk": 2}
        return won("city", rules=Rules(extras=[shelf.fortress]), owners=owners, memory={"forts": forts})

    for fort, other in (("novgorod", "polotsk"), ("polotsk", "novgorod")):
        assert answer(attacked([fort])) == bots.hints(attacked([fort]).view(0))[0].move == other


def test_the_order_of_the_options_changes_no_move():
    def moves(step):
        @card(replaces="treasure")
        def wager(table, winner):
            table.choose(winner, ["red", "white", "black"][::step])
            table.memory["guess"] = table.choose(winner, range(3)[::step], kind="number")
            table.choose(table.neighbours(winner).left, table.seats[::step], secret=True)

        @rule("trick")
        def pays(table, winner):
            if table.memory.pop("guess", None) == 1:
                table.pay(BANK, winner, 50)

        game = started(Rules(extras=[wager, pays]))
        while game.tricks < 40 and not game.over:
            game.play(answer(game))
        return [event.detail for event in game.events if event.question_id]

    assert moves(1) == moves(-1) and set(moves(1)[1::3]) == {"1"}


def test_chances_to_win_are_a_mean_over_the_secrets_that_rivals_may_have():
    owners = {"novgorod": 0, "bryansk": 1, "ustyug": 2}  # all have furs
    game = Game(3, Rules(extras=[shelf.secret_goals]), Edition.default().short(), 3, setup=Position(owners=owners))
    _, one, other = bots.win_chances(game.view(0))
    assert one == pytest.approx(other, abs=0.05)
