"""A room's server, on the loopback: who gets in, and what one guest cannot do to the others."""

import gc
import json
import re
import socket
import threading
import time
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import pytest
import websocket
from devices import Device, Party, fetch, lift_rate_limit, until

from dynasty_nb import DynastyError, host
from dynasty_nb.room import Person
from dynasty_nb.server import network
from dynasty_nb.server.pages import STATIC_FILES
from dynasty_nb.server.rooms import cell_watch, connections, handlers, hosting, limits
from dynasty_nb.ui.panels.room.panel import RoomPanel

BURST_SECONDS = limits.BURST_SECONDS


@pytest.fixture(autouse=True)
def quick_clicks(monkeypatch):
    lift_rate_limit(monkeypatch)


def limit_rate(monkeypatch, per_second):
    """From now on each request counts the same, however slow this computer is."""
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: time.monotonic() + 1000, thread_time=int))
    monkeypatch.setattr(limits, "BURST_SECONDS", BURST_SECONDS)
    monkeypatch.setattr(limits, "MAX_REQUESTS_PER_SECOND", per_second)


def test_only_the_whole_link_gives_anything_and_only_the_hosts_link_the_controls(caplog):
    party = Party(start=False)
    link, secret, key = party.hosted.url, party.room.secret, party.room.seating.host.token
    origin = link.removesuffix(f"/{secret}/")
    wrong = [
        "/",
        "/socket",
        "/static/app.js",
        f"/{secret[:-1]}/",
        f"/{secret}x/",
        "/%D0%AF/",
        "/%FF/",
        f"/x/host/?key={key}",
    ]
    wrong += [f"/{secret}/host/{rest}" for rest in ("", "?key=", f"?key={key[:-1]}", "socket", "static/app.js")]
    guests_token = party.guests[0].cookie.partition("=")[2]
    for path in wrong:
        answer = fetch(origin + path, Cookie=f"dynasty-host={guests_token}")
        assert answer.status in (400, 404) and secret not in answer.text + str(answer.headers), path
        assert not answer.getheader("Set-Cookie")
    assert "Ask the host" in fetch(origin + "/").text and "Попросите" in fetch(origin + "/").text
    assert re.fullmatch("[a-z2-7]{16}", secret) and secret not in host(port=0).url and secret not in caplog.text
    assert fetch(link[:-1]).getheader("Location") == f"{secret}/"
    answer = fetch(party.room.host_link())
    cookie = answer.getheader("Set-Cookie")
    assert answer.getheader("Location") == "." and "HttpOnly" in cookie and "Path" not in cookie
    assert not Device(link, cookie=f"dynasty-guest={key}").has("close-room") and party.host.has("close-room")
    assert fetch(link, Cookie=party.guests[0].cookie).getheader("Set-Cookie").startswith(party.guests[0].cookie)
    assert "refuses cookies" in Device(link, cookie="").words()


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "http://another.test", "null", "http://games.example"])
def test_a_foreign_origin_is_refused_even_with_the_cookie(origin):
    hosted = host(port=0, public_url="https://games.example/dynasty")
    olga = Device(hosted._server.room.guest_link(hosted._server.local_origin))
    with pytest.raises(websocket.WebSocketBadStatusException, match="403"):
        olga.connect(origin=origin)
    assert olga.connect(origin="https://games.example").has("sit")


@pytest.mark.parametrize(
    "url",
    [
        "games.example",
        "ftp://a.example",
        "https://",
        "https://a.example/?x",
        "http://a:b@c",
        "http://a:x",
        "http://a b",
    ],
)
def test_a_public_url_that_is_none_is_named(url):
    with pytest.raises(DynastyError, match="not the address of a website"):
        host(public_url=url)


def test_a_guests_first_page_is_under_250_kb_also_in_the_middle_of_a_game_of_six():
    party = Party(["Olga", *["random"] * 5], guests=("Olga",)).play(8)
    olga = party.guests[0].press("room_details").press("to-ru").connect()
    files = sum(len(fetch(olga.link + f"static/{name}").text.encode()) for name in STATIC_FILES)
    assert olga.ids("card") and len(fetch(olga.link).text) + files + len(olga.received[-1].encode()) < 250_000


