import asyncio
import errno
import os

import pytest
from clicks import (
    click,
    client_of,
    find,
    find_all,
    finish,
    legal_cards,
    lit_cities,
    live_widgets,
    markup,
    move,
    moves,
    pick,
    twice,
    words,
)
from helpers import NASTY_NAMES, examples, facts, odd_box, play_randomly, played, trick, won

from dynasty_nb import Edition, Game, Position, Rules, bots, card, play, ui
from dynasty_nb.ui.widgets import tools
from dynasty_nb.workspace import Workspace

SHORT = Edition.short()


@pytest.mark.parametrize(
    ("players", "rules", "edition", "lang"),
    [
        (["You", "steady", "random"], Rules(), SHORT, "en"),
        (["Аня", "Боря", "steady"], Rules(raising="auction", action_from="winner", follow_colour=False), SHORT, "ru"),
        (["You", *["random"] * 5], Rules(city_tokens="one", campaign="as_city"), SHORT, "ru"),
        (["You", "steady"], Rules(), odd_box(), "en"),
    ],
)
def test_a_whole_game_by_clicks(players, rules, edition, lang):
    table = play(players, rules, edition, seed=2, lang=lang)
    finish(table)
    assert str(max(table.game.coins)) in words(table, "ending") and "<svg" in find(table, "chart").value


@pytest.mark.slow
def test_widgets_do_not_pile_up_and_are_freed():
    before = live_widgets()
    table = moves(play(2, Rules(raise_price=0), SHORT, 1), 25)
    click(table, "rules")
    click(table, "back")
    early = live_widgets()
    for _ in range(3):
        click(table, "rules")
        click(table, "back")
    finish(table)
    assert live_widgets() - early < 20
    table.close()
    assert live_widgets() == before


def test_the_form_starts_the_game_that_it_describes():
    lobby = play()
    pick(lobby, "seat-1", "Person")
    click(lobby, "add_player")
    pick(lobby, "seat-3", "Random")
    find(lobby, "name-0").value, find(lobby, "name-1").value = "steady", "Оля"
    click(lobby, "change_rules")
    find(lobby, "set-raise_price").value = 50
    click(lobby, "length-full")
    pick(lobby, "language", "Русский")
    click(lobby, "start", "Начать")
    game = lobby.game
    assert (game.names, game.rules, game.edition) == (
        ("steady", "Оля", "Новичок", "Простак"),
        Rules(raise_price=50),
        Edition.default(),
    )
    assert game.moves == []


def test_the_form_uses_the_agreement_and_explains_an_impossible_set_up():
    Rules(hand_size=17).save("agreement.toml")
    lobby = play()
    click(lobby, "start")
    assert lobby.game is None and "need 51 cards" in words(lobby, "alert") and "As agreed in" in words(lobby)
    assert "deal fewer cards" in words(lobby, "alert") and "hand_size" not in words(lobby)


def following():
    owners = {"tver": 0, "yaroslavl": 0, "novgorod": 0, "ryazan": 1}
    game = trick(
        ["red 6 yarlyk", "blue 1 city"],
        ["red 5 kazan", "blue 2 time"],
        to_move=1,
        owners=owners,
        yarlyk=1,
        tax=[10, 20],
    )
    return play(["You", "steady"], resume=played(game, "red 5 kazan"))


def test_the_stake_and_the_log_itemise_money():
    table, money = following(), "profit 140 + bonus 40 − tax 20% to Player 2 = 144"
    assert f"At stake: Kazan. If you win: {money}" in words(table, "felt")
    twice(table, "card", "♥6")
    assert words(table, "headline") == "You win the Kazan trick and receive 144 coins, after 36 in tax to Player 2."
    assert "Player 2 plays red 5, Kazan" in find(table, "felt").value and money in words(table, "felt")
    click(table, "whole-story")
    assert money in words(table, "log")


def test_a_card_or_city_that_cannot_be_played_says_why_with_its_rule():
    table = following()
    click(table, "refused")
    assert "you must play red" in words(table, "refusal") and "Following colour." in words(table, "refusal")
    table = play(resume=won("city"), players=["You", "steady", "steady"])
    assert find(table, "option", "Moscow").description == "Moscow\n+120 · 1 in 3"
    click(table, "city", "Pskov")
    assert "No route joins Pskov" in words(table, "refusal") and table.game.phase == "target"


def test_namesakes_are_told_apart_and_a_misspelt_bot_is_pointed_out():
    table = play(["Ann", "Ann", "Ann 1", "stedy"])
    assert table.game.names == ("Ann 2", "Ann 3", "Ann 1", "stedy") and "write “steady”" in words(table, "alert")


