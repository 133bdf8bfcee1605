"""Lists of links to a notebook's sections. Each link names a cell's id, as given by tools/pages.py."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ....engine.rules import SWITCHES
from ....files.paths import file_stamp
from ....files.saves import SaveData
from ....render.html import Html, join, tag
from ....render.html_fragments import muted_html
from ....teach.tutorial.first_game import is_first_game
from ....teach.tutorial.lessons import load_lessons
from ....workspace.home import HomeRecord
from ...widgets import Context, Panel, RulesSource


class _Section(NamedTuple):
    cell: str
    title: str
    last_worked: int = 0  # when its file was written, in nanoseconds; 0 if it is not begun
    is_done: bool = False
    note: str = ""


def _link_html(section: _Section, label: str, css_class: str | None = None) -> Html:
    return tag("a", label, href=f"#cell-id={section.cell}", class_=css_class)


def _links_html(sections: Iterable[_Section]) -> Html:
    return tag("p", join((_link_html(section, section.title) for section in sections), separator=" · "))


def _list_html(sections: Iterable[_Section], done_label: str) -> Html:
    def item(section: _Section) -> Html:
        if section.is_done:
            mark = tag("span", "✓", class_="dy-tick", role="img", aria_label=done_label)
        else:
            mark = tag("span", class_="dy-tick dy-unticked")
        return tag("li", mark, tag("span", _link_html(section, section.title), " ", tag("small", section.note)))

    return tag("ul", map(item, sections))


def _next_section(sections: list[_Section]) -> _Section | None:
    """The first unfinished section from the one last worked on, or else the first that was skipped.

    The lessons share one file, so the furthest of them counts as the last.
    """
    last = max(range(len(sections)), key=lambda at: (sections[at].last_worked, at))
    return next((section for section in sections[last:] + sections if not section.is_done), None)


def _written_at(record: HomeRecord) -> int:
    stamp = file_stamp(record.path)
    return stamp[0] if stamp else 0


class TutorialContents(Panel):
    """The lessons, the test and the first game, with what is solved and a link to where the learner stopped."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "contents")
        tools = self.tools
        self._continue = tools.html("", "dy-continue")
        self._list = tools.html("", "dy-sections")
        tools.body.children = [self._continue, self._list]
        self._sections = [
            *(_Section(f"lesson-{lesson.id}", lesson.heading(tools.lang)) for lesson in load_lessons()),
            _Section("test", tools.say("page.test")),
            _Section("first-game", tools.say("learn.your_first_game")),
        ]
        self._tweak = _Section("tweak", tools.say("page.tweak"))
        self._show(self._sections)  # the links are of use even if a file cannot be read
        workspace = tools.workspace
        tools.watch_files(self._refresh, workspace.progress, workspace.quiz_results, workspace.autosaves)

    def _with_count(self, section: _Section, done: int, count: int, record: HomeRecord) -> _Section:
        note = self.tools.say("page.count", done=done, count=count) if 0 < done < count else ""
        return section._replace(last_worked=_written_at(record) if done else 0, is_done=done >= count, note=note)

    def _with_test_result(self, section: _Section) -> _Section:
        count = len(load_lessons())
        results = self.tools.workspace.quiz_results
        attempts = results.attempts()
        section = self._with_count(section, max((len(each.marks) for each in attempts), default=0), count, results)
        if scores := [sum(each.marks.values()) for each in attempts if len(each.marks) >= count]:
            return section._replace(note=self.tools.say("page.best_score", right=max(scores), count=count))
        return section

    def _with_first_game(self, section: _Section) -> _Section:
        saves = self.tools.workspace.autosaves.recent()
        games = [saved for saved in saves if isinstance(saved.save, SaveData) and is_first_game(saved.save)]
        if not games:
            return section
        is_done = any(not saved.is_unfinished for saved in games)
        note = "" if is_done else self.tools.say("page.unfinished")
        return section._replace(last_worked=games[0].stamp[0], is_done=is_done, note=note)

    def _refresh(self) -> None:
        progress = self.tools.workspace.progress
        solved = progress.solved()
        *lesson_sections, test, first_game = self._sections
        lessons = [
            self._with_count(section, sum(step.id in solved for step in lesson.steps), len(lesson.steps), progress)
            for section, lesson in zip(lesson_sections, load_lessons(), strict=True)
        ]
        self._show([*lessons, self._with_test_result(test), self._with_first_game(first_game)])

    def _show(self, sections: list[_Section]) -> None:
        say = self.tools.say
        if any(section.last_worked for section in sections):
            following = _next_section(sections) or self._tweak
            self._continue.value = _link_html(following, say("page.continue", title=following.title), "dy-go-on")
        else:
            self._continue.value = muted_html(say("page.nothing_solved"))
        self._list.value = _list_html([*sections, self._tweak], say("page.done"))

    def static_html(self) -> Html:
        """The links alone."""
        return _links_html([*self._sections, self._tweak])


class DisputesContents(Panel):
    """The disputes, each with the reading that the family has chosen."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, "contents")
        tools = self.tools
        self._rules_source = RulesSource(tools, None)
        self._sections = {id: _Section(f"dispute-{id}", tools.say(f"setting.{id}")) for id in SWITCHES}
        self._agreement = _Section("agreement", tools.say("page.agreement"))
        self._count = tools.html("", "dy-continue")
        self._list = tools.html(
            _list_html([*self._sections.values(), self._agreement], ""), "dy-sections", "dy-chosen-readings"
        )
        tools.body.children = [self._rules_source.widget, self._count, self._list]
        tools.watch_files(self._refresh, *self._rules_source.sources)

    def _refresh(self) -> None:
        say = self.tools.say
        rules = self._rules_source.read()
        decided = [id for id in self._rules_source.agreement.decided_settings() if id in self._sections]
        chosen = {
            id: self._sections[id]._replace(is_done=True, note=say(f"setting.{id}={getattr(rules, id)}"))
            for id in decided
        }
        self._count.value = muted_html(say("page.chosen_count", done=len(chosen), count=len(self._sections)))
        self._list.value = _list_html([*(self._sections | chosen).values(), self._agreement], say("page.chosen"))

    def static_html(self) -> Html:
        """The links alone."""
        return _links_html([*self._sections.values(), self._agreement])
