"""A task and a wrong answer to it, in words and as a picture. Neither has a pupil's name."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from ....bots.incremental import run_to_completion
from ....classroom.classroom import WrongAnswer
from ....engine import DynastyError, View
from ....render.html import Html, join, tag
from ....render.html_fragments import HtmlRenderer
from ....render.player_mats import ALL_SECTIONS
from ....render.scenes import draw_excerpt, draw_hand, vstack
from ....render.svg import render_svg
from ....teach.previews import target_kind
from ....teach.puzzles.collection import load_collection
from ....teach.puzzles.judging import compute_verdict
from ....teach.puzzles.puzzle import find_legal_move
from ....teach.tasks import MOVE_SEPARATOR, Task
from ....teach.tutorial.lessons import LessonStep, get_lesson
from ....teach.tutorial.quiz import make_questions
from ....teach.tutorial.scenarios import LEARNER
from ....text import say
from ....text.narrator import Narrator
from ...widgets.buttons import css_classes
from ..puzzles.attempt_panel import describe_solution, describe_task


class Explanation(NamedTuple):
    """The `view` and the parts of it that the task `shows`, its `question`, the wrong `answer`, and the `solution`."""

    view: View
    shows: tuple[str, ...]
    has_hand: bool
    question: str
    answer: str
    solution: Callable[[], str]  # a puzzle's takes work, so it is found only when it is shown


def _find_step(id: str) -> tuple[LessonStep, int]:
    steps = get_lesson(id.partition(".")[0]).steps
    number = [step.id for step in steps].index(id)
    return steps[number], number + 1


def name_task(task: Task, lang: str) -> str:
    """Where the teacher finds it: "Lesson 4. Raising, exercise 2"."""
    if task.kind == "lesson":
        lesson = get_lesson(task.id.partition(".")[0])
        if len(lesson.steps) == 1:
            return lesson.heading(lang)
        return say("class.task_lesson", lang, lesson=lesson.heading(lang), number=_find_step(task.id)[1])
    if task.kind == "test":
        return say("class.task_test", lang, number=get_lesson(task.id.rpartition("/")[2]).number)
    puzzle = load_collection().get(task.id)
    return say("class.task_puzzle", lang, theme=say(f"puzzle.theme_{puzzle.themes[0] if puzzle else 'mistakes'}", lang))


def _explain_step(id: str, answer: str, lang: str) -> Explanation:
    step, _ = _find_step(id)
    start = step.start(lang)
    if step.question:
        why = step.answer_choices(lang)[int(answer)].text
    else:
        game = step.start(lang)
        narrator = Narrator.from_game(game, lang)
        moves = []
        for move in answer.split(MOVE_SEPARATOR):
            view = game.view(LEARNER)
            moves.append(narrator.format_move(find_legal_move(view, move), target_kind(view)))
            step.play(game, move)
        answer = " → ".join(moves)
        why = step.evaluate(game, lang).text
    question = f"{step.format_text(step.scene, lang)} {step.format_text(step.task, lang)}".strip()
    solution = f"{why} {step.all_hints(lang)[-1]}"
    return Explanation(start.view(LEARNER), tuple(step.shows), not step.question, question, answer, lambda: solution)


def _explain_question(id: str, answer: str, lang: str) -> Explanation:
    seed, _, lesson = id.rpartition("/")
    question = make_questions(int(seed), lang)[lesson]
    solution = f"{say('learn.answer', lang, answer=question.answer)} {question.explanation}"
    view = question.before.view(LEARNER)
    shows = tuple(question.shows)
    return Explanation(view, shows, "trick" in shows, question.task, question.unsorted[int(answer)], lambda: solution)


def _explain_puzzle(id: str, answer: str, lang: str) -> Explanation:
    puzzle = load_collection()[id].to_puzzle()
    view = puzzle.view
    narrator = Narrator(view.edition, view.rules, view.names, lang, view.seat)
    move = narrator.format_move(find_legal_move(view, answer), target_kind(view))
    shows: tuple[str, ...] = ("timeline", "battles" if target_kind(view) == "battle" else "map", *ALL_SECTIONS)
    if view.trick:
        shows += ("trick",)

    def solution() -> str:
        verdict = run_to_completion(compute_verdict(puzzle, puzzle.solution, narrator))
        return f"{describe_solution(puzzle, narrator)} {verdict.explanation}"

    return Explanation(view, shows, True, describe_task(puzzle, narrator), move, solution)


@lru_cache(maxsize=64)
def explain(wrong: WrongAnswer, lang: str) -> Explanation | None:
    """None if it was stored by a version whose task was another."""
    explain_kind = {"lesson": _explain_step, "test": _explain_question, "puzzle": _explain_puzzle}[wrong.task.kind]
    try:
        return explain_kind(wrong.task.id, wrong.answer, lang)
    except (DynastyError, LookupError, ValueError):
        return None


@lru_cache(maxsize=4)
def wrong_answer_html(wrong: WrongAnswer, count: int, with_solution: bool, lang: str) -> Html:
    """For the big screen: the position, the question, the wrong answer and how many pupils gave it."""
    if (found := explain(wrong, lang)) is None:
        return Html()
    view = found.view
    narrator = HtmlRenderer.for_game(view, lang).narrator
    is_wide = wrong.task.kind == "puzzle"  # its whole position would be too small in one column
    groups = [found.shows[:2], found.shows[2:]] if is_wide else [found.shows]
    columns = [draw_excerpt(view, narrator, shows, shows_outcomes=False) for shows in groups]
    if found.has_hand and view.hand and view.phase != "target":
        columns[-1].append(draw_hand(view, narrator))
    text = join(
        tag("h2", name_task(wrong.task, lang)),
        tag("p", found.question),
        tag("p", say("class.answered_so", lang, count=count), " ", tag("b", found.answer), class_="dy-wrong"),
        tag("p", found.solution(), class_="dy-right") if with_solution else tag("p", say("class.what_is_wrong", lang)),
    )
    pictures = (tag("div", render_svg(vstack(parts))) for parts in columns)
    return tag("div", pictures, tag("div", text), class_=css_classes("dy-slide", three_columns=is_wide))
