"""The lab's panel in JupyterLab, from a question to an example game."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("width", [1366, 400])
def test_a_comparison_is_stopped_read_and_stepped_through(start, tmp_path, width):
    screen = start("--lang", "ru", width=width)
    screen.run(tmp_path, "from dynasty_nb import Edition, ui\nui.lab(edition=Edition.short(), lang='ru')")
    screen.command("application:toggle-left-area")  # the file browser would fill a phone's screen
    lab = screen.panel("lab")
    lab.locator(".dy-variant-more select").select_option(label="Цена очка")
    price = lab.locator(".dy-set-raise_price input:visible")
    price.fill("50")
    price.press("Enter")
    screen.click(lab.locator(".dy-find_out"))
    expect(lab.locator(".progress-bar")).to_have_attribute("style", re.compile(r"width: [1-9]"), timeout=90_000)
    expect(lab.locator(".dy-find_out")).to_be_disabled()
    screen.click(lab.locator(".dy-stop"))
    expect(lab.locator(".dy-results").first).to_contain_text("Цена очка — 50", timeout=60_000)
    expect(lab.locator(".dy-results img:visible").first).to_have_class(f"dy-{'narrow' if width < 500 else 'wide'}-plot")
    price.fill("60")
    price.press("Enter")
    expect(lab).to_contain_text("Ответ ниже получен при других настройках", use_inner_text=True)
    assert lab.evaluate("panel => panel.scrollWidth <= panel.clientWidth + 1")
    screen.click(lab.locator(".dy-step_variant"))
    expect(lab.locator(".dy-slider")).to_be_visible()
