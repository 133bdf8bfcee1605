"""The stored strategy notebook: its prose must agree with its outputs."""

import re

import pytest
from bs4 import BeautifulSoup
from helpers import notebook

from dynasty_nb import Edition
from dynasty_nb.text import say
from dynasty_nb.text.advice import TOPICS, get_advice
from dynasty_nb.ui.widgets.panel import PANEL_MIME

pytestmark = pytest.mark.parametrize("lang", ["en", "ru"])
# For each section, the curve and the tick of each figure that its prose has in bold.
FIGURES = {
    "worth": [("city", "13–11"), ("trade", "13–11"), ("city", "4–2"), ("trade", "4–2")],
    "raise": [("no_raises", "2"), ("steady", "2"), ("steady", "0"), ("steady", "5")],
    "lead": [("rich", "3"), ("rich", "5"), ("rich", "6")],
    "moscow": [("city_free", "7–5"), ("city_moscow", "7–5"), ("key_moscow", "7–5")],
    "yarlyk": [("tax_10", "7–5"), ("tax_10", "4–2"), ("tax_20", "4–2"), ("tax_30", "4–2")],
    "clock": [("richest", "7–5"), ("richest", "1"), ("earner", "7–5"), ("earner", "1")],
}


def cells_from(id, count, lang):
    cells = notebook("15-strategy", lang).cells
    start = [cell.id for cell in cells].index(id)
    return cells[start : start + count]


def shown(cell):
    return BeautifulSoup(cell.outputs[-1].data["text/html"], "html.parser")


def bold_figures(cell):
    return re.findall(r"\*\*([\d.,]+%?)\*\*", cell.source)


def percentages(text):
    return re.findall(r"\d+[.,]\d%", text)


@pytest.mark.parametrize("topic", TOPICS)
def test_a_section_has_a_question_a_plot_a_rule_that_wins_and_two_puzzles(topic, lang):
    question, study, reading, check, _, puzzles = cells_from(f"strategy-{topic}", 6, lang)
    advice = get_advice(topic, lang)
    assert question.source.splitlines()[0].endswith(advice.question) and shown(study).img
    assert advice.text in reading.source and say(f"strategy.without_{topic}", lang) in reading.source
    assert check.source.startswith(f'strategy.check_rule("{topic}"')
    _, low, _, fair = (float(each[:-1].replace(",", ".")) for each in percentages(shown(check).text))
    assert low > fair and say("strategy.verdict_wins", lang) in shown(check).text, "the last section says that all win"
    assert puzzles.source.endswith("count=2)") and PANEL_MIME in puzzles.outputs[0].data
    assert shown(puzzles).details, "a puzzle is stored with its solution, so this theme had none"
    assert "auto-run" in puzzles.metadata.tags and not study.metadata.tags and not check.metadata.tags


@pytest.mark.parametrize("topic", TOPICS)
def test_the_figures_in_the_prose_are_those_of_the_run(topic, lang):
    _, study, reading = cells_from(f"strategy-{topic}", 3, lang)
    (_, *ticks), *rows = ([cell.text for cell in row.children] for row in shown(study).find_all("tr"))
    table = {label: dict(zip(ticks, cells, strict=True)) for label, *cells in rows}
    expected = [table[say(f"strategy.curve_{curve}", lang).replace("\n", " ")][tick] for curve, tick in FIGURES[topic]]
    assert bold_figures(reading) == expected


def test_the_last_section_quotes_its_run_in_which_steady_is_still_better(lang):
    _, run, reading = cells_from("together", 3, lang)
    without, _, _, with_all, _, high, fair = percentages(shown(run).text)
    assert bold_figures(reading) == [without, with_all] and high < fair
    assert say("rule.credit", lang) in reading.source


def test_it_follows_the_tutorial_and_begins_by_saying_whose_box_it_is_about(lang):
    assert "(15-strategy.ipynb)" in notebook("01-tutorial", lang).cells[-1].source
    assert re.search(
        "about our box and our bots|нашему набору и нашим ботам", notebook("15-strategy", lang).cells[0].source
    )


def test_what_it_says_of_the_box_is_true(lang):
    box = Edition.default()
    assert sum(card.action == "yarlyk" for card in box.deck) == 9
    assert re.search("nine|девять", say("strategy_page.ask_yarlyk", lang))
    years = [box.timeline[-5].year, *(step.year for step in box.timeline if step.event == "all_collect")]
    assert {*map(int, re.findall(r"\d{4}", say("strategy_page.read_yarlyk", lang)))} == {*years}
