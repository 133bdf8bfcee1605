import io
import random

import pypdf
import pytest
from driver import Screen, assert_fits, make_move, next_control
from helpers import ROOT, examples
from playwright.sync_api import expect

from dynasty_nb import Game, Rules, shelf, ui

expect.set_options(timeout=60_000)


def table_with_a_changed_rule(screen):
    screen.run_cell(
        "raise_price=50",
        "from dynasty_nb import *\n"
        'play(["You", "steady", "random"], Rules(raise_price=35), Edition.short(), 23, pace=0)',
    )
    return screen.cell("raise_price=35").locator(".jp-Cell-outputWrapper .dy-table")


def test_the_reader_opens_the_tutorial_changes_a_rule_and_plays_by_it(start, tmp_path):
    screen = start("--lang", "en")
    assert screen.page.request.get(f"{screen.address}/api/contents").status == 403
    screen.open()
    expect(screen.page.locator(".jp-Notebook img").first).to_be_visible()
    assert "model not found" not in screen.page.content()
    table = table_with_a_changed_rule(screen)
    make_move(table)
    (card := next_control(table)).click()
    expect(table.locator(".dy-raise:visible").first).to_contain_text("35 coins")
    card.dblclick(delay=60)
    expect(table.locator(".dy-card:visible")).to_have_count(5)
    (save,) = (tmp_path / "home/games").glob("*.json")
    assert sum(event.seat == 0 and event.kind == "move" for event in Game.load(save).events) == 2


@pytest.mark.slow
def test_that_game_is_played_to_its_end(start, tmp_path):
    screen = start("--lang", "en")
    screen.open()
    table = table_with_a_changed_rule(screen)
    while make_move(table):
        if next_control(table):
            assert_fits(screen, table)
    expect(table.locator(".dy-victor")).to_be_visible()
    expect(table.locator(".dy-chart svg")).to_be_visible()
    screen.click(table.locator(".dy-graph"))
    expect(screen.panel("viewer").locator(".dy-cursor div div")).to_be_visible()
    (save,) = (tmp_path / "home/games").glob("*.json")
    game = Game.load(save)
    assert game.over and game.rules == Rules(raise_price=35) and not table.locator(".dy-alert:visible").count()


@pytest.mark.slow
def test_an_agreement_made_in_one_kernel_and_language_reaches_the_panels_of_another(start, tmp_path, luck):
    screen = start("--lang", "en")
    screen.run(tmp_path, 'from dynasty_nb import ui\nui.rule_book(lang="ru")', 'ui.play(lang="ru")', name="ru/book")
    assert "Карточки кладут без повышения" not in screen.panel("rule-book").inner_text()
    other = Screen(screen.page.context.browser, screen.address)
    other.run(tmp_path, 'from dynasty_nb import ui\nui.dispute("raising", lang="en")', name="en/dispute")
    other.click(other.panel("dispute").locator(".dy-choose").nth(1))
    expect(screen.panel("rule-book")).to_contain_text("Карточки кладут без повышения")
    expect(screen.panel("setup")).to_contain_text("По договору")
    screen.click(screen.page.locator(".dy-start"))
    make_move(screen.panel("table"))
    (save,) = (tmp_path / "home/games").glob("*.json")
    assert Game.load(save).rules == Rules(raising="auction")
    assert Game.load(save).seed == random.Random(luck).getrandbits(48)  # the test's luck reaches its kernels


@pytest.mark.parametrize("lang", ["en", "ru"])
def test_the_sheet_fits_two_pages_and_the_guide_fits_a_phone(browser, lang):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    for extras in (list(examples().values()), shelf.ALL):
        wordiest = Rules(raising="auction", tax_reset="on_loss", extras=extras)
        page.set_content(ui.rule_sheet(wordiest, lang=lang).html)
        assert len(pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages) <= 2
    page.goto((ROOT / "docs" / f"guide.{lang}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
