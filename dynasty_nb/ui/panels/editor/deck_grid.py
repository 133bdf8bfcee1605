"""The deck as a grid of colours by values, with the cards of each cell and their counts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import TypeVar

import ipywidgets as w

from ....engine.edition import Edition
from ....engine.errors import error
from ....engine.names import fold, known
from ....files.edition_reader import MAX_CARD_VALUE
from ....files.sheets import Row, Sheets
from ....files.vocabulary import vocabulary, word_for
from ....match.jobs import Action
from ....render.fragments import text
from ...widgets.buttons import Buttons, Choice
from ...widgets.tools import Kit
from .labels import shown_name

MOST_COLOURS_SHOWN, MOST_VALUES_SHOWN, USUAL_HIGHEST = 8, 14, 6
DeckEdit = Callable[[list[Row]], list[Row]]
Side = TypeVar("Side")


def _colour(card: Row) -> str:
    typed = card.get("colour", "")
    return known("colour").find(typed) or fold(typed)


def _value(card: Row) -> str:
    typed = str(card.get("value", ""))
    return str(int(typed)) if typed.isdecimal() and len(typed) < 10 else typed


def _around(chosen: Side, side: Sequence[Side], most: int) -> Sequence[Side]:
    """A grid that is too big moves along with the cell that is chosen."""
    first = max(0, min(side.index(chosen) - most // 2, len(side) - most))
    return side[first : first + most]


class DeckGrid:
    def __init__(self, kit: Kit, on_edit: Callable[[DeckEdit], object], redraw: Action) -> None:
        self._kit, self._on_edit, self._redraw = kit, on_edit, redraw
        self._colours: list[str] = []  # those without cards too
        self._held: set[str] = set()  # the colours that had cards when the grid was last shown
        self._emptied: str | None = None
        self._highest = USUAL_HIGHEST
        self.cell = ("", "1")
        self._grid, self._cards, self._actions = (
            Buttons(kit, name, once=False) for name in ("dy-deck-grid", "dy-row", "dy-keys")
        )
        self._grid.box.layout = w.Layout()
        self._tools, self._total, self._title = (
            Buttons(kit, "dy-row"),
            kit.html("", "dy-deck-total"),
            kit.html("", "dy-prompt-line"),
        )
        self._name = kit.watch(w.Text(continuous_update=False), self._rename, "dy-field-colour")
        self.grid = kit.box([self._grid.box, self._total], "dy-column")
        naming = kit.box([kit.label("editor.colour_name"), self._name], "dy-fields")
        adding = [kit.label("editor.add_card"), self._actions.box]
        self.form = kit.box([self._title, *adding, self._cards.box, naming, self._tools.box], "dy-column")

    def _word(self, key: str, **values: object) -> str:
        return self._kit.say(f"editor.{key}", **values)

    def _colour_name(self, colour: str) -> str:
        return word_for("colour", colour)(self._kit.lang) or "?"

    def _select(self, colour: str, value: str) -> None:
        self.cell = colour, value
        self._redraw()

    def _add_card(self, action: str) -> None:
        colour, value = self.cell
        card = {"colour": colour, "value": int(value) if value.isdecimal() else value, "action": action}
        self._on_edit(lambda deck: [*deck, card])

    def _remove_card(self, at: int) -> None:
        self._emptied = self.cell[0]
        self._on_edit(lambda deck: [*deck[:at], *deck[at + 1 :]])

    def _rename(self) -> None:
        (old, value), new = self.cell, _colour({"colour": self._name.value})
        if not new:
            self._redraw()
            raise error("colour_name", value="")
        self._colours, self.cell = [new if each == old else each for each in self._colours], (new, value)
        self._on_edit(lambda deck: [card | {"colour": new} if _colour(card) == old else card for card in deck])

    def _add_colour(self) -> None:
        made_up = (self._word("new_colour") + "*" * more for more in range(len(self._colours)))
        self._colours.append(next(name for name in (*vocabulary()["colour"], *made_up) if name not in self._colours))
        self._select(self._colours[-1], self.cell[1])

    def _remove_colour(self) -> None:
        gone, at = self.cell[0], self._colours.index(self.cell[0])
        self._colours.remove(gone)
        self.cell = self._colours[min(at, len(self._colours) - 1)], self.cell[1]
        self._on_edit(lambda deck: [card for card in deck if _colour(card) != gone])

    def _add_value(self, value: int) -> None:
        self._highest = value
        self._select(self.cell[0], str(value))

    def show(self, sheets: Sheets, faulty: Collection[int]) -> None:
        lang, deck = self._kit.lang, sheets["deck"]
        names = {id: word_for("action", id)(lang) for id in vocabulary()["action"]}
        names |= {str(row.get("id")): shown_name("effects", row, lang) for row in sheets["effects"]}
        cells: dict[tuple[str, str], list[int]] = {}
        for at, card in enumerate(deck):
            cells.setdefault((_colour(card), _value(card)), []).append(at)
        held = [colour for colour, _ in cells]
        # A colour that has just lost its cards goes too, as after an undo, unless its last card was removed by hand.
        kept = [each for each in self._colours if each in held or each not in self._held or each == self._emptied]
        self._colours = list(dict.fromkeys([*kept, *held])) or list(Edition.default().colours)
        self._held, self._emptied = set(held), None
        numbers = {int(value) for _, value in cells if value.isdecimal() and int(value) <= MAX_CARD_VALUE}
        highest = max({self._highest, *numbers})
        values = list(
            dict.fromkeys([*map(str, range(min({1, *numbers}), highest + 1)), *(value for _, value in cells)])
        )
        colour, value = self.cell
        self.cell = colour if colour in self._colours else self._colours[0], value if value in values else values[0]
        actions = [str(card.get("action", "")) for card in deck]
        shown = [names.get(action) or f"{action} (?)" for action in actions]
        self._show_grid(cells, shown, values, faulty)
        self._show_cell(cells.get(self.cell, []), shown)
        counts = Counter(actions)
        self._actions.show(
            [
                Choice(f"+ {name} ({counts[id]})", partial(self._add_card, id), "dy-add-card")
                for id, name in names.items()
            ]
        )
        tools = [Choice(self._word("add_colour"), self._add_colour, "dy-add-colour")]
        tools += [Choice(self._word("remove_colour"), self._remove_colour, "dy-remove-colour")] * (
            len(self._colours) > 1
        )
        higher = Choice(
            self._word("add_value", value=highest + 1), partial(self._add_value, highest + 1), "dy-add-value"
        )
        self._tools.show(tools + [higher] * (highest < MAX_CARD_VALUE))
        self._total.value = text(self._word("deck_total", count=len(deck)))

    def _show_grid(
        self, cells: dict[tuple[str, str], list[int]], shown: list[str], values: list[str], faulty: Collection[int]
    ) -> None:
        colours = _around(self.cell[0], self._colours, MOST_COLOURS_SHOWN)
        of_colour: Counter[str] = Counter()
        of_value: Counter[str] = Counter()
        for (colour, value), cards in cells.items():
            of_colour[colour] += len(cards)
            of_value[value] += len(cards)

        def heading(label: str, colour: str, value: str) -> Choice:
            return Choice(label, partial(self._select, colour, value), "dy-deck-heading")

        choices = [heading(" ", *self.cell)]
        choices += [heading(f"{self._colour_name(each)}\n×{of_colour[each]}", each, self.cell[1]) for each in colours]
        for value in _around(self.cell[1], values, MOST_VALUES_SHOWN):
            choices.append(heading(f"{value or '?'}\n×{of_value[value]}", self.cell[0], value))
            for colour in colours:
                cards = cells.get((colour, value), [])
                counts = Counter(shown[at] for at in cards)
                lines = [name if count == 1 else f"{name} ×{count}" for name, count in counts.items()]
                marks = " dy-chosen" * ((colour, value) == self.cell) + " dy-at-fault" * any(
                    at in faulty for at in cards
                )
                tip = f"{self._colour_name(colour)} {value}: {self._word('cards', count=len(cards))}"
                choices.append(
                    Choice("\n".join(lines) or "·", partial(self._select, colour, value), f"dy-deck-cell{marks}", tip)
                )
        self._grid.box.layout.grid_template_columns = f"40px repeat({len(colours)}, minmax(66px, 1fr))"
        self._grid.show(choices)

    def _show_cell(self, cards: list[int], shown: list[str]) -> None:
        colour, value = self.cell
        name = self._colour_name(colour)
        self._title.value = text(f"{name[:1].upper()}{name[1:]} {value}: {self._word('cards', count=len(cards))}")
        last_of = {shown[at]: at for at in cards}
        self._cards.show(
            [
                Choice(
                    f"− {action}",
                    partial(self._remove_card, at),
                    "dy-remove-card",
                    self._word("remove_card", name=action),
                    True,
                )
                for action, at in last_of.items()
            ]
        )
        with self._kit.quietly():
            self._name.value = name
