"""The new-game form on a phone and on a laptop."""

import pytest
from driver import QUIET_MS
from playwright.sync_api import expect

from dynasty_nb import Game, Rules, shelf
from dynasty_nb.files.saves import SaveMetadata
from dynasty_nb.workspace import Workspace

SPARE_WIDTH = """select => {
    const copy = select.parentNode.appendChild(select.cloneNode(true));
    copy.style.cssText = "position: absolute; width: auto; min-width: 0; max-width: none";
    const needed = copy.offsetWidth;
    copy.remove();
    return select.offsetWidth - needed;
}"""


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height"), [(390, 664), (1366, 768)])
def test_start_is_in_sight_with_or_without_saves_and_a_card_opens_from_the_keyboard(open_app, width, height):
    screen = open_app("play", lang="ru", width=width, height=height)
    page = screen.page
    expect(page.locator(".dy-start")).to_be_in_viewport(ratio=1)
    (kind := page.locator(".dy-seat-1 select")).select_option(label="Бот Любитель")
    expect(page.locator(".dy-bot-level").nth(1)).to_contain_text("без плана")
    page.set_viewport_size({"width": width - 30, "height": height})  # 360 is the narrowest usual phone
    assert kind.evaluate(SPARE_WIDTH) >= 0
    page.set_viewport_size({"width": width, "height": height})
    for _ in range(3):
        game = Game([f"Длинное имя игрока {seat}" for seat in range(6)], Rules(extras=shelf.ALL))
        Workspace.current().autosaves.create().write(game, SaveMetadata(bots=[None] * 6))
    expect(page.locator(".dy-save-card:visible")).to_have_count(3)
    expect(page.locator(".dy-start")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY === 0 && document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("button", name="Удалить: ").first.press("Enter")
    page.get_by_role("button", name="Да, удалить").press("Enter")
    expect(page.locator(".dy-save-card:visible")).to_have_count(2)
    page.wait_for_timeout(QUIET_MS)  # a card ignores what may be the second half of a double click
    page.get_by_role("button", name="Продолжить: ").last.press("Enter")
    expect(page.locator(".dy-table")).to_contain_text("Длинное имя")
