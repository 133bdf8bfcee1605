"""The teacher's page."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ....bots.incremental import Computation
from ....classroom.classroom import WrongAnswer
from ....match.jobs import Job
from ....render.html import Html, join, tag
from ....text import format_error
from ...widgets import ButtonSpec, Context, PanelSlot, set_visible
from ...widgets.tools import set_flags
from ..room.invitation import BIG_SCREEN_ROUTE
from ..room.page_panel import RoomPagePanel
from ..room.row import Row
from .big_screen import BigScreen
from .class_tab import ClassTab
from .games_tab import GamesTab
from .model import TeacherModel
from .progress_tab import ProgressTab
from .teacher_tab import TeacherTab
from .top_bar import TopBar
from .wrong_answers import name_task

POLL_SECONDS = 1.0  # the pupils' answers and moves are drawn this often, so that none of their clicks waits for it
MAX_PROBLEMS_SHOWN = 3
TABS: dict[str, Callable[[Context, TeacherModel], TeacherTab]] = {
    "invitation": ClassTab,
    "progress": ProgressTab,
    "games": GamesTab,
}


class TeacherPanel(RoomPagePanel):
    """The tabs, and above them what needs an answer and what the big screen shows. As a big screen it has only that."""

    section = "class"
    disconnected_message = "class.lost_teacher"

    def __init__(self, context: Context, model: TeacherModel, is_big_screen: bool) -> None:
        room = model.room
        super().__init__(context, "teacher", room, room.host, is_big_screen)
        tools = self.tools
        self._model = model
        self._built_for: object = None
        self._slot = PanelSlot(tools)
        self._top = TopBar(tools, self._open_tab, partial(room.set_language, room.host))
        self._problems = tools.html("", "dy-warning")
        self._claim = Row(tools)
        self._screen = Row(tools)
        self._controls = tools.box(
            [self._top.widget, self._problems, self._claim.widget, self._screen.widget], "dy-column"
        )
        tools.body.children = [self._farewell, self._controls, self._slot.container]
        set_flags(tools.root, big_screen=is_big_screen)
        set_flags(self._claim.widget, request_bar=True)
        tools.background.start(Job(self._poll(), bool))
        self._follow_room()

    def _poll(self) -> Computation[None]:
        while True:
            yield POLL_SECONDS
            self.tools.run_guarded(self._refresh)

    def _open_tab(self, tab: str) -> None:
        self._model.tab = tab
        self._refresh()

    def _show_claim(self) -> None:
        say = self.tools.say
        room = self._model.room
        if (visitor := next((each for each in room.claims if each.pages), None)) is None:
            self._claim.show(None, Html(), [])
            return
        pupil = room.claims[visitor]
        text = say("class.claim_question_online" if pupil.pages else "class.claim_question", name=pupil.name)
        yes = ButtonSpec(say("room.undo_yes"), partial(room.answer_claim, visitor, True), "dy-agree", once=True)
        no = ButtonSpec(say("room.undo_no"), partial(room.answer_claim, visitor, False), "dy-decline", once=True)
        self._claim.show((visitor, pupil), tag("div", text, data_news="claim"), [yes, no])

    def _show_screen_controls(self) -> None:
        tools = self.tools
        room = self._model.room
        shown = room.shown
        buttons = []
        if isinstance(shown, WrongAnswer):
            what = name_task(shown.task, tools.lang)
            if not room.shows_solution:
                reveal = partial(room.show, shown, with_solution=True)
                buttons.append(ButtonSpec(tools.say("learn.show_answer"), reveal, "dy-reveal", once=True))
        else:
            what = tools.say(f"class.shown_{shown}")
        if shown != "invitation":
            show_code = partial(room.show, "invitation")
            buttons.append(ButtonSpec(tools.say("class.show_code"), show_code, "dy-show-code", once=True))
        link = tag("a", tools.say("class.big_screen"), href=f"#{BIG_SCREEN_ROUTE}", target="_blank", class_="dy-screen")
        self._screen.show(shown, tag("div", link, ". ", tools.say("class.now_shown", what=what)), buttons)

    def _refresh(self) -> None:
        tools = self.tools
        model = self._model
        self._switch_language()
        self._farewell.value = self._farewell_html()
        set_visible(self._controls, not (self._farewell.value or self.is_big_screen))
        if self._farewell.value:
            self._slot.clear()
            return
        build = BigScreen if self.is_big_screen else TABS[model.tab]
        if (tools.lang, build) != self._built_for:
            self._built_for = (tools.lang, build)
            self._slot.put(build(tools.context, model), debounce=False)
        if not self.is_big_screen:
            title = tag("h1", tools.say("app_title"))
            self._top.show(title, {tab: tools.say(f"class.tab_{tab}") for tab in TABS}, model.tab)
            problems = dict.fromkeys(format_error(each, tools.lang) for each in model.room.problems)
            self._problems.value = join(tag("div", line) for line in list(problems)[:MAX_PROBLEMS_SHOWN])
            self._show_claim()
            self._show_screen_controls()
        assert isinstance(self._slot.panel, TeacherTab)
        self._slot.panel.refresh()