def test_hot_seat_hides_the_cards_between_people():
    table = play(["Ann", "Bob"], resume=trick(["red 3 merchant", "red 5 gift"], ["blue 6 treasure", "blue 1 sarai"]))
    assert not find_all(table, "card") and "Merchant" not in table._repr_mimebundle_()["text/html"]
    click(table, "unlock")
    twice(table, "card", "Merchant")
    assert (
        "Hand the screen to Player 2" in words(table) and not find_all(table, "card") and find(table, "hint").disabled
    )
    click(table, "unlock")
    assert [button.description for button in find_all(table, "card")] == ["blue ♠1 Sarai", "blue ♠6 Treasure"]


def test_undo_goes_back_to_my_last_decision_and_makes_it_a_practice_game():
    table = moves(play(["random", "You", "random"], edition=SHORT, seed=1), 4)
    before, after = facts(table.game), facts(moves(table, 1).game)
    click(table, "undo")
    assert facts(table.game) == before and facts(moves(table, 1).game) == after
    finish(table)
    assert "A practice game" in words(table, "status")


def test_forced_moves_can_play_themselves():
    table = play(3, edition=SHORT, seed=3, auto=True)
    while not table.game.over:
        assert len(table.game.legal_moves()) > 1
        moves(table, 1)
    assert "practice" not in words(table, "status")


def test_a_double_click_on_a_lifted_card_plays_once():
    table = moves(play(3, seed=1), 1)
    card = legal_cards(table)[0]
    card.click()
    for _ in range(2):
        card.click()
    assert sum(event.seat == 0 and event.kind == "move" for event in table.game.events) == 2


def test_a_double_click_in_an_auction_answers_once(monkeypatch):
    table = play(["You", "random"], Rules(raising="auction", raise_price=0), seed=1)
    while table.game.phase != "raise":
        move(table)
    monkeypatch.setattr(tools, "DEBOUNCE_SECONDS", 3600)
    button = find_all(table, "offer")[0]
    button.click()
    once = facts(table.game)
    button.click()
    assert facts(table.game) == once


def test_a_double_click_on_back_does_not_undo_the_finished_game(monkeypatch):
    hands = [["yellow 6 time", "blue 4 merchant"], ["yellow 2 city", "blue 2 time"]]
    game = Game(["You", "Steady"], setup=Position(time=12, coins=[990, 1000], hands=hands))
    game.play("yellow 6 time")
    table = play(["You", "steady"], resume=game)
    click(table, "review")
    click(table, "mistake")
    monkeypatch.setattr(tools, "DEBOUNCE_SECONDS", 3600)
    click(table, "back")
    click(table, "undo")
    assert table.game.over


def test_a_hint_that_arrives_after_the_move_is_not_shown():
    async def ask_then_move():
        table = play(["You", "steady"], seed=1, pace=60)
        click(table, "hint")
        move(table)
        await asyncio.sleep(0)
        while len(asyncio.all_tasks()) > 2:  # this one, and the bot's wait
            await asyncio.sleep(0.01)
        return words(table)

    assert "Best" not in asyncio.run(ask_then_move())


def test_a_double_click_on_start_does_not_pick_a_city():
    lobby = play()
    click(lobby, "start")
    lit_cities(lobby)[0].click()
    assert lobby.game.moves == []


def test_a_click_on_an_outdated_panel_is_ignored():
    table = play(["Ann", "steady"], seed=1)
    table.game.play("tver")
    twice(table, "city", "Pskov")
    assert table.game.cities(0) == ["tver"] and "has changed" in words(table, "alert")


def test_a_failing_rule_or_bot_is_shown_in_the_panel():
    @card(deck=["red 3"])
    def broken(table, winner):
        raise KeyError("oops")

    table = play(["You", "steady"], resume=trick("red 3 broken", "blue 1 city", rules=Rules(extras=[broken])))
    twice(table, "card")
    assert "“broken” failed at line" in words(table, "alert") and table.game.moves == ["red 3 broken"]
    table = play([lambda view: "moscow", "You"])
    assert "Nobody may start in Moscow" in words(table, "alert")
    click(table, "stand-in")
    assert table.game.to_move == 1


def test_after_a_rule_has_failed_the_next_good_click_counts():
    @card(deck=["red 3"])
    def broken(table, winner):
        assert winner == 0

    game = played(trick("red 3 broken", "red 2 city", rules=Rules(extras=[broken])), "red 3 broken")
    table = play(["steady", "You"], resume=game)
    click(table, "card")
    click(table, "raise", "+2")
    assert "“broken” failed" in words(table, "alert")
    click(table, "card")
    assert table.game.moves[1] == "red 2 city" and not words(table, "alert")


