"""The editor's dealings with files: opening, saving, drafts left by other editors, and changes made elsewhere."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import ipywidgets as w

from ...draw.pieces import text
from ...engine.edition import Edition
from ...engine.errors import DynastyError
from ...engine.rules import PathLike
from ...files.paths import as_path, exists
from ...files.sheets import Row, Sheets, to_sheets
from ...files.workspace.boxes import BoxFile
from ...files.workspace.drafts import LeftDraft
from ...session.background import Action
from ...teach.draft import Draft
from ...text import explain, moment, say
from ..kit.buttons import Buttons, Choice
from ..kit.kit import Kit, classed

MOST_DRAFTS_OFFERED = 3


def _differences(draft: Sheets, saved: Sheets) -> list[str]:
    """The sheets that differ in more than how a value was typed."""

    def as_text(rows: list[Row]) -> list[dict[str, str]]:
        return [{column: str(value) for column, value in row.items()} for row in rows]

    return [sheet for sheet in saved if as_text(draft[sheet]) != as_text(saved[sheet])]


class EditorFiles:
    """Holds the `draft`, which starts from `edition` if that is given, else from the file, else from our box."""

    def __init__(self, kit: Kit, path: PathLike, edition: Edition | None, redraw: Action) -> None:
        self._kit, self._redraw = kit, redraw
        self._file = kit.workspace.box_file(path)
        if edition is None:
            edition = self._file.open() if exists(self._file.path) else Edition.default()
        self.first_edition, self.draft = edition, Draft(edition)
        self._unchanged = self.draft.sheets
        self._asking_about: BoxFile | None = None  # the file that Save would replace
        self._left: list[LeftDraft] = []
        self._other_boxes: list[Path] = []  # that have unsaved changes
        self.name = classed(w.Text(str(path)), "dy-long", "dy-path")
        self.note, self.offers = kit.html("", "dy-note"), Buttons(kit, "dy-row")
        self._hold(self._file)

    def _word(self, key: str, **values: object) -> str:
        return say(f"editor.{key}", self._kit.lang, **values)

    @property
    def _has_changes(self) -> bool:
        return self.draft.sheets != self._unchanged

    def _hold(self, file: BoxFile) -> None:
        """Makes this the box being edited, with a new draft of our own. An earlier one stays on disk, on offer."""
        workspace, earlier = self._kit.workspace, self._file.path
        self._file, self._drafts, self._asking_about, self._left = file, workspace.drafts(file), None, []
        for left in self._drafts.left():
            if isinstance(left.sheets, DynastyError):
                self._kit.warn(explain(left.sheets, self._kit.lang))
                self._left.append(left)
            elif not _differences(left.sheets, self._unchanged):
                if file.was_opened:  # it holds all that the draft does
                    self._kit.guarded(partial(self._drafts.discard, left))
            elif left.sheets != self.draft.sheets:
                self._left.append(left)
        others = dict.fromkeys([earlier, *self._other_boxes, *workspace.boxes.by_label().values()])
        self._other_boxes = [
            path for path in others if path.name != file.path.name and workspace.drafts(workspace.box_file(path)).left()
        ]
        self._show_offers()
        self._kit.follow(self._catch_up, file)

    def take_over(self, earlier: EditorFiles) -> None:
        """Goes on with the box and the unsaved changes of an editor that is about to close."""
        self.name.value, self._unchanged = earlier.name.value, earlier._unchanged
        self.draft.sheets, self.draft.history = earlier.draft.sheets, earlier.draft.history
        self._hold(earlier._file)
        self.edited()
        earlier._drafts.drop_own()

    def _show_offers(self) -> None:
        if file := self._asking_about:
            self.note.value = text(self._word("was_changed" if file.was_opened else "exists", file=file.path.name))
            choices = [
                Choice(self._word("replace"), partial(self._write, file, True), "dy-replace dy-resume"),
                Choice(self._word("open_instead"), partial(self._open, file), "dy-open-instead"),
                Choice(self._word("cancel"), self._drop_question, "dy-cancel"),
            ]
        else:
            choices = [choice for left in self._left[:MOST_DRAFTS_OFFERED] for choice in self._choices_for(left)]
            choices += [
                Choice(self._word("other_draft", file=path.name), partial(self._go_to, path), "dy-other-draft")
                for path in self._other_boxes[:MOST_DRAFTS_OFFERED]
            ]
        self.offers.show(choices)

    def _choices_for(self, left: LeftDraft) -> list[Choice]:
        when = f"{moment(left.written, self._kit.lang)}:{left.written:%S}"
        discard = Choice(self._word("discard", when=when), partial(self._discard, left), "dy-discard")
        if isinstance(left.sheets, DynastyError):
            return [discard]
        parts = [self._word(sheet) for sheet in _differences(left.sheets, self._unchanged)]
        label = self._word("restore", when=when, parts=parts)
        return [Choice(label, partial(self._restore, left, left.sheets), "dy-resume"), discard]

    def _drop_question(self) -> None:
        self._asking_about, self.note.value = None, ""
        self._show_offers()

    def edited(self) -> None:
        """Keeps the draft on disk."""
        self._drop_question()
        if self._has_changes:
            self._drafts.keep(self.draft.sheets)
        else:
            self._drafts.drop_own()

    def _restore(self, left: LeftDraft, sheets: Sheets) -> None:
        self.draft.replace(sheets)
        self._hold(self._file)
        self._redraw()
        self.edited()
        self._drafts.discard(left)

    def _discard(self, left: LeftDraft) -> None:
        self._drafts.discard(left)
        self._left.remove(left)
        self._show_offers()

    def _catch_up(self) -> None:
        file = self._file
        if file.was_opened and file.holds_unseen_work and not self._asking_about:
            if self._has_changes:
                self.note.value = text(self._word("changed_meanwhile", file=file.path.name))
            else:
                self._open(file)
                self.note.value = text(self._word("opened_again", file=file.path.name))

    def _named_file(self) -> BoxFile:
        """The box being edited, or else a file that is new to this editor, even if it has been open here before."""
        path = as_path(self.name.value.strip(' "') or self._file.path)
        file = self._kit.workspace.box_file(
            path if path.suffix or not path.name or path == self._file.path else Path(f"{path}.toml")
        )
        return self._file if file.path == self._file.path else file

    def _go_to(self, path: Path) -> None:
        file = self._kit.workspace.box_file(path)
        self._start_from(file.open() if exists(file.path) else self.first_edition, file)
        self.name.value = path.name if self._kit.workspace.box_file(path.name).path == file.path else str(path)

    def open(self) -> None:
        self._open(self._named_file())

    def _open(self, file: BoxFile) -> None:
        self._start_from(file.open(), file)

    def _start_from(self, edition: Edition, file: BoxFile) -> None:
        self._unchanged, self.note.value = to_sheets(edition), ""
        if self._has_changes:
            self.draft.replace(self._unchanged)
        self._hold(file)
        self._redraw()

    def save(self) -> None:
        self._drop_question()
        file = self._named_file()
        self.draft.edition(self._kit.lang)  # its problems, and a wrong name, are told before any question is asked
        file.check_name()
        if file.holds_unseen_work:
            self._asking_about = file
            self._show_offers()
        else:
            self._write(file, replace=False)

    def _write(self, file: BoxFile, replace: bool) -> None:
        edition = self.draft.edition(self._kit.lang)
        backup = file.save(edition, replace=replace)
        self._drafts.drop_own()
        self._start_from(edition, file)
        kept = f". {self._word('backup', file=backup.name)}" if backup else ""
        self.note.value = text(self._kit.say("saved", path=file.path) + kept)
