"""The editor's dealings with files: opening, saving, drafts left by other editors, and changes made elsewhere."""

from __future__ import annotations

import itertools
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....editor import Draft, blank_sheets, strip_fallback_names, to_draft_sheets
from ....editor.stored_drafts import Drafts, StoredDraft
from ....engine.edition import Edition
from ....engine.errors import DynastyError, error
from ....engine.rules import PathLike
from ....files.editions import EDITION_SUFFIXES, read_edition
from ....files.paths import as_path, exists, other_language_folders
from ....files.sheets import Row, Sheets
from ....files.writing import check_size, has_known_suffix
from ....match.jobs import Callback
from ....render.fragments import download_link
from ....render.html import BR, join
from ....text import format_datetime, format_error, say
from ....workspace.edition_file import DEFAULT_EDITION_FILE, EditionFile
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.tools import HIDDEN, PanelTools, is_hidden, set_visible
from .model import EditorModel, OpenEdition

MAX_DRAFTS_OFFERED = 3


def _changed_sheets(draft: Sheets, saved: Sheets) -> list[str]:
    """The sheets that differ in more than how a value was typed."""

    def as_text(rows: list[Row]) -> list[dict[str, str]]:
        return [{column: str(value) for column, value in row.items() if column != "format"} for row in rows]

    draft = strip_fallback_names(draft)
    return [sheet for sheet in saved if as_text(draft[sheet]) != as_text(saved[sheet])]


