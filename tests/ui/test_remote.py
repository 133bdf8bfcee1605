"""The app on a plain page: what is sent to it, and what its requests can do."""

import ast
import base64
import json
import re

import ipywidgets as w
import pytest
from clicks import click, find, find_all, move, words
from helpers import ROOT, SAMPLES
from remote_page import RemotePage

from dynasty_nb import ui
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.ui.panels.app.tabs import PLACES, TABS
from dynasty_nb.ui.remote import PAGE_FILES, AppPage, MalformedRequestError, nodes
from dynasty_nb.ui.remote.mirror import Mirror
from dynasty_nb.ui.widgets import HIDDEN, set_visible
from dynasty_nb.workspace import Workspace


class Page(RemotePage):
    def __init__(self, app=None, route=""):
        super().__init__()
        self.app = app or ui.app()
        self.app.navigate(route or self.app.route)
        self.link = AppPage(self.app, bool)
        self.refresh()

    def refresh(self):
        self.apply(self.link.update())

    def send(self, request):
        self.link.receive(request)
        self.refresh()


def all_widgets(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from all_widgets(child)


def test_the_source_of_the_panels_names_no_kind_of_widget_that_a_page_cannot_draw():
    used = set()
    for path in (ROOT / "dynasty_nb/ui").rglob("*.py"):
        for part in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assert not (isinstance(part, ast.ImportFrom) and "ipywidgets" in (part.module or "")), path
            if isinstance(part, ast.Attribute) and getattr(part.value, "id", "") == "w":
                used.add(getattr(w, part.attr))
    views = {
        kind._view_name.default_value for kind in used if issubclass(kind, w.DOMWidget) and kind is not w.DOMWidget
    }
    assert len(views) > 8 and views <= set(nodes.KINDS)
    script = PAGE_FILES["renderer.js"].read_text(encoding="utf-8")
    drawn = re.findall(r"(?m)^  (\w+)[(:]", script.split("const KINDS = {")[1].split("\n};")[0])
    assert set(drawn) == {"hidden", *(kind.name for kind in nodes.KINDS.values())}


def test_no_tab_sets_a_trait_that_a_page_would_leave_out():
    app = ui.app()
    for tab in TABS:
        app.navigate(tab)
    app.navigate("play/first")
    harmless = {"layout", "style", "children", "indent", "icon", "readout", "_esm", "_anywidget_id"}
    harmless |= {"continuous_update"}  # a slider on a page sends only its last value
    for widget in all_widgets(app.widget):
        drawn = {*nodes.COMMON_TRAITS, *nodes.KINDS[widget._view_name].traits, *harmless}
        changed = {name for name in widget.keys if getattr(widget, name) != widget.trait_defaults(name)}
        assert {name for name in changed - drawn if not name.startswith(("_model", "_view"))} == set(), widget


@pytest.mark.parametrize("widget", [w.Password, w.VBox, w.FloatText, w.ToggleButtons, w.Output])
def test_another_kind_of_widget_is_an_error_and_not_a_blank(widget):
    with pytest.raises(TypeError, match=widget.__name__):
        Mirror(w.Box([widget()]), bool).update()


def test_no_stylesheet_or_script_depends_on_the_has_selector():
    files = [path for ending in ("css", "js", "html", "py") for path in (ROOT / "dynasty_nb").rglob(f"*.{ending}")]
    assert [path.name for path in files if ":has(" in path.read_text(encoding="utf-8")] == []


def test_what_may_not_be_selected_says_so_to_safari_too():
    files = [path for ending in ("css", "html") for path in (ROOT / "dynasty_nb").rglob(f"*.{ending}")]
    rules = [rule for path in files for rule in path.read_text(encoding="utf-8").split("}") if "user-select" in rule]
    assert [rule for rule in rules if "-webkit-user-select" not in rule] == []
    assert any(".dy-tipped" in rule and "-webkit-touch-callout: none" in rule for rule in rules)


def test_updates_add_up_to_what_a_new_page_is_sent_and_hold_only_what_changed():
    page = Page(route="play/first")
    for step in range(25):
        move(page.app) if step % 6 else page.app.navigate("referee")
        page.refresh()
        assert page.nodes == Page(page.app).nodes
        page.app.navigate("play")
    page.refresh()
    page.refresh()
    assert page.link.update() is None
    click(page.app, "undo")
    page.refresh()
    assert len(page.received[-1]) < len(page.received[0]) / 2


def test_a_change_wakes_the_page_until_it_is_closed():
    calls = []
    mirror = Mirror(w.Box([text := w.HTML()]), lambda: calls.append(1))
    mirror.update()
    text.value = "new"
    assert calls and [node["value"] for node in mirror.update()["nodes"].values()] == ["new"]
    mirror.close()
    calls.clear()
    text.value = "newer"
    assert not calls


def test_a_closed_tab_is_not_sent_and_takes_no_input():
    page = Page(route="rules")
    page.send(page.input("search", "a private question"))
    stale = page.input("search", "another")
    page.send(page.request(kind="route", route="home"))
    page.send(stale)
    assert "a private question" not in Page(page.app).received[0]
    page.send(page.input("place-rules"))
    assert page.node("search")["value"] == "a private question"


class Buttons:
    def __init__(self):
        self.pressed = []
        self.button = w.Button(description="Pass")
        self.button.on_click(lambda button: self.pressed.append(button.description))
        self.list = w.Dropdown(options=["a", "b"])
        self.box = w.Box([self.button, self.list])
        self.mirror = Mirror(w.Box([self.box]), bool)
        update = self.mirror.update()
        self.seen = update["serial"]
        self.ids = {node["kind"]: id for id, node in update["nodes"].items()}

    def press(self):
        self.mirror.enter(self.ids["button"], None, self.seen)


@pytest.mark.parametrize("is_sent", [False, True])
@pytest.mark.parametrize(
    "change",
    [
        lambda shown: set_visible(shown.button, False),
        lambda shown: set_visible(shown.box, False),
        lambda shown: setattr(shown.button, "disabled", True),
        lambda shown: setattr(shown.box, "children", ()),
        lambda shown: setattr(shown.button, "description", "Pay 200"),
    ],
)
def test_a_click_on_a_button_that_has_changed_since_it_was_drawn_does_nothing(change, is_sent):
    shown = Buttons()
    change(shown)
    if is_sent:
        shown.mirror.update()
    shown.press()
    assert shown.pressed == []


def test_a_quick_second_click_counts_and_so_does_one_after_a_change_of_looks():
    shown = Buttons()
    shown.button.on_click(lambda button: setattr(button, "description", f"{len(shown.pressed)} cards"))
    for _ in range(2):
        shown.button.add_class(f"dy-{len(shown.pressed)}")
        shown.mirror.update()
        shown.press()
        shown.mirror.update()
    assert shown.pressed == ["Pass", "1 cards"]


def test_a_choice_from_a_list_that_has_changed_is_ignored():
    shown = Buttons()
    shown.list.options = ["c", "d"]
    now = shown.mirror.update()["serial"]
    shown.mirror.enter(shown.ids["dropdown"], 1, shown.seen)
    assert shown.list.value != "d"
    shown.mirror.enter(shown.ids["dropdown"], 1, now)
    assert shown.list.value == "d"


def test_a_page_cannot_press_a_hidden_button_or_another_pages():
    ours, theirs = Page(route="play/first"), Page(route="home")
    hidden = [id for id, node in ours.nodes.items() if HIDDEN in node["dom_classes"]]
    before = dict(ours.nodes)
    for id in [*hidden, max(ours.nodes) + 1, -1, 10**30]:
        ours.send(ours.request(kind="input", id=id, value=None))
    assert len(hidden) > 5 and ours.nodes == before
    ours.send(ours.request(kind="input", id=theirs.id("place-rules"), value=None))  # each page counts its own ids
    assert theirs.app.route == "home"


@pytest.mark.parametrize(
    ("route", "name", "value"),
    [
        ("home", "place-rules", "text"),
        ("home", "picture", "<script>"),
        ("home", "top", None),
        ("rules", "search", None),
        ("rules", "search", ["a"]),
        ("agreement", "set-raising", 99),
        ("agreement", "set-raising", -1),
        ("agreement", "set-raising", True),
        ("agreement", "shelf-trumps", "yes"),
        ("files", "upload", []),
        ("files", "upload", [{"name": "a.toml", "content": "not base64!"}]),
        ("files", "upload", [{"name": 1, "content": ""}]),
        ("editor", "pointer", {"path": [], "is_on_city": False}),
        ("editor", "pointer", {"path": [[0.5, "x"]], "is_on_city": False}),
        ("editor", "pointer", {"path": [[0.5, 1e308]], "is_on_city": False}),
    ],
)
def test_a_value_that_the_renderer_would_not_send_is_refused(route, name, value):
    page = Page(route=route)
    with pytest.raises(MalformedRequestError):
        page.send(page.input(name, value))
    assert Page(page.app).nodes == page.nodes


def test_a_message_that_is_not_a_request_is_refused():
    page = Page()
    texts = ["", "{", "[]", "null", b"\xff", "[" * 100_000, '{"kind": "ping"}', page.request(kind="run", code="1")]
    texts += [page.request(kind="route", route="\ud800"), page.request(kind="language", lang="de")]
    texts += [page.request(kind="input", id="1", value=None), page.request(kind="input", id=1, value=float("nan"))]
    for text in texts:
        with pytest.raises(MalformedRequestError):
            page.send(text)
    page.send(page.request(kind="ping"))
    assert page.status["handled"] == page.requests


def test_each_kind_of_input_reaches_its_panel():
    page = Page(route="agreement")
    page.send(page.input("set-start_coins", "1.000"))
    assert "1.000" in words(page.app, "alert") and page.node("set-start_coins")["value"] == "1.000"
    page.send(page.input("set-start_coins", "450"))
    page.send(page.input("set-raising", SWITCHES["raising"].index("auction")))
    page.send(page.input("shelf-trumps", True))
    page.send(page.input("save"))
    rules = Workspace.current().agreement().read_rules()
    assert (rules.start_coins, rules.raising, [extra.id for extra in rules.extras]) == (
        450,
        "auction",
        ["shelf.trumps"],
    )
    page.send(page.request(kind="route", route="files"))
    content = (SAMPLES / "edition-1.xlsx").read_bytes()
    page.send(page.input("upload", [{"name": "Наш.xlsx", "content": base64.b64encode(content).decode()}]))
    assert (Workspace.current().folder / "Наш.xlsx").read_bytes() == content
    page.send(page.request(kind="too_big"))
    assert "over the limit of 5 MB" in words(page.app, "alert")
    page.send(page.input("upload", [{"name": "agreement.toml", "content": base64.b64encode(b"gift = 5").decode()}]))
    assert not words(page.app, "alert")


def test_an_update_is_valid_utf_8_even_if_a_files_name_is_not():
    page = Page(route="rules")
    find(page.app, "search").value = "a\udcffb"
    assert "a?b" in json.dumps(json.loads(page.link.update().encode()))


def test_there_are_four_places_and_every_route_leads_to_its_tab():
    page = Page()
    assert [page.node(f"place-{place}")["description"] for place in PLACES] == ["Learn", "Play", "Rules", "Workshop"]
    assert sorted(TABS) == sorted(["home", *(tab for tabs in PLACES.values() for tab in tabs)])
    routes = {tab: tab for tab in TABS} | {"learn/tax": "learn", "workshop": "files", "nowhere": "home"}
    for route, tab in routes.items():
        page.send(page.request(kind="route", route=route))
        chosen = {name for id in page.ids("chosen") for name in page.nodes[id]["dom_classes"]}
        assert page.status["route"] == tab and not words(page.app, "alert")
        assert [place for place in PLACES if f"dy-place-{place}" in chosen] == [p for p in PLACES if tab in PLACES[p]]


def test_a_place_reopens_at_its_last_tab_and_the_title_follows_the_language():
    page = Page(route="referee")
    for name in ("place-rules", "place-play", "to-ru"):
        page.send(page.input(name))
    assert [page.status[name] for name in ("route", "lang", "title")] == ["referee", "ru", "Судья · Династия"]


def test_a_closed_tab_does_no_work_when_files_change_and_catches_up_when_it_is_opened(monkeypatch):
    app = ui.app()
    front = app._pages["home"].panel.tools
    refreshes = []
    monkeypatch.setattr(front, "_refresh", lambda refresh=front._refresh: refreshes.append(refresh()))
    app.navigate("play/first")
    for _ in range(3):
        move(app)
    assert not refreshes
    app.navigate("home")
    assert len(refreshes) == 1 and find_all(app, "resume")
