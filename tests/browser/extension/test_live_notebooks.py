"""The JupyterLab extension: what runs when a notebook opens, and what must not."""

import copy

import nbformat
import pytest
from driver import TOKEN, make_move, moves_shown, next_control
from helpers import notebook
from playwright.sync_api import expect

from dynasty_nb import Game, Rules
from dynasty_nb.files.saves import SaveMetadata
from dynasty_nb.teach.tutorial.first_game import new_first_game_seed
from dynasty_nb.workspace import Workspace

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)
NOTEBOOKS = "Мои блокноты"
JUPYTERS_OWN = ("lab", ".ipynb_checkpoints")  # folders that it writes to when any notebook opens
LIVE = ".dy-automatic-output .dy"
# In each frame, where this heading is on the screen.
TRACK = """text => {
    window.tops = new Set();
    const heading = [...document.querySelectorAll('.jp-Notebook h2')].find(each => each.textContent.startsWith(text));
    const record = () => { tops.add(Math.round(heading.getBoundingClientRect().top)); requestAnimationFrame(record); };
    record();
}"""


def panel_count(name):
    return sum("auto-run" in cell.metadata.get("tags", ()) for cell in notebook(name).cells) - 1


def contents_of(*folders):
    files = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files if path.parent.name not in JUPYTERS_OWN
    }


def lesson(screen, id):
    return screen.page.locator(".dy-course", has=screen.page.locator(f'[data-step^="{id}."]'))


def open_before_the_kernel(start, tmp_path, path=""):
    """Returns the screen, and a function that lets its kernel answer."""
    go = tmp_path / "go"
    startup = tmp_path / "ipython/profile_default/startup/wait.py"
    startup.write_text(f"import os, time\nwhile not os.path.exists({str(go)!r}): time.sleep(0.05)\n")
    screen = start("--lang", "en")
    screen.page.goto(f"{screen.address}{path}?token={TOKEN}")
    return screen, go.touch


def restart_kernel(screen):
    screen.page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel(); }")


def test_each_players_notebook_comes_alive_imports_nothing_from_its_folder_and_writes_nothing(start, tmp_path):
    screen = start("--lang", "en")
    folder = tmp_path / NOTEBOOKS / "en"
    planted = tmp_path / "imported.txt"
    for name in (
        "dynasty_nb",
        "networkx",
        "ipywidgets",
        "pydantic",
        "snowballstemmer",
        "ipykernel_launcher",
        "nt",
        "mine",
    ):
        (folder / f"{name}.py").write_text(f"open({str(planted)!r}, 'a').write({name!r})\n")
    game = Game(["You", "Olga"], seed=new_first_game_seed())
    game.play("tver")
    Workspace.current().autosaves.create().write(game, SaveMetadata(bots=[None, "steady"]))  # a bot is to move
    Workspace.current().progress.mark_solved(["goal.start"])
    Rules(raising="auction").save(folder / "agreement.toml")
    before = contents_of(tmp_path / NOTEBOOKS, tmp_path / "home")
    page = screen.page
    for name in ("01-tutorial", "02-play", "03-disputes", "04-referee", "15-strategy", "00-start"):
        screen.open(f"/lab/workspaces/{name}/tree/en/{name}.ipynb")
        expect(page.locator(f"{LIVE}:visible")).to_have_count(panel_count(name))
        assert not page.evaluate("jupyterapp.shell.currentWidget.model.dirty")
        assert page.locator(".dy-alert:visible, .dy-run-note:visible").count() == 0
        shown = [
            cell for cell in notebook(name).cells if cell.source.startswith(("strategy.", "from dynasty_nb.teach"))
        ]
        expect(page.locator(".jp-CodeCell .cm-content:visible")).to_have_count((name == "01-tutorial") + len(shown))
        if name == "15-strategy":
            expect(page.locator(".dy-only-plot:visible")).to_have_count(6)
        if name == "01-tutorial":
            page.locator('.dy-table [data-moves="2"]').first.wait_for(state="attached")
        if name == "03-disputes":
            expect(screen.panel("contents").locator("li", has_text="When to raise")).to_contain_text("auction")
    page.locator(".dy-search input").fill("no money")
    expect(screen.panel("rule-book").locator(".dy-direct").first).to_be_visible()
    assert not planted.exists() and contents_of(tmp_path / NOTEBOOKS, tmp_path / "home") == before
    page.get_by_role("switch", name="Show the code").click()
    screen.run_cell(
        "ui.rule_book()", "import mine; print('imported', 'mine')"
    )  # the user's own cell does import from there
    page.get_by_text("imported mine").wait_for()
    assert planted.read_text() == "mine"


