"""The teacher's view of the pupils: the grid of lessons, who is stuck, and the commonest wrong answers."""

from __future__ import annotations

from functools import partial
from itertools import islice, zip_longest

from ....classroom import Pupil
from ....classroom.classroom import WrongAnswer
from ....classroom.pupil import STUCK_TRIES
from ....classroom.results import count_solved
from ....render.html import Html, join, tag
from ....teach.tasks import Task
from ....teach.tutorial.lessons import load_lessons
from ....text import fill_template, say
from ...widgets import ButtonSpec, Context
from ...widgets.buttons import css_classes
from ..room.row import Row
from .model import TeacherModel
from .teacher_tab import TeacherTab
from .wrong_answers import explain, name_task

WRONG_ANSWERS_SHOWN = 5


def _find_column(task: Task | None) -> str | None:
    """A lesson's id, "test" or "puzzle"."""
    return task and (task.id.partition(".")[0] if task.kind == "lesson" else task.kind)


def _pupil_row_html(pupil: Pupil, lang: str) -> Html:
    test = pupil.answers.test
    cells = {}
    for lesson, solved in zip(load_lessons(), count_solved(pupil), strict=True):
        cells[lesson.id] = "✓" if solved == len(lesson.steps) else f"{solved}/{len(lesson.steps)}" if solved else ""
    cells["test"] = f"{sum(test.values())}/{len(test)}" if test else ""
    cells["puzzle"] = str(len(pupil.solved_puzzles) or "")
    here = _find_column(pupil.task) if pupil.is_present else None
    stuck_at = _find_column(pupil.stuck_task)
    drawn = []
    for column, text in cells.items():
        is_stuck = column == stuck_at
        classes = css_classes("dy-cell", done=text == "✓", here=column == here, stuck=is_stuck)
        drawn.append(tag("td", f"{text} !".strip() if is_stuck else text, class_=classes))
    state = "online" if pupil.pages else "offline"
    sign = tag("span", class_=f"dy-is-{state}", role="img", aria_label=say(f"room.{state}", lang))
    return tag("tr", tag("th", sign, pupil.name, scope="row"), drawn)


def _grid_html(pupils: list[Pupil], lang: str) -> Html:
    lessons = [tag("th", str(each.number), title=fill_template(each.title, lang)) for each in load_lessons()]
    others = [tag("th", say(key, lang)) for key in ("learn.test", "ui.tab_puzzles")]
    head = tag("tr", tag("th", say("exercise.pupil", lang)), lessons, others)
    body = tag("tbody", (_pupil_row_html(pupil, lang) for pupil in pupils))
    return tag("table", tag("thead", head), body, tabindex="0")  # so that the keys can scroll it


def _stuck_html(pupil: Pupil, task: Task, lang: str) -> Html:
    if pupil.wrong_tries[task] >= STUCK_TRIES:
        why = say("class.stuck_tries", lang, count=pupil.wrong_tries[task])
    else:
        why = say("class.stuck_minutes", lang, count=int(pupil.seconds_at_task // 60))
    return tag("li", tag("b", pupil.name), f" — {name_task(task, lang)} ({why})")


class ProgressTab(TeacherTab):
    """Each wrong answer has a button that puts it on the big screen."""

    def __init__(self, context: Context, model: TeacherModel) -> None:
        super().__init__(context, "progress-tab", model)
        tools = self.tools
        self._stuck = tools.html("", "dy-stuck-list")
        self._no_wrong_answers = tools.html("")
        self._rows = [Row(tools) for _ in range(WRONG_ANSWERS_SHOWN)]
        self._grid = tools.html("", "dy-class-grid")
        titles = "; ".join(f"{each.number}.\u00a0{fill_template(each.title, tools.lang)}" for each in load_lessons())
        legend = tools.html(tag("small", tools.say("class.legend", titles=titles)))
        rows = [row.widget for row in self._rows]
        # The buttons come first, so that they stay in place as the list of those who are stuck changes.
        side = [tools.heading("class.commonest"), self._no_wrong_answers, *rows]
        side += [tools.heading("class.stuck"), self._stuck]
        columns = [tools.box([self._grid, legend], "dy-column"), tools.box(side, "dy-column")]
        tools.body.children = [tools.box(columns, "dy-class-columns")]

    def _list_wrong_answers(self) -> list[tuple[WrongAnswer, Html]]:
        """Ties are in a fixed order, so that a row does not move from under the pointer for no reason."""
        say = self.tools.say
        lang = self.tools.lang
        counts = sorted(self._model.room.count_wrong_answers().items(), key=lambda each: (-each[1], each[0]))
        explained = ((wrong, count, found) for wrong, count in counts if (found := explain(wrong, lang)))
        rows = []
        for wrong, count, found in islice(explained, WRONG_ANSWERS_SHOWN):
            answer = tag("div", say("class.answered_so", count=count), " ", tag("b", found.answer))
            rows.append((wrong, tag("div", tag("div", tag("small", name_task(wrong.task, lang))), answer)))
        return rows

    def refresh(self) -> None:
        """Draws the class as it is now."""
        tools = self.tools
        room = self._model.room
        self._grid.value = _grid_html(room.pupils, tools.lang) if room.pupils else tools.say("class.no_pupils")
        stuck = [_stuck_html(pupil, task, tools.lang) for pupil in room.pupils if (task := pupil.stuck_task)]
        self._stuck.value = tag("ul", join(stuck)) if stuck else tools.say("class.nobody_stuck")
        listed = self._list_wrong_answers()
        self._no_wrong_answers.value = "" if listed else tools.say("class.no_wrong_answers")
        for at, (row, found) in enumerate(zip_longest(self._rows, listed)):
            wrong, text = found or (None, Html())
            classes = css_classes(f"dy-show-wrong dy-show-wrong-{at}", chosen=wrong == room.shown)
            buttons = [ButtonSpec(tools.say("class.show"), partial(room.show, wrong), classes)] if wrong else []
            row.show(wrong, text, buttons)
