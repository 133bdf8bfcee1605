import shutil
from pathlib import Path

import pytest
from clicks import click, find_all, words
from helpers import SAMPLES

from dynasty_nb import ui
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.teach.tutorial.quiz import make_questions
from dynasty_nb.workspace import Workspace

SEEDS = range(60)


def answer(panel, label):
    next(button for button in find_all(panel, "answer") if button.description == label).click()


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_question_has_one_right_choice_among_several_and_its_place_gives_nothing_away(lang):
    tests = [make_questions(seed, lang) for seed in SEEDS]
    for lesson in load_lessons():
        asked = [test[lesson.id] for test in tests]
        assert all(3 <= len(set(each.choices)) == len(each.choices) <= 4 and each.explanation for each in asked)
        assert len({each.choices.index(each.answer) for each in asked}) > 1, lesson.id


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_are_those_of_the_rules_worked_by_hand(seed):
    test = make_questions(seed, "en")
    worth = {"furs": 60, "honey": 50, "flax": 50, "grain": 40}

    def goods(game):
        return [game.edition.cities[city].good for city in game.cities(0)]

    def profit(game):
        return sum(worth[good] for good in goods(game))

    assert int(test["goal"].answer) == profit(test["goal"].before)
    game = test["trade"].before
    bonus = {"kazan": 20, "sarai": 30, "bakhchisarai": 10}[game.hands[0][0].action]
    assert int(test["trade"].answer) == profit(game) + bonus * len(set(goods(game)))
    game = test["tax"].before
    assert int(test["tax"].answer) == (game.hands[0][0].action == "merchant") * profit(game) * game.tax[1] // 100
    assert int(test["treasure"].answer) == sum(min(20, coins) for coins in test["treasure"].before.coins[1:])
    game = test["raise"].before
    assert int(test["raise"].answer) == 100 * (1 + max(play.total for play in game.trick) - game.hands[0][0].value)
    game = test["city"].before
    reached = {game.edition.cities[near].name.en for city in game.cities(0) for near in game.edition.board[city]}
    assert reached & set(test["city"].choices) == {test["city"].answer}


def test_each_mistake_leads_back_to_its_lesson_and_the_next_test_is_new():
    panel, asked, tasks = ui.quiz(5), make_questions(5, "en"), []
    for id, question in asked.items():
        tasks.append(words(panel))
        is_missed = id in ("follow", "tax")
        answer(panel, next(each for each in question.choices if (each != question.answer) == is_missed))
        assert question.answer in words(panel, "feedback") and bool(find_all(panel, "lesson-link")) == is_missed
        click(panel, "next")
    assert "9 of 11" in words(panel, "status") and len(find_all(panel, "lesson-link")) == 2
    click(panel, "lesson-link", "Yarlyk and tax")
    assert "Lesson 8" in words(panel, "status")
    click(panel, "back")
    click(panel, "again")
    again = []
    while find_all(panel, "answer"):
        again.append(words(panel))
        click(panel, "answer")
        click(panel, "next")
    assert len(again) == len(tasks) and again != tasks


def test_in_the_app_the_test_keeps_its_place_and_ends_in_the_first_game():
    app = ui.app(lang="en")
    for name in ("tab-learn", "test-tab", "answer", "next", "lesson", "test-tab"):
        click(app, name)
    click(app, "to-ru")
    assert "Вопрос 2 из 11" in words(app, "status")
    while find_all(app, "answer"):
        click(app, "answer")
        click(app, "next")
    click(app, "finish")
    assert words(app, "explained").startswith("Первая партия")


def answer_some(panel, count):
    for _ in range(count):
        click(panel, "answer")
        click(panel, "next")


@pytest.mark.parametrize("seed", [None, 5, "класс"])
def test_the_test_goes_on_after_a_restart_and_its_score_stays(seed):
    answer_some(first := ui.quiz(seed), 4)
    before = words(first)
    first.close()
    again = ui.quiz(seed)
    assert words(again) == before and "Question 5 of 11" in before
    assert "Question 1 of 11" in words(ui.quiz(6))
    answer_some(again, 7)
    last = ui.quiz(seed)
    assert "You got" in words(again, "status") and words(last) == words(again)
    click(last, "again")
    assert "Question 1 of 11" in words(ui.quiz(seed))


def test_a_wrong_answer_cannot_be_taken_back_by_a_restart_or_in_a_second_panel():
    first, second = ui.quiz(5), ui.quiz(5)
    question = make_questions(5, "en")["goal"]
    answer(first, next(each for each in question.choices if each != question.answer))
    assert "Not quite" in words(first, "feedback") and "Question 2 of 11" in words(second)
    assert [each.marks for each in Workspace.current().quiz_results.attempts()] == [{"goal": False}]


def test_the_course_opens_on_a_test_that_is_under_way():
    Workspace.current().progress.mark_solved(step.id for lesson in load_lessons() for step in lesson.steps)
    click(panel := ui.course(), "test-tab")
    answer_some(panel, 2)
    assert "Question 3 of 11" in words(ui.course(), "status")


def test_answers_in_format_1_open_and_a_damaged_record_is_told_of_and_left():
    Path("home").mkdir()
    record = Path(shutil.copy(SAMPLES / "quiz-1.json", "home/quiz.json"))
    assert "Question 3 of 11" in words(ui.quiz()) and "Question 2 of 11" in words(ui.quiz("9A"))
    record.write_text('{"attempts": 1}')
    answer_some(panel := ui.quiz(), 1)
    assert "damaged" in words(panel, "warning") and "Question 2" in words(panel)
    assert record.read_text() == '{"attempts": 1}'