class FileControls:
    """Opens the model's edition if that has not been done, and from then on keeps it in step with its files."""

    def __init__(self, tools: PanelTools, model: EditorModel, redraw: Callback) -> None:
        self._tools = tools
        self._redraw = redraw
        model.opened = model.opened or self._open_first(model.path, model.edition)
        self.opened = model.opened
        self._file_to_overwrite: EditionFile | None = None  # the file that Save would replace
        self._leftover_drafts: list[StoredDraft] = []
        self._other_unsaved_paths: list[Path] = []  # that have unsaved changes
        self.path_field = tools.bind(w.Text(), self.opened, "typed_path", "dy-long", "dy-path")
        self.note = tools.html("", "dy-note")
        self.action_buttons = ButtonGroup(tools, "dy-row")
        self._chooser_buttons = ButtonGroup(tools, "dy-row")
        self._empty_label = tools.html()
        self._upload = w.FileUpload(
            accept=",".join(EDITION_SUFFIXES), icon="", description=self._say("upload"), tooltip=self._say("upload")
        )
        tools.on_value_change(self._upload, self._on_upload, "dy-button", "dy-upload")
        self._chooser = tools.box(
            [self._chooser_buttons.widget, self._empty_label, self._upload], "dy-row", "dy-chooser", HIDDEN
        )
        self.widget = tools.box([self._chooser, self.note, self.action_buttons.widget], "dy-column")
        self._follow_file()

    def _open_first(self, path: PathLike | None, edition: Edition | None) -> OpenEdition:
        workspace = self._tools.workspace
        path = self._last_edition_path() if path is None else path
        file = workspace.edition_file(path)
        if edition is None:
            edition = file.open() if exists(file.path) else Edition.default()
        draft = Draft(edition)
        return OpenEdition(file, Drafts(workspace, file), edition, draft, draft.sheets, str(path))

    def _say(self, key: str, **values: object) -> str:
        return say(f"editor.{key}", self._tools.lang, **values)

    def _display_path(self, path: Path) -> str:
        workspace = self._tools.workspace
        if workspace.edition_file(path.name).path == path:
            return path.name
        return str(path.relative_to(workspace.folder) if path.is_relative_to(workspace.folder) else path)

    def _last_edition_path(self) -> str:
        """The usual one, if the last is gone or does not open."""
        workspace = self._tools.workspace
        if (last := workspace.recent_editions.latest()) is None:
            return workspace.club_edition or DEFAULT_EDITION_FILE
        try:
            file = workspace.edition_file(last)
            if exists(file.path):
                file.open()
            elif not Drafts(workspace, file).list_others():
                return DEFAULT_EDITION_FILE
            elif file.path.parent in other_language_folders(workspace.folder):
                return file.path.name
        except DynastyError as failure:
            self._tools.root.children += (self._tools.html(format_error(failure, self._tools.lang), "dy-warning"),)
            return DEFAULT_EDITION_FILE
        return self._display_path(file.path)

    @property
    def _has_changes(self) -> bool:
        return self.opened.draft.sheets != self.opened.clean_sheets

    def _set_current_file(self, file: EditionFile) -> None:
        """Makes this the box being edited, with a new draft of our own. An earlier one stays on disk, on offer."""
        self._other_unsaved_paths.insert(0, self.opened.file.path)
        self.opened.file = file
        self.opened.drafts = Drafts(self._tools.workspace, file)
        self._file_to_overwrite = None
        self._follow_file()

    def _follow_file(self) -> None:
        self.rescan_drafts()
        self._tools.watch_files(self._refresh, self.opened.file)

    def rescan_drafts(self) -> None:
        """Offers the unsaved changes that were left or brought from elsewhere, to this box and to others."""
        workspace = self._tools.workspace
        file = self.opened.file
        self._leftover_drafts = []
        for left in self.opened.drafts.list_others():
            if isinstance(left.sheets, DynastyError):
                self._tools.show_alert(format_error(left.sheets, self._tools.lang))
                self._leftover_drafts.append(left)
            elif not _changed_sheets(left.sheets, self.opened.clean_sheets):
                if file.was_opened:  # it holds all that the draft does
                    self._tools.run_guarded(partial(self.opened.drafts.discard, left))
            elif _changed_sheets(left.sheets, self.opened.draft.sheets):
                self._leftover_drafts.append(left)
        others = dict.fromkeys(
            [
                *self._other_unsaved_paths,
                *workspace.editions.by_label().values(),
                workspace.locate(DEFAULT_EDITION_FILE),
            ]
        )
        self._other_unsaved_paths = [
            path
            for path in others
            if path.name != file.path.name and Drafts(workspace, workspace.edition_file(path)).list_others()
        ]
        self._show_action_buttons()

    def _show_action_buttons(self) -> None:
        if file := self._file_to_overwrite:
            self.note.value = self._say("was_changed" if file.was_opened else "exists", file=file.path.name)
            choices = [
                ButtonSpec(self._say("replace"), partial(self._write, file, True), "dy-replace dy-resume"),
                ButtonSpec(self._say("open_instead"), partial(self._open, file), "dy-open-instead"),
                ButtonSpec(self._say("cancel"), self._cancel_overwrite, "dy-cancel"),
            ]
        else:
            choices = [
                choice for left in self._leftover_drafts[:MAX_DRAFTS_OFFERED] for choice in self._draft_buttons(left)
            ]
            choices += [
                ButtonSpec(self._say("other_draft", file=path.name), partial(self._open_path, path), "dy-other-draft")
                for path in self._other_unsaved_paths[:MAX_DRAFTS_OFFERED]
            ]
        self.action_buttons.show(choices)

    def _draft_buttons(self, left: StoredDraft) -> list[ButtonSpec]:
        when = f"{format_datetime(left.modified, self._tools.lang)}:{left.modified:%S}"
        discard = ButtonSpec(self._say("discard", when=when), partial(self._discard, left), "dy-discard")
        if isinstance(left.sheets, DynastyError):
            return [discard]
        parts = [self._say(sheet) for sheet in _changed_sheets(left.sheets, self.opened.clean_sheets)]
        label = self._say("restore", when=when, parts=parts)
        return [ButtonSpec(label, partial(self._restore, left, left.sheets), "dy-resume"), discard]

    def _cancel_overwrite(self) -> None:
        self._file_to_overwrite = None
        self.note.value = ""
        self._show_action_buttons()

    def store_draft(self) -> None:
        """Keeps the draft on disk."""
        self._cancel_overwrite()
        if self._has_changes:
            self.opened.drafts.save(self.opened.draft.sheets)
            self._tools.workspace.recent_editions.add(self.opened.file.path)
        else:
            self.opened.drafts.discard_own()

    def _restore(self, left: StoredDraft, sheets: Sheets) -> None:
        self.opened.draft.replace(strip_fallback_names(sheets))
        self._set_current_file(self.opened.file)
        self._redraw()
        self.store_draft()
        self.opened.drafts.discard(left)

    def resume_new_edition(self) -> None:
        """Unsaved changes are offered beside the box that they change. One that was begun afresh has none to show."""
        if (
            self._leftover_drafts
            and not self.opened.file.was_opened
            and not isinstance(sheets := self._leftover_drafts[0].sheets, DynastyError)
        ):
            ours = self.opened.initial_edition.cities
            if sum(city.get("id") in ours for city in sheets["cities"]) < len(ours) / 2:
                self._restore(self._leftover_drafts[0], sheets)
                self.opened.draft.history.clear()
                self.note.value = self._say("resumed")

    def _discard(self, left: StoredDraft) -> None:
        self.opened.drafts.discard(left)
        self._leftover_drafts.remove(left)
        self._show_action_buttons()

    def _refresh(self) -> None:
        file = self.opened.file
        if file.was_opened and file.has_external_changes and not self._file_to_overwrite:
            if self._has_changes:
                self.note.value = self._say("changed_meanwhile", file=file.path.name)
            else:
                self._load_sheets(to_draft_sheets(file.open()), file)
                self.note.value = self._say("opened_again", file=file.path.name)

    def _file_from_field(self) -> EditionFile:
        """The box being edited, or else a file that is new to this editor, even if it has been open here before."""
        path = as_path(self.path_field.value.strip(' "') or self.opened.file.path)
        file = self._tools.workspace.edition_file(path)
        is_there = exists(file.path) and file.path.is_file()
        if path.name and not (has_known_suffix(path) or file.path == self.opened.file.path or is_there):
            file = self._tools.workspace.edition_file(f"{path}.toml")
        return self.opened.file if file.path == self.opened.file.path else file

    def _open_path(self, path: Path) -> None:
        file = self._tools.workspace.edition_file(path)
        self._turn_to(file, to_draft_sheets(file.open() if exists(file.path) else self.opened.initial_edition))

    def _toggle_chooser(self, choices: list[ButtonSpec], takes_upload: bool) -> None:
        """A second click on the same button takes the offer away."""
        is_open = not is_hidden(self._chooser) and is_hidden(self._upload) != takes_upload
        self._chooser_buttons.show(choices)
        self._empty_label.value = "" if choices else self._say("no_boxes")
        set_visible(self._upload, takes_upload)
        set_visible(self._chooser, not is_open)

    def open(self) -> None:
        """Opens the file whose name has been typed, or else lists the boxes."""
        file = self._file_from_field()
        if file is self.opened.file or not exists(file.path):
            boxes = self._tools.workspace.editions.by_label()
            self._toggle_chooser(
                [ButtonSpec(label, partial(self._open_path, path), "dy-open-box") for label, path in boxes.items()],
                True,
            )
        if file is not self.opened.file:
            self._open(file)

    def show_templates(self) -> None:
        starts = {"blank": blank_sheets(), "ours": to_draft_sheets(Edition.default())}
        choices = [
            ButtonSpec(self._say(f"from_{key}"), partial(self._create_edition, each), f"dy-from-{key}")
            for key, each in starts.items()
        ]
        self._toggle_chooser(choices, takes_upload=False)

    def _create_edition(self, sheets: Sheets) -> None:
        """Under a name that no box has, nor any unsaved changes."""
        workspace = self._tools.workspace
        usual = Path(DEFAULT_EDITION_FILE)
        names = itertools.chain([usual], (usual.with_stem(f"{usual.stem}-{n}") for n in itertools.count(2)))
        files = map(workspace.edition_file, names)
        self._turn_to(
            next(file for file in files if not exists(file.path) and not Drafts(workspace, file).list_others()), sheets
        )

    def _on_upload(self) -> None:
        """It is a draft until it is saved, so a box of the same name here is not replaced unasked."""
        (upload,) = self._upload.value
        with self._tools.muted():
            self._upload.value = ()
        path = Path(Path(upload["name"]).name)
        content = bytes(upload["content"])
        check_size(path, content)
        sheets = to_draft_sheets(read_edition(path, content))
        file = self._tools.workspace.edition_file(path)
        self._turn_to(file, sheets)
        self.opened.clean_sheets = blank_sheets()
        self.store_draft()
        self.note.value = self._say("uploaded", file=path.name)

    def _open(self, file: EditionFile) -> None:
        self._turn_to(file, to_draft_sheets(file.open()))

    def _turn_to(self, file: EditionFile, sheets: Sheets) -> None:
        set_visible(self._chooser, False)
        self._load_sheets(sheets, file)
        self.path_field.value = self._display_path(file.path)
        if file.was_opened:
            self._tools.workspace.recent_editions.add(file.path)

    def _load_sheets(self, sheets: Sheets, file: EditionFile) -> None:
        self.opened.clean_sheets = sheets
        self.note.value = ""
        if self._has_changes:
            self.opened.draft.replace(self.opened.clean_sheets)
        self._set_current_file(file)
        self._redraw()

    def save(self) -> None:
        self._cancel_overwrite()
        file = self._file_from_field()
        if self.opened.draft.validate(
            self._tools.lang
        ).failure:  # this, and a wrong name, are told before any question is asked
            raise error("box_not_ready")
        file.check_name()
        if file.has_external_changes:
            self._file_to_overwrite = file
            self._show_action_buttons()
        else:
            self._write(file, replace=False)

    def _write(self, file: EditionFile, replace: bool) -> None:
        edition = self.opened.draft.to_edition(self._tools.lang)
        backup = file.save(edition, replace=replace)
        self.opened.drafts.discard_own()
        self._load_sheets(to_draft_sheets(edition), file)
        self._tools.workspace.recent_editions.add(file.path)
        kept = f". {self._say('backup', file=backup.name)}" if backup else ""
        link = download_link(self._say("download", file=file.path.name), file.path.name, file.last_content)
        self.note.value = join(self._tools.saved_message(file.path) + kept, BR, link)
