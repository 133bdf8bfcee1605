"""Uses a panel's widgets as a user would: only what is visible can be found."""

import html
import re

import ipywidgets as w
from ipywidgets.widgets import widget as registry


def _visible(widget):
    if "dy-hidden" not in widget._dom_classes:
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


def click(panel, name, label=""):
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
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", re.sub(r"</div>|<br>", " ", source))).split())


def live_widgets():
    return len(registry._instances)


def finish(table):
    while not table.game.over:
        (find_all(table, "unlock") or find_all(table, "target") or find_all(table, "legal"))[0].click()
        assert not words(table, "alert")
