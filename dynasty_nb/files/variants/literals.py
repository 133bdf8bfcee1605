"""Writes plain data as Python."""

from __future__ import annotations

import json
import math
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

MAX_LINE_LENGTH = 100


def format_scalar(value: object) -> str | None:
    """A number, a string or the like as code. None for any other value."""
    if type(value) is str and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    if type(value) is float and not math.isfinite(value):
        return f'float("{value}")'
    return repr(value) if value is None or type(value) in (bool, int, float, str, bytes, range) else None


def format_items(opening: str, items: Sequence[str], closing: str) -> str:
    """The items between brackets: on one line if they are short, and otherwise one to a line."""
    line = opening + ", ".join(items) + closing
    if len(line) <= MAX_LINE_LENGTH:
        return line
    return "\n".join([opening, *(f"    {item}," for item in items), closing])


def format_collection(value: Any, write: Callable[[object], str]) -> str | None:
    """A list, a dictionary or the like as code, in which `write` gives each item. None for any other value."""
    kind = type(value)
    if kind is list:
        return format_items("[", [write(item) for item in value], "]")
    if kind is tuple:
        return f"({write(value[0])},)" if len(value) == 1 else format_items("(", [write(item) for item in value], ")")
    if kind in (set, frozenset):
        items = [write(item) for item in value]
        # Strings come in another order in each process, and the same rules should give the same file.
        text = format_items("{", sorted(items) if any(isinstance(item, str) for item in value) else items, "}")
        return text if kind is set and value else f"{write(kind)}({text if value else ''})"
    if kind in (dict, Counter, OrderedDict, defaultdict):
        text = format_items("{", [f"{write(key)}: {write(item)}" for key, item in value.items()], "}")
        factory = f"{write(value.default_factory)}, " if kind is defaultdict else ""
        return text if kind is dict else f"{write(kind)}({factory}{text})"
    return f'{write(kind)}("{value}")' if kind in (Fraction, Decimal) else None
