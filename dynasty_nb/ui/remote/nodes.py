"""The kinds of widget that a plain page can show: the JSON that describes each, and the requests that each accepts."""

from __future__ import annotations

import base64
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import ipywidgets as w

Node = dict[str, Any]  # JSON, whose fields depend on its "kind"


class Kind(NamedTuple):
    """The `name` of a kind in renderer.js, and the `traits` that the renderer draws."""

    name: str
    traits: tuple[str, ...] = ()


COMMON_TRAITS = ("_dom_classes", "tooltip", "tabbable")
_LIST_TRAITS = ("_options_labels", "index", "disabled")
_TEXT_TRAITS = ("value", "placeholder", "continuous_update", "disabled")
KINDS = {  # by the name of ipywidgets' own view, which tells a `Text` from its subclass `Password`
    "BoxView": Kind("box"),
    "HTMLView": Kind("html", ("value",)),
    "ButtonView": Kind("button", ("description", "disabled")),
    "DropdownView": Kind("dropdown", _LIST_TRAITS),
    "SelectView": Kind("select", (*_LIST_TRAITS, "rows")),
    "TextView": Kind("text", _TEXT_TRAITS),
    "TextareaView": Kind("textarea", (*_TEXT_TRAITS, "rows")),
    "CheckboxView": Kind("checkbox", ("value", "description", "disabled")),
    "IntSliderView": Kind("slider", ("value", "min", "max", "disabled")),
    "ProgressView": Kind("progress", ("value", "max")),
    "FileUploadView": Kind("upload", ("description", "multiple", "disabled")),
    "AnyView": Kind("script", ("job",)),
}


def describe(widget: w.DOMWidget) -> Node:
    """The widget's own node, without its layout and children. Raises `TypeError` for a kind that no page can draw."""
    if widget._view_name not in KINDS:
        raise TypeError(f"A page cannot draw a {type(widget).__name__}. Add its kind to nodes.py and renderer.js.")
    kind = KINDS[widget._view_name]
    state = widget.get_state([*COMMON_TRAITS, *kind.traits])
    return {"kind": kind.name} | {name.lstrip("_"): value for name, value in state.items() if value is not None}


def describe_layout(layout: w.Layout) -> Node:
    """The CSS properties that a layout sets."""
    state = layout.get_state()
    return {name.replace("_", "-"): value for name, value in state.items() if value and not name.startswith("_")}


def _decode_file(file: object) -> dict[str, object]:
    match file:
        case {"name": str(name), "content": str(encoded)}:
            content = memoryview(base64.b64decode(encoded, validate=True))
            return {"name": name, "type": "", "size": len(content), "content": content, "last_modified": 0}
    raise ValueError("not a file")


def find_action(widget: w.DOMWidget, node: Node, value: object) -> Callable[[], object]:
    """What the user's entering `value` does to the widget that was drawn as `node`. A button's value is None.

    Raises `ValueError` for a value that the renderer could not have sent.
    """
    match node["kind"], value:
        case "button", None:
            return partial(widget.click)
        case ("text" | "textarea", str()) | ("checkbox", bool()):
            return partial(widget.set_state, {"value": value})
        case "slider", int(number) if type(number) is int and node["min"] <= number <= node["max"]:
            return partial(widget.set_state, {"value": number})
        case "dropdown" | "select", int(index) if type(index) is int and 0 <= index < len(node["options_labels"]):
            return partial(widget.set_state, {"index": index})
        case "upload", [_, *more] as files if node["multiple"] or not more:
            return partial(widget.set_state, {"value": [_decode_file(file) for file in files]})
        case "script", _:
            return partial(widget.receive, widget.check_message(value))
    raise ValueError(f"not a value of a {node['kind']}")
