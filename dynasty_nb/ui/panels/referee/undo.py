"""The referee's Undo and Redo, which cover both the score sheet and the query form."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ....match.jobs import Callback
from ....referee.board import BoardState
from ....referee.score_sheet import ScoreEntry, ScoreSheet
from ....referee.scorekeeper import TrickInput
from ....referee.secrets import ToldSecret
from ....render.html import tag
from ....text import say
from ....text.narrator import Narrator
from ...widgets import ButtonSpec, PanelTools
from .model import FieldChange, RefereeModel
from .position_form import PositionForm
from .query_form import QueryForm

_CORRECTABLE_FIELDS = ("coins", "tax", "owners", "yarlyk", "time", "won")  # fields of a `BoardState`


class _UndoStep(NamedTuple):
    """One step of Undo or Redo. `is_play` is false for a query or a correction, and true for the game itself."""

    name: str
    action: Callback
    is_play: bool = False


def _describe(lang: str, key: str, **values: object) -> str:
    return say(f"referee.entered_{key}", lang, **values)


def _describe_partial_action(trick: TrickInput, earlier: TrickInput | None, narrator: Narrator) -> str:
    describe = partial(_describe, narrator.lang)
    names = dict(enumerate(narrator.names))
    if trick.said:
        if isinstance(answer := trick.said[-1], int):
            return describe("roll", face=answer)
        if isinstance(answer, ToldSecret):
            return describe("secret")
        return describe("target", target=narrator.format_move(answer))
    if trick.action:
        return describe("action", action=narrator.action_name(trick.action))
    raises = zip(earlier.raises, trick.raises, strict=False) if earlier and earlier.winner == trick.winner else ()
    if changed := [(now, seat) for seat, (before, now) in enumerate(raises) if before != now]:
        points, seat = max(changed)  # an earlier winner's raise may have been dropped with it
        return describe("raise", who=names.get(seat, ""), points=points)
    return describe("winner", who=names.get(trick.winner, ""))


def _describe_entry(entry: ScoreEntry, before: ScoreEntry, narrator: Narrator) -> tuple[str, bool]:
    """What was entered to get from one entry to the next, and whether that was part of the play."""

    describe = partial(_describe, narrator.lang)
    score = entry.score
    earlier = before.score
    log_line = next(iter(entry.log_lines.get(narrator.lang, ())), "").rstrip(".")
    if entry.pending_trick and entry.is_partial:
        return _describe_partial_action(entry.pending_trick, before.pending_trick, narrator), True
    if score.tricks > earlier.tricks:
        return describe("trick", number=score.tricks, told=log_line), True
    if log_line and score == BoardState():
        return describe("new_game"), True
    if not earlier.is_set_up and (log_line or score.is_set_up):
        return describe("start", told=log_line) if score.owners != earlier.owners else describe("under_way"), True
    if entry.names != before.names or entry.edition_key != before.edition_key:
        return describe("players" if entry.edition_key == before.edition_key else "box"), False
    changed = (name for name in _CORRECTABLE_FIELDS if getattr(score, name) != getattr(earlier, name))
    return describe(next(changed, "correction")), False


class UndoHistory:
    """Merges the score sheet's history, which is on disk, with this panel's changes to the query form.

    Each change of the form is stored with the sheet's position at that moment, which puts the two in one order.
    """

    def __init__(
        self,
        tools: PanelTools,
        model: RefereeModel,
        sheet: ScoreSheet,
        query_form: QueryForm,
        form: PositionForm,
        apply_edit: Callable[[Callback], None],
    ) -> None:
        self._tools = tools
        self._sheet = sheet
        self._query_form = query_form
        self._form = form
        self._apply_edit = apply_edit
        self._field_changes = model.field_changes
        self._undone = model.undone_changes
        self._last_redo: tuple[object, str] | None = None  # the position and the step's name, just after a Redo
        self.status_line = tools.html("", "dy-taken-back")

    @property
    def _sheet_position(self) -> object:
        return len(self._sheet.entries), self._sheet.current

    def record(self, change: FieldChange) -> None:
        """Adds a change of the query form to the history."""
        self._field_changes.append((self._sheet_position, change))
        self._undone.clear()
        self._last_redo = None

    def _field_step(self, forward: bool) -> _UndoStep | None:
        source, other = (self._undone, self._field_changes) if forward else (self._field_changes, self._undone)
        found = [at for at, (place, _) in enumerate(source) if place == self._sheet_position]
        if not found:
            return None
        change = source[found[-1]][1]

        def move() -> None:
            other.append(source.pop(found[-1]))
            self._query_form.set_field(change.field, change.after if forward else change.before)

        return _UndoStep(self._query_form.describe_change(change), move)

    def _sheet_step(self, forward: bool, narrator: Narrator) -> _UndoStep | None:
        sheet = self._sheet
        pair = [sheet.current, *sheet.undone[-1:]] if forward else sheet.entries[-2:]
        if len(pair) < 2:
            return None
        name, is_play = _describe_entry(pair[1], pair[0], narrator)
        return _UndoStep(name, sheet.redo if forward else sheet.undo, is_play)

    def _undo(self, step: _UndoStep) -> None:
        self._last_redo = None
        if self._form.has_invalid_input:  # it was entered last, but is not in the sheet
            self._apply_edit(self._form.discard_invalid_input)
            self._show_status("taken_back", self._tools.say("referee.entered_slip"))
        else:
            self._apply_edit(step.action)

    def _redo(self, step: _UndoStep) -> None:
        def redo() -> None:
            step.action()
            self._last_redo = self._sheet_position, step.name

        self._apply_edit(redo)

    def _show_status(self, key: str, name: str) -> None:
        text = self._tools.say(f"referee.{key}", what=name)
        self.status_line.value = tag("div", text, role="status", class_="dy-hinted") if name else ""

    def show(self, narrator: Narrator, shows_play: bool) -> list[ButtonSpec]:
        """Updates the status line and returns the usable buttons. Steps of play are offered only if `shows_play`."""
        steps = (self._field_step(forward) or self._sheet_step(forward, narrator) for forward in (False, True))
        undo, redo = (step if step and (shows_play or not step.is_play) else None for step in steps)
        if self._last_redo and self._last_redo[0] == self._sheet_position:
            self._show_status("brought_back", self._last_redo[1])
        else:
            self._show_status("taken_back", redo.name if redo else "")
        buttons = []
        for name, key, step, press in (("undo", "undo", undo, self._undo), ("redo", "referee.redo", redo, self._redo)):
            if step:
                label = self._tools.say(key)
                buttons.append(ButtonSpec(label, partial(press, step), f"dy-{name}", f"{label}: {step.name}"))
        return buttons