def test_no_click_moves_for_another_seat():
    party = Party().play(4)
    before = party.game.moves
    for device in (party.guests[2], Device(party.hosted.url).watch("Boris"), party.host):
        harmless = {id for name in ("rules", "room_details", "undo") for id in device.sync().ids(name)}
        for id in sorted({*device.nodes, party.guests[1].find_move()} - harmless):
            if device.nodes.get(id, {"kind": "button"})["kind"] == "button":
                for _ in range(2):
                    device.send(device.request(kind="input", id=id, value=None, seat=1))
    assert party.game.moves == before and party.guests[1].move().moves_shown == 5


def test_a_repeated_request_and_clicks_from_before_ones_turn_play_nothing():
    party = Party().play(3)
    olga, igor, _ = party.guests
    early = igor.sync().status["serial"]
    select = olga.request(kind="input", id=olga.find_move(), value=None)
    for _ in range(2):
        olga.send(select)
    assert olga.has("lifted") and len(party.game.moves) == 3
    olga.press("lifted")
    card = igor.find_move()
    for _ in range(2):
        igor.send(igor.request(kind="input", id=card, value=None, seen=early))
    assert len(party.game.moves) == 4 and not igor.has("lifted") and igor.move().moves_shown == 5


@pytest.mark.parametrize("message", ["{", '{"number": 99, "seen": 1, "kind": "language", "lang": "ru"}', "x" * 4001])
def test_a_malformed_or_oversized_message_ends_its_own_connection_only(message):
    party = Party().play(3)
    olga, igor, _ = party.guests
    igor.socket.send(message)
    assert igor.read_to_end() in (1008, 1009)
    assert olga.move().moves_shown == 4 and igor.connect().is_to_move


def test_names_stay_text():
    name = '<img src=x onerror="a">$x$ {0}'
    party = Party(guests=(name, "</style>", "You")).play(7)
    party.guests[0].press("undo")
    party.host.press("whole-story").press("room_details")
    for device in (party.host, *party.guests):
        markup = [
            node["value"]
            for text in device.sync().received
            for node in json.loads(text)["nodes"].values()
            if node["kind"] == "html"
        ]
        assert "&lt;img" in str(markup) and not any("<img" in each for each in markup)
        assert not any("</style>" in each and not each.startswith("<style") for each in markup)


def test_a_budget_allows_a_burst_and_then_only_its_share(monkeypatch):
    clock = SimpleNamespace(now=100.0, used=0.0)
    monkeypatch.setattr(limits, "time", SimpleNamespace(monotonic=lambda: clock.now, thread_time=lambda: clock.used))
    monkeypatch.setattr(limits, "BURST_SECONDS", BURST_SECONDS)
    budgets = limits.TimeBudgets()

    def count_requests(key, cost, seconds):
        end, made = clock.now + seconds, 0
        while clock.now < end:
            with budgets.charging(key.strip):
                clock.used += cost
                clock.now += cost
            clock.now += budgets.wait_seconds(key)
            made += 1
        return made

    assert count_requests("slow", 0.05, 100) * 0.05 == pytest.approx(1 + 20, abs=0.2)
    assert budgets.wait_seconds("other") == 0 and count_requests("quick", 0, 100) == pytest.approx(200 + 4000, abs=5)
    assert len(budgets) == 1


def test_a_flood_is_slowed_down_and_the_others_play_on(monkeypatch):
    party = Party().play(3)
    flooder = Device(party.hosted.url).watch("Boris")
    limit_rate(monkeypatch, 10)
    for _ in range(2000):
        flooder.socket.send(flooder.input("more"))
    party.play(3)
    flooder.socket.settimeout(0.02)
    with suppress(websocket.WebSocketTimeoutException):
        while True:
            flooder.read()
    assert len(party.game.moves) >= 6 and flooder.status["handled"] < 1000


def test_a_flood_of_pings_or_of_connections_is_cut_off(monkeypatch):
    party = Party().play(3)
    flooder = Device(party.hosted.url).watch("Boris")
    limit_rate(monkeypatch, 5)
    with pytest.raises((ConnectionError, websocket.WebSocketConnectionClosedException)):
        for _ in range(500):
            flooder.socket.ping()
        flooder.sync()
    with pytest.raises(websocket.WebSocketBadStatusException, match="429"):
        flooder.connect()
    monkeypatch.setattr(limits, "MAX_STREAMS_PER_ADDRESS", 10)
    with ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", party.room.port), 20)) for _ in range(10)]
        assert idle[-1].recv(1) == b"" and party.guests[0].move().moves_shown == 4


