"""The deck as a grid of colours by values, with the cards of each cell and their counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeVar

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.errors import error
from ....engine.names import builtin_lookup, normalize_name
from ....files.edition_reader import MAX_CARD_VALUE
from ....files.sheets import Row, Sheets
from ....files.vocabulary import keyword_name, vocabulary
from ....match.jobs import Callback
from ...widgets.buttons import ButtonGroup, ButtonSpec
from ...widgets.tools import PanelTools
from .labels import row_display_name
from .model import DeckModel

MAX_COLOURS_SHOWN = 8
MAX_VALUES_SHOWN = 14
DeckEdit = Callable[[list[Row]], list[Row]]
ItemT = TypeVar("ItemT")


def _card_colour(card: Row) -> str:
    typed = card.get("colour", "")
    return builtin_lookup("colour").find(typed) or normalize_name(typed)


def _card_value(card: Row) -> str:
    typed = str(card.get("value", ""))
    return str(int(typed)) if typed.isdecimal() and len(typed) < 10 else typed


def _window_around(chosen: ItemT, side: Sequence[ItemT], most: int) -> Sequence[ItemT]:
    """A grid that is too big moves along with the cell that is chosen."""
    first = max(0, min(side.index(chosen) - most // 2, len(side) - most))
    return side[first : first + most]


class DeckGrid:
    def __init__(
        self, tools: PanelTools, model: DeckModel, on_edit: Callable[[DeckEdit], object], redraw: Callback
    ) -> None:
        self._tools = tools
        self._on_edit = on_edit
        self._redraw = redraw
        self._model = model
        self._emptied_colour: str | None = None
        self._cell_buttons, self._remove_buttons, self._add_buttons = (
            ButtonGroup(tools, name, once=False) for name in ("dy-deck-grid", "dy-row", "dy-keys")
        )
        self._cell_buttons.widget.layout = w.Layout()
        self._tool_buttons = ButtonGroup(tools, "dy-row")
        self._total = tools.html("", "dy-deck-total")
        self._title = tools.html("", "dy-prompt-line")
        self._colour_field = tools.on_value_change(
            w.Text(continuous_update=False), self._rename_colour, "dy-field-colour"
        )
        self.grid = tools.box([self._cell_buttons.widget, self._total], "dy-column")
        naming = tools.box([tools.label("editor.colour_name"), self._colour_field], "dy-fields")
        adding = [tools.label("editor.add_card"), self._add_buttons.widget]
        self.form = tools.box(
            [self._title, *adding, self._remove_buttons.widget, naming, self._tool_buttons.widget], "dy-column"
        )

    def _say(self, key: str, **values: object) -> str:
        return self._tools.say(f"editor.{key}", **values)

    def _colour_name(self, colour: str) -> str:
        return keyword_name("colour", colour)(self._tools.lang) or "?"

    def _select(self, colour: str, value: str) -> None:
        self._model.selected_cell = colour, value
        self._redraw()

    def _add_card(self, action: str) -> None:
        colour, value = self._model.selected_cell
        card = {"colour": colour, "value": int(value) if value.isdecimal() else value, "action": action}
        self._on_edit(lambda deck: [*deck, card])

    def _remove_card(self, at: int) -> None:
        self._emptied_colour = self._model.selected_cell[0]
        self._on_edit(lambda deck: [*deck[:at], *deck[at + 1 :]])

    def _rename_colour(self) -> None:
        (old, value) = self._model.selected_cell
        new = _card_colour({"colour": self._colour_field.value})
        if not new:
            self._redraw()
            raise error("colour_name", value="")
        self._model.colours = [new if each == old else each for each in self._model.colours]
        self._model.selected_cell = (new, value)
        self._on_edit(lambda deck: [card | {"colour": new} if _card_colour(card) == old else card for card in deck])

    def _add_colour(self) -> None:
        made_up = (self._say("new_colour") + "*" * more for more in range(len(self._model.colours)))
        self._model.colours.append(
            next(name for name in (*vocabulary()["colour"], *made_up) if name not in self._model.colours)
        )
        self._select(self._model.colours[-1], self._model.selected_cell[1])

    def _remove_colour(self) -> None:
        gone = self._model.selected_cell[0]
        at = self._model.colours.index(self._model.selected_cell[0])
        self._model.colours.remove(gone)
        self._model.selected_cell = (
            self._model.colours[min(at, len(self._model.colours) - 1)],
            self._model.selected_cell[1],
        )
        self._on_edit(lambda deck: [card for card in deck if _card_colour(card) != gone])

    def _add_value(self, value: int) -> None:
        self._model.highest_value = value
        self._select(self._model.selected_cell[0], str(value))

    def show(self, sheets: Sheets, faulty: Collection[int]) -> None:
        lang = self._tools.lang
        deck = sheets["deck"]
        names = {id: keyword_name("action", id)(lang) for id in vocabulary()["action"]}
        names |= {str(row.get("id")): row_display_name("effects", row, lang) for row in sheets["effects"]}
        cells: dict[tuple[str, str], list[int]] = {}
        for at, card in enumerate(deck):
            cells.setdefault((_card_colour(card), _card_value(card)), []).append(at)
        held = [colour for colour, _ in cells]
        # A colour that has just lost its cards goes too, as after an undo, unless its last card was removed by hand.
        kept = [
            each
            for each in self._model.colours
            if each in held or each not in self._model.used_colours or each == self._emptied_colour
        ]
        self._model.colours = list(dict.fromkeys([*kept, *held])) or list(Edition.default().colours)
        self._model.used_colours = set(held)
        self._emptied_colour = None
        numbers = {int(value) for _, value in cells if value.isdecimal() and int(value) <= MAX_CARD_VALUE}
        highest = max({self._model.highest_value, *numbers})
        values = list(
            dict.fromkeys([*map(str, range(min({1, *numbers}), highest + 1)), *(value for _, value in cells)])
        )
        colour, value = self._model.selected_cell
        self._model.selected_cell = (
            colour if colour in self._model.colours else self._model.colours[0],
            value if value in values else values[0],
        )
        actions = [str(card.get("action", "")) for card in deck]
        shown = [names.get(action) or f"{action} (?)" for action in actions]
        self._show_grid(cells, shown, values, faulty)
        self._show_cell(cells.get(self._model.selected_cell, []), shown)
        counts = Counter(actions)
        self._add_buttons.show(
            [
                ButtonSpec(f"+ {name} ({counts[id]})", partial(self._add_card, id), "dy-add-card")
                for id, name in names.items()
            ]
        )
        tool_buttons = [ButtonSpec(self._say("add_colour"), self._add_colour, "dy-add-colour")]
        tool_buttons += [ButtonSpec(self._say("remove_colour"), self._remove_colour, "dy-remove-colour")] * (
            len(self._model.colours) > 1
        )
        higher = ButtonSpec(
            self._say("add_value", value=highest + 1), partial(self._add_value, highest + 1), "dy-add-value"
        )
        self._tool_buttons.show(tool_buttons + [higher] * (highest < MAX_CARD_VALUE))
        self._total.value = self._say("deck_total", count=len(deck))

    def _show_grid(
        self, cells: dict[tuple[str, str], list[int]], shown: list[str], values: list[str], faulty: Collection[int]
    ) -> None:
        colours = _window_around(self._model.selected_cell[0], self._model.colours, MAX_COLOURS_SHOWN)
        of_colour: Counter[str] = Counter()
        of_value: Counter[str] = Counter()
        for (colour, value), cards in cells.items():
            of_colour[colour] += len(cards)
            of_value[value] += len(cards)

        def heading(label: str, colour: str, value: str) -> ButtonSpec:
            return ButtonSpec(label, partial(self._select, colour, value), "dy-deck-heading")

        choices = [heading(" ", *self._model.selected_cell)]
        choices += [
            heading(f"{self._colour_name(each)}\n×{of_colour[each]}", each, self._model.selected_cell[1])
            for each in colours
        ]
        for value in _window_around(self._model.selected_cell[1], values, MAX_VALUES_SHOWN):
            choices.append(heading(f"{value or '?'}\n×{of_value[value]}", self._model.selected_cell[0], value))
            for colour in colours:
                cards = cells.get((colour, value), [])
                counts = Counter(shown[at] for at in cards)
                lines = [name if count == 1 else f"{name} ×{count}" for name, count in counts.items()]
                marks = " dy-chosen" * ((colour, value) == self._model.selected_cell) + " dy-at-fault" * any(
                    at in faulty for at in cards
                )
                tip = f"{self._colour_name(colour)} {value}: {self._say('cards', count=len(cards))}"
                choices.append(
                    ButtonSpec(
                        "\n".join(lines) or "·", partial(self._select, colour, value), f"dy-deck-cell{marks}", tip
                    )
                )
        self._cell_buttons.widget.layout.grid_template_columns = f"40px repeat({len(colours)}, minmax(66px, 1fr))"
        self._cell_buttons.show(choices)

    def _show_cell(self, cards: list[int], shown: list[str]) -> None:
        colour, value = self._model.selected_cell
        name = self._colour_name(colour)
        self._title.value = f"{name[:1].upper()}{name[1:]} {value}: {self._say('cards', count=len(cards))}"
        last_of = {shown[at]: at for at in cards}
        self._remove_buttons.show(
            [
                ButtonSpec(
                    f"− {action}",
                    partial(self._remove_card, at),
                    "dy-remove-card",
                    self._say("remove_card", name=action),
                    True,
                )
                for action, at in last_of.items()
            ]
        )
        with self._tools.muted():
            self._colour_field.value = name