def test_only_our_cells_run_and_only_after_our_import_cell(start, tmp_path):
    def changed(cell, source):
        (cell := copy.deepcopy(cell)).update(source=source, id=f"changed-{next(numbers)}")
        return cell

    numbers = iter(range(99))
    screen = start("--lang", "en")
    planted = tmp_path / "ran.txt"
    foreign = f"open({str(planted)!r}, 'w').close()"
    book = notebook("02-play")
    imports, table, replay, rules = (cell for cell in book.cells if cell.cell_type == "code")
    untagged = nbformat.v4.new_code_cell(replay.source)
    cases = {
        "mixed": ([changed(imports, foreign), imports, changed(table, f"{foreign}\nplay()"), untagged, rules], 1),
        "changed-import": ([changed(imports, f"{imports.source}\n{foreign}"), rules], 0),
        "import-after": ([rules, imports], 0),
    }
    for name, (cells, live) in cases.items():
        book.cells = [*cells, nbformat.v4.new_code_cell("print('the', 'end')")]
        nbformat.write(book, tmp_path / NOTEBOOKS / f"{name}.ipynb")
        screen.open(f"/lab/workspaces/{name}/tree/{name}.ipynb")
        expect(screen.page.locator(LIVE)).to_have_count(live)
        screen.run_cell("'the', 'end'")
        screen.page.get_by_text("the end", exact=True).wait_for()
        assert screen.page.locator(".dy").count() == live and not screen.page.locator(".dy-cell-waiting").count()
        assert screen.page.locator(".cm-content:visible", has_text="ran.txt").count() == str(cells).count("ran.txt")
    assert not planted.exists()


@pytest.mark.parametrize(("heading", "first"), [("The game in one minute", "dy-contents"), ("Lesson 9", "dy-course")])
def test_the_panel_in_sight_starts_first_and_the_page_does_not_move(start, tmp_path, heading, first):
    screen, start_kernel = open_before_the_kernel(start, tmp_path)
    page = screen.page
    expect(page.locator(".dy-cell-waiting .dy-run-note")).to_have_count(panel_count("01-tutorial"))
    page.add_style_tag(content="* { overflow-anchor: none !important }")  # as in Safari
    page.get_by_role("heading", name=heading).evaluate("heading => heading.scrollIntoView({block: 'end'})")
    page.wait_for_timeout(1000)
    page.evaluate(TRACK, heading)
    page.evaluate("""() => new MutationObserver(() => {
        window.first ??= document.querySelector('.dy-automatic-output .dy') ?? undefined;
    }).observe(document.body, {childList: true, subtree: true})""")
    start_kernel()
    expect(page.locator(f"{LIVE}:visible")).to_have_count(panel_count("01-tutorial"))
    tops = page.evaluate("[...tops]")
    assert max(tops) - min(tops) <= 1
    assert page.evaluate("name => first.classList.contains(name)", first)
    assert page.evaluate("first.getBoundingClientRect().bottom > 0 && first.getBoundingClientRect().top < innerHeight")


def test_a_learner_comes_back_after_a_reload_and_a_restart_and_continues(start):
    screen = start("--lang", "en")
    screen.open()
    page = screen.page
    game = page.locator(".dy-table", has=page.locator(".dy-explained:visible")).first
    make_move(game)
    next_control(game)  # the bots have moved, so the lesson will be the last thing done
    lesson(screen, "goal").locator('.dy-city[title^="Novgorod"]').dblclick()
    expect(lesson(screen, "goal").locator(".dy-right")).to_be_visible()
    page.reload()
    expect(lesson(screen, "goal").locator(".dy-right")).to_be_visible()  # the very same panel
    restart_kernel(screen)
    expect(lesson(screen, "goal").locator(".dy-right")).to_have_count(0)
    expect(page.locator(f"{LIVE}:not([data-lost])")).to_have_count(panel_count("01-tutorial"))
    expect(lesson(screen, "goal").locator(".dy-status")).to_contain_text("✓")
    assert moves_shown(game) >= 1
    page.get_by_role("link", name="Continue: Lesson 2. A trick").click()
    expect(page.get_by_role("heading", name="Lesson 2")).to_be_in_viewport()
    page.get_by_role("link", name="Lesson 10").click()
    expect(heading := page.get_by_role("heading", name="Lesson 10")).to_be_in_viewport()
    assert heading.bounding_box()["y"] - page.locator(".jp-WindowedPanel-outer").bounding_box()["y"] < 50


