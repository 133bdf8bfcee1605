"""Stores rules' memory and marks as Python literals, since JSON has no sets, no tuples and only text keys."""

from __future__ import annotations

import ast
from contextlib import suppress
from typing import Any

from ..engine import Card

MAX_LITERAL_LENGTH = 100_000


def parse_literal(literal: object) -> dict[Any, Any] | None:
    """The dictionary, or None, that the text spells. It runs no code, and raises `ValueError` for anything else."""
    with suppress(SyntaxError, TypeError, MemoryError, RecursionError):
        is_text = isinstance(literal, str) and len(literal) <= MAX_LITERAL_LENGTH
        if is_text and isinstance(value := ast.literal_eval(str(literal)), dict | None):
            return value
    raise ValueError(literal)


def _holds_card(value: object) -> bool:
    if isinstance(value, dict):
        return _holds_card([*value.items()])
    return any(map(_holds_card, value)) if isinstance(value, list | tuple | set) else isinstance(value, Card)


def format_literal(value: dict[Any, Any] | None) -> str | None:
    """The value as a literal, or None if it could not be read back from one. A card would come back as mere text."""
    literal = repr(value)
    with suppress(ValueError):
        if parse_literal(literal) == value and not _holds_card(value):
            return literal
    return None
