"""Before it is answered, an exercise shows the position and the moves, and nothing about what they would bring."""

import base64
import re

import pytest
from clicks import click, find, find_all, legal_cards, lit_cities, markup, twice, words

from dynasty_nb import ui
from dynasty_nb.render.colours import GOLD
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.teach.tutorial.quiz import make_questions
from dynasty_nb.text import say
from dynasty_nb.text.narrator import Narrator
from dynasty_nb.ui.panels.course.lesson import worked_example_html

both_languages = pytest.mark.parametrize("lang", ["en", "ru"])
BID = r"(Play|Raise to|Сыграть|Поднять до) \d\n(free|бесплатно|\d00 \w+)|Discard\nfree|Сбросить\nбесплатно"
TRICK_OUTCOMES = rf'(?i)at stake|на кону|best so far|пока лучшая|, discard|, сброс|>discard<|>сброс<|stroke="{GOLD}"'


def assert_offers_no_outcome(panel, lang):
    """Selects each card and target in turn."""
    assert not re.search(TRICK_OUTCOMES, " ".join(each.value for each in find_all(panel, "felt")))
    for card in legal_cards(panel):
        card.click()
        assert find_all(panel, "offer")
        for offer in find_all(panel, "offer"):
            assert re.fullmatch(BID, offer.description)
            assert not {"dy-wins", "dy-ties", "dy-loses", "dy-suggested"} & set(offer._dom_classes)
    assert not words(panel, "marks") and "dy-ringed" not in markup(panel)
    labels = [label for listed in find_all(panel, "target-list") for label in listed._options_labels]
    verbs = set()
    for target in lit_cities(panel)[:4] or find_all(panel, "option"):
        target.click()
        labels.append(confirm := find(panel, "confirm").description)
        verbs.add(confirm.split()[0])
    labels += [f"{each.description} {each.tooltip}" for each in find_all(panel, "option")]
    assert len(verbs) <= 1 and not re.search(rf"\d|{say('ui.sure', lang)}", " ".join(labels))


def play(panel, move, narrator):
    name = narrator.format_move(getattr(move, "card", move))
    if hasattr(move, "card"):
        if name not in [each.description for each in find_all(panel, "lifted")]:
            click(panel, "card", name)
        click(panel, "offer", narrator.format_move(move))
    else:
        if not find_all(panel, "confirm", name):
            click(panel, "city" if lit_cities(panel) else "option", name)
        click(panel, "confirm")


@both_languages
def test_no_step_labels_a_move_with_its_outcome_or_prints_the_number_that_it_asks_for(lang):
    panel = ui.course(lang=lang)
    for step in (step for lesson in load_lessons() for step in lesson.steps):
        solved = step.solved_game(lang)
        if step.question:
            answer = next(str(number) for number, reply in step.answer_choices(lang).items() if reply.solved)
            assert answer not in re.findall(r"\d+", words(panel)), step.id
            assert len({each._dom_classes for each in find_all(panel, "answer")}) == 1
            next(each for each in find_all(panel, "answer") if each.description == answer).click()
        else:
            for move in step.solution:
                assert_offers_no_outcome(panel, lang)
                play(panel, next(each for each in solved.moves if each == move), Narrator.from_game(solved, lang))
        assert words(panel, "feedback").startswith("✓"), step.id
        click(panel, "next")


@both_languages
def test_no_picture_of_a_step_marks_the_best_card_or_a_discard(lang):
    for step in (step for lesson in load_lessons() for step in lesson.steps if "trick" in step.shows):
        picture = re.search(r'base64,([^"]+)', worked_example_html(step, lang, is_folded=True))[1]
        assert not re.search(TRICK_OUTCOMES, base64.b64decode(picture).decode()), step.id


@both_languages
def test_no_question_of_the_test_marks_its_answer(lang):
    panel = ui.quiz(3, lang=lang)
    for _ in load_lessons():
        assert_offers_no_outcome(panel, lang)
        assert not lit_cities(panel) and not find_all(panel, "option")
        click(panel, "answer")
        click(panel, "next")


def test_the_winner_of_a_trick_cannot_be_told_from_how_often_the_choices_name_them():
    for seed in range(5):
        assert sorted(each.split()[0] for each in make_questions(seed, "en")["trick"].choices) == [
            *["Igor"] * 2,
            *["You"] * 2,
        ]


def test_the_outcome_is_shown_once_the_move_is_made():
    twice(panel := ui.course("follow"), "card", "Time")
    assert "red 6, Campaign, discard" in markup(panel) and "You win the Merchant trick" in words(panel, "felt")


def test_a_screen_reader_is_told_each_citys_good_and_each_goods_worth():
    panel = ui.course()
    assert "Novgorod: furs" in find(panel, "target-list")._options_labels
    assert words(panel, "spoken") == "Furs +60, Honey +50, Flax +50, Grain +40"
