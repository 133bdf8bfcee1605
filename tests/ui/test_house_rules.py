"""House rules in the forms and at the table."""

from pathlib import Path

import pytest
from clicks import click, find, find_all, finish, legal_cards, move, offers, pick, sent_to_browser, twice, words
from helpers import examples, odd_box, played, trick

from dynasty_nb import Edition, Game, Position, Rules, play, rule, shelf, ui
from dynasty_nb.engine.hooks import step_limit


def under(*extras):
    return Rules(extras=extras)


def tick(panel, name, value=True):
    find(panel, f"shelf-{name}").value = value


def test_the_set_up_form_starts_a_game_under_ticked_rules_and_keeps_them_in_another_language():
    lobby = play()
    assert not find_all(lobby, "shelf-trumps-bonus")
    tick(lobby, "teams")
    tick(lobby, "most_cities")
    tick(lobby, "trumps")
    pick(lobby, "shelf-trumps-colour", "green")
    find(lobby, "shelf-trumps-bonus").value = 3
    assert "The trump colour is green. Its cards count in any trick, with 3 added" in words(lobby)
    find(lobby, "language").value = "ru"
    click(lobby, "start")
    assert lobby.game.rules == under(shelf.trumps.using(colour="green", bonus=3), shelf.most_cities, shelf.teams)
    assert "Козырь: ♣ зелёный" in words(lobby, "house")


def test_the_agreement_keeps_ticks_and_numbers_and_what_was_changed_elsewhere():
    panel, lab = ui.agreement(), ui.lab()
    tick(panel, "clock")
    find(panel, "shelf-clock-every").value = 4
    assert Rules.load("agreement.toml") == under(shelf.clock.using(every=4))
    assert find(lab, "shelf-clock-every").value == find(ui.agreement(), "shelf-clock-every").value == 4
    file = Path("agreement.toml")
    file.write_text(file.read_text(encoding="utf-8").replace("every = 4", "every = 7"), encoding="utf-8")
    tick(panel, "tithe")
    assert Rules.load("agreement.toml") == under(shelf.tithe, shelf.clock.using(every=7))
    tick(panel, "clock", False)
    assert Rules.load("agreement.toml") == under(shelf.tithe)
    tick(panel, "clock")
    assert Rules.load("agreement.toml") == under(shelf.tithe, shelf.clock.using(every=7))


def test_a_number_that_will_not_do_is_named_by_its_label_and_not_saved():
    panel = ui.agreement()
    tick(panel, "clock")
    find(panel, "shelf-clock-every").value = 0
    assert words(panel, "alert") == "“Tricks per step of time” cannot be 0. Enter 1 or more."
    assert Rules.load("agreement.toml") == under(shelf.clock)


def test_the_lab_offers_a_users_numbers_and_the_editions_colours():
    lab = ui.lab(under(examples()["hoard"]).replace(hand_size=3), odd_box(), games=2)
    find(lab, "extra-amount").value = 75
    pick(lab, "variant-more", shelf.trumps.name.en)
    pick(lab, "shelf-trumps-colour", "purple")
    find(lab, "extra").value = False
    click(lab, "find_out")
    assert "came into play in 100%" in words(lab, "results") and "receives 75 coins" in words(lab)


def test_a_trump_is_explained_where_it_is_played():
    game = played(trick("yellow 1 treasure", "red 5 gift", rules=under(shelf.trumps)), "yellow 1 treasure")
    table = play(["steady", "You"], resume=game)
    click(table, "card")
    assert "♥5 counts as 15" in words(table, "prompt") and offers(table)[0] == ["Play 15", "free", "wins"]


def test_a_refused_card_names_the_rule():
    hands = ["red 2 city", "blue 1 city"], ["red 1 time", "red 5 gift"]
    table = play(["steady", "You"], resume=played(trick(*hands, rules=under(shelf.must_beat)), "red 2 city"))
    click(table, "card", "Time")
    assert "The rule “Must beat” does not allow this card now." in words(table, "refusal")


