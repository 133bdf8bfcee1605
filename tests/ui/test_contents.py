"""The contents of the tutorial and of the disputes."""

import gc
import re

import pytest
from clicks import click, markup, moves, words
from helpers import backdate, play_out

from dynasty_nb import ui
from dynasty_nb.teach.tutorial.lessons import get_lesson, load_lessons
from dynasty_nb.workspace import Workspace, file_watcher
from dynasty_nb.workspace.quiz_results import QuizAttempt

LESSONS = [lesson.id for lesson in load_lessons()]


def solve(*lessons):
    Workspace.current().progress.mark_solved(step.id for id in lessons for step in get_lesson(id).steps)
    file_watcher.notify_listeners()


def ticked(panel):
    return re.findall(r'✓</span><span><a href="#cell-id=([\w-]+)"', markup(panel))


def continues_at(panel):
    return next(iter(re.findall(r'<a href="#cell-id=([\w-]+)" class="dy-go-on"', markup(panel))), None)


@pytest.mark.parametrize(
    ("solved", "following"),
    [([], None), (["goal"], "lesson-trick"), (["trick", "follow"], "lesson-raise"), (LESSONS, "test")],
)
def test_it_ticks_what_is_solved_and_continues_after_the_furthest_lesson(solved, following):
    panel = ui.contents()
    solve(*solved)
    assert ticked(panel) == [f"lesson-{id}" for id in solved] and continues_at(panel) == following


def test_a_lesson_that_is_half_solved_is_the_one_to_continue():
    Workspace.current().progress.mark_solved(["goal.start", "tax.share"])
    panel = ui.contents(lang="ru")
    assert ticked(panel) == ["lesson-goal"] and continues_at(panel) == "lesson-tax" and "1 из 3" in words(panel)


def test_after_the_test_and_the_first_game_it_offers_a_skipped_lesson_and_then_the_rule_to_change():
    panel = ui.contents()
    solve(*LESSONS[1:])
    workspace = Workspace.current()
    workspace.quiz_results.save(QuizAttempt.new(1).with_marks({id: id != "tax" for id in LESSONS}))
    table = ui.first_game()
    moves(table, 1)
    assert "best score: 10 of 11" in words(panel) and "not finished" in words(panel)
    assert continues_at(panel) == "first-game"
    play_out(table.game)
    table._model.match.catch_up()
    file_watcher.notify_listeners()
    assert continues_at(panel) == "lesson-goal" and ticked(panel)[-2:] == ["test", "first-game"]
    solve("goal")
    assert continues_at(panel) == "tweak"


def test_a_test_that_is_taken_again_keeps_its_tick_and_its_best_score():
    Workspace.current().quiz_results.save(QuizAttempt.new(None).with_marks(dict.fromkeys(LESSONS, True)))
    click(ui.quiz(), "button", "Another test")
    panel = ui.contents()
    assert ticked(panel) == ["test"] and "best score: 11 of 11" in words(panel)


def test_a_learner_who_tried_the_first_game_and_went_back_to_the_lessons_continues_with_those():
    moves(ui.first_game(), 1)
    backdate(Workspace.current().autosaves.folder.iterdir())
    solve("goal")
    assert continues_at(ui.contents()) == "lesson-trick"


def test_a_displayed_panel_follows_the_files_though_nothing_else_refers_to_it():
    root = ui.contents().widget
    gc.collect()
    solve("goal")
    assert "Continue: Lesson 2" in root.children[-2].children[0].value


def test_with_damaged_progress_it_says_so_and_keeps_its_links():
    (path := Workspace.current().progress.path).parent.mkdir()
    path.write_text("{")
    panel = ui.contents()
    assert "progress.json" in words(panel, "alert") and "#cell-id=lesson-time" in markup(panel)


def test_the_disputes_show_each_choice_even_of_the_default():
    panel = ui.contents("disputes")
    assert ticked(panel) == []
    Workspace.current().agreement().update(raising="auction", gift=30)
    click(ui.dispute("action_from"), "choose")
    assert ticked(panel) == ["dispute-action_from", "dispute-raising"]
    assert "2 of 11" in words(panel) and "auction" in words(panel)
