"""At a real table: a box is entered with the pointer and printed, and the referee keeps the score on a phone."""

import re

import pytest
from driver import open_tab
from helpers import SAMPLES
from playwright.sync_api import expect
from pypdf import PdfReader

from dynasty_nb import Edition, Rules, shelf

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


@pytest.fixture(params=["notebook", "app"])
def editor_screen(request, start, open_app, tmp_path):
    if request.param == "app":
        return open_app("editor")
    screen = start("--lang", "en")
    screen.run(tmp_path, "from dynasty_nb import ui", "ui.editor()")
    return screen


def assert_new_rows_take_the_focus(screen, editor):
    """In a blank box, where all lists but the timeline and the tax are empty."""
    fields = dict.fromkeys(("goods", "cities", "battles", "timeline", "effects"), "en") | {"tax": "rate"}
    for sheet, column in (fields | {"routes": "from"}).items():
        editor.locator(f".dy-sheet-{sheet}").click()
        expect(editor.locator(f".dy-sheet-{sheet}.dy-chosen")).to_be_visible()
        screen.click(editor.locator(".dy-add"))
        expect(editor.locator(f".dy-field-{column} :is(input, select)")).to_be_focused()
        if column == "en":
            screen.page.keyboard.type("Amber\n")
            expect(editor.locator(".dy-rows option:checked")).to_contain_text("Amber")
    editor.locator(".dy-sheet-cities").click()


def test_a_box_is_drawn_with_the_mouse_saved_downloaded_uploaded_and_printed(editor_screen, tmp_path):
    screen = editor_screen
    page, editor = screen.page, screen.panel("editor")
    for button in ("new_box", "from-blank"):
        screen.click(editor.locator(f".dy-{button}"))
    assert_new_rows_take_the_focus(screen, editor)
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
    expect(editor.locator(".dy-block textarea")).to_be_focused()
    page.keyboard.insert_text("red\t1\tTime\t4\nblue\t2\tCity\t8\n")
    screen.click(editor.locator(".dy-paste-replace"))
    expect(editor.locator(".dy-deck-cell", has_text="City ×8")).to_be_visible()
    editor.locator(".dy-save").click()
    box = Edition.load(path := downloaded(page, editor.locator("a[download]")))
    assert [city.name.en for city in box.cities.values()] == ["Kiev", "Lviv", "Minsk"] and len(box.routes) == 2
    assert path.name == "my-box-2.toml" and path.read_bytes() == next(tmp_path.rglob(path.name)).read_bytes()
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


def test_the_referee_keeps_the_score_of_six_on_a_phone_with_no_scrolling_and_through_a_reload(open_app):
    screen = open_app("referee", lang="ru", width=390, height=664, has_touch=True, is_mobile=True)
    page, referee = screen.page, screen.panel("referee")
    coins = referee.locator(".dy-score-coins li")

    def assert_in_sight(*selectors):
        for selector in selectors:
            expect(referee.locator(f"{selector}:visible").first).to_be_in_viewport(ratio=0.99)
            expect(referee.locator(f"{selector}:visible").last).to_be_in_viewport(ratio=0.99)

    def tap(*selectors, beside=(".dy-score-title", ".dy-undo", ".dy-score-coins li")):
        for selector in selectors:
            assert_in_sight(selector, *beside)
            assert page.evaluate("scrollY") == 0
            page.wait_for_timeout(600)
            referee.locator(f"{selector}:visible").first.tap()

    referee.locator(".dy-name-0 input").fill("Аня")
    for seat, name in enumerate(("Александра", "Боря", "Дедушка"), 3):
        referee.locator(".dy-add_player").tap()
        expect(referee.locator(f".dy-name-{seat} input")).to_be_focused()
        page.keyboard.insert_text(name)
    tap(".dy-to-cities", beside=())
    for city in ("Тверь", "Псков", "Муром", "Устюг", "Чернигов", "Полоцк"):
        tap(f'.dy-city[title^="{city}"]')
    tap(".dy-winner")
    assert_in_sight(".dy-won-action")
    tap('.dy-won-action:text-is("Клад")', ".dy-winner", '.dy-won-action:text-is("Ключ")')
    assert_in_sight(".dy-target")
    tap(".dy-undo", '.dy-won-action:text-is("Город")', '.dy-target:text-is("Москва")')
    expect(referee).to_contain_text("Что выпало")
    page.reload()
    tap(".dy-die-5")
    expect(referee.locator(".dy-mats svg")).to_have_attribute("aria-label", re.compile("Аня: 400 монет, прибыль 160"))
    expect(coins).to_contain_text(["400 Аня", "Игрок 2", "Игрок 3", "300 Александра", "Боря", "Дедушка"])
    tap(".dy-undo", ".dy-undo")
    expect(referee.locator(".dy-taken-back")).to_contain_text("Отменено: взятка № 1")
    page.reload()
    tap(".dy-redo", ".dy-winner")
    expect(referee.locator(".dy-score-title")).to_have_text("Взятка № 2")
    expect(referee.locator(".dy-won-action:visible")).to_have_count(11)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    sizes = [button.bounding_box() for button in referee.locator(".dy-button:visible").all()]
    assert min(min(size["width"], size["height"]) for size in sizes) >= 39.5
    referee.locator(".dy-history summary").tap()  # far below
    assert page.evaluate("scrollY") > 0
    assert_in_sight(".dy-score-title", ".dy-undo", ".dy-score-coins li")
    screen.click(referee.locator(".dy-correct"))
    assert_in_sight(".dy-correct.dy-primary", ".dy-coins-0")
    screen.click(referee.locator(".dy-correct"))
    assert_in_sight(".dy-winner", ".dy-won-action")


