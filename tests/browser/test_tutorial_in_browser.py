"""The tutorial in JupyterLab and the course in the app, by mouse and by finger."""

from contextlib import suppress

import pytest
from driver import LEGAL_CARD, assert_fits
from playwright.sync_api import expect

from dynasty_nb.engine.moves import Card
from dynasty_nb.teach.tutorial.lessons import load_lessons
from dynasty_nb.text.narrator import Narrator

expect.set_options(timeout=60_000)
START = 'button[data-commandlinker-command="notebook:run-cell"]:visible'


def play_move(panel, game, move):
    """As a learner does: lifts the card or the target, and presses its button."""
    narrator = Narrator.from_game(game, "ru")
    move = game.legal_moves()[game.legal_moves().index(move)]
    if move in game.edition.cities:
        at = list(game.edition.cities).index(move)
        panel.locator(f".dy-lit-{at}").wait_for()
        panel.locator(f".dy-city-{at}").click()
    elif isinstance(move, Card):
        panel.locator(LEGAL_CARD, has_text=narrator.format_move(move.card)).click()
    else:
        panel.locator(".dy-option", has_text=narrator.format_move(move)).click()
    button = panel.locator(
        f'.dy-offer[title="{narrator.format_move(move)}"]' if isinstance(move, Card) else ".dy-confirm"
    )
    button.click()
    button.wait_for(state="hidden")


def solve(screen, panel, step):
    panel.locator(f'[data-step="{step.id}"]').wait_for()
    game = step.start("ru")
    if step.question:
        right = next(figure for figure, verdict in step.answer_choices("ru").items() if verdict.solved)
        screen.click(panel.locator(f'.dy-answer[title="{right}"]'))
    for move in () if step.question else step.solution:
        play_move(panel, game, move)
        step.play(game, move)
    expect(panel.locator(".dy-right")).to_contain_text(step.format_text(step.success, "ru"))


@pytest.mark.slow
def test_the_whole_tutorial_by_mouse_in_russian_with_a_mistake(start):
    screen = start("--lang", "ru")
    screen.open()
    expect(screen.page.locator(".lm-MenuBar-itemLabel").first).to_have_text("Файл")
    expect(screen.page.locator("#filebrowser")).to_be_hidden()
    for at, lesson in enumerate(load_lessons()):
        panel = screen.page.locator(".dy-course", has=screen.page.locator(f'[data-step^="{lesson.id}."]'))
        if not at:
            panel.locator('.dy-city[title^="Тверь"]').dblclick()
            expect(panel.locator(".dy-wrong")).to_contain_text("Есть город выгоднее")
            screen.click(panel.locator(".dy-again"))
        for step in lesson.steps:
            solve(screen, panel, step)
            assert_fits(screen, panel)
            if step is not lesson.steps[-1]:
                screen.click(panel.locator(".dy-next"))
    for name in ("quiz", "explained"):
        expect(screen.panel(name)).to_be_visible()
    expect(screen.panel("contents").get_by_role("img", name="Пройдено")).to_have_count(len(load_lessons()))
    expect(screen.page.locator(START)).to_have_count(0)


@pytest.mark.slow
def test_on_a_phone_each_verdict_and_next_are_on_the_screen_and_so_is_the_next_exercise(open_app):
    screen = open_app(lang="ru", width=360, height=640, is_mobile=True, has_touch=True)
    screen.click(screen.page.locator(".dy-way-learn"))
    panel = screen.panel("course")
    for step in (step for lesson in load_lessons() for step in lesson.steps):
        expect(panel.locator(f'[data-step="{step.id}"]')).to_be_in_viewport(ratio=0.9)
        solve(screen, panel, step)
        for part in (".dy-right", ".dy-next"):
            expect(panel.locator(part)).to_be_in_viewport(ratio=0.99)
        screen.click(panel.locator(".dy-next"))
    expect(panel.locator(".dy-done")).to_have_count(len(load_lessons()))
    expect(screen.panel("quiz").locator(".dy-answer").first).to_be_in_viewport()


@pytest.mark.slow
def test_a_saved_notebook_keeps_its_live_panel_on_a_reload_and_its_picture_after_a_restart(start):
    def save_and_reload():
        screen.command("docmanager:save")
        page.reload()
        screen.wait_for_kernel()

    screen = start("--lang", "en")
    screen.open("/lab/tree/en/05-your-box.ipynb")
    page = screen.page
    page.locator(START).click()
    screen.panel("editor").wait_for()
    save_and_reload()
    screen.panel("editor").wait_for()
    expect(page.locator(START)).to_have_count(0)
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }")
    save_and_reload()
    page.get_by_text("model not found").wait_for(state="attached")
    assert "model not found" not in page.locator(".jp-Notebook").inner_text()
    page.locator(START).click()
    screen.panel("editor").wait_for()


@pytest.mark.slow
def test_a_cell_run_too_early_says_what_to_do_and_a_misspelt_name_is_still_an_error(start):
    screen = start("--lang", "en")
    screen.open("/lab/tree/ru/11-write-a-bot.ipynb")
    page = screen.page
    page.locator(START).click()
    expect(page.locator(".jp-Notebook")).to_contain_text("Этой ячейке нужно имя «play»")
    assert "NameError" not in page.content()
    page.get_by_role("button", name="Выполнить предыдущие").click()
    screen.panel("table").wait_for()
    screen.run_cell("GAMES = ", "GAMSE")
    expect(page.locator(".jp-Notebook")).to_contain_text("NameError")
    screen.run_cell("GAMSE", "from dynasty_nb import Rules; Rules(raise_price=-5)")
    expect(page.locator(".jp-Notebook")).to_contain_text("нужно целое число")
    assert "Traceback" not in page.locator(".jp-Notebook").inner_text()


@pytest.mark.slow
def test_russian_links_lead_to_their_headings(start):
    screen = start("--lang", "ru")
    screen.open("/lab/tree/ru/13-the-article.ipynb")
    page = screen.page
    heading = page.get_by_role("heading", name="Повышение")
    for _ in range(5):  # on a busy machine, a click that comes as the notebook opens may be lost
        page.get_by_role("link", name="Правило: Повышение").click()
        with suppress(AssertionError):
            expect(heading).to_be_in_viewport(timeout=5000)
            break
    expect(heading).to_be_in_viewport()
    page.get_by_role("link", name="Урок 8").first.click()
    expect(page.get_by_role("heading", name="Урок 8")).to_be_in_viewport()
