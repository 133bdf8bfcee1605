"""The Files tab: it downloads, uploads and deletes progress, games, agreements, editions, drafts and the score."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....engine import DynastyError, error
from ....files.paths import error_source, exists, file_stamp, read_raw_bytes
from ....files.writing import delete_file
from ....referee.score_editions import keep_copy_for_scores
from ....render.html import Html, join, tag
from ....render.html_fragments import muted_html
from ....text import format_error
from ....workspace.agreement import AGREEMENT_NAME
from ....workspace.archive import is_archive, read_archive
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, set_visible
from ..referee.app_score_sheet import app_score_sheet
from ..referee.box_notices import deletion_notice, replacement_notice
from .archive_controls import ArchiveControls, report_html
from .confirmation import Confirmation
from .file_group import FileGroup
from .import_export import find_replaced_edition, import_file, write_with_backup
from .listing import FILE_KINDS, ListedFile, list_user_files
from .merging import merge_archive


class MyFilesPanel(Panel):
    """The Files tab. It lists the files when the tab is opened, and not after every move at the table."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "my-files")
        tools = self.tools
        self._groups = {kind: FileGroup(tools, kind, self._confirm_delete) for kind in FILE_KINDS}
        label = tools.say("files.upload")
        # With no `accept`, as iOS would grey out the endings that it does not know, such as .toml.
        self._upload = tools.make(w.FileUpload, multiple=True, icon="", description=label, tooltip=label)
        tools.on_value_change(self._upload, self._on_upload, "dy-button", "dy-upload", "dy-primary")
        self._note = tools.html("", "dy-note", "dy-file-results")
        self._confirmation = Confirmation(tools)
        self._replacements: list[tuple[str, Callable[[], Html]]] = []  # each waits for a yes to its question
        self._outcomes: list[Html] = []
        self._restore_buttons = ButtonGroup(tools, "dy-row")
        empty_text = join(tag("h2", tools.say("files.none_yet")), tag("p", tools.say("files.what_appears")))
        self._empty_text = tools.html(empty_text, "dy-no-files")
        self._archive = ArchiveControls(tools)
        warning = tools.say("files.may_be_erased") if tools.workspace.site else ""
        tools.body.children = [
            tools.html(warning, "dy-warning", "dy-may-be-erased"),
            self._archive.widget,
            tools.box([self._upload, tools.html(tools.say("files.upload_how"))], "dy-upload-area"),
            self._note,
            self._confirmation.widget,
            self._restore_buttons.widget,
            self._empty_text,
            tools.box([group.widget for group in self._groups.values()], "dy-file-groups"),
            tools.html(muted_html(tools.say("files.in_browser" if tools.workspace.site else "files.on_desktop"))),
        ]
        tools.run_guarded(self.on_shown)

    def on_shown(self) -> None:
        """Lists the files afresh."""
        self.tools.show_alert("")
        self._clear_note()
        self._list_files()

    def _clear_note(self) -> None:
        self._note.value = ""
        self._outcomes = []
        self._replacements = []
        for confirmation in (self._confirmation, *(group.confirmation for group in self._groups.values())):
            confirmation.clear()

    def _list_files(self) -> None:
        workspace = self.tools.workspace
        self._archive.clear()
        files = list_user_files(workspace, self.tools.lang)
        for kind, group in self._groups.items():
            group.show(files[kind])
        set_visible(self._empty_text, not any(files.values()))
        buttons = []
        for name, content in workspace.site.bundled_files.items() if workspace.site else ():
            if exists(path := workspace.locate(name)) and read_raw_bytes(path) != content:
                label = self.tools.say("files.back_to_club", file=name)
                buttons.append(ButtonSpec(label, partial(self._on_restore, name, content), "dy-back-to-club"))
        self._restore_buttons.show(buttons)

    def _confirm_delete(self, listed: ListedFile, confirmation: Confirmation) -> None:
        say = self.tools.say
        path = listed.file.path
        self._clear_note()
        question = f"{say('files.delete_question', file=listed.title)} {deletion_notice(self.tools, path)}"
        yes = ButtonSpec(say("delete_yes"), partial(self._delete, path, file_stamp(path)), "dy-delete-yes")
        confirmation.ask(question.strip(), yes, ButtonSpec(say("delete_no"), self._clear_note, "dy-delete-no"))

    def _delete(self, path: Path, stamp: object) -> None:
        """Deletes the file, unless it has changed since the user was asked."""
        try:
            if exists(path):
                if file_stamp(path) != stamp:
                    raise error("changed_before_deleting")
                keep_copy_for_scores(self.tools.workspace, path)
                for each in (*self._identical_agreements(path), path):
                    delete_file(each)
        finally:
            self.on_shown()

    def _identical_agreements(self, path: Path) -> list[Path]:
        """The agreement is kept in both languages' folders, and a copy that was left would take its place."""
        agreement = self.tools.workspace.agreement(AGREEMENT_NAME)
        others = agreement.other_paths if path == agreement.path else ()
        return [other for other in others if exists(other) and read_raw_bytes(other) == read_raw_bytes(path)]

    def _success_html(self, sentence: str, backup: Path | None) -> Html:
        kept = f" {self.tools.say('editor.backup', file=backup.name)}" if backup else ""
        return tag("div", sentence + kept, class_="dy-right", role="status")

    def _store(self, name: str, content: bytes, write: Callable[[], Html]) -> None:
        """Calls `write`. If that would replace a box that the referee uses, it waits for the user's yes."""
        replaced = find_replaced_edition(self.tools.workspace, name, content)
        if replaced and (notice := replacement_notice(self.tools, *replaced)):
            question = self.tools.say("files.replace_question", file=replaced[0].name)
            self._replacements.append((f"{question} {notice}", write))
        else:
            self._outcomes.append(write())

    def _answer_replacement(self, is_accepted: bool) -> None:
        _, write = self._replacements.pop(0)
        if is_accepted:
            self._outcomes.append(write())
        self._show_outcomes()

    def _show_outcomes(self) -> None:
        say = self.tools.say
        self.tools.run_guarded(self._list_files)
        self._note.value = tag("div", self._outcomes, class_="dy-in-view") if self._outcomes else ""
        self._confirmation.clear()
        if self._replacements:
            yes = ButtonSpec(say("editor.replace"), partial(self._answer_replacement, True), "dy-replace-yes")
            no = ButtonSpec(say("delete_no"), partial(self._answer_replacement, False), "dy-replace-no")
            self._confirmation.ask(self._replacements[0][0], yes, no)

    def _on_restore(self, name: str, content: bytes) -> None:
        self._clear_note()
        self._store(name, content, partial(self._restore, name, content))
        self._show_outcomes()

    def _restore(self, name: str, content: bytes) -> Html:
        backup = write_with_backup(self.tools.workspace.locate(name), content)
        return self._success_html(self.tools.say("files.clubs_again", file=name), backup)

    def _on_upload(self) -> None:
        """Imports each file, even if others are refused. Editions go first, as a draft looks for its edition."""
        uploads = self._upload.value
        self._clear_note()
        with self.tools.muted():
            self._upload.value = ()
        for upload in sorted(uploads, key=lambda upload: upload["name"].lower().endswith(".json")):
            name = upload["name"]
            content = bytes(upload["content"])
            if is_archive(name, content):
                self._import_archive(name, content)
            else:
                self._store(name, content, partial(self._import_file, name, content))
        self._show_outcomes()

    def _error_html(self, failure: DynastyError) -> Html:
        return tag("div", format_error(failure, self.tools.lang), class_="dy-alert", role="alert")

    def _import_archive(self, name: str, content: bytes) -> None:
        try:
            with error_source(name):
                report = merge_archive(self.tools.context, read_archive(content))
        except DynastyError as failure:
            self._outcomes.append(self._error_html(failure))
            return
        self._outcomes.append(report_html(self.tools, name, report))
        for box_name, box in report.boxes_in_use.items():
            self._store(box_name, box, partial(self._import_file, box_name, box))

    def _import_file(self, name: str, content: bytes) -> Html:
        """Imports the file, and returns the message of success or the error."""
        tools = self.tools
        try:
            result = import_file(tools.workspace, name, content, app_score_sheet(tools.workspace).path)
        except DynastyError as failure:
            return self._error_html(failure)
        return self._success_html(tools.say(f"files.got_{result.kind}", file=result.name), result.backup)
