"""The app's server, on the loopback: who gets in, what it serves, and the life of a session."""

import asyncio
import gc
import mimetypes
import re
import socket
import weakref
from contextlib import asynccontextmanager
from functools import wraps
from types import SimpleNamespace

import pytest
from clicks import click, find_all, match_of, move, table_in
from remote_page import RemotePage
from tornado.httpclient import AsyncHTTPClient, HTTPClientError, HTTPRequest
from tornado.httpserver import HTTPServer
from tornado.websocket import websocket_connect

from dynasty_nb import DynastyError, Edition, Game
from dynasty_nb.files.saves import SaveMetadata
from dynasty_nb.server import network, sessions
from dynasty_nb.server.handlers import Site, make_application
from dynasty_nb.server.pages import STATIC_FILES
from dynasty_nb.ui.remote import MAX_REQUEST_BYTES
from dynasty_nb.ui.widgets import Context
from dynasty_nb.workspace import Workspace

TOKEN = "a-token-for-tests"


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(asyncio.wait_for(test(*arguments, **fixtures), 60))

    return run


class Tab(RemotePage):
    async def read(self):
        self.apply(await self.socket.read_message())

    async def send(self, request):
        await self.socket.write_message(request)
        while self.status["handled"] < self.requests:
            await self.read()


class Server:
    def __init__(self):
        self.sessions = sessions.Sessions(Context("en", Workspace.current(), in_notebook=False))
        self.http = HTTPServer(make_application(Site(self.sessions, TOKEN, "en", "system")))
        self.http.add_sockets(bound := network.listen(network.LOOPBACK, 0))
        self.host = f"127.0.0.1:{bound[0].getsockname()[1]}"

    async def get(self, path, **headers):
        url = f"http://{self.host}{path}"
        return await AsyncHTTPClient().fetch(url, headers=headers, follow_redirects=False, raise_error=False)

    async def connect(self, route="", session="", token=TOKEN, mode="load", **headers):
        url = f"ws://{self.host}/socket?token={token}&route={route}&session={session}&mode={mode}"
        tab = Tab()
        tab.socket = await websocket_connect(HTTPRequest(url, headers=headers))
        tab.session = await tab.socket.read_message()
        tab.app = self.sessions._sessions[tab.session].app
        await tab.read()
        return tab

    async def disconnect(self, tab):
        session = self.sessions._sessions[tab.session]
        pages = session.pages
        tab.socket.close()
        while session.pages == pages:
            await asyncio.sleep(0.005)


@asynccontextmanager
async def serving():
    server = Server()
    try:
        yield server
    finally:
        server.http.stop()
        server.sessions.close()
        await server.http.close_all_connections()


@in_a_loop
async def test_nothing_is_served_without_the_token_and_the_link_leaves_a_cookie_in_its_place(caplog):
    async with serving() as server:
        for path in ("/", "/?token=wrong", "/?token=%D0%AF", f"/?token={TOKEN}x", "/static/app.js", "/socket"):
            answer = await server.get(path)
            assert answer.code == 403 and "Set-Cookie" not in answer.headers and TOKEN not in answer.body.decode()
            assert "use the whole link" in answer.body.decode() and "по полной ссылке" in answer.body.decode()
        with pytest.raises(HTTPClientError, match="403"):
            await server.connect(token="")
        answer = await server.get(f"/?token={TOKEN}")
        cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
        assert (answer.code, answer.headers["Location"]) == (302, "/") and {"HttpOnly", "SameSite=Lax"} < {*attributes}
        assert (await server.get("/", Cookie=cookie)).code == 200
        assert (await server.get("/", Cookie=f"{cookie}x")).code == 403
        assert (await server.connect(token="", Cookie=cookie, Origin=f"http://{server.host}")).ids("way")
        for origin in ("http://127.0.0.1:1", "http://another.test", "null"):
            with pytest.raises(HTTPClientError, match="403"):
                await server.connect(token="", Cookie=cookie, Origin=origin)
        assert len(server.sessions) == 1 and TOKEN not in caplog.text


