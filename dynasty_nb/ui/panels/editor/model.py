"""The state of the editor."""

from __future__ import annotations

from dataclasses import dataclass, field

from ....editor import Draft
from ....editor.stored_drafts import Drafts
from ....engine import Edition, PathLike
from ....files.sheets import Sheets
from ....workspace.edition_file import EditionFile
from ...widgets.model import Subpage
from ..print_kit.model import PrintModel
from ..table.model import MatchModel


@dataclass
class OpenEdition:
    """The edition being edited, and its files."""

    file: EditionFile
    drafts: Drafts
    initial_edition: Edition
    draft: Draft
    clean_sheets: Sheets  # as they were last opened or saved
    typed_path: str


@dataclass
class DeckModel:
    """The state of the deck grid. A cell is a colour and a value."""

    colours: list[str] = field(default_factory=list)  # those without cards too
    used_colours: set[str] = field(default_factory=set)  # those that had cards when the grid was last shown
    highest_value: int = 6
    selected_cell: tuple[str, str] = ("", "1")


@dataclass
class EditorModel:
    """The editor starts from `edition` if that is given, or else from `path`: by default, the file last edited."""

    path: PathLike | None = None
    edition: Edition | None = None
    opened: OpenEdition | None = None
    sheet: str = "cities"
    row: int | None = 0
    route_start: str | None = None  # the city that was clicked first
    pasted: str = ""
    deck: DeckModel = field(default_factory=DeckModel)
    subpage: Subpage[MatchModel | PrintModel] = field(default_factory=Subpage)

    @property
    def row_or_first(self) -> int:
        """The index of the selected row, or 0 in an empty sheet."""
        return 0 if self.row is None else self.row
