"""A pupil's page: the lessons and the test, the puzzles, and their table."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ....engine import Rules
from ....match.jobs import Callback
from ....render.html import tag
from ....text.variant_changes import describe_rule_changes
from ...widgets import ButtonGroup, ButtonSpec, Context, Panel, PanelSlot, set_visible
from ...widgets.tools import set_flags
from ..course.panel import CoursePanel
from ..puzzles.panel import PuzzlesPanel
from ..room.model import RoomModel
from ..room.page_panel import RoomPagePanel
from ..room.panel import RoomPanel
from .join_form import JoinForm
from .model import PupilModel
from .top_bar import TopBar


class PupilPanel(RoomPagePanel):
    """Its context has the pupil's own workspace, so it shows nobody else's progress. Only the open tab is built."""

    section = "class"
    disconnected_message = "class.lost"

    def __init__(self, context: Context, model: PupilModel) -> None:
        super().__init__(context, "pupil", model.room, model.person, is_big_screen=False)
        tools = self.tools
        self._model = model
        self._built_for: object = None
        self._followed: RoomModel | None = None
        self._unfollow: Callback = bool
        self._top = TopBar(tools, self._open_tab, partial(model.room.set_language, model.person))
        self._call = ButtonGroup(tools, "dy-column", "dy-room-actions", once=False)
        self._slot = PanelSlot(tools)
        self._content = tools.box([self._top.widget, self._call.widget, self._slot.container], "dy-column")
        tools.body.children = [self._farewell, self._content]
        set_flags(tools.root, app=True)
        tools.on_close.append(lambda: self._unfollow())
        self._follow_room()

    def _open_tab(self, tab: str) -> None:
        self._model.tab = tab
        self._refresh()

    def _follow_table(self) -> None:
        """A pupil who has just been seated is taken to their table, unless its game is over."""
        model = self._model
        tables = model.room.tables
        place = tables.find_place(model.person) if tables else None
        if tables is None or place is None:
            if model.table:
                model.notice = "games_ended" if model.tab == "play" else None
            model.table = None
            model.tab = "learn" if model.tab == "play" else model.tab
        elif model.table is None or model.table.person is not place[1]:
            model.table = RoomModel(tables.rooms[place[0]], place[1])
            model.notice = None
            if model.table.room in tables.unfinished:
                model.tab = "play"
                model.notice = "own_rule" if model.table.room.setup.rules != Rules() else None
        if model.table is not self._followed:
            self._unfollow()
            self._followed = model.table
            show_call = partial(self.tools.run_guarded, self._show_call)
            self._unfollow = model.table.room.subscribe(show_call) if model.table else bool

    def _build_tab(self) -> Panel:
        model = self._model
        context = self.tools.context
        if model.tab == "play" and model.table:
            model.person.on_open(None)
            return RoomPanel(context, model.table)
        context = replace(context, task_listener=model.person)
        return PuzzlesPanel(context, model.puzzles) if model.tab == "puzzles" else CoursePanel(context, model.course)

    def _show_call(self) -> None:
        """A button that leads to the table, if that waits for the pupil or has a seat for them; and any notice."""
        model = self._model
        say = self.tools.say
        room = model.room
        match = model.table.room.match if model.table else None
        buttons = []
        if model.person in room.pupils and room.tables and room.tables.find_bot_seat(model.person):
            label = say("class.take_seat_back" if model.table else "class.take_bots_seat")
            buttons.append(ButtonSpec(label, self._take_seat, "dy-take-seat dy-resume"))
        elif model.table and match and model.tab != "play" and match.game.to_move in model.table.own_seats:
            buttons.append(ButtonSpec(say("class.to_table"), partial(self._open_tab, "play"), "dy-to-table dy-resume"))
        if model.notice:
            setup = model.table.room.setup if model.table else None
            changes = describe_rule_changes(setup.edition, setup.rules, self.tools.lang) if setup else []
            label = say(f"class.{model.notice}", rule=" ".join(changes))
            buttons.append(ButtonSpec(label, self._put_notice_away, "dy-class-notice dy-resume"))
        self._call.show(buttons)

    def _put_notice_away(self) -> None:
        self._model.notice = None
        self._show_call()

    def _take_seat(self) -> None:
        self._model.room.take_bot_seat(self._model.person)
        self._open_tab("play")

    def _refresh(self) -> None:
        tools = self.tools
        model = self._model
        self._switch_language()
        self._farewell.value = self._farewell_html()
        set_visible(self._content, not self._farewell.value)
        if self._farewell.value:
            self._slot.clear()
            return
        self._follow_table()
        is_inside = model.person in model.room.pupils
        tabs = ["learn", "puzzles", *(["play"] if model.table else [])] if is_inside else []
        title = tag("h1", model.person.name if is_inside else tools.say("app_title"))
        self._top.show(title, {tab: tools.say(f"tab_{tab}") for tab in tabs}, model.tab)
        self._show_call()
        wanted = (tools.lang, is_inside, model.tab, model.tab == "play" and model.table and model.table.person)
        if wanted != self._built_for:
            self._built_for = wanted
            self._slot.clear()
            self._slot.put(self._build_tab() if is_inside else JoinForm(tools.context, model))
        elif isinstance(form := self._slot.panel, JoinForm):
            form.refresh()
