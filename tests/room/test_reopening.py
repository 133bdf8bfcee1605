"""A cell that is run again, and a host that was stopped."""

import json
import os
import shutil
import stat
import sys
from types import SimpleNamespace

import pytest
from devices import Device, Party, fetch, until
from helpers import SAMPLES, backdate

from dynasty_nb import BANK, DynastyError, Edition, Rules, host, rule
from dynasty_nb.server.rooms import api
from dynasty_nb.workspace import Workspace


@pytest.fixture
def next_cell(monkeypatch):
    shell = SimpleNamespace(execution_count=1)
    monkeypatch.setattr(api, "get_ipython", lambda: shell)
    return lambda: setattr(shell, "execution_count", shell.execution_count + 1)


def alms(coins):
    @rule("trick")
    def alms(table, winner):
        table.pay(BANK, winner, coins)

    return Rules(extras=[alms])


def stop(party):
    party.room.suspend()
    party.hosted._server.wait_until_stopped()


def rooms_folder():
    return Workspace.current().home / "rooms"


def test_running_the_cell_again_keeps_the_link_the_guests_and_the_game(next_cell):
    party = Party(3, alms(5)).play(7)
    hands = [guest.hand for guest in party.guests]
    next_cell()
    again = host(3, rules := alms(5))
    assert again.url == party.hosted.url and again.game.rules == rules and len(again.game.moves) == 7
    assert [guest.hand for guest in party.guests] == hands and not party.host.words("room-news")
    assert host(3).url != again.url


@pytest.mark.parametrize("change", [{"rules": alms(6)}, {"rules": Rules()}, {"players": ["Anna", "random", "Olga"]}])
def test_other_rules_or_players_wait_for_the_next_game(next_cell, change):
    party = Party(3, alms(5)).play(8)
    before = party.game
    next_cell()
    host(**{"players": 3, "rules": alms(5)} | change)
    assert party.game.coins == before.coins and "for the next one" in party.host.words("room-news")
    assert not party.guests[0].words("room-news") and party.play(1).game.moves[:8] == before.moves
    party.host.press("room_details").press("end-game").press("confirm-yes").press("start")
    assert party.game.names == (("Anna", "Random", "Olga") if "players" in change else before.names)
    assert party.game.rules == change.get("rules", party.game.rules) and not party.host.words("room-news")


def test_a_new_rule_reaches_guests_who_are_waiting(next_cell):
    party = Party(start=False)
    next_cell()
    host(3, Rules(raise_price=35))
    assert "35" in party.guests[2].words("room-rules") and party.guests[2].has("stand")


def test_a_rule_or_a_bot_that_has_failed_is_corrected_in_the_middle_of_the_game(next_cell):
    def make_bot(index):
        def mine(view):
            return view.legal_moves()[index if view.phase == "bid" else 0]

        return mine

    party = Party(["Olga", "Igor", make_bot(99)], alms(None), guests=("Olga", "Igor")).play(4)
    until(lambda: party.room.match.stuck)
    assert "The host can see" in party.guests[0].words("alert") and "IndexError" in party.host.words("alert")
    next_cell()
    host(["Olga", "Igor", make_bot(0)], alms(5))
    party.play(4)
    assert party.game.tricks >= 1 and not party.guests[0].words("alert")


def test_another_address_reopens_the_same_room(next_cell):
    party = Party().play(4)
    next_cell()
    again = host(3, public_url="HTTPS://Games.example:443/dynasty/")
    assert again.url == f"https://games.example/dynasty/{party.room.secret}/" and len(again.game.moves) == 4
    assert party.guests[1].connect().is_to_move