def test_an_unexpected_error_is_shown_and_logged(monkeypatch, caplog):
    table = play(2)
    monkeypatch.setattr(Game, "play", lambda *_: 1 / 0)
    move(table)
    assert "ZeroDivisionError" in words(table, "alert") and caplog.records
    caplog.clear()


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "ru"])
def test_hints_and_suggestions_in_every_phase(lang):
    table, phases = play(3, Rules(raising="auction", raise_price=10), SHORT, 1, suggest=True, lang=lang), set()
    while len(phases) < 4:
        if table.game.phase not in phases:
            phases.add(table.game.phase)
            click(table, "hint")
            assert 0 < find(table, "advice").value.count("<b>") <= len(bots.hints(table.game.view(0)))
        suggestion = bots.make("steady").choose(table.game.view(0))
        assert find_all(table, "suggested") or "dy-ringed" in markup(table)
        client_of(table).play(suggestion, client_of(table).turn)


@pytest.mark.parametrize("name", NASTY_NAMES)
def test_names_stay_text(name):
    edition = SHORT.with_city("tver", en=name).with_battle("ice", faces=[1], prize=5, en=name)
    game = play_randomly(Game([name, "B"], edition=edition, seed=1))
    panels = [play(resume=game), ui.replay(game), ui.referee([name, "B"], edition=edition), ui.editor(edition=edition)]
    pages = [*map(markup, panels), *(each._repr_mimebundle_()["text/html"] for each in panels), game._repr_html_()]
    assert not any("<b>Ann" in page for page in pages) and name in words(panels[0]) and name in words(panels[1])


def test_a_rerun_cell_offers_to_resume_exactly():
    first = moves(play(["You", "random", "steady"]), 7)  # a short game can be over in nineteen clicks
    second = play(["You", "random", "steady"])
    click(second, "resume")
    assert facts(second.game) == facts(first.game) and len(Workspace.current().autosaves.recent()) == 1
    assert facts(moves(second, 12).game) == facts(moves(first, 12).game)
    assert len(Workspace.current().autosaves.recent()) == 2


def test_the_form_resumes_and_two_tables_keep_their_own_saves():
    tables = [moves(play([name, "steady"]), 3) for name in ("Ann", "Bob")]
    lobby = play()
    assert len(find_all(lobby, "resume")) == 2
    click(lobby, "resume", "Ann")
    assert facts(lobby.game) == facts(tables[0].game)


def test_resuming_needs_the_same_own_rules():
    rules = Rules(extras=[examples()["plague"]])
    first, lobby = moves(play(rules=rules), 3), play()
    assert not find_all(lobby, "resume")
    click(lobby, "all-saves")
    click(lobby, "open-save")
    assert "extras=[plague]" in words(lobby, "alert")
    second = play(rules=rules)
    click(second, "resume")
    assert facts(second.game) == facts(first.game)


def test_a_damaged_autosave_is_explained_and_left():
    moves(play(2), 1)
    path = Workspace.current().autosaves.recent()[0].path
    path.write_bytes(content := path.read_bytes()[:900])
    lobby = play()
    click(lobby, "resume")
    assert "truncated" in words(lobby, "alert") and path.read_bytes() == content


@pytest.mark.parametrize(("code", "cause"), [(errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only")])
def test_the_game_goes_on_when_it_cannot_be_saved(monkeypatch, code, cause):
    def fail(_):
        raise OSError(code, os.strerror(code))

    table = play(3, seed=1)
    with monkeypatch.context() as broken:
        broken.setattr(os, "fsync", fail)
        assert cause in words(moves(table, 3), "warning") and len(table.game.moves) > 5
    assert not words(moves(table, 1), "warning")


def test_replay_and_playing_on_under_other_rules():
    table = moves(play(3, edition=SHORT, seed=1), 30)
    viewer = ui.replay()
    assert facts(viewer.game) == facts(table.game)
    find(viewer, "slider").value = 52
    click(viewer, "earlier")
    then = viewer.game
    assert then.moves == table.game.moves[:51] and "Move 51 of" in words(viewer)
    click(viewer, "change_rules")
    pick(viewer, "set-campaign", "come back")
    click(viewer, "play_on")
    move(viewer)
    branch = Game.load(Workspace.current().autosaves.recent()[0].path)
    assert branch.rules == Rules(campaign="relay") and branch.after(0).owners == then.owners
