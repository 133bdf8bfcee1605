"""Fields for numbers, which change nothing that is typed in silence."""

from __future__ import annotations

from typing import Any

import ipywidgets as w

from ...engine.errors import MAX_NUMBER, brief, error


def number_field(value: float = 0, step: int = 1, name: str = "") -> w.FloatText:
    """Read it with `typed_number`. Sliders, bounded fields and integer fields change what is typed in silence."""
    return w.FloatText(value, step=step, continuous_update=False, tooltip=name)  # a screen reader says the tooltip


def entered_in(control: Any) -> Any:
    """A control's value, with a whole number as an integer."""
    return int(control.value) if isinstance(control.value, float) and control.value.is_integer() else control.value


def typed_number(field: w.FloatText, label: str, low: int = 0, high: int = MAX_NUMBER) -> int:
    return checked_entry(entered_in(field), label, low, high)


def checked_entry(value: object, label: str, low: int, high: int) -> int:
    if not isinstance(value, int):
        raise error("field_not_whole", label=label, value=value)
    if not low <= value <= high:
        key, limit = ("field_too_low", low) if value < low else ("field_too_high", high)
        raise error(key, label=label, value=brief(value), limit=limit)
    return value
