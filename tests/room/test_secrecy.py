"""Nobody is sent what they should not know, judged by every byte."""

import os
import re
import secrets
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import comm
import pytest
from clicks import sent_to_browser
from devices import Device, Party, fetch, until
from helpers import tiny_edition
from ipywidgets.widgets.widget import _instances

from dynasty_nb import Game, Rules, host, rule, shelf, ui
from dynasty_nb.bots.incremental import run_to_completion
from dynasty_nb.room import RoomClient
from dynasty_nb.room import room as room_module
from dynasty_nb.server.rooms import api
from dynasty_nb.ui.panels.room.table import RoomTable
from dynasty_nb.ui.remote import AppPage
from dynasty_nb.workspace import Workspace


@rule("trick")
def sealed_wish(table, winner):
    "Igor makes a wish in secret, and then Olga answers."
    table.choose(1, ["rain", "sun"], secret=True)
    table.choose(0, ["yes", "no"])


def goals(game):
    game = game.copy()
    while game.phase == "start":
        game.play(game.legal_moves()[0])
    return [game.secrets(seat)["goal"] for seat in game.seats]


def play_a_twin(monkeypatch, port, passed, kept, wish, other_goals):
    """What each device receives in a game whose public course does not depend on the last four arguments."""
    rules = Rules(hand_size=4, extras=[shelf.pass_left, shelf.secret_goals, sealed_wish])
    deal = [
        ["red 6 yarlyk", "red 5 gift", "red 4 city", "blue 1 city"],
        ["red 1 time", passed[0], *kept[:2]],
        ["red 2 city", "green 1 merchant", *kept[2:]],
    ]

    def make_game(names, *_):
        games = (Game(names, rules, seed=seed, deals=[deal]) for seed in count(10**12))
        return next(game for game in games if goals(game) == ["furs", *other_goals])

    monkeypatch.setattr(room_module, "Game", make_game)
    party = Party(3, rules, start=False, port=port)
    devices = dict(zip(["Olga", "Igor", "Anna"], party.guests, strict=True))
    devices |= {"host": party.host, "screen": Device(party.room.host_link(), route="screen")}
    devices |= {"watcher": Device(party.hosted.url).watch("Boris"), "visitor": Device(party.hosted.url)}
    party.host.press("allow_hints", True).press("start")
    moves = ["", "", "", "♠1", passed[1], "♣1", "♥6", "♥1", "♥2"]
    for seat, label in [*((at % 3, label) for at, label in enumerate(moves)), (1, wish)]:
        party.guests[seat].move(label)
        for device in devices.values():
            device.sync()
    assert party.game.view(0).question and party.game.to_move == 0
    for name in ("Olga", "host", "watcher"):
        devices[name].press("whole-story").press("rules").press("search", "secret").press("back")
    devices["Olga"].press("hint")
    while "Best" not in devices["Olga"].received[-1]:
        devices["Olga"].read()
    party.host.press("room_details")
    for name in ("Olga", "screen"):
        devices[name].connect()  # beside the first page, so that nobody is seen to leave
    sent = {name: "\n".join(device.sync().received) for name, device in devices.items()}
    party.hosted.close()
    assert not any(str(party.game.seed) in text for text in sent.values())
    tokens = {name: device.cookie.partition("=")[2] for name, device in devices.items()}
    assert [(reader, owner) for reader in sent for owner in tokens if tokens[owner] in sent[reader]] == [
        ("host", "host"),
        ("host", "screen"),
    ]
    return party.room.port, {
        name: re.sub(rf"dy-board-[0-9a-f]{{6,}}|{tokens['host']}", "", sent[name]) for name in sent
    }


def test_other_hands_passed_cards_secrets_sealed_answers_and_the_seed_change_no_byte_that_one_receives(monkeypatch):
    monkeypatch.setattr(
        secrets, "token_bytes", lambda size, real=secrets.token_bytes: real(size) if size > 10 else b"0" * size
    )
    kept = ["blue 2 time", "blue 3 city", "green 4 city", "yellow 5 city"]
    port, first = play_a_twin(monkeypatch, 0, ("green 3 bakhchisarai", "♣3"), kept, "rain", ["honey", "flax"])
    kept = ["red 5 kazan", "green 2 key", "red 6 campaign", "blue 6 treasure"]
    _, second = play_a_twin(monkeypatch, port, ("yellow 3 key", "★3"), kept, "sun", ["grain", "furs"])
    assert [name for name in first if first[name] != second[name]] == ["Igor", "Anna"]
    assert "♣3 Bakhchisarai" in first["Anna"] and "Best" in first["Olga"] and len(first["watcher"]) > 150_000


def test_in_a_whole_game_a_page_names_only_its_own_cards_and_those_that_have_been_played():
    party = Party(3, Rules(extras=[shelf.pass_left, shelf.secret_goals]), tiny_edition(2))
    viewers = [*enumerate(party.guests), (None, party.host)]
    known = {seat: set() for seat, _ in viewers}
    checked = 0
    while True:
        game = party.game
        for seat, device in viewers:
            view = game.public_view() if seat is None else game.view(seat)
            known[seat] |= {*view.hand, *(getattr(event.detail, "card", None) for event in view.events)}
            labels = {f"{symbol(card)}{card.value}" for card in known[seat] if card}
            if game.over:
                until(lambda device=device: "Working out" not in device.words("chart"))
            sent = "".join(device.sync().received)
            device.received.clear()
            named = set(re.findall(r"[♥♠♣★][1-6]", sent))
            assert named <= labels and str(game.seed) not in sent
            checked += len(named)
        if game.over:
            break
        party.play(1)
    assert checked > 100


