import io
import re

import pypdf
import pytest
from driver import TOKEN, Screen, make_move, moves_shown, next_control
from helpers import ROOT, examples
from playwright.sync_api import expect

from dynasty_nb import Game, Rules, ui
from dynasty_nb.engine.moves import Card
from dynasty_nb.teach.lessons import course
from dynasty_nb.text.log import Narrator

expect.set_options(timeout=60_000)


def assert_fits(screen, panel):
    box, window = panel.bounding_box(), screen.page.locator(".jp-WindowedPanel-outer:visible").bounding_box()
    assert box["height"] <= window["height"] and panel.evaluate("panel => panel.scrollWidth <= panel.clientWidth + 1")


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
    expect(table.locator(".dy-raise:visible").first).to_have_text(re.compile(r"\+1\s35"))
    next_control(table).dblclick(delay=60)
    next_control(table)
    (save,) = (tmp_path / "home/games").glob("*.json")
    assert sum(event.seat == 0 and event.kind == "move" for event in Game.load(save).events) == 2
    while make_move(table):
        assert_fits(screen, table)
    expect(table.locator(".dy-status")).to_contain_text("Game over")
    expect(table.locator(".dy-tricks img")).to_be_visible()
    game = Game.load(save)
    assert game.over and game.rules == Rules(raise_price=35) and not table.locator(".dy-alert:visible").count()


def control_for(panel, game, move):
    """What a learner clicks to make a move."""
    narrator = Narrator.of(game, "ru")
    move = game.legal_moves()[game.legal_moves().index(move)]
    if move in game.edition.cities:
        return panel.locator(f".dy-city-{list(game.edition.cities).index(move)}.dy-target")
    if not isinstance(move, Card):
        return panel.locator(".dy-option", has_text=narrator.move(move))
    if move.points:
        return panel.locator(f'.dy-raise[title^="{narrator.move(move)}"]')
    return panel.locator(".dy-card.dy-legal", has_text=narrator.move(move))


@pytest.mark.slow
def test_the_whole_tutorial_by_clicks_in_russian_with_a_mistake(start):
    screen = start("--lang", "ru")
    screen.open()
    screen.run_cell("ui.course()")
    panel = screen.panel("course")
    screen.click(panel.locator('.dy-city[title^="Тверь"]'))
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
            (control := control_for(panel, game, move)).wait_for()
            screen.click(control)
            step.play(game, move)
        expect(panel.locator(".dy-right")).to_contain_text(step.words(step.success, "ru"))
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


def test_the_app_hides_code_and_resumes_after_a_reload(start):
    screen = start("app", "--lang", "en")
    page = screen.page
    assert page.request.get(f"{screen.address}/api/kernels/none", max_redirects=0).status in (302, 403)
    page.goto(f"{screen.address}/?token={TOKEN}")
    screen.panel("course").wait_for()
    assert "use_language" not in page.inner_text("body")
    screen.click(page.locator(".dy-tab-referee"))
    screen.click(screen.panel("referee").locator('.dy-city[title^="Tver"]'))
    screen.click(page.get_by_text("What are the odds?"))
    expect(page.locator(".dy-ruling")).to_contain_text("Moscow: chance 1/3")
    screen.click(page.locator(".dy-tab-editor"))
    page.locator(".dy-field-en input").fill("<b>Ann</b>")
    page.keyboard.press("Enter")
    expect(page.locator(".dy-rows option:checked")).to_contain_text("<b>Ann</b>")
    screen.click(page.locator(".dy-tab-play"))
    screen.click(page.locator(".dy-start"))
    table = screen.panel("table")
    make_move(table)
    next_control(table)
    before = moves_shown(table), table.locator(".dy-hand").inner_text()
    page.reload()
    screen.click(page.locator(".dy-resume:visible"))
    next_control(table)
    assert (moves_shown(table), table.locator(".dy-hand").inner_text()) == before


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_sheet_fits_two_pages_and_the_guide_fits_a_phone(browser, lang):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    wordiest = Rules(raising="auction", tax_reset="on_loss", extras=list(examples().values()))
    page.set_content(ui.rule_sheet(wordiest, lang=lang).html)
    assert len(pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) <= 2
    page.goto((ROOT / "docs" / f"guide.{lang}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
