"""Uses a panel's widgets as a user would: only what is visible can be found."""

import html
import re
from contextlib import contextmanager
from unittest.mock import patch

import ipywidgets as w
from ipywidgets.widgets import widget as registry

from dynasty_nb.ui.panels.app.tabs import PLACES
from dynasty_nb.ui.panels.table.match_panel import MatchPanel
from dynasty_nb.ui.widgets.panel import PanelSlot


def _visible(widget):
    if not {"dy-hidden", "dy-asset", "dy-lost"} & set(widget._dom_classes):
        yield widget
        for child in getattr(widget, "children", ()):
            yield from _visible(child)


def find_all(panel, name, label=""):
    found = [each for each in _visible(panel.widget) if f"dy-{name}" in each._dom_classes]
    return [each for each in found if not label or label in f"{each.description} {each.tooltip}"]


def find(panel, name, label=""):
    found = find_all(panel, name, label)
    assert found, f"no visible {name} {label}; the panel says: {words(panel)[:600]}"
    return found[0]


def table_in(panel):
    """The first game that is open in a panel, or in any panel within it."""
    if isinstance(panel, MatchPanel):
        return panel
    parts = [*vars(panel).values(), *getattr(panel, "_pages", {}).values()]
    inner = (table_in(slot.panel) for slot in parts if isinstance(slot, PanelSlot) and slot.panel)
    return next(filter(None, inner), None)


def match_of(panel):
    return table_in(panel)._model.match


def client_of(panel):
    return table_in(panel)._model.client


def click(panel, name, label=""):
    """Presses a button. For one of the app's tabs, such as "tab-referee", it first opens the tab's place."""
    if name.startswith("tab-") and not find_all(panel, name):
        place = next(place for place, tabs in PLACES.items() if name.removeprefix("tab-") in tabs)
        click(panel, f"place-{place}")
    button = find(panel, name, label)
    assert not button.disabled
    button.click()


def pick(panel, name, label):
    control = find(panel, name)
    control.index = next(at for at, option in enumerate(control._options_labels) if label in option)


def markup(panel):
    return " ".join(each.value for each in _visible(panel.widget) if isinstance(each, w.HTML))


def words(panel, name=None):
    source = markup(panel) if name is None else " ".join(each.value for each in find_all(panel, name))
    return " ".join(
        html.unescape(
            re.sub(r"<[^>]+>", "", re.sub(r"</div>|<br>|</span><span class=.dy-why.>|</text>|</title>", " ", source))
        ).split()
    )


def live_widgets():
    return len(registry._instances)


def twice(panel, name, label=""):
    """Selects a card or a target, and plays it."""
    button = find(panel, name, label)
    button.click()
    button.click()


def new_game(table):
    click(table, "more")
    click(table, "new_game")


def legal_cards(panel):
    cards = find_all(panel, "card") if find_all(panel, "playing") else []
    return [card for card in cards if "dy-refused" not in card._dom_classes]


def lit_cities(panel):
    return [find(panel, f"city-{at}") for at in re.findall(r"dy-lit-(\d+)", markup(panel))]


def move(table):
    """Makes the first move on offer, or shows the next player's cards. Cities are clicked on the map."""
    if one_click := find_all(table, "unlock") or find_all(table, "offer"):
        one_click[0].click()
    elif two_clicks := lit_cities(table) or legal_cards(table) or find_all(table, "option"):
        two_clicks[0].click()
        two_clicks[0].click()
    else:
        find(table, "target-list").index = 1
        click(table, "confirm")


def moves(table, count):
    for _ in range(count):
        move(table)
    return table


def offers(panel):
    return [button.description.split("\n") for button in find_all(panel, "offer")]


def finish(table):
    while not table.game.over:
        move(table)
        assert not words(table, "alert")
    return table


@contextmanager
def sent_to_browser():
    """Yields a list of all that widgets send meanwhile, as text: their first states, and every change."""
    messages = []
    opening, sending = w.Widget.open, w.Widget._send

    def open_widget(widget):
        opening(widget)
        messages.append(str(widget.get_state()))

    def send(widget, message, buffers=None):
        messages.append(str(message))
        sending(widget, message, buffers)

    with patch.object(w.Widget, "open", open_widget), patch.object(w.Widget, "_send", send):
        yield messages
