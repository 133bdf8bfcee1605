import json
import re

import pytest
from clicks import click, find_all, markup, twice, words
from helpers import SAMPLES

from dynasty_nb import Edition, Rules, ui
from dynasty_nb.teach.tutorial.lessons import find_lesson_for_rule, load_lessons
from dynasty_nb.teach.tutorial.scenarios import load_tutorial_data
from dynasty_nb.text.rulebook import build_entries, entry_id
from dynasty_nb.workspace import Workspace

STEPS = [step for lesson in load_lessons() for step in lesson.steps]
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
        verdicts = set(step.answer_choices(lang).values())
        assert len(verdicts) == len(step.wrong) + 1
    else:
        assert step.evaluate(step.solved_game(lang), lang).solved
        verdicts = {step.evaluate(game, lang) for game in endings(step, step.start(lang))}
        for mistake in step.wrong:
            pattern = re.sub(r"\\{.*?\\}", ".+", re.escape(mistake["text"][lang == "ru"]))
            assert any(re.fullmatch(pattern, verdict.text) for verdict in verdicts)
    assert {verdict.solved for verdict in verdicts} == {True, False} and len(step.all_hints(lang)) >= 3


@every_step
def test_every_figure_in_a_lesson_comes_from_the_engine(step):
    ideas = [load_tutorial_data("ideas")[name] for name in step.ideas]
    for pair in (*ideas, step.scene, step.task, step.success, *step.hints, *(each["text"] for each in step.wrong)):
        assert not re.search(r"\d", re.sub(r"{.*?}", "", " ".join(pair)))
    assert all(len(re.findall(r"[.!?](?: |$)", text)) <= 2 for pair in ideas for text in pair)


def test_each_idea_is_taught_once_and_earlier_progress_names_the_same_steps():
    assert sorted(name for step in STEPS for name in step.ideas) == sorted(load_tutorial_data("ideas"))
    assert [step.id for step in STEPS] == json.loads((SAMPLES / "progress-1-whole.json").read_text())["solved"]


@every_step
def test_a_step_is_on_the_default_board_and_shows_no_piece_before_it_is_taught(step):
    assert step.start("en").edition == Edition.default()
    taught = {name for earlier in STEPS[: STEPS.index(step) + 1] for name in earlier.ideas}
    needs = {"tax": "tax", "battles": "campaign", "timeline": "time", "trick": "trick"}
    assert all(needs.get(piece, "goal") in taught for piece in step.shows)


def test_the_first_lesson_draws_only_the_map_and_ones_own_purse():
    panel = ui.course()
    assert find_all(panel, "map") and words(panel, "mats") == "You You 300 coins 300 0 profit"
    assert not any(words(panel, piece) for piece in ("timeline", "battles", "felt"))
    click(panel, "lesson", "Following colour")
    assert "Olga leads" in words(panel, "felt") and not find_all(panel, "map") and not words(panel, "mats")


def test_one_lesson_keeps_to_itself_and_counts_towards_the_course():
    whole, one = ui.course(), ui.lesson("trick")
    assert "in secret" not in words(one) and not find_all(one, "lesson")
    twice(one, "card", "Merchant")
    assert "whole lesson" in words(one, "feedback") and not find_all(one, "next")
    assert [tab.description for tab in find_all(whole, "done")] == ["2✓"]


@pytest.mark.parametrize("entry", build_entries(*USUAL, "en"), ids=lambda entry: entry.id)
def test_every_rule_has_a_lesson_in_which_a_stated_one_comes_into_play(entry):
    lesson = find_lesson_for_rule(entry.id)
    assert lesson, f"no lesson in teach/tutorial/data/lessons.toml has {entry.id} under `teaches`"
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
    assert Workspace.current().progress.solved() == {"goal.start"} and "Lesson 2" in words(ui.course(), "status")


def test_a_prediction_answers_each_mistake_in_its_own_words():
    panel = ui.course("tax")
    click(panel, "answer", "14")
    assert "your own marker" in words(panel, "feedback")
    click(panel, "answer", "28")
    assert "20% of 140 is 28" in words(panel, "feedback") and find_all(panel, "next")


def test_damaged_progress_is_reported_and_left_and_the_course_goes_on():
    Workspace.current().home.mkdir()
    (Workspace.current().home / "progress.json").write_text("{")
    panel = ui.course()
    twice(panel, "city", "Novgorod")
    assert (
        "truncated" in words(panel, "warning")
        and find_all(panel, "next")
        and (Workspace.current().home / "progress.json").read_text() == "{"
    )
