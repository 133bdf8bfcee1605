"""The Files tab: it downloads and uploads progress, games, agreements, editions, drafts and the score."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....engine import DynastyError, error
from ....files.paths import exists, file_stamp, read_raw_bytes
from ....render.html import Html, join, tag
from ....render.html_fragments import download_link, muted_html
from ....text import format_datetime, format_error
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, PanelTools, set_visible
from ..common import field_grid
from ..referee.app_score_sheet import app_score_sheet
from .import_export import ExportFile, exportable_drafts, exportable_files, import_file, write_with_backup

LabelledFile = tuple[str, ExportFile]  # a file with its label in the list
FILE_KINDS = ("progress", "games", "agreement", "boxes", "drafts", "score", "others")
UPLOAD_SUFFIXES = ".json,.toml,.xlsx,.txt"


class _FileRow:
    """The files of one kind. Only the content of the selected one is sent to the browser."""

    def __init__(self, tools: PanelTools, kind: str, on_delete: Callable[[str, Path], object]) -> None:
        self._tools = tools
        self._link = tools.html("", f"dy-download-{kind}")
        self._dropdown = tools.on_value_change(w.Dropdown(), self._show_selected, "dy-saves", f"dy-list-{kind}")
        self._delete_button = tools.button("delete", self._delete, f"dy-delete-{kind}")
        self._on_delete = on_delete
        self._can_delete = kind != "score"  # the referee has New game for that
        self.widget = tools.row(self._dropdown, self._link, self._delete_button)

    def show(self, files: Sequence[LabelledFile]) -> None:
        self._tools.set_options(self._dropdown, list(files), None)
        set_visible(self._dropdown, len(files) > 1)
        self._show_selected()

    def _delete(self) -> None:
        self._on_delete(self._dropdown.label, self._dropdown.value.path)

    def _show_selected(self) -> None:
        """Offers Delete only on the website, whose user has no file manager."""
        file = self._dropdown.value
        site = self._tools.workspace.site
        set_visible(self._delete_button, self._can_delete and file and site and file.name not in site.bundled_files)
        if file is None:
            self._link.value = muted_html(self._tools.say("files.none_yet"))
            return
        text = self._tools.say("files.download", file=file.name)
        link = download_link(text, Path(file.name).name, read_raw_bytes(file.path))
        label = self._dropdown.label
        is_described = len(self._dropdown.options) == 1 and label != file.name
        self._link.value = join(link, " ", muted_html(label.removeprefix("1. "))) if is_described else link


class MyFilesPanel(Panel):
    """The Files tab. It lists the files when the tab is opened, and not after every move at the table."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "my-files")
        tools = self.tools
        kinds = [kind for kind in FILE_KINDS if kind != "others" or tools.workspace.site]
        self._rows = {kind: _FileRow(tools, kind, self._confirm_delete) for kind in kinds}
        label = tools.say("files.upload")
        self._upload = w.FileUpload(accept=UPLOAD_SUFFIXES, multiple=True, icon="", description=label, tooltip=label)
        tools.on_value_change(self._upload, self._on_upload, "dy-button", "dy-upload", "dy-primary")
        self._note = tools.html("", "dy-note")
        self._confirm_buttons = ButtonGroup(tools, "dy-row")
        self._restore_buttons = ButtonGroup(tools, "dy-row")
        tools.body.children = [
            tools.html(tools.say("files.in_browser" if tools.workspace.site else "files.on_desktop")),
            field_grid(tools, {f"files.{kind}": row.widget for kind, row in self._rows.items()}, "dy-lobby-fields"),
            tools.row(self._upload, tools.html(muted_html(tools.say("files.upload_how")))),
            self._note,
            self._confirm_buttons.widget,
            self._restore_buttons.widget,
        ]
        tools.run_guarded(self.on_shown)

    def _files_by_kind(self) -> dict[str, list[LabelledFile]]:
        workspace = self.tools.workspace
        lang = self.tools.lang

        def named(*paths: Path, name: str = "") -> list[LabelledFile]:
            return [(name or path.name, ExportFile(path, name or path.name)) for path in paths if exists(path)]

        agreement = workspace.agreement()
        own_agreement = named(agreement.path, *agreement.other_paths)[:1]
        score = app_score_sheet(workspace).path
        games = [
            (f"{number}. {saved.describe(lang)}", ExportFile(saved.path, f"game-{saved.modified:%Y%m%d-%H%M%S}.json"))
            for number, saved in enumerate(workspace.autosaves.recent(), 1)
        ]
        drafts = [
            (f"{number}. {format_datetime(written, lang)}", draft)
            for number, (draft, written) in enumerate(exportable_drafts(workspace), 1)
        ]
        files = {
            "progress": named(workspace.progress.path),
            "games": games + named(*workspace.saves.by_label().values()),
            "agreement": own_agreement + named(*workspace.other_agreements.by_label().values()),
            "boxes": named(*workspace.editions.by_label().values()),
            "drafts": drafts,
            "score": named(score, name="score.json"),
        }
        if site := workspace.site:  # its user has no other way to reach the remaining files
            listed = {file.path for each in files.values() for _, file in each}
            found = [*exportable_files(site.folder), *exportable_files(score.parent)]
            files["others"] = [(file.name, file) for file in found if file.path not in listed]
        return files

    def on_shown(self) -> None:
        """Lists the files afresh."""
        self._clear_note()
        self._list_files()

    def _clear_note(self) -> None:
        self._note.value = ""
        self._confirm_buttons.show([])

    def _list_files(self) -> None:
        for kind, files in self._files_by_kind().items():
            self._rows[kind].show(files)
        workspace = self.tools.workspace
        buttons = []
        for name, content in workspace.site.bundled_files.items() if workspace.site else ():
            if exists(path := workspace.locate(name)) and read_raw_bytes(path) != content:
                label = self.tools.say("files.back_to_club", file=name)
                buttons.append(ButtonSpec(label, partial(self._restore, name, content), "dy-back-to-club"))
        self._restore_buttons.show(buttons)

    def _success_html(self, sentence: str, backup: Path | None) -> Html:
        kept = f" {self.tools.say('editor.backup', file=backup.name)}" if backup else ""
        return tag("div", sentence + kept, class_="dy-right", role="status")

    def _show_results(self, outcomes: Sequence[Html]) -> None:
        """Scrolls the outcomes into view as one block, after the lists above them have grown."""
        self.tools.run_guarded(self._list_files)
        self._note.value = tag("div", outcomes, class_="dy-in-view")

    def _restore(self, name: str, content: bytes) -> None:
        self._clear_note()
        backup = write_with_backup(self.tools.workspace.locate(name), content)
        self._show_results([self._success_html(self.tools.say("files.clubs_again", file=name), backup)])

    def _confirm_delete(self, label: str, path: Path) -> None:
        say = self.tools.say
        question = say("files.delete_question", file=label)
        self._note.value = tag("div", question, class_="dy-warning dy-in-view", role="status")
        yes = ButtonSpec(say("delete_yes"), partial(self._delete, path, file_stamp(path)), "dy-delete-yes")
        no = ButtonSpec(say("delete_no"), self._clear_note, "dy-delete-no dy-primary dy-in-view")
        self._confirm_buttons.show([yes, no])

    def _delete(self, path: Path, stamp: object) -> None:
        """Deletes the file, unless it has changed since the user was asked."""
        is_as_seen = file_stamp(path) in (stamp, ())
        if is_as_seen:
            path.unlink(missing_ok=True)
        self.on_shown()
        if not is_as_seen:
            raise error("changed_before_deleting")

    def _on_upload(self) -> None:
        """Imports each file, even if others are refused. Editions go first, as a draft looks for its edition."""
        uploads = self._upload.value
        self._clear_note()
        with self.tools.muted():
            self._upload.value = ()
        ordered = sorted(uploads, key=lambda upload: upload["name"].lower().endswith(".json"))
        self._show_results([self._import_file(upload["name"], bytes(upload["content"])) for upload in ordered])

    def _import_file(self, name: str, content: bytes) -> Html:
        """Imports the file, and returns the message of success or the error."""
        tools = self.tools
        try:
            result = import_file(tools.workspace, name, content, app_score_sheet(tools.workspace).path)
        except DynastyError as failure:
            return tag("div", format_error(failure, tools.lang), class_="dy-alert", role="alert")
        return self._success_html(tools.say(f"files.got_{result.kind}", file=result.name), result.backup)