@in_a_loop
async def test_it_serves_only_its_own_files_with_its_own_types(monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_, **__: ("text/plain", None))
    (Workspace.current().folder / "private.css").write_text("private")
    async with serving() as server:
        cookie = (await server.get(f"/?token={TOKEN}")).headers["Set-Cookie"].split(";")[0]
        page = (await server.get("/", Cookie=cookie)).body.decode()
        assert set(re.findall(r'(?:href|src)="(.*?)"', page)) == {f"static/{name}" for name in STATIC_FILES}
        types = {name: (await server.get(f"/static/{name}", Cookie=cookie)).headers for name in STATIC_FILES}
        assert {
            (name.rpartition(".")[2], headers["Content-Type"].split(";")[0]) for name, headers in types.items()
        } == {
            ("js", "text/javascript"),
            ("css", "text/css"),
            ("svg", "image/svg+xml"),
        }
        for path in ("/private.css", "/static/private.css", "/static/..%2Fhandlers.py", "/static/../app.py"):
            assert (await server.get(path, Cookie=cookie)).code == 404


@pytest.mark.parametrize("route", ["home", "play", "play/first", "learn"])
@in_a_loop
async def test_a_first_page_is_under_250_kb(route):
    async with serving() as server:
        tab = await server.connect(route)
        files = sum(path.stat().st_size for path in STATIC_FILES.values())
        assert files + len(tab.received[0].encode()) < 250_000


@pytest.mark.parametrize("fault", ["malformed", "binary", "oversized"])
@in_a_loop
async def test_a_malformed_or_oversized_message_ends_its_connection_and_nothing_else(fault):
    async with serving() as server:
        tab, other = await server.connect("rules"), await server.connect()
        await tab.send(tab.input("search", "tax"))
        message = {"malformed": "{", "binary": b"\0", "oversized": tab.input("search", "x" * MAX_REQUEST_BYTES)}[fault]
        tab.socket.write_message(message, fault == "binary").add_done_callback(lambda written: written.exception())
        assert await tab.socket.read_message() is None
        await other.send(other.input("place-workshop"))
        assert other.status["route"] == "editor"
        assert (await server.connect(session=tab.session)).node("search")["value"] == "tax"


@in_a_loop
async def test_a_tab_comes_back_to_its_own_app_and_an_unknown_one_gets_a_new_app_at_its_route():
    async with serving() as server:
        first = await server.connect("agreement")
        await first.send(first.input("set-gift", "twenty"))
        await server.disconnect(first)
        again = await server.connect("agreement", first.session)
        assert again.session == first.session and again.node("set-gift")["value"] == "twenty"
        assert "twenty" in again.node("alert")["value"]
        stranger = await server.connect("agreement", "forgotten")
        assert stranger.session not in ("forgotten", first.session) and stranger.node("set-gift")["value"] == "20"
        await stranger.send(stranger.input("to-ru"))
        await again.send(again.request(kind="ping"))
        assert (again.status["lang"], (await server.connect()).status["lang"]) == ("en", "ru")


@in_a_loop
async def test_a_reload_lists_the_files_afresh_and_hides_a_shared_hand_and_a_reconnection_changes_nothing():
    async with serving() as server:
        files = await server.connect("files")
        Edition.short().save("ours.toml")
        assert not (await server.connect("files", files.session, mode="reconnect")).ids("download-boxes")
        assert (await server.connect("files", files.session)).ids("download-boxes")
        game = Game(["Ann", "Bob"], seed=1)
        game.play("tver")
        game.play("pskov")
        Workspace.current().autosaves.create().write(game, SaveMetadata(bots=[None, None]))
        table = await server.connect()
        for name in ("resume", "unlock"):
            click(table.app, name)
        assert (await server.connect("play", table.session, mode="reconnect")).ids("card")
        assert not (await server.connect("play", table.session)).ids("card") and find_all(table.app, "unlock")


