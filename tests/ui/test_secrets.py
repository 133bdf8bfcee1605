"""Hidden cards stay hidden, judged by all that is sent to the browser."""

import re

import pytest
from clicks import click, find, find_all, finish, move, moves, sent_to_browser, twice, words
from helpers import played, trick

from dynasty_nb import Edition, Game, Position, play, ui
from dynasty_nb.ui.kit import kit

# Each of these is the only card of its action, so its name gives it away.
ANN, BOB = ["red 1 time", "red 5 kazan"], ["blue 1 sarai", "green 3 bakhchisarai", "red 2 city"]
SEED = 987654321
REAL_GUARD = kit.QUIET_SECONDS


def deal():
    return Game(
        ["Ann", "Bob"], seed=SEED, setup=Position(owners={"tver": 0, "murom": 1}, hands=[[*ANN, "blue 2 time"], BOB])
    )


def leaks(messages, *secrets):
    """A card is looked for in its notation, on its button, on its face and in its tip; a rule may name it freely."""
    sent = " ".join(messages).lower()
    forms = r"\d {0}|>{0}[<.]|“{0}".format
    return [each for each in secrets if re.search(forms(each.lower()) if each.istitle() else each, sent)]


def test_a_hand_is_sent_only_when_its_owner_asks_and_is_wiped_afterwards():
    with sent_to_browser() as sent:
        table = play(resume=deal())
        sent.append(str(table._repr_mimebundle_()))
        assert not leaks(sent, "Kazan", "Sarai", "Bakhchisarai", str(SEED))
        click(table, "unlock")
        click(table, "whole-story")
        assert leaks(sent, "Kazan", "Sarai", "Bakhchisarai") == ["Kazan"]
        twice(table, "card", "♥1")
        assert not leaks(sent, "Sarai", "Bakhchisarai")

    def states(widget):
        return [
            str(widget.get_state()),
            *(state for child in getattr(widget, "children", ()) for state in states(child)),
        ]

    assert not leaks(states(table.widget), "Kazan")


@pytest.mark.parametrize("players", [["Ann", "Bob"], ["Ann", "steady"]])
def test_the_replay_of_a_running_game_shows_no_hand_that_is_a_secret(players):
    table = play(players, resume=deal())
    if find_all(table, "unlock"):
        click(table, "unlock")
    twice(table, "card", "♥1")
    with sent_to_browser() as sent:
        for viewer in (ui.replay(), ui.replay(table.game)):
            for at in (0, 1):
                find(viewer, "slider").value = at
                sent.append(str(viewer._repr_mimebundle_()))
            assert not find_all(viewer, "review")
    assert leaks(sent, "Kazan", "Bakhchisarai", str(SEED)) == ([] if "Bob" in players else ["Kazan"])


@pytest.mark.parametrize("made", [0, 2, 8, 10])
def test_playing_on_from_a_running_game_deals_afresh_for_several_people(made):
    table = play(["Ann", "Bob"], seed=SEED)
    while len(table.game.moves) < max(made, 1):
        move(table)
    viewer = ui.replay()
    find(viewer, "slider").value = made
    click(viewer, "play_on")
    real, other = table.game.after(made), viewer._viewer._detour.panel.game
    for game in (real, other):
        while game.phase == "start":
            game.play(game.legal_moves()[0])
    assert other.owners == real.owners and not set(map(frozenset, other.hands)) & set(map(frozenset, real.hands))
    assert "dealt afresh" in words(viewer, "alert")


@pytest.mark.slow
def test_the_replay_of_a_finished_game_shows_the_hands():
    finish(play(["Ann", "Bob"], edition=Edition.short(), seed=1))
    viewer = ui.replay()
    find(viewer, "slider").value = 3
    assert len(find_all(viewer, "card")) == 6 and "Hand: Bob" in words(viewer, "status")


def test_the_second_half_of_the_slowest_double_click_shows_no_hand(monkeypatch):
    table = moves(play(resume=deal()), 1)
    now = [kit.time.monotonic()]
    monkeypatch.setattr(kit, "QUIET_SECONDS", REAL_GUARD)
    monkeypatch.setattr(kit.time, "monotonic", lambda: now[0])
    move(table)
    now[0] += 0.499
    click(table, "unlock")
    assert not find_all(table, "card")
    now[0] += 0.002
    click(table, "unlock")
    assert len(find_all(table, "card")) == 3


def tells_its_hand(view):
    raise ValueError(f"nothing good in {view.hand}")


@pytest.mark.parametrize("bot", [tells_its_hand, lambda view: "blue 1 sarai", lambda view: "Sarai, please"])
def test_a_failing_bot_gives_away_neither_the_seed_nor_a_card(bot):
    with sent_to_browser() as sent:
        table = play(["Ann", bot], resume=played(deal(), "red 1 time"))
    assert "The bot “Bob”" in words(table, "alert") and "table of bots alone" in words(table, "alert")
    assert not leaks(sent, "Sarai", "Bakhchisarai", "must play", str(SEED))


def test_at_a_table_of_bots_alone_the_whole_error_is_shown():
    table = play(["steady", tells_its_hand], resume=played(trick("red 1 time", "blue 1 sarai"), "red 1 time"))
    assert "seed 0" in words(table, "alert") and "blue 1 sarai" in words(table, "alert")
