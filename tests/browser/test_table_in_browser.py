"""The table in JupyterLab: room, keys, motion, double clicks, and cells and kernels that come and go."""

import pytest
from driver import LEGAL_CARD, assert_fits, make_move, moves_shown, next_control
from playwright.sync_api import expect
from saved_positions import LONG_NAMES

from dynasty_nb import shelf

expect.set_options(timeout=60_000)
IMPORTS = "from dynasty_nb import Edition, Game, Position, Rules, play, ui\n"


@pytest.mark.slow
def test_a_whole_game_by_keyboard_and_no_key_reaches_jupyterlab(start, tmp_path):
    screen = start("--lang", "en")
    screen.run(tmp_path, IMPORTS + 'play(["You", "random"], edition=Edition.short(), seed=6, pace=0)', "ui.referee()")
    page, table = screen.page, screen.panel("match")
    for panel in (screen.panel("referee"), table):
        expect(panel).to_have_attribute("data-lm-suppress-shortcuts", "true")
        for control in ("button:enabled:visible", "select:visible"):
            panel.locator(control).first.focus()
            for key in ("Escape", "m", "d", "d", "a", "b", "x"):
                page.keyboard.press(key)
    while not table.locator(".dy-victor").count():
        before = moves_shown(table)
        expect(table.locator(f"{LEGAL_CARD}:focus, .dy-option:focus, select:focus")).to_have_count(1)
        if table.locator("select:focus").count():
            page.keyboard.press("ArrowDown")
            table.locator(".dy-confirm").wait_for()
            page.keyboard.press("Tab")
        else:
            page.keyboard.press("Enter")
            expect(table.locator(".dy-lifted:focus")).to_have_count(1)
        page.keyboard.press("Enter")
        table.locator(f'[data-moves="{before}"]').wait_for(state="detached")
        table.locator(".dy-status", has_text="Your turn.").or_(table.locator(".dy-victor")).wait_for()
        page.wait_for_timeout(60)
    expect(table.locator(":focus")).to_have_count(1)
    assert (page.locator(".jp-CodeCell").count(), page.locator(".jp-Cell").count()) == (2, 2)


@pytest.mark.slow
def test_six_players_with_twelve_cards_and_long_names_fit_in_the_dark_theme(start, tmp_path):
    screen = start("--lang", "ru")
    cell = f"""data = Edition.short().to_data()
data["deck"] = {{colour: cards * 2 for colour, cards in data["deck"].items()}}
play({LONG_NAMES}, Rules(hand_size=12, start_coins=1500), Edition.from_data(data), 1, lang="ru")"""
    screen.run(tmp_path, IMPORTS + cell)
    screen.command("apputils:change-theme", theme="JupyterLab Dark")
    table = screen.panel("table")
    expect(screen.panel("match")).to_have_css("background-color", "rgb(39, 34, 27)")
    for _ in range(26):
        if "dy-card" in (control := next_control(table)).get_attribute("class"):
            control.click()
            table.locator(".dy-offer:visible").first.wait_for()
            assert_fits(screen, table)
            assert table.locator(".dy-card:visible").count() in (11, 12)
            control.click()
            table.locator(".dy-lifted:visible").wait_for(state="hidden")
        else:
            make_move(table)
        assert_fits(screen, table)


@pytest.mark.slow
def test_the_whole_shelf_is_ticked_in_the_form_and_fits_at_the_table(start, tmp_path):
    screen = start("--lang", "ru")
    screen.run(tmp_path, IMPORTS + 'play(lang="ru")')
    screen.click(screen.page.locator(".dy-explain-house-rules"))
    for tick in screen.page.locator(".dy-house-card input[type=checkbox]").all():
        tick.check()
    screen.page.locator(".dy-shelf-trumps-colour select").select_option(label="синий")
    screen.click(screen.page.locator(".dy-start"))
    table = screen.panel("table")
    expect(table.locator(".dy-house")).to_contain_text("Козырь: ♠ синий")
    for _ in range(8):
        make_move(table)
        assert_fits(screen, table)
    (more := table.locator(".dy-house-chip").last).hover()
    expect(more.get_by_role("tooltip")).to_contain_text(shelf.contract.name("ru"))
    expect(table.locator(".dy-secret-chip")).to_contain_text(shelf.secret_goals.name("ru"))