def test_files_come_back_by_name_and_byte_for_byte_and_the_referees_box_can_be_deleted(open_app, tmp_path):
    screen = open_app("files")
    page, files = screen.page, screen.panel("my-files")
    (box := tmp_path / "Наш набор.xlsx").write_bytes((SAMPLES / "edition-1.xlsx").read_bytes())
    sent = {"boxes": box, "games": SAMPLES / "save-1.json", "agreement": SAMPLES / "agreement-1.toml"}
    with page.expect_file_chooser() as chooser:
        files.locator(".dy-upload").click()
    chooser.value.set_files(list(sent.values()))
    for kind, name in (("boxes", box.name), ("games", "game-*.json"), ("agreement", "agreement.toml")):
        path = downloaded(page, files.locator(f".dy-download-{kind} a"))
        assert path.match(name) and path.read_bytes() == sent[kind].read_bytes()
    open_tab(page, "referee")
    page.locator(".dy-referee .dy-box select").select_option(box.name)
    screen.click(page.locator(".dy-no-target"))
    open_tab(page, "files")
    files.locator(".dy-delete-boxes").click()
    expect(files.locator(".dy-file-question:visible")).to_contain_text("The referee is keeping a score")
    screen.click(files.locator(".dy-delete-yes"))
    expect(files.locator(".dy-files-boxes")).to_be_hidden()
    open_tab(page, "referee")
    expect(screen.panel("referee")).to_contain_text("goes on with a copy")
    expect(page.locator(".dy-winner:visible")).to_have_count(3)


def test_the_referee_asks_for_secret_goals_and_keeps_the_finished_game(open_app, tmp_path):
    Rules(extras=[shelf.fortress, shelf.secret_goals]).save(rules := tmp_path / "ours.toml")
    screen = open_app("files", f"--rules={rules}", lang="ru", width=390, height=664)
    page = screen.page
    with page.expect_file_chooser() as chooser:
        page.locator(".dy-upload").click()
    chooser.value.set_files(SAMPLES / "score-3.json")
    expect(page.locator(".dy-file-results")).to_contain_text("Судья продолжит")
    open_tab(page, "referee")
    expect(page.locator(".dy-prompt-line").first).to_contain_text("Olga: что вам досталось?")
    screen.click(page.locator(".dy-target:visible", has_text="Меха"))
    expect(page.locator(".dy-score-title")).to_have_text("Конец партии")
    screen.click(page.locator(".dy-new_game:visible"))
    page.reload()
    open_tab(page, "files")
    expect(page.locator(".dy-files-refereed .dy-file-text:visible")).to_contain_text("монеты: 600, 300")