def test_a_stopped_room_opens_at_the_same_link_with_everyone_and_everything_in_place():
    def mine(view):
        return view.legal_moves()[0]

    players = ["Olga", "Igor", "Anna", mine]
    party = Party(players, alms(5), start=False)
    party.host.press("length-short").press("allow_hints", True).press("lock", True).press("start")
    party.play(7).host.press("room_details").pick("holder-2", "Novice")
    until(lambda: party.room.match.waits_for_person)
    before, hands = party.game, [guest.hand for guest in party.guests]
    stop(party)
    assert party.guests[0].read_to_end() != 4000
    again = host(players, alms(5))
    assert again.url == party.hosted.url and (again.game.moves, again.game.seed) == (before.moves, before.seed)
    assert [guest.connect().hand for guest in party.guests] == hands and party.guests[0].has("hint")
    assert again._server.room.match.seats == [None, None, "novice", mine]
    assert "locked" in Device(again.url).words() and "next one" not in party.host.connect().words()


def test_a_game_whose_rule_is_missing_joins_the_saved_games_and_the_guests_keep_their_seats():
    party = Party(3, alms(5)).play(4)
    stop(party)
    assert host(3).game is None and party.guests[0].connect().has("stand")
    assert "could not be continued" in party.host.connect().words() and "alms" in party.host.words()
    assert [saved.move_count for saved in Workspace.current().autosaves.recent()] == [4]


@pytest.mark.parametrize(
    ("moves", "hours", "is_kept"), [(0, 11, True), (0, 13, False), (4, 700, True), (4, 730, False)]
)
def test_the_link_of_a_stopped_room_expires_and_its_game_is_kept(moves, hours, is_kept):
    party = Party(start=bool(moves)).play(moves)
    stop(party)
    backdate(list(rooms_folder().rglob("*.json")), hours * 3600)
    assert (host(3).url == party.hosted.url) == is_kept
    assert len(Workspace.current().autosaves.recent()) == int(bool(moves) and not is_kept)


def test_a_closed_room_has_no_port_and_its_link_never_works_again():
    party = Party().play(4)
    party.hosted.close()
    party.hosted.close()
    with pytest.raises(ConnectionRefusedError):
        fetch(party.hosted.url)
    assert list(rooms_folder().iterdir()) == [] and Workspace.current().autosaves.recent()[0].move_count == 4
    assert host(3, port=party.room.port).game is None and fetch(party.hosted.url).status == 404


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such permissions")
def test_other_users_cannot_read_a_rooms_files():
    Party()
    assert stat.S_IMODE(rooms_folder().stat().st_mode) == 0o700


def test_a_room_works_without_its_folder_and_tells_only_the_host():
    Workspace.current().home.mkdir()
    rooms_folder().write_text("not a folder")
    party = Party().play(4)
    assert "not being saved" in party.host.words() and "not being saved" in party.host.press("room_details").words()
    assert not any(os.environ["DYNASTY_HOME"] in text for guest in party.guests for text in guest.received)
    party.hosted.close()


def copy_sample(port):
    (rooms_folder() / str(port)).mkdir(parents=True)
    shutil.copy(SAMPLES / "save-1.json", rooms_folder() / str(port))
    return shutil.copy(SAMPLES / "room-1.json", rooms_folder() / f"{port}.json")


def find_free_port():
    (room := host(port=0)).close()
    return room._server.room.port


def test_a_room_of_format_1_opens_whole():
    copy_sample(port := find_free_port())
    again = host(["Ольга", "Igor"], edition=Edition.short())
    olga = Device(again.url, cookie="dynasty-guest=token-of-the-first-guest")
    assert again.url == f"http://127.0.0.1:{port}/samplesamplesamp/" and again.game.coins == (1140, 90)
    assert olga.status["lang"] == "ru" and len(olga.hand) == len(again.game.hands[0]) and olga.has("hint")


@pytest.mark.parametrize("damage", [{"secret": "a"}, {"people": []}, {"seats": 3}, {"format": 2}])
def test_a_damaged_room_is_named_and_its_port_is_left_free(damage):
    path = copy_sample(port := find_free_port())
    path.write_text(json.dumps(json.loads(path.read_text()) | damage))
    with pytest.raises(DynastyError, match=f"{port}.json"):
        host()
    path.unlink()
    assert host(port=port).game is None
