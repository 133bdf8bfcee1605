"""The rules in words: their standings, what a family has changed, and the article's page."""

import re

import pytest
from clicks import click, find, find_all, words
from helpers import ARTICLE_SWITCHES, any_rules, examples
from hypothesis import given

from dynasty_nb import Edition, Rules, play, ui
from dynasty_nb.engine.rules import NUMBER_LIMITS, SWITCHES
from dynasty_nb.teach.tutorial import article
from dynasty_nb.text import load_text_data
from dynasty_nb.text.rule_templates import rule_templates
from dynasty_nb.text.rulebook import build_entries

EDITION = Edition.default()
both_languages = pytest.mark.parametrize("lang", ["en", "ru"])
EVERY_CLAUSE = [(f"{id}.{each.name}", each.standing) for id, rule in rule_templates().items() for each in rule.clauses]


def clauses(rules=Rules(), edition=EDITION, lang="en"):  # noqa: B008
    return {f"{entry.id}.{each.name}": each for entry in build_entries(edition, rules, lang) for each in entry.clauses}


@pytest.mark.parametrize(
    ("words", "standing"),
    [
        ("one of your cities", "inferred"),
        ("is removed", "inferred"),
        ("any neighbouring city, whatever the event's name, and needs no dice", "invented"),
        ("starts on the first step", "stated"),
        ("Campaign does nothing", "stated"),
        ("six tokens of one colour", "stated"),
        ("Moscow moves its good's marker 2 steps", "invented"),
        ("Nobody ever goes into debt", "invented"),
        ("the roll comes after the clash", "invented"),
        ("moves the marker of its good up", "stated"),
        ("moves its marker down", "inferred"),
        ("Income from these events is taxed", "stated"),
        ("paid clockwise", "invented"),
        ("Key may be declined", "inferred"),
        ("but no other action", "invented"),
        ("already holds the Yarlyk", "stated"),
        ("Only the winner's own tax marker moves", "inferred"),
    ],
)
def test_standings(words, standing):
    assert {each.standing for each in clauses().values() if words in each.text} == {standing}


def test_an_editions_own_numbers_are_in_the_clauses():
    edition = EDITION.with_city("kiev", good="honey", steps=3, routes=["chernigov"])
    own = clauses(edition=edition)["profit.steps"]
    assert "moves its good's marker 3 steps" in own.text and own.standing == "own"
    assert "raise.printed" not in clauses() and "raise.printed" in clauses(Rules(max_value=4))


def test_the_articles_page_has_every_stated_clause_and_names_only_real_clauses_and_switches():
    points = [point for part in article.article_sections("en").values() for point in part]
    named = {clause for point in points for clause in point.clauses}
    assert {name for name, standing in EVERY_CLAUSE if standing in ("stated", "house")} - named == set()
    assert named <= {name for name, _ in EVERY_CLAUSE}
    assert ARTICLE_SWITCHES <= {id for point in points for id in point.disputes} <= set(SWITCHES)
    assert all({link.kind for link in point.links("ru")} >= {"rule", "lesson"} for point in points[1:])


def test_every_question_names_clauses_that_there_are():
    named = {
        f"{id}.{name}"
        for id, asked in load_text_data("questions").items()
        for each in asked
        for name in each[0].split()
    }
    assert named <= {name for name, _ in EVERY_CLAUSE}


@pytest.mark.parametrize("number", NUMBER_LIMITS)
@both_languages
def test_a_changed_number_is_marked_and_keeps_the_articles_beside_it(number, lang):
    usual = getattr(Rules, number)
    rules = Rules(**{number: usual + 1})
    (changed,) = [each for each in clauses(rules, lang=lang).values() if each.is_changed]
    beside = f"(in the article: {usual})" if lang == "en" else f"(в статье — {usual})"
    assert changed.standing == "own" and re.search(rf"\b{usual + 1}\b[^,.]* {re.escape(beside)}", changed.text)
    assert ui.rule_sheet(rules, lang=lang).html.count(beside) == 2


@pytest.mark.parametrize(("switch", "value"), [(name, each) for name, all in SWITCHES.items() for each in all[1:]])
def test_the_sheet_marks_what_the_family_changed_and_nothing_else(switch, value):
    usual, sheet = {each.text for each in clauses().values()}, ui.rule_sheet(Rules(**{switch: value}))
    new = [each.text for each in clauses(Rules(**{switch: value})).values() if each.text not in usual]
    assert new and re.findall("<u>(.*?)</u>", sheet.html) == new and "What we changed" in sheet.html


def test_the_sheet_says_when_nothing_is_changed_and_marks_a_rule_written_in_code():
    assert "★" not in ui.rule_sheet().html and "nothing changed" in ui.rule_sheet().html
    assert "Plague. ★" in repr(ui.rule_sheet(Rules(extras=[examples()["plague"]])))


@both_languages
@given(any_rules)
def test_the_sheet_has_no_if_left_in_it(lang, rules):
    sheet = repr(ui.rule_sheet(rules, lang=lang))
    assert not re.search(r"(?i)\b(if|unless|если)\b", sheet)
    assert (("Cards are played unraised", "Карточки кладут без повышения")[lang == "ru"] in sheet) == (
        rules.raising == "auction"
    )


def test_the_rule_book_is_reached_from_the_table_and_leads_to_a_lesson():
    table = play(2)
    click(table, "rules")
    find(table, "search").value = "налоги"
    assert words(table, "rule-text").startswith("Tax.")
    click(table, "lesson-link")
    assert "Yarlyk and tax" in words(table, "status") and not words(table, "caveat")


def test_a_question_gets_its_answer_first_and_a_changed_rules_lesson_says_that_it_teaches_the_default():
    book = ui.rule_book(Rules(follow_colour=False))
    find(book, "search").value = "must I follow suit"
    assert words(book, "rule-text").startswith("Must I follow suit? No. Anyone may discard")
    assert "default rule" in find_all(book, "lesson-link")[0].description
    click(book, "lesson-link")
    assert re.search("teaches the default rules.*Following colour", words(book, "caveat"))