@in_a_loop
async def test_a_bots_move_reaches_the_page_unasked():
    async with serving() as server:
        tab = await server.connect("play/first")
        match = match_of(tab.app)
        match.pace = 0
        while not match.waits_for_person:
            await tab.read()
        move(tab.app)
        made = len(match.game.moves)
        while not any(f'data-moves="{made + 1}"' in str(node.get("value")) for node in tab.nodes.values()):
            match.animation_delay = 0
            await tab.read()
        assert tab.requests == 0


@in_a_loop
async def test_a_game_that_is_resumed_on_a_second_page_is_the_same_game_and_outlives_the_first_page():
    async with serving() as server:
        first = await server.connect("play/first")
        match = match_of(first.app)

        async def wait_for_person():
            while not match.waits_for_person:
                match.pace = match.animation_delay = 0
                await asyncio.sleep(0.01)

        await wait_for_person()
        move(first.app)
        await wait_for_person()
        second = await server.connect()
        click(second.app, "resume")
        assert match_of(second.app) is match
        server.sessions._close(server.sessions._sessions[first.session])
        for _ in range(3):
            move(second.app)
            await wait_for_person()
        (saved,) = Workspace.current().autosaves.recent()
        assert saved.move_count == len(table_in(second.app).game.moves) > 6
    assert not match.is_running_in(saved.path)


@in_a_loop
async def test_idle_sessions_are_limited_in_number_and_age_and_leave_nothing_behind(monkeypatch):
    monkeypatch.setattr(sessions, "MAX_IDLE_SESSIONS", 2)
    async with serving() as server:
        staying = await server.connect()
        tabs = [await server.connect("play/first") for _ in range(4)]
        for tab in tabs:
            await server.disconnect(tab)
        assert set(server.sessions._sessions) == {staying.session, tabs[2].session, tabs[3].session}
        monkeypatch.setattr(sessions, "IDLE_SECONDS", 0)
        for tab in tabs[2:]:
            await server.disconnect(await server.connect(session=tab.session))
        while len(server.sessions) > 1:
            await asyncio.sleep(0.005)
        pages = [weakref.ref(tab.app.widget) for tab in tabs]
        del tabs, tab
        await asyncio.sleep(0.05)  # for the cancelled bots' tasks to end
        gc.collect()
        assert [page() for page in pages] == [None] * 4 and not staying.app.tools.closed


def test_it_listens_on_the_loopback_and_on_the_next_port_if_the_usual_one_is_taken():
    with socket.create_server((network.LOOPBACK, 0)) as taken:
        port = taken.getsockname()[1]
        (bound,) = network.listen("", None, [port, 0])
        with bound:
            assert bound.getsockname()[0] == "127.0.0.1" and bound.getsockname()[1] != port
        with pytest.raises(DynastyError, match=f"Port {port} is in use"):
            network.listen(network.LOOPBACK, port)
    with pytest.raises(DynastyError, match="no port 70000"):
        network.listen(network.LOOPBACK, 70_000)


def test_an_address_that_is_not_this_computers_is_named(monkeypatch):
    def refuse(*_):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(network, "bind_sockets", refuse)
    with pytest.raises(DynastyError, match="no address “my-laptop”"):
        network.listen("my-laptop", None)


def test_a_server_on_every_network_gives_a_link_for_each_that_is_up(monkeypatch):
    interfaces = {"lo": "127.0.0.1", "wifi": "192.0.2.7", "cable": "192.0.2.8", "unplugged": "169.254.3.4"}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in interfaces.items()}
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        network.psutil, "net_if_stats", lambda: {n: SimpleNamespace(isup=n != "cable") for n in addresses}
    )
    assert network.list_origins("0.0.0.0", 80) == ["http://127.0.0.1:80", "http://192.0.2.7:80"]
    assert network.list_origins("::1", 80) == ["http://[::1]:80"]
