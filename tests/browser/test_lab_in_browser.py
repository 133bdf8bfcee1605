"""The lab's panel and the print form, in JupyterLab and in the app."""

import re

import psutil
import pytest
from driver import open_tab
from playwright.sync_api import expect
from pypdf import PdfReader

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
    expect(lab.locator(".dy-find_out")).to_be_hidden()
    screen.click(lab.locator(".dy-stop"))
    expect(lab.locator(".dy-results").first).to_contain_text("Цена очка — 50", timeout=60_000)
    expect(lab.locator(".dy-results img:visible").first).to_have_class(f"dy-{'narrow' if width < 500 else 'wide'}-plot")
    price.fill("60")
    price.press("Enter")
    expect(lab).to_contain_text("Ответ ниже получен при других настройках", use_inner_text=True)
    assert lab.evaluate("panel => panel.scrollWidth <= panel.clientWidth + 1")
    screen.click(lab.locator(".dy-step_variant"))
    expect(lab.locator(".dy-slider")).to_be_visible()


def test_on_a_phone_a_question_outlasts_a_reload_and_its_answer_comes_into_view(open_app):
    screen = open_app("lab", lang="ru", width=390, height=664, has_touch=True, is_mobile=True)
    page = screen.page
    expect(page.locator(".dy-find_out")).to_be_in_viewport(ratio=1)
    screen.click(page.locator(".dy-suggestion").first)
    screen.click(page.locator(".dy-find_out"))
    page.locator(".dy-running progress[value]:not([value='0'])").wait_for()
    page.reload()
    expect(page.locator(".dy-stop")).to_be_in_viewport(ratio=1)
    page.locator(".dy-to-en").click()
    expect(page.locator(".dy-stop")).to_have_text("Stop")
    screen.click(page.locator(".dy-stop"))
    expect(page.locator(".dy-results").first).to_contain_text("Price of a point", timeout=60_000)
    expect(page.locator(".dy-results img:visible").first).to_be_in_viewport()
    assert page.evaluate("() => scrollY > 0 && document.documentElement.scrollWidth <= innerWidth")
    with page.expect_download() as download:
        page.locator(".dy-export a").click()
    assert download.value.suggested_filename == "results.csv"
    assert "Price of a point" in download.value.path().read_text(encoding="utf-8-sig")

    open_tab(page, "print")
    screen.click(page.locator(".dy-scope-parts"))
    page.locator(".dy-part-yarlyk input").check()
    expect(page.locator(".dy-make_pdf")).to_be_in_viewport(ratio=1)
    screen.click(page.locator(".dy-make_pdf"))
    expect(link := page.locator(".dy-printing a[download]")).to_be_in_viewport(ratio=1, timeout=60_000)
    with page.expect_download() as download:
        link.click()
    assert download.value.suggested_filename == "yarlyk.en.pdf"
    assert "Yarlyk" in PdfReader(download.value.path()).pages[0].extract_text()


def test_no_process_outlives_the_server(open_app):
    screen = open_app("lab")
    screen.click(screen.page.locator(".dy-suggestion").first)
    screen.click(screen.page.locator(".dy-find_out"))
    screen.page.locator(".dy-running progress[value]:not([value='0'])").wait_for()
    port = f"--port={screen.address.rpartition(':')[2]}"
    (server,) = (child for child in psutil.Process().children() if port in child.cmdline())
    workers = server.children(recursive=True)
    server.terminate()
    _, alive = psutil.wait_procs(workers, timeout=30)
    assert workers and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
