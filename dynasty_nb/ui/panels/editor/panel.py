"""The editor's panel: it shows one sheet of the draft, and turns clicks into edits."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....editor.paste_parser import DEFAULT_COLUMNS
from ....editor.rows import OTHER_LANGUAGE, row_name
from ....editor.validation import ValidationResult
from ....engine import Edition, error
from ....match import Match
from ....match.jobs import Callback
from ....render.html import Html, join, tag
from ....render.html_fragments import muted_html
from ....render.html_repr import edition_html
from ....render.shapes import Point
from ....text import format_error, format_problem
from ....text.rulebook import summarize_edition
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, SubpageSlot, set_visible
from ...widgets.model import EditionChoice
from ..common import choice_button
from ..print_kit.model import PrintModel
from ..print_kit.panel import make_print_panel
from ..table.match_panel import MatchPanel
from ..table.model import MatchModel
from .deck_grid import DeckEdit, DeckGrid
from .draft_map import DraftMap
from .file_controls import FileControls
from .model import EditorModel
from .paste_field import PasteField
from .row_editor import RowEditor

SHEETS = ("cities", "routes", "goods", "deck", "battles", "timeline", "tax", "effects", "about")
_MAP_LAYOUT_COLUMNS = ("from", "to", "capital", "id")


class EditorPanel(Panel):
    """Edits an edition on its map, row by row, or by pasting from a spreadsheet."""

    def __init__(self, context: Context, model: EditorModel) -> None:
        super().__init__(context, "editor")
        tools = self.tools
        is_new = model.opened is None
        self._model = model
        self._files = FileControls(tools, model, self._show)
        self._draft = self._files.opened.draft
        sheets = self._draft.sheets
        self._map = DraftMap(tools, sheets, self._on_city_click, self._on_background_click, self._on_city_drag)
        self._rows = RowEditor(tools, model, self._show, self._on_cell_edit)
        self._deck = DeckGrid(tools, model.deck, self._on_deck_edit, self._show)
        self._paste = PasteField(tools, model, self._on_paste)
        self._tabs = ButtonGroup(tools, "dy-row", "dy-sheets", once=False)
        self._actions = ButtonGroup(tools, "dy-row", "dy-editor-buttons")
        self._help = tools.html("", "dy-help")
        self._validation = tools.html("", "dy-verdict")
        self._notice = tools.html("", "dy-remark")
        self._keep_name_button = ButtonGroup(tools, "dy-row")
        file_buttons = [
            tools.button("open", self._files.open),
            tools.button("new_box", self._files.show_templates),
            tools.button("play_this", self._play, once=True),
            tools.button("print_this", self._print, once=True),
        ]
        name = [tools.label("file"), self._files.path_field, tools.button("save", self._files.save, "dy-primary")]
        files = tools.row(
            tools.box(name, "dy-row", "dy-file-name"), tools.box(file_buttons, "dy-row", "dy-file-buttons")
        )
        left = [self._help, self._map.widget, self._deck.grid]
        right = [self._rows.list, self._actions.widget, self._paste.widget, self._rows.form, self._deck.form]
        right += [self._notice, self._keep_name_button.widget]
        blocks = [tools.box(left, "dy-column"), tools.box(right, "dy-column"), self._validation]
        home = [files, self._files.widget, self._tabs.widget, tools.box(blocks, "dy-halves", "dy-blocks")]
        self._subpage = SubpageSlot(tools, tools.box(home, "dy-column"), model.subpage, self._make_subpage)
        tools.body.children = [self._subpage.widget]
        if is_new and model.path is None:
            tools.run_guarded(self._files.resume_new_edition)
        self._show()

    @property
    def edition(self) -> Edition:
        """The edition as entered. Raises an error that lists its problems, if it has any."""
        return self._draft.to_edition(self.tools.lang)

    def _make_subpage(self, model: MatchModel | PrintModel) -> Panel:
        if isinstance(model, PrintModel):
            return make_print_panel(self.tools.context, model)
        return MatchPanel(self.tools.context, model, on_new_game=self._play)

    def on_shown(self) -> None:
        """Looks for drafts that were left meanwhile."""
        self._files.rescan_drafts()

    def _say(self, key: str, **values: object) -> str:
        return self.tools.say(f"editor.{key}", **values)

    def _apply_edit(self, edit: Callable[[], object], pins_cities: bool = False) -> object:
        """Makes an edit, which may return the row to select, and keeps the draft on disk.

        `pins_cities` first fixes the cities where they are drawn, so that the edit does not move them.
        """
        with self._draft.transaction():
            if pins_cities and (places := self._map.automatic_positions):
                self._draft.move_cities(places)
            outcome = edit()
        self._show(outcome if isinstance(outcome, int) else None)
        self._files.store_draft()
        return outcome

    def _undo(self) -> None:
        self._draft.undo()
        self._show()
        self._files.store_draft()

    def _on_deck_edit(self, edit: DeckEdit) -> None:
        self._apply_edit(partial(self._draft.change_deck, edit))

    def _on_cell_edit(self, column: str, value: object) -> None:
        sheet = self._model.sheet
        edit = partial(self._draft.set_cell, sheet, self._model.row_or_first)
        affects_layout = column in _MAP_LAYOUT_COLUMNS and sheet in ("cities", "routes", "about")
        if outdated := self._apply_edit(partial(edit, column, value), affects_layout and self._map.depends_on_routes):
            other = OTHER_LANGUAGE[column]
            notice = self._say("name_dropped", field=self._say(f"column_{other}"), name=outdated)
            self._notice.value = muted_html(notice)
            keep = partial(self._apply_edit, partial(edit, other, outdated))
            self._keep_name_button.show([ButtonSpec(self._say("keep_name", name=outdated), keep, "dy-keep-name")])

    def _on_paste(self, block: str, replace: bool) -> None:
        goods = len(self._draft.sheets["goods"])
        count = self._draft.paste(self._model.sheet, block, replace)
        added = self._draft.sheets["goods"][goods:] if self._model.sheet == "cities" else []
        self._show()
        self._files.store_draft()
        notice = self._say("pasted_cards" if self._model.sheet == "deck" else "pasted", count=count)
        if added:
            notice += " " + self._say("pasted_goods", names=[row_name(good, self.tools.lang) for good in added])
        self._notice.value = muted_html(notice)

    def _open_sheet(self, sheet: str, row: int = 0) -> None:
        self._model.sheet = sheet
        self._model.route_start = None
        self._show(row)

    def _city_row(self, city: str) -> int:
        return [str(row.get("id")) for row in self._draft.sheets["cities"]].index(city)

    def _on_city_click(self, city: str) -> None:
        if self._model.sheet != "routes":
            self._open_sheet("cities", self._city_row(city))
            return
        start = self._model.route_start
        self._model.route_start = city if self._model.route_start is None else None
        if start in (None, city):
            self._show()
        else:
            self._apply_edit(partial(self._draft.toggle_route, str(start), city), self._map.depends_on_routes)

    def _on_background_click(self, place: Point) -> None:
        if self._model.sheet == "cities":
            self._apply_edit(partial(self._draft.add_row, "cities", self._model.row_or_first, place), pins_cities=True)
            self._rows.focus_name()
        elif self._model.route_start:
            self._open_sheet("routes", self._model.row_or_first)
        else:
            raise error("cities_placed_elsewhere")

    def _on_city_drag(self, city: str, place: Point, onto: str | None) -> None:
        if onto and self._model.sheet == "routes":
            self._model.route_start = city
            self._on_city_click(onto)
            return
        if onto:
            raise error("place_taken", city=self._map.preview_edition.cities[onto].name)
        self._apply_edit(partial(self._draft.move_cities, {city: place}), pins_cities=True)
        if self._model.sheet == "cities":
            self._show(self._city_row(city))

    def _add_row(self, pins_cities: bool) -> None:
        self._apply_edit(partial(self._draft.add_row, self._model.sheet, self._model.row_or_first), pins_cities)
        self._rows.focus_name()

    def _row_actions(self) -> list[ButtonSpec]:
        draft = self._draft
        sheet = self._model.sheet
        at = self._model.row
        pins_cities = sheet == "cities" or (sheet == "routes" and self._map.depends_on_routes)
        actions: dict[str, Callback] = {}
        if sheet not in ("about", "deck"):
            actions["add"] = partial(self._add_row, pins_cities)
        if at is not None and actions:
            actions["remove"] = partial(self._apply_edit, partial(draft.remove_row, sheet, at), pins_cities)
            for key, other in (("up", at - 1), ("down", at + 1)):
                if sheet in ("timeline", "tax") and 0 <= other < len(draft.sheets[sheet]):
                    actions[key] = partial(self._apply_edit, partial(draft.swap_rows, sheet, at, other))
            if sheet == "cities" and (city := draft.sheets[sheet][at].get("id")) != self._map.preview_edition.capital:
                set_capital = partial(draft.set_cell, "about", 0, "capital", city)
                actions["make_capital"] = partial(self._apply_edit, set_capital, self._map.depends_on_routes)
        actions |= {"paste": self._paste.toggle} if sheet in DEFAULT_COLUMNS else {}
        actions |= {"undo": self._undo} if draft.history else {}
        return [ButtonSpec(self._say(key), action, f"dy-{key}") for key, action in actions.items()]

    def _show(self, select: int | None = None) -> None:
        sheets = self._draft.sheets
        sheet = self._model.sheet
        validation = self._draft.validate(self.tools.lang)
        for part in (self._deck.grid, self._deck.form):
            set_visible(part, sheet == "deck")
        for part in (self._map.widget, self._rows.list, self._rows.form):
            set_visible(part, sheet != "deck")
        if sheet == "deck":
            self._deck.show(sheets, validation.invalid_rows.get(sheet, ()))
        else:
            self._rows.show(sheets, sheet, validation.invalid_rows.get(sheet, ()), select)
            self._show_map(validation)
        self._tabs.show([self._tab_button(each, each in validation.invalid_rows) for each in SHEETS])
        self._actions.show(self._row_actions())
        self._paste.show(sheet)
        self._notice.value = ""
        self._keep_name_button.show([])
        self._help.value = muted_html(self._say(f"help_{sheet}"))
        self._show_validation(validation)

    def _tab_button(self, sheet: str, is_faulty: bool) -> ButtonSpec:
        mark, classes = (" ⚠", f"dy-sheet-{sheet} dy-at-fault") if is_faulty else ("", f"dy-sheet-{sheet}")
        is_open = sheet == self._model.sheet
        return choice_button(self._say(sheet) + mark, partial(self._open_sheet, sheet), classes, is_open)

    def _show_map(self, validation: ValidationResult) -> None:
        sheets = self._draft.sheets
        sheet = self._model.sheet
        at = self._model.row

        def cities_in(sheet: str, at: int) -> list[str]:
            return [str(sheets[sheet][at].get(key)) for key in (("id",) if sheet == "cities" else ("from", "to"))]

        if self._model.route_start not in (row.get("id") for row in sheets["cities"]):
            self._model.route_start = None
        selected = cities_in(sheet, at) if sheet in ("cities", "routes") and at is not None else []
        invalid = [(each, at) for each in ("cities", "routes") for at in validation.invalid_rows.get(each, ())]
        faulty = {city for row in invalid for city in cities_in(*row)}
        self._map.show(sheets, faulty, [self._model.route_start] if self._model.route_start else selected)

    def _show_validation(self, validation: ValidationResult) -> None:
        lang = self.tools.lang
        if validation.edition:
            warnings = [format_problem(warning, lang) for warning in validation.warnings]
            facts = summarize_edition(validation.edition, lang)
            heading = tag("div", facts) if validation.invalid_rows else tag("div", "✓ ", facts, class_="dy-right")
            self._validation.value = heading + join(tag("div", "⚠ ", text, class_="dy-warning") for text in warnings)
        elif validation.failure:
            self._validation.value = tag("div", format_error(validation.failure, lang), class_="dy-alert")

    def _play(self) -> None:
        edition = self.edition
        rules = self.tools.workspace.agreement().read_rules()
        lang = self.tools.lang
        players = 3 if len(edition.deck) >= 3 * rules.hand_size and len(edition.cities) > 3 else 2
        self._subpage.open(MatchModel(Match.new(players, rules, edition, None, lang)))

    def _print(self) -> None:
        self._subpage.open(PrintModel(EditionChoice(self.edition)))

    def static_html(self) -> Html:
        """The edition as entered, or as it was opened if that has problems."""
        edition = self._draft.validate(self.tools.lang).edition or self._files.opened.initial_edition
        return edition_html(edition, self.tools.lang)
