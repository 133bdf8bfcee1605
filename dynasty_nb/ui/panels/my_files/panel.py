"""The user's progress, games, agreement, boxes, drafts and score: each to download, and one place to upload them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....engine.errors import DynastyError, error
from ....files.paths import exists, file_stamp, read_raw_bytes
from ....render.fragments import download_link, muted_html
from ....render.html import Html, join, tag
from ....text import format_datetime, format_error
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.context import Context
from ...widgets.panel import Panel
from ...widgets.tools import PanelTools, set_visible
from ..referee.default_score import app_score_sheet
from .import_export import ExportFile, exportable_drafts, exportable_files, import_file, write_with_backup

LabelledFile = tuple[str, ExportFile]  # a file, under the words that the user knows it by
FILE_KINDS = ("progress", "games", "agreement", "boxes", "drafts", "score", "others")


class _FileRow:
    """The files of one kind. Only the chosen one is sent to the browser."""

    def __init__(self, tools: PanelTools, kind: str, on_delete: Callable[[LabelledFile], object]) -> None:
        self._tools = tools
        self._link = tools.html("", f"dy-download-{kind}")
        self._dropdown = tools.on_value_change(w.Dropdown(), self._show_selected, "dy-saves", f"dy-list-{kind}")
        self._delete_button = tools.button(
            "delete", lambda: on_delete((self._dropdown.label, self._dropdown.value)), f"dy-delete-{kind}"
        )
        self._can_delete = kind != "score"  # the referee begins a new game by itself
        self.cells = (tools.label(f"files.{kind}"), tools.row(self._dropdown, self._link, self._delete_button))

    def show(self, offers: Sequence[LabelledFile]) -> None:
        self._tools.set_options(self._dropdown, list(offers), None)
        set_visible(self._dropdown, len(offers) > 1)
        self._show_selected()

    def _show_selected(self) -> None:
        """Deleting is for a browser, which has no file manager."""
        file = self._dropdown.value
        site = self._tools.workspace.site
        set_visible(self._delete_button, self._can_delete and file and site and file.name not in site.bundled_files)
        if file is None:
            self._link.value = muted_html(self._tools.say("files.none_yet"))
            return
        link = download_link(
            self._tools.say("files.download", file=file.name), Path(file.name).name, read_raw_bytes(file.path)
        )
        is_described = len(self._dropdown.options) == 1 and self._dropdown.label != file.name
        self._link.value = (
            join(link, " ", muted_html(self._dropdown.label.removeprefix("1. "))) if is_described else link
        )


class MyFilesPanel(Panel):
    """It reads the files when its tab is opened, and not after every move at the table."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "my-files")
        tools = self.tools
        self._rows = {
            kind: _FileRow(tools, kind, self._confirm_delete)
            for kind in FILE_KINDS
            if kind != "others" or tools.workspace.site
        }
        words = tools.say("files.upload")
        self._upload = w.FileUpload(
            accept=".json,.toml,.xlsx,.txt", multiple=True, icon="", description=words, tooltip=words
        )
        tools.on_value_change(self._upload, self._on_upload, "dy-button", "dy-upload", "dy-primary")
        self._note = tools.html("", "dy-note")
        self._confirm_buttons = ButtonGroup(tools, "dy-row")
        self._restore_buttons = ButtonGroup(tools, "dy-row")
        tools.body.children = [
            tools.html(tools.say("files.in_browser" if tools.workspace.site else "files.on_desktop")),
            tools.box([cell for row in self._rows.values() for cell in row.cells], "dy-fields", "dy-lobby-fields"),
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
        games = [
            (f"{number}. {saved.describe(lang)}", ExportFile(saved.path, f"game-{saved.modified:%Y%m%d-%H%M%S}.json"))
            for number, saved in enumerate(workspace.autosaves.recent(), 1)
        ]
        drafts = [
            (f"{number}. {format_datetime(written, lang)}", draft)
            for number, (draft, written) in enumerate(exportable_drafts(workspace), 1)
        ]
        offers = {
            "progress": named(workspace.progress.path),
            "games": games + named(*workspace.saves.by_label().values()),
            "agreement": named(agreement.path, *agreement.other_paths)[:1]
            + named(*workspace.other_agreements.by_label().values()),
            "boxes": named(*workspace.editions.by_label().values()),
            "drafts": drafts,
            "score": named(app_score_sheet(workspace).path, name="score.json"),
        }
        if site := workspace.site:  # a browser has no other way to them
            listed = {file.path for each in offers.values() for _, file in each}
            files = [*exportable_files(site.folder), *exportable_files(app_score_sheet(workspace).path.parent)]
            offers["others"] = [(file.name, file) for file in files if file.path not in listed]
        return offers

    def on_shown(self) -> None:
        self._clear_note()
        self._list_files()

    def _clear_note(self) -> None:
        self._note.value = ""
        self._confirm_buttons.show([])

    def _list_files(self) -> None:
        for kind, offers in self._files_by_kind().items():
            self._rows[kind].show(offers)
        tools = self.tools
        site = tools.workspace.site
        changed = {
            name: content
            for name, content in (site.bundled_files if site else {}).items()
            if exists(path := tools.workspace.locate(name)) and read_raw_bytes(path) != content
        }
        self._restore_buttons.show(
            [
                ButtonSpec(
                    tools.say("files.back_to_club", file=name), partial(self._restore, name, content), "dy-back-to-club"
                )
                for name, content in changed.items()
            ]
        )

    def _success_html(self, sentence: str, backup: Path | None) -> Html:
        kept = f" {self.tools.say('editor.backup', file=backup.name)}" if backup else ""
        return tag("div", sentence + kept, class_="dy-right", role="status")

    def _show_results(self, outcomes: Sequence[Html]) -> None:
        """Together, so that they all come into view, and last, as the lists above them may grow."""
        self.tools.run_guarded(self._list_files)
        self._note.value = tag("div", outcomes, class_="dy-in-view")

    def _restore(self, name: str, content: bytes) -> None:
        self._clear_note()
        backup = write_with_backup(self.tools.workspace.locate(name), content)
        self._show_results([self._success_html(self.tools.say("files.clubs_again", file=name), backup)])

    def _confirm_delete(self, offer: LabelledFile) -> None:
        (label, file) = offer
        say = self.tools.say
        question = say("files.delete_question", file=label)
        self._note.value = tag("div", question, class_="dy-warning dy-in-view", role="status")
        yes = ButtonSpec(say("delete_yes"), partial(self._delete, file.path, file_stamp(file.path)), "dy-delete-yes")
        self._confirm_buttons.show(
            [yes, ButtonSpec(say("delete_no"), self._clear_note, "dy-delete-no dy-primary dy-in-view")]
        )

    def _delete(self, path: Path, stamp: object) -> None:
        """Refuses a file that has changed since the question was put."""
        is_as_seen = file_stamp(path) in (stamp, ())
        if is_as_seen:
            path.unlink(missing_ok=True)
        self.on_shown()
        if not is_as_seen:
            raise error("changed_before_deleting")

    def _on_upload(self) -> None:
        """A file that is refused does not hold up the others. Boxes go first, as a draft looks for its box."""
        uploads = self._upload.value
        self._clear_note()
        with self.tools.muted():
            self._upload.value = ()
        in_turn = sorted(uploads, key=lambda upload: upload["name"].lower().endswith(".json"))
        self._show_results([self._import_file(upload["name"], bytes(upload["content"])) for upload in in_turn])

    def _import_file(self, name: str, content: bytes) -> Html:
        """What became of the file."""
        tools = self.tools
        try:
            received = import_file(tools.workspace, name, content, app_score_sheet(tools.workspace).path)
        except DynastyError as failure:
            return tag("div", format_error(failure, tools.lang), class_="dy-alert", role="alert")
        return self._success_html(tools.say(f"files.got_{received.kind}", file=received.name), received.backup)
