"""The website in the system's Firefox. Playwright drives only a build of its own, so this uses Mozilla's Marionette."""

import os
import shutil
import time
from contextlib import contextmanager
from importlib.util import find_spec

import pytest
from driver import LEGAL_CARD, QUIET_MS, free_port
from visiting import HOST, hosting

from dynasty_nb.website.build.jupyterlite import notebook_url

pytestmark = pytest.mark.slow
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE_SECONDS = 120


class Firefox:
    def __init__(self, client):
        self.client = client

    def shown(self, selector, attribute=None):
        """The elements, or just an attribute of each, for those that may be redrawn at any moment."""
        script = """const [selector, attribute] = arguments;
            const found = [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
            return attribute ? found.map((each) => each.getAttribute(attribute)) : found;"""
        return self.client.execute_script(script, [selector, attribute])

    def until(self, look):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := look()):
            assert time.monotonic() < deadline, self.client.find_element("tag name", "body").text
            time.sleep(0.1)
        return found

    def find(self, selector, attribute=None):
        return self.until(lambda: self.shown(selector, attribute))[0]

    def click(self, selector):
        self.find(selector)
        time.sleep(QUIET_MS / 1000)
        self.find(selector).click()

    def moves_made(self):
        return int(self.find("[data-moves]", "data-moves"))

    def wait_for_turn(self):
        return self.find(f".dy-lit, {LEGAL_CARD}, .dy-option, .dy-offer, .dy-victor", "class")

    def make_move(self):
        """False when the game is over."""
        if "dy-victor" in (classes := self.wait_for_turn()):
            return False
        before = self.moves_made()
        if "dy-offer" in classes:
            self.click(".dy-offer")
        else:
            city = f".dy-city-{classes.rpartition('-')[2]}"
            piece = self.find(city if "dy-lit" in classes else f"{LEGAL_CARD}, .dy-option")
            piece.click()
            piece.click()
        return self.until(lambda: self.moves_made() != before)


@contextmanager
def firefox(folder):
    if not (FIREFOX and find_spec("marionette_driver")):
        assert not os.environ.get("CI"), "CI must have Firefox and Marionette"
        pytest.skip("no Firefox on PATH, or the `firefox` extra is not installed")
    from marionette_driver.marionette import Marionette

    settings = {"intl.accept_languages": "ru", "network.dns.disabled": True}
    client = Marionette(bin=FIREFOX, port=free_port(), headless=True, prefs=settings, workspace=str(folder))
    try:
        client.start_session()
        client.set_window_rect(width=1366, height=900)
        yield Firefox(client)
    finally:
        client.cleanup()


def test_a_lesson_a_game_across_a_restart_and_a_rule_in_a_cell(site, tmp_path):
    with hosting(site) as server, firefox(tmp_path) as browser:
        address, client = server.address.replace(HOST, "127.0.0.1"), browser.client
        client.navigate(address)
        browser.click('.dy-city[title^="Новгород"]')
        browser.click(".dy-confirm")
        browser.find(".dy-right")
        browser.click("header .to-play")
        for name in ("start", "more"):
            browser.click(f".dy-{name}")
        browser.find(".dy-pace").find_element("css selector", "option:last-child").click()
        browser.click(".dy-more")
        for _ in range(3):
            browser.make_move()
        browser.wait_for_turn()
        made = browser.moves_made()
        client.restart(in_app=True)
        client.navigate(address)
        browser.click(".dy-resume")
        browser.wait_for_turn()
        assert browser.moves_made() == made
        while browser.make_move():
            pass
        browser.click("header .to-learn")
        browser.find(".dy-lesson.dy-done")
        client.navigate(address + notebook_url("ru"))
        browser.find(".jp-CodeCell", "class")
        browser.until(lambda: not browser.shown("#dynasty-loading"))
        cells = browser.shown(".jp-CodeCell .cm-content")
        next(cell for cell in cells if "def alms" in cell.text).click()
        browser.click('[data-command="notebook:run-cell-and-select-next"]')
        assert browser.make_move() and "Милостыня" in browser.find(".dy-table").text
