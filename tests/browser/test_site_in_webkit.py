"""The website in WebKitGTK, which has the engine of Safari but is not Safari."""

from contextlib import contextmanager

import pytest
import webkit
from driver import LEGAL_CARD, QUIET_MS, wait_until
from visiting import HOST, hosting

from dynasty_nb.ui.panels.app.tabs import TABS, TABS_NOT_ON_SITE
from dynasty_nb.website.build.jupyterlite import notebook_url

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600, func_only=True)]
MOVES = "() => document.querySelector('[data-moves]')?.dataset.moves"
CONTROLS = f".dy-lit, {LEGAL_CARD}, .dy-option, .dy-offer"


@contextmanager
def visiting(site, folder, width, height):
    """Yields a page and the site's address, and then checks that no script has failed."""
    with hosting(site) as server, webkit.webkit_page(folder / "webkit", width, height) as page:
        yield page, server.address.replace(HOST, "127.0.0.1")
        assert page.script_errors() == []


def click(page, selector, times=1):
    page.evaluate("each => each.scrollIntoView({ block: 'center' })", page.wait_for_selector(selector))
    page.wait_for_timeout(QUIET_MS)
    target = page.wait_for_selector(selector)
    for _ in range(times):
        target.click()


def make_move(page):
    """Makes a move, and returns the number of moves when it is the player's turn again."""
    classes = page.wait_for_selector(CONTROLS).get_attribute("class")
    before = page.evaluate(MOVES)
    if "dy-offer" in classes:
        click(page, ".dy-offer")
    else:
        click(page, f".dy-city-{classes.rpartition('-')[2]}" if "dy-lit" in classes else f"{LEGAL_CARD}, .dy-option", 2)
    wait_until(page, f"before => ({MOVES})() !== before", before)
    page.wait_for_selector(CONTROLS)
    return int(page.evaluate(MOVES))


def wait_for_python(page, selector):
    """Longer than the usual wait, as it is compiled anew at each load."""
    wait_until(page, "css => document.querySelector(css) !== null", selector, seconds=240)


def open_tab(page, name):
    page.evaluate("name => (location.hash = name)", name)
    button = "place-learn" if name == "learn" else f"tab-{name}"
    wait_until(page, "css => document.querySelector(css) !== null", f".dy-{button}.dy-chosen")


def test_a_lesson_a_game_across_a_reload_and_every_tab(site, tmp_path):
    with visiting(site, tmp_path, 390, 664) as (page, address):
        page.goto(f"{address}?lang=ru")
        wait_for_python(page, 'html[data-stage="ready"]')
        click(page, '.dy-city[title^="Новгород"]')
        click(page, ".dy-confirm")
        page.wait_for_selector(".dy-right")
        click(page, "header .to-play")
        click(page, ".dy-start")
        made = [make_move(page) for _ in range(3)][-1]
        selectable = """() => [...document.querySelectorAll('.dy svg text, .dy .dy-tipped, .dy button')]
            .filter(each => getComputedStyle(each).webkitUserSelect !== 'none').length"""
        assert page.evaluate(selectable) == 0
        page.reload()
        wait_for_python(page, 'html[data-stage="ready"]')
        click(page, ".dy-resume")
        page.wait_for_selector(CONTROLS)
        assert int(page.evaluate(MOVES)) == made >= 3
        for name in (name for name in TABS if name not in TABS_NOT_ON_SITE):
            open_tab(page, name)
            assert page.evaluate("() => document.documentElement.scrollWidth") <= 390, name
            assert not page.evaluate("() => document.querySelector('.dy-alert [role]')?.textContent"), name
        click(page, ".dy-pack")
        page.wait_for_selector(".dy-download-archive a")
        open_tab(page, "learn")
        page.wait_for_selector(".dy-lesson.dy-done")


def test_a_rule_is_played_in_the_notebook(site, tmp_path):
    with visiting(site, tmp_path, 1366, 900) as (page, address):
        page.goto(address + notebook_url("ru"))
        wait_for_python(page, "#dynasty-loading[hidden]")
        cell = "() => [...document.querySelectorAll('.cm-content')].find(each => each.textContent.includes('def alms'))"
        page.evaluate("each => each.scrollIntoView()", wait_until(page, cell))
        page.evaluate(cell).click()
        page.click('[data-command="notebook:run-cell-and-select-next"]')
        assert make_move(page) >= 1 and "Милостыня" in page.wait_for_selector(".dy-table").text
        page.wait_for_selector(".dy[data-table]")  # panel.js has run
