"""The files of one kind, each with its Download and Delete."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ....engine import DynastyError
from ....files.paths import read_raw_bytes
from ....render.html import join, tag
from ....render.html_fragments import download_link
from ...widgets import HIDDEN, ButtonGroup, ButtonSpec, PanelTools, set_visible
from ...widgets.buttons import ReusableButton
from .confirmation import Confirmation
from .listing import ListedFile

FIRST_ROWS = 3  # a row's link holds the whole file, so a long list is sent only as the user asks for it
MORE_ROWS = 10


class _FileRow:
    def __init__(self, tools: PanelTools, kind: str) -> None:
        self._tools = tools
        self._text = tools.html("", "dy-file-text")
        self._link = tools.html("", "dy-file-link", f"dy-download-{kind}")
        self.delete_button = ReusableButton(tools, once=False)
        self.widget = tools.box([self._text, self._link, self.delete_button.widget], "dy-file-row")

    def show(self, listed: ListedFile) -> None:
        file, title, details = listed
        try:
            content = read_raw_bytes(file.path)
            self._link.value = download_link(self._tools.say("files.download"), Path(file.name).name, content)
        except DynastyError:
            self._link.value = ""
            details = self._tools.say("files.unreadable")
        self._text.value = join(tag("b", title), " ", tag("small", details))


class FileGroup:
    """It is hidden while it has no files. `on_delete` gets a file, and the place under its row for a question."""

    def __init__(self, tools: PanelTools, kind: str, on_delete: Callable[[ListedFile, Confirmation], None]) -> None:
        self._tools = tools
        self._kind = kind
        self._on_delete = on_delete
        self._files: Sequence[ListedFile] = ()
        self._row_limit = FIRST_ROWS
        self._rows: list[_FileRow] = []
        self._heading = tools.html(tag("h2", tools.say(f"files.{kind}")))
        self._more_button = ButtonGroup(tools, "dy-row", once=False)
        self.confirmation = Confirmation(tools)
        self.widget = tools.box([], "dy-column", "dy-file-group", f"dy-files-{kind}", HIDDEN)
        self._arrange(question_after=0)

    def _arrange(self, question_after: int) -> None:
        rows = [row.widget for row in self._rows]
        rows.insert(question_after + 1, self.confirmation.widget)
        self.widget.children = (self._heading, *rows, self._more_button.widget)

    def _can_delete(self, listed: ListedFile) -> bool:
        """The referee has New game for its score, and a club's file would come back."""
        site = self._tools.workspace.site
        return self._kind != "score" and not (site and listed.file.name in site.bundled_files)

    def _ask_to_delete(self, at: int) -> None:
        self._arrange(question_after=at)
        self._on_delete(self._files[at], self.confirmation)

    def _show_more(self) -> None:
        self._row_limit += MORE_ROWS
        self.show(self._files)

    def show(self, files: Sequence[ListedFile]) -> None:
        """Lists the first of these files."""
        say = self._tools.say
        self._files = files
        shown = files[: self._row_limit]
        self._rows += [_FileRow(self._tools, self._kind) for _ in shown[len(self._rows) :]]
        for at, row in enumerate(self._rows):
            set_visible(row.widget, at < len(shown))
            delete = None
            if at < len(shown):
                row.show(shown[at])
                if self._can_delete(shown[at]):
                    tip = say("files.delete_tip", file=shown[at].title)
                    delete = ButtonSpec(say("delete"), partial(self._ask_to_delete, at), f"dy-delete-{self._kind}", tip)
            row.delete_button.show(delete)
        rest = len(files) - len(shown)
        more = ButtonSpec(say("files.more", count=rest), self._show_more, f"dy-more-{self._kind} dy-quiet")
        self._more_button.show([more] if rest else [])
        self.confirmation.clear()
        self._arrange(question_after=0)
        set_visible(self.widget, files)
