import pytest
from clicks import click, find_all, words

from dynasty_nb import ui
from dynasty_nb.teach.lessons import course
from dynasty_nb.teach.quiz import questions

SEEDS = range(60)


def answer(panel, label):
    next(button for button in find_all(panel, "answer") if button.description == label).click()


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_every_question_has_one_right_choice_among_several_and_its_place_gives_nothing_away(lang):
    tests = [questions(seed, lang) for seed in SEEDS]
    for lesson in course():
        asked = [test[lesson.id] for test in tests]
        assert all(3 <= len(set(each.choices)) == len(each.choices) <= 4 and each.why for each in asked)
        assert len({each.choices.index(each.answer) for each in asked}) > 1, lesson.id


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answers_are_those_of_the_rules_worked_by_hand(seed):
    test = questions(seed, "en")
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
    panel, asked, tasks = ui.quiz(5), questions(5, "en"), []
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
    find_all(app, "app-language")[0].value = "ru"
    assert "Вопрос 2 из 11" in words(app, "status")
    while find_all(app, "answer"):
        click(app, "answer")
        click(app, "next")
    click(app, "finish")
    assert words(app, "explained").startswith("Первая партия")
