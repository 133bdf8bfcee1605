"""Hidden cards stay hidden, judged by all that is sent to the browser."""

import asyncio
import re
from itertools import pairwise

import pytest
from clicks import click, client_of, find, find_all, finish, move, moves, sent_to_browser, table_in, twice, words
from helpers import played, trick

from dynasty_nb import Edition, Game, Position, Rules, play, ui
from dynasty_nb.ui.widgets import tools

# Each of these is the only card of its action, so its name gives it away.
ANN, BOB = ["red 1 time", "red 5 kazan"], ["blue 1 sarai", "green 3 bakhchisarai", "red 2 city"]
SEED = 987654321
REAL_GUARD = tools.DEBOUNCE_SECONDS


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
    real, other = table.game.after(made), table_in(viewer).game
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
    now = [tools.time.monotonic()]
    monkeypatch.setattr(tools, "DEBOUNCE_SECONDS", REAL_GUARD)
    monkeypatch.setattr(tools.time, "monotonic", lambda: now[0])
    move(table)
    now[0] += 0.499
    click(table, "unlock")
    assert not find_all(table, "card")
    now[0] += 0.002
    click(table, "unlock")
    assert len(find_all(table, "card")) == 3


def cheapest(view):
    return view.legal_moves()[0]


def ann_and_bob_with_a_bot():
    """Ann plays after Bob and wins, so she leads as soon as the bot has played."""
    hands = ["red 1 time", "red 2 city"], ["red 6 yarlyk", "red 5 kazan", "red 5 gift"], ["blue 1 city", "blue 2 time"]
    game = played(trick([*hands[0], "blue 1 sarai"], hands[1], [*hands[2], "green 2 key"]), "red 1 time")
    table = play(["Bob", "Ann", cheapest], resume=game)
    click(table, "unlock")
    return table


def test_a_hand_stays_down_when_only_a_bot_has_moved_since():
    table = ann_and_bob_with_a_bot()
    twice(table, "card", "♥6")
    assert (table.game.tricks, table.game.to_move) == (1, 1) and not find_all(table, "card")
    click(table, "unlock")
    assert len(find_all(table, "card")) == 2


def test_a_hand_stays_down_when_its_move_is_undone_while_a_bot_thinks():
    async def scene():
        table = ann_and_bob_with_a_bot()
        twice(table, "card", "♥6")
        assert table.game.to_move == 2
        click(table, "undo")
        assert table.game.to_move == 1 and not find_all(table, "card") and find_all(table, "unlock")

    asyncio.run(scene())


def test_a_hand_that_never_went_down_needs_no_second_press():
    table = play(resume=played(deal(), "red 1 time"))
    click(table, "unlock")
    twice(table, "card", "♥2")
    assert table.game.to_move == 1 and len(find_all(table, "card")) == 2


@pytest.mark.parametrize("away", ["rule book", "tab", "language", "replay"])
def test_a_hand_that_has_been_out_of_sight_is_down_on_the_way_back(away):
    moves(play(resume=deal()), 2)
    app = ui.app()
    for step in ("tab-replay", "play_on") if away == "replay" else ("resume",):
        click(app, step)
    assert not find_all(app, "card")
    click(app, "unlock")
    assert find_all(app, "card")
    if away == "language":
        click(app, "to-ru")
    ways = {"rule book": ("rules", "back"), "tab": ("tab-home", "tab-play"), "replay": ("tab-home", "tab-replay")}
    for step in ways.get(away, ()):
        click(app, step)
    assert not find_all(app, "card") and find_all(app, "unlock")


@pytest.mark.parametrize("auto", [False, True])
def test_in_a_whole_game_no_hand_comes_up_but_by_its_button(auto):
    table = play(["Ann", "steady", "Bob", "random"], Rules(hand_size=3), Edition.short(), seed=3, auto=auto)
    client, seen = client_of(table), []

    def look():
        seen.append(client.view.seat)
        assert len(find_all(table, "card")) == len(client.view.hand)

    client.subscribe(look)
    for clicks in range(70):
        if table.game.over:
            break
        if find_all(table, "unlock"):
            seen.append("press")
        click(table, "undo") if clicks % 9 == 8 else move(table)
    shown = [(before, now) for before, now in pairwise(seen) if now not in (None, "press")]
    assert len(shown) > 10 and all(before in ("press", now) for before, now in shown)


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
