"""What the teacher has put on the big screen. It never has a pupil's name."""

from __future__ import annotations

from ....classroom.classroom import WrongAnswer
from ....render.html import Html, join, tag
from ...widgets import Context, set_visible
from ..room.invitation import Invitation
from .games_tab import comparison_html
from .model import TeacherModel
from .teacher_tab import TeacherTab
from .wrong_answers import wrong_answer_html


class BigScreen(TeacherTab):
    """The code to scan, a wrong answer, or the class's results beside the bots'."""

    def __init__(self, context: Context, model: TeacherModel) -> None:
        super().__init__(context, "projection", model)
        tools = self.tools
        self._invitation = Invitation(tools, model, is_own_page=True, is_brief=True)
        self._content = tools.html("", "dy-projected")
        heading = tools.html(tag("h1", tools.say("app_title")), "dy-spoken")
        tools.body.children = [heading, self._invitation.widget, self._content]

    def _content_html(self) -> Html:
        tools = self.tools
        room = self._model.room
        if isinstance(room.shown, WrongAnswer):
            count = room.count_wrong_answers()[room.shown]
            return wrong_answer_html(room.shown, count, room.shows_solution, tools.lang)
        if room.shown == "results" and room.tables:
            return join(tag("h2", tools.say("class.beside_bots")), comparison_html(room.tables.record, tools.lang))
        return tag("p", tools.say("class.joined_count", count=len(room.pupils)), class_="dy-joined")

    def refresh(self) -> None:
        """Draws the class as it is now."""
        set_visible(self._invitation.widget, self._model.room.shown == "invitation")
        self._invitation.refresh()
        self._content.value = self._content_html()
