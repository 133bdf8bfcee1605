"""A guest's or a host's browser, as a room's server sees it: a cookie and a websocket, on the loopback."""

import html
import json
import re
import socket
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import websocket
from remote_page import RemotePage

from dynasty_nb import host
from dynasty_nb.server.rooms import handlers, limits


def fetch(url, **headers):
    """The response, with its `text`. It follows no redirect."""
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    connection = HTTPConnection(parts.netloc, timeout=20)
    connection.request("GET", parts._replace(scheme="", netloc="").geturl(), headers=headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.005)
    return found


def lift_rate_limit(monkeypatch):
    """Tests click much faster than people, and a `Device` answers the server's pings only while it reads."""
    monkeypatch.setattr(handlers, "PING_SECONDS", 600)
    monkeypatch.setattr(limits, "BURST_SECONDS", 10**6)


class Device(RemotePage):
    """Every method first takes in what the server has sent. `received` has all of it, from every connection."""

    def __init__(self, link, languages="en-GB", route="", cookie=None):
        super().__init__()
        self.link, self.languages, self.route = link.partition("?")[0], languages, route
        self.cookie = fetch(link).getheader("Set-Cookie").split(";")[0] if cookie is None else cookie
        self.connect()

    def connect(self, **options):
        url = f"ws{self.link[4:]}socket?languages={self.languages}&route={self.route}"
        # A socket of our own, as the library would set options that Wine lacks.
        options["socket"] = plain = socket.create_connection(("127.0.0.1", urlsplit(url).port), 30)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = websocket.create_connection(url, 30, cookie=self.cookie, skip_utf8_validation=True, **options)
        self.nodes, self.requests = {}, 0
        self.socket.recv()
        self.read()
        return self

    def disconnect(self):
        self.socket.close(timeout=5)

    def read(self):
        text = self.socket.recv()
        assert text, "the server has closed the connection"
        self.apply(text)

    def read_to_end(self):
        """Returns the code with which the server closes the connection."""
        while (frame := self.socket.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
            self.apply(frame[1].decode())
        return int.from_bytes(frame[1][:2])

    def send(self, request):
        self.socket.send(request)
        while self.status["handled"] < json.loads(request)["number"]:
            self.read()
        return self

    def sync(self):
        return self.send(self.request(kind="ping"))

    def has(self, name):
        return bool(self.sync().ids(name))

    def press(self, name, value=None):
        return self.send(self.sync().input(name, value))

    def pick(self, name, label):
        labels = self.sync().node(name)["options_labels"]
        return self.press(name, next(at for at, each in enumerate(labels) if label in each))

    def words(self, name=None):
        self.sync()
        nodes = self.nodes.values() if name is None else map(self.nodes.get, self.ids(name))
        shown = (node for node in nodes if not str(node.get("value")).startswith("<style"))
        markup = " ".join(str(node.get("description") or node.get("value") or "") for node in shown)
        return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())

    def sit(self, name, seat):
        return self.press("own-name", name).press(f"sit-{seat}")

    def watch(self, name):
        return self.press("own-name", name).press("watch")

    def join(self, name):
        return self.press("own-name", name).press("join")

    def choose(self, name, label):
        """Presses the one of these buttons that has this label."""
        button = next(id for id in self.sync().ids(name) if self.nodes[id]["description"].rstrip("✓") == label)
        return self.send(self.request(kind="input", id=button, value=None))

    def _markup(self):
        return " ".join(node["value"] for node in self.nodes.values() if node["kind"] == "html")

    @property
    def hand(self):
        return sorted(self.nodes[id]["description"] for id in self.sync().ids("card"))

    @property
    def is_to_move(self):
        return "data-title=" in self.sync()._markup()

    @property
    def moves_shown(self):
        return int(re.search(r'data-moves="(\d+)"', self.node("status")["value"])[1])

    def find_move(self, label=""):
        """The id of a button that plays a move at its second click, or an offer's at the first."""
        self.sync()
        cities = [self.id(f"city-{at}") for at in re.findall(r'class="[^"]*dy-lit-(\d+)', self._markup())]
        cards = [id for id in self.ids("card") if self.ids("playing") and id not in self.ids("refused")]
        buttons = [*self.ids("offer"), *cities, *cards, *self.ids("option")]
        return next(id for id in buttons if label in self.nodes[id]["description"])

    def move(self, label=""):
        button = self.find_move(label)
        for _ in range(1 if button in self.ids("offer") else 2):
            self.send(self.request(kind="input", id=button, value=None))
        return self


class Party:
    """An open room, its host's page, and guests who have taken the first seats. Bots do not pause."""

    def __init__(self, players=3, *arguments, guests=("Olga", "Igor", "Anna"), start=True, **options):
        self.hosted = host(players, *arguments, **{"port": 0} | options)
        self.room = self.hosted._server.room
        self.room._store.workspace.preferences.update(pace=0)
        self.host = Device(self.room.host_link())
        self.guests = [Device(self.hosted.url).sit(name, seat) for seat, name in enumerate(guests)]
        if start:
            self.host.press("start")

    @property
    def game(self):
        return self.hosted.game

    def play(self, moves=10_000):
        """Lets the guests make so many moves, or finish the game."""
        for _ in range(moves):
            until(lambda: self.room.match.waits_for_person or self.game.over)
            if self.game.over:
                break
            self.guests[self.game.to_move].move()
        return self
