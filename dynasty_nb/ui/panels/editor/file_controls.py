"""The editor's dealings with files: opening, saving, drafts left by other editors, and changes made elsewhere."""

from __future__ import annotations

import itertools
from functools import partial
from pathlib import Path

import ipywidgets as w

from ....editor import Draft, blank_sheets, held, sheets_of
from ....editor.stored_drafts import Drafts, LeftDraft
from ....engine.edition import Edition
from ....engine.errors import DynastyError, error
from ....engine.rules import PathLike
from ....files.editions import ENDINGS, read_edition
from ....files.paths import as_path, exists, twin_folders
from ....files.sheets import Row, Sheets
from ....files.writing import check_size, has_known_ending
from ....match.jobs import Action
from ....render.fragments import download_link, text
from ....text import explain, moment, say
from ....workspace.edition_file import DEFAULT_BOX, BoxFile
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import HIDDEN, Kit, classed, is_hidden, reveal

MOST_DRAFTS_OFFERED = 3


def _differences(draft: Sheets, saved: Sheets) -> list[str]:
    """The sheets that differ in more than how a value was typed."""

    def as_text(rows: list[Row]) -> list[dict[str, str]]:
        return [{column: str(value) for column, value in row.items() if column != "format"} for row in rows]

    draft = held(draft)
    return [sheet for sheet in saved if as_text(draft[sheet]) != as_text(saved[sheet])]


