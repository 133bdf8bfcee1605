"""The referee's Undo and Redo: what was entered last, in the score or in a question, and what it is called."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ....match.jobs import Callback
from ....referee.score_sheet import ScoreEntry, ScoreSheet
from ....referee.scorekeeper import BoardState, TrickInput
from ....render.html import tag
from ....text import say
from ....text.narrator import Narrator
from ...widgets.buttons import ButtonSpec
from ...widgets.tools import PanelTools
from .model import FieldChange, RefereeModel
from .position_form import PositionForm
from .query_form import QueryForm

_CORRECTABLE_FIELDS = ("coins", "tax", "owners", "yarlyk", "time", "won")  # fields of a `BoardState`


class _UndoStep(NamedTuple):
    """What a press would take back or bring back. `is_play` tells the game itself from a question or a correction."""

    name: str
    action: Callback
    is_play: bool = False


def _describe_partial_action(deed: TrickInput, earlier: TrickInput | None, narrator: Narrator) -> str:
    def words(key: str, **values: object) -> str:
        return say(f"referee.entered_{key}", narrator.lang, **values)

    names = dict(enumerate(narrator.names))
    if deed.said:
        word = deed.said[-1]
        return words("roll", face=word) if isinstance(word, int) else words("target", target=narrator.format_move(word))
    if deed.action:
        return words("action", action=narrator.action_name(deed.action))
    raises = zip(earlier.raises, deed.raises, strict=False) if earlier and earlier.winner == deed.winner else ()
    if changed := [(now, seat) for seat, (before, now) in enumerate(raises) if before != now]:
        points, seat = max(changed)  # an earlier winner's raise may have been dropped with it
        return words("raise", who=names.get(seat, ""), points=points)
    return words("winner", who=names.get(deed.winner, ""))


def _describe_entry(entry: ScoreEntry, before: ScoreEntry, narrator: Narrator) -> tuple[str, bool]:
    """What was entered to get from one entry to the next, and whether that was part of the play."""

    def words(key: str, **values: object) -> str:
        return say(f"referee.entered_{key}", narrator.lang, **values)

    score = entry.score
    earlier = before.score
    told = next(iter(entry.log_lines.get(narrator.lang, ())), "").rstrip(".")
    if entry.pending_trick and entry.is_partial:
        return _describe_partial_action(entry.pending_trick, before.pending_trick, narrator), True
    if score.tricks > earlier.tricks:
        return words("trick", number=score.tricks, told=told), True
    if told and score == BoardState():
        return words("new_game"), True
    if not earlier.is_set_up and (told or score.is_set_up):
        return words("start", told=told) if score.owners != earlier.owners else words("under_way"), True
    if entry.names != before.names or entry.edition_key != before.edition_key:
        return words("players" if entry.edition_key == before.edition_key else "box"), False
    changed = (name for name in _CORRECTABLE_FIELDS if getattr(score, name) != getattr(earlier, name))
    return words(next(changed, "correction")), False


class UndoHistory:
    """The sheet keeps its own history, on disk. A question's picks are this window's alone, so they are kept here.

    Each pick is noted with the place in the sheet at which it was made, and that puts the two in one order.
    """

    def __init__(
        self,
        tools: PanelTools,
        model: RefereeModel,
        sheet: ScoreSheet,
        questions: QueryForm,
        form: PositionForm,
        change: Callable[[Callback], None],
    ) -> None:
        self._tools = tools
        self._sheet = sheet
        self._questions = questions
        self._form = form
        self._change = change
        self._field_changes = model.field_changes
        self._undone = model.undone_changes
        self._last_redo: tuple[object, str] | None = None  # the place after the last press, if that was Redo
        self.status_line = tools.html("", "dy-taken-back")

    @property
    def _sheet_position(self) -> object:
        return len(self._sheet.entries), self._sheet.current

    def record(self, pick: FieldChange) -> None:
        self._field_changes.append((self._sheet_position, pick))
        self._undone.clear()
        self._last_redo = None

    def _field_step(self, forward: bool) -> _UndoStep | None:
        source, other = (self._undone, self._field_changes) if forward else (self._field_changes, self._undone)
        found = [at for at, (place, _) in enumerate(source) if place == self._sheet_position]
        if not found:
            return None
        pick = source[found[-1]][1]

        def move() -> None:
            other.append(source.pop(found[-1]))
            self._questions.set_field(pick.field, pick.after if forward else pick.before)

        return _UndoStep(self._questions.describe_change(pick), move)

    def _sheet_step(self, forward: bool, narrator: Narrator) -> _UndoStep | None:
        sheet = self._sheet
        pair = [sheet.current, *sheet.undone[-1:]] if forward else sheet.entries[-2:]
        if len(pair) < 2:
            return None
        name, is_play = _describe_entry(pair[1], pair[0], narrator)
        return _UndoStep(name, sheet.redo if forward else sheet.undo, is_play)

    def _undo(self, step: _UndoStep) -> None:
        self._last_redo = None
        if self._form.has_invalid_input:  # that is the last thing entered, though it never reached the sheet
            self._change(self._form.discard_invalid_input)
            self._show_status("taken_back", self._tools.say("referee.entered_slip"))
        else:
            self._change(step.action)

    def _redo(self, step: _UndoStep) -> None:
        def redo() -> None:
            step.action()
            self._last_redo = self._sheet_position, step.name

        self._change(redo)

    def _show_status(self, key: str, name: str) -> None:
        words = self._tools.say(f"referee.{key}", what=name)
        self.status_line.value = tag("div", words, role="status", class_="dy-hinted") if name else ""

    def show(self, narrator: Narrator, shows_play: bool) -> list[ButtonSpec]:
        """The two buttons, as far as they have anything to do. They leave the play alone while it is out of sight."""
        steps = (self._field_step(forward) or self._sheet_step(forward, narrator) for forward in (False, True))
        undo, redo = (step if step and (shows_play or not step.is_play) else None for step in steps)
        if self._last_redo and self._last_redo[0] == self._sheet_position:
            self._show_status("brought_back", self._last_redo[1])
        else:
            self._show_status("taken_back", redo.name if redo else "")
        say = self._tools.say
        choices = []
        if undo:
            choices.append(ButtonSpec(say("undo"), partial(self._undo, undo), "dy-undo", f"{say('undo')}: {undo.name}"))
        if redo:
            label = say("referee.redo")
            choices.append(ButtonSpec(label, partial(self._redo, redo), "dy-redo", f"{label}: {redo.name}"))
        return choices