def symbol(card):
    return {"red": "♥", "blue": "♠", "green": "♣", "yellow": "★"}[card.colour]


def test_a_turning_point_does_not_name_another_seats_card_that_was_not_played():
    for _ in range(20):
        party = Party(["Olga", "random"], None, tiny_edition(3), guests=("Olga",), start=False)
        party.host.press("start").press("room_details").pick("holder-0", "Random").press("back")
        until(lambda party=party: party.game.over)
        until(lambda party=party: "Working out" not in party.host.words("chart") and party.host.has("chart"))
        points = run_to_completion(RoomClient(party.room, party.room.seating.host).compute_history()).turning_points
        assert not any(point.alternative for point in points)
        if any(point.decision for point in points):
            return
    raise AssertionError("no game turned on a decision")


def test_a_failing_rule_or_bot_or_panel_shows_no_card_no_seed_and_to_a_guest_no_code(monkeypatch, caplog):
    @rule("trick")
    def telling(table, winner):
        raise ValueError(f"marker {table.hand(0)}")

    def mine(view):
        return view.legal_moves()[0] if view.phase == "start" else {}[f"marker {view.hand}"]

    failing_rule = Party(2, Rules(extras=[telling]), guests=("Olga", "Igor")).play(3)
    while "has failed" not in failing_rule.guests[failing_rule.game.to_move].move().words("alert"):
        pass
    assert "ValueError (its text is not shown" in failing_rule.host.words("room-news")
    failing_bot = Party(["Olga", mine], guests=("Olga",), start=False)
    failing_bot.host.press("start").press("room_details").pick("holder-0", "Steady")
    until(lambda: failing_bot.room.match.stuck)
    assert "KeyError" in failing_bot.host.press("back").words("alert")
    with monkeypatch.context() as broken:
        broken.setattr(RoomTable, "_show_rematch", lambda self: {}[f"marker ({self._match.game.hands})"])
        failing_rule.host.press("room_details").press("lock", True)
        assert "Something went wrong (KeyError)" in failing_rule.guests[0].words("alert")
    caplog.clear()
    for party in (failing_rule, failing_bot):
        for device in (party.host, *party.guests):
            sent = "".join(device.sync().received)
            assert "marker (" not in sent and str(party.game.seed) not in sent
            assert device is party.host or "ValueError" not in sent


def test_the_hosts_other_panels_do_not_have_the_game_until_it_is_over():
    party = Party(["Olga", "steady"], guests=("Olga",)).play(3)
    app = ui.app()
    page = AppPage(app, bool)
    for route in ("home", "play", "replay", "files"):
        app.navigate(route)
        assert "Olga" not in page.update()
    party.room.end_game()
    app.navigate("home")
    assert "Olga" in page.update()


def test_a_guest_reaches_no_file_of_the_hosts_and_opens_no_widget_in_the_kernel():
    party = Party(guests=(), start=False)
    Rules(gift=77).save("agreement.toml")
    with patch("comm.create_comm", wraps=comm.create_comm) as open_channel:
        olga = Device(party.hosted.url).sit("Olga", 0)
        party.host.press("start")
        olga.move().press("rules").press("search", "start city").press("lesson-link")
        olga.send(olga.request(kind="route", route="files"))
        assert olga.has("task")
        assert not open_channel.called and olga.status["route"] == ""
        assert ui.rule_book() and open_channel.called
    assert "77 coins" not in "".join(olga.received) and os.getcwd() not in "".join(olga.received)  # noqa: PTH109
    assert {path.name for path in Workspace.current().home.iterdir()} <= {
        "rooms",
        "preferences.json",
        ".lock",
        "written.json",
    }
    for path in ("agreement.toml", "static/../../agreement.toml", "static/..%2Fapp.py", "api/kernels", "host/"):
        assert fetch(party.hosted.url + path, Cookie=olga.cookie).status == 404


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_a_notebook_stores_the_link_neither_in_an_output_nor_in_the_widgets_state(monkeypatch, capsys, lang):
    shown = []
    monkeypatch.setattr(api, "get_ipython", lambda: SimpleNamespace(execution_count=1, kernel=None))
    monkeypatch.setattr(api, "watch_cells", bool)
    monkeypatch.setattr(api, "display", lambda panel: shown.append(panel._repr_mimebundle_()))
    earlier = set(_instances)
    with sent_to_browser() as sent:
        room = host(port=0, lang=lang)
        room._ipython_display_()
    secret, token = room._server.room.secret, room._server.room.seating.host.token
    states = [widget.get_state() for id, widget in _instances.items() if id not in earlier]
    stored = str([shown, states, repr(room), capsys.readouterr()])
    assert len(shown) == 1 and secret in str(sent) and "dy-qr" in str(sent)
    assert secret not in stored and token not in stored and 'class="dy-qr"' not in stored