class EditorFiles:
    """Holds the `draft`, which starts from `edition` if that is given, else from the file, else from our box."""

    def __init__(self, kit: Kit, path: PathLike | None, edition: Edition | None, redraw: Action) -> None:
        self._kit, self._redraw = kit, redraw
        path = self._last_box() if path is None else path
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
        self._choices, self._none_to_choose = Buttons(kit, "dy-row"), kit.html()
        self._upload = w.FileUpload(
            accept=",".join(ENDINGS), icon="", description=self._word("upload"), tooltip=self._word("upload")
        )
        kit.watch(self._upload, self._uploaded, "dy-button", "dy-upload")
        self._chooser = kit.box([self._choices.box, self._none_to_choose, self._upload], "dy-row", "dy-chooser", HIDDEN)
        self.widget = kit.box([self._chooser, self.note, self.offers.box], "dy-column")
        self._hold(self._file)

    def _word(self, key: str, **values: object) -> str:
        return say(f"editor.{key}", self._kit.lang, **values)

    def _shown_path(self, path: Path) -> str:
        workspace = self._kit.workspace
        if workspace.box_file(path.name).path == path:
            return path.name
        return str(path.relative_to(workspace.folder) if path.is_relative_to(workspace.folder) else path)

    def _last_box(self) -> str:
        """The usual one, if the last is gone or does not open."""
        workspace = self._kit.workspace
        if (last := workspace.last_box.read()) is None:
            return workspace.clubs_box or DEFAULT_BOX
        try:
            file = workspace.box_file(last)
            if exists(file.path):
                file.open()
            elif not Drafts(workspace, file).left():
                return DEFAULT_BOX
            elif file.path.parent in twin_folders(workspace.folder):
                return file.path.name
        except DynastyError as failure:
            self._kit.frame.children += (self._kit.html(text(explain(failure, self._kit.lang)), "dy-warning"),)
            return DEFAULT_BOX
        return self._shown_path(file.path)

    @property
    def _has_changes(self) -> bool:
        return self.draft.sheets != self._unchanged

    def _hold(self, file: BoxFile) -> None:
        """Makes this the box being edited, with a new draft of our own. An earlier one stays on disk, on offer."""
        self._other_boxes.insert(0, self._file.path)
        self._file, self._drafts, self._asking_about = file, Drafts(self._kit.workspace, file), None
        self.look_for_drafts()
        self._kit.follow(self._catch_up, file)

    def look_for_drafts(self) -> None:
        """Offers the unsaved changes that were left or brought from elsewhere, to this box and to others."""
        workspace, file, self._left = self._kit.workspace, self._file, []
        for left in self._drafts.left():
            if isinstance(left.sheets, DynastyError):
                self._kit.warn(explain(left.sheets, self._kit.lang))
                self._left.append(left)
            elif not _differences(left.sheets, self._unchanged):
                if file.was_opened:  # it holds all that the draft does
                    self._kit.guarded(partial(self._drafts.discard, left))
            elif _differences(left.sheets, self.draft.sheets):
                self._left.append(left)
        others = dict.fromkeys(
            [*self._other_boxes, *workspace.boxes.by_label().values(), workspace.locate(DEFAULT_BOX)]
        )
        self._other_boxes = [
            path
            for path in others
            if path.name != file.path.name and Drafts(workspace, workspace.box_file(path)).left()
        ]
        self._show_offers()

    def take_over(self, earlier: EditorFiles) -> None:
        """Goes on with the box and the unsaved changes of an editor that is about to close."""
        self._drafts.drop_own()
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
            self._kit.workspace.last_box.keep(self._file.path)
        else:
            self._drafts.drop_own()

    def _restore(self, left: LeftDraft, sheets: Sheets) -> None:
        self.draft.replace(held(sheets))
        self._hold(self._file)
        self._redraw()
        self.edited()
        self._drafts.discard(left)

    def resume_new_box(self) -> None:
        """Unsaved changes are offered beside the box that they change. One that was begun afresh has none to show."""
        if self._left and not self._file.was_opened and not isinstance(sheets := self._left[0].sheets, DynastyError):
            ours = self.first_edition.cities
            if sum(city.get("id") in ours for city in sheets["cities"]) < len(ours) / 2:
                self._restore(self._left[0], sheets)
                self.draft.history.clear()
                self.note.value = text(self._word("resumed"))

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
                self._start_from(sheets_of(file.open()), file)
                self.note.value = text(self._word("opened_again", file=file.path.name))

    def _named_file(self) -> BoxFile:
        """The box being edited, or else a file that is new to this editor, even if it has been open here before."""
        path = as_path(self.name.value.strip(' "') or self._file.path)
        file = self._kit.workspace.box_file(path)
        is_there = exists(file.path) and file.path.is_file()
        if path.name and not (has_known_ending(path) or file.path == self._file.path or is_there):
            file = self._kit.workspace.box_file(f"{path}.toml")
        return self._file if file.path == self._file.path else file

    def _go_to(self, path: Path) -> None:
        file = self._kit.workspace.box_file(path)
        self._turn_to(file, sheets_of(file.open() if exists(file.path) else self.first_edition))

    def _offer(self, choices: list[Choice], takes_upload: bool) -> None:
        """A second click on the same button takes the offer away."""
        is_open = not is_hidden(self._chooser) and is_hidden(self._upload) != takes_upload
        self._choices.show(choices)
        self._none_to_choose.value = "" if choices else text(self._word("no_boxes"))
        reveal(self._upload, takes_upload)
        reveal(self._chooser, not is_open)

    def open(self) -> None:
        """Opens the file whose name has been typed, or else lists the boxes."""
        file = self._named_file()
        if file is self._file or not exists(file.path):
            boxes = self._kit.workspace.boxes.by_label()
            self._offer(
                [Choice(label, partial(self._go_to, path), "dy-open-box") for label, path in boxes.items()], True
            )
        if file is not self._file:
            self._open(file)

    def offer_new(self) -> None:
        starts = {"blank": blank_sheets(), "ours": sheets_of(Edition.default())}
        choices = [
            Choice(self._word(f"from_{key}"), partial(self._begin, each), f"dy-from-{key}")
            for key, each in starts.items()
        ]
        self._offer(choices, takes_upload=False)

    def _begin(self, sheets: Sheets) -> None:
        """Under a name that no box has, nor any unsaved changes."""
        workspace, usual = self._kit.workspace, Path(DEFAULT_BOX)
        names = itertools.chain([usual], (usual.with_stem(f"{usual.stem}-{n}") for n in itertools.count(2)))
        files = map(workspace.box_file, names)
        self._turn_to(
            next(file for file in files if not exists(file.path) and not Drafts(workspace, file).left()), sheets
        )

    def _uploaded(self) -> None:
        """It is a draft until it is saved, so a box of the same name here is not replaced unasked."""
        (upload,) = self._upload.value
        with self._kit.quietly():
            self._upload.value = ()
        path, content = Path(Path(upload["name"]).name), bytes(upload["content"])
        check_size(path, content)
        sheets, file = sheets_of(read_edition(path, content)), self._kit.workspace.box_file(path)
        self._turn_to(file, sheets)
        self._unchanged = blank_sheets()
        self.edited()
        self.note.value = text(self._word("uploaded", file=path.name))

    def _open(self, file: BoxFile) -> None:
        self._turn_to(file, sheets_of(file.open()))

    def _turn_to(self, file: BoxFile, sheets: Sheets) -> None:
        reveal(self._chooser, False)
        self._start_from(sheets, file)
        self.name.value = self._shown_path(file.path)
        if file.was_opened:
            self._kit.workspace.last_box.keep(file.path)

    def _start_from(self, sheets: Sheets, file: BoxFile) -> None:
        self._unchanged, self.note.value = sheets, ""
        if self._has_changes:
            self.draft.replace(self._unchanged)
        self._hold(file)
        self._redraw()

    def save(self) -> None:
        self._drop_question()
        file = self._named_file()
        if self.draft.verdict(self._kit.lang).failure:  # this, and a wrong name, are told before any question is asked
            raise error("box_not_ready")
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
        self._start_from(sheets_of(edition), file)
        self._kit.workspace.last_box.keep(file.path)
        kept = f". {self._word('backup', file=backup.name)}" if backup else ""
        link = download_link(self._word("download", file=file.path.name), file.path.name, file.seen)
        self.note.value = f"{text(self._kit.saved(file.path) + kept)}<br>{link}"
