import io

import pypdf
import pytest
from driver import LEGAL_CARD, Screen, assert_fits, make_move, next_control
from helpers import ROOT, examples
from playwright.sync_api import expect

from dynasty_nb import Game, Rules, ui
from dynasty_nb.engine.moves import Card
from dynasty_nb.teach.lessons import course
from dynasty_nb.text.log import Narrator

expect.set_options(timeout=60_000)


def test_the_reader_changes_a_rule_and_plays_that_game_to_its_end(start, tmp_path):
    screen = start("--lang", "en")
    assert screen.page.request.get(f"{screen.address}/api/contents").status == 403
    screen.open()
    expect(screen.page.locator(".jp-Notebook img").first).to_be_visible()
    assert "model not found" not in screen.page.content()
    screen.run_cell("ui.course()")
    screen.panel("course").wait_for()
    screen.run_cell(
        "raise_price=50", 'play(["You", "steady", "random"], Rules(raise_price=35), Edition.short(), 23, pace=0)'
    )
    table = screen.panel("table")
    make_move(table)
    (card := next_control(table)).click()
    expect(table.locator(".dy-raise:visible").first).to_contain_text("35 coins")
    card.dblclick(delay=60)
    expect(table.locator(".dy-card:visible")).to_have_count(5)
    (save,) = (tmp_path / "home/games").glob("*.json")
    assert sum(event.seat == 0 and event.kind == "move" for event in Game.load(save).events) == 2
    while make_move(table):
        if next_control(table):
            assert_fits(screen, table)
    expect(table.locator(".dy-victor")).to_be_visible()
    expect(table.locator(".dy-chart svg")).to_be_visible()
    game = Game.load(save)
    assert game.over and game.rules == Rules(raise_price=35) and not table.locator(".dy-alert:visible").count()


def play_move(panel, game, move):
    """As a learner does: lifts the card or the target, and presses its button."""
    narrator = Narrator.of(game, "ru")
    move = game.legal_moves()[game.legal_moves().index(move)]
    if move in game.edition.cities:
        at = list(game.edition.cities).index(move)
        panel.locator(f".dy-lit-{at}").wait_for()
        panel.locator(f".dy-city-{at}").click()
    elif isinstance(move, Card):
        panel.locator(LEGAL_CARD, has_text=narrator.move(move.card)).click()
    else:
        panel.locator(".dy-option", has_text=narrator.move(move)).click()
    button = panel.locator(f'.dy-offer[title="{narrator.move(move)}"]' if isinstance(move, Card) else ".dy-confirm")
    button.click()
    button.wait_for(state="hidden")


@pytest.mark.slow
def test_the_whole_tutorial_by_clicks_in_russian_with_a_mistake(start):
    screen = start("--lang", "ru")
    screen.open()
    screen.run_cell("ui.course()")
    panel = screen.panel("course")
    panel.locator('.dy-city[title^="Тверь"]').dblclick()
    expect(panel.locator(".dy-wrong")).to_contain_text("Есть город выгоднее")
    screen.click(panel.locator(".dy-again"))
    steps = [step for lesson in course() for step in lesson.steps]
    for step in steps:
        panel.locator(f'[data-step="{step.id}"]').wait_for()
        panel.locator(".dy-hint").wait_for()
        assert_fits(screen, panel)
        game = step.start("ru")
        if step.question:
            right = next(figure for figure, verdict in step.answers("ru").items() if verdict.solved)
            screen.click(panel.locator(f'.dy-answer[title="{right}"]'))
        for move in () if step.question else step.solution:
            play_move(panel, game, move)
            step.play(game, move)
        expect(panel.locator(".dy-right")).to_contain_text(step.words(step.success, "ru"))
        assert_fits(screen, panel)
        if step is not steps[-1]:
            screen.click(panel.locator(".dy-next"))
    expect(panel.locator(".dy-done")).to_have_count(len(course()))


@pytest.mark.slow
def test_an_agreement_made_in_one_kernel_and_language_reaches_the_panels_of_another(start, tmp_path):
    screen = start("--lang", "en")
    screen.run(tmp_path, 'from dynasty_nb import ui\nui.rule_book(lang="ru")', 'ui.play(lang="ru")', name="ru/book")
    assert "Карты кладут без повышения" not in screen.panel("rule-book").inner_text()
    other = Screen(screen.page.context.browser, screen.address)
    other.run(tmp_path, 'from dynasty_nb import ui\nui.dispute("raising", lang="en")', name="en/dispute")
    other.click(other.panel("dispute").locator(".dy-choose").nth(1))
    expect(screen.panel("rule-book")).to_contain_text("Карты кладут без повышения")
    expect(screen.panel("setup")).to_contain_text("По договору")
    screen.click(screen.page.locator(".dy-start"))
    make_move(screen.panel("table"))
    (save,) = (tmp_path / "home/games").glob("*.json")
    assert Game.load(save).rules == Rules(raising="auction")


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_sheet_fits_two_pages_and_the_guide_fits_a_phone(browser, lang):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    wordiest = Rules(raising="auction", tax_reset="on_loss", extras=list(examples().values()))
    page.set_content(ui.rule_sheet(wordiest, lang=lang).html)
    assert len(pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) <= 2
    page.goto((ROOT / "docs" / f"guide.{lang}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
