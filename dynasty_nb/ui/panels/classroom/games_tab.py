"""The teacher's view of the games: seating the class, each table's state, and the results beside the bots'."""

from __future__ import annotations

from functools import partial
from itertools import zip_longest

import ipywidgets as w

from ....classroom.comparison import RULE_CHOICES, USUAL_RULES, describe_rule
from ....classroom.results import compare_with_bots, describe_state, name_seat
from ....classroom.store import TABLE_SIZES, RoundRecord
from ....classroom.tables import Tables
from ....engine import Edition
from ....render.html import Html, join, tag
from ....text import say
from ....text.variant_changes import describe_rule_changes
from ...widgets import ButtonGroup, ButtonSpec, Context, set_visible
from ..common import choice_buttons, field_grid
from ..room.confirmation import ConfirmingButtons
from ..room.row import Row
from .model import TeacherModel
from .teacher_tab import TeacherTab


def comparison_html(record: RoundRecord, lang: str) -> Html:
    """For each rule, the class's finished games beside the bots'. It names nobody."""
    tables = []
    for rule in record.rules:
        head, *rows = compare_with_bots(record, rule, lang)
        body = (tag("tr", tag("th", label, scope="row"), (tag("td", each) for each in cells)) for label, *cells in rows)
        tables.append(tag("table", tag("thead", tag("tr", (tag("th", each) for each in head))), tag("tbody", body)))
    return join(
        tag("div", tables, class_="dy-comparison", tabindex="0"),
        tag("p", tag("small", say("class.comparison_note", lang))),
    )


class GamesTab(TeacherTab):
    """It shows no hand and no seed, so the teacher may walk about with it."""

    def __init__(self, context: Context, model: TeacherModel) -> None:
        super().__init__(context, "games-tab", model)
        tools = self.tools
        self._sizes = ButtonGroup(tools, "dy-row", once=False)
        rules = [(describe_rule(rule, tools.lang), rule) for rule in RULE_CHOICES if rule != USUAL_RULES]
        rule = tools.make(w.Dropdown, options=[(tools.say("class.no_other_rule"), USUAL_RULES), *rules])
        tools.bind(rule, model, "other_rule", "dy-other-rule", on_change=self.refresh)
        self._rule_text = tools.html("", "dy-room-rules")
        self._seat_button = ButtonGroup(tools, "dy-row", "dy-room-actions")
        fields = field_grid(tools, {"class.table_size": self._sizes.widget, "class.other_rule": rule})
        about = tools.html(tools.say("class.about_games"))
        self._form = tools.box([about, fields, self._rule_text, self._seat_button.widget], "dy-column")
        self._rows: list[Row] = []
        self._list = tools.box([], "dy-column")
        self._end_button = ConfirmingButtons(tools)
        self._comparison = tools.html("", "dy-class-results")
        self._show_button = ButtonGroup(tools, "dy-row", once=False)
        tables = [tools.heading("class.tables"), self._list, self._end_button.widget]
        results = [tools.heading("class.beside_bots"), self._comparison, self._show_button.widget]
        self._round = tools.box([*tables, *results], "dy-column")
        tools.body.children = [self._form, self._round]

    def _choose_size(self, size: str) -> None:
        self._model.table_size = int(size)
        self.refresh()

    def _seat_class(self) -> None:
        model = self._model
        model.room.start_games(model.table_size, model.other_rule)

    def _show_form(self) -> None:
        tools = self.tools
        model = self._model
        sizes = {str(size): str(size) for size in TABLE_SIZES}
        self._sizes.show(choice_buttons(sizes, self._choose_size, "size", str(model.table_size)))
        self._rule_text.value = " ".join(
            describe_rule_changes(Edition.short(), RULE_CHOICES[model.other_rule], tools.lang)
        )
        label = tools.say("class.seat_class", count=sum(pupil.is_present for pupil in model.room.pupils))
        self._seat_button.show([ButtonSpec(label, self._seat_class, "dy-seat-class dy-primary")])

    def _show_table(self, row: Row, tables: Tables, index: int) -> None:
        tools = self.tools
        classroom = self._model.room
        table = tables.record.tables[index]
        pupils = {pupil.id: pupil for pupil in classroom.pupils}
        names = {id: pupil.name for id, pupil in pupils.items()}
        match = tables.rooms[index].match if index in tables.rooms else None
        to_move = match.game.to_move if match else None
        seats = []
        for at, seat in enumerate(table.seats):
            is_offline = to_move is not None and seat.pupil in pupils and not pupils[seat.pupil].pages
            state = tag("small", tools.say("room.offline"), class_="dy-is-offline") if is_offline else None
            text = f"{'★ ' if seat.is_winner else ''}{name_seat(seat, names, tools.lang)}: {seat.coins} "
            seats.append(tag("span", text, state, class_="dy-to-move" if at == to_move else None))
        about = f"{describe_rule(table.rule, tools.lang)} · {describe_state(table, match is None, tools.lang)}"
        title = tag("div", tag("b", tools.say("class.table", number=index + 1)), " ", tag("small", about))
        seat_to_move = None if to_move is None else table.seats[to_move]
        mover = pupils.get(seat_to_move.pupil or "") if seat_to_move and not seat_to_move.has_bot else None
        buttons = []
        if mover:
            label = tools.say("class.stand_in", name=mover.name)
            buttons.append(ButtonSpec(label, partial(classroom.give_seat_to_bot, mover), "dy-stand-in", once=True))
        row.show(mover, tag("div", title, tag("div", seats, class_="dy-table-seats")), buttons)

    def refresh(self) -> None:
        """Draws the class as it is now."""
        tools = self.tools
        room = self._model.room
        tables = room.tables
        is_playing = bool(tables and tables.unfinished)
        set_visible(self._form, not is_playing)
        set_visible(self._round, tables)
        if not is_playing:
            self._show_form()
        if tables is None:
            return
        indexes = range(len(tables.record.tables))
        self._rows += [Row(tools) for _ in indexes[len(self._rows) :]]
        self._list.children = [row.widget for row in self._rows]
        for row, index in zip_longest(self._rows, indexes):
            if index is None:
                row.show(None, Html(), [])
            else:
                self._show_table(row, tables, index)
        ask = partial(self._end_button.ask, tools.say("class.end_question"), room.end_games)
        self._end_button.show([ButtonSpec(tools.say("class.end_games"), ask, "dy-end-games")] if is_playing else [])
        self._comparison.value = comparison_html(tables.record, tools.lang)
        self._show_button.show([ButtonSpec(tools.say("class.show"), partial(room.show, "results"), "dy-show-results")])
