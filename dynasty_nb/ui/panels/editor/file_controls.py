"""The editor's controls for opening, creating, uploading and saving an edition."""

from __future__ import annotations

import itertools
from contextlib import suppress
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....editor import Draft, blank_sheets, strip_fallback_names, to_draft_sheets
from ....editor.stored_drafts import Drafts, StoredDraft
from ....engine import DynastyError, Edition, PathLike, error
from ....files.editions import read_edition
from ....files.paths import as_path, as_write_errors, exists, other_language_folders
from ....files.sheets import Sheets
from ....files.writing import has_known_suffix
from ....match.jobs import Callback
from ....referee.score_editions import scores_using
from ....render.html import BR, join, tag
from ....render.html_fragments import download_link
from ....text import format_error
from ....workspace.edition_file import DEFAULT_EDITION_FILE, EditionFile
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, is_hidden, set_visible
from ..common import saved_message
from ..my_files.import_export import check_is_edition
from ..referee.box_notices import count_lost_cities, replacement_notice
from .leftover_drafts import LeftoverDrafts
from .model import EditorModel, OpenEdition


class FileControls:
    """Opens the model's edition unless it is open already, stores its draft, and notices when its file changes."""

    def __init__(self, tools: PanelTools, model: EditorModel, redraw: Callback) -> None:
        self._tools = tools
        self._redraw = redraw
        self._warning = tools.html("", "dy-warning")
        self._damaged_file: EditionFile | None = None  # the one that the warning is about
        model.opened = model.opened or self._open_first(model.path, model.edition)
        self.opened = model.opened
        self._file_to_overwrite: EditionFile | None = None  # the file that Save would replace
        self._leftovers = LeftoverDrafts(tools, self.opened, self._restore, self._open_path)
        self.path_field = tools.bind(
            tools.make(w.Text, tooltip=tools.say("file")), self.opened, "typed_path", "dy-path"
        )
        self.note = tools.html("", "dy-note")
        self._chooser_buttons = ButtonGroup(tools, "dy-row", "dy-editor-buttons")
        self._empty_label = tools.html()
        label = tools.say("editor.upload")
        self._upload = tools.make(w.FileUpload, icon="", description=label, tooltip=label)
        tools.on_value_change(self._upload, self._on_upload, "dy-button", "dy-upload")
        choices = [self._chooser_buttons.widget, self._empty_label, self._upload]
        self._chooser = tools.box(choices, "dy-row", "dy-chooser", HIDDEN)
        notices = [self._warning, self._leftovers.errors, self.note]
        self.widget = tools.box([self._chooser, *notices, self._leftovers.buttons.widget], "dy-column")
        self._watch_file()

    def _open_first(self, path: PathLike | None, edition: Edition | None) -> OpenEdition:
        workspace = self._tools.workspace
        path = self._last_edition_path() if path is None else path
        file = workspace.edition_file(path)
        if edition is None:
            edition = file.open() if exists(file.path) else Edition.default()
        draft = Draft(edition)
        return OpenEdition(file, Drafts(workspace, file), edition, draft, draft.sheets, str(path))

    def _display_path(self, path: Path) -> str:
        workspace = self._tools.workspace
        if workspace.edition_file(path.name).path == path:
            return path.name
        return str(path.relative_to(workspace.folder) if path.is_relative_to(workspace.folder) else path)

    def _last_edition_path(self) -> str:
        """The edition that was edited last, or the default file if that one is gone or does not open."""
        workspace = self._tools.workspace
        if (last := workspace.recent_editions.latest()) is None:
            return workspace.club_edition or DEFAULT_EDITION_FILE
        file = None
        try:
            file = workspace.edition_file(last)
            if exists(file.path):
                file.open()
            elif not Drafts(workspace, file).list_others():
                return DEFAULT_EDITION_FILE
            elif file.path.parent in other_language_folders(workspace.folder):
                return file.path.name
        except DynastyError as failure:
            self._warning.value = format_error(failure, self._tools.lang)
            self._damaged_file = file
            return DEFAULT_EDITION_FILE
        return self._display_path(file.path)

    @property
    def _has_changes(self) -> bool:
        return self.opened.draft.sheets != self.opened.clean_sheets

    def _set_current_file(self, file: EditionFile) -> None:
        """Starts a new draft for `file`. The previous draft stays on disk and is offered as a leftover."""
        self._leftovers.other_paths.insert(0, self.opened.file.path)
        self.opened.file = file
        self.opened.drafts = Drafts(self._tools.workspace, file)
        self._file_to_overwrite = None
        self._watch_file()

    def _watch_file(self) -> None:
        self.rescan_drafts()
        self._tools.watch_files(self._refresh, self.opened.file, self._tools.workspace.editions)

    def rescan_drafts(self) -> None:
        """Looks for drafts that were left by other editors or uploaded, and offers them."""
        self._leftovers.rescan()
        self._show_action_buttons()

    def _show_action_buttons(self) -> None:
        """Asks whether to overwrite a file. With no such question, it offers the leftover drafts."""
        say = self._tools.say
        if file := self._file_to_overwrite:
            self.note.value = tag("div", self._overwrite_question(file), class_="dy-warning dy-in-view", role="status")
            replace = ButtonSpec(say("editor.replace"), partial(self._write, file, True), "dy-replace dy-resume")
            reopen = ButtonSpec(say("editor.open_instead"), partial(self._open, file), "dy-open-instead")
            cancel = ButtonSpec(say("editor.cancel"), self._cancel_overwrite, "dy-cancel")
            self._leftovers.buttons.show([replace, reopen, cancel] if exists(file.path) else [replace, cancel])
        else:
            self._leftovers.show()

    def _overwrite_question(self, file: EditionFile) -> str:
        tools = self._tools
        key = "was_changed" if file.was_opened else "exists"
        question = tools.say(f"editor.{key if file.has_external_changes else 'in_use'}", file=file.path.name)
        edition = self.opened.draft.to_edition(tools.lang)
        return f"{question} {replacement_notice(tools, file.path, edition)}".strip()

    def _cancel_overwrite(self) -> None:
        self._file_to_overwrite = None
        self.note.value = ""
        self._show_action_buttons()

    def store_draft(self) -> None:
        """Writes the draft to disk, or deletes it there if it has no changes."""
        self._cancel_overwrite()
        if self._has_changes:
            self.opened.drafts.save(self.opened.draft.sheets)
            self._tools.workspace.recent_editions.add(self.opened.file.path)
        else:
            self.opened.drafts.discard_own()

    def _restore(self, draft: StoredDraft, sheets: Sheets) -> None:
        self.opened.draft.replace(strip_fallback_names(sheets))
        self._set_current_file(self.opened.file)
        self._redraw()
        self.store_draft()
        self.opened.drafts.discard(draft)

    def resume_new_edition(self) -> None:
        """Restores the newest draft without asking if it was never saved and has few of the default cities."""
        draft = next(iter(self._leftovers.drafts), None)
        if draft is None or self.opened.file.was_opened or isinstance(draft.sheets, DynastyError):
            return
        cities = self.opened.initial_edition.cities
        if sum(city.get("id") in cities for city in draft.sheets["cities"]) < len(cities) / 2:
            self._restore(draft, draft.sheets)
            self.opened.draft.history.clear()
            self.note.value = self._tools.say("editor.resumed")

    def _drop_outdated_notices(self) -> None:
        """Removes the warning, the question and the choices whose files have been deleted or mended."""
        if self._damaged_file:
            with suppress(DynastyError):
                if exists(self._damaged_file.path):
                    self._damaged_file.open()
                self._damaged_file = None
                self._warning.value = ""
        file = self._file_to_overwrite
        if file and not exists(file.path) and not scores_using(self._tools.workspace, file.path):
            self._cancel_overwrite()
        if not is_hidden(self._chooser) and not is_hidden(self._upload):
            self._show_choices(self._edition_choices())

    def _refresh(self) -> None:
        self._drop_outdated_notices()
        file = self.opened.file
        if file.was_opened and file.has_external_changes and not self._file_to_overwrite:
            if self._has_changes:
                self.note.value = self._tools.say("editor.changed_meanwhile", file=file.path.name)
            else:
                self._load_sheets(to_draft_sheets(file.open()), file)
                self.note.value = self._tools.say("editor.opened_again", file=file.path.name)

    def _file_from_field(self) -> EditionFile:
        """The file named in the path field: the open one itself, or else a new `EditionFile`."""
        path = as_path(self.path_field.value.strip() or self.opened.file.path)
        file = self._tools.workspace.edition_file(path)
        is_there = exists(file.path) and file.path.is_file()
        if path.name and not (has_known_suffix(path) or file.path == self.opened.file.path or is_there):
            file = self._tools.workspace.edition_file(f"{path}.toml")
        return self.opened.file if file.path == self.opened.file.path else file

    def _open_path(self, path: Path) -> None:
        file = self._tools.workspace.edition_file(path)
        self._switch_to(file, to_draft_sheets(file.open() if exists(file.path) else self.opened.initial_edition))

    def _edition_choices(self) -> list[ButtonSpec]:
        paths = self._tools.workspace.editions.by_label().items()
        return [ButtonSpec(label, partial(self._open_path, path), "dy-open-box") for label, path in paths]

    def _show_choices(self, choices: list[ButtonSpec]) -> None:
        self._chooser_buttons.show(choices)
        self._empty_label.value = "" if choices else self._tools.say("editor.no_boxes")

    def _toggle_chooser(self, choices: list[ButtonSpec], takes_upload: bool) -> None:
        """Shows the choices, or hides them on a second click of the same button."""
        is_open = not is_hidden(self._chooser) and is_hidden(self._upload) != takes_upload
        self._show_choices(choices)
        set_visible(self._upload, takes_upload)
        set_visible(self._chooser, not is_open)

    def open(self) -> None:
        """Opens the file whose name has been typed, or else lists the editions."""
        file = self._file_from_field()
        if file is self.opened.file or not exists(file.path):
            self._toggle_chooser(self._edition_choices(), takes_upload=True)
        if file is not self.opened.file:
            self._open(file)

    def show_templates(self) -> None:
        """Offers to start a new edition, either blank or from the default one."""
        say = self._tools.say
        blank = ButtonSpec(say("editor.from_blank"), lambda: self._create_edition(blank_sheets()), "dy-from-blank")
        default = partial(self._create_edition, to_draft_sheets(Edition.default()))
        self._toggle_chooser([blank, ButtonSpec(say("editor.from_ours"), default, "dy-from-ours")], takes_upload=False)

    def _create_edition(self, sheets: Sheets) -> None:
        """Starts an edition under a file name that no edition or draft has yet."""
        workspace = self._tools.workspace
        usual = Path(DEFAULT_EDITION_FILE)
        names = itertools.chain([usual], (usual.with_stem(f"{usual.stem}-{n}") for n in itertools.count(2)))
        files = map(workspace.edition_file, names)
        free = next(file for file in files if not exists(file.path) and not Drafts(workspace, file).list_others())
        self._switch_to(free, sheets)

    def _on_upload(self) -> None:
        """Opens the upload as a draft, so that a file of the same name is not replaced without a question."""
        (upload,) = self._upload.value
        with self._tools.muted():
            self._upload.value = ()
        path = Path(Path(upload["name"]).name)
        content = bytes(upload["content"])
        check_is_edition(path.name, content)
        sheets = to_draft_sheets(read_edition(path, content))
        file = self._tools.workspace.edition_file(path)
        self._switch_to(file, sheets)
        self.opened.clean_sheets = blank_sheets()
        self.store_draft()
        self.note.value = self._tools.say("editor.uploaded", file=path.name)

    def _open(self, file: EditionFile) -> None:
        self._switch_to(file, to_draft_sheets(file.open()))

    def _switch_to(self, file: EditionFile, sheets: Sheets) -> None:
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

    @as_write_errors()
    def save(self) -> None:
        """Saves the edition. It asks first if it has not seen the file, or if a score would lose cities."""
        self._cancel_overwrite()
        file = self._file_from_field()
        if self.opened.draft.validate(self._tools.lang).failure:
            raise error("box_not_ready")
        file.check_name()
        edition = self.opened.draft.to_edition(self._tools.lang)
        if file.has_external_changes or count_lost_cities(self._tools, file.path, edition):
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
        link = download_link(self._tools.say("editor.download", file=file.path.name), file.path.name, file.last_content)
        self.note.value = join(saved_message(self._tools, file.path, backup), BR, link)
