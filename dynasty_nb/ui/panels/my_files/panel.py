"""The user's progress, games, agreement, boxes, drafts and score: each to download, and one place to upload them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....engine.errors import DynastyError, error
from ....files.paths import content_of, exists, stamp_of
from ....files.website import website
from ....render.fragments import download_link, faint, text
from ....text import explain, moment
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Panel
from ...widgets.tools import Kit, reveal
from ..referee.default_score import app_score
from .import_export import Carried, drafts_to_carry, everything_in, put, receive

Offer = tuple[str, Carried]  # a file, under the words that the user knows it by
KINDS = ("progress", "games", "agreement", "boxes", "drafts", "score", "others")


class _Row:
    """The files of one kind. Only the chosen one is sent to the browser."""

    def __init__(self, kit: Kit, kind: str, on_delete: Callable[[Offer], object]) -> None:
        self._kit, self._link = kit, kit.html("", f"dy-download-{kind}")
        self._list = kit.watch(w.Dropdown(), self._offer, "dy-saves", f"dy-list-{kind}")
        self._delete = kit.button(
            "delete", lambda: on_delete((self._list.label, self._list.value)), f"dy-delete-{kind}"
        )
        self._may_delete = kind != "score"  # the referee begins a new game by itself
        self.cells = (kit.label(f"files.{kind}"), kit.row(self._list, self._link, self._delete))

    def show(self, offers: Sequence[Offer]) -> None:
        self._kit.set_options(self._list, list(offers), None)
        reveal(self._list, len(offers) > 1)
        self._offer()

    def _offer(self) -> None:
        """Deleting is for a browser, which has no file manager."""
        file, site = self._list.value, website()
        reveal(self._delete, self._may_delete and file and site and file.name not in site.built_in)
        if file is None:
            self._link.value = faint(self._kit.say("files.none_yet"))
            return
        link = download_link(
            self._kit.say("files.download", file=file.name), Path(file.name).name, content_of(file.path)
        )
        is_described = len(self._list.options) == 1 and self._list.label != file.name
        self._link.value = f"{link} {faint(self._list.label.removeprefix('1. '))}" if is_described else link


class MyFilesPanel(Panel):
    """It reads the files when its tab is opened, and not after every move at the table."""

    def __init__(self, lang: str) -> None:
        super().__init__(lang, "my-files")
        kit = self._kit
        self._rows = {kind: _Row(kit, kind, self._ask_to_delete) for kind in KINDS if kind != "others" or website()}
        words = kit.say("files.upload")
        self._upload = w.FileUpload(
            accept=".json,.toml,.xlsx,.txt", multiple=True, icon="", description=words, tooltip=words
        )
        kit.watch(self._upload, self._uploaded, "dy-button", "dy-upload", "dy-primary")
        self._note = kit.html("", "dy-note")
        self._answers, self._club = Buttons(kit, "dy-row"), Buttons(kit, "dy-row")
        kit.body.children = [
            kit.html(text(kit.say("files.in_browser" if website() else "files.on_desktop"))),
            kit.box([cell for row in self._rows.values() for cell in row.cells], "dy-fields", "dy-lobby-fields"),
            kit.row(self._upload, kit.html(faint(kit.say("files.upload_how")))),
            self._note,
            self._answers.box,
            self._club.box,
        ]
        kit.guarded(self._shown_again)

    def _offers(self) -> dict[str, list[Offer]]:
        workspace, lang = self._kit.workspace, self._kit.lang

        def named(*paths: Path, name: str = "") -> list[Offer]:
            return [(name or path.name, Carried(path, name or path.name)) for path in paths if exists(path)]

        agreement = workspace.agreement()
        games = [
            (f"{number}. {saved.describe(lang)}", Carried(saved.path, f"game-{saved.written:%Y%m%d-%H%M%S}.json"))
            for number, saved in enumerate(workspace.autosaves.recent(), 1)
        ]
        drafts = [
            (f"{number}. {moment(written, lang)}", draft)
            for number, (draft, written) in enumerate(drafts_to_carry(workspace), 1)
        ]
        offers = {
            "progress": named(workspace.progress.path),
            "games": games + named(*workspace.saves.by_label().values()),
            "agreement": named(agreement.path, *agreement.twins)[:1]
            + named(*workspace.other_agreements.by_label().values()),
            "boxes": named(*workspace.boxes.by_label().values()),
            "drafts": drafts,
            "score": named(app_score(workspace).path, name="score.json"),
        }
        if site := website():  # a browser has no other way to them
            listed = {file.path for each in offers.values() for _, file in each}
            files = [*everything_in(site.folder), *everything_in(app_score(workspace).path.parent)]
            offers["others"] = [(file.name, file) for file in files if file.path not in listed]
        return offers

    def _shown_again(self) -> None:
        self._clear_note()
        self._list_files()

    def _clear_note(self) -> None:
        self._note.value = ""
        self._answers.show([])

    def _list_files(self) -> None:
        for kind, offers in self._offers().items():
            self._rows[kind].show(offers)
        kit, site = self._kit, website()
        changed = {
            name: content
            for name, content in (site.built_in if site else {}).items()
            if exists(path := kit.workspace.locate(name)) and content_of(path) != content
        }
        self._club.show(
            [
                Choice(
                    kit.say("files.back_to_club", file=name), partial(self._restore, name, content), "dy-back-to-club"
                )
                for name, content in changed.items()
            ]
        )

    def _success(self, sentence: str, backup: Path | None) -> str:
        kept = f" {self._kit.say('editor.backup', file=backup.name)}" if backup else ""
        return f'<div class="dy-right" role="status">{text(sentence + kept)}</div>'

    def _tell(self, outcomes: Sequence[str]) -> None:
        """Together, so that they all come into view, and last, as the lists above them may grow."""
        self._kit.guarded(self._list_files)
        self._note.value = f'<div class="dy-in-view">{"".join(outcomes)}</div>'

    def _restore(self, name: str, content: bytes) -> None:
        self._clear_note()
        backup = put(self._kit.workspace.locate(name), content)
        self._tell([self._success(self._kit.say("files.clubs_again", file=name), backup)])

    def _ask_to_delete(self, offer: Offer) -> None:
        (label, file), say = offer, self._kit.say
        question = say("files.delete_question", file=label)
        self._note.value = f'<div class="dy-warning dy-in-view" role="status">{text(question)}</div>'
        yes = Choice(say("delete_yes"), partial(self._delete, file.path, stamp_of(file.path)), "dy-delete-yes")
        self._answers.show([yes, Choice(say("delete_no"), self._clear_note, "dy-delete-no dy-primary dy-in-view")])

    def _delete(self, path: Path, stamp: object) -> None:
        """Refuses a file that has changed since the question was put."""
        is_as_seen = stamp_of(path) in (stamp, ())
        if is_as_seen:
            path.unlink(missing_ok=True)
        self._shown_again()
        if not is_as_seen:
            raise error("changed_before_deleting")

    def _uploaded(self) -> None:
        """A file that is refused does not hold up the others. Boxes go first, as a draft looks for its box."""
        uploads = self._upload.value
        self._clear_note()
        with self._kit.quietly():
            self._upload.value = ()
        in_turn = sorted(uploads, key=lambda upload: upload["name"].lower().endswith(".json"))
        self._tell([self._receive(upload["name"], bytes(upload["content"])) for upload in in_turn])

    def _receive(self, name: str, content: bytes) -> str:
        """What became of the file, as HTML."""
        kit = self._kit
        try:
            received = receive(kit.workspace, name, content, app_score(kit.workspace).path)
        except DynastyError as failure:
            return f'<div class="dy-alert" role="alert">{text(explain(failure, kit.lang))}</div>'
        return self._success(kit.say(f"files.got_{received.kind}", file=received.name), received.backup)
