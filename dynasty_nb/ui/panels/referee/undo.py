"""The referee's Undo and Redo: what was entered last, in the score or in a question, and what it is called."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ....match.jobs import Action
from ....referee.score_sheet import Entry, ScoreSheet
from ....referee.scorekeeper import Deed, Score
from ....render.fragments import text
from ....text import say
from ....text.narrator import Narrator
from ...widgets.buttons import Choice
from ...widgets.tools import Kit
from .position_form import PositionForm
from .query_form import Pick, Questions

_CORRECTED = ("coins", "tax", "owners", "yarlyk", "time", "won")  # fields of a `Score`


class _Step(NamedTuple):
    """What a press would take back or bring back. `is_play` tells the game itself from a question or a correction."""

    name: str
    action: Action
    is_play: bool = False


def _deed_step(deed: Deed, earlier: Deed | None, narrator: Narrator) -> str:
    def words(key: str, **values: object) -> str:
        return say(f"referee.entered_{key}", narrator.lang, **values)

    names = dict(enumerate(narrator.names))
    if deed.said:
        word = deed.said[-1]
        return words("roll", face=word) if isinstance(word, int) else words("target", target=narrator.move(word))
    if deed.action:
        return words("action", action=narrator.action(deed.action))
    raises = zip(earlier.raises, deed.raises, strict=False) if earlier and earlier.winner == deed.winner else ()
    if changed := [(now, seat) for seat, (before, now) in enumerate(raises) if before != now]:
        points, seat = max(changed)  # an earlier winner's raise may have been dropped with it
        return words("raise", who=names.get(seat, ""), points=points)
    return words("winner", who=names.get(deed.winner, ""))


def _named(entry: Entry, before: Entry, narrator: Narrator) -> tuple[str, bool]:
    """What was entered to get from one entry to the next, and whether that was part of the play."""

    def words(key: str, **values: object) -> str:
        return say(f"referee.entered_{key}", narrator.lang, **values)

    score, earlier = entry.score, before.score
    told = next(iter(entry.told.get(narrator.lang, ())), "").rstrip(".")
    if entry.deed and entry.is_partial:
        return _deed_step(entry.deed, before.deed, narrator), True
    if score.tricks > earlier.tricks:
        return words("trick", number=score.tricks, told=told), True
    if told and score == Score():
        return words("new_game"), True
    if not earlier.is_set_up and (told or score.is_set_up):
        return words("start", told=told) if score.owners != earlier.owners else words("under_way"), True
    if entry.names != before.names or entry.box != before.box:
        return words("players" if entry.box == before.box else "box"), False
    changed = (name for name in _CORRECTED if getattr(score, name) != getattr(earlier, name))
    return words(next(changed, "correction")), False


class History:
    """The sheet keeps its own history, on disk. A question's picks are this window's alone, so they are kept here.

    Each pick is noted with the place in the sheet at which it was made, and that puts the two in one order.
    """

    def __init__(
        self, kit: Kit, sheet: ScoreSheet, questions: Questions, form: PositionForm, change: Callable[[Action], None]
    ) -> None:
        self._kit, self._sheet, self._questions, self._form, self._change = kit, sheet, questions, form, change
        self._picks: list[tuple[object, Pick]] = []
        self._undone: list[tuple[object, Pick]] = []
        self._redone: tuple[object, str] | None = None  # the place after the last press, if that was Redo
        self.line = kit.html("", "dy-taken-back")

    def go_on_from(self, earlier: History) -> None:
        self._picks, self._undone = earlier._picks, earlier._undone

    @property
    def _place(self) -> object:
        return len(self._sheet.entries), self._sheet.now

    def note(self, pick: Pick) -> None:
        self._picks.append((self._place, pick))
        self._undone.clear()
        self._redone = None

    def _pick_step(self, forward: bool) -> _Step | None:
        source, other = (self._undone, self._picks) if forward else (self._picks, self._undone)
        found = [at for at, (place, _) in enumerate(source) if place == self._place]
        if not found:
            return None
        pick = source[found[-1]][1]

        def move() -> None:
            other.append(source.pop(found[-1]))
            self._questions.put(pick.field, pick.now if forward else pick.before)

        return _Step(self._questions.name_of(pick), move)

    def _sheet_step(self, forward: bool, narrator: Narrator) -> _Step | None:
        sheet = self._sheet
        pair = [sheet.now, *sheet.undone[-1:]] if forward else sheet.entries[-2:]
        if len(pair) < 2:
            return None
        name, is_play = _named(pair[1], pair[0], narrator)
        return _Step(name, sheet.redo if forward else sheet.undo, is_play)

    def _undo(self, step: _Step) -> None:
        self._redone = None
        if self._form.has_slip:  # that is the last thing entered, though it never reached the sheet
            self._change(self._form.forget_slip)
            self._tell("taken_back", self._kit.say("referee.entered_slip"))
        else:
            self._change(step.action)

    def _redo(self, step: _Step) -> None:
        def redo() -> None:
            step.action()
            self._redone = self._place, step.name

        self._change(redo)

    def _tell(self, key: str, name: str) -> None:
        words = text(self._kit.say(f"referee.{key}", what=name))
        self.line.value = f'<div role="status" class="dy-hinted">{words}</div>' if name else ""

    def show(self, narrator: Narrator, shows_play: bool) -> list[Choice]:
        """The two buttons, as far as they have anything to do. They leave the play alone while it is out of sight."""
        steps = (self._pick_step(forward) or self._sheet_step(forward, narrator) for forward in (False, True))
        undo, redo = (step if step and (shows_play or not step.is_play) else None for step in steps)
        if self._redone and self._redone[0] == self._place:
            self._tell("brought_back", self._redone[1])
        else:
            self._tell("taken_back", redo.name if redo else "")
        say, choices = self._kit.say, []
        if undo:
            choices.append(Choice(say("undo"), partial(self._undo, undo), "dy-undo", f"{say('undo')}: {undo.name}"))
        if redo:
            label = say("referee.redo")
            choices.append(Choice(label, partial(self._redo, redo), "dy-redo", f"{label}: {redo.name}"))
        return choices