def test_the_newest_connections_win_and_visitors_cannot_crowd_out_a_player(monkeypatch):
    monkeypatch.setattr(connections, "MAX_VISITORS", 2)
    party = Party().play(3)
    olga = party.guests[0]
    newer = [Device(olga.link, cookie=olga.cookie) for _ in range(3)]
    assert olga.read_to_end() == connections.FINAL and "other tabs" in olga.received[-1] and not olga.ids("card")
    visitors = [Device(olga.link) for _ in range(3)]
    assert visitors[0].read_to_end() == connections.TRY_AGAIN_LATER and visitors[2].has("watch")
    assert newer[0].move().moves_shown == newer[2].sync().moves_shown == 4


def test_a_phone_that_stops_answering_is_shown_as_offline(monkeypatch):
    monkeypatch.setattr(handlers, "PING_SECONDS", 0.2)
    hosted = host(port=0)
    olga = Device(hosted.url).sit("Olga", 0)
    (person,) = hosted._server.room.seating.players
    until(lambda: person.pages == 0)
    assert olga.connect().has("stand")


def test_reconnections_leave_nothing_behind():
    party = Party().play(3)

    def count_objects():
        until(lambda: [person.pages for person in party.room.seating.people] == [1] * 4)
        party.host.sync()
        gc.collect()
        kinds = [type(each) for each in gc.get_objects()]
        return kinds.count(RoomPanel), kinds.count(Person), len(party.room._listeners), len(party.room.match._listeners)

    before = count_objects()
    for guest in party.guests * 3:
        guest.disconnect()
        guest.connect()
    assert count_objects() == before and before[0] >= 4


def test_the_game_and_its_bots_run_in_the_rooms_thread_while_the_cells_thread_is_busy():
    party = Party(["Olga", "random", "random"], guests=("Olga",), start=False)
    party.room.start()
    guest = threading.Thread(target=party.play, args=(3,))
    guest.start()
    deadline = time.monotonic() + 60
    while guest.is_alive() and time.monotonic() < deadline:
        sum(range(1000))
    assert len(party.game.moves) >= 5


@pytest.mark.parametrize(("delay", "has_ended", "says"), [(0, False, False), (60, False, True), (60, True, False)])
def test_a_cell_says_so_only_if_it_has_delayed_the_room(monkeypatch, capsys, delay, has_ended, says):
    monkeypatch.setattr(cell_watch, "MAX_DELAY_SECONDS", 30)
    party = Party(start=False)
    watch = cell_watch._CellWatch()
    if has_ended:
        watch.ended_at = time.monotonic() - delay
    party.room.loop.call_soon_threadsafe(watch._check, time.monotonic() - delay, None)
    party.host.sync()
    assert ("holding up the room" in capsys.readouterr().err) == says


def test_by_default_it_listens_on_every_network_and_behind_a_proxy_only_on_the_loopback(monkeypatch):
    asked = []
    monkeypatch.setattr(hosting, "EVERY_NETWORK", "every network")
    monkeypatch.setattr(hosting, "listen", lambda address, *_: asked.append(address) or network.listen(None, 0))
    host(), host(public_url="https://games.example"), host(address="192.0.2.7")
    assert asked == ["every network", "127.0.0.1", "192.0.2.7"]


def test_the_host_sees_the_computers_addresses_with_the_home_network_first_and_the_help(monkeypatch):
    interfaces = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "vboxnet0": "192.168.56.1",
        "eth0": "10.0.0.2",
        "wlan0": "192.168.1.5",
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in interfaces.items()}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: dict.fromkeys(addresses, SimpleNamespace(isup=True)))
    party = Party(start=False)
    assert "only on this computer" in party.host.words() and not party.host.has("origin")
    assert all(
        word in party.host.words("connection-help")
        for word in ("firewall", "Guest Wi-Fi", "Colab", str(party.room.port))
    )
    party.hosted._server._bound = ("0.0.0.0", 8930)  # only its links change
    party.host.press("lock", True)
    listed = [each.partition(":")[0] for each in party.host.node("origin")["options_labels"]]
    assert listed == ["192.168.1.5", "10.0.0.2", "192.168.56.1", "172.17.0.1"] and "192.168.1.5" in party.hosted.url
    assert "http://10.0.0.2:8930/" in party.host.pick("origin", "10.0").words("invitation")
    assert "10.0.0.2" not in "".join(party.guests[0].sync().received)
