"""Unsaved drafts that other editors have left on disk, of the open edition and of others."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from ....editor import strip_fallback_names
from ....editor.stored_drafts import Drafts, StoredDraft
from ....engine import DynastyError
from ....files.sheets import Row, Sheets
from ....render.html import join, tag
from ....text import format_datetime, format_error
from ....workspace.edition_file import DEFAULT_EDITION_FILE
from ...widgets import ButtonGroup, ButtonSpec, PanelTools
from .model import OpenEdition

MAX_DRAFTS_OFFERED = 3


def _changed_sheets(draft: Sheets, saved: Sheets) -> list[str]:
    """The sheets that differ in more than how a value was typed."""

    def as_text(rows: list[Row]) -> list[dict[str, str]]:
        return [{column: str(value) for column, value in row.items() if column != "format"} for row in rows]

    draft = strip_fallback_names(draft)
    return [sheet for sheet in saved if as_text(draft[sheet]) != as_text(saved[sheet])]


class LeftoverDrafts:
    """Finds the drafts, and shows `buttons` that restore one, discard it, or open its edition."""

    def __init__(
        self,
        tools: PanelTools,
        opened: OpenEdition,
        on_restore: Callable[[StoredDraft, Sheets], None],
        on_open: Callable[[Path], None],
    ) -> None:
        self._tools = tools
        self._opened = opened
        self._on_restore = on_restore
        self._on_open = on_open
        self.drafts: list[StoredDraft] = []  # of the open edition, the newest first
        self.other_paths: list[Path] = []  # of other editions that have drafts
        self.buttons = ButtonGroup(tools, "dy-row", "dy-editor-buttons")
        self.errors = tools.html("", "dy-alert")  # about drafts that do not open

    def rescan(self) -> None:
        """Rereads the drafts, and deletes those that are the same as the saved file."""
        tools = self._tools
        workspace = tools.workspace
        opened = self._opened
        self.drafts = []
        for draft in opened.drafts.list_others():
            if isinstance(draft.sheets, DynastyError):
                self.drafts.append(draft)
            elif not _changed_sheets(draft.sheets, opened.clean_sheets):
                if opened.file.was_opened:
                    tools.run_guarded(partial(opened.drafts.discard, draft))
            elif _changed_sheets(draft.sheets, opened.draft.sheets):
                self.drafts.append(draft)
        paths = [*self.other_paths, *workspace.editions.by_label().values(), workspace.locate(DEFAULT_EDITION_FILE)]
        others = [path for path in dict.fromkeys(paths) if path.name != opened.file.path.name]
        self.other_paths = [path for path in others if Drafts(workspace, workspace.edition_file(path)).list_others()]

    def show(self) -> None:
        """Shows the buttons for the first few drafts."""
        failures = [draft.sheets for draft in self.drafts if isinstance(draft.sheets, DynastyError)]
        self.errors.value = join(tag("div", format_error(each, self._tools.lang), role="alert") for each in failures)
        buttons = [button for draft in self.drafts[:MAX_DRAFTS_OFFERED] for button in self._draft_buttons(draft)]
        for path in self.other_paths[:MAX_DRAFTS_OFFERED]:
            label = self._tools.say("editor.other_draft", file=path.name)
            buttons.append(ButtonSpec(label, partial(self._on_open, path), "dy-other-draft"))
        self.buttons.show(buttons)

    def _draft_buttons(self, draft: StoredDraft) -> list[ButtonSpec]:
        say = self._tools.say
        when = f"{format_datetime(draft.modified, self._tools.lang)}:{draft.modified:%S}"
        discard = ButtonSpec(say("editor.discard", when=when), partial(self._discard, draft), "dy-discard")
        if isinstance(draft.sheets, DynastyError):
            return [discard]
        parts = [say(f"editor.{sheet}") for sheet in _changed_sheets(draft.sheets, self._opened.clean_sheets)]
        label = say("editor.restore", when=when, parts=parts)
        return [ButtonSpec(label, partial(self._on_restore, draft, draft.sheets), "dy-resume"), discard]

    def _discard(self, draft: StoredDraft) -> None:
        self._opened.drafts.discard(draft)
        self.drafts.remove(draft)
        self.show()
