"""At a real table: a box is entered with the pointer and printed, and the referee keeps the score on a phone."""

import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from dynasty_nb import Edition

expect.set_options(timeout=60_000)
pytestmark = pytest.mark.slow


def on_the_map(page, x, y):
    box = page.locator(".dy-draft-map").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    path = download.value.path()
    return path.rename(path.with_name(download.value.suggested_filename))


def test_a_box_is_drawn_with_the_mouse_saved_downloaded_uploaded_and_printed(start, tmp_path):
    screen = start("--lang", "en")
    screen.run(tmp_path, "from dynasty_nb import ui", "ui.editor()")
    page, editor = screen.page, screen.panel("editor")
    for button in ("new_box", "from-blank"):
        screen.click(editor.locator(f".dy-{button}"))
    expect(editor.locator(".dy-city:visible")).to_have_count(0)
    editor.locator(".dy-draft-map").scroll_into_view_if_needed()
    for number, (name, spot) in enumerate({"Kiev": (0.2, 0.7), "Lviv": (0.2, 0.2), "Minsk": (0.7, 0.3)}.items(), 1):
        page.mouse.click(*on_the_map(page, *spot))
        expect(editor.locator(".dy-city:visible")).to_have_count(number)
        expect(editor.locator(".dy-field-en input")).to_be_focused()
        expect(editor.locator(".dy-field-en input")).to_have_value("")
        page.keyboard.type(name)  # with no Enter: the next click ends it
    page.mouse.move(*on_the_map(page, 0.7, 0.3))
    page.mouse.down()
    page.mouse.move(*on_the_map(page, 0.8, 0.6), steps=5)
    page.mouse.up()
    expect(editor.locator(".dy-faulty")).to_have_count(2)
    editor.locator(".dy-sheet-routes").click()
    for city in ("Kiev", "Lviv", "Kiev", "Minsk"):
        editor.locator(f'.dy-city[title^="{city}"]').click()
    expect(editor.locator(".dy-faulty")).to_have_count(0)
    editor.locator(".dy-sheet-deck").click()
    screen.click(editor.locator(".dy-paste"))
    editor.locator(".dy-block textarea").fill("red\t1\tTime\t4\nblue\t2\tCity\t8\n")
    screen.click(editor.locator(".dy-paste-replace"))
    expect(editor.locator(".dy-deck-cell", has_text="City ×8")).to_be_visible()
    editor.locator(".dy-save").click()
    box = Edition.load(path := downloaded(page, editor.locator("a[download]")))
    assert [city.name.en for city in box.cities.values()] == ["Kiev", "Lviv", "Minsk"] and len(box.routes) == 2
    assert box.places["minsk"] == pytest.approx((80, 60), abs=1)

    Edition.short().save(other := path.with_name("other.xlsx"))
    for _ in range(2):  # the same file is taken a second time too
        editor.locator(".dy-open").click()
        with page.expect_file_chooser() as chooser:
            editor.locator(".dy-upload").click()
        chooser.value.set_files(other)
        expect(editor.locator(".dy-verdict")).to_contain_text("48 cards")
        screen.click(editor.locator(".dy-remove-card").first)
        expect(editor.locator(".dy-verdict")).to_contain_text("47 cards")
    screen.click(editor.locator(".dy-print_this"))
    screen.click(editor.locator(".dy-make_pdf"))
    kit = PdfReader(downloaded(page, editor.locator('a[download$=".pdf"]')))
    assert "47 cards" in kit.pages[0].extract_text()


def test_the_referee_keeps_the_score_on_a_phone_through_a_reload(open_app):
    screen = open_app("referee", lang="ru", width=360, height=740, has_touch=True, is_mobile=True)
    page, referee = screen.page, screen.panel("referee")

    def tap(*selectors):
        for selector in selectors:
            referee.locator(f"{selector}:visible").first.wait_for()
            page.wait_for_timeout(600)
            referee.locator(f"{selector}:visible").first.tap()

    referee.locator(".dy-name-0 input").fill("Аня")
    tap(*(f'.dy-city[title^="{city}"]' for city in ("Тверь", "Псков", "Муром")))
    tap(".dy-winner", '.dy-won-action:text-is("Клад")', ".dy-winner", '.dy-won-action:text-is("Город")')
    tap('.dy-target:text-is("Москва")')
    expect(referee).to_contain_text("Что выпало")
    page.reload()
    tap(".dy-die-5")
    expect(referee.locator(".dy-mats svg")).to_have_attribute("aria-label", re.compile("Аня: 400 монет, прибыль 160"))
    tap(".dy-undo", ".dy-undo")
    expect(referee.locator(".dy-taken-back")).to_contain_text("Отменено: взятка № 1")
    page.reload()
    tap(".dy-redo", ".dy-winner")
    expect(referee.locator(".dy-mats svg")).to_have_attribute("aria-label", re.compile("Аня: 400 монет, прибыль 40"))
    expect(referee.locator(".dy-won-action:visible")).to_have_count(11)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    sizes = [button.bounding_box() for button in referee.locator(".dy-button:visible").all()]
    assert min(min(size["width"], size["height"]) for size in sizes) >= 39.5