@pytest.mark.slow
def test_motion_follows_the_pace_and_the_wish_for_less_of_it(start, tmp_path):
    screen = start("--lang", "en")
    screen.run(tmp_path, IMPORTS + 'play(["You", "steady"], seed=1, pace=1.4)')
    table = screen.panel("table")
    make_move(table)
    next_control(table).dblclick()
    laid = table.locator(".dy-lay").first
    expect(laid).to_have_css("animation-duration", "0.7s")
    screen.page.emulate_media(reduced_motion="reduce")
    expect(laid).to_have_css("animation-name", "none")
    table.locator(".dy-card:visible").first.hover()
    expect(table.locator(".dy-hand .dy-tip:visible")).to_have_count(1)


@pytest.mark.slow
def test_no_double_click_shows_the_next_players_cards(start, tmp_path):
    screen = start("--lang", "en")
    hands = [["red 5 gift", "blue 6 treasure"], ["blue 1 city", "blue 2 time"]]
    screen.run(tmp_path, IMPORTS + f'play(resume=Game(["Ann", "Bob"], Rules(hand_size=2), deals=[{hands}]))')
    table, mouse = screen.panel("table"), screen.page.mouse
    for gap, last_click in (
        (350, ".dy-confirm"),
        (490, ".dy-confirm"),
        (350, ".dy-offer"),
        (700, ".dy-card.dy-lifted"),
    ):
        make_move(table)
        next_control(table).click()
        (button := table.locator(f"{last_click}:visible").first).hover()
        box = button.bounding_box()
        for _ in range(2):
            mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            screen.page.wait_for_timeout(gap)
        expect(table.locator(".dy-unlock")).to_be_visible()
        assert not table.locator(".dy-card").count()
    make_move(table)
    expect(table.locator(".dy-card:focus")).to_have_count(1)
    for _ in range(4):
        screen.page.keyboard.press("Enter")
        screen.page.wait_for_timeout(600)
    assert not table.locator(".dy-card").count()
    expect(table.get_by_text("press Tab and then Enter")).to_be_visible()
    for key in ("Tab", "Enter"):
        screen.page.keyboard.press(key)
    expect(table.locator(".dy-card:focus")).to_have_count(1)


@pytest.mark.slow
def test_a_cell_run_again_leaves_nothing_behind_and_a_dead_kernel_is_told(start, tmp_path):
    screen = start("--lang", "en")
    count = """from ipywidgets.widgets.widget import _instances
print("widgets", len(_instances), "playing", sum(table._model.match._is_running for table in tables))"""
    again = 'tables.append(play(["steady", "steady"], pace=30))\ntables[-1]'
    screen.run(tmp_path, IMPORTS + "tables = []", again, count)
    output = screen.page.locator(".jp-OutputArea-output", has_text="playing")
    output.wait_for()
    counts = []
    for run in (4, 6):
        screen.run_cell("tables.append")
        screen.run_cell("_instances")
        screen.page.get_by_text(f"[{run + 1}]:").wait_for()
        counts.append(output.inner_text().split())
    assert counts[0] == counts[1] and counts[0][-1] == "1"
    screen.command("docmanager:save")
    screen.page.reload()
    screen.wait_for_kernel()
    notice = screen.panel("match").locator(".dy-lost")
    expect(screen.panel("match")).to_have_attribute("data-lm-suppress-shortcuts", "true")
    expect(notice).to_be_hidden()
    screen.run_cell("_instances", "import os; os._exit(1)")
    expect(notice).to_be_visible()
    expect(notice).to_contain_text("run its cell again")
