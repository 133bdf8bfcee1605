"""The editor: enter your own box, with a live map."""

from __future__ import annotations

from functools import partial
from typing import Any, Self

import ipywidgets as w

from ...draw.pieces import faint, text
from ...draw.summaries import edition_html
from ...engine.edition import Edition
from ...engine.errors import DynastyError
from ...engine.rules import PathLike
from ...files.sheets import COLUMNS
from ...session.background import Action
from ...session.session import Session
from ...text import explain, say
from ...text.rulebook import edition_facts
from ..board.map_view import MapView
from ..kit.buttons import Buttons, Choice
from ..kit.kit import reveal
from ..kit.panel import Detour, Panel
from ..table.panel import TablePanel, move_table
from . import editor_fields
from .editor_files import EditorFiles

DEFAULT_BOX = "my-box.toml"
SHEETS = ("cities", "routes", "goods", "deck", "battles", "timeline", "tax", "effects", "about")


class EditorPanel(Panel):
    """Your own box, entered row by row."""

    def __init__(self, path: PathLike, edition: Edition | None, lang: str | None) -> None:
        super().__init__(lang, "editor")
        kit = self._kit
        self._files = EditorFiles(kit, path, edition, self._show)
        self._playable, self._draft, self._sheet = self._files.first_edition, self._files.draft, SHEETS[0]
        self._route_start: str | None = None
        self._map, self._help = MapView(kit, self._city_clicked), kit.html()
        self._tabs, self._actions = Buttons(kit, "dy-row", once=False), Buttons(kit, "dy-row")
        self._verdict = kit.html("", "dy-verdict")
        self._rows = kit.watch(w.Select(rows=7), self._show, "dy-rows")
        self._fields = {column: self._field(column) for columns in COLUMNS.values() for column in columns}
        form = kit.box([part for pair in self._fields.values() for part in pair], "dy-fields")
        files = kit.row(
            kit.label("file"),
            self._files.name,
            kit.button("save", self._files.save, "dy-primary"),
            kit.button("open", self._files.open),
            kit.button("play_this", self._play, once=True),
        )
        halves = [
            kit.box([self._map.widget, self._help, self._verdict], "dy-column"),
            kit.box([self._rows, self._actions.box, form], "dy-column"),
        ]
        home = kit.box(
            [files, self._files.note, self._files.offers.box, self._tabs.box, kit.box(halves, "dy-halves")], "dy-column"
        )
        self._detour = Detour(kit, home)
        kit.body.children = [self._detour.widget]
        self._show()

    @property
    def edition(self) -> Edition:
        """The box as entered. Raises an error that lists its problems, if it has any."""
        return self._draft.edition(self._kit.lang)

    def _go_on_from(self, earlier: Self) -> None:
        self._files.take_over(earlier._files)
        self._open_sheet(earlier._sheet, earlier._rows.value or 0)
        move_table(earlier._detour, self._detour, self._kit.lang)

    def _word(self, key: str, **values: object) -> str:
        return say(f"editor.{key}", self._kit.lang, **values)

    def _field(self, column: str) -> tuple[w.HTML, Any]:
        def changed() -> None:
            value = control.value.strip() if isinstance(control.value, str) else control.value
            self._change(partial(self._draft.set, self._sheet, self._rows.value, column, value))

        is_typed = editor_fields.options(self._draft.sheets, column, self._kit.lang) is None
        control = w.Text(continuous_update=False) if is_typed else w.Dropdown()
        return self._kit.html(text(self._word(f"column_{column}")), "dy-label"), self._kit.watch(
            control, changed, f"dy-field-{column}"
        )

    def _change(self, edit: Action) -> None:
        """Makes an edit, which may return the row to select, and keeps the draft on disk."""
        row = edit()
        self._show(row if isinstance(row, int) else ...)
        self._files.edited()

    def _open_sheet(self, sheet: str, row: int = 0) -> None:
        self._sheet, self._route_start = sheet, None
        self._show(row)

    def _city_clicked(self, city: str) -> None:
        ids = [row.get("id") for row in self._draft.sheets["cities"]]
        if self._sheet != "routes":
            self._open_sheet("cities", ids.index(city) if city in ids else 0)
            return
        start, self._route_start = self._route_start, city if self._route_start is None else None
        if start in (None, city):
            self._show()
        else:
            self._change(partial(self._draft.toggle_route, str(start), city))

    def _swap(self, at: int, other: int) -> int:
        self._draft.swap(self._sheet, at, other)
        return other

    def _row_actions(self, at: int | None) -> list[Choice]:
        draft, sheet = self._draft, self._sheet
        edits: dict[str, Action] = {"add": partial(draft.add, sheet, at or 0)} if sheet != "about" else {}
        if at is not None and sheet != "about":
            edits["remove"] = partial(draft.remove, sheet, at)
            for key, other in (("up", at - 1), ("down", at + 1)):
                if sheet in ("timeline", "tax") and 0 <= other < len(draft.sheets[sheet]):
                    edits[key] = partial(self._swap, at, other)
        edits |= {"undo": draft.undo} if draft.history else {}
        return [Choice(self._word(key), partial(self._change, edit), f"dy-{key}") for key, edit in edits.items()]

    def _show(self, select: Any = ...) -> None:
        sheets, sheet, lang = self._draft.sheets, self._sheet, self._kit.lang
        self._kit.set_options(self._rows, editor_fields.row_labels(sheets, sheet, lang), select)
        at = self._rows.value
        row = {} if at is None else sheets[sheet][at]
        for column, (label, control) in self._fields.items():
            shown = at is not None and column in COLUMNS[sheet] and column != "format"
            reveal(label, shown)
            reveal(control, shown)
            if shown and (choices := editor_fields.options(sheets, column, lang)) is not None:
                value = row.get(column, choices[0][1] if choices and sheet == "effects" else "")
                unknown = [] if value in [choice[1] for choice in choices] else [(f"{value} (?)", value)]
                self._kit.set_options(control, choices + unknown, value)
            elif shown:
                with self._kit.quietly():
                    control.value = editor_fields.typed_form(row, column, lang)
        self._tabs.show(
            [
                Choice(self._word(s), partial(self._open_sheet, s), f"dy-sheet-{s}" + " dy-chosen" * (s == sheet))
                for s in SHEETS
            ]
        )
        self._actions.show(self._row_actions(at))
        self._help.value = faint(self._word(f"help_{sheet}"))
        try:
            self._playable = self.edition
            self._verdict.value = f'<div class="dy-right">✓ {text(edition_facts(self._playable, lang))}</div>'
        except DynastyError as failure:
            self._verdict.value = (
                f'<div class="dy-alert">{text(explain(failure, lang))}</div>{faint(self._word("last_good_map"))}'
            )
        picked = [self._route_start] if self._route_start else [row.get(key) for key in ("id", "from", "to")]
        marked = [city for city in picked if city and city in self._playable.cities and sheet in ("cities", "routes")]
        self._map.show(self._playable, {})
        self._map.mark(ringed=marked)

    def _play(self) -> None:
        edition, rules, lang = self.edition, self._kit.workspace.agreement().rules(), self._kit.lang
        players = 3 if len(edition.deck) >= 3 * rules.hand_size and len(edition.cities) > 3 else 2
        self._detour.put(TablePanel(Session.new(players, rules, edition, None, lang), lang, on_new_game=self._play))

    def _picture(self) -> str:
        return edition_html(self._playable, self._kit.lang)