def test_a_card_is_passed_from_the_hand_and_never_reaches_a_third_players_screen():
    game = Game(["Ann", "Bob", "Cy"], under(shelf.pass_left), seed=1, setup=Position(to_move=0))
    table = play(resume=game)
    click(table, "whole-story")
    click(table, "unlock")
    assert "Pass left: pick a card." in words(table, "prompt") and not find_all(table, "option")
    name = legal_cards(table)[0].description
    twice(table, "card", name)
    click(table, "whole-story")
    move(table), move(table)
    with sent_to_browser() as messages:
        move(table), click(table, "whole-story"), move(table)
    assert table.game.phase == "bid" and name not in " ".join(messages)
    click(table, "unlock")
    assert f"Ann passes {name} to Bob" in words(table, "log") and "Bob passes a card to Cy" in words(table, "log")
    assert "Cy passes" in words(table, "headline") and "Bob passes" not in words(table, "headline")
    click(table, "whole-story")
    move(table)
    assert name not in str([chunk.value for chunk in table._slot.panel._board.log._chunks.children])


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ru"])
def test_a_whole_game_under_the_whole_shelf(lang):
    table = finish(play(4, under(*shelf.ALL), Edition.short(), 4, lang=lang))
    assert ("win together" if lang == "en" else "Побеждает команда") in words(table, "status")
    assert ("against" if lang == "en" else "против") in words(table, "house")


def test_rules_that_overflow_the_line_of_reminders_share_one_chip():
    reminders = words(play(4, under(*shelf.ALL), seed=1), "house")
    assert "8 more" in reminders and all(extra.name("en") in reminders for extra in shelf.ALL)
    assert "more" not in words(play(4, under(shelf.trumps, shelf.clock), seed=1), "house")


def test_a_card_that_was_turned_up_stays_in_sight():
    table = play(resume=Game(3, under(examples()["turn_up"]), seed=1, setup=Position(to_move=0)))
    assert "Turned up: " in words(table, "house")


@pytest.mark.parametrize("hook", ["deal", "cards", "strength", "trick", "capture", "income", "end"])
def test_a_rule_that_never_returns_is_reported_and_the_game_stands(hook, monkeypatch):
    def spin(table, *_):
        while True:
            pass

    monkeypatch.setattr(step_limit, "STEP_LIMIT", 20_000)
    table = play(2, under(rule(hook)(spin)), Edition.short(), 1)
    while not words(table, "alert"):
        move(table)
    assert f"“spin” failed at line {spin.__code__.co_firstlineno + 1}" in words(table, "alert")
    assert "did not return" in words(table, "alert") and not table.game.over


def test_an_endless_loop_on_one_line_is_stopped_too(monkeypatch):
    def spin(table, winner):
        while True: pass  # fmt: skip  # noqa: E701

    monkeypatch.setattr(step_limit, "STEP_LIMIT", 20_000)
    table = play(2, under(rule("trick")(spin)), Edition.short(), 1)
    while not words(table, "alert"):
        move(table)
    assert "while True: pass" in words(table, "alert") and "did not return" in words(table, "alert")


def test_the_warning_about_an_end_rule_shows_at_the_table():
    table = play(2, under(rule("end")(lambda table: [0])), Edition.short(), 1)
    with pytest.warns(UserWarning, match="returns winners"):
        while not table.game.over:
            move(table)
    assert "returns winners" in words(table, "alert")


def test_the_referee_follows():
    referee = ui.referee(rules=under(shelf.trumps, shelf.pass_left))
    click(referee, "question", "Who wins")
    for seat, card in enumerate(["♠6 City", "♥1 Time", "♠1 City"]):
        pick(referee, f"played-{seat}", card)
    assert "♥1 (counts as 11)" in words(referee, "ruling") and "Player 2 wins: City" in words(referee, "ruling")
