"""The rule book's answers to questions of strategy."""

import pytest
from clicks import find, find_all, markup, words
from helpers import ROOT

from dynasty_nb import Edition, Rules, find_rule, ui
from dynasty_nb.files.website import Website
from dynasty_nb.text import LANGUAGES
from dynasty_nb.text.advice import GENERAL, NOTEBOOK_FILE, TOPICS, find_topic, get_advice
from dynasty_nb.text.search import RuleBook
from dynasty_nb.ui.panels.app.tabs import TABS
from dynasty_nb.ui.panels.rule_book.model import RuleBookModel
from dynasty_nb.ui.panels.rule_book.panel import RuleBookPanel
from dynasty_nb.ui.widgets import Context
from dynasty_nb.workspace import Workspace

STRATEGY = {
    "worth": ["what is the best card", "какая карточка самая ценная"],
    "raise": ["When should I raise?", "is raising worth it", "когда стоит повышать"],
    "lead": ["which card should I lead", "с чего лучше ходить", "с какой карты ходить"],
    "moscow": ["is Moscow worth it", "should I attack Moscow", "выгодно ли брать Москву"],
    "yarlyk": ["is the yarlyk worth it", "стоит ли брать ярлык"],
    "clock": ["who should hurry the end", "когда тянуть время"],
    GENERAL: ["how do I win", "any tips?", "стратегия", "как выиграть"],
}
RULES = [
    *(
        "when may I raise?",
        "must I follow colour",
        "should I follow suit",
        "who should lead first",
        "how do I win a trick",
    ),
    *("who should pay the tax", "does the best card win", "should I move my tax marker", "What is Moscow worth?", ""),
    *("можно ли повышать", "сколько стоит повысить карточку", "что стоит повышение", "как выиграть битву"),
]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("topic", [*TOPICS, GENERAL])
def test_a_question_of_strategy_finds_its_section(topic, lang):
    asked = [*STRATEGY[topic], get_advice(topic, lang).question]
    assert [find_topic(question) for question in asked] == [topic] * len(asked)
    assert (ROOT / "notebooks" / lang / NOTEBOOK_FILE).exists()


@pytest.mark.parametrize("lang", LANGUAGES)
def test_a_question_about_the_rules_gets_no_advice(lang):
    book = RuleBook(Edition.default(), Rules(), lang)
    common = [answer.question for answers in book.answers.values() for answer in answers]
    assert [question for question in (*RULES, *common) if book.find_advice(question)] == []


def test_find_rule_leads_with_the_advice_and_keeps_the_rule():
    best = find_rule("When should I raise?")[0]
    assert best.id == "raise" and not best.answer.verdict and "100 coins a point" in best.answer.text
    assert best.answer.text.startswith(f"Advice, not a rule. {get_advice('raise', 'en').text}")
    assert NOTEBOOK_FILE in find_rule("стратегия", lang="ru")[0].answer.text
    assert "Advice" not in repr(find_rule("when may I raise?"))


def test_the_panel_shows_advice_apart_from_the_rules_and_takes_it_away_again():
    book = ui.rule_book()
    find(book, "search").value = "When should I raise?"
    shown = words(book, "strategy")
    assert f"Advice, not a rule. {get_advice('raise', 'en').text} {get_advice('worth', 'en').text}" in shown
    assert "our bots, with our invented box" in shown and NOTEBOOK_FILE in shown and "href" not in markup(book)
    assert get_advice("raise", "en").text not in words(book, "rule-text")
    find(book, "search").value = "strategy"
    assert "How do I win more often?" in words(book, "strategy") and not words(book, "nothing")
    find(book, "search").value = "when may I raise?"
    assert not find_all(book, "strategy") and "100 coins a point" in words(book, "rule-text")


@pytest.mark.parametrize(
    ("is_site", "in_notebook", "how", "links"),
    [
        (False, False, "команду «dynasty»", ["#puzzles"]),
        (True, False, "установленную", ["#puzzles", "#lab"]),
        (True, True, "установленную", ["https://club.test/#puzzles", "https://club.test/#lab"]),
    ],
)
def test_where_there_is_no_such_notebook_it_links_to_the_puzzles(is_site, in_notebook, how, links, tmp_path):
    site = Website("https://club.test/", tmp_path, {}, None, "") if is_site else None
    workspace = Workspace(tmp_path / "files", tmp_path / "home", site)
    book = RuleBookPanel(Context("ru", workspace, in_notebook=in_notebook), RuleBookModel(query="стоит ли брать ярлык"))
    assert how in words(book, "strategy") and NOTEBOOK_FILE in words(book, "strategy")
    assert [link for link in links if f'href="{link}"' in markup(book) and link.partition("#")[2] in TABS] == links
