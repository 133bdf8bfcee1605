"""Number fields that keep exactly what was typed, so that an invalid value is reported and not silently changed."""

from __future__ import annotations

import ipywidgets as w
import traitlets

from ...engine import error
from ...engine.errors import MAX_NUMBER, format_value
from ...files.reading import float_unless_ambiguous
from .tools import PanelTools


def _format_value(value: object, _: object) -> str:
    return str(value).removesuffix(".0")


def _parse_value(typed: str, _: object) -> float | str:
    try:
        return float_unless_ambiguous(typed.strip())
    except ValueError:
        return typed


class NumberField(w.Text):  # type: ignore[misc]
    """A field whose value is a number, or else the text that was typed. `FloatText` would read "1.000" as 1."""

    value = traitlets.Any(0).tag(sync=True, to_json=_format_value, from_json=_parse_value)


def number_field(tools: PanelTools, value: float = 0, step: int = 1, name: str = "") -> NumberField:
    """Makes a field to read with `read_integer`. Unlike ipywidgets' own, it never rounds or clamps the input."""
    classes = ("dy-numeric", f"dy-step-{step}")  # panel.js turns these fields into number inputs
    field: NumberField = tools.make(NumberField, *classes, value=value, continuous_update=False, tooltip=name)
    return field


def whole_as_integer(value: object) -> object:
    """The value, with a whole number as an integer."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def control_value(control: w.ValueWidget) -> object:
    """A control's value, with a whole number as an integer."""
    return whole_as_integer(control.value)


def read_integer(field: NumberField, label: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    """Returns the field's value, checked by `check_integer`."""
    return check_integer(control_value(field), label, low, high)


def check_integer(value: object, label: str, low: int, high: int) -> int:
    """Returns an integer from `low` to `high`. For any other value, raises an error that names the field's `label`."""
    if label.startswith("«") and label.endswith("»"):  # a card's name, which the message puts in quotation marks itself
        label = label[1:-1]
    if not isinstance(value, int):
        raise error("field_empty" if value == "" else "field_not_whole", label=label, value=format_value(value))
    if not low <= value <= high:
        key, limit = ("field_too_low", low) if value < low else ("field_too_high", high)
        raise error(key, label=label, value=format_value(value), limit=limit)
    return value
