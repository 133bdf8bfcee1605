"""The deck as a grid of colours by values, with the cards of each cell and their counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeVar

import ipywidgets as w

from ....engine import Edition, error
from ....engine.names import builtin_lookup, normalize_name
from ....files.edition_reader import MAX_CARD_VALUE
from ....files.sheets import Row, Sheets
from ....files.vocabulary import keyword_name, vocabulary
from ....match.jobs import Callback
from ...widgets import ButtonGroup, ButtonSpec, PanelTools
from ..common import choice_button, field_grid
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
    """At most `most` items, with the chosen one as near to the middle as possible."""
    first = max(0, min(side.index(chosen) - most // 2, len(side) - most))
    return side[first : first + most]


class DeckGrid:
    """`grid` has the cells, and `form` edits the selected one. `on_edit` gets a function that changes the deck."""

    def __init__(
        self, tools: PanelTools, model: DeckModel, on_edit: Callable[[DeckEdit], object], redraw: Callback
    ) -> None:
        self._tools = tools
        self._on_edit = on_edit
        self._redraw = redraw
        self._model = model
        self._emptied_colour: str | None = None
        self._cell_buttons = ButtonGroup(tools, "dy-deck-grid", once=False)
        self._remove_buttons = ButtonGroup(tools, "dy-row", once=False)
        self._add_buttons = ButtonGroup(tools, "dy-keys", once=False)
        self._cell_buttons.widget.layout = w.Layout()
        self._tool_buttons = ButtonGroup(tools, "dy-row", "dy-editor-buttons")
        self._total = tools.html("", "dy-deck-total")
        self._title = tools.html("", "dy-prompt-line")
        self._colour_field = tools.make(w.Text, continuous_update=False, tooltip=self._say("colour_name"))
        tools.on_value_change(self._colour_field, self._rename_colour, "dy-field-colour")
        self.grid = tools.box([self._cell_buttons.widget, self._total], "dy-column")
        naming = field_grid(tools, {"editor.colour_name": self._colour_field})
        cards = [tools.label("editor.add_card"), self._add_buttons.widget, self._remove_buttons.widget]
        self.form = tools.box([self._title, *cards, naming, self._tool_buttons.widget], "dy-column")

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
        old, value = self._model.selected_cell
        new = _card_colour({"colour": self._colour_field.value})
        if not new:
            self._redraw()
            raise error("colour_name", value="")
        self._model.colours = [new if each == old else each for each in self._model.colours]
        self._model.selected_cell = (new, value)
        self._on_edit(lambda deck: [card | {"colour": new} if _card_colour(card) == old else card for card in deck])

    def _add_colour(self) -> None:
        colours = self._model.colours
        made_up = (self._say("new_colour") + "*" * stars for stars in range(len(colours)))
        colours.append(next(name for name in (*vocabulary()["colour"], *made_up) if name not in colours))
        self._select(colours[-1], self._model.selected_cell[1])

    def _remove_colour(self) -> None:
        colours = self._model.colours
        gone, value = self._model.selected_cell
        at = colours.index(gone)
        colours.remove(gone)
        self._model.selected_cell = (colours[min(at, len(colours) - 1)], value)
        self._on_edit(lambda deck: [card for card in deck if _card_colour(card) != gone])

    def _add_value(self, value: int) -> None:
        self._model.highest_value = value
        self._select(self._model.selected_cell[0], str(value))

    def show(self, sheets: Sheets, faulty: Collection[int]) -> None:
        """Shows the deck, and marks the cells that hold a `faulty` row."""
        lang = self._tools.lang
        model = self._model
        deck = sheets["deck"]
        names = {id: keyword_name("action", id)(lang) for id in vocabulary()["action"]}
        names |= {str(row.get("id")): row_display_name("effects", row, lang) for row in sheets["effects"]}
        cells: dict[tuple[str, str], list[int]] = {}
        for at, card in enumerate(deck):
            cells.setdefault((_card_colour(card), _card_value(card)), []).append(at)
        self._update_colours([colour for colour, _ in cells])
        numbers = {int(value) for _, value in cells if value.isdecimal() and int(value) <= MAX_CARD_VALUE}
        highest = max({model.highest_value, *numbers})
        numbered = map(str, range(min({1, *numbers}), highest + 1))
        values = list(dict.fromkeys([*numbered, *(value for _, value in cells)]))
        colour, value = model.selected_cell
        colour = colour if colour in model.colours else model.colours[0]
        model.selected_cell = (colour, value if value in values else values[0])
        actions = [str(card.get("action", "")) for card in deck]
        labels = [names.get(action) or f"{action} (?)" for action in actions]
        self._show_grid(cells, labels, values, faulty)
        self._show_cell(cells.get(model.selected_cell, []), labels)
        additions = {id: f"+ {name} ({actions.count(id)})" for id, name in names.items()}
        self._add_buttons.show([ButtonSpec(additions[id], partial(self._add_card, id), "dy-add-card") for id in names])
        buttons = [ButtonSpec(self._say("add_colour"), self._add_colour, "dy-add-colour")]
        if len(model.colours) > 1:
            buttons.append(ButtonSpec(self._say("remove_colour"), self._remove_colour, "dy-remove-colour"))
        if highest < MAX_CARD_VALUE:
            label = self._say("add_value", value=highest + 1)
            buttons.append(ButtonSpec(label, partial(self._add_value, highest + 1), "dy-add-value"))
        self._tool_buttons.show(buttons)
        self._total.value = self._say("deck_total", count=len(deck))

    def _update_colours(self, used: list[str]) -> None:
        """Drops a colour that has just lost its cards, as after an undo, unless the user removed its last card."""
        model = self._model
        dropped = model.used_colours - {*used, self._emptied_colour}
        kept = [colour for colour in model.colours if colour not in dropped]
        model.colours = list(dict.fromkeys([*kept, *used])) or list(Edition.default().colours)
        model.used_colours = set(used)
        self._emptied_colour = None

    def _show_grid(
        self, cells: dict[tuple[str, str], list[int]], labels: list[str], values: list[str], faulty: Collection[int]
    ) -> None:
        selected = self._model.selected_cell
        colours = _window_around(selected[0], self._model.colours, MAX_COLOURS_SHOWN)
        of_colour = Counter(colour for (colour, _), cards in cells.items() for _ in cards)
        of_value = Counter(value for (_, value), cards in cells.items() for _ in cards)

        def heading(label: str, colour: str, value: str) -> ButtonSpec:
            return ButtonSpec(label, partial(self._select, colour, value), "dy-deck-heading")

        buttons = [heading(f"{self._colour_name(each)}\n×{of_colour[each]}", each, selected[1]) for each in colours]
        for value in _window_around(selected[1], values, MAX_VALUES_SHOWN):
            buttons.append(heading(f"{value or '?'}\n×{of_value[value]}", selected[0], value))
            for colour in colours:
                cards = cells.get((colour, value), [])
                counts = Counter(labels[at] for at in cards)
                label = "\n".join(name if count == 1 else f"{name} ×{count}" for name, count in counts.items()) or "·"
                classes = "dy-deck-cell dy-at-fault" if any(at in faulty for at in cards) else "dy-deck-cell"
                tip = f"{self._colour_name(colour)} {value}: {self._say('cards', count=len(cards))}"
                select = partial(self._select, colour, value)
                buttons.append(choice_button(label, select, classes, (colour, value) == selected, tip))
        self._cell_buttons.widget.layout.grid_template_columns = f"40px repeat({len(colours)}, minmax(66px, 1fr))"
        self._cell_buttons.show(buttons)

    def _show_cell(self, cards: list[int], labels: list[str]) -> None:
        colour, value = self._model.selected_cell
        name = self._colour_name(colour)
        self._title.value = f"{name[:1].upper()}{name[1:]} {value}: {self._say('cards', count=len(cards))}"
        buttons = []
        for action, at in {labels[at]: at for at in cards}.items():  # the last card of each action
            tip = self._say("remove_card", name=action)
            buttons.append(ButtonSpec(f"− {action}", partial(self._remove_card, at), "dy-remove-card", tip, once=True))
        self._remove_buttons.show(buttons)
        with self._tools.muted():
            self._colour_field.value = name
