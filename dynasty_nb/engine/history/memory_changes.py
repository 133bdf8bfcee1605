"""Finds the tricks whose action changed `table.memory` or the marks.

The log does not record that. So the game is replayed with rules that only take notes: one that runs straight after each
action, and three that run after everything else that can change the memory before the next action.
"""

from __future__ import annotations

from contextlib import suppress
from contextvars import ContextVar
from typing import NamedTuple

from ..actions.table import Table
from ..errors import DynastyError
from ..game import Game
from ..hooks import rule
from ..state import Memory, copy_memory
from .record import make_record, replay_record


class _Notes(NamedTuple):
    """The memory and the marks `before` and `after` each trick's action."""

    before: dict[int, Memory]
    after: dict[int, Memory]


_notes: ContextVar[_Notes] = ContextVar("memory_notes")


def _contents(memory: Memory) -> Memory:
    """An empty list, as `setdefault` leaves one, is the same as no entry."""
    return {key: value for key, value in memory.items() if not isinstance(value, list | dict | set) or value}


def _is_same(one: object, other: object) -> bool:
    """Copies of an array, or of an object with no `__eq__`, are compared as they print."""
    with suppress(ValueError):
        if one == other:
            return True
    return repr(getattr(one, "__dict__", one)) == repr(getattr(other, "__dict__", other))


def has_memory_changed(before: Memory, after: Memory) -> bool:
    """Whether the two hold different things."""
    before = _contents(before)
    after = _contents(after)
    return before.keys() != after.keys() or not all(_is_same(before[key], after[key]) for key in before)


def _take_note(table: Table) -> Memory:
    return copy_memory(table.memory) | {f"mark on {place}": text for place, text in table.marks.items()}


def _note_before_action(table: Table) -> None:
    _notes.get().before[table.tricks + 1] = _take_note(table)


@rule("trick")
def note_after_action(table: Table, winner: int) -> None:
    """Runs before the users' `trick` rules."""
    _notes.get().after[table.tricks] = _take_note(table)


@rule("trick")
def note_after_trick(table: Table, winner: int) -> None:
    """Runs after the users' `trick` rules."""
    _note_before_action(table)


@rule("deal")
def note_after_deal(table: Table) -> None:
    """Runs after the users' `deal` rules."""
    _note_before_action(table)


@rule("setup")
def note_after_setup(table: Table) -> None:
    """Runs after the users' `setup` rules."""
    _note_before_action(table)


def find_memory_changes(game: Game) -> set[int]:
    """The tricks, counted from 1, in which the action itself changed the memory or the marks."""
    state = game._state
    if state.memory is None and state.marks is game._origin.initial_state.marks:  # no rule has ever used them
        return set()
    extras = [note_after_action, *game.rules.extras, note_after_trick, note_after_deal, note_after_setup]
    notes = _Notes({}, {})
    token = _notes.set(notes)
    try:
        with suppress(DynastyError):  # a rule that draws on `random` may not let the game be played again
            replay_record(make_record(game)._replace(rules=game.rules.replace(extras=extras)))
    finally:
        _notes.reset(token)
    return {trick for trick, memory in notes.after.items() if has_memory_changed(notes.before.get(trick, {}), memory)}
