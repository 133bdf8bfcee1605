"""The editor's panel: which list is open, and what each click does to the draft."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, Self

from ....editor.paste_parser import USUAL_COLUMNS
from ....editor.rows import OTHER_LANGUAGE, row_name
from ....editor.validation import Verdict
from ....engine.edition import Edition
from ....engine.errors import error
from ....engine.rules import PathLike
from ....match.jobs import Action
from ....match.match import Session
from ....render.fragments import faint, text
from ....render.html_repr import edition_html
from ....render.shapes import Point
from ....text import explain, explain_problem, say
from ....text.rulebook import edition_facts
from ...widgets.buttons import Buttons, Choice
from ...widgets.panel import Detour, Panel
from ...widgets.tools import reveal
from ..print_kit.panel import printing_panel
from ..table.panel import TablePanel, move_table
from .deck_grid import DeckGrid
from .draft_map import DraftMap
from .file_controls import EditorFiles
from .paste_field import PasteField
from .row_editor import RowEditor

SHEETS = ("cities", "routes", "goods", "deck", "battles", "timeline", "tax", "effects", "about")
_SHAPE_THE_MAP = ("from", "to", "capital", "id")


class EditorPanel(Panel):
    """Your own box, entered on its map, by rows, or from a spreadsheet."""

    def __init__(self, path: PathLike | None, edition: Edition | None, lang: str | None) -> None:
        """With no `path`, it is the box that was last worked on."""
        super().__init__(lang, "editor")
        kit = self._kit
        self._files = EditorFiles(kit, path, edition, self._show)
        self._draft, self._sheet = self._files.draft, SHEETS[0]
        self._route_start: str | None = None
        self._map = DraftMap(kit, self._draft.sheets, self._city_clicked, self._land_clicked, self._city_dragged)
        self._rows = RowEditor(kit, self._draft.sheets, self._show, self._cell_edited)
        self._deck = DeckGrid(kit, lambda edit: self._change(partial(self._draft.change_deck, edit)), self._show)
        self._paste = PasteField(kit, self._pasted)
        self._tabs, self._actions = Buttons(kit, "dy-row", once=False), Buttons(kit, "dy-row")
        self._help, self._verdict = kit.html("", "dy-help"), kit.html("", "dy-verdict")
        self._remark, self._second_thought = kit.html("", "dy-remark"), Buttons(kit, "dy-row")
        files = kit.row(
            kit.label("file"),
            self._files.name,
            kit.button("save", self._files.save, "dy-primary"),
            kit.button("open", self._files.open),
            kit.button("new_box", self._files.offer_new),
            kit.button("play_this", self._play, once=True),
            kit.button("print_this", self._print, once=True),
        )
        left = [self._help, self._map.widget, self._deck.grid]
        right = [self._rows.list, self._actions.box, self._paste.widget, self._rows.form, self._deck.form]
        right += [self._remark, self._second_thought.box]
        blocks = [kit.box(left, "dy-column"), kit.box(right, "dy-column"), self._verdict]
        home = [files, self._files.widget, self._tabs.box, kit.box(blocks, "dy-halves", "dy-blocks")]
        self._detour = Detour(kit, kit.box(home, "dy-column"))
        kit.body.children = [self._detour.widget]
        if path is None:
            kit.guarded(self._files.resume_new_box)
        self._show()

    @property
    def edition(self) -> Edition:
        """The box as entered. Raises an error that lists its problems, if it has any."""
        return self._draft.edition(self._kit.lang)

    def _go_on_from(self, earlier: Self) -> None:
        self._files.take_over(earlier._files)
        self._deck.cell, self._paste.block.value = earlier._deck.cell, earlier._paste.block.value
        self._open_sheet(earlier._sheet, earlier._rows.selected or 0)
        move_table(earlier._detour, self._detour, self._kit.lang)

    def _shown_again(self) -> None:
        self._files.look_for_drafts()

    def _word(self, key: str, **values: object) -> str:
        return say(f"editor.{key}", self._kit.lang, **values)

    def _change(self, edit: Callable[[], object], pins_cities: bool = False) -> object:
        """Makes an edit, which may return the row to select, and keeps the draft on disk.

        If it `pins_cities`, they are given the places where they stand, so that the map does not shift under the hand.
        """
        with self._draft.one_step():
            if pins_cities and (places := self._map.places):
                self._draft.put_cities(places)
            outcome = edit()
        self._show(outcome if isinstance(outcome, int) else None)
        self._files.edited()
        return outcome

    def _undo(self) -> None:
        self._draft.undo()
        self._show()
        self._files.edited()

    def _cell_edited(self, column: str, value: Any) -> None:
        edit = partial(self._draft.set, self._sheet, self._rows.selected or 0)
        pins_cities = column in _SHAPE_THE_MAP and self._sheet in ("cities", "routes", "about") and self._would_shift
        if outdated := self._change(partial(edit, column, value), pins_cities):
            other = OTHER_LANGUAGE[column]
            self._remark.value = faint(self._word("name_dropped", field=self._word(f"column_{other}"), name=outdated))
            keep = partial(self._change, partial(edit, other, outdated))
            self._second_thought.show([Choice(self._word("keep_name", name=outdated), keep, "dy-keep-name")])

    @property
    def _would_shift(self) -> bool:
        """Whether a change of the routes would move the cities."""
        return not self._map.follows_coordinates

    def _pasted(self, block: str, replace: bool) -> None:
        goods = len(self._draft.sheets["goods"])
        count = self._draft.paste(self._sheet, block, replace)
        added = self._draft.sheets["goods"][goods:] if self._sheet == "cities" else []
        self._show()
        self._files.edited()
        told = [self._word("pasted_cards" if self._sheet == "deck" else "pasted", count=count)]
        told += [self._word("pasted_goods", names=[row_name(good, self._kit.lang) for good in added])] if added else []
        self._remark.value = faint(" ".join(told))

    def _open_sheet(self, sheet: str, row: int = 0) -> None:
        self._sheet, self._route_start = sheet, None
        self._show(row)

    def _row_of(self, city: str) -> int:
        return [str(row.get("id")) for row in self._draft.sheets["cities"]].index(city)

    def _city_clicked(self, city: str) -> None:
        if self._sheet != "routes":
            self._open_sheet("cities", self._row_of(city))
            return
        start, self._route_start = self._route_start, city if self._route_start is None else None
        if start in (None, city):
            self._show()
        else:
            self._change(partial(self._draft.toggle_route, str(start), city), self._would_shift)

    def _land_clicked(self, place: Point) -> None:
        if self._sheet == "cities":
            self._change(partial(self._draft.add, "cities", self._rows.selected or 0, place), pins_cities=True)
            self._rows.ask_for_name()
        elif self._route_start:
            self._open_sheet("routes", self._rows.selected or 0)
        else:
            raise error("cities_placed_elsewhere")

    def _city_dragged(self, city: str, place: Point, onto: str | None) -> None:
        if onto and self._sheet == "routes":
            self._route_start = city
            self._city_clicked(onto)
            return
        if onto:
            raise error("place_taken", city=self._map.sketch.cities[onto].name)
        self._change(partial(self._draft.put_cities, {city: place}), pins_cities=True)
        if self._sheet == "cities":
            self._show(self._row_of(city))

    def _add(self, at: int) -> None:
        pins_cities = self._sheet == "cities" or (self._sheet == "routes" and self._would_shift)
        self._change(partial(self._draft.add, self._sheet, at), pins_cities)
        if self._sheet not in ("routes", "tax"):
            self._rows.ask_for_name()

    def _row_actions(self) -> list[Choice]:
        draft, sheet, at = self._draft, self._sheet, self._rows.selected
        actions: dict[str, Action] = {} if sheet in ("about", "deck") else {"add": partial(self._add, at or 0)}
        if at is not None and actions:
            pins_cities = sheet == "cities" or (sheet == "routes" and self._would_shift)
            actions["remove"] = partial(self._change, partial(draft.remove, sheet, at), pins_cities)
            for key, other in (("up", at - 1), ("down", at + 1)):
                if sheet in ("timeline", "tax") and 0 <= other < len(draft.sheets[sheet]):
                    actions[key] = partial(self._change, partial(draft.swap, sheet, at, other))
            if sheet == "cities" and (city := draft.sheets[sheet][at].get("id")) != self._map.sketch.capital:
                crown = partial(draft.set, "about", 0, "capital", city)
                actions["make_capital"] = partial(self._change, crown, self._would_shift)
        actions |= {"paste": self._paste.toggle} if sheet in USUAL_COLUMNS else {}
        actions |= {"undo": self._undo} if draft.history else {}
        return [Choice(self._word(key), action, f"dy-{key}") for key, action in actions.items()]

    def _show(self, select: int | None = None) -> None:
        sheets, sheet, verdict = self._draft.sheets, self._sheet, self._draft.verdict(self._kit.lang)
        for part in (self._deck.grid, self._deck.form):
            reveal(part, sheet == "deck")
        for part in (self._map.widget, self._rows.list, self._rows.form):
            reveal(part, sheet != "deck")
        if sheet == "deck":
            self._deck.show(sheets, verdict.faulty.get(sheet, ()))
        else:
            self._rows.show(sheets, sheet, verdict.faulty.get(sheet, ()), select)
            self._show_map(verdict)
        self._tabs.show([self._tab(each, each in verdict.faulty) for each in SHEETS])
        self._actions.show(self._row_actions())
        self._paste.show(sheet)
        self._remark.value = ""
        self._second_thought.show([])
        self._help.value = faint(self._word(f"help_{sheet}"))
        self._show_verdict(verdict)

    def _tab(self, sheet: str, is_faulty: bool) -> Choice:
        classes = f"dy-sheet-{sheet}" + " dy-chosen" * (sheet == self._sheet) + " dy-at-fault" * is_faulty
        return Choice(self._word(sheet) + " ⚠" * is_faulty, partial(self._open_sheet, sheet), classes)

    def _show_map(self, verdict: Verdict) -> None:
        sheets, sheet, at = self._draft.sheets, self._sheet, self._rows.selected

        def cities_in(sheet: str, at: int) -> list[str]:
            return [str(sheets[sheet][at].get(key)) for key in (("id",) if sheet == "cities" else ("from", "to"))]

        if self._route_start not in (row.get("id") for row in sheets["cities"]):
            self._route_start = None
        selected = cities_in(sheet, at) if sheet in ("cities", "routes") and at is not None else []
        faulty = {
            city for each in ("cities", "routes") for at in verdict.faulty.get(each, ()) for city in cities_in(each, at)
        }
        self._map.show(sheets, faulty, [self._route_start] if self._route_start else selected)

    def _show_verdict(self, verdict: Verdict) -> None:
        lang = self._kit.lang
        if verdict.edition:
            doubts = (
                f'<div class="dy-warning">⚠ {text(explain_problem(doubt, lang))}</div>' for doubt in verdict.doubts
            )
            facts = text(edition_facts(verdict.edition, lang))
            heading = f"<div>{facts}</div>" if verdict.faulty else f'<div class="dy-right">✓ {facts}</div>'
            self._verdict.value = heading + "".join(doubts)
        elif verdict.failure:
            self._verdict.value = f'<div class="dy-alert">{text(explain(verdict.failure, lang))}</div>'

    def _play(self) -> None:
        edition, rules, lang = self.edition, self._kit.workspace.agreement().rules(), self._kit.lang
        players = 3 if len(edition.deck) >= 3 * rules.hand_size and len(edition.cities) > 3 else 2
        self._detour.put(TablePanel(Session.new(players, rules, edition, None, lang), lang, on_new_game=self._play))

    def _print(self) -> None:
        self._detour.put(printing_panel(self.edition, self._kit.lang))

    def _picture(self) -> str:
        return edition_html(self._draft.verdict(self._kit.lang).edition or self._files.first_edition, self._kit.lang)
