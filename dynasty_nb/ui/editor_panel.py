"""The editor: enter your own box, with a live map."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w

from ..draw.pieces import faint, text
from ..draw.summaries import edition_html
from ..engine.edition import Edition
from ..engine.errors import DynastyError
from ..engine.files import PathLike, as_path
from ..engine.sheets import COLUMNS, to_sheets
from ..teach.draft import Draft, Sheets
from ..text import explain, say
from ..text.rulebook import edition_facts
from . import editor_fields
from .buttons import Buttons, Choice
from .forms import set_options
from .map_view import MapView
from .panel import Action, Detour, Panel, reveal
from .sitting import Sitting
from .table import TablePanel

SHEETS = ("cities", "routes", "goods", "deck", "battles", "timeline", "tax", "effects", "about")


class EditorPanel(Panel):
    def __init__(self, path: PathLike, edition: Edition | None, lang: str | None) -> None:
        super().__init__(lang, "editor")
        file = as_path(path)
        opens_file = edition is None and file.exists()
        self._playable = edition or (Edition.load(file) if opens_file else Edition.default())
        self._own_files = {file.resolve()} if opens_file else set()  # those that Save may replace unasked
        self._draft, self._sheet = Draft(self._playable, file), SHEETS[0]
        self._route_start: str | None = None
        self._earlier: Sheets | None = None
        self._map, self._help = MapView(self, self._city_clicked, once=False), self._html()
        self._tabs, self._actions = Buttons(self, "dy-row", once=False), Buttons(self, "dy-row")
        self._offers, self._verdict = Buttons(self, "dy-row"), self._html("", "dy-verdict")
        self._rows = self._watch(w.Select(rows=7), self._show, "dy-rows")
        self._fields = {column: self._field(column) for columns in COLUMNS.values() for column in columns}
        self._file = w.Text(str(path)).add_class("dy-long").add_class("dy-path")
        self._note = self._html("", "dy-note")
        form = self._box([part for pair in self._fields.values() for part in pair], "dy-fields")
        files = self._row(
            self._label("file"),
            self._file,
            self._button("save", self._save, "dy-primary"),
            self._button("open", self._open),
            self._button("play_this", self._play, once=True),
        )
        halves = [
            self._box([self._map.widget, self._help, self._verdict], "dy-column"),
            self._box([self._rows, self._actions.box, form], "dy-column"),
        ]
        home = self._box(
            [files, self._note, self._offers.box, self._tabs.box, self._box(halves, "dy-halves")], "dy-column"
        )
        self._detour = Detour(self, home)
        self._body.children = [self._detour.widget]
        self._guarded(lambda: setattr(self, "_earlier", self._draft.kept()))
        self._show()

    @property
    def edition(self) -> Edition:
        """The box as entered. Raises an error that lists its problems, if it has any."""
        return self._draft.edition(self._lang)

    def _word(self, key: str, **values: object) -> str:
        return say(f"editor.{key}", self._lang, **values)

    def _field(self, column: str) -> tuple[w.HTML, Any]:
        def changed() -> None:
            value = control.value.strip() if isinstance(control.value, str) else control.value
            self._change(partial(self._draft.set, self._sheet, self._rows.value, column, value))

        is_typed = editor_fields.options(self._draft.sheets, column, self._lang) is None
        control = w.Text(continuous_update=False) if is_typed else w.Dropdown()
        return self._html(text(self._word(f"column_{column}")), "dy-label"), self._watch(
            control, changed, f"dy-field-{column}"
        )

    def _change(self, edit: Action) -> None:
        """Makes an edit, which may return the row to select, and keeps the draft on disk."""
        row = edit()
        self._earlier, self._note.value = None, ""
        self._show(row if isinstance(row, int) else ...)
        self._draft.keep()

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
        sheets, sheet, lang = self._draft.sheets, self._sheet, self._lang
        set_options(self, self._rows, editor_fields.row_labels(sheets, sheet, lang), select)
        at = self._rows.value
        row = {} if at is None else sheets[sheet][at]
        for column, (label, control) in self._fields.items():
            shown = at is not None and column in COLUMNS[sheet] and column != "format"
            reveal(label, shown)
            reveal(control, shown)
            if shown and (choices := editor_fields.options(sheets, column, lang)) is not None:
                value = row.get(column, choices[0][1] if choices and sheet == "effects" else "")
                unknown = [] if value in [choice[1] for choice in choices] else [(f"{value} (?)", value)]
                set_options(self, control, choices + unknown, value)
            elif shown:
                with self._quietly():
                    control.value = editor_fields.typed_form(row, column, lang)
        self._tabs.show(
            [
                Choice(self._word(s), partial(self._open_sheet, s), f"dy-sheet-{s}" + " dy-chosen" * (s == sheet))
                for s in SHEETS
            ]
        )
        self._actions.show(self._row_actions(at))
        restore = partial(self._change, partial(self._draft.replace, self._earlier or {}))
        self._offers.show([Choice(self._word("restore"), restore, "dy-resume")] if self._earlier else [])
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
        self._map.show(self._playable, {}, marked=marked)

    def _path(self) -> Path:
        path = as_path(self._file.value.strip(' "') or "my-box").resolve()
        return path if path.suffix else path.with_suffix(".toml")

    def _save(self) -> None:
        path, edition = self._path(), self.edition
        if path.exists() and path not in self._own_files:
            self._offers.show(
                [
                    Choice(
                        self._word("replace", file=path.name),
                        partial(self._write, edition, path),
                        "dy-replace dy-resume",
                    )
                ]
            )
        else:
            self._write(edition, path)

    def _write(self, edition: Edition, path: Path) -> None:
        edition.save(path)
        self._own_files.add(path)
        self._change(partial(self._draft.replace, to_sheets(edition)))
        self._note.value = text(self._say("saved", path=path))

    def _open(self) -> None:
        sheets = to_sheets(Edition.load(path := self._path()))
        self._own_files.add(path)
        self._change(partial(self._draft.replace, sheets))

    def _play(self) -> None:
        edition = self.edition
        players = 3 if len(edition.deck) >= 18 and len(edition.cities) > 3 else 2
        self._detour.put(TablePanel(Sitting.new(players, None, edition, None, self._lang), self._lang))

    def _picture(self) -> str:
        return edition_html(self._playable, self._lang)
