"""Keeps one page's copy of a tree of widgets up to date, and applies that page's input to the widgets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

import ipywidgets as w

from ...match.jobs import Callback
from ..widgets import HIDDEN, is_hidden
from .nodes import Node, describe, describe_layout, find_action

_HIDDEN_NODE: Node = {"kind": "hidden", "dom_classes": (HIDDEN,)}  # keeps its place among its siblings, for CSS


class MalformedRequestError(Exception):
    """A message that the renderer would never send."""


class _Shown(NamedTuple):
    widget: w.DOMWidget
    node: Node
    click_scope: object = None  # see `expire_pending_clicks`


@dataclass
class _WidgetIds:
    """The ids in one tree: never reused, and the same after a reconnect. They tell nothing of other people's pages."""

    _ids: WeakKeyDictionary[w.Widget, int] = field(default_factory=WeakKeyDictionary)
    _unused: Iterator[int] = field(default_factory=lambda: count(1))

    def get(self, widget: w.Widget) -> int:
        if widget not in self._ids:
            self._ids[widget] = next(self._unused)
        return self._ids[widget]


_ids_by_root: WeakKeyDictionary[w.Widget, _WidgetIds] = WeakKeyDictionary()


class Mirror:
    """One page's view of `root`. `on_change` is called, in any thread, when there may be a new `update`."""

    def __init__(self, root: w.DOMWidget, on_change: Callback) -> None:
        self._root = root
        self._ids = _ids_by_root.setdefault(root, _WidgetIds())
        self._on_change = on_change
        self._watched: set[w.Widget] = set()
        self._descriptions: dict[w.Widget, Node] = {}  # of the watched widgets that have not changed
        self._sent: dict[int, _Shown] = {}
        self._serial = 0  # of the last update
        self._drawn_since: dict[int, int] = {}  # the update that gave each widget its present meaning
        self._has_new_input = False

    def _on_widget_change(self, change: dict[str, w.Widget]) -> None:
        self._descriptions.pop(change["owner"], None)
        self._on_change()

    def _describe(self, widget: w.Widget, function: Callable[[w.Widget], Node]) -> Node:
        if widget not in self._descriptions:
            self._descriptions[widget] = function(widget)
        return self._descriptions[widget]

    def _watch_only(self, widgets: set[w.Widget]) -> None:
        for widget in widgets - self._watched:
            widget.observe(self._on_widget_change)
        for widget in self._watched - widgets:
            widget.unobserve(self._on_widget_change)
            self._descriptions.pop(widget, None)
        self._watched = widgets

    def _walk(self) -> dict[int, _Shown]:
        """The widgets as they are now, without what is inside the hidden ones."""
        found = {}
        widgets = [self._root]
        layouts = set()
        inherited_scopes: dict[w.Widget, object] = {}
        for widget in widgets:
            scope = getattr(widget, "click_scope", inherited_scopes.get(widget))
            if is_hidden(widget):
                node = _HIDDEN_NODE
            else:
                layouts.add(widget.layout)
                node = self._describe(widget, describe)
                if style := self._describe(widget.layout, describe_layout):
                    node = node | {"style": style}
                if node["kind"] == "box":
                    node = node | {"children": [self._ids.get(child) for child in widget.children]}
                    widgets += widget.children
                    inherited_scopes |= dict.fromkeys(widget.children, scope)
            found[self._ids.get(widget)] = _Shown(widget, node, scope)
        self._watch_only({*widgets, *layouts})
        return found

    def _changes_meaning(self, old: _Shown, new: _Shown) -> bool:
        """Whether input for the widget in its `old` state would do something else in the `new` one.

        A button that the page's own input has relabelled still takes a quick second click, as it does in a notebook.
        """
        names = ("kind", "options_labels", "max", *(() if self._has_new_input else ("description",)))
        return old.click_scope is not new.click_scope or any(old.node.get(name) != new.node.get(name) for name in names)

    def update(self) -> Node:
        """Returns the `nodes` that have changed since the last update, and the ids of those that are `gone`."""
        now = self._walk()
        self._serial += 1
        nodes = {}
        for id, shown in now.items():
            old = self._sent.get(id)
            if old is None or old.node != shown.node:
                nodes[id] = shown.node
            if old is None or (old != shown and self._changes_meaning(old, shown)):
                self._drawn_since[id] = self._serial
        gone = sorted(self._sent.keys() - now.keys())
        for id in gone:
            del self._drawn_since[id]
        self._sent = now
        self._has_new_input = False
        return {"serial": self._serial, "root": self._ids.get(self._root), "nodes": nodes, "gone": gone}

    def enter(self, id: int, value: object, seen: int) -> None:
        """Applies the user's input to a widget, unless it is no longer what the page showed after the update `seen`."""
        now = self._walk().get(id)
        if now is None or id not in self._sent or self._drawn_since[id] > seen:
            return
        if now.node is _HIDDEN_NODE or now.node.get("disabled") or self._changes_meaning(self._sent[id], now):
            return
        try:
            action = find_action(now.widget, now.node, value)
        except ValueError as failure:
            raise MalformedRequestError(str(failure)) from None
        self._has_new_input = True
        action()

    def close(self) -> None:
        """Stops following the widgets. They stay open."""
        self._watch_only(set())
        self._sent = {}
