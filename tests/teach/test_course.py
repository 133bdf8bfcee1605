import re
from pathlib import Path

import pytest
from clicks import click, find, find_all, markup, twice, words
from helpers import any_rules
from hypothesis import given

from dynasty_nb import Edition, Rules, play, ui
from dynasty_nb.engine.rules import SWITCHES
from dynasty_nb.files.workspace import Workspace
from dynasty_nb.teach.disputes import disputes
from dynasty_nb.teach.exercises import check
from dynasty_nb.teach.lessons import course, lesson_for
from dynasty_nb.text.rulebook import entries, entry_id

STEPS = [step for lesson in course() for step in lesson.steps]
USUAL = (Edition.default(), Rules())
every_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: step.id)
both_languages = pytest.mark.parametrize("lang", ["en", "ru"])


def endings(step, game):
    if step.is_over(game):
        yield game
    else:
        for move in game.legal_moves():
            step.play(branch := game.copy(), move)
            yield from endings(step, branch)


@every_step
@both_languages
def test_a_step_can_be_solved_and_failed_and_every_explanation_is_reached(step, lang):
    if step.question:
        verdicts = set(step.answers(lang).values())
        assert len(verdicts) == len(step.wrong) + 1
    else:
        assert step.judge(step.solved_game(lang), lang).solved
        verdicts = {step.judge(game, lang) for game in endings(step, step.start(lang))}
        for mistake in step.wrong:
            pattern = re.sub(r"\\{.*?\\}", ".+", re.escape(mistake["text"][lang == "ru"]))
            assert any(re.fullmatch(pattern, verdict.text) for verdict in verdicts)
    assert {verdict.solved for verdict in verdicts} == {True, False} and len(step.all_hints(lang)) >= 3


@every_step
def test_every_figure_in_a_lesson_comes_from_the_engine(step):
    for pair in (step.text, step.task, step.success, *step.hints, *(mistake["text"] for mistake in step.wrong)):
        assert not re.search(r"\d", re.sub(r"{.*?}", "", " ".join(pair)))
    assert all(2 <= len(re.findall(r"[.!?](?: |$)", text)) <= 3 for text in step.text)


@pytest.mark.parametrize("entry", entries(*USUAL, "en"), ids=lambda entry: entry.id)
def test_every_rule_has_a_lesson_in_which_a_stated_one_comes_into_play(entry):
    lesson = lesson_for(entry.id)
    games = [game for step in lesson.steps for game in endings(step, step.start("en"))]
    met = {entry_id(event.rule) for game in games for event in game.events}
    # Three rules have no event of their own, and a lesson's cards are dealt already.
    met |= {"goal", "profit", "action", "deal"}
    assert entry.id in met or all(clause.standing != "stated" for clause in entry.clauses)


def test_every_action_is_met_in_a_lesson():
    hands = [
        card
        for step in STEPS
        for hand in (*step.position.get("hands", ()), step.position.get("trick", ()))
        for card in hand
    ]
    assert {card.action for card in Edition.default().deck} <= {card.split()[2] for card in hands}


def test_a_mistake_is_played_out_hints_come_in_order_and_progress_is_kept():
    panel = ui.course()
    twice(panel, "city", "Tver")
    assert "profit of 40" in words(panel, "feedback") and "Tver: You" in markup(panel)
    click(panel, "again")
    for hint in ("Compare the goods", "Furs pay best", "The answer: Novgorod"):
        assert hint not in words(panel, "feedback")
        click(panel, "hint")
        assert hint in words(panel, "feedback")
    twice(panel, "city", "Novgorod")
    assert Workspace.here().progress.solved() == {"goal.start"} and "Lesson 2" in words(ui.course(), "status")


def test_a_prediction_answers_each_mistake_in_its_own_words():
    panel = ui.course("tax")
    click(panel, "answer", "14")
    assert "your own marker" in words(panel, "feedback")
    click(panel, "answer", "28")
    assert "20% of 140 is 28" in words(panel, "feedback") and find_all(panel, "next")


def test_damaged_progress_is_reported_and_left_and_the_course_goes_on():
    Workspace.here().home.mkdir()
    (Workspace.here().home / "progress.json").write_text("{")
    panel = ui.course()
    twice(panel, "city", "Novgorod")
    assert (
        "truncated" in words(panel, "warning")
        and find_all(panel, "next")
        and (Workspace.here().home / "progress.json").read_text() == "{"
    )


def test_the_rule_book_is_reached_from_the_table_and_leads_to_a_lesson():
    table = play(2)
    click(table, "rules")
    find(table, "search").value = "налоги"
    assert words(table, "rule-text").startswith("Tax.")
    click(table, "lesson-link")
    assert "Yarlyk and tax" in words(table, "status")


def test_a_changed_number_is_not_passed_off_as_the_articles():
    def standing(rules):
        return next(e for e in entries(Edition.default(), rules, "en") if e.id == "treasure").clauses[0].standing

    assert (standing(Rules()), standing(Rules(treasure=150))) == ("stated", "own")


@pytest.mark.parametrize("id", SWITCHES)
def test_the_readings_of_a_dispute_all_part_ways(id):
    games = disputes()[id].played("en")
    assert len({repr((game.coins, game.owners, game.tax, game.battles)) for game in games}) == len(SWITCHES[id])
    assert all(game.phase == "bid" for game in games) and all(entry.clauses for entry in disputes()[id].wordings("ru"))


def test_trying_moves_and_choosing_a_reading():
    form, panel = ui.agreement(), ui.dispute("follow_colour")
    click(panel, "own_moves")
    click(panel, "option", "♥3 Merchant")
    click(panel, "option", "♠1 City")
    assert "you must play red" in words(panel, "turn")
    find_all(panel, "choose")[1].click()
    assert Rules.load("agreement.toml") == Rules(follow_colour=False) and find(form, "set-follow_colour").value is False
    find(form, "set-gift").value = 40
    assert play(rules="agreement.toml").game.rules == Rules(follow_colour=False, gift=40)
    click(form, "print_sheet")
    assert "Take 40 coins from each rival" in Path("agreement.html").read_text(encoding="utf-8")


def test_an_agreement_that_cannot_be_read_is_not_overwritten():
    Path("agreement.toml").write_text("gifts = 3")
    panel = ui.dispute("campaign")
    click(panel, "choose")
    assert "Did you mean “gift”" in words(panel, "alert") and Path("agreement.toml").read_text() == "gifts = 3"


@both_languages
@given(any_rules)
def test_the_sheet_has_no_if_left_in_it(lang, rules):
    sheet = repr(ui.rule_sheet(rules, lang=lang))
    assert not re.search(r"(?i)\b(if|unless|если)\b", sheet)
    assert (("Cards are played unraised", "Карты кладут без повышения")[lang == "ru"] in sheet) == (
        rules.raising == "auction"
    )


def test_exercises_check_themselves():
    assert check("held_moscow", 5 / 36) and check("crossroads", "Новгород")
    assert not any(check("held_moscow", answer) for answer in (1 / 6, ..., "five", None))