def test_the_switch_shows_code_to_change_and_a_changed_cell_stays_in_view(start):
    screen = start("--lang", "ru")
    screen.open()
    page = screen.page
    heading = page.get_by_role("heading", name="Урок 7")
    heading.dblclick()
    for key in ("Enter", "a", "x", "1"):
        page.keyboard.press(key)
    assert not page.evaluate("jupyterapp.shell.currentWidget.model.dirty")
    assert page.locator(".jp-MarkdownCell:not(.jp-mod-rendered) .cm-content:visible").count() == 0
    expect(page.locator(f"{LIVE}:visible")).to_have_count(panel_count("01-tutorial"))
    heading.evaluate("heading => heading.scrollIntoView()")
    top = heading.bounding_box()["y"]
    switch = page.get_by_role("switch", name="Показать код")
    switch.click()
    assert abs(heading.bounding_box()["y"] - top) < 20
    expect(page.locator(".cm-content:visible", has_text="import")).to_have_count(1)
    screen.run_cell("gift=20", "Rules(gift=7).gift * 1001")  # the imports have been run
    page.get_by_text("7007").wait_for()
    screen.run_cell('ui.lesson("treasure")', 'ui.lesson("tax")')
    expect(lesson(screen, "tax")).to_have_count(2)
    expect(lesson(screen, "treasure")).to_have_count(0)
    switch.click()
    expect(page.locator(".jp-CodeCell .cm-content:visible")).to_have_count(3)
    assert page.evaluate("jupyterapp.shell.currentWidget.model.dirty")


def test_what_a_tinkerer_does_before_the_panels_start_is_kept_and_a_shut_down_kernel_leaves_none_waiting(
    start, tmp_path
):
    screen, start_kernel = open_before_the_kernel(start, tmp_path)
    page = screen.page
    page.get_by_role("switch", name="Show the code").click()
    page.locator(".jp-CodeCell .cm-content", has_text="gift=20").fill("rules = play = 'mine'; print('first', rules);")
    screen.run_cell("from dynasty_nb import")
    start_kernel()
    screen.wait_for_kernel()
    screen.run_cell("'mine'")
    page.get_by_text("first mine").wait_for()
    expect(page.locator(f"{LIVE}:visible")).to_have_count(panel_count("01-tutorial"))
    screen.run_cell("'mine'", "print('then', rules, play)")
    page.get_by_text("then mine mine").wait_for()
    screen.run_cell("ui.quiz()")
    page.locator(".jp-Cell-outputWrapper .dy-quiz").wait_for()
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.sessionContext.shutdown(); }")
    expect(screen.panel("quiz").locator(".dy-lost")).to_be_visible()
    assert not page.locator(".dy-cell-waiting").count()


def test_an_import_cell_that_is_changed_before_the_kernel_starts_is_unsaved_work_and_stops_the_rest(start, tmp_path):
    screen, start_kernel = open_before_the_kernel(start, tmp_path, "/lab/tree/en/04-referee.ipynb")
    page = screen.page
    page.get_by_role("switch", name="Show the code").click()
    page.locator(".cm-content", has_text="import").fill("import this")
    expect(page.get_by_role("button", name="▶ Start")).to_be_visible()
    start_kernel()
    page.wait_for_function("jupyterapp.shell.currentWidget.model.getMetadata('language_info').version")
    assert page.evaluate("jupyterapp.shell.currentWidget.model.dirty")


def test_a_hidden_tab_starts_when_it_is_opened_even_with_its_outputs_cleared_or_read_again(start, tmp_path):
    screen = start("--lang", "en")
    book = notebook("03-disputes")
    book.cells = book.cells[:7]
    for cell in book.cells:
        cell.get("outputs", []).clear()
    nbformat.write(book, tmp_path / NOTEBOOKS / "cleared.ipynb")
    page = screen.page
    screen.open("/lab/tree/cleared.ipynb")
    expect(page.locator(".dy-automatic-output .jp-RenderedImage img")).to_be_visible()
    screen.command("docmanager:open", path="en/04-referee.ipynb")
    expect(screen.panel("referee")).to_be_visible()
    page.wait_for_timeout(2000)  # JupyterLab saves its layout after a pause
    screen.open("/lab/tree/en/04-referee.ipynb")
    expect(screen.panel("referee")).to_be_visible()
    page.get_by_role("tab", name="cleared.ipynb").click()
    expect(screen.panel("dispute")).to_be_visible()
    page.evaluate("async () => { await jupyterapp.shell.currentWidget.context.revert(); }")
    expect(page.locator(f"{LIVE}:visible")).to_have_count(2)
    assert not page.locator(".cm-content:visible").count()


def test_in_a_python_without_dynasty_the_pictures_stay_with_their_start_buttons(start, tmp_path):
    (tmp_path / "ipython/profile_default/startup/none.py").write_text(
        "import sys\nsys.modules['dynasty_nb.jupyter'] = None\n"
    )
    screen = start("--lang", "en")
    screen.open("/lab/tree/en/04-referee.ipynb")
    expect(screen.page.get_by_role("button", name="▶ Start")).to_be_visible()
    assert "Error" not in screen.page.locator(".jp-Notebook").inner_text()


@pytest.mark.parametrize(("lang", "advice"), [("en", "Shift+Enter"), ("ru", "выполните ячейки выше")])
def test_with_no_extension_a_picture_says_how_to_run_its_cell_and_has_no_dead_button(browser, lang, advice):
    page = browser.new_page()
    page.set_content(notebook("04-referee", lang).cells[2].outputs[0].data["text/html"])
    assert advice in page.locator("body").inner_text() and page.locator("button:visible").count() == 0
